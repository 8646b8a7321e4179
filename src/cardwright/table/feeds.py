"""What one viewer is sent of a game. Every view and step that leaves the server comes from here."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from typing import Any

import msgspec
from msgspec import Raw

from cardwright.engine.changes import Change
from cardwright.engine.differences import Pile
from cardwright.engine.game import Game
from cardwright.engine.listening import Step, Stream
from cardwright.engine.log import Event
from cardwright.engine.machine import words_of
from cardwright.engine.options import Ref
from cardwright.engine.views import Row, loose_in
from cardwright.kernel import codes
from cardwright.table.editions import Edition
from cardwright.table.messages import Json
from cardwright.table.wire import entity_data, step_data

#: A stream keeps its events only to notice one that comes again unchanged.
_EVENTS_KEPT = 64
_FORGOTTEN = Event("", None, None, {}, None, None)
_ENTRY_HEAD = 5


class Feed(Stream):
    """A seat's."""

    def __init__(self, edition: Edition, game: Game, seat: int) -> None:
        super().__init__(game, seat, edition.by_identifier)
        self._written: dict[int, tuple[Row, Raw]] = {}
        self._forgotten = 0

    @property
    def shown(self) -> dict[int, Row]:
        return self.rows

    def view_data(self, game: Game) -> Json:
        """Most entities are as they were, and are not written out again."""
        before, written = self._written, {}
        for handle, row in self.shown.items():
            known = before.get(handle)
            if known is None or known[0] is not row:
                known = row, Raw(msgspec.json.encode(entity_data(handle, row)))
            written[handle] = known
        self._written = written
        return {
            "turn": self.turn[0],
            "active": self.turn[1],
            "player": None if game.over else game.player,
            "over": self.result[0],
            "winners": self.result[1],
            "game": self.game,
            "players": self.players,
            "entities": {handle: it[1] for handle, it in written.items()},
        }

    def steps_data(self, game: Game, log: bytes | None) -> list[Json]:
        """The steps to this game, from what its last decision logged; or else straight there."""
        steps = self.leap_to(game) if log is None else self.follow(game, log)
        while self._forgotten < len(self.events) - _EVENTS_KEPT:
            self.events[self._forgotten] = _FORGOTTEN
            self._forgotten += 1
        return [step_data(it) for it in steps]


def _read(game: Game, export: str, seat: int, log: bytes) -> tuple[int, ...]:
    return words_of(game.rules._machine().told(export, seat, log))


class WatchersFeed(Feed):
    """The first seat's, cut down to the open piles and to what every seat is told.

    It has handles of its own, since the order of a seat's tells when that seat first saw a card.
    """

    def __init__(self, edition: Edition, game: Game) -> None:
        super().__init__(edition, game, 0)
        manifest = self.manifest
        sights = zip(manifest.piles, manifest.pile_sights, strict=False)
        self._open = {name for name, sight in sights if sight == "public"}
        self._private = {it.name for it in manifest.fields if it.private}
        self._unused = count(1)
        #: For each of the seat's handles, the watchers': now, and at any time in this decision.
        self._handles: dict[int, int] = {}
        self._lately: dict[int, int] = {}
        self._public = self._cut_down(self.rows)
        self.players = [self._handles[it] for it in self.players]

    @property
    def shown(self) -> dict[int, Row]:
        return self._public

    def view_data(self, game: Game) -> Json:
        return super().view_data(game) | {"game": self._handles[self.game]}

    def change_to(
        self,
        rows: dict[int, Row],
        turn: int,
        active: int | None,
        over: bool,
        winners: tuple[int, ...],
        shuffled: Pile | None = None,
    ) -> Iterator[Change]:
        self.rows, self._public = self._public, self._cut_down(rows)
        owner = self._handles.get(shuffled[0]) if shuffled else None
        pile = (owner, shuffled[1]) if shuffled and owner in self.rows else None
        yield from super().change_to(self._public, turn, active, over, winners, pile)
        self.rows = rows

    def _cut_down(self, rows: dict[int, Row]) -> dict[int, Row]:
        seen = loose_in(rows)
        for handle in seen:
            piles = rows[handle].piles
            seen += [it for name in piles if name in self._open for it in piles[name] if it]
        self._handles = handles = {it: self._handles.get(it) or next(self._unused) for it in seen}
        self._lately = handles | self._lately

        def shown(value: Any) -> Any:
            if type(value) is not Ref:
                return value
            return Ref(value.name, handles[value.handle]) if value.handle in handles else Ref(None)

        return {
            handles[handle]: (row := rows[handle])._replace(
                fields={
                    key: shown(it) for key, it in row.fields.items() if key not in self._private
                },
                piles={
                    name: tuple(handles.get(it, 0) for it in pile)
                    for name, pile in row.piles.items()
                },
            )
            for handle in seen
        }

    def follow(self, game: Game, log: bytes) -> list[Step]:
        others = [
            {it[1]: it for it in self._entries(_read(game, "read_log", seat, log))}
            for seat in range(1, game.players)
        ]
        words: list[int] = []
        for entry in self._entries(_read(game, "read_changes", 0, log)):
            if entry[0] == codes.CHANGED:
                words += entry
            elif all(entry[1] in it for it in others):
                words += self._common(entry, [it[entry[1]] for it in others])
        self._lately = dict(self._handles)
        steps = self.read(iter(words))
        return [self._renamed(it) if isinstance(it, Event) else it for it in steps]

    def _entries(self, content: tuple[int, ...]) -> Iterator[list[int]]:
        words = iter(content)
        for number in words:
            entry = [number, *islice(words, _ENTRY_HEAD - 1)]
            is_change = number == codes.CHANGED
            size = entry[-1] if is_change else 2 * len(self.manifest.events[number].values)
            yield [*entry, *islice(words, size)]

    def _common(self, entry: list[int], others: list[list[int]]) -> list[int]:
        """Without the values that any seat lacks."""
        for index, (_, type) in enumerate(self.manifest.events[entry[0]].values):
            place = _ENTRY_HEAD + 2 * index
            unknown = codes.UNSEEN if type in ("entity", "kind") else 0
            if any(it[place] == unknown for it in others):
                entry[place : place + 2] = unknown, 0
        return entry

    def _renamed(self, event: Event) -> Event:
        def renamed(it: Any) -> Any:
            return Ref(it.name, self._lately.get(it.handle or 0)) if type(it) is Ref else it

        fields = {name: renamed(it) for name, it in event.fields.items()}
        subject, source = renamed(event.subject), renamed(event.source)
        return replace(event, subject=subject, source=source, fields=fields)


def feed_for(edition: Edition, game: Game, seat: int | None) -> Feed:
    return WatchersFeed(edition, game) if seat is None else Feed(edition, game, seat)
