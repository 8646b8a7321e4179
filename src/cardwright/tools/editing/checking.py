"""Checks the open files on another thread, so that the server goes on answering meanwhile."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path

from cardwright.tools.editing.project import CheckedGame, Project

#: Seconds without a keystroke before the rules are checked.
_PAUSE = 0.15


class Checker:
    """One check runs at a time, and all changes that come during it share the next."""

    def __init__(self, publish: Callable[[Project], None]) -> None:
        self.buffers: Mapping[Path, str] = {}
        self._project, self._publish = Project(self.buffers), publish
        self._timer: asyncio.TimerHandle | None = None
        self._work: asyncio.Task[None] | None = None
        self._is_due = False

    def note(self, buffers: Mapping[Path, str]) -> None:
        self.buffers = buffers
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE, self._start)

    async def game_of(self, path: Path) -> CheckedGame | None:
        """As it is typed; or if it is large, as it was last checked."""
        known = self._project.games.get(path)
        if known and known.is_large:
            return known
        if self._timer:
            self._start()
        if self._work and not self._work.done():
            # Unlike awaiting it, this leaves it running if the request is cancelled.
            await asyncio.wait([self._work])
        return self._project.games.get(path)

    def _start(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._is_due = None, True
        if not self._work or self._work.done():
            self._work = asyncio.create_task(self._catch_up())

    async def _catch_up(self) -> None:
        while self._is_due:
            self._is_due = False
            result = Future[Project]()
            # A daemon, since a pool's thread would keep the editor waiting at exit.
            threading.Thread(target=self._check, args=(self.buffers, result), daemon=True).start()
            self._project = await asyncio.wrap_future(result)
            if self._project.buffers is self.buffers:
                self._publish(self._project)

    def _check(self, buffers: Mapping[Path, str], result: Future[Project]) -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(Project(buffers, self._project))
            except Exception as error:
                result.set_exception(error)
