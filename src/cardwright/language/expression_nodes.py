"""Checked expressions. Each knows its type, and its names are resolved."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from cardwright.language.diagnostics import Span
from cardwright.language.model import (
    Ability,
    Archetype,
    Definition,
    Effect,
    Family,
    Field,
    Moment,
    Pile,
    Setting,
    Stream,
    Tag,
    Type,
)


class Node:
    """The base of expressions and statements, which are plain dataclasses."""

    def children(self) -> list[Node]:
        found: list[Node] = []
        for value in vars(self).values():
            if isinstance(value, Node):
                found.append(value)
            elif isinstance(value, list):
                found += [item for item in value if isinstance(item, Node)]
        return found

    def descendants(self) -> Iterator[Node]:
        """This node and all below it, parents first."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children())


@dataclass(eq=False)
class Expression(Node):
    type: Type


@dataclass(eq=False)
class Variable(Expression):
    name: str
    #: The body that owns it. An effect given from that body captures its value.
    owner: object = field(default=None, repr=False)
    assignable: bool = False
    #: Its place in an event's payload.
    slot: int | None = None
    #: A play's names live in the state, at this place.
    pin: int | None = None


@dataclass(eq=False)
class Literal(Expression):
    """A number, `yes` or `no`, or `none`."""

    value: int


@dataclass(eq=False)
class SettingValue(Expression):
    setting: Setting


@dataclass(eq=False)
class KindValue(Expression):
    archetype: Archetype


@dataclass(eq=False)
class GameValue(Expression):
    """`game`, `active` or `turn`; or `related`, the other entity of a relation being read."""

    name: str


@dataclass(eq=False)
class Attribute(Expression):
    """What the kernel knows of every entity, such as its holder or its position."""

    name: str
    subject: Expression


@dataclass(eq=False)
class FieldValue(Expression):
    field: Field
    subject: Expression


@dataclass(eq=False)
class Operation(Expression):
    """Arithmetic or a comparison."""

    operator: str
    left: Expression
    right: Expression


@dataclass(eq=False)
class Connective(Expression):
    """`and` or `or`."""

    operator: str
    operands: list[Expression]


@dataclass(eq=False)
class Not(Expression):
    operand: Expression


@dataclass(eq=False)
class Conditional(Expression):
    condition: Expression
    chosen: Expression
    otherwise: Expression


@dataclass(eq=False)
class HasTag(Expression):
    subject: Expression
    tag: Tag
    #: Asks what modifiers start from, and not what they make of it.
    marked: bool = False


@dataclass(eq=False)
class HasFamily(Expression):
    """Whether some tag of the family is on all the subjects."""

    subjects: list[Expression]
    family: Family


@dataclass(eq=False)
class Related(Expression):
    subject: Expression
    relation: Field
    other: Expression


@dataclass(eq=False)
class CanAnnounce(Expression):
    subject: Expression
    moment: Moment


@dataclass(eq=False)
class AbilityIs(Expression):
    subject: Expression
    #: One ability, or all those with a tag.
    wanted: Ability | Tag


@dataclass(eq=False)
class HasRule(Expression):
    subject: Expression
    rule: Effect | Moment


@dataclass(eq=False)
class Sees(Expression):
    viewer: Expression
    subject: Expression


@dataclass(eq=False)
class Within(Expression):
    subject: Expression
    group: Expression
    #: Ignore where a selector with no `in` would look: a card keeps its tags in any pile.
    anywhere: bool = False


@dataclass(eq=False)
class Use(Expression):
    definition: Definition
    #: The `self` that it is used from, then its parameters.
    arguments: list[Expression]


@dataclass(eq=False)
class Summary(Expression):
    """`count`, `any` or `first` of a group."""

    operator: str
    group: Expression


@dataclass(eq=False)
class Aggregate(Expression):
    """`total`, `highest` or `lowest`."""

    operator: str
    group: Expression
    member: Variable
    value: Expression


@dataclass(eq=False)
class RandomNumber(Expression):
    lowest: Expression
    highest: Expression
    stream: Stream
    span: Span


@dataclass(eq=False)
class PileOf(Expression):
    owner: Expression
    pile: Pile


@dataclass(eq=False)
class PilesOf(Expression):
    """One pile of every member of a group."""

    owners: Expression
    pile: Pile


@dataclass(eq=False)
class Everywhere(Expression):
    """Where a selector with no `in` looks: these zones, of one holder or of all."""

    zones: tuple[int, ...]
    holder: Expression | None = None


@dataclass(eq=False)
class Players(Expression):
    pass


@dataclass(eq=False)
class EveryKind(Expression):
    pass


@dataclass(eq=False)
class Only(Expression):
    """A group of one entity, or of none."""

    member: Expression


@dataclass(eq=False)
class Targets(Expression):
    card: Expression
    moment: Moment


@dataclass(eq=False)
class Kept(Expression):
    """What was chosen when the host was announced. Slot 0 stands for all its targets."""

    host: Expression
    slot: int
    #: Leave out those that have changed piles since.
    unmoved: bool = False


@dataclass(eq=False)
class Joined(Expression):
    first: Expression
    second: Expression


@dataclass(eq=False)
class Filtered(Expression):
    group: Expression
    member: Variable
    condition: Expression


@dataclass(eq=False)
class Sorted(Expression):
    group: Expression
    member: Variable
    key: Expression
    span: Span
    #: Only the first member is kept, and those that tie with it.
    only_best: bool = False


@dataclass(eq=False)
class Taken(Expression):
    """The `top`, `bottom` or a `random` few of a group."""

    which: str
    count: Expression
    group: Expression
    stream: Stream
    span: Span


def free_variables(node: Node) -> list[Variable]:
    """The variables that an expression reads and does not bind itself, in order of appearance."""
    below = list(node.descendants())
    bound = {part.member for part in below if isinstance(part, Filtered | Sorted | Aggregate)}
    read = (part for part in below if isinstance(part, Variable) and part not in bound)
    return list(dict.fromkeys(read))


def depth_of(node: Node) -> int:
    depth, level = 0, [node]
    while level:
        depth += 1
        level = [child for parent in level for child in parent.children()]
    return depth
