"""What the lowered rules supply to the kernel."""

from collections.abc import Callable

from cardwright.kernel.core import Column, Dispatch, Entity

# Sizes, known before memory is laid out.
ENTITY_LIMIT: int
EFFECT_LIMIT: int
HOLDER_LIMIT: int
SEATS: int
ZONES: int
GRANTING_ZONES: int
TAG_WORDS: int
ROW_FIELDS: int
LIVE_STATS: int
ANNEX_FIELDS: int
FIELDS: int
KINDS: int
MOMENTS: int
CAPTURES: int
EVENT_VALUES: int
HOOKS: int
#: Where the endings of lent effects are listed, or -1 if nothing is ever lent.
LOAN_HOOK: int
STREAMS: int
NUMBERS: int
ABILITIES: int

# Sets of zones, as bit masks.
HIDDEN_ZONES: int
PRIVATE_ZONES: int
SHARED_ZONES: int

MUTED: int
MUTED_WATCH: int
#: The bits of `Game.changed` that are clear while a search is known to find nothing.
SEARCHES: int
TURN_WATCH: int
PATCHES: int

# Lists that end with 0: of rules, and of abilities counted from 1.
lists: Column[int]

rule_hook: Column[int]
rule_rank: Column[int]
rule_reaches_others: Column[int]
rule_zones: Column[int]
#: The rule's place in the dispatch table for its sort of rule.
rule_member: Column[int]
#: -1 for a trigger that hears only of its own host, and else 0.
rule_minds_own: Column[int]
#: What a modifier reads, so that a refresh can be skipped when none of it has changed.
rule_watch: Column[int]
rule_innate: Column[int]
#: Whether it modifies a private stat.
rule_is_private: Column[int]
#: Whether a part has a `target` line, and whether it has a `require` line.
rule_aims: Column[int]
rule_requires: Column[int]
rule_effect: Column[int]
rule_site: Column[int]
#: The moment or the ability that a rule supplies, counted from 1.
rule_moment: Column[int]
rule_ability: Column[int]

moment_limit: Column[int]

effect_rules: Column[int]
#: Which of an effect's captured values are entities.
effect_entities: Column[int]
effect_is_named: Column[int]

ability_zones: Column[int]
ability_innate: Column[int]

event_size: Column[int]
event_entities: Column[int]
event_is_private: Column[int]

field_in_annex: Column[int]
field_offset: Column[int]
field_is_entity: Column[int]
field_is_private: Column[int]
field_is_stored: Column[int]

zone_watch: Column[int]
stream_salt: Column[int]
#: The game's kind, then the players'.
seat_kinds: Column[int]
#: Pairs of a number's index and the address of a printed value that follows it.
patches: Column[int]

HEARS: Dispatch[Callable[[int, int], int]]
REACT: Dispatch[Callable[[int, int, int], None]]
ORDER_KEY: Dispatch[Callable[[Entity], int]]
MODIFY: Dispatch[Callable[[int], None]]
MODIFY_LIVE: Dispatch[Callable[[int, Entity, int], int]]
PART_AIM: Dispatch[Callable[[Entity], int]]
PART_REFUSAL: Dispatch[Callable[[Entity, int], int]]
OFFER: Dispatch[Callable[[Entity, Entity], None]]
REFUSAL: Dispatch[Callable[[Entity, Entity], int]]
TARGET_REFUSAL: Dispatch[Callable[[Entity, Entity, Entity], int]]
PAY: Dispatch[Callable[[Entity, Entity], None]]
PERFORM: Dispatch[Callable[[Entity, Entity, Entity, int], None]]
ENTRIES: Dispatch[Callable[[], None]]

STRATEGIES: Dispatch[Callable[[Entity], int]]

# What the rules tell bots.
HAS_SCORE: int
HAS_TURNS: int
#: How many turns ahead a search applies the score, or 0 for one round.
SCORE_TURNS: int
STRATEGY_COUNT: int
#: The strategy that plays on in a bot's thoughts, or -1.
PLAYOUT_STRATEGY: int
#: The zones that a `guess ... where` is about.
GUESSED_ZONES: int
GUESSES_FIELDS: int

#: True in the lab's variant of the module, which alone has the next two functions.
GATHERS: int

def withhold_barred(seat: int, prompt: int) -> None: ...
def note_decision(seat: int, prompt: int, taken: int) -> bool: ...
def score_of(player: Entity) -> int: ...
def side_of(entity: Entity) -> Entity: ...
def decks_are_open() -> bool: ...
def could_lie(printed: Entity, owner: Entity, inside: int) -> bool: ...
def push_guesses(owner: Entity) -> None: ...
def guess_fields(entity: Entity) -> None: ...
def clear_stats(entity: Entity) -> None: ...
def settle_stats(entity: Entity) -> None: ...
def bound_fields(entity: Entity) -> None: ...
def announce_stats(entity: Entity, depth: int) -> None: ...
def read_row_field(entity: Entity, field: int) -> int: ...
def resolve_start() -> None: ...
def offer_actions(actor: Entity) -> None: ...
def raise_acted(actor: Entity, source: Entity, target: Entity, ability: int, depth: int) -> int: ...
def refresh_if_automatic(depth: int) -> None: ...
def apply_deck_rules(player: Entity, start: int, end: int) -> None: ...
