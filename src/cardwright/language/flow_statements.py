"""Statements that steer: names, loops, events, and the end of the game."""

from cardwright.language.blocks import (
    body_of,
    for_each_of,
    form,
    once,
    result_name,
    span_of,
    subjects,
)
from cardwright.language.coercion import NOBODY, member_type
from cardwright.language.cursor import refuse_repeat
from cardwright.language.diagnostics import Problem, problem, suggestion
from cardwright.language.expression_nodes import Expression, Literal, Only, Operation, Variable
from cardwright.language.lexer import Token
from cardwright.language.model import Event, Type
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope
from cardwright.language.statement_nodes import (
    Cancel,
    Count,
    EndGame,
    ForEach,
    Let,
    Raise,
    Refresh,
    Repeat,
    Resolve,
    Statement,
    Stop,
    StopRepeating,
    Together,
    While,
)

#: They are in the log, but no rule raises them or listens for them.
LOG_ONLY = ("Triggered", "Resolved")


def _loop_scope(reader: Reader) -> Scope:
    scope = reader.scope.inner()
    scope.in_loop = True
    return scope


@form("let")
def let(reader: Reader) -> list[Statement]:
    name = reader.cursor.word("a name")
    reader.cursor.expect("=")
    value = reader.anything(name.text, whole_condition=True)
    return [Let(span_of(reader), reader.scope.declare(name, value.type), value)]


@form("as")
def as_someone(reader: Reader) -> list[Statement]:
    someone = reader.read(Type.ENTITY)
    scope = reader.scope.inner()
    scope.me, scope.keeper = scope.bind("self", Type.ENTITY), None
    return [Let(span_of(reader), scope.me, someone), *body_of(reader, scope)]


@form("repeat")
def repeat(reader: Reader) -> list[Statement]:
    if reader.cursor.accept("forever"):
        return [
            While(span_of(reader), Literal(Type.TRUTH, 1), body_of(reader, _loop_scope(reader)))
        ]
    count = reader.read(Type.NUMBER, "times")
    return [Repeat(span_of(reader), count, body_of(reader, _loop_scope(reader)))]


@form("while")
def while_loop(reader: Reader) -> list[Statement]:
    condition = reader.read(Type.TRUTH)
    return [While(span_of(reader), condition, body_of(reader, _loop_scope(reader)))]


@form("for")
def for_each(reader: Reader) -> list[Statement]:
    reader.cursor.expect("each")
    name = reader.cursor.word("a name for each member")
    if reader.cursor.accept("from"):
        return _count(reader, name)
    reader.cursor.expect("in")
    group = reader.plural()
    scope = _loop_scope(reader)
    member = scope.declare(name, member_type(group))
    return [ForEach(span_of(reader), member, group, body_of(reader, scope))]


def _count(reader: Reader, name: Token) -> list[Statement]:
    """`for each NAME from N to N`"""
    span, scope = span_of(reader), _loop_scope(reader)
    before: list[Statement] = []
    lowest = once(reader, reader.read(Type.NUMBER, "lowest"), before)
    reader.cursor.expect("to")
    highest = once(reader, reader.read(Type.NUMBER, "highest"), before)
    apart = Operation(Type.NUMBER, "-", highest, lowest)
    times = Operation(Type.NUMBER, "+", apart, Literal(Type.NUMBER, 1))
    rounds = scope.variable("rounds", Type.NUMBER)
    number = Let(
        span, scope.declare(name, Type.NUMBER), Operation(Type.NUMBER, "+", lowest, rounds)
    )
    return [*before, Count(span, times, [number, *body_of(reader, scope)], rounds, lowest, highest)]


@form("together")
def together(reader: Reader) -> list[Statement]:
    return [Together(span_of(reader), body_of(reader))]


@form("stop")
def stop(reader: Reader) -> list[Statement]:
    if not reader.cursor.accept("repeating"):
        return [Stop(span_of(reader))]
    if not reader.scope.in_loop:
        hint = "plain `stop` leaves the whole rule"
        raise problem("misplaced", "there is no loop to stop", span_of(reader), hint)
    return [StopRepeating(span_of(reader))]


@form("result")
def result(reader: Reader) -> list[Statement]:
    if not reader.scope.result:
        hint = "end the verb's first line with `gives entity`, `gives number` or the like"
        raise problem("misplaced", "there is no result to give here", span_of(reader), hint)
    return [Stop(span_of(reader), reader.read(reader.scope.result))]


@form("cancel")
def cancel(reader: Reader) -> list[Statement]:
    if not reader.scope.can_change_event:
        hint = "an event can be cancelled under `before`, or in its own body"
        raise problem("misplaced", "there is no event to cancel here", span_of(reader), hint)
    return [Cancel(span_of(reader))]


