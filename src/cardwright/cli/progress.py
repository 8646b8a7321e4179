"""How far a run has come, and how long it has left: a bar, or in a log a line now and then."""

import sys
from time import monotonic
from typing import TYPE_CHECKING, Self

from cardwright.engine.phrases import counted
from cardwright.lab.runner import Watcher

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

_SECONDS_BETWEEN_LINES = 10


class Progress(Watcher):
    def __init__(self, total: int | None) -> None:
        self._total, self._done, self._kept = total, 0, 0
        self._said_at = monotonic()
        #: The time and the count when the first new games came in, which is after any compiling.
        self._start: tuple[float, int] | None = None
        self._bar: Bar | None = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, TextColumn
            from rich.progress import Progress as Bar

            columns = (BarColumn(), TextColumn("{task.description}"))
            self._bar = Bar(*columns, console=Console(stderr=True), transient=True)
            self._task = self._bar.add_task(self._line(), total=self._total)
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.rest()

    def rest(self) -> None:
        if self._bar:
            self._bar.stop()
        if self._kept:
            print(f"{counted(self._kept, 'game')} came from an earlier run", file=sys.stderr)
        self._bar, self._kept = None, 0

    def expect(self, games: int | None) -> None:
        self._total = games

    def warn(self, message: str) -> None:
        print(message, file=sys.stderr)

    def advance(self, games: int, were_kept: bool) -> None:
        self._done += games
        self._kept += games * were_kept
        now = monotonic()
        if not were_kept and not self._start:
            self._start = (now, self._done - self._kept)
        if self._bar:
            line = self._line()
            self._bar.update(self._task, completed=self._done, total=self._total, description=line)
        elif now - self._said_at > _SECONDS_BETWEEN_LINES:
            self._said_at = now
            print(self._line(), file=sys.stderr, flush=True)

    def _line(self) -> str:
        if not self._total:
            return counted(self._done, "game")
        line = f"{self._done:,} of {counted(self._total, 'game')}"
        if not self._start or (played := self._done - self._kept - self._start[1]) <= 0:
            return line
        left = (monotonic() - self._start[0]) * max(0, self._total - self._done) / played
        minutes, seconds = divmod(round(left), 60)
        return f"{line}, {minutes // 60}:{minutes % 60:02}:{seconds:02} left"
