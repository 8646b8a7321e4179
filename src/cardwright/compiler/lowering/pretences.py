"""A pretence of some statements works out the same names, with random choices and no effects."""

from dataclasses import replace

from cardwright.compiler.lowering.secrets import bound_by
from cardwright.language import statement_nodes as nodes
from cardwright.language.expression_nodes import (
    Expression,
    Literal,
    Not,
    Operation,
    RandomNumber,
    Taken,
    Variable,
)
from cardwright.language.model import Stream, Type
from cardwright.language.selectors import all_of

_ZERO = Literal(Type.NUMBER, 0)
#: With no effects, a loop's condition may never change.
_MOST_ROUNDS = Literal(Type.NUMBER, 100)


def pretended(statements: list[nodes.Statement], chance: Stream) -> list[nodes.Statement]:
    return [kept for statement in statements for kept in _pretended(statement, chance)]


def _pretended(statement: nodes.Statement, chance: Stream) -> list[nodes.Statement]:
    span = statement.span
    value: Expression = _ZERO
    match statement:
        case nodes.Let() | nodes.Stop() | nodes.StopRepeating():
            return [statement]
        case nodes.SetVariable() if statement.variable.slot is None:
            return [statement]
        case nodes.Perform(into=Variable()):
            return [statement]
        case nodes.ForEach() | nodes.Repeat():
            return [replace(statement, body=pretended(statement.body, chance))]
        case nodes.If():
            branches = [replace(it, body=pretended(it.body, chance)) for it in statement.branches]
            return [nodes.If(span, branches)]
        case nodes.While():
            ending = nodes.Branch(Not(Type.TRUTH, statement.condition), [nodes.StopRepeating(span)])
            body = [nodes.If(span, [ending]), *pretended(statement.body, chance)]
            return [nodes.Repeat(span, _MOST_ROUNDS, body)]
        case nodes.Together():
            return pretended(statement.body, chance)
        case nodes.ChooseBranch():
            return _any_branch(statement, chance)
        case nodes.ChooseNumber():
            value = RandomNumber(Type.NUMBER, statement.lowest, statement.highest, chance, span)
        case nodes.ChooseMembers():
            terms = (statement.most, statement.group, chance, span)
            value = Taken(statement.into.type, "random", *terms)
    name = bound_by(statement)
    return [nodes.Let(span, name, value)] if name else []


def _any_branch(choice: nodes.ChooseBranch, chance: Stream) -> list[nodes.Statement]:
    """Roll until the number is that of an option which is on offer."""
    span, roll = choice.span, Variable(Type.NUMBER, "roll")
    rolled = RandomNumber(
        Type.NUMBER, _ZERO, Literal(Type.NUMBER, len(choice.branches) - 1), chance, span
    )
    found, taken = [], []
    for number, branch in enumerate(choice.branches):
        is_rolled = Operation(Type.TRUTH, "==", roll, Literal(Type.NUMBER, number))
        fits = all_of([is_rolled, *filter(None, [branch.condition])])
        found.append(nodes.Branch(fits, [nodes.StopRepeating(span)]))
        taken.append(nodes.Branch(fits, pretended(branch.body, chance)))
    rolling = [nodes.SetVariable(span, roll, rolled), nodes.If(span, found)]
    start = nodes.Let(span, roll, _ZERO)
    return [start, nodes.Repeat(span, _MOST_ROUNDS, rolling), nodes.If(span, taken)]
