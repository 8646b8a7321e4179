"""What the rules tell bots, after checking."""

from dataclasses import dataclass, field

from cardwright.language.diagnostics import Span
from cardwright.language.expression_nodes import Expression, Variable
from cardwright.language.model import Ability


@dataclass(eq=False, slots=True)
class Score:
    me: Variable
    value: Expression
    #: How many turns ahead a search applies it, or 0 for one round.
    turns: int


@dataclass(eq=False, slots=True)
class Guess:
    """What a sample may put in the place of something unknown."""

    me: Variable
    value: Expression
    #: For a pile, the kind that the condition is asked of.
    card: Variable | None = None


@dataclass(eq=False, slots=True)
class Preference:
    """One line of a strategy."""

    span: Span
    #: Abilities; or "choose", "number" or "done", for the answers to a `choose`.
    among: list[Ability] | str
    #: The text of the option of a `choose one`.
    label: str | None = None
    condition: Expression | None = None
    #: The highest wins, and ties fall at random. With none, the first option that fits does.
    rank: Expression | None = None


@dataclass(eq=False, slots=True)
class Strategy:
    name: str
    me: Variable
    #: What its lines know an option by.
    card: Variable
    target: Variable
    number: Variable
    preferences: list[Preference] = field(default_factory=list)
