"""What a host needs to know about a compiled game: the names behind the module's numbers."""

from msgspec import Struct, field

from cardwright.language.layout_hints import Layout

SECTION = "cardwright.manifest"


class Site(Struct, frozen=True, array_like=True):
    """A line of the rules that the log or an error can point to."""

    file: str
    line: int
    column: int
    text: str
    #: What a decision made there asks.
    prompt: str = ""


class CardEntry(Struct, frozen=True, omit_defaults=True):
    name: str
    title: str
    tags: list[str]
    #: False for the game's own archetype and the default player's.
    declared: bool = True
    #: Its numbers in deck codes. All are read, and the first is written.
    codes: tuple[int, ...] = ()
    #: Its printed value of the stat that the deck format sorts by.
    rank: int = 0
    #: Its printed numbers and its text, as `language.wording.marks` has them.
    numbers: dict[str, str] = {}
    text: str = ""
    flavour: str = ""
    art: str = ""
    #: False for what a player would not call a card.
    listed: bool = True
    #: Its printed numbers again, by field, with the pools that start full.
    fields: dict[str, str] = {}


class FieldEntry(Struct, frozen=True):
    name: str
    role: str
    per: str
    private: bool = False
    #: For a pool, the stat that is its maximum.
    maximum: str | None = None


class EventEntry(Struct, frozen=True):
    name: str
    #: The name and type of each value, the subject and source included.
    values: list[tuple[str, str]]


class AbilityEntry(Struct, frozen=True):
    name: str
    word: str
    #: For one that is written on a card, its text, as `language.wording.marks` has it.
    text: str = ""


class SettingEntry(Struct, frozen=True, omit_defaults=True):
    name: str
    value: int
    lowest: int | None = None
    highest: int | None = None
    choices: tuple[str, ...] = ()


class HeadingEntry(Struct, frozen=True):
    name: str
    tag: str
    zone: int


class DeckRuleEntry(Struct, frozen=True):
    """One `require` line of a deck rule."""

    rule: str
    site: Site
    #: With `{0}`, `{1}` and so on where the values go.
    message: str
    #: The type of each value.
    values: list[str]
    is_preference: bool = False


class InvariantEntry(Struct, frozen=True):
    """One requirement of an invariant. Its message and values are like a deck rule's."""

    name: str
    site: Site
    message: str
    values: list[str]


class DeckFormatEntry(Struct, frozen=True):
    name: str
    number: int


class Manifest(Struct, frozen=True):
    interface: int
    name: str
    fingerprint: str
    #: The fewest and the most. Both are 0 if the rules have no `players` line.
    players: tuple[int, int]
    #: Whether the game has an `on start`.
    playable: bool
    deck_zone: int | None
    headings: list[HeadingEntry]
    deck_rules: list[DeckRuleEntry]
    deck_format: DeckFormatEntry | None
    capacities: dict[str, int]
    cards: list[CardEntry]
    tags: list[str]
    fields: list[FieldEntry]
    piles: list[str]
    shared_piles: list[str]
    events: list[EventEntry]
    moments: list[str]
    abilities: list[AbilityEntry]
    effects: list[str]
    reasons: list[str]
    settings: list[SettingEntry]
    labels: list[str]
    sites: list[Site]
    #: "public", "private" or "hidden", for each pile.
    pile_sights: list[str] = []
    #: Those whose cards have neither rules in force nor abilities to use.
    idle_piles: list[str] = []
    layout: Layout = field(default_factory=Layout)
    strategies: list[str] = []
    invariants: list[InvariantEntry] = []
