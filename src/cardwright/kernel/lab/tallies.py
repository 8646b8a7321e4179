"""A hash table of what each seat was offered and took, by move."""

from cardwright.kernel.chance import GOLDEN_RATIO
from cardwright.kernel.core import clear_words, cold, shift_down
from cardwright.kernel.lab.codes import (
    SITTER_SEATS,
    TALLY_MOVE,
    TALLY_PASSED_IN,
    TALLY_PRODUCTS,
    TALLY_SITTER,
    TALLY_TAKERS,
    TALLY_TAKERS_WON,
    TALLY_WON_WITH,
    TERM_LEAD,
    TERM_NARROWNESS,
    TERM_ONE,
    TERM_TIME,
    TERM_TREATED,
)
from cardwright.kernel.lab.layout import (
    FEWEST_BUCKET_BITS,
    TALLY,
    TOUCH_LIMIT,
    Series,
    Watch,
    tally_buckets,
    tally_game,
    tally_is_barred,
    tally_offered_at,
    tally_taken_at,
    tally_terms,
    tally_words,
    touched_tallies,
)


def home_of(move: int, sitter: int) -> int:
    return shift_down((move + (sitter << 20)) * GOLDEN_RATIO, 32 - Series.bucket_bits)


def tally_of(move: int, sitter: int) -> int:
    """0 if it has none."""
    tally = tally_buckets[home_of(move, sitter)]
    if (tally_words[tally + TALLY_MOVE] ^ move) | (tally_words[tally + TALLY_SITTER] ^ sitter):
        return displaced_tally(move, sitter)
    return tally


@cold
def displaced_tally(move: int, sitter: int) -> int:
    return tally_buckets[bucket_for(move, sitter)]


def bucket_for(move: int, sitter: int) -> int:
    """The one that has this tally, or else the empty one where it belongs."""
    bucket = home_of(move, sitter)
    while tally_buckets[bucket]:
        tally = tally_buckets[bucket]
        if tally_words[tally + TALLY_MOVE] == move and tally_words[tally + TALLY_SITTER] == sitter:
            break
        bucket = bucket + 1 & (1 << Series.bucket_bits) - 1
    return bucket


@cold
def new_tally(move: int, sitter: int) -> int:
    Series.tally_top += TALLY
    tally = Series.tally_top
    tally_words[tally + TALLY_MOVE] = move
    tally_words[tally + TALLY_SITTER] = sitter
    first_unplaced = tally
    if 8 * tally > TALLY << Series.bucket_bits:
        clear_words(tally_buckets.address, 1 << Series.bucket_bits)
        Series.bucket_bits += 1
        first_unplaced = TALLY
    for other in range(first_unplaced, tally + TALLY, TALLY):
        bucket = bucket_for(tally_words[other + TALLY_MOVE], tally_words[other + TALLY_SITTER])
        tally_buckets[bucket] = other
    return tally


def touched_tally(move: int, sitter: int) -> int:
    """Its tally, if this game has touched that; or else 0."""
    tally = tally_of(move, sitter)
    return tally if tally_game[tally] == Series.done + 1 else 0


def touch_tally(known: int, move: int, sitter: int) -> int:
    """For a move that is new to this game, and its tally if any. Gives 0 after too many."""
    if Watch.touched == TOUCH_LIMIT:
        return 0
    tally = known if known else new_tally(move, sitter)
    tally_offered_at[tally] = 0
    tally_taken_at[tally] = 0
    tally_is_barred[tally] = 0
    tally_terms[tally + TERM_ONE] = 0
    tally_terms[tally + TERM_TREATED] = 0
    tally_game[tally] = Series.done + 1
    touched_tallies[Watch.touched] = tally
    Watch.touched += 1
    return tally


def settle_tallies(winners: int) -> None:
    """Who won and what was taken are hard to foresee, so they are multiplied, and not tested."""
    for touch in range(Watch.touched):
        tally = touched_tallies[touch]
        if not tally_terms[tally + TERM_ONE]:
            continue
        won = winners >> (tally_words[tally + TALLY_SITTER] & SITTER_SEATS - 1) & 1
        took = tally_taken_at[tally] != 0
        tally_words[tally + TALLY_TAKERS] += took
        tally_words[tally + TALLY_TAKERS_WON] += took * won
        note_example(tally + TALLY_WON_WITH, took * won)
        note_example(tally + TALLY_PASSED_IN, 1 - took)
        add_products(tally, won)


def note_example(place: int, is_one: int) -> None:
    tally_words[place] += (tally_words[place] == 0) * is_one * (Series.done + 1)


def add_products(tally: int, won: int) -> None:
    """Written out, since a loop would take several times as long."""
    treated = tally_terms[tally + TERM_TREATED]
    lead = tally_terms[tally + TERM_LEAD]
    time = tally_terms[tally + TERM_TIME]
    narrowness = tally_terms[tally + TERM_NARROWNESS]
    first = tally + TALLY_PRODUCTS
    tally_words[first] += 1
    tally_words[first + 1] += treated
    tally_words[first + 2] += lead
    tally_words[first + 3] += time
    tally_words[first + 4] += narrowness
    tally_words[first + 5] += won
    tally_words[first + 6] += treated * treated
    tally_words[first + 7] += treated * lead
    tally_words[first + 8] += treated * time
    tally_words[first + 9] += treated * narrowness
    tally_words[first + 10] += treated * won
    tally_words[first + 11] += lead * lead
    tally_words[first + 12] += lead * time
    tally_words[first + 13] += lead * narrowness
    tally_words[first + 14] += lead * won
    tally_words[first + 15] += time * time
    tally_words[first + 16] += time * narrowness
    tally_words[first + 17] += time * won
    tally_words[first + 18] += narrowness * narrowness
    tally_words[first + 19] += narrowness * won
    tally_words[first + 20] += won * won


def treat(tally: int) -> None:
    tally_terms[tally + TERM_TREATED] = 1


def forget_tallies() -> None:
    clear_words(tally_buckets.address, 1 << Series.bucket_bits)
    Series.bucket_bits = FEWEST_BUCKET_BITS
    clear_words(tally_terms.address, Series.tally_top + TALLY)
    Series.tally_top = 0
