"""The variant of a game's module that has the hunt in it."""

import threading
from typing import TYPE_CHECKING

from cardwright.compiler.products import Chart
from cardwright.engine.machine import Machine
from cardwright.engine.rules import Rules
from cardwright.engine.variants import load_variant
from cardwright.scenarios.workshop import Workshop

if TYPE_CHECKING:
    from cardwright.compiler.core.unit import Unit


class Variant:
    """Its games are those of the ordinary rules, decision for decision."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.manifest = rules, rules._manifest
        self.workshop = Workshop(rules._bundle)
        self.chart, self._start = load_variant(rules, "fuzzing", Chart, self._lowered, "wasm")
        self._local = threading.local()
        self.machines: list[Machine] = []

    def _lowered(self) -> tuple["Unit", Chart]:
        from cardwright.compiler.fuzzing import lower_for_fuzzing

        return lower_for_fuzzing(self.workshop.vocabulary)

    @property
    def machine(self) -> Machine:
        """This thread's own."""
        if not hasattr(self._local, "machine"):
            self._local.machine = self._start(0)
            self.machines.append(self._local.machine)
        machine: Machine = self._local.machine
        return machine
