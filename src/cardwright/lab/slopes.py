"""Guesses the smallest change from what each setting does alone, as if those effects added up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp  # type: ignore[import-untyped]

from cardwright.lab.intervals import Reals
from cardwright.lab.knobs import Knob, Point
from cardwright.lab.targets import Evidence

#: It aims this far inside a target, as a share of the target's scale.
_INSET = 0.25
#: The steps that it would take to be one scale nearer to a target.
_STEPS_FOR_A_MISS = 1e5
#: Counted in work and not in time, so that the guess is the same on every run.
_MOST_NODES = 2000


@dataclass(frozen=True)
class _Slope:
    """One setting, on its way from where it starts to one of its ends."""

    place: int
    home: int
    end: int
    steps: int
    #: What a step does to each target's figure.
    effects: Reals

    def taken_by(self, point: Point) -> int:
        if self.steps == 1:
            return int(point[self.place] == self.end)
        return max(0, (point[self.place] - self.home) * self.steps // (self.end - self.home))


def guess(knobs: Sequence[Knob], tried: Mapping[Point, Evidence], anchor: Point) -> Point | None:
    """The figures are reckoned from `anchor`, so each guess corrects the one before it."""
    start = tuple(it.nearest for it in knobs)
    if start not in tried or anchor not in tried or not (slopes := _slopes(knobs, tried, start)):
        return None
    targets, effects = tried[anchor].targets, np.array([it.effects for it in slopes]).T
    origin = _figures(tried[anchor])[0] - effects @ [it.taken_by(anchor) for it in slopes]
    lows, highs, scales = np.array([(*it.ends, it.scale) for it in targets]).T
    # The unknowns: each slope's steps, and how far each figure falls short, or goes over.
    misses, none = np.diag(scales), np.zeros(2 * len(targets))
    constraints = [
        LinearConstraint(
            np.hstack([effects, misses, -misses]),
            lows + _INSET * scales - origin,
            highs - _INSET * scales - origin,
        ),
        LinearConstraint(
            [
                [*((it.place == place) / it.steps for it in slopes), *none]
                for place in range(len(knobs))
            ],
            ub=1,
        ),
    ]
    solution = milp(
        [*(1 for _ in slopes), *(none + _STEPS_FOR_A_MISS)],
        integrality=[*(1 for _ in slopes), *none],
        bounds=Bounds(0, [*(it.steps for it in slopes), *(none + np.inf)]),
        constraints=constraints,
        options={"node_limit": _MOST_NODES},
    ).x
    if solution is None:
        return None
    point = list(start)
    for slope, steps in zip(slopes, solution, strict=False):
        point[slope.place] += round(steps) * (slope.end - slope.home) // slope.steps
    return tuple(point)


def _figures(evidence: Evidence) -> Reals:
    """A row of values, and one of their margins."""
    return np.array([(it.value, it.margin) for it in evidence.readings()]).T


def _slopes(knobs: Sequence[Knob], tried: Mapping[Point, Evidence], start: Point) -> list[_Slope]:
    values, margins = _figures(tried[start])
    slopes = []
    for place, (knob, home) in enumerate(zip(knobs, start, strict=True)):
        for end in knob.extremes:
            probe = tried.get((*start[:place], end, *start[place + 1 :]))
            if probe is None:
                continue
            moved, noise = _figures(probe)
            effects = np.where(abs(moved - values) > np.maximum(margins, noise), moved - values, 0)
            steps = 1 if knob.choices else abs(end - home)
            slopes += [_Slope(place, home, end, steps, effects / steps)] if effects.any() else []
    return slopes
