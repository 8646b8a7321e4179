"""Adds up the module's tallies, keeping apart the groups of games that intervals are made from."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cardwright.kernel.lab import codes
from cardwright.lab.outcomes import WORD, Played, Whole

#: More groups give slightly narrower intervals, and take more memory.
GROUPS = 40
#: Stands for no game, and is later than any.
NO_EXAMPLE = 2**40
_SITTERS = codes.ENTRANT_LIMIT * codes.SITTER_SEATS
_EXAMPLES = slice(codes.TALLY_WON_WITH, codes.TALLY_PASSED_IN + 1)
#: So many seats' tallies are worked on at a time, which bounds the memory.
_STRATA_AT_ONCE = 500


def block_for(games: int) -> int:
    return -(-games // GROUPS)


@dataclass(frozen=True)
class Strata:
    """Each is one entrant's dealings with one move, from one seat. They are in that order."""

    moves: Whole
    entrants: Whole
    #: By stratum, group and the word of a tally. Its examples are the games' own numbers.
    tallies: Whole


class CardSums:
    """Whole numbers only, so the sums do not depend on how the games were shared out."""

    def __init__(self, block: int) -> None:
        self._block = block
        #: For each group, its strata's keys in order, and their tallies.
        self._groups: dict[int, tuple[Whole, Whole]] = {}

    def add(self, played: Played) -> None:
        for first, words in played.tallies:
            stored = np.frombuffer(words, WORD).reshape(-1, codes.TALLY_WORDS)
            tallies = stored[stored[:, codes.TALLY_PRODUCTS] > 0].astype(np.int64)
            examples = tallies[:, _EXAMPLES]
            tallies[:, _EXAMPLES] = np.where(examples, first + examples - 1, NO_EXAMPLE)
            keys = tallies[:, codes.TALLY_MOVE] * _SITTERS + tallies[:, codes.TALLY_SITTER]
            self._merge(first // self._block, keys, tallies)

    def _merge(self, group: int, keys: Whole, tallies: Whole) -> None:
        known, sums = self._groups.get(group) or (keys[:0], tallies[:0])
        if len(all_keys := np.union1d(known, keys)) > len(known):
            wider = _empty((len(all_keys),))
            wider[np.searchsorted(all_keys, known)] = sums
            known, sums = all_keys, wider
        rows = np.searchsorted(known, keys)
        sums[rows, codes.TALLY_CHANCES :] += tallies[:, codes.TALLY_CHANCES :]
        sums[rows, _EXAMPLES] = np.minimum(sums[rows, _EXAMPLES], tallies[:, _EXAMPLES])
        self._groups[group] = known, sums

    def strata(self) -> Iterator[Strata]:
        """A few at a time, and all of a move's together. There is always one batch at least."""
        keys = np.zeros(0, np.int64)
        for known, _ in self._groups.values():
            keys = np.union1d(keys, known)
        moves = keys // _SITTERS
        starts = np.unique(np.searchsorted(moves, moves[::_STRATA_AT_ONCE]))
        for some in np.split(keys, starts[1:]):
            tallies = _empty((len(some), max(1, len(self._groups))))
            for group, (known, sums) in self._groups.items() if len(some) else ():
                rows = slice(*np.searchsorted(known, [some[0], some[-1] + 1]))
                tallies[np.searchsorted(some, known[rows]), group] = sums[rows]
            yield Strata(some // _SITTERS, some % _SITTERS // codes.SITTER_SEATS, tallies)


def _empty(shape: tuple[int, ...]) -> Whole:
    tallies = np.zeros((*shape, codes.TALLY_WORDS), np.int64)
    tallies[..., _EXAMPLES] = NO_EXAMPLE
    return tallies
