"""Builds and caches the variant of a game's module that has the hunt in it."""

import threading

import msgspec

from cardwright.compiler.products import Chart
from cardwright.engine import cache
from cardwright.engine.loading import content_key
from cardwright.engine.machine import Machine
from cardwright.engine.rules import Rules
from cardwright.engine.wasm_executor import growable_starter
from cardwright.scenarios.workshop import Workshop


class Variant:
    """Its games are those of the ordinary rules, decision for decision."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.manifest = rules, rules._manifest
        self.workshop = Workshop(rules._bundle)
        content = f"{content_key(rules._bundle)} fuzz"
        key = cache.key_for([content])
        if not (stored := cache.read(key)):
            cache.write(key, stored := msgspec.msgpack.encode(self._built()))
        self.chart, module = msgspec.msgpack.decode(stored, type=tuple[Chart, bytes])
        self._start = growable_starter(self.manifest, content, module)
        self._local = threading.local()
        self.machines: list[Machine] = []

    def _built(self) -> tuple[Chart, bytes]:
        from cardwright.compiler.core.to_wasm import wasm_module
        from cardwright.compiler.fuzzing import lower_for_fuzzing

        unit, chart = lower_for_fuzzing(self.workshop.vocabulary)
        exports = unit.exports()
        return chart, wasm_module(unit.link(exports), exports, unit.memory)

    @property
    def machine(self) -> Machine:
        """This thread's own."""
        if not hasattr(self._local, "machine"):
            self._local.machine = self._start(0)
            self.machines.append(self._local.machine)
        machine: Machine = self._local.machine
        return machine
