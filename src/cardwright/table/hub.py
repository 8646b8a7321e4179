"""All that a server holds: today's rules, its tuning, and the games that are in use."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec

from cardwright.engine.rules import Rules
from cardwright.language.diagnostics import Diagnostic, InputError
from cardwright.language.packs import SHIPPED, Bundle, bundle_of, locate
from cardwright.records.saves import CarriedRules
from cardwright.table import sandboxes
from cardwright.table.editions import Edition
from cardwright.table.matches import Match, Viewer
from cardwright.table.messages import Json, Refusal
from cardwright.table.pack_files import PackFiles
from cardwright.table.plans import Move, Plan
from cardwright.table.rooms import Room, Threads
from cardwright.table.store import Store
from cardwright.table.tunings import Tuner
from cardwright.table.wire import diagnostics_data

MOST_UNFINISHED = 1000
_LOOK_SECONDS = 0.25
#: A game that nobody has used for this long leaves memory, until it is next asked for.
_IDLE_SECONDS = 30
_log = logging.getLogger("cardwright.table")


def playable(bundle: Bundle) -> Rules:
    rules = Rules(bundle, "wasm")
    rules._need_game()
    return rules


class Hub:
    def __init__(self, game: str, data: Callable[[Bundle], Path]) -> None:
        """Raises an `InputError` if the rules or the data folder are at fault."""
        self._game, self.files = game, PackFiles()
        self._bundle = bundle = bundle_of(game)
        self.edition = Edition(playable(bundle), self.files, has_text=True)
        self.files.follow(bundle)
        self.files.read(it.art for it in self.edition.manifest.cards)
        self._stamp = self.files.look()
        self._root = locate(game).resolve()
        self.folder = data(bundle)
        self.store = Store(self.folder, bundle.name)
        self.tuner, self.threads = Tuner(self.store), Threads()
        self.address = ""
        self.problems: Sequence[Diagnostic] = ()
        self.viewers: set[Viewer] = set()
        self._editions = WeakValueDictionary({self.edition.key: self.edition})
        self._rooms: dict[str, asyncio.Future[Room]] = {}

    @property
    def catalog(self) -> str:
        """What a downloaded play calls the rules: it goes beside them, or else into their pack."""
        if self._root.parent == SHIPPED:
            return self._root.name
        return '"."' if self._root.is_dir() else f'"{self._root.name}"'

    def close(self) -> None:
        self.threads.dismiss()
        self.store.close()

    def broadcast(self, data: Json, hosts_only: bool = False) -> None:
        message = msgspec.json.encode(data)
        for viewer in self.viewers:
            if viewer.is_host or not hosts_only:
                viewer.send(message)

    def add(self, edition: Edition, plan: Plan, moves: Sequence[Move] = ()) -> Match:
        """Start a game and store it. For a thread; `house` then gives it a room."""
        if not plan.result and self.store.unfinished() >= MOST_UNFINISHED:
            raise Refusal(
                "not-now", f"There are {MOST_UNFINISHED:,} unfinished games: delete some."
            )
        match = Match(self.store, edition, plan, len(moves), moves)
        if match.course:
            match.plan = plan = Match.concluded(plan, match.course.game)
        self.store.keep(
            plan.id,
            match.at,
            match.turn,
            plan=plan,
            zipped_module=edition.zipped_module,
            first=0,
            moves=moves,
        )
        return match

    def house(self, match: Match) -> None:
        future = self._rooms[match.plan.id] = asyncio.get_running_loop().create_future()
        future.set_result(Room(match, self.threads))

    async def room_with(self, token: str) -> Room:
        loop = asyncio.get_running_loop()
        game = await loop.run_in_executor(self.threads.playing, self.store.game_with, token)
        if game is None:
            raise Refusal("forbidden", "This link is not known here. Its game may be deleted.")
        return await self.room(game)

    async def room(self, game: str) -> Room:
        if game not in self._rooms:
            self._rooms[game] = asyncio.ensure_future(self._resumed(game))
        room = await asyncio.shield(self._rooms[game])
        room.last_used = time.monotonic()
        return room

    def rooms(self) -> dict[str, Room]:
        return {game: it.result() for game, it in self._rooms.items() if it.done()}

    async def delete(self, game: str) -> None:
        if game not in self._rooms:
            await self.threads.errand(partial(self.store.delete, game))
        if game in self._rooms:
            room = await self.room(game)

            def close(match: Match) -> None:
                self.store.delete(game)
                room.closed = True
                match.push({"push": "closed"})

            await room.do(close)
            room.stop()
            self._rooms.pop(game, None)

    async def _resumed(self, game: str) -> Room:
        try:
            return Room(await self.threads.errand(partial(self._stored_match, game)), self.threads)
        except BaseException:
            del self._rooms[game]
            raise

    def _stored_match(self, game: str) -> Match:
        """Under the very module that it began with, whatever has been edited or upgraded since."""
        if not (stored := self.store.game(game)):
            raise Refusal("forbidden", "There is no such game.")
        plan, at, moves = stored
        if not (edition := self._editions.get(plan.edition)):
            rules = CarriedRules(self.store.module(plan.edition), "the stored rules")
            edition = self._editions[plan.edition] = Edition(rules, self.files, has_text=False)
        match = Match(self.store, edition, plan, at, moves)
        self.bring_up_to_date(match)
        return match

    def bring_up_to_date(self, match: Match) -> None:
        if match.plan.sandbox and match.edition.manifest.name == self.edition.manifest.name:
            sandboxes.reload(match, self.edition)

    async def tend(self) -> None:
        """Runs as long as the server does."""
        loaded = seen = self._stamp
        try:
            # The rules may have been saved while they were first being compiled.
            await self._reload(files_changed=False)
            while True:
                await asyncio.sleep(_LOOK_SECONDS)
                self._let_idle_rooms_go()
                try:
                    # An editor may write a file in several steps, so it must first lie still.
                    last, seen = seen, await self.threads.errand(self.files.look)
                    if seen == last and (seen != loaded or self._bundle.faults):
                        await self._reload(files_changed=loaded != seen)
                        loaded = seen
                except Exception:
                    loaded = seen
                    _log.exception("the rules could not be reloaded")
        finally:
            for room in self.rooms().values():
                room.stop()

    def _let_idle_rooms_go(self) -> None:
        long_ago = time.monotonic() - _IDLE_SECONDS
        for game, room in self.rooms().items():
            if room.is_idle and room.last_used < long_ago:
                room.stop()
                del self._rooms[game]

    async def _reload(self, files_changed: bool) -> None:
        bundle = await self.threads.errand(partial(bundle_of, self._game))
        if bundle == self._bundle and not files_changed:
            return
        if bundle != self._bundle:
            self._bundle = bundle
            self.files.follow(bundle)
            try:
                rules = await self.threads.errand(partial(playable, bundle))
            except InputError as error:
                _log.warning("%s\n\nThe old rules play on.", error)
                self.problems = error.diagnostics
            else:
                _log.info("Reloaded the rules.")
                edition = Edition(rules, self.files, has_text=True)
                self.problems, self.edition, self._editions[edition.key] = (), edition, edition
            problems = diagnostics_data(self.problems)
            self.broadcast({"push": "problems", "problems": problems}, hosts_only=True)
        art = [it.art for edition in self._editions.values() for it in edition.manifest.cards]
        await self.threads.errand(partial(self.files.read, art))
        self.broadcast({"push": "catalogue"})
        for room in self.rooms().values():
            if room.match.plan.sandbox:
                with contextlib.suppress(Refusal):
                    await room.do(self.bring_up_to_date, slow=True)
