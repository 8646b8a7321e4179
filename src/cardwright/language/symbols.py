"""Symbols, such as `{2}{W}`: a short way to write several numbers and tags at once."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from cardwright.language import limits
from cardwright.language.cursor import Cursor
from cardwright.language.diagnostics import problem, suggestion
from cardwright.language.expression_nodes import KindValue
from cardwright.language.lexer import Token, TokenKind
from cardwright.language.model import Archetype, Field, Tag, Type

if TYPE_CHECKING:
    from cardwright.language.declarations import Declarer
    from cardwright.language.reader import Reader

_ONE_SYMBOL = re.compile(r"\{[^{}]+\}")
_ANY_NUMBER = "{number}"


def declare(declarer: Declarer, cursor: Cursor) -> None:
    """`symbol {NAME} = (FIELD N | TAG), ...`"""
    name = cursor.take()
    if name.kind is not TokenKind.SYMBOLS or not _ONE_SYMBOL.fullmatch(name.text):
        raise problem("syntax", "a symbol is one name in braces", name.span, "write it as `{W}`")
    declarer.claim("symbol", name)
    cursor.expect("=")
    meaning = declarer.vocabulary.symbols[name.text] = {}

    def link() -> None:
        reader, catalogue = declarer.reader(cursor), declarer.catalogue
        numbers = {it.name: it for it in catalogue.fields.values() if it.role != "link"}
        known: dict[str, Field | Tag] = {**catalogue.tags, **numbers}
        while not meaning or cursor.accept(","):
            named = reader.declared(known, "field or tag")
            meaning[named] = 1 if isinstance(named, Tag) else cursor.whole_number()
        cursor.finish()

    declarer.links.append(link)


def kind_of(reader: Reader, token: Token) -> KindValue:
    """A printed card with the symbols' tags, and the sums of their numbers."""
    kinds = reader.catalogue.symbol_kinds
    if token.text not in kinds:
        if reader.scope.in_play:
            message = f"a play can only use symbols as the rules do, and none has `{token.text}`"
            raise problem("misplaced", message, token.span, "use one symbol at a time")
        kind = Archetype(token.text, token.span, token.text)
        totals: dict[Field, int] = {}
        for symbol in _ONE_SYMBOL.findall(token.text):
            meaning, times = _meaning(reader, symbol, token)
            for named, amount in meaning.items():
                if isinstance(named, Field):
                    totals[named] = totals.get(named, 0) + amount * times
                elif named not in kind.tags:
                    kind.tags.append(named)
        if any(abs(total) > limits.LARGEST_NUMBER for total in totals.values()):
            hint = f"numbers go up to {limits.LARGEST_NUMBER:,}"
            raise problem("limit", "this number is too large", token.span, hint)
        kind.bases.update(totals)
        kinds[token.text] = kind
    return KindValue(Type.KIND, kinds[token.text])


def _meaning(reader: Reader, symbol: str, token: Token) -> tuple[dict[Field | Tag, int], int]:
    symbols = reader.vocabulary.symbols
    if symbol in symbols:
        return symbols[symbol], 1
    if re.fullmatch(r"\{[0-9]{1,12}\}", symbol) and _ANY_NUMBER in symbols:
        return symbols[_ANY_NUMBER], int(symbol[1:-1])
    hint = suggestion(symbol, symbols) or f"declare it with `symbol {symbol} = ...`"
    raise problem("unknown-name", f"unknown symbol `{symbol}`", token.span, hint)
