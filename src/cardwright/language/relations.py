"""Conditions that relate an entity to something: `has`, `sees`, `shares` and `can`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardwright.language import selectors
from cardwright.language.coercion import as_reference, coerce
from cardwright.language.diagnostics import Span
from cardwright.language.expression_nodes import (
    CanAnnounce,
    Expression,
    HasFamily,
    HasRule,
    Related,
    Sees,
)
from cardwright.language.model import Effect, Moment, Type

if TYPE_CHECKING:
    from cardwright.language.reader import Reader

WORDS = ("has", "sees", "shares", "can")


def relating(reader: Reader, word: str, left: Expression, span: Span) -> Expression:
    cursor, catalogue = reader.cursor, reader.catalogue
    if word == "sees":
        viewer = coerce(left, Type.ENTITY, span)
        return Sees(Type.TRUTH, viewer, reader.typed(Type.ENTITY, "value"))
    subject = as_reference(left, span)
    if word == "can":
        cursor.expect("announce")
        return CanAnnounce(Type.TRUTH, subject, selectors.announced_moment(reader))
    if word == "shares":
        family = reader.declared(catalogue.families, "family")
        cursor.expect("with")
        start = cursor.position
        other = as_reference(reader.value(), cursor.span_from(start))
        return HasFamily(Type.TRUTH, [subject, other], family)
    if (relation := catalogue.fields.get(reader.upcoming())) and relation.is_relation:
        cursor.take()
        cursor.expect("from")
        return Related(Type.TRUTH, subject, relation, reader.typed(Type.ENTITY, "value"))
    rules: dict[str, Effect | Moment] = {**catalogue.moments, **reader.vocabulary.effects}
    return HasRule(Type.TRUTH, subject, reader.declared(rules, "effect"))
