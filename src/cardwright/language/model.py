"""The catalogue: everything that a game's rules declare, after checking."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING

from cardwright.language.diagnostics import Span
from cardwright.language.layout_hints import Layout

if TYPE_CHECKING:
    from cardwright.language.bot_model import Guess, Score, Strategy
    from cardwright.language.deck_model import DeckFormat, DeckRule, Heading
    from cardwright.language.expression_nodes import Expression, Variable
    from cardwright.language.statement_nodes import Statement
    from cardwright.language.terms import Terms
    from cardwright.language.wording.templates import Wording

#: Zone 0 is for removed entities, and zone 1 for those in no pile.
LOOSE_ZONE = 1
FIRST_PILE_ZONE = 2
EVERY_ZONE = frozenset(range(LOOSE_ZONE, 32))

BUILT_IN_REASONS = (
    "NotAnOption",
    "NotYourDecision",
    "NotGranted",
    "CannotAfford",
    "NoTarget",
    "BadTarget",
    "GameOver",
)


class Type(Enum):
    NUMBER = "a number"
    TRUTH = "a condition"
    ENTITY = "an entity"
    KIND = "a kind of card"
    GROUP = "a group"
    KINDS = "a group of kinds"
    PILE = "a pile"
    ABILITY = "an ability"
    OCCASION = "an event or moment"

    @property
    def is_reference(self) -> bool:
        return self in (Type.ENTITY, Type.KIND)

    @property
    def is_plural(self) -> bool:
        return self in (Type.GROUP, Type.KINDS, Type.PILE)


@dataclass(eq=False, slots=True)
class Setting:
    """A number that can be changed without recompiling: a game option, or a number on a card."""

    name: str
    value: int
    span: Span
    lowest: int | None = None
    highest: int | None = None
    #: For an option with named values, the value is a position in this list.
    choices: tuple[str, ...] = ()
    is_option: bool = False


@dataclass(eq=False, slots=True)
class Pile:
    name: str
    zone: int
    #: "public", "private" (its holder sees it) or "hidden".
    visibility: str = "public"
    active: bool = False
    grants: bool = False
    shared: bool = False


@dataclass(eq=False, slots=True)
class Tag:
    name: str
    index: int
    #: Where a selector looks for it when no `in` says.
    home: tuple[int, ...] = ()


@dataclass(eq=False, slots=True)
class Family:
    name: str
    tags: list[Tag] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Field:
    name: str
    #: "stat", "pool", "counter" or "link".
    role: str
    #: "entity", "player" or "game".
    per: str = "entity"
    private: bool = False
    live: bool = False
    whole: bool = False
    follows: bool = False
    minimum: int | None = None
    maximum: int | Setting | Field | None = None
    raises: Event | None = None
    #: A live stat that is read with another entity in mind, and is above 0 where it holds.
    is_relation: bool = False

    @property
    def type(self) -> Type:
        return Type.ENTITY if self.role == "link" else Type.NUMBER


@dataclass(eq=False, slots=True)
class Stream:
    name: str


@dataclass(eq=False, slots=True)
class Moment:
    name: str
    innate: bool = False
    #: How many parts for it an entity may have, if that is limited.
    most: int = 0
    #: If any are named, only a card with one of these tags may have a part for it.
    tags: list[Tag] = field(default_factory=list)
    #: If it is announced beforehand, the moment whose parts do that.
    announcing: Moment | None = None


@dataclass(eq=False, slots=True)
class Event:
    name: str
    #: The subject, the source, then the fields that it declares.
    payload: list[Variable]
    span: Span
    body: list[Statement] = field(default_factory=list)
    private: bool = False
    #: Listeners go in order of this value, worked out with the variable as the listener.
    order: tuple[Variable, Expression] | None = None
    #: Whether it reports a refresh, which has happened by the time that anything hears of it.
    reports_change: bool = False


@dataclass(eq=False, slots=True)
class Slot:
    """A gap in a phrase, with the words that lead up to it."""

    words: tuple[str, ...]
    variable: Variable | None
    optional: bool = False


@dataclass(eq=False, slots=True)
class Verb:
    slots: list[Slot]
    me: Variable
    span: Span
    result: Type | None = None
    #: Its `require` lines, asked with its arguments.
    requirement: Definition | None = None
    body: list[Statement] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Definition:
    name: str
    me: Variable
    parameters: list[Variable]
    value: Expression
    span: Span


@dataclass(eq=False, slots=True)
class Requirement:
    condition: Expression
    reason: str
    #: Its `require` line, unless it follows from a cost or a target.
    span: Span | None = None


@dataclass(eq=False, slots=True)
class Ability:
    name: str
    span: Span
    actor: Variable
    me: Variable
    target: Variable
    #: The first word of its options' text.
    word: str = ""
    zones: frozenset[int] = EVERY_ZONE
    innate: bool = False
    tags: list[Tag] = field(default_factory=list)
    #: Its own group of targets, or the moment whose part on the source supplies them.
    aim: Expression | Moment | None = None
    target_optional: bool = False
    costs: list[tuple[Field, Expression]] = field(default_factory=list)
    requirements: list[Requirement] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    terms: Terms | None = None
    #: If it is written on a card, the templates that it is made from, nearest first.
    templates: list[str] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Trigger:
    span: Span
    zones: frozenset[int]
    me: Variable
    giver: Variable
    before: bool
    #: With no event, it is the ending of an effect that lasts this turn.
    event: Event | None
    payload: list[Variable]
    condition: Expression | None
    body: list[Statement]
    #: It only ends an effect: it goes after the other listeners, and is not logged.
    is_ending: bool = False
    terms: Terms | None = None
    #: The part of its condition that follows `if`.
    proviso: Expression | None = None


@dataclass(eq=False, slots=True)
class Change:
    target: Field | Tag
    #: "+", "*" or "=" for a stat; "gain" or "lose" for a tag.
    operator: str
    amount: Expression | None = None
    #: It is one of those that a family's name stands for.
    family: Family | None = None


@dataclass(eq=False, slots=True)
class Modifier:
    """All its changes are to stored stats and tags, or all to one live stat."""

    span: Span
    zones: frozenset[int]
    me: Variable
    giver: Variable
    member: Variable
    group: Expression
    condition: Expression | None
    changes: list[Change]
    layer: str
    #: In place of changes, the rules that each member has.
    lends: Effect | None = None

    @property
    def live_stat(self) -> Field | None:
        target = self.changes[0].target if self.changes else None
        return target if isinstance(target, Field) and target.live else None


@dataclass(eq=False, slots=True)
class Part:
    span: Span
    zones: frozenset[int]
    me: Variable
    giver: Variable
    moment: Moment
    target: Variable
    aim: Expression | None = None
    requirements: list[Requirement] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    terms: Terms | None = None


@dataclass(eq=False, slots=True)
class Grant:
    span: Span
    zones: frozenset[int]
    ability: Ability


Rule = Trigger | Modifier | Part | Grant


@dataclass(eq=False, slots=True)
class Effect:
    """A bundle of rules, printed on an archetype or given at run time."""

    #: Empty unless it was declared with `effect`.
    name: str = ""
    innate: bool = False
    rules: list[Rule] = field(default_factory=list)
    captures: list[Variable] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Archetype:
    name: str
    span: Span
    title: str = ""
    tags: list[Tag] = field(default_factory=list)
    bases: dict[Field, int | Setting] = field(default_factory=dict)
    pools: list[Field] = field(default_factory=list)
    full: list[Field] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    #: Those that it is made from, nearest first.
    templates: list[str] = field(default_factory=list)
    #: Its own wording, which takes the place of the generated text.
    text: str | None = None
    flavour: str = ""
    art: str = ""


@dataclass(eq=False, slots=True)
class Invariant:
    """One requirement of an `invariant`."""

    span: Span
    #: The member, or the game if there are none.
    me: Variable
    each: tuple[Variable, Expression] | None
    condition: Expression
    #: With `{0}`, `{1}` and so on where the values go.
    message: str
    values: list[Expression]
    name: str = ""
    #: It need hold only while a player is asked to `act`.
    between_actions: bool = False


@dataclass(eq=False, slots=True)
class Catalogue:
    name: str
    game: Archetype
    player: Archetype
    fewest_players: int = 0
    most_players: int = 0
    deck_pile: Pile | None = None
    headings: list[Heading] = field(default_factory=list)
    deck_rules: list[DeckRule] = field(default_factory=list)
    deck_format: DeckFormat | None = None
    invariants: list[Invariant] = field(default_factory=list)
    #: Each card's numbers in deck codes. All are read, and the first is written.
    card_codes: dict[Archetype, list[int]] = field(default_factory=dict)
    capacities: dict[str, int] = field(
        default_factory=lambda: {"entities": 512, "effects": 512, "holders": 64}
    )
    piles: dict[str, Pile] = field(default_factory=dict)
    tags: dict[str, Tag] = field(default_factory=dict)
    fields: dict[str, Field] = field(default_factory=dict)
    streams: dict[str, Stream] = field(default_factory=dict)
    moments: dict[str, Moment] = field(default_factory=dict)
    events: dict[str, Event] = field(default_factory=dict)
    abilities: dict[str, Ability] = field(default_factory=dict)
    archetypes: dict[str, Archetype] = field(default_factory=dict)
    families: dict[str, Family] = field(default_factory=dict)
    #: What each run of symbols in the text stands for.
    symbol_kinds: dict[str, Archetype] = field(default_factory=dict)
    #: The effect that remembers what an announcement chose, and the ending of a lent effect.
    keeping: Effect | None = None
    loan: Effect | None = None
    verbs: list[Verb] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    #: For each card or effect, the index of each of its settings, by its short name.
    numbers: dict[str, dict[str, int]] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=lambda: list(BUILT_IN_REASONS))
    layers: list[str] = field(default_factory=list)
    #: By their sort and name.
    wordings: dict[tuple[str, str], Wording] = field(default_factory=dict)
    layout: Layout = field(default_factory=Layout)
    score: Score | None = None
    guessed_cards: Guess | None = None
    guessed_piles: dict[Pile, Guess] = field(default_factory=dict)
    guessed_fields: dict[Field, Guess] = field(default_factory=dict)
    strategies: list[Strategy] = field(default_factory=list)
    #: Whether the players know one another's deck lists, in a game that has those.
    open_decks: Setting | None = None
    allegiance: Field | None = None
    damage_pool: Field | None = None
    turn_event: Event | None = None
    refresh_manually: bool = False

    def active_zones(self) -> tuple[int, ...]:
        """Where rules are in force. Until some pile is marked `active`, that is everywhere."""
        piles = [pile for pile in self.piles.values() if pile.active] or self.piles.values()
        return (LOOSE_ZONE, *(pile.zone for pile in piles))


#: The stat that says how many copies of a card a game has.
QUANTITY = "Quantity"
