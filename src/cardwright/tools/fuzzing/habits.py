"""Looks for a whole game that shows a fault, and that one repeated step can play.

Nothing in it is arranged, so it cannot outlast the mend of the fault, wherever that is made.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile

from cardwright.engine.machine import Trapped
from cardwright.engine.options import without_handles
from cardwright.tools.fuzzing.bench import Bench, Showing
from cardwright.tools.fuzzing.cases import MOST_REPEATS, Answer, Case, Pick
from cardwright.tools.fuzzing.causes import ENDLESS, Cause

#: The work of finding a habit, and then of each improvement.
_SEARCH_WORK, _POLISH_WORK = 120_000, 8_000
_MOST_SEEDS, _FEW_SEEDS = 200, 3
_MOST_ALONE = 8


class HabitSearch:
    def __init__(self, bench: Bench, cause: Cause, played: Case) -> None:
        self._bench, self._cause, self._played = bench, cause, played
        self._length = min(MOST_REPEATS, 2 * len(played.steps) + 10)

    def best(self) -> Showing | None:
        habits = self._habits()
        for seed in self._seeds(_SEARCH_WORK):
            for habit in habits:
                if showing := self._showing(habit, seed):
                    return self._soonest(*self._plainest(habit, showing))
        return None

    def _seeds(self, work: int) -> Iterator[int]:
        end = self._bench.work + work
        seeds = (self._played.seed, *range(_MOST_SEEDS))
        return takewhile(lambda _: self._bench.work < end, seeds)

    def _showing(self, habit: Pick, seed: int) -> Showing | None:
        bench, case = self._bench, replace(self._played, seed=seed, steps=(habit,) * self._length)
        if self._cause == ENDLESS:
            try:
                bench.replay(case)
            except Trapped:
                bench.machine.forget()
                return None
            if not bench.is_stalled():
                return None
            case = bench.up_to_stall(case)
        return bench.showing(case, self._cause, may_taint=False)

    def _habits(self) -> list[Pick]:
        """What uses no card may well end the turn, so it comes last."""
        deeds, waits = self._texts()
        latest = list(dict.fromkeys(reversed(deeds)))
        idle = sorted(waits, key=waits.__getitem__)
        rarest = sorted(latest, key=deeds.count)
        orders = [latest[:1], [*latest, *idle], [*rarest, *idle]]
        # One card alone keeps clear of the faults that others have.
        orders += ([it, *idle] for it in latest[:_MOST_ALONE])
        return list(dict.fromkeys(Pick(index, tuple(it)) for it in orders for index in (0, -1)))

    def _texts(self) -> tuple[list[str], Counter[str]]:
        """Of the options that the game took: those with a card, and the others."""
        bench, deeds, waits = self._bench, [], Counter[str]()
        try:
            bench.start(self._played)
            for step in self._played.steps:
                if isinstance(step, Answer | Pick):
                    option = bench.options()[bench.index_of(step)]
                    if option.card:
                        deeds.append(without_handles(option))
                    else:
                        waits[without_handles(option)] += 1
                bench.perform(step)
        except Trapped:
            bench.machine.forget()
        return deeds, waits

    def _plainest(self, habit: Pick, showing: Showing) -> tuple[Pick, Showing]:
        """Each preference is dropped if some deal can do without it."""
        fresh = count(_MOST_SEEDS)
        for text in reversed(habit.preferred):
            fewer = tuple(it for it in habit.preferred if it != text)
            seeds = showing.case.seed, *(next(fresh) for _ in range(_FEW_SEEDS))
            trials = ((Pick(index, fewer), seed) for seed in seeds for index in (0, -1))
            for trial, seed in trials:
                if found := self._showing(trial, seed):
                    habit, showing = trial, found
                    break
        return habit, showing

    def _soonest(self, habit: Pick, showing: Showing) -> Showing:
        for seed in self._seeds(_POLISH_WORK):
            self._length = len(showing.case.steps) - 1
            showing = self._showing(habit, seed) or showing
        return showing
