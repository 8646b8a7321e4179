"""Finds the names that would carry a secret through a decision, in a paused function's locals.

A name holds a secret if it comes from a choice, from chance or from hidden cards. The first
statement that acts on it makes it public.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cardwright.language import statement_nodes as nodes
from cardwright.language.expression_nodes import (
    Conditional,
    Everywhere,
    Expression,
    FieldValue,
    Filtered,
    Node,
    PileOf,
    PilesOf,
    RandomNumber,
    Sorted,
    Summary,
    Taken,
    Use,
    Variable,
    Within,
)
from cardwright.language.model import Catalogue, Type, Verb

_MAY_PAUSE = (nodes.Decision, nodes.Perform, nodes.Raise, nodes.Resolve, nodes.Together)
_SIFTING = (Filtered, Sorted, Conditional)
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
    return any_hidden_among(list(parts_within(expression)), catalogue)


def any_hidden_among(parts: list[Node], catalogue: Catalogue) -> bool:
    """A pile's size is no secret, and a test of one card's tags looks in no pile."""
    unopened = {it.group for it in parts if isinstance(it, Summary) and it.operator != "first"}
    for test in (it for it in parts if isinstance(it, Within) and it.anywhere):
        unopened.add(test.group.group if isinstance(test.group, Filtered) else test.group)
    hidden = {pile.zone for pile in catalogue.piles.values() if pile.visibility != "public"}
    return any(
        (isinstance(it, PileOf | PilesOf) and it.pile.zone in hidden and it not in unopened)
        or (isinstance(it, Everywhere) and not hidden.isdisjoint(it.zones) and it not in unopened)
        for it in parts
    )


def published_by(statement: nodes.Statement) -> set[Variable]:
    if isinstance(statement, _DISCREET):
        return set()
    if isinstance(statement, nodes.SetField) and statement.field.private:
        return set()
    operands = [it for it in statement.children() if isinstance(it, Expression)]
    if isinstance(statement, nodes.SetVariable):
        operands = [statement.value] if statement.variable.slot is not None else []
    if isinstance(statement, nodes.Decision):
        operands = [statement.decider]
    return {it for operand in operands for it in operand.descendants() if isinstance(it, Variable)}


def outlasts_a_decision(name: Variable, rest: Sequence[nodes.Statement]) -> bool:
    """Whether it, or a name made from it, may be used after a pause while it is not public."""
    names, has_paused = {name}, False
    for statement in rest:
        if not has_paused and name in published_by(statement):
            return False
        pauses = (it for it in statements_in(statement) if isinstance(it, _MAY_PAUSE))
        has_paused |= any(name not in published_by(it) for it in pauses)
        is_used = not names.isdisjoint(statement.descendants())
        if has_paused and is_used:
            return True
        if is_used:
            names.update(changed_by(statement))
            names.update([statement.variable] if isinstance(statement, nodes.Let) else [])
    return False


def bound_by(statement: Node) -> Variable | None:
    if isinstance(statement, nodes.Let):
        return statement.variable
    if isinstance(statement, nodes.ForEach):
        return statement.member
    if isinstance(statement, nodes.Count):
        return statement.rounds
    into: Variable | None = getattr(statement, "into", None)
    return into


@dataclass
class Secrets:
    """Follows one body, statement by statement."""

    catalogue: Catalogue
    verbs: dict[Verb, bool]
    #: Names whose values are secret, and names of entities that may be unseen.
    unknown: set[Variable] = field(default_factory=set)
    unseen: set[Variable] = field(default_factory=set)

    def learn(self, statement: nodes.Statement, on_secret_path: bool = False) -> None:
        """Note the names that may hold a secret once the statement has run, or while it does."""
        match statement:
            case nodes.Let(variable=name) | nodes.SetVariable(variable=name):
                is_set_in_secret = on_secret_path and isinstance(statement, nodes.SetVariable)
                is_secret = self.note(name, statement.value) or is_set_in_secret
            case nodes.ChooseMembers(into=name):
                self.note(name, statement.group)
                is_secret = True
            case nodes.ChooseNumber(into=name):
                is_secret = True
            case nodes.Perform(into=Variable() as name):
                is_secret = self.gives_secret(statement.verb)
            case nodes.ForEach(member=name):
                self.note(name, statement.group)
                is_secret = False
            case _:
                is_secret = False
        if is_secret:
            self.unknown.add(name)
        # A loop's later rounds read what its earlier ones wrote.
        known = -1 if blocks_of(statement) and changed_by(statement) else len(self.unknown)
        while known != len(self.unknown):
            known = len(self.unknown)
            is_branching = on_secret_path or self.branches_in_secret(statement)
            for inner in (it for block in blocks_of(statement) for it in block):
                self.learn(inner, is_branching)

    def note(self, name: Variable, source: Expression) -> bool:
        """A card that is named by its place is no secret, since a sample deals it again."""
        parts = list(parts_within(source))
        sees_hidden = not self.unseen.isdisjoint(parts) or any_hidden_among(parts, self.catalogue)
        is_reference = name.type in (Type.ENTITY, Type.GROUP, Type.PILE)
        if sees_hidden and is_reference:
            self.unseen.add(name)
        is_by_place = is_reference and not any(isinstance(it, _SIFTING) for it in parts)
        return (
            any(is_random(it) or (isinstance(it, FieldValue) and it.field.private) for it in parts)
            or not self.unknown.isdisjoint(parts)
            or (sees_hidden and not is_by_place)
        )

    def branches_in_secret(self, statement: nodes.Statement) -> bool:
        outcome = Variable(Type.TRUTH, "outcome")
        is_choice = isinstance(statement, nodes.ChooseBranch)
        return is_choice or any(self.note(outcome, it) for it in steering_of(statement))

    def gives_secret(self, verb: Verb) -> bool:
        if verb not in self.verbs:
            self.verbs[verb] = False
            self.verbs[verb] = Secrets(self.catalogue, self.verbs).stops_in_secret(verb.body, False)
        return self.verbs[verb]

    def stops_in_secret(self, body: list[nodes.Statement], on_secret_path: bool) -> bool:
        for statement in body:
            if isinstance(statement, nodes.Stop) and (result := statement.result):
                return on_secret_path or self.note(Variable(result.type, "result"), result)
            self.unknown -= published_by(statement)
            is_secret = on_secret_path or self.branches_in_secret(statement)
            if any(self.stops_in_secret(it, is_secret) for it in blocks_of(statement)):
                return True
            self.learn(statement)
        return False


def steering_of(statement: nodes.Statement) -> list[Expression]:
    """What decides which of its blocks run, and how often."""
    match statement:
        case nodes.If():
            return [it.condition for it in statement.branches if it.condition]
        case nodes.While():
            return [statement.condition]
        case nodes.Repeat():
            return [statement.count]
        case nodes.ForEach():
            return [statement.group]
    return []


def changed_by(statement: nodes.Statement) -> list[Variable]:
    """The names from outside it that it sets."""
    within = list(statements_in(statement))
    changed = [it.variable for it in within if isinstance(it, nodes.SetVariable)]
    inner = set(map(bound_by, within)) if changed else ()
    return [it for it in dict.fromkeys(changed) if it not in inner]


def blocks_of(statement: nodes.Statement) -> list[list[nodes.Statement]]:
    if isinstance(statement, nodes.If | nodes.ChooseBranch):
        return [it.body for it in statement.branches]
    if isinstance(statement, nodes.Repeat | nodes.While | nodes.ForEach | nodes.Together):
        return [statement.body]
    return []


def statements_in(statement: nodes.Statement) -> Iterator[nodes.Statement]:
    """Itself, and those in its blocks."""
    yield statement
    for block in blocks_of(statement):
        for inner in block:
            yield from statements_in(inner)
