"""The bots that come with every game. All but `RandomBot` think inside the compiled module."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from cardwright.engine.errors import input_error, limit_error
from cardwright.engine.machine import GARBLED, Machine, Trapped, seed_words, words_of
from cardwright.engine.options import Option
from cardwright.engine.rules import Rules
from cardwright.engine.views import View
from cardwright.kernel import codes
from cardwright.language.diagnostics import suggestion
from cardwright.language.sources import Source

SEARCH_ITERATIONS = 2000
GREEDY_SAMPLES = 4
#: A timed search starts with this many iterations, to learn how long they take.
_FIRST_ITERATIONS = 48
#: The share of the time left that it plans to use, since iterations vary.
_CAUTION = 0.8


@dataclass(frozen=True)
class Advice:
    """What a search makes of one option."""

    option: Option
    #: From 0 to 1. With no `score`, the chance of winning; with one, 0.5 is what is usual here.
    value: float
    #: How many samples it was tried in. Poor options are dropped early.
    visits: int


@dataclass(frozen=True)
class Mindset:
    """All that the module needs to know of a bot."""

    sort: int
    budget: int = 0
    #: Whether it uses the pack's `score` and `playout` strategy.
    hints: bool = True
    #: The name of one of the pack's strategies, or a file that has one.
    strategy: str | Source = ""

    def seat(self, machine: Machine, seat: int) -> None:
        if "set_bot" not in machine.exports:
            message, hint = "this game was saved with rules that have no bots", "use `RandomBot`"
            raise input_error("bad-bot", message, machine.manifest.name, hint)
        machine.exports["set_bot"](seat, self.sort_in(machine), self.budget, self.hints)

    def sort_in(self, machine: Machine) -> int:
        if not self.strategy:
            return self.sort
        names = machine.manifest.strategies
        if isinstance(self.strategy, Source):
            return codes.FIRST_STRATEGY + len(names) - 1 - names[::-1].index(self.strategy.name)
        folded = [name.casefold() for name in names]
        if self.strategy.casefold() not in folded:
            known = ["random", "greedy", "search", *names]
            usual = f"name one of {', '.join(known)}; or a strategy's file, or `module:Class`"
            message = f"`{machine.manifest.name}` has no bot `{self.strategy}`"
            hint = suggestion(self.strategy, known, usual)
            raise input_error("unknown-bot", message, self.strategy, hint)
        return codes.FIRST_STRATEGY + folded.index(self.strategy.casefold())


def rules_for(rules: Rules, mindsets: Sequence[Mindset]) -> Rules:
    """The rules with these bots' files compiled in. Their states are those of the plain rules."""
    files = tuple(dict.fromkeys(it.strategy for it in mindsets if isinstance(it.strategy, Source)))
    if files and not rules._has_text:
        message, hint = "a saved game has no text to add a strategy to", "use one of its own bots"
        raise input_error("bad-bot", message, files[0].name, hint)
    return _extended(rules, files) if files else rules


@lru_cache(maxsize=8)
def _extended(rules: Rules, files: tuple[Source, ...]) -> Rules:
    return Rules(replace(rules._bundle, strategies=files), rules._executor)


def persevere(machine: Machine, export: str, *arguments: int) -> int:
    """Call something that thinks. A limit that only a sample has passed does not stop it."""
    while True:
        try:
            return machine.exports[export](*arguments)
        except Trapped as trap:
            error = limit_error(machine, trap)
            if not machine.exports["recover_bots"]():
                raise error from None


def _need_decision(view: View) -> None:
    if not view.options:
        raise ValueError(f"seat {view.seat} has nothing to decide")


def _advice(view: View, mindset: Mindset, seed: int) -> tuple[Advice, ...]:
    _need_decision(view)
    known = view._known()
    machine = rules_for(view.rules, [mindset])._machine()
    mindset.seat(machine, view.seat)
    machine.exports["seed_bots"](*seed_words(seed))
    machine.load(known.state, known.tuning)
    machine.resident = None
    machine.write(known.options)
    words = words_of(machine.read(persevere(machine, "advise", len(view.options))))
    try:
        rows = zip(words[::3], words[1::3], words[2::3], strict=True)
        return tuple(Advice(view.options[n], mean / 16 / codes.WIN, it) for n, mean, it in rows)
    except GARBLED as error:
        machine.blame(error)


@dataclass(frozen=True)
class ModuleBot:
    """Its choice depends only on the view and the seed."""

    mindset: Mindset
    seed: int = 0

    def choose(self, view: View) -> Option:
        return _advice(view, self.mindset, self.seed)[0].option


class RandomBot:
    """Picks uniformly among the options."""

    def __init__(self, seed: int | None = None) -> None:
        self._generator = random.Random(seed)

    def choose(self, view: View) -> Option:
        _need_decision(view)
        return self._generator.choice(view.options)


class SearchBot:
    """An information-set Monte Carlo tree search, on samples of the view.

    With `iterations` alone, its choice depends only on the view and the seed. With `seconds`, it
    stops at about that time, or at `iterations` if those are given too. Without `hints` it does
    not use the pack's `score` or `playout` strategy.
    """

    def __init__(
        self,
        iterations: int | None = None,
        *,
        seconds: float | None = None,
        seed: int = 0,
        hints: bool = True,
    ) -> None:
        if iterations is None:
            iterations = SEARCH_ITERATIONS if seconds is None else codes.ITERATION_LIMIT
        if not 1 <= iterations <= codes.ITERATION_LIMIT:
            raise ValueError(f"`iterations` goes from 1 to {codes.ITERATION_LIMIT:,}")
        if seconds is not None and not seconds > 0:
            raise ValueError("`seconds` must be above 0")
        self._mindset = Mindset(codes.SEARCH_BOT, iterations, hints)
        self._seconds, self._seed = seconds, seed

    def choose(self, view: View) -> Option:
        return self.advise(view)[0].option

    def advise(self, view: View) -> tuple[Advice, ...]:
        """The options, best first. Of those that play like copies of a card, only one is listed."""
        if self._seconds is None:
            return _advice(view, self._mindset, self._seed)
        deadline = time.perf_counter() + self._seconds
        budget = min(_FIRST_ITERATIONS, self._mindset.budget)
        while True:
            started = time.perf_counter()
            advice = _advice(view, replace(self._mindset, budget=budget), self._seed)
            now = time.perf_counter()
            done = max(budget, sum(it.visits for it in advice))
            # The module has no clock, so a longer search takes the place of a shorter one.
            in_time = _CAUTION * (deadline - now) * done / max(now - started, 1e-6)
            budget = int(min(in_time, self._mindset.budget))
            if len(advice) == 1 or budget <= done:
                return advice
