"""What each move's tallies say. docs/lab.md explains the measures.

The seats of one game are not independent, nor are one seat's turns. So every interval comes from
a jackknife, which leaves out one group of whole games at a time.
"""

import numpy as np
from scipy.special import ndtr  # type: ignore[import-untyped]

from cardwright.kernel.lab import codes
from cardwright.lab.card_sums import Strata
from cardwright.lab.intervals import (
    Difference,
    Estimate,
    Reals,
    Z,
    jackknife,
    ratio,
    student,
    wilson,
)
from cardwright.lab.outcomes import Whole

#: A move that is made in fewer than this share of its chances is dead.
DEAD_RATE = 0.05
#: One that moves its owner's chance of winning by more than this is dominant.
DOMINANT_EFFECT = 0.10
#: No difference is estimated with fewer seats than this on either side.
FEWEST_SEATS = 10

_ROWS, _COLUMNS = np.triu_indices(codes.TERMS)
#: For each pair of terms, the word of a tally that has the sum of their products.
_WORD = np.zeros((codes.TERMS, codes.TERMS), np.int64)
_WORD[_ROWS, _COLUMNS] = _WORD[_COLUMNS, _ROWS] = codes.TALLY_PRODUCTS + np.arange(len(_ROWS))
_SEATS, _TREATED, _WON = _WORD[0, [codes.TERM_ONE, codes.TERM_TREATED, codes.TERM_WON]]
_CONTROLS = (codes.TERM_LEAD, codes.TERM_TIME, codes.TERM_NARROWNESS)


class Pooled:
    """Strata, added up by move or by move and entrant."""

    def __init__(self, strata: Strata, by_entrant: bool) -> None:
        keys = strata.moves * codes.ENTRANT_LIMIT + strata.entrants * by_entrant
        self._starts = np.unique(keys, return_index=True)[1]
        self.moves, self.entrants = strata.moves[self._starts], strata.entrants[self._starts]
        self._tallies = strata.tallies
        self._groups = strata.tallies.shape[1]
        # Along the second axis: all the games, and then all but each group's.
        totals = strata.tallies.sum(axis=1, keepdims=True)
        self._strata = np.concatenate([totals, totals - strata.tallies], axis=1).astype(float)
        self._sums = self._pooled(self._strata)

    def _pooled(self, values: Reals) -> Reals:
        return np.add.reduceat(values, self._starts) if len(values) else values

    def count(self, word: int) -> Whole:
        return self._sums[:, 0, word].astype(np.int64)

    @property
    def seats(self) -> Whole:
        return self.count(_SEATS)

    @property
    def untreated(self) -> Whole:
        return self.seats - self.count(_TREATED)

    def examples(self, word: int) -> Whole:
        """Each group's earliest, in order."""
        games = self._tallies[:, :, word]
        return np.sort(np.minimum.reduceat(games, self._starts) if len(games) else games)

    def rate(self) -> tuple[Estimate, Reals]:
        """With the one-sided p-value of its being no lower than a dead move's."""
        rates = ratio(self._sums[..., codes.TALLY_TAKES], self._sums[..., codes.TALLY_CHANCES])
        rate, variance = rates[:, 0], jackknife(rates[:, 1:])
        # Korn and Graubard's effective sample size. At a rate of 0 or 1, a seat counts once.
        worth = ratio(rate * (1 - rate), variance) * (Z / student(self._groups - 1)) ** 2
        is_steady = (variance < 1e-20) & (rate > 0) & (rate < 1) & (self.seats >= FEWEST_SEATS)
        worth = np.where(is_steady, np.inf, np.where(np.isnan(worth), self.seats, worth))
        worth = np.minimum(worth, self.count(codes.TALLY_CHANCES))
        surplus = (rate - DEAD_RATE) / np.sqrt(ratio(DEAD_RATE * (1 - DEAD_RATE), worth))
        return wilson(rate * worth, worth), np.asarray(ndtr(surplus))

    def gap(self) -> tuple[Reals, Reals, Difference]:
        """The win rates of the seats that took it and of those that let it go, and the gap."""
        takers, won = self._sums[..., codes.TALLY_TAKERS], self._sums[..., codes.TALLY_TAKERS_WON]
        others = self._sums[..., _SEATS] - takers
        taking, passing = ratio(won, takers), ratio(self._sums[..., _WON] - won, others)
        gap = self._difference(taking - passing, takers[:, 0], others[:, 0])
        return taking[:, 0], passing[:, 0], gap

    def adjusted(self) -> Difference:
        """The least-squares slope of winning on treatment, within strata, given the controls."""
        products = self._strata[..., _WORD]
        firsts = products[..., 0, :]
        means = firsts / np.maximum(1, firsts[..., :1])
        scatter = self._pooled(products - firsts[..., :, None] * means[..., None, :])
        for control in _CONTROLS:
            column = scatter[..., control]
            # The small addition leaves out a control that never varies.
            slopes = column / (column[..., control, None] + 1e-3)
            scatter = scatter - column[..., :, None] * slopes[..., None, :]
        spread = scatter[..., codes.TERM_TREATED, codes.TERM_TREATED]
        slope = ratio(scatter[..., codes.TERM_TREATED, codes.TERM_WON], spread * (spread > 0.5))
        # Where the controls foretell the treatment, fewer seats count than there are.
        treated = np.minimum(self.count(_TREATED), 4 * spread[:, 0])
        return self._difference(slope, treated, np.minimum(self.untreated, 4 * spread[:, 0]))

    def _difference(self, values: Reals, some: Reals, others: Reals) -> Difference:
        fewer = np.minimum(some, others)
        # A few seats that all won, or all lost, show no spread; this stands for one that differs.
        variance = (
            jackknife(values[:, 1:]) + ratio(1, (some + 2) ** 2) + ratio(1, (others + 2) ** 2)
        )
        variance = np.where(fewer >= FEWEST_SEATS, variance, np.nan)
        return Difference(values[:, 0], np.sqrt(variance), np.minimum(self._groups, fewer) - 1)
