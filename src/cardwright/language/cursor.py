"""A place in one line's tokens."""

from collections.abc import Container, Iterable

from cardwright.language import habits
from cardwright.language.diagnostics import Problem, Span, problem, suggestion
from cardwright.language.lexer import Line, Token, TokenKind


class Cursor:
    def __init__(self, line: Line, position: int = 0) -> None:
        if line.broken:
            raise Problem
        self.line = line
        self.tokens = line.tokens
        self.position = position
        self.extra_readings = 0

    @property
    def token(self) -> Token:
        return self.tokens[self.position]

    @property
    def done(self) -> bool:
        return self.position == len(self.tokens) - 1

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.tokens[self.position]
        if token.kind is not TokenKind.END:
            self.position += 1
        return token

    def at(self, *words: str) -> bool:
        """Whether these words come next, in this order."""
        if self.tokens[self.position].text != words[0]:
            return False
        return len(words) == 1 or all(self.peek(n).text == it for n, it in enumerate(words))

    def accept(self, *words: str) -> bool:
        # The first test saves a call, in the commonest step of all.
        if self.tokens[self.position].text != words[0] or not self.at(*words):
            return False
        self.position += len(words)
        return True

    def accept_one_of(self, words: Iterable[str]) -> str | None:
        return self.take().text if self.token.text in words else None

    def expect(self, *words: str) -> None:
        for word in words:
            if not self.accept(word):
                found = self.token.text
                mend = f"leave out `{found}`" if self.peek().text == word else f"add `{word}`"
                raise self.expected(f"`{word}`", suggestion(found, [word], mend))

    def word(self, what: str) -> Token:
        if self.token.kind is not TokenKind.WORD:
            raise self.expected(what)
        return self.take()

    def string(self, what: str) -> str:
        if self.token.kind is not TokenKind.STRING:
            raise self.expected(f"{what} in double quotes", 'write it as `"..."`')
        return self.take().unquoted

    def whole_number(self) -> int:
        sign = -1 if self.accept("-") else 1
        if self.token.kind is not TokenKind.NUMBER:
            raise self.expected("a whole number")
        return sign * int(self.take().text)

    def finish(self, possible: Iterable[str] = ()) -> None:
        if not self.done:
            text = self.token.text
            usual = "the line is complete without it; remove the rest, or give it a line of its own"
            hint = habits.UNEXPECTED.get(text) or suggestion(text, possible, usual)
            raise problem("syntax", f"unexpected `{text}`", self.token.span, hint)

    def expected(self, what: str, hint: str = "") -> Problem:
        found = "the end of the line" if self.done else f"`{self.token.text}`"
        if self.token.text in (":", "=") and self.peek().kind is not TokenKind.END:
            mend = f"leave out the `{self.token.text}`"
            hint = f"write {what} in its place" if what in ("`:`", "`=`") else mend
        hint = hint or f"put {what} here"
        return problem("syntax", f"expected {what}, but found {found}", self.token.span, hint)

    def span_from(self, start: int) -> Span:
        first, last = self.tokens[start], self.tokens[max(start, self.position - 1)]
        end = last.column + len(last.text) if last.line == first.line else len(first.line_text) + 1
        return Span(first.file, first.line, first.column, end - first.column, first.line_text)

    def text_from(self, start: int) -> str:
        span = self.span_from(start)
        return span.text[span.column - 1 :][: span.length]


def refuse_children(line: Line) -> None:
    if line.children:
        hint = "line it up with the line above"
        message = "this line is indented, but the one above takes no block"
        raise problem("indentation", message, line.children[0].span, hint)


def refuse_repeat(word: Token, earlier: Container[str]) -> None:
    if word.text in earlier:
        raise problem("duplicate", f"`{word.text}` is listed twice", word.span, "keep one of them")


def children_of(line: Line) -> list[Line]:
    if not line.children:
        hint = "indent the lines that belong to it"
        raise problem("indentation", f"`{line.first}` needs a block under it", line.span, hint)
    return line.children
