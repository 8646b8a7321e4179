"""A body with what is settled before it runs, as written. Card text is composed from this."""

from dataclasses import dataclass, field

from cardwright.language.diagnostics import Span
from cardwright.language.expression_nodes import Expression, Variable
from cardwright.language.model import Requirement
from cardwright.language.statement_nodes import Statement


@dataclass(eq=False, slots=True)
class Aim:
    variable: Variable
    #: As written, and without those that the game lets nothing aim at.
    group: Expression
    legal: Expression
    fewest: Expression
    most: Expression
    span: Span


@dataclass(eq=False, slots=True)
class Terms:
    #: Who chooses and pays.
    holder: Expression
    requirements: list[Requirement] = field(default_factory=list)
    costs: list[Statement] = field(default_factory=list)
    aims: list[Aim] = field(default_factory=list)
    modes: dict[str, "Terms"] = field(default_factory=dict)
    body: list[Statement] = field(default_factory=list)
