"""The variant of a game's module that has the lab's kernel."""

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardwright.compiler.products import Legend
from cardwright.engine.machine import Executable
from cardwright.engine.rules import Rules
from cardwright.engine.variants import load_variant

if TYPE_CHECKING:
    from cardwright.compiler.core.unit import Unit

_MOST_KEPT = 8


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
    def lower() -> tuple["Unit", Legend]:
        from cardwright.compiler.lab import lower_for_lab
        from cardwright.compiler.lowering.plan import Plan
        from cardwright.language.checker import check

        return lower_for_lab(Plan(check(rules._bundle).catalogue))

    legend, start = load_variant(rules, "the lab", Legend, lower, rules._executor)
    executable = Executable(rules._manifest, lambda: start(0), rules._executable.portable)
    return Variant(Rules(rules._bundle, rules._executor, executable), legend)
