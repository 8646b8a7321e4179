"""A feature is half a word, since moving observations about is much of what a step costs.

Their addresses count halves. Each block of an observation starts at a whole word.
"""

from cardwright.kernel.core import below, clear_words, store_half
from cardwright.kernel.layout import word

HIGHEST_FEATURE = 0x7FFF


def put_number(feature: int, value: int) -> None:
    """What does not fit becomes the nearest number that does."""
    if not below(value + HIGHEST_FEATURE + 1, 0x10000):
        value = value >> 31 ^ HIGHEST_FEATURE
    store_half(feature, value)


def half_at(half: int) -> int:
    return word[half >> 1] << 16 * (~half & 1) >> 16


def clear_features(first: int, count: int) -> None:
    clear_words(first >> 1, count + 1 >> 1)
