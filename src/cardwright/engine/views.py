"""What one player may know of a game."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from cardwright.compiler.manifest import Manifest
from cardwright.engine.hearing import Heard
from cardwright.engine.machine import Status, Tuning, words_of
from cardwright.engine.options import Option, Ref, reference
from cardwright.kernel.codes import NOBODY, UNSEEN
from cardwright.language.diagnostics import CardwrightError

if TYPE_CHECKING:
    from cardwright.engine.game import Game
    from cardwright.engine.rules import Rules

_READINGS_KEPT = 512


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


class Knowledge(NamedTuple):
    """What samples are made from. The module has taken all that the seat may not know out of it."""

    state: bytes
    tuning: Tuning
    #: As the module lists them.
    options: bytes
    #: The seat's own log, for the recent history that environments show.
    heard: Heard | None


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
    _rules: "Rules" = field(repr=False, compare=False)
    _knowledge: Knowledge | None = field(repr=False, compare=False)

    @property
    def rules(self) -> "Rules":
        return self._rules

    @property
    def key(self) -> bytes:
        """The information state: equal where this seat knows the same of what may happen next."""
        known = self._known()
        content = b"%d %r " % (self.seat, known.tuning) + known.options + known.state
        return hashlib.blake2b(content, digest_size=16).digest()

    def sample(self, seed: int, *, log: bool = False) -> "Game":
        """A game that gives this very view, with all that the seat does not know made up afresh.

        It depends only on the view and the seed.
        """
        known = self._known()
        return self._rules._sample(known.state, known.tuning, self.seat, seed, log)

    def _known(self) -> Knowledge:
        if self._knowledge is None:
            raise CardwrightError("this game was saved with rules that cannot make samples")
        return self._knowledge

    @property
    def _manifest(self) -> Manifest:
        return self._rules._manifest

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
    rules: "Rules",
    seat: int,
    status: Status,
    options: tuple[Option, ...],
    prompt: str,
    content: bytes,
    knowledge: Knowledge | None,
) -> View:
    player = status.deciding_seat if status.deciding_seat >= 0 else None
    outcome = (status.turn, bool(status.over), seats_in(status.winners))
    return View(seat, player, options, prompt, *outcome, content, status.players, rules, knowledge)


class RowReader:
    """A server reads rows at every statement of every game, so this leaves the loops to C."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self._tag_words = (len(manifest.tags) + 31) // 32
        self._tags: dict[tuple[int, ...], frozenset[str]] = {}
        #: Most entities are as they were at the last reading. Rows share these, and change none.
        self._fields: dict[tuple[str, tuple[int, ...]], dict[str, int | Ref | None]] = {}
        self._names = [it.name for it in manifest.fields]
        self._links = [(n, it.name) for n, it in enumerate(manifest.fields) if it.role == "link"]
        #: Which of the fields a card, a player and the game keep.
        self._kept = {
            per: [it.per in ("entity", per) for it in manifest.fields]
            for per in ("entity", "player", "game")
        }

    def read(self, words: Iterator[int], game: int | None = None) -> dict[int, Row]:
        """By handle. The game is the first, unless its handle is given."""
        manifest, rows = self.manifest, {}
        for kind in words:
            handle, seat, holder = islice(words, 3)
            game = game or handle
            tags = self._tags_in(tuple(islice(words, self._tag_words)))
            per = "game" if handle == game else "player" if holder == handle else "entity"
            numbers = tuple(islice(words, 2 * len(self._names)))
            fields = self._fields.get((per, numbers)) or self._fields_in(numbers, per)
            effects = tuple(map(manifest.effects.__getitem__, iter(words.__next__, NOBODY)))
            piles = {
                it: tuple(islice(words, size)) for it in manifest.piles if (size := next(words))
            }
            title, holding_seat = manifest.cards[kind].title, seat if seat >= 0 else None
            rows[handle] = Row(title, holding_seat, tags, fields, effects, piles)
        return rows

    def _tags_in(self, words: tuple[int, ...]) -> frozenset[str]:
        tags = self._tags.get(words)
        if tags is None:
            bits = sum((word & 0xFFFFFFFF) << 32 * place for place, word in enumerate(words))
            tags = frozenset(compress(self.manifest.tags, map(int, f"{bits:b}"[::-1])))
            _keep(self._tags, words, tags)
        return tags

    def _fields_in(self, words: tuple[int, ...], per: str) -> dict[str, int | Ref | None]:
        known, values = words[::2], words[1::2]
        pairs = compress(zip(self._names, values, strict=True), self._kept[per])
        fields: dict[str, int | Ref | None] = dict(pairs)
        if UNSEEN in known:
            for name, *pair in zip(self._names, known, values, strict=True):
                if pair == [UNSEEN, -1]:
                    fields.pop(name, None)
        for place, name in self._links:
            if name in fields:
                fields[name] = reference(self.manifest, known[place], values[place])
        _keep(self._fields, (per, words), fields)
        return fields


def _keep(kept: dict[Any, Any], key: object, value: object) -> None:
    if len(kept) >= _READINGS_KEPT:
        kept.clear()
    kept[key] = value


def rows_of(view: View) -> dict[int, Row]:
    return view._rules._row_reader.read(iter(words_of(view._content)[1:]))


def loose_in(rows: Mapping[int, Row]) -> list[int]:
    """The handles of those that lie in no pile: the game, the players, and any others."""
    inside = {it for row in rows.values() for pile in row.piles.values() for it in pile}
    return [handle for handle in rows if handle not in inside]


def entities_of(
    manifest: Manifest, rows: Mapping[int, Row], loose: Collection[int] = ()
) -> dict[int, Entity]:
    """The game comes first. It, and the others that lie in no pile, list their empty piles too."""
    entities: dict[int, Entity] = {}
    piles: dict[int, dict[str, tuple[Entity | None, ...]]] = {handle: {} for handle in rows}
    for handle, row in rows.items():
        shown = (row.seat, row.tags, dict(row.fields), row.effects, piles[handle])
        entities[handle] = Entity(row.name, handle, *shown)
    game, loose = next(iter(rows)), loose or set(loose_in(rows))
    for handle, row in rows.items():
        for name in manifest.piles if row.piles or handle in loose else ():
            is_own = handle in loose and (handle == game) == (name in manifest.shared_piles)
            if is_own or name in row.piles:
                piles[handle][name] = tuple(map(entities.get, row.piles.get(name, ())))
    return entities
