"""95% intervals, and a correction for testing many things at once. All work on whole arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit  # type: ignore[import-untyped]

Reals = NDArray[np.float64]

#: The normal quantile of a two-sided 95% interval.
Z = 1.959964
#: The chance of any false finding, among all that are tested together.
FALSE_ALARMS = 0.05


class Estimate(NamedTuple):
    """What cannot be estimated is NaN."""

    value: Reals
    low: Reals
    high: Reals

    def named(self, name: str) -> dict[str, Reals]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def ratio(above: ArrayLike, below: ArrayLike) -> Reals:
    top, bottom = np.broadcast_arrays(np.asarray(above, float), np.asarray(below, float))
    shares = np.full(top.shape, np.nan)
    np.divide(top, bottom, out=shares, where=bottom > 0)
    return shares


def wilson(successes: ArrayLike, trials: ArrayLike) -> Estimate:
    count, share = np.asarray(trials, float), ratio(successes, trials)
    centre = (share * count + Z**2 / 2) / (count + Z**2)
    margin = Z * np.sqrt(count * share * (1 - share) + Z**2 / 4) / (count + Z**2)
    low, high = np.clip(centre - margin, 0, share), np.clip(centre + margin, share, 1)
    return Estimate(share, low, high)


def mean(count: ArrayLike, total: ArrayLike, squares: ArrayLike) -> Estimate:
    """Student's interval."""
    value, freedom = ratio(total, count), np.asarray(count, float) - 1
    variance = ratio(np.maximum(0, ratio(squares, count) - value**2), freedom)
    margin = student(freedom) * np.sqrt(variance)
    return Estimate(value, value - margin, value + margin)


def mean_share(count: ArrayLike, total: ArrayLike, squares: ArrayLike) -> Estimate:
    """For values from 0 to 1: Wilson's interval, for as many coin tosses as would vary as much.

    One win and one loss are added to the variance, so that a run of ties is not certainty.
    """
    padded = np.asarray(count, float) + 2
    centre = (np.asarray(total) + 1) / padded
    variance = (np.asarray(squares) + 1) / padded - centre**2
    tosses = np.asarray(count) * centre * (1 - centre) / variance
    return wilson(ratio(total, count) * tosses, tosses)


def quantile(values: NDArray[np.int64], counts: NDArray[np.int64], share: float) -> Estimate:
    """Of a histogram, with the interval that the order statistics give."""
    games = counts.sum()
    margin = Z * np.sqrt(games * share * (1 - share))
    ranks = np.ceil(games * share + np.array([0, -margin, margin])).clip(1, games)
    return Estimate(*values[np.searchsorted(counts.cumsum(), ranks)].astype(float))


def student(freedom: ArrayLike) -> Reals:
    return np.asarray(stdtrit(np.where(np.asarray(freedom) >= 1, freedom, np.nan), 0.975))


def jackknife(estimates: Reals) -> Reals:
    """The variance, from estimates that each leave out one group of games, along the last axis."""
    groups = estimates.shape[-1]
    return np.asarray((groups - 1) * estimates.var(axis=-1))


class Difference(NamedTuple):
    """Between two shares, with its standard error and that error's degrees of freedom."""

    value: Reals
    error: Reals
    freedom: Reals

    @property
    def estimate(self) -> Estimate:
        margin = student(self.freedom) * self.error
        value = np.where(np.isnan(margin), np.nan, self.value.clip(-1, 1))
        return Estimate(value, (value - margin).clip(-1, 1), (value + margin).clip(-1, 1))

    @property
    def p_of_none(self) -> Reals:
        above = self.p_of_at_most(0)
        return 2 * np.minimum(above, 1 - above)

    def p_of_at_most(self, bound: float) -> Reals:
        return np.asarray(stdtr(np.maximum(self.freedom, 1), ratio(bound - self.value, self.error)))


def holm(p_values: ArrayLike) -> Reals:
    """Holm's adjusted p-values, which hold however the tests depend on one another."""
    raw = np.asarray(p_values, float)
    order = np.argsort(raw)[: np.count_nonzero(~np.isnan(raw))]
    adjusted = np.full(raw.shape, np.nan)
    steps = raw[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.maximum.accumulate(steps).clip(0, 1)
    return adjusted
