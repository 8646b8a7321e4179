"""Costs: statements that a player must be able to carry out, and `may`, which offers them."""

from dataclasses import replace

from cardwright.language.blocks import form, once, read_block, span_of
from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.decision_statements import asked
from cardwright.language.expression_nodes import Expression, FieldValue, Operation, Use
from cardwright.language.lexer import Line
from cardwright.language.model import Type
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope
from cardwright.language.selectors import all_of
from cardwright.language.statement_nodes import Branch, May, Perform, SetField, Statement
from cardwright.language.vocabulary import Vocabulary

_MAY = "Do you want to?"


def read_costs(vocabulary: Vocabulary, lines: list[Line], scope: Scope) -> list[Statement]:
    """Each line is `cost STATEMENT`."""
    costs: list[Statement] = []
    pure = scope.without_chance("a cost is worked out before it is paid")
    for line in lines:
        with vocabulary.report:
            refuse_children(line)
            Cursor(line, 1).word("what is paid")
            costs += read_block(vocabulary, [replace(line, tokens=line.tokens[1:])], pure)
    return costs


def affordable(costs: list[Statement]) -> list[Expression]:
    """What must hold for each to be paid in full."""
    tests: list[Expression] = []
    for cost in costs:
        if isinstance(cost, Perform) and cost.verb.requirement:
            tests.append(Use(Type.TRUTH, cost.verb.requirement, cost.arguments))
        elif isinstance(cost, SetField) and cost.operator == "-":
            held = FieldValue(Type.NUMBER, cost.field, cost.subject)
            tests.append(Operation(Type.TRUTH, ">=", held, cost.value))
    return tests


@form("may")
def may(reader: Reader) -> list[Statement]:
    vocabulary, span = reader.vocabulary, span_of(reader)
    statements: list[Statement] = []
    decider, prompt = asked(reader, "one", _MAY)
    reader.cursor.finish(["by", "asking"])
    decider = once(reader, decider, statements)
    lines, scope = children_of(reader.cursor.line), reader.scope.inner()
    paying = replace(scope, keeper=decider)
    costs = read_costs(vocabulary, [it for it in lines if it.first == "cost"], paying)
    body = read_block(vocabulary, [it for it in lines if it.first != "cost"], scope)
    tests = affordable(costs)
    vocabulary.labels.update(("yes", "no"))
    answers = [
        Branch(all_of(tests) if tests else None, costs + body, "yes"),
        Branch(None, [], "no"),
    ]
    return [*statements, May(span, decider, prompt, answers, len(costs))]
