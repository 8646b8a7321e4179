"""Reads what follows `expect`."""

import contextlib
from collections.abc import Iterable

from cardwright.language.coercion import as_reference
from cardwright.language.cursor import Cursor, children_of, refuse_children, refuse_repeat
from cardwright.language.diagnostics import Problem, problem, suggestion
from cardwright.language.expression_nodes import Expression, Literal, Operation
from cardwright.language.lexer import TokenKind
from cardwright.language.model import Type
from cardwright.language.reader import Reader
from cardwright.scenarios import steps


def read_expectation(reader: Reader) -> steps.Step:
    cursor = reader.cursor
    if cursor.token.text not in reader.scope.names and cursor.accept("log"):
        return _log(reader)
    refuse_children(cursor.line)
    step = _worded(reader) if cursor.token.text not in reader.scope.names else None
    step = step or _condition(reader)
    cursor.finish()
    return step


def _worded(reader: Reader) -> steps.Step | None:
    cursor, line = reader.cursor, reader.cursor.line
    if cursor.accept("done"):
        return steps.ExpectOutcome(line, None)
    if cursor.accept("refused"):
        reasons = {reason: reason for reason in reader.catalogue.reasons}
        return steps.ExpectOutcome(line, "" if cursor.done else reader.declared(reasons, "reason"))
    if cursor.accept("decision", "by"):
        return steps.ExpectDecision(line, reader.read(Type.ENTITY))
    if cursor.accept("no", "decision"):
        return steps.ExpectDecision(line, None)
    if cursor.token.kind is TokenKind.NUMBER and cursor.peek().text in ("option", "options"):
        count = cursor.whole_number()
        cursor.take()
        return steps.ExpectOptionCount(line, count)
    if cursor.accept("option"):
        return steps.ExpectOption(line, read_pick(reader), offered=True)
    if cursor.accept("no", "option"):
        return steps.ExpectOption(line, read_pick(reader), offered=False)
    if cursor.accept("game", "won", "by"):
        return steps.ExpectResult(line, True, reader.read(Type.GROUP))
    if cursor.accept("invariants"):
        return steps.ExpectInvariants(line)
    if cursor.accept("game", "can", "end"):
        return steps.ExpectEnding(line)
    if (cursor.peek().text, cursor.peek(2).text) == ("can", "be"):
        card = reader.typed(Type.KIND, "primary")
        cursor.expect("can", "be", "played")
        pile = reader.declared(reader.catalogue.piles, "pile") if cursor.accept("from") else None
        return steps.ExpectPlayable(line, card, pile.name if pile else None)
    if cursor.accept("game", "drawn") or cursor.accept("game", "lost"):
        return steps.ExpectResult(line, True)
    return steps.ExpectResult(line, False) if cursor.accept("game", "goes", "on") else None


def _condition(reader: Reader) -> steps.ExpectTrue:
    cursor = reader.cursor
    start = cursor.position
    condition = reader.read(Type.TRUTH)
    end, cursor.position = cursor.position, start
    topics: list[tuple[str, steps.Code]] = []
    with contextlib.suppress(Problem):
        while cursor.position == start or cursor.accept_one_of(("and", "or")):
            part = cursor.position
            topics.append(_topic(reader))
            cursor.position = part
            reader.negation()
    cursor.position = end
    compared = condition.right if isinstance(condition, Operation) else None
    compared = None if isinstance(compared, Literal) else compared
    return steps.ExpectTrue(cursor.line, condition, topics, compared)


def _topic(reader: Reader) -> tuple[str, Expression]:
    """The value that a comparison starts with; or all of it, if that value tells nothing."""
    cursor = reader.cursor
    cursor.accept_one_of(("no", "not"))
    start = cursor.position
    value = reader.anything()
    if cursor.token.text in ("sees", "has"):
        cursor.position = start
        value = reader.comparison()
    return cursor.text_from(start), value


def read_pick(reader: Reader) -> steps.Pick:
    cursor = reader.cursor
    if cursor.token.kind is TokenKind.STRING:
        return cursor.take().unquoted
    if cursor.accept("done"):
        return None
    if cursor.accept("first", "option"):
        return 0
    if cursor.accept("last", "option"):
        return -1
    start = cursor.position
    value = reader.anything()
    return value if value.type is Type.NUMBER else as_reference(value, cursor.span_from(start))


def _log(reader: Reader) -> steps.ExpectLog:
    cursor, line, events = reader.cursor, reader.cursor.line, reader.catalogue.events
    only: list[str] = []
    if cursor.accept("of"):
        only.append(reader.declared(events, "event").name)
        while cursor.token.text in events:
            only.append(reader.declared(events, "event").name)
    if cursor.accept("is", "empty"):
        step = steps.ExpectLog(line, "exactly", [], only)
    elif cursor.accept("has", "every"):
        earlier = _pattern(reader, only)
        cursor.expect("before", "every")
        step = steps.ExpectLog(line, "before", [earlier, _pattern(reader, only)], only)
    elif cursor.accept("has"):
        count = 0 if cursor.accept("no") else cursor.whole_number()
        step = steps.ExpectLog(line, "count", [_pattern(reader, only)], only, count)
    elif test := cursor.accept_one_of(("exactly", "contains")) or cursor.accept("in", "order"):
        step = steps.ExpectLog(line, "in order" if test is True else test, [], only)
        if cursor.done:
            for child in children_of(line):
                with reader.vocabulary.report:
                    refuse_children(child)
                    listed = Reader(reader.vocabulary, reader.scope, Cursor(child))
                    step.patterns.append(_pattern(listed, only))
                    listed.cursor.finish(["of", "by", "with"])
            return step
        step.patterns.append(_pattern(reader, only))
    else:
        raise cursor.expected("`exactly`, `contains`, `in order`, `has` or `is empty`")
    cursor.finish(["of", "by", "with"])
    refuse_children(line)
    return step


def _pattern(reader: Reader, only: list[str]) -> steps.Pattern:
    """`EVENT [of ENTITY] [by ENTITY] [with FIELD = VALUE, ...]`"""
    cursor, catalogue = reader.cursor, reader.catalogue
    start = cursor.position
    event = reader.declared(catalogue.events, "event")
    if only and event.name not in only:
        message = f"`{event.name}` is left out of this log, so it would never be found"
        raise problem("no-effect", message, cursor.span_from(start), "add it after `log of`")
    values: dict[str, steps.Code | str] = {}

    def reference() -> Expression:
        opening = cursor.position
        return as_reference(reader.anything(), cursor.span_from(opening))

    for word, name in (("of", "subject"), ("by", "source")):
        if cursor.accept(word):
            values[name] = reference()
    fields = {variable.name: variable.type for variable in event.payload[2:]}
    named: dict[str, Iterable[str]] = {
        "trigger": catalogue.events,
        "moment": catalogue.moments,
        "ability": catalogue.abilities,
    }
    more = cursor.accept("with")
    while more:
        field = cursor.word("one of the event's fields")
        if field.text not in fields:
            message = f"`{event.name}` has no field `{field.text}`"
            hint = suggestion(field.text, fields) or "it has only `of` and `by`"
            raise problem("unknown-name", message, field.span, hint)
        refuse_repeat(field, values)
        cursor.expect("=")
        type = fields[field.text]
        if type in (Type.OCCASION, Type.ABILITY):
            values[field.text] = reader.declared({it: it for it in named[field.text]}, field.text)
        else:
            values[field.text] = reference() if type.is_reference else reader.read(type)
        more = cursor.accept(",")
    return steps.Pattern(cursor.text_from(start), event.name, values)
