"""What one player may know of a game."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from cardwright.compiler.manifest import Manifest
from cardwright.engine.machine import Status, words_of
from cardwright.engine.options import Option, Ref, reference
from cardwright.kernel.codes import NOBODY, UNSEEN


@dataclass(frozen=True)
class Entity:
    """A card, a player or the game, as one player sees it. `entity["Health"]` reads a field."""

    name: str
    #: What this player's options and log call it. It is retired when the card is shuffled away.
    handle: int
    #: The seat of the player who holds it.
    seat: int | None
    tags: frozenset[str]
    #: Stats, pools, counters and links. Another player's private ones are left out.
    fields: Mapping[str, int | Ref | None]
    #: The named effects that it has been given.
    effects: tuple[str, ...]
    #: Top first. A card that the player has not seen is None.
    piles: Mapping[str, tuple["Entity | None", ...]]

    def __getitem__(self, name: str) -> int | Ref | None:
        return self.fields[name]

    def __str__(self) -> str:
        return f"{self.name}#{self.handle}"


class Row(NamedTuple):
    """An entity apart from those in its piles, which are handles here, or 0 if unseen."""

    name: str
    seat: int | None
    tags: frozenset[str]
    fields: Mapping[str, int | Ref | None]
    effects: tuple[str, ...]
    #: Only those that hold something.
    piles: Mapping[str, tuple[int, ...]]


def seats_in(mask: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(mask.bit_length()) if mask >> seat & 1)


@dataclass(frozen=True)
class View:
    """It holds nothing that its player may not know. Get one from `Game.view`."""

    seat: int
    #: The seat that has to decide, or None when the game is over.
    player: int | None
    #: Empty unless this seat has to decide.
    options: tuple[Option, ...]
    prompt: str
    turn: int
    over: bool
    winners: tuple[int, ...]
    _content: bytes = field(repr=False)
    _seats: int = field(repr=False)
    _manifest: Manifest = field(repr=False, compare=False)

    @property
    def active(self) -> int | None:
        """The seat whose turn it is."""
        seat = words_of(self._content[:4])[0]
        return seat if seat >= 0 else None

    @cached_property
    def entities(self) -> Mapping[int, Entity]:
        """All that the player can see, by handle."""
        return entities_of(self._manifest, rows_of(self))

    @property
    def game(self) -> Entity:
        """The game itself, with the shared piles and the fields that are kept per game."""
        return next(iter(self.entities.values()))

    @property
    def players(self) -> tuple[Entity, ...]:
        return tuple(islice(self.entities.values(), 1, 1 + self._seats))


def new_view(
    manifest: Manifest,
    seat: int,
    status: Status,
    options: tuple[Option, ...],
    prompt: str,
    content: bytes,
) -> View:
    player = status.deciding_seat if status.deciding_seat >= 0 else None
    outcome = (status.turn, bool(status.over), seats_in(status.winners))
    return View(seat, player, options, prompt, *outcome, content, status.players, manifest)


def read_rows(manifest: Manifest, words: Iterator[int], game: int | None = None) -> dict[int, Row]:
    """By handle. The game is the first, unless its handle is given."""
    rows: dict[int, Row] = {}
    for kind in words:
        handle, seat, holder = islice(words, 3)
        tag_words = islice(words, (len(manifest.tags) + 31) // 32)
        bits = sum((word & 0xFFFFFFFF) << 32 * place for place, word in enumerate(tag_words))
        game = game or handle
        kept_here = {"entity": True, "player": holder == handle != game, "game": handle == game}
        fields: dict[str, int | Ref | None] = {}
        for entry in manifest.fields:
            known, value = islice(words, 2)
            if kept_here[entry.per] and (known, value) != (UNSEEN, -1):
                is_link = entry.role == "link"
                fields[entry.name] = reference(manifest, known, value) if is_link else value
        effects = tuple(manifest.effects[it] for it in iter(words.__next__, NOBODY))
        piles = {name: it for name in manifest.piles if (it := tuple(islice(words, next(words))))}
        tags = frozenset(tag for index, tag in enumerate(manifest.tags) if bits >> index & 1)
        title, holding_seat = manifest.cards[kind].title, seat if seat >= 0 else None
        rows[handle] = Row(title, holding_seat, tags, fields, effects, piles)
    return rows


def rows_of(view: View) -> dict[int, Row]:
    return read_rows(view._manifest, iter(words_of(view._content)[1:]))


def loose_in(rows: Mapping[int, Row]) -> list[int]:
    """The handles of those that lie in no pile: the game, the players, and any others."""
    inside = {it for row in rows.values() for pile in row.piles.values() for it in pile}
    return [handle for handle in rows if handle not in inside]


def entities_of(manifest: Manifest, rows: Mapping[int, Row]) -> dict[int, Entity]:
    """The game comes first. It, and the others that lie in no pile, list their empty piles too."""
    entities: dict[int, Entity] = {}
    piles: dict[int, dict[str, tuple[Entity | None, ...]]] = {handle: {} for handle in rows}
    for handle, row in rows.items():
        shown = (row.seat, row.tags, dict(row.fields), row.effects, piles[handle])
        entities[handle] = Entity(row.name, handle, *shown)
    game, loose = next(iter(rows)), set(loose_in(rows))
    for handle, row in rows.items():
        for name in manifest.piles:
            is_own = handle in loose and (handle == game) == (name in manifest.shared_piles)
            if is_own or name in row.piles:
                piles[handle][name] = tuple(map(entities.get, row.piles.get(name, ())))
    return entities
