"""Searches for the smallest change that meets some targets, and confirms it on fresh seeds."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from pathlib import Path
from statistics import NormalDist

from cardwright.bots.batches import MOST_SEED
from cardwright.bots.chunks import check_range
from cardwright.engine.errors import input_error
from cardwright.engine.rules import DeckLike, Rules
from cardwright.engine.settings import overlaid, tuning_for
from cardwright.engine.tuning import tuning_text
from cardwright.engine.writing import write_all
from cardwright.lab import measures
from cardwright.lab.failures import Failures
from cardwright.lab.jobs import Job, job_for
from cardwright.lab.knobs import Point, read_knobs, size_of
from cardwright.lab.proposals import Proposals
from cardwright.lab.ranges import Ranges
from cardwright.lab.runner import Runner
from cardwright.lab.sides import Settings
from cardwright.lab.targets import Evidence, Reading, read_targets
from cardwright.language.diagnostics import Report

GAMES, TRIALS = 4000, 60
MOST_GAMES, MOST_TRIALS, MOST_KNOBS = 10_000_000, 10_000, 200
#: After these shares of its games, a trial ends if, by `_CLEAR` standard errors, it meets the
#: targets or is further from them than an earlier one.
_TRIAL_LOOKS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
_FEWEST_GAMES = 50
_CLEAR = 3
#: A confirmation stops on what its intervals hold, so its looks share their 5% (Bonferroni).
_CONFIRMING_LOOKS = (1, 2, 4, 8)
_CONFIRMING_Z = NormalDist().inv_cdf(1 - 0.025 / len(_CONFIRMING_LOOKS))
_MOST_CONFIRMATIONS = 5
#: Odd, so that its multiples are all different seeds, and far from those that people type.
_SEED_STRIDE = 0x9E3779B9


@dataclass(frozen=True)
class Tuned:
    """What `tune` found. Unless `met`, it is the nearest tuning, which is not to be relied on."""

    #: Whether, on fresh seeds, the whole interval of each figure was in its target's range.
    met: bool
    #: What came of the search, in a sentence.
    sentence: str
    #: Each setting that it changes, with its old value and its new one.
    changes: Mapping[str, tuple[int | str, int | str]]
    #: Those new values, over the settings that `tune` was given. For any `settings=`.
    settings: Mapping[str, int | str]
    #: The targets' figures with no change, and with these changes on fresh seeds.
    before: tuple[Reading, ...]
    after: tuple[Reading, ...]
    #: Whether every smaller change was tried.
    exhaustive: bool
    trials: int
    confirmations: int
    #: All that were played, and those among them that passed a limit.
    games: int
    failed: int

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `settings` as a tuning file."""
        write_all({Path(path): tuning_text(self.settings).encode()})

    def __str__(self) -> str:
        changes = (f"  {name}: {old} -> {new}" for name, (old, new) in self.changes.items())
        return "\n".join([self.sentence, *changes])


