"""Using the words that a pack defines: matching a line against patterns with slots."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from cardwright.language import limits
from cardwright.language.coercion import coerce
from cardwright.language.cursor import Cursor
from cardwright.language.diagnostics import Problem, Span, problem
from cardwright.language.expression_nodes import Expression, Use, Variable
from cardwright.language.model import Slot, Type
from cardwright.language.scope import Scope
from cardwright.language.vocabulary import Phrase

if TYPE_CHECKING:
    from cardwright.language.reader import Reader

Result = TypeVar("Result")


def first_that_fits(reader: Reader, attempts: Iterable[Callable[[], Result]]) -> Result:
    """Try each reading from the same place. If all fail, report the one that got furthest."""
    cursor, settings = reader.cursor, reader.catalogue.settings
    start, settings_before = cursor.position, len(settings)
    furthest, best = -1, Problem()
    for attempt in attempts:
        try:
            return attempt()
        except Problem as failure:
            if failure.rules_out_other_readings:
                raise
            _count_reading(cursor)
            if cursor.position > furthest:
                # Its traceback would make a cycle with this frame, for the collector to find.
                furthest, best = cursor.position, failure.with_traceback(None)
            cursor.position = start
            del settings[settings_before:]
    raise best


def _count_reading(cursor: Cursor) -> None:
    cursor.extra_readings += 1
    if cursor.extra_readings > limits.READINGS:
        message = "the phrases in this line, and their defaults, are nested too deep to be read"
        raise problem("limit", message, cursor.line.span, "split it up with `let` or `define`")


def fill(
    reader: Reader, slots: list[Slot], argument: Callable[[Variable], Expression]
) -> list[Expression]:
    arguments: list[Expression] = [reader.scope.me]
    for slot in slots:
        if slot.optional and not reader.cursor.at(slot.words[0]):
            arguments.append(default_of(reader, slot))
            continue
        reader.cursor.expect(*slot.words)
        if slot.variable:
            arguments.append(argument(slot.variable))
    return arguments


def default_of(reader: Reader, slot: Slot) -> Expression:
    """A default is read again at each use, so that `holder` in it is the user's."""
    assert slot.variable
    me = reader.scope.me
    scope = Scope(me, {"self": me}, pure="it is a default", body=reader.scope.body)
    scope.keeper = reader.scope.keeper
    cursor = Cursor(*reader.vocabulary.defaults[slot])
    _count_reading(reader.cursor)
    cursor.extra_readings = reader.cursor.extra_readings
    value = replace(reader.deeper(), scope=scope, cursor=cursor).read(slot.variable.type)
    reader.cursor.extra_readings = cursor.extra_readings
    cursor.expect(")")
    return value


def defined(reader: Reader) -> Expression | None:
    candidates = reader.vocabulary.phrases.get(reader.cursor.token.text)
    if not candidates:
        return None
    return first_that_fits(reader, (partial(_use, reader, phrase) for phrase in candidates))


def _use(reader: Reader, phrase: Phrase) -> Expression:
    span = reader.cursor.token.span

    def argument(parameter: Variable) -> Expression:
        card = reader.printed_card() if parameter.type is Type.KIND else None
        return card or reader.typed(parameter.type, "unary")

    arguments = fill(reader, phrase.slots, argument)
    definition = phrase.read(span)
    return Use(_result_type(definition.value.type), definition, arguments)


def used_on(reader: Reader, phrase: Phrase, subject: Expression, span: Span) -> Expression:
    """An adjective or a property. It can be asked of a printed card too."""
    definition = phrase.read(span)
    if subject.type is not Type.KIND:
        subject = coerce(subject, Type.ENTITY, span)
    return Use(_result_type(definition.value.type), definition, [reader.scope.me, subject])


def _result_type(found: Type) -> Type:
    return Type.GROUP if found is Type.PILE else found


def spelled(slots: list[Slot]) -> str:
    """A pattern as it is shown in messages, and compared for `override`."""
    parts: list[str] = []
    for slot in slots:
        parts += slot.words
        if slot.variable:
            parts.append(f"({slot.variable.type.name.lower()})")
    return " ".join(parts)
