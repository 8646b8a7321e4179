"""The steps of a play, after checking."""

from dataclasses import dataclass, field

from cardwright.language.expression_nodes import Expression
from cardwright.language.lexer import Line
from cardwright.language.model import Ability, Event
from cardwright.language.statement_nodes import Statement


@dataclass
class Step:
    line: Line


@dataclass
class Do(Step):
    """Statements of the rules language."""

    statements: list[Statement]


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
    results: list[Expression]


@dataclass
class Act(Step):
    actor: Expression
    #: All the abilities that go by the word that was written.
    abilities: list[Ability]
    source: Expression | None
    target: Expression | None
    checked: bool


#: An entity, a kind or a number; the text of an option; or None for `done`.
Pick = Expression | str | None


@dataclass
class Answer(Step):
    pick: Pick


@dataclass
class ExpectTrue(Step):
    condition: Expression
    #: What each part of the condition is about, as written and as checked, to show on failure.
    topics: list[tuple[str, Expression]]


@dataclass
class ExpectOutcome(Step):
    #: None for `expect done`, and "" for a refusal for any reason.
    reason: str | None


@dataclass
class ExpectDecision(Step):
    decider: Expression | None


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
    winners: Expression | None = None


@dataclass
class Pattern:
    text: str
    event: Event
    #: By the name of the event's value. A name of an ability, event or moment is a string.
    values: dict[str, Expression | str] = field(default_factory=dict)


@dataclass
class ExpectLog(Step):
    #: "exactly", "contains", "in order", "count" or "before".
    test: str
    patterns: list[Pattern]
    #: Look only at these events, if any are named.
    only: list[Event] = field(default_factory=list)
    count: int = 0
