"""Workshops whose games take notes of what runs."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cardwright.compiler.products import PythonProgram
from cardwright.engine import cache
from cardwright.engine.python_executor import PythonMachine, python_program, starter
from cardwright.language.lexer import TokenKind
from cardwright.language.packs import Bundle
from cardwright.language.titles import folded
from cardwright.scenarios.coverage.chart import Chart, ChartedCard
from cardwright.scenarios.steps import Deck, Play
from cardwright.scenarios.workshop import Workshop, Workshops

if TYPE_CHECKING:
    from cardwright.language.vocabulary import Vocabulary
    from cardwright.scenarios.coverage.probes import Prober


class MeasuredWorkshop(Workshop):
    def __init__(self, root: Path, bundle: Bundle) -> None:
        super().__init__(bundle)
        self.root = root
        self.key += " measured"
        self.has_run = False
        #: The probes that have run, by the truth that each was given.
        self.held: set[int] = set()
        self.failed: set[int] = set()
        self._acting_kinds: set[int] = set()
        self._named: set[str] = set()
        self._quoted: set[str] = set()

    @cached_property
    def _prober(self) -> Prober:
        from cardwright.scenarios.coverage.probes import Prober

        prober = Prober(super().vocabulary.catalogue)
        prober.probe_everything()
        return prober

    @property
    def vocabulary(self) -> Vocabulary:
        """Its catalogue has the probes in it."""
        assert self._prober
        return super().vocabulary

    @cached_property
    def program(self) -> PythonProgram:
        def build() -> PythonProgram:
            from cardwright.compiler.build import build_python

            return build_python(self.vocabulary.catalogue, with_text=False)

        return python_program(self.key, build)

    @cached_property
    def chart(self) -> Chart:
        key = cache.key_for([self.key, "chart"])
        if stored := cache.read(key):
            # The cache is as trusted as the native code in it, and is checksummed.
            chart: Chart = pickle.loads(stored)
        else:
            chart = self._new_chart()
            cache.write(key, pickle.dumps(chart))
        return chart

    def _new_chart(self) -> Chart:
        from cardwright.compiler.lowering.expressions import definition_name

        prober, plan, names = self._prober, self.compiler.plan, self.compiler.links.names
        return Chart(
            prober.probes,
            [ChartedCard(it.name, it.title, it.span) for it in plan.catalogue.archetypes.values()],
            plan.catalogue.player.name,
            definition_name(plan, prober.noting),
            {definition_name(plan, it): number for it, number in prober.definitions.items()},
            names["kind"],
            names["kind_number"],
        )

    @cached_property
    def new_machine(self) -> Callable[[], PythonMachine]:
        start = starter(self.program)
        return lambda: self._watched(start())

    def _watched(self, machine: PythonMachine) -> PythonMachine:
        chart, words, functions = self.chart, machine.words, machine.namespace

        def note(entity: int, number: int, holds: int) -> int:
            (self.held if holds else self.failed).add(number)
            if entity:
                self._acting_kinds.add(words[chart.kind_number + words[chart.kind + entity]])
            return holds

        def noting(number: int, function: Callable[..., int]) -> Callable[..., int]:
            def noted(*arguments: int) -> int:
                self.held.add(number)
                return function(*arguments)

            return noted

        functions[chart.noting] = note
        functions |= {it: noting(n, functions[it]) for it, n in chart.definitions.items()}
        self.has_run = True
        return machine

    def note_play(self, play: Play) -> None:
        pending = [it.line for it in play.steps if not isinstance(it, Deck)]
        while pending:
            line = pending.pop()
            pending += line.children
            for token in line.tokens:
                if token.kind is TokenKind.STRING:
                    self._quoted.add(folded(token.unquoted))
                else:
                    self._named.add(token.text)

    def note_cards(self, names: Iterable[str]) -> None:
        self._named.update(names)

    def cards_reached(self) -> set[str]:
        """Being dealt is not enough: any play that starts a game would then reach them all."""
        chart = self.chart
        named = set(self._named)
        named.update(card for number in self.held for card in chart.probes[number].cards)
        return {
            card.name
            for kind, card in enumerate(chart.cards)
            if kind in self._acting_kinds
            or card.name in named
            or folded(card.title) in self._quoted
        }


class MeasuredWorkshops(Workshops):
    def __init__(self) -> None:
        super().__init__()
        self.opened: list[MeasuredWorkshop] = []

    def open(self, root: Path, bundle: Bundle) -> Workshop:
        self.opened.append(MeasuredWorkshop(root, bundle))
        return self.opened[-1]
