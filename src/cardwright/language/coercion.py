"""Where one type may stand for another."""

from cardwright.language.diagnostics import Span, problem
from cardwright.language.expression_nodes import (
    Attribute,
    Expression,
    Literal,
    Only,
    Operation,
    Summary,
)
from cardwright.language.model import Type

NOBODY = Literal(Type.ENTITY, 0)

_HINTS = {
    (Type.NUMBER, Type.TRUTH): "compare it with something, as in `... > 0`",
    (Type.ENTITY, Type.NUMBER): "name one of its numbers, after a dot",
    (Type.GROUP, Type.ENTITY): "pick one with `first of` or `random`, or use `for each`",
    (Type.PILE, Type.ENTITY): "pick one with `first of` or `random`, or use `for each`",
    (Type.KINDS, Type.KIND): "pick one with `first of` or `random`, or use `for each`",
    (Type.KIND, Type.ENTITY): "this is a printed card; `make` one to get an entity",
    (Type.KIND, Type.GROUP): "this is a printed card; write `each` before it for those in play",
    (Type.KINDS, Type.GROUP): "these are printed cards; `make` them to get entities",
    (Type.ENTITY, Type.PILE): "name one of its piles, after a dot",
}
_EXAMPLES = {
    Type.NUMBER: "write a number, a field or a count",
    Type.TRUTH: "write a comparison, or a test with `is`",
    Type.PILE: "name a pile, as in `holder.Hand`",
    Type.KIND: "name a card",
}


def coerce(value: Expression, wanted: Type, span: Span) -> Expression:
    found = value.type
    if found is wanted or (found, wanted) == (Type.PILE, Type.GROUP):
        return value
    if found.is_plural and wanted in (Type.NUMBER, Type.TRUTH):
        return Summary(wanted, "count" if wanted is Type.NUMBER else "any", value)
    if found.is_reference and wanted is Type.TRUTH:
        return Operation(Type.TRUTH, "!=", value, NOBODY)
    if (found, wanted) == (Type.ENTITY, Type.KIND):
        return Attribute(Type.KIND, "kind", value)
    if (found, wanted) in ((Type.ENTITY, Type.GROUP), (Type.KIND, Type.KINDS)):
        return Only(wanted, value)
    hint = _HINTS.get((found, wanted)) or _EXAMPLES.get(wanted, "name an entity, or a selector")
    message = f"{wanted.value} is needed here, but this is {found.value}"
    raise problem("wrong-type", message, span, hint)


def as_plural(value: Expression, span: Span) -> Expression:
    """A group of entities or of kinds, whichever the value is."""
    kinds = value.type in (Type.KIND, Type.KINDS)
    return coerce(value, Type.KINDS if kinds else Type.GROUP, span)


def as_reference(value: Expression, span: Span) -> Expression:
    return value if value.type is Type.KIND else coerce(value, Type.ENTITY, span)


def member_type(group: Expression) -> Type:
    return Type.KIND if group.type is Type.KINDS else Type.ENTITY


def group_type(group: Expression) -> Type:
    """The type of a selection from a group: part of a pile is no longer a pile."""
    return Type.KINDS if group.type is Type.KINDS else Type.GROUP


def common_type(first: Expression, second: Expression) -> Type:
    types = {first.type, second.type}
    if types == {Type.ENTITY, Type.KIND}:
        return Type.KIND
    return Type.NUMBER if first.type.is_plural else first.type
