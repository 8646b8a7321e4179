"""What a change does: each game is played before and after it, from the same seed."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import erfc, hypot, inf, sqrt

import numpy as np

from cardwright.bots.batches import MOST_GAMES, MOST_SEED
from cardwright.bots.chunks import check_range
from cardwright.engine.rules import DeckLike, Rules
from cardwright.lab import measures
from cardwright.lab.failures import Failures
from cardwright.lab.intervals import FALSE_ALARMS, Z, holm
from cardwright.lab.measures import Measure, Tally
from cardwright.lab.runner import Runner
from cardwright.lab.sides import Alteration, Settings, Sides, sides_for

GAMES = 10_000
#: With a precision to reach, and no other limit.
MOST_GAMES_FOR_PRECISION = 10_000_000
#: A variance is not trusted from fewer games, or fewer of each seating, than these.
_FIRST_GAMES, _FIRST_ROUNDS = 100, 4


@dataclass(frozen=True)
class Shift:
    """How one figure moves. Win rates go from 0 to 100."""

    name: str
    unit: str
    before: float
    after: float
    #: Half the width of the 95% interval around `change`.
    margin: float
    #: Whether it is more than chance, allowing for how many figures were compared.
    found: bool

    @property
    def change(self) -> float:
        return self.after - self.before

    @property
    def _digits(self) -> int:
        """The decimals that its margin needs."""
        return next((it for it in (1, 2, 3) if self.margin >= 0.95 * 10**-it), 4)

    def __str__(self) -> str:
        return f"{self.change:+z.{self._digits}f} ± {self.margin:.{self._digits}f}"


@dataclass(frozen=True)
class Comparison:
    """`str` of it is its `sentence`, with its `warnings`."""

    sentence: str
    bots: tuple[str, ...]
    #: Those of each side. A pair in which either failed is left out of the figures.
    games: int
    #: The pairs that had other winners.
    differing: int
    failed: int
    #: The decks or bots, the seats, draws and length. The sentence is about the first.
    shifts: tuple[Shift, ...]
    #: Whether every win rate reached the precision, if one was asked for.
    precise: bool
    warnings: tuple[str, ...] = ()
    #: The same comparison between `also_bot`s.
    also: "Comparison | None" = None

    def __getitem__(self, name: str) -> Shift:
        return {it.name: it for it in reversed(self.shifts)}[name]

    def __str__(self) -> str:
        return "\n".join([self.sentence, *(f"warning: {it}" for it in self.warnings)])


def compare(
    rules: Rules,
    decks: Sequence[DeckLike] = (),
    *,
    before: Settings | None = None,
    after: Settings | None = None,
    new_rules: Rules | None = None,
    new_deck: DeckLike | None = None,
    swaps: Sequence[tuple[str, str]] = (),
    bots: Sequence[str] = ("random",),
    also_bot: str | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    players: int | None = None,
    any_deck: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Comparison:
    """Play the same games before and after a change, and say what it moves.

    `before` and `after` are each side's settings; with no `after`, both have `before`. The second
    side may also have `new_rules`, a `new_deck` for the first deck, or `swaps` in that deck, each
    a card to take out and one to put in.

    With `precision`, it stops once each win rate's change is known to within that many points, or
    at `games`. `also_bot` compares again with that bot in every seat, and warns of disagreement.
    """
    change = Alteration(
        before or {}, before or {} if after is None else after, new_rules, new_deck, swaps
    )
    plan = plan_for(rules, decks, change, bots, also_bot, players, seed, any_deck)
    with Runner(jobs, cluster, checkpoint, on_progress) as runner:
        return run(plan, games, precision, runner, Failures())


def plan_for(
    rules: Rules,
    decks: Sequence[DeckLike],
    change: Alteration,
    bots: Sequence[str],
    also_bot: str | None,
    players: int | None,
    seed: int,
    any_deck: bool,
) -> list[Sides]:
    """The sides at each strength."""
    first = sides_for(rules, decks, change, bots, players, seed, any_deck)
    if also_bot is None:
        return [first]
    # With seeds of its own, the luck of one strength says nothing of the other's.
    players, seed = first.before.players, MOST_SEED - seed
    return [first, sides_for(rules, decks, change, [also_bot], players, seed, any_deck)]


def run(
    plan: list[Sides],
    games: int | None,
    precision: float | None,
    runner: Runner,
    failures: Failures,
) -> Comparison:
    if precision is not None and not 0 < precision < float("inf"):
        raise ValueError(f"`precision` is in points, above 0, and cannot be {precision}")
    if games is None:
        games = GAMES if precision is None else MOST_GAMES_FOR_PRECISION
    check_range("games", games, 1, MOST_GAMES)
    results: list[Comparison] = []
    for sides in plan:
        pairs, played = _Pairs(sides), sum(it.games for it in results)
        for stop, expected in _stages(pairs, measures.in_rounds(sides.before, games), precision):
            runner.expect(2 * (played + expected * (len(plan) - len(results))))
            pairs.play_to(stop, runner, failures)
        results.append(pairs.comparison(precision))
    first, *others = results
    if not others:
        return first
    warnings = (*first.warnings, *others[0].warnings, *_disagreements(first, others[0]))
    return replace(first, warnings=warnings, also=others[0])


def _stages(pairs: "_Pairs", most: int, precision: float | None) -> Iterator[tuple[int, int]]:
    """Where to look next, and where the end seems to be.

    Only the intervals' width decides when to stop, never what they hold. So, as Chow and Robbins
    showed, they need not be widened for having been looked at.
    """
    job = pairs.sides.before
    if precision is None:
        yield most, most
        return
    first = measures.in_rounds(job, max(_FIRST_GAMES, _FIRST_ROUNDS * len(job.seatings)))
    yield min(most, first), min(most, first)
    while pairs.games < most and pairs.widest > precision and pairs.failed < pairs.games:
        shortfall = max(1.05, min(pairs.widest / precision, most) ** 2)
        stop, end = (
            measures.in_rounds(job, pairs.games * it) for it in (min(2, shortfall), shortfall)
        )
        yield min(most, stop), min(most, end)


class _Figure:
    def __init__(self, measure: Measure, seatings: int) -> None:
        self.measure = measure
        self.before, self.change = Tally(seatings), Tally(seatings)

    @property
    def error(self) -> float:
        step = 100 if self.measure.is_rate else max(1, sqrt(2 * self.before.variance))
        return self.change.error(step)

    @property
    def margin(self) -> float:
        """After a handful of games, it need only reach every change that a rate can make."""
        return min(Z * self.error, 100 + abs(self.change.mean) if self.measure.is_rate else inf)


class _Pairs:
    def __init__(self, sides: Sides) -> None:
        job = sides.before
        chosen = [
            *(measures.entrant_wins(job, it) for it in sides.entrants),
            measures.FIRST,
            *map(measures.seat_wins, range(job.players)),
            *(measures.DRAWS, measures.TURNS, measures.DECISIONS),
        ]
        self.sides, self.games, self.differing, self.failed = sides, 0, 0, 0
        self._others_start = False
        self.figures = [_Figure(it, len(job.seatings)) for it in chosen]

    def play_to(self, stop: int, runner: Runner, failures: Failures) -> None:
        for block in measures.blocks(self.games, stop):
            old, new = failures.play(runner, block, self.sides.before, self.sides.after)
            failed = old.failed | new.failed
            self.failed += int(failed.sum())
            self.differing += int(((old.won != new.won).any(axis=1) & ~failed).sum())
            self._others_start |= any((it.first_seats > 0).any() for it in (old, new))
            for figure in self.figures:
                was = np.where(failed, np.nan, figure.measure.of(old))
                figure.before.add(old.numbers, was)
                figure.change.add(old.numbers, figure.measure.of(new) - was)
        self.games = stop

    @property
    def widest(self) -> float:
        return Z * max(it.error for it in self.figures if it.measure.is_rate)

    def _is_telling(self, figure: _Figure) -> bool:
        """Not every game has turns or draws, and in many the first player is just seat 0."""
        if figure.measure is measures.DRAWS and self.sides.before.players == 1:
            return False
        if figure.measure in (measures.DRAWS, measures.TURNS):
            return bool(figure.before.mean or figure.change.mean)
        return self._others_start or figure.measure is not measures.FIRST

    def comparison(self, precision: float | None) -> Comparison:
        figures = [it for it in self.figures if self._is_telling(it)]
        chances = holm([_chance(it.change.mean, it.error) for it in figures])
        shifts = tuple(
            Shift(
                it.measure.name,
                it.measure.unit,
                it.before.mean,
                it.before.mean + it.change.mean,
                it.margin,
                bool(chance < FALSE_ALARMS),
            )
            for it, chance in zip(figures, chances, strict=True)
        )
        bots = tuple(dict.fromkeys(it.bot.text for it in self.sides.before.entrants))
        precise = precision is None or self.widest <= precision
        warnings = []
        if not precise:
            warnings.append(
                f"with {', '.join(bots)}, {self.games:,} games gave only ± {self.widest:.2g} points"
            )
        if self.failed:
            warnings.append(
                f"with {', '.join(bots)}, a game passed a limit in {self.failed:,} of the pairs, "
                "which the figures leave out"
            )
        sentence = f"{self.sides.label} moves {figures[0].measure.phrase} by {shifts[0]} points"
        if self.failed == self.games:
            sentence = f"{self.sides.label} cannot be judged: a game failed in every pair"
        elif not shifts[0].found:
            sentence += ", which may be chance" if shifts[0].change else ": no change found"
        return Comparison(
            sentence,
            bots,
            self.games,
            self.differing,
            self.failed,
            shifts,
            precise,
            tuple(warnings),
        )


def _chance(difference: float, error: float) -> float:
    """Of a difference at least this large, either way, if there is really none."""
    return erfc(abs(difference) / error / sqrt(2))


def _disagreements(first: Comparison, second: Comparison) -> Iterator[str]:
    """One strength finding a change and the other not is no disagreement: the gap is tested."""
    theirs = {it.name: it for it in second.shifts if it.unit == "points"}
    shared = [(it, theirs[it.name]) for it in first.shifts if it.name in theirs]
    chances = holm([_chance(a.change - b.change, hypot(a.margin, b.margin) / Z) for a, b in shared])
    for (one, other), chance in zip(shared, chances, strict=True):
        if chance < FALSE_ALARMS:
            yield (
                f"the bots disagree about {one.name}: {one} points with {', '.join(first.bots)}, "
                f"but {other} with {second.bots[0]}"
            )
