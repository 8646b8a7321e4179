"""Where everything lives: the state first, then what is kept outside it."""

from cardwright.kernel.codes import (
    CHANGE_LIMIT,
    DECK_LIMIT,
    EVENT_STEPS,
    NESTING_LIMIT,
    OPTION_LIMIT,
    OPTION_WORDS,
    PENDING_LIMIT,
    PIN_LIMIT,
    STEP_LIMIT,
)
from cardwright.kernel.core import Entity, Memory, Record
from cardwright.kernel.linked import (
    ANNEX_FIELDS,
    CAPTURES,
    EFFECT_LIMIT,
    ENTITY_LIMIT,
    EVENT_VALUES,
    FIELDS,
    GRANTING_ZONES,
    HOLDER_LIMIT,
    HOOKS,
    KINDS,
    LIVE_STATS,
    MOMENTS,
    NUMBERS,
    ROW_FIELDS,
    SEATS,
    STREAMS,
    TAG_WORDS,
    ZONES,
)

memory = Memory()
word = memory.numbers(0)


@memory.cells
class Game:
    # Hosts read these eight words from the front of a saved state; their order is fixed.
    deciding_seat: int
    over: int
    winners: int
    turn: int
    decisions: int
    option_count: int
    players: int
    prompt: int

    decider: Entity
    active: Entity
    clock: int
    #: Counts changes of pile, for ages. Unlike the clock, it counts nothing that is hidden.
    moves: int
    births: int
    events: int
    cause: int
    holding: int
    #: Bits for what has changed since the last refresh, and for what its modifiers read.
    changed: int
    watched: int
    #: The zones in which the game itself has ever held a card.
    own_zones: int
    #: The lots whose cards have been mixed up with one another, out of sight.
    mingled: int
    #: Where the candidates of a paused `choose` start, counted from 1, and its manner.
    choice: int
    choice_manner: int
    last_to_answer: int
    removed: int
    # Removed entities that the last sweep had to spare, and the decision at which it did.
    spared: int
    swept_at: int
    live_entities: int
    free_entity: Entity
    free_annex: int
    free_record: int

    # How much of each part of the state is in use.
    entity_top: int
    annex_top: int
    record_top: int
    modified_top: int
    list_top: int
    frame_top: int
    reaction_top: int
    kept_entity_top: int
    kept_number_top: int
    pin_top: int
    forced_top: int
    secret_top: int


seats = memory.entities(SEATS)
last_handle = memory.numbers(SEATS)
streams = memory.numbers(4 * STREAMS)
first_in_hook = memory.numbers(HOOKS)
HEADER_WORDS = memory.top

# An entity is the offset of its row, and 0 is a row of zeros that stands for nobody. After the
# entities come the kinds: one read-only row for each archetype, as it is printed.
row = Record()
kind = row.entity()
holder = row.entity()
zone = row.number()
pile = row.number()
next_in_pile = row.entity()
previous_in_pile = row.entity()
born = row.number()
age = row.number()
annex = row.number()
first_record = row.number()
modified = row.number()
seen_by = row.number()
#: The seats that know its kind to be among the unseen cards, and above those bits its lot.
reckoning = row.number()
handle = row.number(SEATS)
tags = row.number(TAG_WORDS)
marks = row.number(TAG_WORDS)
row_fields = row.number(ROW_FIELDS)
ROW = row.width
PRINTED_WORDS = 2 * TAG_WORDS + ROW_FIELDS
kind_number = row.number()
kind_rules = row.number()
kind_named_rules = row.number()
kind_givable_rules = row.number()
live_stats = row.number(LIVE_STATS)
kind_zones = row.number()
kind_pools = row.number()
kind_abilities = row.number()
#: For each zone that grants abilities, those of them that work there.
kind_offers = row.number(GRANTING_ZONES)
#: The moments for which a printed part may take a target, and may have a requirement.
kind_aims = row.number()
kind_requires = row.number()
kind_parts = row.number(MOMENTS)
KIND_ROW = row.width
GAME = Entity(KIND_ROW)
FIRST_KIND = GAME + ENTITY_LIMIT * ROW
memory.place(row, FIRST_KIND + KINDS * KIND_ROW)

# Few entities have piles or a player's fields, so those are kept in an annex, made on first use.
PILE = 3
annex_row = Record()
pile_first = annex_row.entity()
pile_last = annex_row.entity()
pile_size = annex_row.number(ZONES * PILE - 2)
annex_owner = annex_row.entity()
annex_seat = annex_row.number()
annex_fields = annex_row.number(ANNEX_FIELDS)
ANNEX = annex_row.width
GAME_ANNEX = ANNEX
memory.place(annex_row, (HOLDER_LIMIT + 1) * ANNEX)

