"""Numbers that the lab's kernel shares with its host."""

#: Decks or bots in one job.
ENTRANT_LIMIT = 256
#: Games in one call. A tally's sums over so many fit a word.
SERIES_LIMIT = 2_048

# What is gathered besides each game's row.
OUTCOMES_ONLY = 0
OFFERS = 1
TRIALS = 2
#: In a trial, a seat is barred from one in so many of the cards that it goes to take.
BARRED_ONE_IN = 4

# The words of a game's row. After them each seat has its score, and then its fields.
WINNERS_AT = 0
TURNS_AT = 1
DECISIONS_AT = 2
ENDING_AT = 3
LAST_MOVE_AT = 4
#: The seat that first decides once turns have begun, or -1.
FIRST_SEAT_AT = 5
STANDINGS_AT = 6
# The rules' own `end game` lines are numbered from 1.
ENDED_BY_ITSELF = 0
ENDED_BY_LIMIT = -1
#: A move is `subject * MOVE_VERBS + verb`. A subject is a kind, or after the kinds a label.
NO_MOVE = -1

# The words of a tally that the host reads: one seat's dealings with one move, over many games.
TALLY_MOVE = 0
#: The entrant times `SITTER_SEATS`, plus the seat.
TALLY_SITTER = 1
SITTER_SEATS = 8
#: The first game of the call, counted from 1, in which it was taken by a winner; and passed over.
TALLY_WON_WITH = 2
TALLY_PASSED_IN = 3
#: Turns in which it was on offer, and in which it was taken.
TALLY_CHANCES = 4
TALLY_TAKES = 5
#: Games in which it was taken, and those of them that were won.
TALLY_TAKERS = 6
TALLY_TAKERS_WON = 7
#: The upper triangle, row by row, of the products of each game's terms.
TALLY_PRODUCTS = 8

# The terms: 1; whether it was taken at the first chance, or in a trial allowed; how things stood
# just before that; and whether the game was won.
TERM_ONE = 0
TERM_TREATED = 1
TERM_LEAD = 2
TERM_TIME = 3
TERM_NARROWNESS = 4
TERM_WON = 5
TERMS = 6
TALLY_WORDS = TALLY_PRODUCTS + TERMS * (TERMS + 1) // 2
