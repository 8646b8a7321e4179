"""The environments' memory. The host fills in the shape, and adds room for the desks at the end."""

from cardwright.kernel.codes import OPTION_LIMIT
from cardwright.kernel.core import Record
from cardwright.kernel.environments.codes import FEWEST_EFFECTS_SHOWN, LONGEST_SPELLING, SLOT_LIMIT
from cardwright.kernel.environments.linked import (
    CARD_FIELDS,
    OPEN_STATS,
    PLAYER_FIELDS,
    TAGS,
    VERBS,
)
from cardwright.kernel.layout import FIRST_KIND, LOG_HEAD, memory
from cardwright.kernel.linked import EVENT_VALUES, SEATS, ZONES

#: A card's row in an observation: its tags, its holder's slot, its fields and its effects, which
#: fill it up to a whole word.
EFFECTS_SHOWN = FEWEST_EFFECTS_SHOWN + (TAGS + 1 + CARD_FIELDS + FEWEST_EFFECTS_SHOWN) % 2
CARD_FEATURES = TAGS + 1 + CARD_FIELDS + EFFECTS_SHOWN
#: A stray has the slot of the card that it lies in, that pile's number, and a player's fields.
STRAY_FEATURES = 2 + PLAYER_FIELDS


@memory.cells
class Shape:
    players: int
    features: int
    action_count: int
    #: The action that picks slot 1.
    first_pick: int
    # Of the slots, the first have rows of details, and some more than those can be picked.
    slots: int
    detailed_slots: int
    pickable_slots: int
    #: Slots for what lies in no player's pile: loose entities, and cards under cards.
    strays: int
    shelves: int
    history: int
    # Where each block of an observation starts.
    players_at: int
    game_at: int
    cards_at: int
    sizes_at: int
    details_at: int
    strays_at: int
    actions_at: int
    events_at: int


# A shelf is the slots of one pile. Its owner counts seats from the observer's; the game is -1.
SHELF_LIMIT = (SEATS + 1) * ZONES
shelf_owner = memory.numbers(SHELF_LIMIT)
shelf_zone = memory.numbers(SHELF_LIMIT)
shelf_start = memory.numbers(SHELF_LIMIT)
shelf_slots = memory.numbers(SHELF_LIMIT)

# Each verb's action: with no card, with a card that a further step names, and with each slot's.
verb_alone = memory.numbers(VERBS)
verb_elsewhere = memory.numbers(VERBS)
verb_in_slot = memory.numbers(SLOT_LIMIT * VERBS)

# Who is in each slot, and two ways back. Those are never cleared, so each answer is checked.
HANDLE_MASK = 4095
slot_occupant = memory.entities(SLOT_LIMIT)
last_slot_of = memory.numbers(FIRST_KIND)
last_slot_of_handle = memory.numbers(HANDLE_MASK + 1)

# A phrase is an option as its player sees it: up to three actions, or else a number. With these, a
# half-made decision can go on without the game's state.
phrase_row = Record()
phrase_length = phrase_row.number()
phrase_actions = phrase_row.number(3)
phrase_sort = phrase_row.number()
phrase_verb = phrase_row.number()
phrase_card = phrase_row.number()
phrase_slot = phrase_row.number()
PHRASE = phrase_row.width
memory.place(phrase_row, OPTION_LIMIT * PHRASE)
#: A desk keeps the phrases and rows of a decision with no more options than this.
KEPT_PHRASES = 128
spelling = memory.numbers(LONGEST_SPELLING)

#: The live stats that may differ from their printed values just now.
unsettled_stats = memory.numbers(OPEN_STATS)
halves_of_byte = memory.table(
    byte >> bit & 1 | (byte >> bit & 2) << 15 for byte in range(256) for bit in range(0, 8, 2)
)

# A ring of log entries: how many it was ever given, the place for the next, then the entries.
RING_HEAD = 2
RING_ENTRY = LOG_HEAD + EVENT_VALUES * (2 + SEATS)
heard_entry = memory.numbers(RING_ENTRY)

#: The most cards seen in each of the game's piles, then in any player's. Strays count as loose.
pile_peaks = memory.numbers(2 * ZONES)


@memory.cells
class Desks:
    count: int
    #: The desk that is being served. After a trap, that is where the game failed.
    current: int
    seed_high: int
    #: The learner's seat, or SELF_PLAY, or SEATS_IN_TURN.
    learner: int
    #: A game is truncated after this many decisions.
    most_decisions: int
    #: The room at a desk's near place for a state. Its far place has room for any.
    near_words: int


# A desk is one game of a batch, and those that follow it there.
desk_row = Record()
desk_action = desk_row.number()
#: The option that the learner took last.
desk_answer = desk_row.number()
desk_seat = desk_row.number()
desk_learner = desk_row.number()
desk_seed = desk_row.number()
desk_games = desk_row.number()
desk_ended = desk_row.number()
desk_winners = desk_row.number()
desk_final_seat = desk_row.number()
desk_options = desk_row.number()
desk_steps = desk_row.number()
desk_taken = desk_row.number(LONGEST_SPELLING)
# Addresses. Those of outcomes and observations count halves.
desk_state = desk_row.number()
desk_near_state = desk_row.number()
desk_far_state = desk_row.number()
desk_phrases = desk_row.number()
desk_option_rows = desk_row.number()
desk_rings = desk_row.number()
desk_outcomes = desk_row.number()
desk_observation = desk_row.number()
desk_final_observation = desk_row.number()
DESK = desk_row.width