# One record for each rule in force: a trigger, a modifier, or a part of a given effect.
record_row = Record()
record_rule = record_row.number()
record_host = record_row.entity()
record_giver = record_row.entity()
record_stamp = record_row.number()
next_in_hook = record_row.number()
next_on_host = record_row.number()
captured = record_row.number(CAPTURES)
RECORD = record_row.width
memory.place(record_row, (EFFECT_LIMIT + 1) * RECORD)

frame_row = Record()
frame_event = frame_row.number()
frame_serial = frame_row.number()
frame_cancelled = frame_row.number()
frame_value = frame_row.number(EVENT_VALUES)
FRAME = frame_row.width
memory.place(frame_row, PENDING_LIMIT * FRAME)

reaction_row = Record()
reaction_record = reaction_row.number()
reaction_stamp = reaction_row.number()
reaction_frame = reaction_row.number()
REACTION = reaction_row.width
memory.place(reaction_row, PENDING_LIMIT * REACTION)

LIST_LIMIT = 4 * (KINDS + ENTITY_LIMIT) + 20_000
KEPT_LIMIT = 64 * NESTING_LIMIT
modified_entities = memory.entities(ENTITY_LIMIT)
listed = memory.entities(LIST_LIMIT)
kept_entities = memory.entities(KEPT_LIMIT)
kept_numbers = memory.numbers(KEPT_LIMIT)

# A play's names and its forced results: each says whether it is an entity, then gives its value.
PIN = 2
pins = memory.numbers(PIN_LIMIT * PIN)
forced = memory.numbers(PIN_LIMIT * PIN)

# A name whose value not every seat knows. A sample loses the value, to be worked out again.
secret_row = Record()
secret_is_entity = secret_row.number()
secret_value = secret_row.number()
secret_knowers = secret_row.number()
secret_lost = secret_row.number()
SECRET = secret_row.width
memory.place(secret_row, PENDING_LIMIT * SECRET)
STATE_WORDS = memory.top


@memory.cells
class Run:
    """What one call needs and no saved state does."""

    in_transit: int
    steps: int
    depth: int
    answer: int
    autopilot: int
    #: In a sample, the picks that were made of a choice which is being asked again.
    picks_to_redo: int
    imposed: int
    imposed_ability: int
    imposed_actor: Entity
    imposed_source: Entity
    imposed_target: Entity
    option_top: int
    #: The options of the `act` that is being woken are in place, and need not be listed again.
    listed_by_host: int
    computing_live: int
    #: The other entity of the relation that is being read.
    related: Entity
    aim_depth: int
    logging: int
    log_top: int
    #: Whether each change is being logged, and how much of this call's allowance that has used.
    watching: int
    words_compared: int
    change_words: int
    #: Counts the times that the views were compared.
    looks: int
    buffer_top: int
    #: The site of the last statement that could fill the state or the list of options.
    statement: int
    failure: int
    failure_site: int


option_row = Record()
option_what = option_row.number()
option_source = option_row.entity()
option_target = option_row.entity()
option_value = option_row.number()
OPTION = option_row.width
memory.place(option_row, OPTION_LIMIT * OPTION)

numbers = memory.numbers(NUMBERS)
bot_stream = memory.numbers(4)
trail = memory.numbers(NESTING_LIMIT + 1)
sort_keys = memory.numbers(LIST_LIMIT)
# Laid out like the rows: a stat as it was before the refresh, and a pool's maximum in the making.
former = memory.numbers(FIRST_KIND)
pending = memory.numbers(FIRST_KIND)
reached = memory.numbers(FIRST_KIND)
deck_sizes = memory.numbers(SEATS)
deck_words = memory.numbers(SEATS * DECK_LIMIT * 2)
#: Games played, decisions made, draws, then each seat's wins.
totals = memory.numbers(3 + SEATS)

# An event is logged as it starts and again as it ends. Pages that are never touched cost nothing.
LOG_HEAD = 6
EVENT_WORDS = (2 * STEP_LIMIT // EVENT_STEPS + 8) * (LOG_HEAD + EVENT_VALUES * (2 + SEATS))
VIEW_WORDS = ENTITY_LIMIT * (8 + TAG_WORDS + 2 * FIELDS + ZONES) + EFFECT_LIMIT + 16
# Two looks can go beyond the limit: the one that passes it, and the last.
LOG_WORDS = EVENT_WORDS + CHANGE_LIMIT + 2 * SEATS * VIEW_WORDS
log_words = memory.numbers(LOG_WORDS)
CHANGE_HEAD = 6
last_views = memory.numbers(SEATS * VIEW_WORDS)
# Laid out like the handles: the last look that found an entity, and its place in that view.
last_look = memory.numbers(FIRST_KIND)
last_place = memory.numbers(FIRST_KIND)
buffer = memory.numbers(max(STATE_WORDS + LOG_WORDS + OPTION_WORDS * OPTION_LIMIT + 2, VIEW_WORDS))