def tune(
    rules: Rules,
    decks: Sequence[DeckLike] = (),
    *,
    vary: Ranges,
    targets: Ranges,
    settings: Settings | None = None,
    bots: Sequence[str] = ("random",),
    games: int = GAMES,
    trials: int = TRIALS,
    seed: int = 0,
    players: int | None = None,
    any_deck: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Tuned:
    """Find the change of fewest steps, in the settings of `vary`, that meets all `targets`.

    Both map names to ranges, as in `{"Fireball.cost": (3, 6)}` and `{"matchups": (45, 55)}`.
    Each of about `trials` tunings gets up to `games` for each matchup, and a confirmation up to
    eight times as many. Finding none is no error: see `Tuned.met`.
    """
    job = job_for(rules, decks, bots, players, seed, settings, any_deck)
    search = Search(job, settings or {}, vary, targets, games, trials)
    with Runner(jobs, cluster, checkpoint, on_progress) as runner:
        return search.run(runner)


class Search:
    """Making one checks all that it is given."""

    def __init__(
        self, job: Job, settings: Settings, vary: Ranges, targets: Ranges, games: int, trials: int
    ) -> None:
        check_range("games", games, 1, MOST_GAMES)
        check_range("trials", trials, 1, MOST_TRIALS)
        if not 1 <= len(vary) <= MOST_KNOBS or not targets:
            message = f"a search needs a target, and from 1 to {MOST_KNOBS} settings to vary"
            raise input_error("set-up", message, "vary" if targets else "target")
        report = Report()
        self._knobs = read_knobs(job.rules, vary, settings, report)
        self._targets = read_targets(job, targets, report)
        report.raise_if_any()
        self._job, self._settings, self._games, self._trials = job, settings, games, trials
        self._matchup_games = games * len(measures.matchups_of(job))
        self._today = tuple(it.now for it in self._knobs)
        self._proposals = Proposals(self._knobs, trials, job.seed)
        #: None for a tuning that makes a deck illegal.
        self._tried: dict[Point, Evidence | None] = {}
        self._confirmations: dict[Point, Evidence] = {}
        self._played = 0
        self.failures = Failures()

    def run(self, runner: Runner) -> Tuned:
        before = self._trial(self._today, self._job, runner)
        if self._today == self._proposals.start:
            self._note(self._today, before)
        while len(self._confirmations) < _MOST_CONFIRMATIONS:
            while point := self._proposals.next(self._best(), self._undecided()):
                job = self._tuned(point)
                self._note(point, self._trial(point, job, runner) if job else None)
            candidate = self._best() or self._nearest(self._unconfirmed())
            trial = self._tried[candidate] if candidate else None
            if not candidate or not trial or (trial.is_outside(1) and self._confirmations):
                break
            if self._confirm(candidate, trial.job, runner).is_inside(_CONFIRMING_Z):
                return self._result(candidate, before, met=True)
        return self._result(self._nearest(self._confirmations), before, met=False)

    def _tuned(self, point: Point) -> Job | None:
        job, settings = self._job, overlaid(self._settings, self._values(point))
        decks = (it.deck for it in job.entrants if it.deck and not it.deck.exempt)
        is_illegal = any(job.rules.check_deck(it, settings=settings) for it in decks)
        return None if is_illegal else job.tuned(settings)

    def _values(self, point: Point) -> dict[str, int | str]:
        pairs = zip(self._knobs, point, strict=True)
        return {it.name: it.shown(value) for it, value in pairs if value != it.now}

    def _note(self, point: Point, evidence: Evidence | None) -> None:
        self._tried[point] = evidence
        self._proposals.tell(point, evidence)

    def _trial(self, point: Point, job: Job, runner: Runner) -> Evidence:
        """All trials have the same seeds, so that luck hardly decides which of two looks better."""
        likely = min(self._trials, prod(len(it.values) for it in self._knobs))
        left = max(0, likely - len(self._tried))
        usual = self._played // len(self._tried) if self._tried else self._matchup_games
        runner.expect(self._played + left * usual + self._matchup_games)
        least = min((it.miss() for it in self._unconfirmed().values()), default=0)
        # The search steers by its landmarks, so it needs their figures even if they are far off.
        looks = (1,) if point == self._today or self._proposals.is_landmark(point) else _TRIAL_LOOKS
        return self._play(
            job, looks, lambda it: it.is_inside(_CLEAR) or it.miss(_CLEAR) > least, runner
        )

    def _confirm(self, point: Point, job: Job, runner: Runner) -> Evidence:
        """The best of many trials was partly lucky, so it is judged on games that none has seen."""
        runner.expect(self._played + _CONFIRMING_LOOKS[-1] * self._matchup_games)
        seed = (job.seed + _SEED_STRIDE * (len(self._confirmations) + 1)) & MOST_SEED
        self._confirmations[point] = self._play(
            replace(job, seed=seed),
            _CONFIRMING_LOOKS,
            lambda it: it.is_inside(_CONFIRMING_Z) or it.is_outside(_CONFIRMING_Z),
            runner,
        )
        return self._confirmations[point]

    def _play(
        self, job: Job, looks: Sequence[float], is_clear: Callable[[Evidence], bool], runner: Runner
    ) -> Evidence:
        evidence, fewest = Evidence(job, self._targets), min(1, _FEWEST_GAMES / self._games)
        for look in looks:
            stop = measures.in_rounds(job, max(look, fewest) * self._matchup_games)
            evidence.play_to(stop, runner, self.failures)
            if evidence.is_broken or is_clear(evidence):
                break
        self._played += evidence.games
        return evidence

    def _unconfirmed(self) -> dict[Point, Evidence]:
        tried = self._tried.items()
        return {point: it for point, it in tried if it and point not in self._confirmations}

    def _best(self) -> Point | None:
        """Each confirmation that fails asks for more room, or all could be spent at one edge."""
        caution = min(_CLEAR, len(self._confirmations))
        meeting = {point: it for point, it in self._unconfirmed().items() if it.is_inside(caution)}
        return min(
            meeting, key=lambda it: (size_of(self._knobs, it), -meeting[it].room), default=None
        )

    def _undecided(self) -> list[Point]:
        return [point for point, it in self._confirmations.items() if not it.is_outside(_CLEAR)]

    def _nearest(self, among: Mapping[Point, Evidence]) -> Point | None:
        def distance(point: Point) -> tuple[float, float, tuple[int, int]]:
            return among[point].miss(), -among[point].room, size_of(self._knobs, point)

        return min(among, key=distance, default=None)

    def _result(self, point: Point | None, before: Evidence, met: bool) -> Tuned:
        after = self._confirmations[point] if point else None
        values, rules = self._values(point) if point else {}, self._job.rules
        exhaustive = self._proposals.has_tried_all_below(point if met else None)
        return Tuned(
            met,
            self._sentence(after, met, bool(values), exhaustive),
            {
                it.name: (it.shown(it.now), values[it.name])
                for it in self._knobs
                if it.name in values
            },
            rules._named(tuning_for(rules._manifest, overlaid(self._settings, values))),
            before.readings(),
            after.readings(_CONFIRMING_Z) if after else (),
            exhaustive,
            len(self._tried),
            len(self._confirmations),
            self._played,
            self.failures.count,
        )

    def _sentence(self, after: Evidence | None, met: bool, changes: bool, exhaustive: bool) -> str:
        if after is None:
            return "found no tuning: each one that was tried makes a deck illegal"
        if after.is_broken:
            return "found no tuning: even with the nearest, over 1% of the games pass a limit"
        fresh = f"{after.games:,} fresh games"
        if met and not changes:
            return f"no change is needed: the targets are met, confirmed on {fresh}"
        if met:
            return f"this change meets the targets, confirmed on {fresh}"
        if not after.is_outside(_CONFIRMING_Z):
            return (
                f"confirmed no tuning: {fresh} cannot tell whether the nearest meets the targets. "
                "Allow more games, or widen the targets"
            )
        advice = "Widen the ranges, or vary other settings"
        if exhaustive:
            return f"no tuning in these ranges met the targets. {advice}"
        return f"found no tuning that meets the targets. {advice}, or allow more trials"
