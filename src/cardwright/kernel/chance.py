"""Random streams: xoshiro128** by Blackman and Vigna, with Lemire's unbiased ranges."""

from cardwright.kernel.codes import FORCED_RESULT_IMPOSSIBLE
from cardwright.kernel.core import (
    Entity,
    below,
    cold,
    multiply_high,
    shift_down,
    unsigned_remainder,
)
from cardwright.kernel.layout import PIN, Game, forced, kind, listed, streams, word
from cardwright.kernel.limits import fail
from cardwright.kernel.linked import STREAMS, stream_salt

GOLDEN_RATIO = 0x9E3779B9


def scramble(value: int) -> int:
    """MurmurHash3's finaliser: one to one, so different seeds give different streams."""
    value = (value ^ shift_down(value, 16)) * 0x85EBCA6B
    value = (value ^ shift_down(value, 13)) * 0xC2B2AE35
    return value ^ shift_down(value, 16)


def seed_stream(stream: int, salt: int, seed_low: int, seed_high: int) -> None:
    """A stream is the address of its four words."""
    word[stream] = scramble(seed_low ^ salt)
    word[stream + 1] = scramble(word[stream] + seed_high + GOLDEN_RATIO)
    word[stream + 2] = scramble(word[stream + 1] + GOLDEN_RATIO)
    word[stream + 3] = scramble(word[stream + 2] + word[stream] + GOLDEN_RATIO)


def seed_streams(seed_low: int, seed_high: int) -> None:
    for index in range(STREAMS):
        seed_stream(streams.address + 4 * index, stream_salt[index], seed_low, seed_high)


def rotate(value: int, bits: int) -> int:
    return value << bits | shift_down(value, 32 - bits)


def random_word(stream: int) -> int:
    first = word[stream]
    second = word[stream + 1]
    third = word[stream + 2] ^ first
    fourth = word[stream + 3] ^ second
    word[stream] = first ^ fourth
    word[stream + 1] = second ^ third
    word[stream + 2] = third ^ second << 9
    word[stream + 3] = rotate(fourth, 11)
    return rotate(second * 5, 7) * 9


def random_below(stream: int, bound: int) -> int:
    drawn = random_word(stream)
    if below(drawn * bound, bound):
        biased = unsigned_remainder(-bound, bound)
        while below(drawn * bound, biased):
            drawn = random_word(stream)
    return multiply_high(drawn, bound)


def random_between(stream: int, lowest: int, highest: int, site: int) -> int:
    if Game.forced_top and not forced[0]:
        result = take_forced()
        if result < lowest or result > highest:
            fail(FORCED_RESULT_IMPOSSIBLE, site)
        return result
    if highest <= lowest:
        return lowest
    span = highest - lowest + 1
    return lowest + random_below(stream, span) if span else random_word(stream)


def random_position(stream: int, start: int, end: int, site: int) -> int:
    """A position in a list that is not empty."""
    if Game.forced_top and forced[0]:
        return forced_position(start, end, site)
    return start + random_below(stream, end - start)


@cold
def forced_position(start: int, end: int, site: int) -> int:
    wanted = Entity(take_forced())
    for position in range(start, end):
        if listed[position] == wanted or kind[listed[position]] == wanted:
            return position
    fail(FORCED_RESULT_IMPOSSIBLE, site)
    return start


@cold
def take_forced() -> int:
    result = forced[1]
    Game.forced_top -= PIN
    for index in range(Game.forced_top):
        forced[index] = forced[index + PIN]
    return result
