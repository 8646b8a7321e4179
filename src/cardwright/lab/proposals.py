"""Which tuning to try next.

Each setting is first tried alone, which gives a few guesses. Then Optuna explores. Whatever meets
the targets is pared down, and from then on only smaller changes are tried.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from math import inf

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, IntDistribution

from cardwright.lab.knobs import Knob, Point, size_of, smallest_first
from cardwright.lab.slopes import guess
from cardwright.lab.targets import Evidence

#: Optuna may suggest what is tried already. After this many of those, it has run dry.
_MOST_ASKS = 4
_RANDOM_TRIALS = 6
_MOST_GUESSES = 6


class Proposals:
    """They depend only on the seed and on what it is told, so a search can be run again."""

    def __init__(self, knobs: Sequence[Knob], trials: int, seed: int) -> None:
        self._knobs, self._trials = knobs, trials
        self.start = tuple(it.nearest for it in knobs)
        self._told: set[Point] = set()
        self._sound: dict[Point, Evidence] = {}
        self._guesses = [self.start]
        self._space: dict[str, BaseDistribution] = {
            it.name: CategoricalDistribution(it.values) if it.choices else IntDistribution(*it.ends)
            for it in knobs
        }
        self._most_steps = size_of(knobs, self.start)[0] + sum(it.reach for it in knobs)
        sampler = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_TRIALS, seed=seed)
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._study = optuna.create_study(sampler=sampler)
        optuna.logging.set_verbosity(verbosity)

    def tell(self, point: Point, evidence: Evidence | None) -> None:
        """To Optuna, any tuning that meets the targets is better than any that does not."""
        self._told.add(point)
        if evidence and not evidence.is_broken:
            self._sound[point] = evidence
        miss = evidence.miss() if evidence else inf
        size = size_of(self._knobs, point)[0] / (self._most_steps + 1)
        trial = optuna.trial.create_trial(
            params=dict(zip(self._space, point, strict=True)),
            distributions=self._space,
            value=1 + miss + size / 10 if miss else size,
        )
        self._study.add_trial(trial)

    def next(self, best: Point | None, near_misses: Sequence[Point]) -> Point | None:
        """An untried point that is smaller than `best`."""
        limit = self._size(best)
        offered = self._offered(best, near_misses)
        return next((it for it in offered if it not in self._told and self._size(it) < limit), None)

    def is_landmark(self, point: Point) -> bool:
        return point in self._guesses or point in self._probes()

    def has_tried_all_below(self, best: Point | None) -> bool:
        return next(self._untried_below(best), None) is None

    def _size(self, point: Point | None) -> tuple[float, float]:
        return (inf, inf) if point is None else size_of(self._knobs, point)

    def _untried_below(self, best: Point | None) -> Iterator[Point]:
        limit = self._size(best)
        points = takewhile(lambda it: self._size(it)[0] <= limit[0], smallest_first(self._knobs))
        return (it for it in points if it not in self._told and self._size(it) < limit)

    def _offered(self, best: Point | None, near_misses: Sequence[Point]) -> Iterator[Point]:
        yield self.start
        # These few are worth going past the number of trials.
        yield from self._pared(best) if best else ()
        yield from (it for point in near_misses for it in self._further(point))
        if (left := self._trials - len(self._told)) <= 0:
            return
        smaller = list(islice(self._untried_below(best), left + 1))
        if not smaller or (best and len(smaller) <= left):
            yield from smaller
            return
        yield from islice(self._probes(), 2 * self._trials // 3)
        while len(self._guesses) <= _MOST_GUESSES and self._guesses[-1] not in self._guesses[:-1]:
            last = self._guesses[-1]
            self._guesses.append(guess(self._knobs, self._sound, last) or last)
            yield self._guesses[-1]
        yield from (self._asked(self._size(best)[0]) for _ in range(_MOST_ASKS))
        yield from smaller

    def _probes(self) -> Iterator[Point]:
        """Each setting alone, as far as it goes."""
        for place, knob in enumerate(self._knobs):
            yield from (_with(self.start, place, it) for it in knob.extremes)

    def _asked(self, steps: float) -> Point:
        """Optuna's suggestion, drawn towards the start until it takes fewer steps than that."""
        trial = self._study.ask(self._space)
        # What is really played is told as a trial of its own.
        self._study.tell(trial, state=optuna.trial.TrialState.FAIL)
        point = tuple(trial.params[it] for it in self._space)
        least, size = self._size(self.start)[0], self._size(point)[0]
        if size < steps or size == least:
            return point
        share = max(0, steps - least - 1) / (size - least)
        return tuple(
            value if knob.choices else knob.nearest + round((value - knob.nearest) * share)
            for knob, value in zip(self._knobs, point, strict=True)
        )

    def _pared(self, point: Point) -> Iterator[Point]:
        """The boldest first: a setting put back, then half way, a quarter, and so on."""
        for place, home in enumerate(self.start):
            yield _with(point, place, home)
        for place, (value, home) in enumerate(zip(point, self.start, strict=True)):
            back = home - value
            while not self._knobs[place].choices and (back := int(back / 2)):
                yield _with(point, place, value + back)

    def _further(self, point: Point) -> Iterator[Point]:
        """One more step with each setting that it changes."""
        for place, (knob, value) in enumerate(zip(self._knobs, point, strict=True)):
            further = value + (1 if value > knob.now else -1)
            if value != knob.now and further in knob.values:
                yield _with(point, place, further)


def _with(point: Point, place: int, value: int) -> Point:
    return (*point[:place], value, *point[place + 1 :])
