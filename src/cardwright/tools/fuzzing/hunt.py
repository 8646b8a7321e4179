"""Plays the games, inside the module, and sorts those that fail by cause."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from cardwright.engine.errors import limit_error
from cardwright.engine.machine import Trapped, as_signed, words_of
from cardwright.engine.rules import Table
from cardwright.scenarios.onward import PATIENCE
from cardwright.tools.fuzzing.causes import ENDLESS, Cause, breach_cause, trap_cause
from cardwright.tools.fuzzing.tables import Tables
from cardwright.tools.fuzzing.variant import Variant

_LARGEST_TABLE = 25
#: In tables. What is learnt in one round applies from the next, whatever the number of jobs.
_FIRST_ROUND, _ROUND = 16, 48
_WITNESSES = 3
#: If so many games all pass a limit before their first decision, more would only take long.
_HOPELESS = 16
#: Once so many games have not ended, the rest are given up sooner.
_ENOUGH_ENDLESS = 20
#: A card that was the last to be used before a fault, in one game of so many, is shunned.
_SHUNNED_FROM = 50


class Witness(NamedTuple):
    """A game that shows a fault. The best sorts first."""

    #: Whether the game had broken an invariant before.
    tainted: bool
    decisions: int
    game: int


@dataclass
class Haul:
    decisions: int = 0
    #: The games that passed a limit.
    abandoned: int = 0
    #: The most decisions of a game that ended.
    longest: int = 0
    counts: dict[Cause, int] = field(default_factory=lambda: defaultdict(int))
    witnesses: dict[Cause, list[Witness]] = field(default_factory=dict)
    #: For each kind, how often it was the last to be used before a fault.
    last_cards: Counter[int] = field(default_factory=Counter)

    def note(self, cause: Cause, games: int, witnesses: list[Witness]) -> None:
        self.counts[cause] += games
        self.witnesses[cause] = sorted(self.witnesses.get(cause, []) + witnesses)[:_WITNESSES]

    def add(self, other: "Haul") -> None:
        self.decisions += other.decisions
        self.abandoned += other.abandoned
        self.last_cards += other.last_cards
        self.longest = max(self.longest, other.longest)
        for cause, games in other.counts.items():
            self.note(cause, games, other.witnesses[cause])

    @property
    def horizon(self) -> int:
        """A game that lasts this long is not likely to end."""
        return min(PATIENCE, max(1_000, 5 * self.longest))


class Hunt:
    def __init__(self, variant: Variant, tables: Tables, seed: int, games: int) -> None:
        self.variant, self.tables, self.seed = variant, tables, seed
        #: Games at one table. A short hunt has small tables, to meet more decks.
        self.size = max(2, min(_LARGEST_TABLE, games // 128))
        self.haul = Haul()
        self._games = games
        self._next = -(-games // self.size)
        self._wanted: dict[int, Sequence[int]] = {}
        #: The kinds that are shunned, from each round's first game on.
        self._shunned: dict[int, set[int]] = {0: set()}

    def table_of(self, game: int) -> Table:
        number = game // self.size
        return self.tables.numbered(number, self._wanted.get(number, ()))

    def seed_of(self, game: int) -> int:
        return self.seed << 32 | game

    def run(self, workers: Executor, advance: Callable[[int], None]) -> int:
        """Gives how many games were played."""
        start, end = 0, _FIRST_ROUND * self.size
        while start < self._games:
            firsts = range(start, min(end, self._games), self.size)
            spans = [range(it, min(it + self.size, self._games)) for it in firsts]
            hauls = workers.map(partial(self._play, self._patience()), spans)
            for span, haul in zip(spans, hauls, strict=True):
                self.haul.add(haul)
                advance(len(span))
                if self._is_hopeless(span.stop):
                    return span.stop
            start, end = end, end + _ROUND * self.size
            often = max(3, min(start, self._games) // _SHUNNED_FROM)
            cards = {it for it, count in self.haul.last_cards.items() if count >= often and it >= 0}
            self._shunned[min(start, self._games)] = self._shunned[max(self._shunned)] | cards
        return self._games

    def _is_hopeless(self, games: int) -> bool:
        is_enough = games >= max(_HOPELESS, self.size * len(self.tables.counts))
        return is_enough and self.haul.abandoned == games and not self.haul.decisions

    def look_for(self, workers: Executor, wanted: Sequence[int], games: int) -> int:
        """More games, with these kinds in their decks. Only a new fault counts. Gives how many."""
        numbers = range(self._next, self._next + -(-games // self.size))
        self._next = numbers.stop
        self._wanted |= dict.fromkeys(numbers, wanted)
        spans = [range(it * self.size, (it + 1) * self.size) for it in numbers]
        further = Haul()
        for haul in workers.map(partial(self._play, self._patience()), spans):
            further.add(haul)
        known = {it.fault for it in self.haul.counts}
        for cause, count in further.counts.items():
            if cause.fault not in known:
                self.haul.note(cause, count, further.witnesses[cause])
        return len(numbers) * self.size

    def taken_in(self, witness: Witness) -> tuple[int, ...]:
        """The options that led to the fault."""
        machine, table = self.variant.machine, self._seated(witness.game)
        self._call(table, range(witness.game, witness.game + 1), witness.decisions)
        machine.exports["hunt_report"]()
        return words_of(machine.fetch("list_taken"))

    def _seated(self, game: int) -> Table:
        machine, table = self.variant.machine, self.table_of(game)
        table.set_on(machine, False)
        shunned = self._shunned[max(it for it in self._shunned if it <= game)]
        for kind in self._shunned[max(self._shunned)]:
            machine.exports["shun"](kind, int(kind in shunned))
        return table

    def _patience(self) -> int:
        is_known = self.haul.counts.get(ENDLESS, 0) >= _ENOUGH_ENDLESS
        return self.haul.horizon if is_known else PATIENCE

    def _call(self, table: Table, games: range, patience: int) -> bool:
        """Whether it was abandoned."""
        machine, high = self.variant.machine, as_signed(self.seed)
        try:
            machine.exports["hunt"](table.players, games.start, games.stop, high, patience)
        except Trapped as trap:
            # It raises an error for a trap that no limit explains.
            limit_error(machine, trap)
            return True
        return False

    def _play(self, patience: int, games: range) -> Haul:
        variant, haul, table = self.variant, Haul(), self._seated(games.start)
        machine = variant.machine
        retrace = partial(machine.exports["retrace"], table.players, as_signed(self.seed))
        while games:
            trapped = self._call(table, games, patience)
            report = words_of(machine.fetch("hunt_report"))
            game, made, over, card, decisions, longest, *breaches = report
            haul.decisions += decisions
            haul.abandoned += trapped
            haul.longest = max(haul.longest, longest)
            games = range(game + 1, games.stop)
            if trapped or not over:
                again = partial(retrace, made - 1, made, -1)
                cause = trap_cause(variant, again) if trapped else ENDLESS
                haul.note(cause, 1, [Witness(bool(breaches), made, game)])
                haul.last_cards[card] += trapped
            for place in range(0, len(breaches), 4):
                invariant, since, until, card = breaches[place : place + 4]
                haul.last_cards[card] += 1
                cause = breach_cause(variant, invariant, partial(retrace, since, until, invariant))
                haul.note(cause, 1, [Witness(place > 0, until, game)])
        return haul
