"""Listeners: each is told of a game's events and changes, as one seat may see them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from cardwright.compiler.manifest import Manifest
from cardwright.engine.changes import KINDS, Change, Display
from cardwright.engine.differences import Pile, differences
from cardwright.engine.log import Event, read_event
from cardwright.engine.machine import GARBLED, words_of
from cardwright.engine.options import Ref
from cardwright.engine.views import Row, RowReader, loose_in, seats_in
from cardwright.kernel import codes
from cardwright.language.diagnostics import suggestion

if TYPE_CHECKING:
    from cardwright.engine.game import Game

__all__ = ["Change", "Display", "subscribe"]

Step = Event | Change


def subscribe(
    game: Game, seat: int, callback: Callable[[Any], object], names: Iterable[str] = ()
) -> Callable[[], None]:
    """Returns the function that ends the subscription. With no names, every step is passed on."""
    game._check_seat(seat)
    manifest, wanted = game.rules._manifest, tuple(names)
    if not callable(callback):
        raise TypeError(f"a listener is a function that takes one step, not {callback!r}")
    known = [*(event.name for event in manifest.events), *KINDS]
    for name in wanted:
        if name not in known:
            hint = suggestion(str(name), known) or f"there are {', '.join(known)}"
            raise ValueError(f"there is no event or kind of change called {name!r}: {hint}")
    audience = next((it for it in game._listeners if isinstance(it, _Audience)), None)
    if audience is None:
        audience = _Audience()
        game._listeners.append(audience)
    listener = _Listener(Stream(game, seat, manifest), callback, frozenset(wanted))
    audience.listeners.append(listener)

    def unsubscribe() -> None:
        if listener in audience.listeners:
            audience.listeners.remove(listener)
            if not audience.listeners:
                game._listeners.remove(audience)

    return unsubscribe


@dataclass(eq=False)
class _Listener:
    stream: Stream
    callback: Callable[[Any], object]
    names: frozenset[str]

    def wants(self, step: Step) -> bool:
        return not self.names or (step.name if isinstance(step, Event) else step.kind) in self.names


class _Audience:
    """A game's listeners share a queue, so one that raises or decides costs the others nothing."""

    def __init__(self) -> None:
        self.listeners: list[_Listener] = []
        self._waiting: deque[tuple[_Listener, Step]] = deque()
        self._telling = False

    def __call__(self, game: Game, chunk: bytes | None) -> None:
        for listener in self.listeners:
            steps = listener.stream.advance(game, chunk)
            self._waiting += [(listener, step) for step in steps if listener.wants(step)]
        if self._telling:
            return
        self._telling = True
        try:
            while self._waiting:
                listener, step = self._waiting.popleft()
                if listener in self.listeners:
                    listener.callback(step)
        finally:
            self._telling = False


class Stream:
    """Turns what each decision logged into one seat's steps."""

    def __init__(self, game: Game, seat: int, manifest: Manifest) -> None:
        self.seat, self.manifest, self._reader = seat, manifest, RowReader(manifest)
        self.rows, active = self._look_at(game)
        self.game, *self.players = loose_in(self.rows)[: 1 + game.players]
        self.turn, self.result = (game.turn, active), (game.over, game.winners)
        #: The handles of the loose entities, if an entry has listed them since the last leap.
        self._loose: list[int] = []
        self.events: list[Event] = []
        self.positions: dict[int, int] = {}
        #: Events up to this serial number began before the stream did.
        self.missed: int | None = None

    def advance(self, game: Game, chunk: bytes | None) -> list[Step]:
        view = game.view(self.seat)
        steps = self.leap_to(game) if chunk is None else self.follow(game, chunk)
        return [*steps, Change("decision", new=(view.player, view.options, view.prompt))]

    def leap_to(self, game: Game) -> list[Step]:
        self.positions, self.missed, self._loose = {}, None, []
        rows, active = self._look_at(game)
        return [*self.change_to(rows, game.turn, active, game.over, game.winners)]

    def follow(self, game: Game, chunk: bytes, /) -> list[Step]:
        told = game.rules._machine().told("read_changes", self.seat, chunk)
        return self.read(iter(words_of(told)))

    def _look_at(self, game: Game) -> tuple[dict[int, Row], int | None]:
        try:
            active, *words = words_of(game._fetch("view_for", self.seat))
            return self._reader.read(iter(words)), active if active >= 0 else None
        except GARBLED as error:
            game._machine().blame(error)

    def read(self, words: Iterator[int]) -> list[Step]:
        steps: list[Step] = []
        events, positions = self.events, self.positions
        #: Where in `steps` each event that began during this decision is.
        begun: dict[int, int] = {}
        for number in words:
            if number == codes.CHANGED:
                steps += self.read_changes(words)
                continue
            serial, event = read_event(self.manifest, (), number, words, positions, len(events))
            if serial in positions:
                if serial in begun:
                    steps[begun[serial]] = event
                elif event != events[event.position]:
                    steps.append(event)
                events[event.position] = event
            elif serial > (self.missed or 0):
                positions[serial], begun[serial] = len(events), len(steps)
                events.append(event)
                steps.append(event)
        return steps

    def read_changes(self, words: Iterator[int]) -> list[Change]:
        serial, cause, is_start, size = islice(words, 4)
        entry = iter(list(islice(words, size)))
        if is_start:
            self.missed = serial if self.missed is None else self.missed
            return []
        shuffler, pile, turn, active, over, winners = islice(entry, 6)
        handles = list(islice(entry, next(entry)))
        before, news = self.rows, self._reader.read(entry, self.game)
        rows = before | news
        stayed = all(it in before and before[it].piles == row.piles for it, row in news.items())
        if not stayed or handles != self._loose:
            self._loose, rows = handles, _reachable(rows, handles)
        shuffled = (shuffler, self.manifest.piles[pile]) if shuffler else None
        outline = (turn, active if active >= 0 else None, bool(over), seats_in(winners))
        changes = list(self.change_to(rows, *outline, shuffled))
        position = self.positions.get(cause)
        for change in changes:
            # Nobody else has it yet, and a frozen copy costs as much as finding the change did.
            object.__setattr__(change, "cause", position)
        return changes

    def change_to(
        self,
        rows: dict[int, Row],
        turn: int,
        active: int | None,
        over: bool,
        winners: tuple[int, ...],
        shuffled: Pile | None = None,
    ) -> Iterator[Change]:
        if (turn, active) != self.turn:
            handle = None if active is None else self.players[active]
            player = Ref(self.rows[handle].name, handle) if handle else None
            yield Change("turn", player, old=self.turn, new=(turn, active))
        yield from differences(self.manifest, self.rows, rows, shuffled)
        if (over, winners) != self.result:
            yield Change("result", old=self.result, new=(over, winners))
        self.rows, self.turn, self.result = rows, (turn, active), (over, winners)


def _reachable(known: dict[int, Row], loose: list[int]) -> dict[int, Row]:
    """Each once, since a module from a file may put a pile inside itself."""
    rows = {handle: known[handle] for handle in loose}
    holders = list(rows.values())
    for holder in holders:
        for cards in holder.piles.values():
            for card in filter(None, cards):
                if card not in rows:
                    rows[card] = row = known[card]
                    if row.piles:
                        holders.append(row)
    return rows
