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
    TERM_ONE,
    TERM_TREATED,
    TERM_WON,
    TERMS,
)
from cardwright.kernel.lab.layout import (
    BUCKET_BITS,
    TALLY,
    TOUCH_LIMIT,
    Series,
    Watch,
    tally_bucket,
    tally_buckets,
    tally_first_at,
    tally_game,
    tally_taken_at,
    tally_terms,
    tally_words,
    touched_tallies,
)


def bucket_for(move: int, sitter: int) -> int:
    """The one that has this tally, or else the empty one where it belongs."""
    bucket = shift_down((move + (sitter << 20)) * GOLDEN_RATIO, 32 - BUCKET_BITS)
    while tally_buckets[bucket]:
        tally = tally_buckets[bucket]
        if tally_words[tally + TALLY_MOVE] == move and tally_words[tally + TALLY_SITTER] == sitter:
            break
        bucket = bucket + 1 & (1 << BUCKET_BITS) - 1
    return bucket


def touched_tally(move: int, sitter: int) -> int:
    """Its tally, if this game has touched that; or else 0."""
    tally = tally_buckets[bucket_for(move, sitter)]
    return tally if tally_game[tally] == Series.done + 1 else 0


@cold
def touch_tally(move: int, sitter: int) -> int:
    """For a move that is new to this game. Gives 0 if there have been too many."""
    if Watch.touched == TOUCH_LIMIT:
        return 0
    bucket = bucket_for(move, sitter)
    tally = tally_buckets[bucket]
    if not tally:
        Series.tally_top += TALLY
        tally = Series.tally_top
        tally_buckets[bucket] = tally
        tally_bucket[tally] = bucket
        tally_words[tally + TALLY_MOVE] = move
        tally_words[tally + TALLY_SITTER] = sitter
    clear_words(tally_first_at.address + tally, 4 + TERMS)
    tally_game[tally] = Series.done + 1
    touched_tallies[Watch.touched] = tally
    Watch.touched += 1
    return tally


def settle_tallies(winners: int) -> None:
    for touch in range(Watch.touched):
        tally = touched_tallies[touch]
        if not tally_terms[tally + TERM_ONE]:
            continue
        won = winners >> (tally_words[tally + TALLY_SITTER] & SITTER_SEATS - 1) & 1
        tally_terms[tally + TERM_WON] = won
        example = TALLY_PASSED_IN
        if tally_taken_at[tally]:
            tally_words[tally + TALLY_TAKERS] += 1
            tally_words[tally + TALLY_TAKERS_WON] += won
            example = TALLY_WON_WITH if won else 0
        if example and not tally_words[tally + example]:
            tally_words[tally + example] = Series.done + 1
        add_products(tally)


def add_products(tally: int) -> None:
    product = tally + TALLY_PRODUCTS
    for first in range(TERMS):
        factor = tally_terms[tally + first]
        if factor:
            for second in range(first, TERMS):
                tally_words[product + second - first] += factor * tally_terms[tally + second]
        product += TERMS - first


def treat(tally: int) -> None:
    tally_terms[tally + TERM_TREATED] = 1


def forget_tallies() -> None:
    for tally in range(TALLY, Series.tally_top + TALLY, TALLY):
        tally_buckets[tally_bucket[tally]] = 0
    clear_words(tally_words.address, Series.tally_top + TALLY)
    Series.tally_top = 0
