"""Finds the names that would carry a secret through a decision, in a paused function's locals.

Such a name is kept in the state with the seats that know it. A sample for any other seat loses the
value, and works it out again at its next use. The first statement that acts on it makes it public.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cardwright.language import statement_nodes as nodes
from cardwright.language.expression_nodes import (
    Everywhere,
    Expression,
    FieldValue,
    Node,
    PileOf,
    PilesOf,
    RandomNumber,
    Summary,
    Taken,
    Use,
    Variable,
)
from cardwright.language.model import Catalogue, Type

_MAY_PAUSE = (nodes.Decision, nodes.Perform, nodes.Raise, nodes.Resolve, nodes.Together)
#: These only look at a name, or pass it on to another.
_DISCREET = (nodes.If, nodes.While, nodes.Let, nodes.Together)


def parts_within(expression: Expression) -> Iterator[Node]:
    """Those of the definitions that it uses too."""
    pending, met = [expression], set()
    while pending:
        for part in pending.pop().descendants():
            yield part
            if isinstance(part, Use) and part.definition not in met:
                met.add(part.definition)
                pending.append(part.definition.value)


def is_random(part: Node) -> bool:
    return isinstance(part, RandomNumber) or (isinstance(part, Taken) and part.which == "random")


def looks_at_hidden_cards(expression: Expression, catalogue: Catalogue) -> bool:
    """A pile's size is no secret."""
    parts = list(parts_within(expression))
    sized = {it.group for it in parts if isinstance(it, Summary) and it.operator != "first"}
    hidden = {pile.zone for pile in catalogue.piles.values() if pile.visibility != "public"}
    return any(
        (isinstance(it, PileOf | PilesOf) and it.pile.zone in hidden and it not in sized)
        or (isinstance(it, Everywhere) and not hidden.isdisjoint(it.zones))
        for it in parts
    )


def published_by(statement: nodes.Statement) -> set[Variable]:
    if isinstance(statement, _DISCREET):
        return set()
    if isinstance(statement, nodes.SetField) and statement.field.private:
        return set()
    operands = [it for it in statement.children() if isinstance(it, Expression)]
    if isinstance(statement, nodes.SetVariable):
        operands = [statement.value]
    if isinstance(statement, nodes.Decision):
        operands = [statement.decider]
    return {it for operand in operands for it in operand.descendants() if isinstance(it, Variable)}


def outlasts_a_decision(name: Variable, rest: Sequence[nodes.Statement]) -> bool:
    """Whether it, or a name made from it, may be used after a pause while it is not public."""
    names, has_paused = {name}, False
    for statement in rest:
        below = list(statement.descendants())
        if not has_paused and name in published_by(statement):
            return False
        pauses = any(isinstance(it, _MAY_PAUSE) and name not in published_by(it) for it in below)
        has_paused |= pauses
        is_used = not names.isdisjoint(below)
        if has_paused and is_used:
            return True
        if is_used and isinstance(statement, nodes.Let):
            names.add(statement.variable)
    return False


@dataclass
class Secrets:
    """Those of one body."""

    catalogue: Catalogue
    #: Names whose values are secret, and names of entities that may be unseen.
    unknown: set[Variable] = field(default_factory=set)
    unseen: set[Variable] = field(default_factory=set)
    #: For each name that is kept in the state, the local that has its row.
    rows: dict[Variable, str] = field(default_factory=dict)

    def note(self, name: Variable, source: Expression) -> None:
        """A reference to an unseen card is no secret, since a sample deals that card again."""
        parts = list(parts_within(source))
        is_private = any(isinstance(it, FieldValue) and it.field.private for it in parts)
        sees_hidden = not self.unseen.isdisjoint(parts) or looks_at_hidden_cards(
            source, self.catalogue
        )
        is_reference = name.type in (Type.ENTITY, Type.GROUP, Type.PILE)
        if sees_hidden and is_reference:
            self.unseen.add(name)
        if (
            is_private
            or any(map(is_random, parts))
            or not self.unknown.isdisjoint(parts)
            or (sees_hidden and not is_reference)
        ):
            self.unknown.add(name)

    def must_keep(self, name: Variable, rest: Sequence[nodes.Statement]) -> bool:
        is_plain = name.pin is None and not name.type.is_plural
        return is_plain and name in self.unknown and outlasts_a_decision(name, rest)
