"""Reads a block of statements, one line at a time, carrying on after each bad line."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from cardwright.language import phrases
from cardwright.language.coercion import coerce
from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.diagnostics import Problem, Span, problem, suggestion
from cardwright.language.expression_nodes import Expression, Variable
from cardwright.language.lexer import Line, TokenKind
from cardwright.language.model import Type, Verb
from cardwright.language.reader import Reader
from cardwright.language.scope import RESERVED, Scope
from cardwright.language.statement_nodes import Branch, ForEach, If, Let, Perform, Statement
from cardwright.language.vocabulary import Vocabulary

Form = Callable[[Reader], list[Statement]]

#: The built-in statements, by their first word. A pack's verbs are tried before them.
FORMS: dict[str, Form] = {}
_TAKE_BLOCKS = {"repeat", "while", "for", "together", "as", "give", "choose"}
_MISPLACED = {
    "after": "a trigger goes directly under an archetype, an effect or `give`",
    "before": "a trigger goes directly under an archetype, an effect or `give`",
    "modify": "a modifier goes directly under an archetype or an effect; here, use `give`",
    "target": "`target` goes directly under an ability or an `on ...` line",
    "require": "`require` goes directly under an ability or an `on ...` line",
}


def form(*words: str) -> Callable[[Form], Form]:
    """Register a statement. It is called with the cursor after its first word."""

    def register(function: Form) -> Form:
        FORMS.update(dict.fromkeys(words, function))
        return function

    return register


def read_block(vocabulary: Vocabulary, lines: list[Line], scope: Scope) -> list[Statement]:
    statements: list[Statement] = []
    chain: If | None = None
    for line in lines:
        try:
            reader = Reader(vocabulary, scope, Cursor(line))
            if line.first in ("if", "else"):
                previous = chain if line.first == "else" else None
                if line.first == "if":
                    chain = previous = If(line.span, [])
                    statements.append(chain)
                _branch(reader, previous)
            else:
                chain = None
                statements += _statement(reader)
        except Problem as failure:
            if failure.diagnostic:
                vocabulary.report.add(failure.diagnostic)
            _recover(vocabulary, line, scope)
    return statements


def body_of(reader: Reader, scope: Scope | None = None) -> list[Statement]:
    """Finish the line, and read the block under it."""
    reader.cursor.finish()
    lines = children_of(reader.cursor.line)
    return read_block(reader.vocabulary, lines, scope or reader.scope.inner())


def span_of(reader: Reader) -> Span:
    return reader.cursor.line.span


def for_each_of(
    reader: Reader, subject: Expression, build: Callable[[Expression], Statement]
) -> list[Statement]:
    """A statement about one entity, or the same for each member of a group."""
    span = span_of(reader)
    if subject.type is Type.ENTITY:
        return [build(subject)]
    member = reader.scope.variable("member", Type.ENTITY)
    return [ForEach(span, member, coerce(subject, Type.GROUP, span), [build(member)])]


def subjects(reader: Reader) -> Expression:
    """One entity, or a group of them."""
    start = reader.cursor.position
    value = reader.anything()
    if value.type is Type.ENTITY:
        return value
    return coerce(value, Type.GROUP, reader.cursor.span_from(start))


def once(reader: Reader, value: Expression, before: list[Statement]) -> Expression:
    """Work a value out now, so that a loop over a group does not do so for each member."""
    if not any(value.children()) or value.type.is_plural:
        return value
    variable = reader.scope.variable("value", value.type)
    before.append(Let(span_of(reader), variable, value))
    return variable


def result_name(reader: Reader, type: Type) -> Variable | None:
    if not reader.cursor.accept("as"):
        return None
    return reader.scope.declare(reader.cursor.word("a name for the result"), type)


def _branch(reader: Reader, chain: If | None) -> None:
    cursor = reader.cursor
    if chain is None or (chain.branches and chain.branches[-1].condition is None):
        hint = "line it up with its `if`"
        raise problem("indentation", "this `else` follows no `if`", cursor.token.span, hint)
    cursor.accept("else")
    condition = reader.read(Type.TRUTH) if cursor.accept("if") else None
    chain.branches.append(Branch(condition, body_of(reader)))


def _statement(reader: Reader) -> list[Statement]:
    line, vocabulary = reader.cursor.line, reader.vocabulary
    verbs = vocabulary.verbs.get(line.first, [])
    attempts = [partial(_perform, reader, verb) for verb in verbs]
    if line.first in FORMS:
        attempts.append(partial(_built_in, reader))
    if not attempts:
        if line.first in vocabulary.broken:
            raise Problem
        token = line.tokens[0]
        known = [*vocabulary.verbs, *FORMS, "if", "else"]
        hint = _MISPLACED.get(line.first) or suggestion(line.first, known)
        raise problem("unknown-verb", f"unknown verb `{line.first}`", token.span, hint)
    statements = phrases.first_that_fits(reader, attempts)
    if line.first not in _TAKE_BLOCKS:
        refuse_children(line)
    return statements


def _built_in(reader: Reader) -> list[Statement]:
    statements = FORMS[reader.cursor.take().text](reader)
    reader.cursor.finish()
    return statements


def _perform(reader: Reader, verb: Verb) -> list[Statement]:
    """Given a group where it takes one entity, a verb is carried out for each member."""
    groups: list[Expression] = []

    def argument(parameter: Variable) -> Expression:
        if parameter.type is not Type.ENTITY or groups:
            return reader.read(parameter.type, parameter.name)
        value = subjects(reader)
        if value.type is not Type.ENTITY:
            groups.append(value)
        return value

    arguments = phrases.fill(reader, verb.slots, argument)
    into = result_name(reader, verb.result) if verb.result and not groups else None
    reader.cursor.finish(slot.words[0] for slot in verb.slots if slot.optional)
    span = span_of(reader)
    refuse_children(reader.cursor.line)
    if not groups:
        return [Perform(span, verb, arguments, into)]
    before: list[Statement] = []
    arguments = [once(reader, value, before) for value in arguments]

    def for_one(member: Expression) -> Statement:
        return Perform(span, verb, [member if it is groups[0] else it for it in arguments])

    return before + for_each_of(reader, groups[0], for_one)


def _recover(vocabulary: Vocabulary, line: Line, scope: Scope) -> None:
    """Mark what a bad line would have named, so that its uses are no further errors."""
    words = [token.text for token in line.tokens if token.kind is TokenKind.WORD]
    named: list[str] = []
    if line.first in ("let", "make", "choose", "for"):
        fillers = {"each", "any", "up", "to"}
        named += [word for word in words[1:] if word not in fillers][:1]
    if words[-2:-1] == ["as"]:
        named.append(words[-1])
    catalogue = vocabulary.catalogue
    for name in named:
        if name not in RESERVED and name not in catalogue.archetypes:
            scope.names[name] = None
    if line.first not in ("give", "choose", *_MISPLACED) and not line.broken:
        inner = scope.inner()
        inner.in_loop = True
        read_block(vocabulary, line.children, inner)
