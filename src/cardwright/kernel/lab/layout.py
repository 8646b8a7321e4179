"""Where the lab keeps its decks, its games' rows and its tallies."""

from cardwright.kernel.codes import DECK_LIMIT, OPTION_LIMIT
from cardwright.kernel.core import Record
from cardwright.kernel.lab.codes import (
    ENTRANT_LIMIT,
    SERIES_LIMIT,
    STANDINGS_AT,
    TALLY_WORDS,
    TERMS,
)
from cardwright.kernel.lab.linked import FINAL_FIELDS
from cardwright.kernel.layout import FIRST_KIND, KIND_ROW, OPTION, memory
from cardwright.kernel.linked import KINDS, SEATS


@memory.cells
class Series:
    """The games of one call."""

    first: int
    seed_high: int
    players: int
    games: int
    gathering: int
    done: int
    tally_top: int
    #: The hash table grows, since a small one stays in the processor's cache.
    bucket_bits: int


@memory.cells
class Watch:
    """The game that is being played."""

    is_underway: int
    #: 0 while the host plays samples of its own.
    is_on: int
    turn: int
    decisions: int
    ending: int
    last_move: int
    first_seat: int
    touched: int
    #: Sets of seats: those that are barred from something, and those whose bots are not random.
    bars: int
    heeding: int
    #: When `noted_leads` were measured, counted from 1.
    leads_at: int
    #: Counts the spells, in each of which one seat decides at one time.
    spell: int
    spell_seat: int
    spell_time: int


entrant_row = Record()
entrant_sort = entrant_row.number()
entrant_budget = entrant_row.number()
entrant_hints = entrant_row.number()
entrant_cards = entrant_row.number()
entrant_deck = entrant_row.number(2 * DECK_LIMIT)
ENTRANT = entrant_row.width
memory.place(entrant_row, ENTRANT_LIMIT * ENTRANT)

#: For each game, the two words of its bots' seed and then each seat's entrant.
fixtures = memory.numbers(SERIES_LIMIT * (2 + SEATS))
outcome_words = memory.numbers(SERIES_LIMIT * (STANDINGS_AT + SEATS * (1 + FINAL_FIELDS)))
sitters = memory.numbers(SEATS)
#: By kind: whether no seat is ever barred from it.
is_spared = memory.numbers(KINDS)
noted_leads = memory.numbers(SEATS)

# Laid out like the rows: the spell in which a card's offer was last noted, and what that was.
noted_row = Record()
noted_spell = noted_row.number()
noted_what = noted_row.number()
noted_kind = noted_row.entity()
memory.place(noted_row, FIRST_KIND + KINDS * KIND_ROW)
new_options = memory.numbers(OPTION_LIMIT + 1)
#: By the words of a decision's options: each one's share of it, in sixtieths.
WIDEST = 61 * OPTION
narrowness_of = memory.table([0] + [60 * OPTION // words for words in range(1, WIDEST + 1)])

#: One game's different moves beyond this many are not tallied.
TOUCH_LIMIT = 1 << 15
FEWEST_BUCKET_BITS = 10
MOST_BUCKET_BITS = 20
tally_row = Record()
# These are about the game that last touched it, which is counted from 1, as are the times.
tally_terms = tally_row.number(TERMS)
tally_is_barred = tally_row.number()
tally_first_at = tally_row.number()
tally_offered_at = tally_row.number()
tally_taken_at = tally_row.number()
tally_game = tally_row.number()
tally_words = tally_row.number(TALLY_WORDS)
TALLY = tally_row.width
#: Row 0 stands for none. A call stops once half of the rest are in use.
memory.place(tally_row, (2 * TOUCH_LIMIT + 2) * TALLY)
tally_buckets = memory.numbers(1 << MOST_BUCKET_BITS)
touched_tallies = memory.numbers(TOUCH_LIMIT)
