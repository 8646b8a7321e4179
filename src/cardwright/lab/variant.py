"""Builds, caches and starts the variant of a game's module that has the lab's kernel."""

import sys
import threading
from dataclasses import dataclass

import msgspec

from cardwright.compiler.products import Legend, PythonProgram
from cardwright.engine import cache
from cardwright.engine.errors import input_error
from cardwright.engine.loading import content_key
from cardwright.engine.machine import Executable
from cardwright.engine.python_executor import starter
from cardwright.engine.rules import Rules

_MOST_KEPT = 8


class _Entry(msgspec.Struct):
    legend: Legend
    module: bytes = b""
    program: PythonProgram | None = None


@dataclass(frozen=True)
class Variant:
    #: They play the very games of the ordinary rules, and have the same states.
    rules: Rules
    legend: Legend


_variants: dict[Rules, Variant] = {}
_building = threading.Lock()


def variant_of(rules: Rules) -> Variant:
    """One thread compiles it while the others wait."""
    with _building:
        if rules not in _variants:
            if len(_variants) == _MOST_KEPT:
                del _variants[next(iter(_variants))]
            _variants[rules] = _loaded(rules)
        return _variants[rules]


def _loaded(rules: Rules) -> Variant:
    if not any(source.text for source in rules._bundle.sources):
        message = "the lab compiles the rules' text, which a save does not have"
        raise input_error("set-up", message, rules.name, "use `cardwright.load`")
    content = f"{content_key(rules._bundle)} lab"
    key = cache.key_for([content, rules._executor, sys.version])
    if stored := cache.read(key):
        entry = msgspec.msgpack.decode(stored, type=_Entry)
    else:
        entry = _built(rules)
        cache.write(key, msgspec.msgpack.encode(entry))
    manifest, portable = rules._manifest, rules._executable.portable
    if entry.program:
        executable = Executable(manifest, starter(entry.program), portable)
    else:
        from cardwright.engine.wasm_executor import growable_starter

        start = growable_starter(manifest, content, entry.module)
        executable = Executable(manifest, lambda: start(0), portable)
    return Variant(Rules(rules._bundle, rules._executor, executable), entry.legend)


def _built(rules: Rules) -> _Entry:
    from cardwright.compiler.build import as_python
    from cardwright.compiler.core.to_wasm import wasm_module
    from cardwright.compiler.lab import lower_for_lab
    from cardwright.compiler.lowering.plan import Plan
    from cardwright.language.checker import check

    unit, legend = lower_for_lab(Plan(check(rules._bundle).catalogue))
    exports = unit.exports()
    if rules._executor == "python":
        program = as_python(unit, exports, rules._manifest, f"{rules.name} lab")
        return _Entry(legend, program=program)
    return _Entry(legend, wasm_module(unit.link(exports), exports, unit.memory))
