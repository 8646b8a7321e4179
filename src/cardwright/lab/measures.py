"""The figures that comparisons and targets are about, and their running means."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from cardwright.lab.intervals import Reals, Z
from cardwright.lab.jobs import Job
from cardwright.lab.outcomes import Outcomes

_ORDINALS = "first second third fourth fifth sixth seventh eighth".split()
#: The games that are in memory at once. It is fixed, so that sums are rounded alike everywhere.
BLOCK = 100_000


@dataclass(frozen=True)
class Measure:
    name: str
    #: How a sentence speaks of it.
    phrase: str
    #: "points" for a percentage of games.
    unit: str
    #: Its value in each game, or NaN in a game that does not bear on it.
    values: Callable[[Outcomes], Reals]

    @property
    def is_rate(self) -> bool:
        return self.unit == "points"

    def of(self, outcomes: Outcomes) -> Reals:
        return np.where(outcomes.failed, np.nan, self.values(outcomes))


TURNS = Measure("turns", "a game's length", "turns", lambda it: it.turns.astype(float))
DECISIONS = Measure(
    "decisions", "a game's length", "decisions", lambda it: it.decisions.astype(float)
)
DRAWS = Measure("draws", "the share of draws", "points", lambda it: np.where(it.drawn, 100.0, 0.0))


def _wins(outcomes: Outcomes) -> Reals:
    return np.where(outcomes.won, 100.0, 0.0)


def _shares(outcomes: Outcomes) -> Reals:
    """A game is one point, which its winners split, or all its players if it is drawn."""
    sharing = outcomes.won | ~outcomes.won.any(axis=1, keepdims=True)
    return np.asarray(100.0 * sharing / sharing.sum(axis=1, keepdims=True))


def _of_entrant(entrant: int, by_seat: Callable[[Outcomes], Reals], games: Outcomes) -> Reals:
    seated = games.entrants == entrant
    seats = np.where(seated.any(axis=1), seated.sum(axis=1), np.nan)
    return np.asarray((by_seat(games) * seated).sum(axis=1) / seats)


def _in_order(place: int, by_seat: Callable[[Outcomes], Reals], games: Outcomes) -> Reals:
    seats = (np.maximum(0, games.first_seats) + place) % games.entrants.shape[1]
    return np.asarray(by_seat(games)[np.arange(len(games)), seats])


#: Not the same as seat 0, where the rules leave it to chance who starts.
FIRST = Measure("first player", "the first player", "points", partial(_in_order, 0, _wins))


def seat_wins(seat: int) -> Measure:
    phrase = f"seat {seat}" if seat else FIRST.phrase
    return Measure(f"seat {seat}", phrase, "points", lambda it: _wins(it)[:, seat])


def place_share(place: int) -> Measure:
    """That of the player who sits so many places after the one who starts."""
    name = f"{_ORDINALS[place]} player"
    return Measure(name, f"the {name}", "points", partial(_in_order, place, _shares))


def entrant_wins(job: Job, entrant: int) -> Measure:
    name = job.entrants[entrant].name
    return Measure(name, name, "points", partial(_of_entrant, entrant, _wins))


def matchups_of(job: Job) -> list[tuple[int, ...]]:
    """The groups of entrants that meet, whatever their seats."""
    return sorted({tuple(sorted(seating)) for seating in job.seatings})


def matchup_share(job: Job, entrant: int, matchup: tuple[int, ...]) -> Measure:
    def values(outcomes: Outcomes) -> Reals:
        meets = (np.sort(outcomes.entrants, axis=1) == matchup).all(axis=1)
        return np.where(meets, _of_entrant(entrant, _shares, outcomes), np.nan)

    rivals = ", ".join(job.entrants[it].name for it in dict.fromkeys(matchup) if it != entrant)
    name = f"{job.entrants[entrant].name} against {rivals}"
    return Measure(name, name, "points", values)


def in_rounds(job: Job, games: float) -> int:
    """At least that many games, such that each seating has as many as the others."""
    return max(1, int(-(-games // len(job.seatings)))) * len(job.seatings)


def blocks(start: int, stop: int) -> list[range]:
    return [range(first, min(first + BLOCK, stop)) for first in range(start, stop, BLOCK)]


class Tally:
    """A mean over games. Seatings take turns, so how they differ from one another is not luck."""

    def __init__(self, seatings: int) -> None:
        self._counts, self._sums, self._squares = np.zeros((3, seatings))

    def add(self, numbers: NDArray[np.integer], values: Reals) -> None:
        kept, size = ~np.isnan(values), len(self._counts)
        seatings, values = numbers[kept].astype(np.int64) % size, values[kept]
        self._counts += np.bincount(seatings, minlength=size)
        self._sums += np.bincount(seatings, values, size)
        self._squares += np.bincount(seatings, values**2, size)

    @property
    def games(self) -> int:
        return int(self._counts.sum())

    @property
    def mean(self) -> float:
        return float(self._sums.sum()) / max(1, self.games)

    @property
    def variance(self) -> float:
        counts, sums = self._counts[self._counts > 0], self._sums[self._counts > 0]
        if self.games < 2 * len(counts):
            counts, sums = counts.sum(keepdims=True), sums.sum(keepdims=True)
        within = float(self._squares.sum() - (sums**2 / counts).sum())
        return max(0.0, within) / max(1, self.games - len(counts))

    def error(self, step: float) -> float:
        """The mean's standard error, as if Z² more games had each been off by `step`.

        Without those, a rare event that has not come up yet would pass for certainty, and a run
        that waits for a small error would stop just then. Wilson's interval does the same.
        """
        return sqrt(self.games * self.variance + (Z * step) ** 2) / max(1, self.games)
