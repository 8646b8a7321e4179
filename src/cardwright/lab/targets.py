"""What `tune` aims for, and whether a tuning's games meet it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf, isinf, sqrt

from cardwright.lab import measures
from cardwright.lab.failures import Failures
from cardwright.lab.intervals import Z
from cardwright.lab.jobs import Job
from cardwright.lab.measures import Measure, Tally
from cardwright.lab.ranges import Entry, Ranges, entries
from cardwright.lab.runner import Runner
from cardwright.language.diagnostics import Report, problem, suggestion

#: How many points from an even share will do, if no range is given.
_SLACK = {"matchups": 5, "seats": 3}
#: A tuning under which more games than this pass a limit has broken the game.
_MOST_FAILING = 0.01
_PILOT_GAMES = 100


@dataclass(frozen=True)
class Target:
    measure: Measure
    low: float
    high: float

    @property
    def scale(self) -> float:
        """What a miss is measured in, so that turns and points can be added up."""
        if not isinf(self.high - self.low):
            return (self.high - self.low) / 2
        end = self.high if isinf(self.low) else self.low
        return 5 if self.measure.is_rate else max(1, abs(end) / 10)

    @property
    def ends(self) -> tuple[float, float]:
        """No figure can pass 0, nor a rate 100, so such an end is no limit."""
        is_open = self.measure.is_rate and self.high >= 100
        return self.low if self.low > 0 else -inf, inf if is_open else self.high

    def room(self, value: float) -> float:
        """How far inside the nearer end a value is."""
        low, high = self.ends
        return min(value - low, high - value)


@dataclass(frozen=True)
class Reading:
    """One figure that a target is about. Win rates go from 0 to 100."""

    name: str
    unit: str
    value: float
    #: Half the width of its 95% interval.
    margin: float
    target: tuple[float, float]


def read_targets(job: Job, targets: Ranges, report: Report) -> list[Target]:
    found: list[Target] = []
    for entry in entries(targets, "target"):
        with report:
            chosen, slack = _measures(job, entry), _SLACK.get(entry.name.casefold())
            even = 100 / job.players
            low, high = (even - slack, even + slack) if slack and not entry.text else entry.ends()
            _check_range(entry, chosen[0], low, high)
            if slack and not low < even < high:
                message = f"{job.players} shares that make 100% cannot all be in this range"
                hint = f"give one around {even:.3g}, or name one seat or deck"
                raise problem("limit", message, entry.span, hint)
            if slack and job.players == 2:
                # The other side has the rest, so one figure serves for both.
                low, high = max(low, 100 - high), min(high, 100 - low)
            found += [Target(it, low, high) for it in chosen]
    return found


def _check_range(entry: Entry, measure: Measure, low: float, high: float) -> None:
    if low == high:
        hint = f"leave some room, as in `{entry.name}={low:g}+-2`"
        raise problem("limit", "no number of games can show an exact value", entry.span, hint)
    if high <= 0 or (measure.is_rate and low >= 100):
        hint = "rates are percentages, as in `47..53`, and lengths are above 0"
        raise problem("limit", "no games can be shown to be in this range", entry.span, hint)
    if measure.is_rate and 0 < low < high < 1:
        hint = f"write `{entry.name}={100 * low:g}..{100 * high:g}`"
        raise problem("limit", "rates are percentages, from 0 to 100", entry.span, hint)


def _measures(job: Job, entry: Entry) -> list[Measure]:
    shown = 1 if job.players == 2 else job.players
    known: dict[str, list[Measure]] = {
        "matchups": [
            measures.matchup_share(job, entrant, matchup)
            for matchup in measures.matchups_of(job)
            if len(set(matchup)) > 1
            for entrant in sorted(set(matchup))[:shown]
        ],
        "seats": [measures.place_share(it) for it in range(shown) if job.players > 1],
        "first": [measures.FIRST],
        **{it.name: [it] for it in (measures.TURNS, measures.DECISIONS, measures.DRAWS)},
        **{f"seat{it}": [measures.seat_wins(it)] for it in range(job.players)},
    }
    for number, entrant in enumerate(job.entrants):
        known.setdefault(entrant.name, [measures.entrant_wins(job, number)])
    folded = {_folded(name): it for name, it in reversed(known.items())}
    chosen = folded.get(_folded(entry.name))
    if chosen is None:
        hint = suggestion(entry.name, known)
        raise problem("unknown-name", f"there is no target `{entry.name}`", entry.span, hint)
    if not chosen:
        hint = "`matchups` needs two decks or bots, and `seats` two players"
        raise problem("set-up", f"these games have no `{entry.name}`", entry.span, hint)
    return chosen


def _folded(name: str) -> str:
    return "".join(name.casefold().split())


class Evidence:
    """The games of one tuning so far, and what they say of each target."""

    def __init__(self, job: Job, targets: Sequence[Target]) -> None:
        self.job, self.targets, self.games, self.failed = job, targets, 0, 0
        self._tallies = [(it, Tally(len(job.seatings))) for it in targets]

    def play_to(self, stop: int, runner: Runner, failures: Failures) -> None:
        # A game that passes a limit is slow, so a tuning that breaks them is found out early.
        pilot = min(stop, max(self.games, measures.in_rounds(self.job, _PILOT_GAMES)))
        for block in measures.blocks(self.games, pilot) + measures.blocks(pilot, stop):
            if self.failed > self.games / 10:
                return
            self.games = block.stop
            [outcomes] = failures.play(runner, block, self.job)
            self.failed += int(outcomes.failed.sum())
            for target, tally in self._tallies:
                tally.add(outcomes.numbers, target.measure.of(outcomes))

    @property
    def is_broken(self) -> bool:
        return self.failed > _MOST_FAILING * self.games

    def _figures(self) -> Iterator[tuple[Target, float, float]]:
        for target, tally in self._tallies:
            step = 100 if target.measure.is_rate else max(1, sqrt(tally.variance))
            yield target, tally.mean, tally.error(step)

    def is_inside(self, errors: float) -> bool:
        """Whether every figure is in its range by that many standard errors."""
        inside = all(it.room(mean) >= errors * error for it, mean, error in self._figures())
        return inside and not self.is_broken

    def is_outside(self, errors: float) -> bool:
        return self.miss(errors) > 0

    def miss(self, errors: float = 0) -> float:
        """How far the figures are outside their ranges in all, given that much benefit of doubt."""
        figures = self._figures()
        misses = (max(0, -it.room(mean) - errors * error) / it.scale for it, mean, error in figures)
        return inf if self.is_broken else sum(misses)

    @property
    def room(self) -> float:
        """How far inside its range the worst figure is, in standard errors."""
        return min(it.room(mean) / error for it, mean, error in self._figures())

    def readings(self, errors: float = Z) -> tuple[Reading, ...]:
        return tuple(
            Reading(it.measure.name, it.measure.unit, mean, errors * error, (it.low, it.high))
            for it, mean, error in self._figures()
        )
