"""What a name means where it stands alone in an expression."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardwright.language import phrases
from cardwright.language.coercion import NOBODY
from cardwright.language.diagnostics import Problem, problem, suggestion
from cardwright.language.expression_nodes import (
    Attribute,
    Expression,
    GameValue,
    KindValue,
    Literal,
    PileOf,
    SettingValue,
)
from cardwright.language.lexer import Token, TokenKind
from cardwright.language.model import Setting, Type
from cardwright.language.scope import RESERVED

if TYPE_CHECKING:
    from cardwright.language.reader import Reader

ATTRIBUTES = {
    "holder": Type.ENTITY,
    "container": Type.ENTITY,
    "kind": Type.KIND,
    "seat": Type.NUMBER,
    "age": Type.NUMBER,
    "position": Type.NUMBER,
    "left": Type.ENTITY,
    "right": Type.ENTITY,
    "next": Type.ENTITY,
    "previous": Type.ENTITY,
}
GAME_VALUES = {"game": Type.ENTITY, "active": Type.ENTITY, "turn": Type.NUMBER}
CONSTANTS = {"yes": Literal(Type.TRUTH, 1), "no": Literal(Type.TRUTH, 0), "none": NOBODY}
_WHERE = {
    "target": "add a `target ...` line above, which says what may be aimed at",
    "it": "`it` is an event's subject, or the member being tested after `where`",
    "actor": "`actor` is whoever uses an ability; elsewhere, use `holder`",
    "source": "`source` belongs to abilities and effects; here, use `self`",
}


def named(reader: Reader, name: Token) -> Expression:
    catalogue, scope, text = reader.catalogue, reader.scope, name.text
    if text == "holder":
        return scope.holder
    if text == "event":
        return _payload(reader, name)
    if text in CONSTANTS:
        return CONSTANTS[text]
    if text in GAME_VALUES:
        return GameValue(GAME_VALUES[text], text)
    if option := reader.vocabulary.options.get(text):
        return _option(reader, option, name)
    if pile := catalogue.piles.get(text):
        if scope.implied and not pile.shared:
            raise _whose(name, "it")
        return PileOf(Type.PILE, scope.holder, pile)
    if field := catalogue.fields.get(text):
        if field.per == "game" or (field.per == "player" and not scope.implied):
            return reader.field_of(field, scope.holder)
        if field.per == "entity" and scope.implied:
            return reader.field_of(field, scope.implied)
        raise _whose(name, "it" if scope.implied else "self")
    if text in ATTRIBUTES and scope.implied:
        return Attribute(ATTRIBUTES[text], text, scope.implied)
    if (defined := reader.vocabulary.properties.get(text)) and scope.implied:
        return phrases.used_on(reader, defined, scope.implied, name.span)
    if card := reader.vocabulary.card(name):
        return KindValue(Type.KIND, card)
    if defined:
        raise _whose(name, "self")
    if name.kind is TokenKind.STRING:
        titles = [card.title for card in catalogue.archetypes.values()]
        raise reader.vocabulary.unknown(name, "card", titles)
    if text in ("target", "it", "actor", "source"):
        raise problem("unknown-name", f"there is no `{text}` here", name.span, _WHERE[text])
    if scope.in_play and text.startswith("player") and text[6:].isdigit():
        hint = "seats count from `player0`; a `players` line in the game or the play adds more"
        raise problem("unknown-name", f"there is no `{text}` at this table", name.span, hint)
    if text in RESERVED:
        message = f"expected a value, but found `{text}`"
        raise problem("syntax", message, name.span, "put a value before it")
    raise reader.vocabulary.unknown(name, "name", reader.known_names())


def _option(reader: Reader, option: Setting, name: Token) -> Expression:
    if option.choices == ("off", "on"):
        return SettingValue(Type.TRUTH, option)
    if option.choices and not reader.cursor.at("is"):
        hint = f"test it, as in `{name.text} is {option.choices[0]}`"
        raise problem("wrong-type", f"`{name.text}` has named values", name.span, hint)
    return SettingValue(Type.NUMBER, option)


def _payload(reader: Reader, word: Token) -> Expression:
    if not reader.scope.payload:
        hint = "`event` can be used under `after`, `before` and `event`"
        raise problem("unknown-name", "there is no event here", word.span, hint)
    reader.cursor.expect(".")
    name = reader.cursor.word("one of the event's fields")
    fields = {variable.name: variable for variable in reader.scope.payload}
    if name.text not in fields:
        message = f"this event has no `{name.text}`"
        raise problem("unknown-name", message, name.span, suggestion(name.text, fields))
    return fields[name.text]


def _whose(name: Token, likely: str) -> Problem:
    hint = f"write `{likely}.{name.text}` or `holder.{name.text}`"
    return problem("wrong-type", f"whose `{name.text}` is meant?", name.span, hint)
