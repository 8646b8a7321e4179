"""A requirement's own message: `else "TEXT"`, with values between braces."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from cardwright.language.coercion import coerce
from cardwright.language.cursor import Cursor, refuse_children
from cardwright.language.declarations import Declarer
from cardwright.language.diagnostics import Report, Span, problem
from cardwright.language.expression_nodes import Expression
from cardwright.language.lexer import Line, Token, lex
from cardwright.language.model import Type
from cardwright.language.scope import Scope
from cardwright.language.sources import Source

_GAP = re.compile(r"\{([^{}]*)\}|[{}]")


def with_else_lines(lines: list[Line]) -> Iterator[tuple[Line, Line | None]]:
    """Each line, with the `else` that has the next line to itself."""
    for above, line, below in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        if not (line.first == "else" and above and above.first != "else"):
            yield line, below if below and below.first == "else" else None


def as_written(cursor: Cursor) -> str:
    """All of a line after its first word, to be quoted in a message."""
    tokens = cursor.line.tokens
    on_one_line = tokens[-1].line == cursor.line.span.line
    written = cursor.text_from(1) if on_one_line else " ".join(it.text for it in tokens[1:-1])
    return written.replace("{", "{{").replace("}", "}}")


def read_message(
    declarer: Declarer,
    scope: Scope,
    cursor: Cursor,
    rest: Line | None,
    vetted: Callable[[Expression, Span], Expression] = lambda value, _: value,
) -> tuple[str, list[Expression]]:
    """The text, with `{0}`, `{1}` and so on where the values go; and the values."""
    if rest:
        cursor.finish()
        refuse_children(rest)
        cursor = Cursor(rest)
    if not cursor.accept("else"):
        cursor.finish(["else"])
    token = cursor.token
    if not cursor.string("a message").strip():
        raise problem("syntax", "this message is empty", token.span, "say what is wrong")
    cursor.finish()
    values: list[Expression] = []

    def numbered(gap: re.Match[str]) -> str:
        values.append(vetted(*_shown(declarer, scope, token, gap)))
        return f"{{{len(values) - 1}}}"

    return _GAP.sub(numbered, token.unquoted), values


def _shown(
    declarer: Declarer, scope: Scope, message: Token, gap: re.Match[str]
) -> tuple[Expression, Span]:
    """The value in one pair of a message's braces."""
    column = message.column + 1 + gap.start()
    span = replace(message.span, column=column, length=len(gap[0]))
    report = Report()
    lines = lex(Source(message.file, gap[1] or ""), report)
    if report.diagnostics or not lines:
        hint = "put a value between a pair of them, as in `{count of players}`"
        raise problem("syntax", "these braces hold no value", span, hint)
    tokens = [
        replace(it, line=message.line, column=column + it.column, line_text=message.line_text)
        for it in lines[0].tokens
    ]
    cursor = Cursor(Line(tokens))
    value = declarer.reader(cursor, scope).anything(whole_condition=True)
    cursor.finish()
    if value.type is not Type.TRUTH and not value.type.is_reference:
        value = coerce(value, Type.NUMBER, span)
    return value, span
