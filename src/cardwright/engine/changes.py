"""Changes to what one player sees, and a display that follows them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, NamedTuple, get_args

from cardwright.engine.log import Event
from cardwright.engine.options import Ref
from cardwright.engine.views import Entity, Row, View, entities_of, rows_of

Kind = Literal[
    "made",
    "moved",
    "removed",
    "revealed",
    "forgotten",
    "shuffled",
    "became",
    "seat",
    "field",
    "field_hidden",
    "tag",
    "effects",
    "turn",
    "result",
    "decision",
]
KINDS: tuple[str, ...] = get_args(Kind)

_SHOWN = ("seat", "player", "options", "prompt", "turn", "active", "over", "winners", "entities")


class Place(NamedTuple):
    """A position in a pile, counted from 0 at the top."""

    owner: Ref
    pile: str
    position: int

    def __str__(self) -> str:
        return f"{self.pile}[{self.position}] of {self.owner}"


@dataclass(frozen=True)
class Change:
    """One change to a player's view. docs/listeners.md says what each kind holds."""

    kind: Kind
    #: What changed. An unseen card has neither name nor handle.
    subject: Ref | None = None
    #: The field, tag or pile.
    name: str | None = None
    old: Any = None
    new: Any = None
    #: Where a card was, and where it is. None is in no pile.
    origin: Place | None = None
    place: Place | None = None
    #: The `position` of the event or rule that made the change.
    cause: int | None = None

    def __str__(self) -> str:
        match self.kind:
            case "made" | "revealed" | "forgotten" | "removed" | "moved":
                words = [self.kind, str(self.subject)]
                words += [f"from {self.origin}"] if self.origin else []
                if self.place:
                    words += ["to" if self.kind == "moved" else "at", str(self.place)]
                return " ".join(words)
            case "shuffled":
                return f"shuffled {self.name} of {self.subject}"
            case "became":
                return f"{self.subject} became {self.new}"
            case "tag":
                return f"{self.subject} {'gained' if self.new else 'lost'} {self.name}"
            case "field_hidden":
                return f"{self.name} of {self.subject} is hidden"
            case "turn":
                return f"turn {self.new[0]}" + (f" of {self.subject}" if self.subject else "")
            case "result":
                over, winners = self.new
                return f"won by {list(winners) or 'nobody'}" if over else "not over"
            case "decision":
                return "nobody decides" if self.new[0] is None else f"seat {self.new[0]} decides"
        return f"{self.name or self.kind} of {self.subject}: {self.old} -> {self.new}"


class Display:
    """A view that follows a seat's changes. It has a view's attributes, and equals the real one."""

    def __init__(self, view: View) -> None:
        self.seat = view.seat
        self.player, self.options, self.prompt = view.player, view.options, view.prompt
        self.turn, self.active = view.turn, view.active
        self.over, self.winners = view.over, view.winners
        self._manifest, self._seats = view._manifest, view._seats
        self._rows = rows_of(view)
        self._entities: Mapping[int, Entity] | None = None

    @property
    def entities(self) -> Mapping[int, Entity]:
        if self._entities is None:
            self._entities = entities_of(self._manifest, self._rows)
        return self._entities

    @property
    def game(self) -> Entity:
        return next(iter(self.entities.values()))

    @property
    def players(self) -> tuple[Entity, ...]:
        return tuple(islice(self.entities.values(), 1, 1 + self._seats))

    def follow(self, step: Event | Change) -> None:
        """Take the next step of the stream. An event changes nothing."""
        if isinstance(step, Event):
            return
        if step.kind == "turn":
            self.turn, self.active = step.new
        elif step.kind == "result":
            self.over, self.winners = step.new
        elif step.kind == "decision":
            self.player, self.options, self.prompt = step.new
        else:
            self._entities = None
            try:
                apply_change(self._rows, step)
            except LookupError:
                hint = "a display needs every change since its view, for that seat, in order"
                raise ValueError(f"'{step}' does not fit this display: {hint}") from None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Display | View):
            return NotImplemented
        return all(getattr(self, name) == getattr(other, name) for name in _SHOWN)

    def __repr__(self) -> str:
        return f"<Display for seat {self.seat}, turn {self.turn}>"


def apply_change(rows: dict[int, Row], change: Change) -> None:
    handle = (change.subject.handle or 0) if change.subject else 0
    match change.kind:
        case "made" | "revealed":
            if change.kind == "revealed":
                _take(rows, change.place, 0)
            _put(rows, change.place, handle)
            rows.update(_rows_in(change.new))
        case "moved":
            _take(rows, change.origin, handle)
            _put(rows, change.place, handle)
        case "removed":
            _take(rows, change.origin, handle)
            _drop(rows, handle)
        case "forgotten":
            _take(rows, change.place, handle)
            _put(rows, change.place, 0)
            _drop(rows, handle)
        case "shuffled":
            _set_pile(rows, handle, change.name or "", tuple(it or 0 for it in change.new))
        case _:
            rows[handle] = _altered(rows[handle], change)


def _altered(row: Row, change: Change) -> Row:
    name = change.name or ""
    match change.kind:
        case "became":
            return row._replace(name=change.new)
        case "seat":
            return row._replace(seat=change.new)
        case "effects":
            return row._replace(effects=change.new)
        case "tag":
            return row._replace(tags=row.tags | {name} if change.new else row.tags - {name})
        case "field":
            return row._replace(fields={**row.fields, name: change.new})
    return row._replace(fields={key: it for key, it in row.fields.items() if key != name})


def _set_pile(rows: dict[int, Row], owner: int, name: str, cards: tuple[int, ...]) -> None:
    piles = {**rows[owner].piles, name: cards}
    rows[owner] = rows[owner]._replace(piles={key: it for key, it in piles.items() if it})


def _take(rows: dict[int, Row], place: Place | None, handle: int) -> None:
    if place:
        owner, position = place.owner.handle or 0, place.position
        cards = rows[owner].piles[place.pile]
        if cards[position] != handle:
            raise LookupError(handle)
        _set_pile(rows, owner, place.pile, cards[:position] + cards[position + 1 :])


def _put(rows: dict[int, Row], place: Place | None, handle: int) -> None:
    if place:
        owner, position = place.owner.handle or 0, place.position
        cards = rows[owner].piles.get(place.pile, ())
        _set_pile(rows, owner, place.pile, (*cards[:position], handle, *cards[position:]))


def _drop(rows: dict[int, Row], handle: int) -> None:
    """What lies in a card's piles goes out of view with it."""
    handles = [handle]
    for it in filter(None, handles):
        handles += [card for pile in rows.pop(it).piles.values() for card in pile]


def _rows_in(entity: Entity | None) -> Iterator[tuple[int, Row]]:
    entities = [entity]
    for it in filter(None, entities):
        held = {name: pile for name, pile in it.piles.items() if pile}
        piles = {name: tuple(c.handle if c else 0 for c in pile) for name, pile in held.items()}
        yield it.handle, Row(it.name, it.seat, it.tags, it.fields, it.effects, piles)
        entities += [card for pile in held.values() for card in pile]
