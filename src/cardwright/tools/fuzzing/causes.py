"""What tells one fault from another, in whichever game it shows."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from cardwright.compiler.manifest import Site
from cardwright.engine.machine import Trapped, words_of
from cardwright.kernel import codes
from cardwright.tools.fuzzing.variant import Variant

#: A line that is nested in itself so deep, or has run so often, is in a loop.
_DEEP, _OFTEN = 8, 50
#: Where these limits are passed is the fault. The others are passed wherever room runs out.
_LOCAL = (codes.INSIDE_ITSELF, codes.TOO_MANY_OPTIONS)


@dataclass(frozen=True)
class Cause:
    kind: Literal["invariant", "loop", "stall", "error"]
    #: The invariant's number, or the limit's.
    number: int = 0
    lines: frozenset[Site] = frozenset()
    #: The statement that broke the invariant.
    culprit: Site | None = None

    @property
    def fault(self) -> "Cause":
        """One missing rule may let many statements break an invariant."""
        return replace(self, culprit=None)


#: A game that goes on and on. A stall with a line is an `act` that has nothing to offer.
ENDLESS = Cause("stall")


def breach_cause(variant: Variant, invariant: int, retrace: Callable[[], object]) -> Cause:
    """`retrace` plays the game again up to the breach, with its last part traced."""
    try:
        retrace()
    except Trapped:
        # An invariant that is asked in mid-effect may pass a limit that it never does otherwise.
        variant.machine.exports["stop_tracing"]()
        return Cause("invariant", invariant)
    line = variant.machine.exports["stop_tracing"]()
    return Cause("invariant", invariant, culprit=variant.chart.lines[line - 1] if line else None)


def trap_cause(variant: Variant, retrace: Callable[[], object]) -> Cause:
    """It is called just after the trap, which `retrace` leads to again."""
    machine, sites = variant.machine, variant.manifest.sites
    failure, site, *trail = words_of(machine.fetch("last_failure"))
    if failure in _LOCAL:
        return Cause("error", failure, frozenset([sites[site]] if site else []))
    nested = Counter(filter(None, trail))
    if (deepest := max(nested.values(), default=0)) >= _DEEP:
        cycle = (sites[it] for it, count in nested.items() if 4 * count > deepest)
        return Cause("loop", lines=frozenset(cycle))
    try:
        retrace()
    except Trapped:
        machine.forget()
    machine.exports["stop_tracing"]()
    runs = words_of(machine.fetch("list_line_runs"))
    return _repetition(variant.chart.lines, runs, failure) or Cause("error", failure)


def _repetition(lines: list[Site], runs: tuple[int, ...], failure: int) -> Cause | None:
    """The loop with the most rounds each time that it starts."""
    is_spent = failure == codes.TOO_MANY_STEPS
    heads = ("while ", "repeat ", "for ") if is_spent else ("while ", "repeat forever")
    rounds: dict[Site, int] = {}
    for number in (number for number, count in enumerate(runs) if count >= _OFTEN):
        line, above = lines[number - 1], lines[number - 2]
        words = statement_at(line).split()
        if is_spent and words[0] == "act" and "only" not in words:
            return Cause("stall", lines=frozenset([line]))
        if number > 1 and statement_at(above).startswith(heads):
            rounds[above] = runs[number] // max(1, runs[number - 1])
    loop = max(rounds, key=rounds.__getitem__, default=None)
    return Cause("loop", lines=frozenset([loop])) if loop and rounds[loop] >= _OFTEN else None


def statement_at(site: Site) -> str:
    return site.text[site.column - 1 :].strip() or site.text.strip()
