"""Checked statements. One that was written for a group has become a loop over its members."""

from __future__ import annotations

from dataclasses import dataclass

from cardwright.language.diagnostics import Span
from cardwright.language.expression_nodes import Expression, Node, Variable
from cardwright.language.model import Effect, Event, Field, Moment, Stream, Tag, Verb


@dataclass(eq=False)
class Statement(Node):
    span: Span


@dataclass(eq=False)
class Let(Statement):
    variable: Variable
    value: Expression


@dataclass(eq=False)
class SetVariable(Statement):
    variable: Variable
    value: Expression


@dataclass(eq=False)
class SetField(Statement):
    field: Field
    subject: Expression
    #: "=", "+" or "-".
    operator: str
    value: Expression


@dataclass(eq=False)
class Branch(Node):
    #: `else`, and an option that is always on offer, have none.
    condition: Expression | None
    body: list[Statement]
    label: str = ""
    #: Its own line, if it has one.
    span: Span | None = None


@dataclass(eq=False)
class If(Statement):
    branches: list[Branch]


@dataclass(eq=False)
class Repeat(Statement):
    count: Expression
    body: list[Statement]


@dataclass(eq=False)
class Count(Repeat):
    """A loop over numbers. Its body starts with a `let` of the number, from the rounds gone by."""

    rounds: Variable
    lowest: Expression
    highest: Expression


@dataclass(eq=False)
class While(Statement):
    condition: Expression
    body: list[Statement]


@dataclass(eq=False)
class ForEach(Statement):
    member: Variable
    group: Expression
    body: list[Statement]


@dataclass(eq=False)
class Together(Statement):
    body: list[Statement]


@dataclass(eq=False)
class Stop(Statement):
    result: Expression | None = None


@dataclass(eq=False)
class StopRepeating(Statement):
    pass


@dataclass(eq=False)
class Cancel(Statement):
    pass


@dataclass(eq=False)
class Raise(Statement):
    event: Event
    payload: list[Expression]
    #: A subject was named, so there is no event if it turns out to be nobody.
    needs_subject: bool
    into: Variable | None = None


@dataclass(eq=False)
class Perform(Statement):
    verb: Verb
    #: The `self` that it is used from, then its parameters.
    arguments: list[Expression]
    into: Variable | None = None


@dataclass(eq=False)
class Resolve(Statement):
    card: Expression
    moment: Moment
    target: Expression


@dataclass(eq=False)
class Make(Statement):
    #: A kind, or the entity to copy.
    original: Expression
    is_copy: bool
    pile: Expression | None
    position: Expression | None
    into: Variable | None


@dataclass(eq=False)
class Move(Statement):
    entity: Expression
    pile: Expression
    position: Expression | None


@dataclass(eq=False)
class Draw(Statement):
    count: Expression
    origin: Expression
    destination: Expression


@dataclass(eq=False)
class Shuffle(Statement):
    pile: Expression
    stream: Stream


@dataclass(eq=False)
class Remove(Statement):
    entity: Expression


@dataclass(eq=False)
class Reset(Statement):
    entity: Expression
    #: A kind, or the entity to become a copy of.
    kind: Expression | None
    is_copy: bool = False
    #: Only what is printed changes.
    keeps_state: bool = False


@dataclass(eq=False)
class Mark(Statement):
    entity: Expression
    tags: list[Tag]
    present: bool


@dataclass(eq=False)
class Reveal(Statement):
    entity: Expression
    #: None for every player.
    viewer: Expression | None


@dataclass(eq=False)
class Conceal(Statement):
    entity: Expression


@dataclass(eq=False)
class Give(Statement):
    effect: Effect
    host: Expression
    giver: Expression
    #: The values for the effect's captures, then those for its ending's.
    captured: list[Expression]
    ending: Effect | None = None
    #: It only adds its captured values to stats, so two of them can share a record.
    adds_up: bool = False


@dataclass(eq=False)
class Strip(Statement):
    host: Expression
    effect: Effect | None


@dataclass(eq=False)
class Expire(Statement):
    pass


@dataclass(eq=False)
class ExpireThisTurn(Statement):
    pass


@dataclass(eq=False)
class GiveCopies(Statement):
    original: Expression
    host: Expression
    giver: Expression
    #: Its printed rules; otherwise, the effects that it was given.
    printed: bool
    #: Only its parts for this moment, both printed and given.
    moment: Moment | None = None


@dataclass(eq=False)
class Refresh(Statement):
    automatic: bool


@dataclass(eq=False)
class Decision(Statement):
    decider: Expression
    prompt: str


@dataclass(eq=False)
class Act(Decision):
    into: Variable | None
    #: A sole option is taken without asking.
    needs_choice: bool = False


@dataclass(eq=False)
class ChooseMembers(Decision):
    into: Variable
    group: Expression
    fewest: Expression
    most: Expression
    blindly: bool
    #: A `let` follows, which names the one member.
    is_single: bool


@dataclass(eq=False)
class ChooseNumber(Decision):
    into: Variable
    lowest: Expression
    highest: Expression


@dataclass(eq=False)
class ChooseBranch(Decision):
    branches: list[Branch]


@dataclass(eq=False)
class May(ChooseBranch):
    """Its branches are `yes` and `no`. Nobody is asked if `yes` is not on offer."""

    #: How many of the first statements of `yes` are its costs.
    costs: int


@dataclass(eq=False)
class EndGame(Statement):
    winners: Expression
