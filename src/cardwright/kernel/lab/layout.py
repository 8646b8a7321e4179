"""Where the lab keeps its decks, its games' rows and its tallies."""

from cardwright.kernel.codes import DECK_LIMIT
from cardwright.kernel.core import Record
from cardwright.kernel.lab.codes import (
    ENTRANT_LIMIT,
    SERIES_LIMIT,
    STANDINGS_AT,
    TALLY_WORDS,
    TERMS,
)
from cardwright.kernel.lab.linked import FINAL_FIELDS
from cardwright.kernel.layout import memory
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
    bars: int
    #: When `noted_leads` were measured, counted from 1.
    leads_at: int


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

#: One game's different moves beyond this many are not tallied.
TOUCH_LIMIT = 1 << 15
BUCKET_BITS = 17
tally_row = Record()
tally_words = tally_row.number(TALLY_WORDS)
tally_bucket = tally_row.number()
# The rest is about the game that last touched it, which is counted from 1, as are the times.
tally_game = tally_row.number()
tally_first_at = tally_row.number()
tally_offered_at = tally_row.number()
tally_taken_at = tally_row.number()
tally_is_barred = tally_row.number()
tally_terms = tally_row.number(TERMS)
TALLY = tally_row.width
#: Row 0 stands for none. A call stops once half of the rest are in use.
memory.place(tally_row, (2 * TOUCH_LIMIT + 2) * TALLY)
tally_buckets = memory.numbers(1 << BUCKET_BITS)
touched_tallies = memory.numbers(TOUCH_LIMIT)
