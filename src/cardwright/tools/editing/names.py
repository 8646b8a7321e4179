"""Finds what a file declares from its tokens alone, so that it works on text with errors in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from cardwright.language.archetypes import title_of
from cardwright.language.diagnostics import Diagnostic, Problem, Report, Span
from cardwright.language.lexer import Line, Token, TokenKind
from cardwright.language.sources import Source
from cardwright.language.titles import titled
from cardwright.tools.editing import words
from cardwright.tools.editing.formatting import tree_of

#: One line of these may declare several names.
_SEVERAL = "pile stat pool counter link relation stream moment event".split()
_RENAMED = {"tags": "tag", "layers": "layer", "archetype": "card", "define": "definition"}
_SINGLE = ("archetype", "effect", "ability", "option", "verb", "strategy", "symbol")
_FLAGS = {*words.CONNECTIVES, "active"}
_ALONE = ("is", "it", ".")


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    #: Such as "card", "pile" or "local".
    sort: str
    span: Span
    #: The comment above its declaration.
    about: str = ""
    #: A card's printed name.
    title: str = ""
    overrides: bool = False


class _Unheard(Report):
    def add(self, diagnostic: Diagnostic) -> None:
        """The checker reports these."""


class Outline:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.texts = source.lines()
        self.tree = tree_of(source, _Unheard())
        self.names = [name for line in self.tree for name in self._declared(line)]

    def lines_to(self, number: int) -> list[Line]:
        """The last line that starts at or above this one, after those whose blocks it is in."""
        found: list[Line] = []
        lines = self.tree
        while above := _above(lines, number):
            found.append(above[-1])
            lines = above[-1].children
        return found

    def token_at(self, number: int, column: int) -> tuple[Line, int] | None:
        """A cursor just after a word is still on it."""
        for line in self.lines_to(number)[-1:]:
            for index, token in reversed(list(enumerate(line.tokens))):
                is_name = token.kind in (TokenKind.WORD, TokenKind.STRING, TokenKind.SYMBOLS)
                if (
                    is_name
                    and token.line == number
                    and 0 <= column - token.column <= len(token.text)
                ):
                    return line, index
        return None

    def locals_at(self, number: int, column: int) -> list[Name]:
        """The nearest comes first. The column tells which blocks a blank line is in."""
        around = self.lines_to(number)
        tokens: list[Token] = []
        if around and around[0].first == "play":
            setups = (it for line in self.tree if line.first == "setup" for it in line.children)
            tokens += (name for line in setups for name in _bound_below(line))
        for line in around:
            if line.tokens[-1].line < number and line.tokens[0].column >= column:
                break
            tokens += _bound_inside(line, line is around[0])
            tokens += (name for it in _above(line.children, number) for name in _bound_below(it))
        return [Name(it.text, "local", it.span) for it in reversed(tokens)]

    def _declared(self, line: Line) -> Iterator[Name]:
        overrides = line.first == "override"
        keyword, *rest = line.tokens[overrides:]
        for token, sort in _named(keyword.text, rest):
            if token.kind in (TokenKind.WORD, TokenKind.SYMBOLS):
                title = _title(line, token) if sort == "card" else ""
                yield Name(token.text, sort, token.span, self._about(keyword), title, overrides)

    def _about(self, keyword: Token) -> str:
        above = (self.texts[row] for row in range(keyword.line - 2, -1, -1))
        comments = list(takewhile(lambda text: text.startswith("#"), above))
        return "\n".join(text.lstrip("#").strip() for text in reversed(comments))


def _above(lines: list[Line], number: int) -> list[Line]:
    return list(takewhile(lambda line: line.tokens[0].line <= number, lines))


def _title(line: Line, name: Token) -> str:
    try:
        title = title_of(line)
    except Problem:
        title = None
    return title.unquoted if title else titled(name.text)


def _named(keyword: str, rest: list[Token]) -> Iterator[tuple[Token, str]]:
    sort = _RENAMED.get(keyword, keyword)
    if keyword in (*_SEVERAL, "tags", "layers"):
        for token in rest:
            if token.text in _FLAGS or not (token.kind is TokenKind.WORD or token.text == ","):
                break
            yield token, sort
        yield from ((it, "family") for it in _after("are", rest))
        yield from ((it, "event") for it in _after("raises", rest))
    elif keyword in _SINGLE:
        yield rest[0], sort
    elif keyword == "template":
        yield from ((it, sort) for it in rest[1:2])
    elif keyword == "define":
        yield next(it for it in rest if it.text not in _ALONE), sort


def _after(word: str, tokens: list[Token]) -> list[Token]:
    return [token for before, token in pairwise(tokens) if before.text == word]


def _words(tokens: list[Token]) -> list[Token]:
    return [it for it in tokens if it.kind is TokenKind.WORD]


def _bound_inside(line: Line, is_top: bool) -> list[Token]:
    """The names that a line gives to its own block."""
    if line.first == "for":
        return _words(line.tokens[2:3])
    if not is_top:
        return []
    if "template" in (line.first, line.tokens[1].text):
        heading = list(takewhile(lambda it: it.text != "from", line.tokens))
        named = _after("(", heading) + _after(",", heading)
    else:
        named = [token for token, colon in pairwise(line.tokens) if colon.text == ":"]
    return _words(named)


def _bound_below(line: Line) -> list[Token]:
    """The names that a line gives to the rest of the block that it is in."""
    tokens = line.tokens
    if line.first == "let":
        return _words(tokens[1:2])
    if line.first == "choose":
        named = [token for token, word in pairwise(tokens[1:]) if word.text == "from"]
        return _words(named[:1])
    if line.first == "make" and len(tokens) > 3:
        names_card = tokens[2].kind in (TokenKind.WORD, TokenKind.STRING)
        is_named = names_card and tokens[2].text not in ("in", "with", "of")
        return _words(tokens[1:2]) if is_named else []
    if len(tokens) > 3 and tokens[-3].text == "as":
        return [] if line.first in ("give", "modify", "reset", "recast") else _words(tokens[-2:])
    return []
