"""Reads whole positions, and lists the edits that turn one into another."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from itertools import islice, takewhile

from cardwright.engine.machine import words_of
from cardwright.kernel.codes import LOOSE
from cardwright.language.model import FIRST_PILE_ZONE
from cardwright.tools.fuzzing import cases
from cardwright.tools.fuzzing.bench import Bench
from cardwright.tools.fuzzing.cases import Card, Edit, Place, Seat

#: Entities go by the order of their birth, and the game is the first.
_GAME = 1
#: A container and a zone.
_Pile = tuple[int, int]


@dataclass(eq=False)
class Piece:
    born: int
    kind: int
    pile: _Pile
    holder: int
    tags: list[int]
    fields: list[int]
    seat: int = -1
    effects: set[int] = field(default_factory=set)
    was_given: bool = False


@dataclass
class Position:
    turn: int
    active: int
    #: Each comes after its container, and in the order of its pile.
    pieces: list[Piece]


def position_on(bench: Bench) -> Position:
    manifest, turn = bench.variant.manifest, bench.status.turn
    words = iter(words_of(bench.machine.fetch("list_position")))
    position = Position(turn, next(words), [])
    for born in words:
        kind, container, zone, holder, seat = islice(words, 5)
        effects, was_given = set(takewhile(lambda it: it >= 0, words)), bool(next(words))
        tags = list(islice(words, (len(manifest.tags) + 31) // 32))
        fields = list(islice(words, len(manifest.fields)))
        piece = Piece(born, kind, (container, zone), holder, tags, fields, seat, effects, was_given)
        position.pieces.append(piece)
    return position


def edits_between(bench: Bench, start: Position, goal: Position, in_bulk: bool) -> list[Edit]:
    """What plays cannot write is left out: loose cards, and effects that have no name.

    With `in_bulk`, piles first get their sizes in a few steps, which may be all that matters.
    """
    arranger = _Arranger(bench, start, goal)
    edits: list[Edit] = []
    if (start.turn, start.active) != (goal.turn, goal.active):
        edits.append(cases.Turn(goal.turn, Seat(goal.active) if goal.active >= 0 else None))
    edits += arranger.sizes() if in_bulk else []
    return [*edits, *arranger.piles(), *arranger.details()]


class _Arranger:
    """It follows its own edits, to know what to call each card."""

    def __init__(self, bench: Bench, start: Position, goal: Position) -> None:
        self._bench, self._manifest = bench, bench.variant.manifest
        self._pieces = {it.born: copy(it) for it in _nameable(start)}
        self._wanted = _nameable(goal)
        self._piles: dict[_Pile, list[Piece]] = defaultdict(list)
        for piece in self._pieces.values():
            self._piles[piece.pile].append(piece)
        #: For each piece of the goal, by birth, the one that stands for it.
        self._twins: dict[int, Piece] = {}

    def sizes(self) -> Iterator[Edit]:
        spare = self._match()
        flows: Counter[tuple[_Pile, _Pile | None]] = Counter((it.pile, None) for it in spare)
        for wanted in self._wanted:
            if twin := self._twins.get(wanted.born):
                flows[twin.pile, wanted.pile] += twin.pile != wanted.pile
        for (origin, pile), count in flows.items():
            if count > 1 and all(self._is_seat(it[0]) for it in (origin, pile or origin)):
                whole = count == len(self._piles[origin])
                place = self._place(pile) if pile else None
                yield cases.MoveTop(self._place(origin), place, None if whole else count)
                for piece in self._piles[origin][:count]:
                    self._put(piece, pile, on_top=False)

    def piles(self) -> Iterator[Edit]:
        for piece in reversed(self._match()):
            # What a spare card holds may be wanted, so it stays.
            if not any(pile[0] == piece.born and cards for pile, cards in self._piles.items()):
                yield cases.Move(self._card(piece), None)
                self._put(piece, None, on_top=False)
        goal: dict[_Pile, list[Piece]] = defaultdict(list)
        for wanted in (it for it in self._wanted if it.pile[1] != LOOSE):
            goal[wanted.pile].append(wanted)
        for (container, zone), members in goal.items():
            pile = self._twins[container].born, zone
            if self._piles[pile] != [self._twins.get(it.born) for it in members]:
                for wanted in reversed(members):
                    yield from self._on_top(wanted, pile)

    def _on_top(self, wanted: Piece, pile: _Pile) -> Iterator[Edit]:
        """A card in a shared pile is that of the player whose pile it came from."""
        holder = self._pieces[wanted.holder if self._is_seat(wanted.holder) else _GAME]
        is_shared = self._is_shared(pile[1])
        if not (twin := self._twins.get(wanted.born)):
            place = Place(Seat(holder.seat), pile[1]) if is_shared else self._place(pile)
            yield cases.Make(wanted.kind, place, on_top=True)
            twin = self._twins[wanted.born] = self._made(wanted)
        else:
            zones = range(FIRST_PILE_ZONE, FIRST_PILE_ZONE + len(self._manifest.piles))
            own = next((it for it in zones if not self._is_shared(it)), None)
            if is_shared and twin.holder != holder.born and own:
                yield cases.Move(self._card(twin), Place(Seat(holder.seat), own), on_top=True)
                self._put(twin, (holder.born, own), on_top=True)
            yield cases.Move(self._card(twin), self._place(pile), on_top=True)
        self._put(twin, pile, on_top=True)

    def details(self) -> Iterator[Edit]:
        """Stats go before pools, which they may cap."""
        entries = sorted(enumerate(self._manifest.fields), key=lambda it: it[1].role != "stat")
        for wanted in self._wanted:
            twin = self._twins[wanted.born]
            whose = self._named(twin)
            yield from (cases.Give(whose, it) for it in sorted(wanted.effects - twin.effects))
            for word, (now, then) in enumerate(zip(twin.tags, wanted.tags, strict=True)):
                for bit in range(32) if now != then else ():
                    if (now ^ then) >> bit & 1:
                        yield cases.Mark(whose, 32 * word + bit, bool(then >> bit & 1))
            for number, entry in entries:
                value = wanted.fields[number]
                if value == twin.fields[number] or number in self._bench.variant.chart.relations:
                    continue
                if entry.role == "link":
                    linked = self._twins.get(value)
                    yield cases.SetField(whose, number, self._named(linked) if linked else None)
                elif entry.role != "stat" or wanted.was_given:
                    yield cases.SetField(whose, number, value)

    def _match(self) -> list[Piece]:
        """Gives the pieces that stand for none."""
        self._twins = {it.born: self._pieces[it.born] for it in self._wanted if it.pile[1] == LOOSE}
        spare = [it for cards in self._piles.values() for it in cards if it.pile[1] != LOOSE]
        for likeness in (("kind", "pile"), ("kind", "holder"), ("kind",)):
            alike: dict[object, list[Piece]] = defaultdict(list)
            for piece in reversed(spare):
                alike[tuple(getattr(piece, it) for it in likeness)].append(piece)
            for wanted in self._wanted:
                fitting = alike[tuple(getattr(wanted, it) for it in likeness)]
                if wanted.born not in self._twins and fitting:
                    self._twins[wanted.born] = fitting.pop()
            taken = set(self._twins.values())
            spare = [it for it in spare if it not in taken]
        return spare

    def _made(self, wanted: Piece) -> Piece:
        printed = words_of(self._bench.machine.fetch("list_printed", wanted.kind))
        tags, fields = printed[: len(wanted.tags)], printed[len(wanted.tags) :]
        piece = Piece(-wanted.born, wanted.kind, (0, 0), wanted.holder, [*tags], [*fields])
        self._pieces[piece.born] = piece
        self._piles[piece.pile].append(piece)
        return piece

    def _put(self, piece: Piece, pile: _Pile | None, on_top: bool) -> None:
        self._piles[piece.pile].remove(piece)
        if pile:
            piece.pile = pile
            self._piles[pile].insert(0 if on_top else len(self._piles[pile]), piece)
            if not self._is_shared(pile[1]):
                piece.holder = self._pieces[pile[0]].holder

    def _is_shared(self, zone: int) -> bool:
        return self._manifest.piles[zone - FIRST_PILE_ZONE] in self._manifest.shared_piles

    def _is_seat(self, born: int) -> bool:
        return born in self._pieces and self._pieces[born].pile[1] == LOOSE

    def _named(self, piece: Piece) -> Seat | Card:
        return Seat(piece.seat) if piece.pile[1] == LOOSE else self._card(piece)

    def _card(self, piece: Piece) -> Card:
        alike = [it for it in self._piles[piece.pile] if it.kind == piece.kind]
        return Card(piece.kind, self._place(piece.pile), alike.index(piece))

    def _place(self, pile: _Pile) -> Place:
        return Place(self._named(self._pieces[pile[0]]), pile[1])


def _nameable(position: Position) -> list[Piece]:
    """The game, the players, and all that lies in their piles."""
    kept: dict[int, Piece] = {}
    for piece in position.pieces:
        container, zone = piece.pile
        if piece.born == _GAME or piece.seat >= 0 or (zone != LOOSE and container in kept):
            kept[piece.born] = piece
    return list(kept.values())
