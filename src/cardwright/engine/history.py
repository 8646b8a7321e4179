"""What a game remembers of how it came about: its set-up, and each move since."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cardwright.engine.decks import Deck

#: A state is kept once in this many decisions. Those between are played again when needed.
CHECKPOINT_GAP = 16

#: The export that was called, its arguments, the option's text, and perhaps the state before.
Move = tuple[str, tuple[int, ...], str | None, bytes | None]
#: The newest move, then those before. Copies of a game share it.
Past = tuple[Move, "Past"] | None

_MASK = 0xFFFFFFFF
_GOLDEN_RATIO = 0x9E3779B9
_PLAY_OUT_SALT = 0x626F7473


@dataclass(frozen=True)
class Setup:
    """All that `Rules.new_game` needs to start the same game again."""

    players: int
    decks: tuple[Deck, ...]
    seed: int
    #: Only those that differ from the rules' own.
    settings: Mapping[str, int | str]


def moves_in(past: Past) -> list[Move]:
    """Oldest first."""
    moves = []
    while past:
        move, past = past
        moves.append(move)
    return moves[::-1]


class PlayOutChoices:
    """The picks that `play_out` makes, which the module does not keep. See docs/module.md."""

    def __init__(self, seed_low: int, seed_high: int) -> None:
        self._words = _stream(seed_low, seed_high)

    def among(self, options: int) -> int:
        biased = 2**32 % options
        return next(it * options >> 32 for it in self._words if it * options & _MASK >= biased)


def _stream(seed_low: int, seed_high: int) -> Iterator[int]:
    a = _mixed(seed_low ^ _PLAY_OUT_SALT)
    b = _mixed(a + seed_high + _GOLDEN_RATIO)
    c = _mixed(b + _GOLDEN_RATIO)
    d = _mixed(c + a + _GOLDEN_RATIO)
    while True:
        yield _rotated(b * 5 & _MASK, 7) * 9 & _MASK
        c, d = c ^ a, d ^ b
        a, b, c, d = a ^ d, b ^ c, (c ^ b << 9) & _MASK, _rotated(d, 11)


def _mixed(word: int) -> int:
    word &= _MASK
    word = (word ^ word >> 16) * 0x85EBCA6B & _MASK
    word = (word ^ word >> 13) * 0xC2B2AE35 & _MASK
    return word ^ word >> 16


def _rotated(word: int, bits: int) -> int:
    return (word << bits | word >> 32 - bits) & _MASK
