"""Statements that put a decision to a player."""

from cardwright.language import limits
from cardwright.language.blocks import body_of, form, once, result_name, span_of
from cardwright.language.coercion import group_type, member_type
from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.diagnostics import problem
from cardwright.language.expression_nodes import Expression, Literal, Summary
from cardwright.language.lexer import TokenKind
from cardwright.language.model import Type
from cardwright.language.reader import Reader
from cardwright.language.statement_nodes import (
    Act,
    Branch,
    ChooseBranch,
    ChooseMembers,
    ChooseNumber,
    Let,
    Statement,
)

_NONE, _ONE = Literal(Type.NUMBER, 0), Literal(Type.NUMBER, 1)


def asked(reader: Reader, answer: str, usual: str = "") -> tuple[Expression, str]:
    cursor = reader.cursor
    decider = reader.read(Type.ENTITY) if cursor.accept("by") else reader.scope.holder
    prompt = cursor.string("the question") if cursor.accept("asking") else usual
    if prompt:
        reader.vocabulary.prompts.setdefault(prompt, set()).add(answer)
    return decider, prompt


@form("act")
def act(reader: Reader) -> list[Statement]:
    reader.vocabulary.refreshes = True
    decider, prompt = asked(reader, "action")
    if needs_choice := reader.cursor.accept("only"):
        reader.cursor.expect("if", "there", "is", "a", "choice")
    return [Act(span_of(reader), decider, prompt, result_name(reader, Type.TRUTH), needs_choice)]


@form("choose")
def choose(reader: Reader) -> list[Statement]:
    cursor, scope, span = reader.cursor, reader.scope, span_of(reader)
    if cursor.peek().text != "from" and cursor.accept("one"):
        return _choose_branch(reader)
    refuse_children(cursor.line)
    statements: list[Statement] = []
    several = cursor.token.kind is TokenKind.NUMBER or cursor.peek().text != "from"
    fewest: Expression = _ONE
    most: Expression = _ONE
    if several and cursor.accept("any"):
        fewest, most = _NONE, Literal(Type.NUMBER, limits.LARGEST_NUMBER)
    elif several and cursor.accept("up", "to"):
        fewest, most = _NONE, reader.read(Type.NUMBER, "count")
    elif several:
        fewest = most = once(reader, reader.read(Type.NUMBER, "count"), statements)
    name = cursor.word("a name for what is chosen")
    cursor.expect("from")
    start = cursor.position
    group = reader.anything("lowest")
    if group.type is Type.NUMBER and not several:
        cursor.expect("to")
        highest = reader.read(Type.NUMBER, "highest")
        decider, prompt = asked(reader, "number")
        return [
            ChooseNumber(span, decider, prompt, scope.declare(name, Type.NUMBER), group, highest)
        ]
    if not group.type.is_plural:
        message = f"a group is needed here, but this is {group.type.value}"
        raise problem("wrong-type", message, cursor.span_from(start), "name a pile or a selector")
    if not several and cursor.accept("optionally"):
        fewest = _NONE
    blindly = cursor.accept("blindly")
    decider, prompt = asked(reader, "group" if several else "one")
    chosen = (
        scope.declare(name, group_type(group))
        if several
        else scope.variable("chosen", group_type(group))
    )
    terms = (group, fewest, most, blindly, not several)
    statements.append(ChooseMembers(span, decider, prompt, chosen, *terms))
    if not several:
        first = Summary(member_type(group), "first", chosen)
        statements.append(Let(span, scope.declare(name, first.type), first))
    return statements


def _choose_branch(reader: Reader) -> list[Statement]:
    decider, prompt = asked(reader, "one")
    reader.cursor.finish()
    branches: list[Branch] = []
    for line in children_of(reader.cursor.line):
        with reader.vocabulary.report:
            option = Reader(reader.vocabulary, reader.scope, Cursor(line))
            option.cursor.expect("option")
            label = option.cursor.string("the option's text")
            if any(branch.label == label for branch in branches):
                raise problem("duplicate", "two options have this text", line.span, "reword one")
            reader.vocabulary.labels.add(label)
            pure = option.inside(reader.scope.without_chance("options are listed more than once"))
            condition = pure.read(Type.TRUTH) if option.cursor.accept("if") else None
            option.cursor.finish(["if"])
            body = body_of(option) if line.children else []
            branches.append(Branch(condition, body, label, line.span))
    return [ChooseBranch(span_of(reader), decider, prompt, branches)]
