"""Holds a play to the game's invariants. It blames the rules, and never the play's own set-up."""

from dataclasses import dataclass, field

from cardwright.engine.errors import span_of
from cardwright.engine.invariants import breach_text
from cardwright.engine.machine import words_of
from cardwright.scenarios import steps
from cardwright.scenarios.stage import Stage

#: The statements that arrange a position. Any other runs some of the game's rules.
_ARRANGING = frozenset(
    "make move remove set gain lose mark unmark give strip reset recast shuffle let".split()
)


def runs_rules(step: steps.Step) -> bool:
    if isinstance(step, steps.Do):
        return step.line.first not in _ARRANGING
    return isinstance(step, steps.Act | steps.Answer | steps.Start)


@dataclass
class Auditor:
    """Its checks give what is wrong, or "" if nothing is."""

    stage: Stage
    #: Those that the play has broken itself, until they hold again.
    excused: set[int] = field(default_factory=set)
    #: Those that the rules have broken, which they may put right before the next decision.
    owing: set[int] = field(default_factory=set)
    arranged: bool = True

    def before(self, step: steps.Step) -> None:
        if not runs_rules(step):
            self.arranged |= isinstance(step, steps.Do | steps.Tune | steps.SetTurn)
            return
        if self.arranged and not (isinstance(step, steps.Start) and self.stage.untouched):
            self.excused = set(self._broken(acting=True)) - self.owing
        self.arranged = False

    def after(self, step: steps.Step) -> str:
        if not runs_rules(step):
            return ""
        broken = set(self._broken(acting=True))
        self.excused &= broken
        self.owing = broken - self.excused
        status = self.stage.status
        # A statement runs on top of a decision that was pending, and reaches no new one by that.
        is_asked = status.option_count and (self.stage.paused_steps or type(step) is not steps.Do)
        return self.owed() if is_asked or status.over else ""

    def owed(self) -> str:
        return self._described(self.owing) if self.owing else ""

    def everything(self) -> str:
        return self._described(set(range(len(self.stage.manifest.invariants))))

    def _described(self, among: set[int]) -> str:
        options, entries = self.stage.options(), self.stage.manifest.invariants
        broken = self._broken(acting=bool(options and options[0][0].ability))
        return "\n".join(
            f"{text}\n  at {span_of(entries[number].site)}"
            for number, text in broken.items()
            if number in among
        )

    def _broken(self, acting: bool) -> dict[int, str]:
        stage, broken, number = self.stage, {}, -1
        while number + 1 < len(stage.manifest.invariants):
            stage.call("begin_call")
            if (number := stage.call("first_broken", number + 1, acting)) < 0:
                break
            said = stage.machine.read(2 * len(stage.manifest.invariants[number].values))
            broken[number] = breach_text(stage.manifest, number, words_of(said))
        return broken
