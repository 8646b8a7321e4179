"""`invariant`: what must be so at every decision, and at the end of the game."""

from dataclasses import replace
from functools import partial

from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.declarations import Declarer
from cardwright.language.diagnostics import problem, suggestion
from cardwright.language.expression_nodes import (
    Expression,
    Literal,
    Node,
    Operation,
    PileOf,
    Players,
    Use,
    Variable,
)
from cardwright.language.lexer import Line, TokenKind
from cardwright.language.messages import as_written, read_message, with_else_lines
from cardwright.language.model import Invariant, Type
from cardwright.language.scope import Scope

_PURE = "checking an invariant changes nothing"
_CLAUSES = ("for", "between")


def declare(declarer: Declarer, cursor: Cursor) -> None:
    """`invariant CONDITION [else "MESSAGE"]`, or a heading over `require` lines."""
    line, name = cursor.line, cursor.token
    is_quoted = name.kind is TokenKind.STRING
    is_heading = cursor.peek().text in _CLAUSES or (is_quoted and not cursor.peek().text)
    has_block = [child.first for child in line.children] not in ([], ["else"])
    if not (has_block or is_heading or declarer.overriding):
        declarer.last["invariant", str(line.span)] = partial(_read_alone, declarer, cursor)
        return
    if name.text in _CLAUSES or not (is_quoted or name.kind is TokenKind.WORD):
        raise cursor.expected("the invariant's name", "give one word, or a sentence in quotes")
    title = cursor.take().unquoted if is_quoted else cursor.take().text
    key = declarer.claim("invariant", name, title)
    declarer.last[key] = partial(_read_block, declarer, title, cursor)


def _read_alone(declarer: Declarer, cursor: Cursor) -> None:
    scope = Scope.fresh().without_chance(_PURE)
    rest = next(iter(cursor.line.children), None)
    declarer.catalogue.invariants.append(_requirement(declarer, scope, cursor, rest, None))


def _read_block(declarer: Declarer, name: str, cursor: Cursor) -> None:
    scope, each = Scope.fresh().without_chance(_PURE), None
    if cursor.accept("for"):
        scope, each = _members(declarer, scope, cursor)
    between_actions = cursor.accept("between")
    if between_actions:
        cursor.expect("actions")
    if not cursor.done:
        hint = "after its name comes `for each GROUP`, `between actions`, or both in that order"
        raise cursor.expected("the end of the line", hint)
    for line, rest in with_else_lines(children_of(cursor.line)):
        with declarer.vocabulary.report:
            inner = Cursor(line)
            if not inner.accept("require"):
                hint = 'write `require CONDITION`, and perhaps `else "MESSAGE"`'
                raise inner.expected("`require`", suggestion(line.first, ["require"], hint))
            refuse_children(line)
            read = _requirement(declarer, scope, inner, rest, each)
            declarer.catalogue.invariants.append(
                replace(read, name=name, between_actions=between_actions)
            )


def _members(
    declarer: Declarer, scope: Scope, cursor: Cursor
) -> tuple[Scope, tuple[Variable, Expression]]:
    """`each NAME in GROUP`, `each player`, or a selector, whose member is `it`."""
    if not cursor.at("each"):
        raise cursor.expected("`each`", "write `for each GROUP`, or `for each NAME in GROUP`")
    reader, word = declarer.reader(cursor, scope), cursor.peek()
    is_new = word.kind is TokenKind.WORD and not reader.is_known(word.text)
    is_named = is_new and cursor.peek(2).text == "in"
    if is_named:
        cursor.expect("each", word.text, "in")
        group = reader.plural()
    elif is_new and word.text == "player":
        cursor.expect("each", word.text)
        group, is_named = Players(Type.GROUP), True
    else:
        group = reader.plural()
    if _reads(group, scope.me):
        hint = "say whose, as in `players.Hand`: an invariant belongs to no player"
        raise problem("misplaced", "this group depends on `holder`", cursor.line.span, hint)
    inner = Scope.fresh().without_chance(_PURE)
    member = inner.variable("it", Type.KIND if group.type is Type.KINDS else Type.ENTITY)
    if is_named:
        inner.names[word.text] = member
    return inner if is_named else inner.about(member, _PURE), (member, group)


def _requirement(
    declarer: Declarer,
    scope: Scope,
    cursor: Cursor,
    rest: Line | None,
    each: tuple[Variable, Expression] | None,
) -> Invariant:
    condition = declarer.reader(cursor, scope).read(Type.TRUTH)
    written, message = as_written(cursor), ""
    values: list[Expression] = []
    if rest or not cursor.done:
        message, values = read_message(declarer, scope, cursor, rest)
    if not each and any(_reads(it, scope.me) for it in (condition, *values)):
        each = scope.variable("it", Type.ENTITY), Players(Type.GROUP)
    if not message:
        message, values = _own_words(written, condition, each[0] if each else None)
    return Invariant(cursor.line.span, scope.me, each, condition, message, values)


def _own_words(
    written: str, condition: Expression, member: Variable | None
) -> tuple[str, list[Expression]]:
    """It says whom a condition failed for, and with which numbers."""
    message, values = f"`{written}` does not hold", list[Expression]()
    if member:
        message += " for {0}"
        values.append(member)
    if isinstance(condition, Operation) and condition.left.type is Type.NUMBER:
        message += f": it is {{{len(values)}}}"
        values.append(condition.left)
        if not isinstance(condition.right, Literal):
            message += f", against {{{len(values)}}}"
            values.append(condition.right)
    return message, values


def _reads(node: Node, me: Variable) -> bool:
    """Whether the value depends on who `self` is."""
    if isinstance(node, PileOf) and node.pile.shared:
        return False
    if isinstance(node, Use):
        whose, *arguments = node.arguments
        if any(_reads(it, me) for it in arguments):
            return True
        return _reads(whose, me) and _reads(node.definition.value, node.definition.me)
    return node is me or any(_reads(it, me) for it in node.children())
