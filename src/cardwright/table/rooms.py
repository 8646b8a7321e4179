"""A match on the event loop: one thing at a time, in a thread, with its bots and its clock."""

import asyncio
import contextlib
import logging
import os
import secrets
import sqlite3
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeVar

from cardwright.engine.views import View
from cardwright.table import opponents
from cardwright.table.matches import Match
from cardwright.table.messages import Refusal

Answer = TypeVar("Answer")
_log = logging.getLogger("cardwright.table")
_RETRY_SECONDS = 2


def _give_way() -> None:
    """Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 10)


class Threads:
    """The threads. Each sort of work has its own, so that none can use up another's."""

    def __init__(self) -> None:
        #: Decisions. The module lets go of the interpreter's lock while it runs.
        self.playing = ThreadPoolExecutor(8, "playing")
        self.thinking = ThreadPoolExecutor(8, "thinking", _give_way)
        #: Compiling, records, decks and replays.
        self.errands = ThreadPoolExecutor(4, "errands")

    async def errand(self, work: Callable[[], Answer]) -> Answer:
        return await asyncio.get_running_loop().run_in_executor(self.errands, work)

    async def think(self, work: Callable[[], Answer]) -> Answer:
        return await asyncio.get_running_loop().run_in_executor(self.thinking, work)

    def dismiss(self) -> None:
        for pool in (self.playing, self.thinking, self.errands):
            pool.shutdown(cancel_futures=True)


class Room:
    def __init__(self, match: Match, threads: Threads) -> None:
        self.match, self._threads = match, threads
        self.closed = False
        self.last_used = time.monotonic()
        self.hinting, self._lock = asyncio.Lock(), asyncio.Lock()
        self._changed = asyncio.Event()
        self._driver: asyncio.Task[None] | None = None

    @property
    def is_idle(self) -> bool:
        return not (self.match.viewers or self._driver or self._lock.locked())

    async def do(self, work: Callable[[Match], Answer], slow: bool = False) -> Answer:
        pool = self._threads.errands if slow else self._threads.playing
        async with self._lock:
            if self.closed:
                raise Refusal("not-now", "This game is no longer here.")
            at = self.match.at
            try:
                return await asyncio.get_running_loop().run_in_executor(pool, work, self.match)
            finally:
                self.last_used = time.monotonic()
                outgoing, self.match.outgoing = self.match.outgoing, []
                for viewer, message in outgoing:
                    viewer.send(message)
                if at != self.match.at:
                    self._changed.set()
                self._wake()

    def stop(self) -> None:
        self.closed = True
        if self._driver:
            self._driver.cancel()

    def _wake(self) -> None:
        plan = self.match.plan
        has_early = any(it.early for it in plan.seats)
        may_act = plan.clocks or has_early or self.match.edition.automatic or self._bot_to_decide()
        if plan.stage == "playing" and may_act and not self._driver and not self.closed:
            self._driver = asyncio.create_task(self._drive())

    def _bot_to_decide(self) -> opponents.Opponent | None:
        match = self.match
        if match.plan.stage != "playing":
            return None
        seat, bots = match.plan.seats[match.begun.game.player], match.edition.bots
        if seat.kind != "bot" and not seat.conceded:
            return None
        return bots.get(seat.bot or "") or bots[opponents.STAND_IN]

    async def _drive(self) -> None:
        """Makes the decisions that no person does, until it is a person's and has no clock."""
        going = True
        while going and not self.closed:
            try:
                going = await self._act()
            except Refusal:
                # The game moved on meanwhile.
                pass
            except Exception as error:
                game, is_bug = self.match.plan.id, not isinstance(error, sqlite3.Error)
                _log.error("game %s cannot go on for now: %s", game, error, exc_info=is_bug)
                await asyncio.sleep(_RETRY_SECONDS)
        self._driver = None

    async def _act(self) -> bool:
        match = self.match
        async with self._lock:
            self._changed.clear()
            if match.plan.stage != "playing":
                return False
            at, game, left = match.at, match.begun.game, match.seconds_left
            bot, automatic = self._bot_to_decide(), match.edition.automatic
            has_answered = bool(match.plan.seats[game.player].early)

        def take(
            why: Literal["decision", "automatic"], text: Callable[[], str]
        ) -> Callable[[Match], None]:
            def work(match: Match) -> None:
                match.pending(at)
                match.decide_for(why, text())

            return work

        if has_answered:
            await self.do(lambda match: match.take_early_answer(at))
            return True
        if bot:

            def chosen() -> str:
                return _choice(bot, game.view(game.player))

            pause = asyncio.create_task(asyncio.sleep(match.plan.pace / 1000))
            thought = await self._threads.think(chosen) if bot.thinks else None
            await pause
            await self.do(take("decision", lambda: thought or chosen()))
            return True
        if automatic and game._status.option_count == 1:
            only = (await self.do(lambda _: game.options()))[0]
            if only.ability in automatic:
                await self.do(take("automatic", lambda: only.text))
                return True
        if left is None:
            return self._changed.is_set()
        try:
            async with asyncio.timeout(left):
                await self._changed.wait()
        except TimeoutError:
            await self.do(lambda match: match.time_out(at))
        return True


def _choice(bot: opponents.Opponent, view: View) -> str:
    try:
        return opponents.choice(bot, view)
    except Exception as error:
        # It may have imagined a game that runs away, or be newer than the game's module.
        _log.warning("the bot `%s` failed, and takes any option: %s", bot.label, error)
        return secrets.choice(view.options).text
