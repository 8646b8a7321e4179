"""A play and its steps. As read, they hold checked code; `compiling` turns that into scripts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from cardwright.compiler.products import Links, Script
    from cardwright.language.diagnostics import Span
    from cardwright.language.expression_nodes import Expression, Variable
    from cardwright.language.lexer import Line
    from cardwright.language.model import Type
    from cardwright.language.statement_nodes import Statement

Code: TypeAlias = "Expression | Script"


class Pin(NamedTuple):
    """A name that a play has given to an entity or a number."""

    name: str
    type: Type


@dataclass
class Play:
    name: str
    span: Span
    players: int
    steps: list[Step]
    pins: Sequence[Pin | Variable]
    #: None until it has been compiled.
    links: Links | None = None

    @property
    def step_count(self) -> int:
        return sum(not isinstance(step, Seed) for step in self.steps)


@dataclass
class Step:
    line: Line


@dataclass
class Do(Step):
    """Statements of the rules language."""

    statements: list[Statement] | Script


@dataclass
class Again(Step):
    """A `repeat` whose block has steps that only plays have."""

    times: int
    steps: list[Step]


@dataclass
class Seed(Step):
    seed: int


@dataclass
class Tune(Step):
    name: str
    value: str


@dataclass
class Deck(Step):
    seat: int
    #: Each card's identifier, with the zone that it is made in.
    cards: list[tuple[str, int]]


@dataclass
class Start(Step):
    pass


@dataclass
class Save(Step):
    pass


@dataclass
class ClearLog(Step):
    pass


@dataclass
class Force(Step):
    results: list[Code]


@dataclass
class Act(Step):
    actor: Code
    #: All the abilities that go by the word that was written.
    abilities: list[str]
    source: Code | None
    target: Code | None
    checked: bool


#: An entity, a kind or a number; an option's text, or its index; or None for `done`.
Pick: TypeAlias = "Code | str | int | None"


@dataclass
class Answer(Step):
    #: The first that is an option is taken.
    picks: list[Pick]
    #: If none is an option, the play ends there and passes.
    if_offered: bool = False


@dataclass
class SetTurn(Step):
    turn: int
    active: Code | None


@dataclass
class ExpectInvariants(Step):
    pass


@dataclass
class ExpectEnding(Step):
    pass


@dataclass
class ExpectPlayable(Step):
    card: Code
    pile: str | None


@dataclass
class ExpectTrue(Step):
    condition: Code
    #: What each part of the condition is about, as written and as checked, to show on failure.
    topics: list[tuple[str, Code]]
    #: The right side of a comparison, unless it is a plain number.
    compared_with: Code | None


@dataclass
class ExpectOutcome(Step):
    #: None for `expect done`, and "" for a refusal for any reason.
    reason: str | None


@dataclass
class ExpectDecision(Step):
    decider: Code | None


@dataclass
class ExpectOptionCount(Step):
    count: int


@dataclass
class ExpectOption(Step):
    pick: Pick
    offered: bool


@dataclass
class ExpectResult(Step):
    over: bool
    winners: Code | None = None


@dataclass
class Pattern:
    text: str
    event: str
    #: By the name of the event's value. A name of an ability, event or moment is a string.
    values: dict[str, Code | str] = field(default_factory=dict)


@dataclass
class ExpectLog(Step):
    #: "exactly", "contains", "in order", "count" or "before".
    test: str
    patterns: list[Pattern]
    #: Look only at these events, if any are named.
    only: list[str] = field(default_factory=list)
    count: int = 0
