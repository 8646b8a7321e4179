"""Reads a block of statements, one line at a time, carrying on after each bad line."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cardwright.language import habits, phrases
from cardwright.language.coercion import coerce
from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.diagnostics import Diagnostic, Problem, Span, nearest, problem, suggestion
from cardwright.language.expression_nodes import Expression, Variable
from cardwright.language.lexer import Line, TokenKind
from cardwright.language.model import Type, Verb
from cardwright.language.reader import Reader
from cardwright.language.scope import RESERVED, Scope
from cardwright.language.statement_nodes import Branch, ForEach, If, Let, May, Perform, Statement
from cardwright.language.vocabulary import Vocabulary

Form = Callable[[Reader], list[Statement]]

#: The built-in statements, by their first word. A pack's verbs are tried before them.
FORMS: dict[str, Form] = {}
_TAKE_BLOCKS = {"repeat", "while", "for", "together", "as", "give", "choose", "may"}
_MISPLACED = {
    "after": "a trigger goes directly under an archetype, an effect or `give`",
    "before": "a trigger goes directly under an archetype, an effect or `give`",
    "modify": "a modifier goes directly under an archetype or an effect; here, use `give`",
    "target": "`target` goes directly under an ability or an `on ...` line",
    "require": "`require` goes directly under an ability or an `on ...` line",
    "on": "an `on ...` line goes directly under an archetype, an effect or `give`",
    "grants": "`grants` goes directly under an archetype, an effect or `give`",
    "cost": "`cost` goes directly under an ability; here, use `lose`",
    "option": "`option` goes directly under `choose one`",
    "tags": "`tags` goes directly under an archetype or an ability; here, use `mark`",
    "base": "`base` goes directly under an archetype; here, use `set`",
}
_PLAY_WORDS = ("expect", "answer", "force", "tune", "seed", "start", "save", "clear", "players")


def form(*words: str) -> Callable[[Form], Form]:
    """Register a statement. It is called with the cursor after its first word."""

    def register(function: Form) -> Form:
        FORMS.update(dict.fromkeys(words, function))
        return function

    return register


def read_block(vocabulary: Vocabulary, lines: list[Line], scope: Scope) -> list[Statement]:
    statements: list[Statement] = []
    chain: If | None = None
    # After a bad line, there is no telling which `if` an `else` was meant for.
    lost = False
    for above, line in zip([None, *lines], lines, strict=False):
        if above and above.first == "cancel" and scope.can_change_event:
            _report_unreached(vocabulary, line)
        try:
            reader = Reader(vocabulary, scope, Cursor(line))
            if lost and line.first == "else":
                chain = If(line.span, [])
            offer = statements[-1] if above and above.first == "may" and not lost else None
            if isinstance(offer, May) and reader.cursor.accept("else"):
                offer.branches[1] = Branch(None, body_of(reader), "no", line.span)
            elif line.first in ("if", "else"):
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
                vocabulary.report.add(_with_tag_hint(vocabulary, failure.diagnostic))
            lost = True
            _recover(vocabulary, line, scope)
    return statements


def _report_unreached(vocabulary: Vocabulary, line: Line) -> None:
    if "cancel" not in vocabulary.verbs:
        message = "this line never runs, since `cancel` leaves the rule at once"
        vocabulary.report.add(Diagnostic("no-effect", message, line.span, "put `cancel` last"))


def _with_tag_hint(vocabulary: Vocabulary, fault: Diagnostic) -> Diagnostic:
    """A tag in lower case ends its selector early, and then looks like a word too many."""
    written = fault.span.text[fault.span.column - 1 :][: fault.span.length]
    if fault.code != "syntax" or not written.islower() or written in RESERVED:
        return fault
    tag = nearest(written, vocabulary.catalogue.tags, cutoff=0.85)
    return replace(fault, hint=f"did you mean `{tag}`?") if tag else fault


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
    chain.branches.append(Branch(condition, body_of(reader), span=span_of(reader)))


def _statement(reader: Reader) -> list[Statement]:
    line, vocabulary = reader.cursor.line, reader.vocabulary
    verbs = vocabulary.verbs.get(line.first, [])
    attempts = [partial(_perform, reader, verb) for verb in verbs]
    if line.first in FORMS:
        attempts.append(partial(_built_in, reader))
    if not attempts:
        if line.first in vocabulary.broken:
            raise Problem
        raise _no_statement(reader)
    statements = phrases.first_that_fits(reader, attempts)
    if line.first not in _TAKE_BLOCKS:
        refuse_children(line)
    return statements


def _no_statement(reader: Reader) -> Problem:
    line, in_play = reader.cursor.line, reader.scope.in_play
    word, span = line.first, line.tokens[0].span
    hint = _MISPLACED.get(word, "")
    if in_play and word in _PLAY_WORDS:
        hint = "put it directly under the `play`"
    if hint:
        return problem("misplaced", f"`{word}` cannot be used here", span, hint)
    if word == "/":
        return problem("syntax", "a line cannot start with `/`", span, habits.UNEXPECTED[word])
    signs = [token.text for token in line.tokens]
    if "=" in signs and signs[1] in (".", "=", "+", "-"):
        hint = "change a value with `set ... to`, `gain` or `lose`; name a new one with `let`"
        return problem("syntax", "this line does not start with a verb", span, hint)
    if in_play and word in ("assert", "check", "verify"):
        hint = "write `expect`"
    known = [*reader.vocabulary.verbs, *FORMS, "if", "else", *(_PLAY_WORDS if in_play else ())]
    otherwise = f"declare it with `verb {word} ...`, or see the statements in docs/language.md"
    hint = hint or habits.for_first_word(word) or suggestion(word, known, otherwise)
    return problem("unknown-verb", f"unknown verb `{word}`", span, hint)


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