def ordinary_event(reader: Reader) -> Event:
    token = reader.cursor.token
    event = reader.declared(reader.catalogue.events, "event")
    if event.name in LOG_ONLY:
        message = f"`{event.name}` is only an entry in the log"
        raise problem("misplaced", message, token.span, "declare an event of your own")
    return event


@form("raise")
def raise_event(reader: Reader) -> list[Statement]:
    cursor, span = reader.cursor, span_of(reader)
    event = ordinary_event(reader)
    if event.name == "Acted" or event.reports_change:
        hint = "declare an event of your own"
        raise problem("misplaced", f"only the engine raises `{event.name}`", span, hint)
    subject = subjects(reader) if cursor.accept("of") else None
    source = reader.read(Type.ENTITY) if cursor.accept("by") else NOBODY
    values = [source, *_payload(reader, event)]
    if subject is None or subject.type is Type.ENTITY:
        into = result_name(reader, Type.TRUTH)
        return [Raise(span, event, [subject or NOBODY, *values], subject is not None, into)]
    before: list[Statement] = []
    values = [once(reader, value, before) for value in values]
    return before + for_each_of(reader, subject, lambda it: Raise(span, event, [it, *values], True))


def _payload(reader: Reader, event: Event) -> list[Expression]:
    cursor = reader.cursor
    fields = {variable.name: variable for variable in event.payload[2:]}
    given: dict[Variable, Expression] = {}
    more = cursor.accept("with")
    while more:
        name = cursor.word("one of the event's fields")
        if name.text not in fields:
            message = f"`{event.name}` has no field `{name.text}`"
            hint = (
                suggestion(name.text, fields) or "it has a subject (`of`) and a source (`by`) only"
            )
            raise problem("unknown-name", message, name.span, hint)
        refuse_repeat(name, [variable.name for variable in given])
        cursor.expect("=")
        given[fields[name.text]] = reader.read(fields[name.text].type, name.text)
        more = cursor.accept(",")
    if missing := [name for name, variable in fields.items() if variable not in given]:
        raise cursor.expected(f"`{missing[0]}`", f"add `with {missing[0]} = ...`")
    return [given[variable] for variable in fields.values()]


@form("deal")
def deal(reader: Reader) -> list[Statement]:
    span = span_of(reader)
    if not reader.catalogue.damage_pool:
        if "deal" in reader.vocabulary.broken:
            raise Problem
        hint = "name it at the top level, as in `damage Health`"
        raise problem("misplaced", "no pool has been named for damage to come off", span, hint)
    before: list[Statement] = []
    amount = once(reader, reader.read(Type.NUMBER, "damage"), before)
    reader.cursor.expect("to")
    victims = subjects(reader)
    source = NOBODY if reader.cursor.accept("sourceless") else reader.scope.me
    damaged = reader.catalogue.events["Damaged"]
    hits = for_each_of(reader, victims, lambda it: Raise(span, damaged, [it, source, amount], True))
    return [*before, *(hits if victims.type is Type.ENTITY else [Together(span, hits)])]


@form("resolve")
def resolve(reader: Reader) -> list[Statement]:
    cursor, moments = reader.cursor, reader.catalogue.moments
    if cursor.peek().text == "of" and cursor.token.text not in ("first", "last", "random"):
        moment = reader.declared(moments, "moment")
        cursor.expect("of")
        reader.vocabulary.resolves_start |= moment.name == "start"
    elif "play" in moments:
        moment = moments["play"]
    else:
        raise cursor.expected(
            "a moment", "write `resolve MOMENT of CARD`, or declare `moment play`"
        )
    cards = subjects(reader)
    before: list[Statement] = []
    target = once(reader, reader.read(Type.ENTITY), before) if cursor.accept("at") else NOBODY
    span = span_of(reader)
    return before + for_each_of(reader, cards, lambda card: Resolve(span, card, moment, target))


@form("refresh")
def refresh(reader: Reader) -> list[Statement]:
    reader.vocabulary.refreshes = True
    return [Refresh(span_of(reader), automatic=False)]


@form("end")
def end_game(reader: Reader) -> list[Statement]:
    if reader.cursor.done or reader.cursor.token.text in ("if", "for", "while", "repeat"):
        raise reader.cursor.expected(
            "`game`", "a block needs no `end`: it ends with its indentation"
        )
    reader.cursor.expect("game")
    if reader.cursor.accept("drawn"):
        return [EndGame(span_of(reader), Only(Type.GROUP, NOBODY))]
    if not reader.cursor.accept("won", "by"):
        nobody = "a game that all have lost has no winners: write `end game drawn`"
        hint = nobody if reader.cursor.token.text == "lost" else ""
        raise reader.cursor.expected("`won by` or `drawn`", hint)
    return [EndGame(span_of(reader), reader.read(Type.GROUP))]
