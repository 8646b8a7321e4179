"""Turns text into a tree of lines, by indentation, and each line into tokens."""

import re
from dataclasses import dataclass, field
from enum import Enum

from cardwright.language import limits
from cardwright.language.diagnostics import Diagnostic, Report, Span
from cardwright.language.sources import Source


class TokenKind(Enum):
    WORD = "word"
    NUMBER = "number"
    STRING = "string"
    SYMBOL = "symbol"
    END = "end"


@dataclass(slots=True)
class Token:
    kind: TokenKind
    #: As written; a string keeps plain quotes, so that it never equals a word.
    text: str
    file: str
    line: int
    column: int
    line_text: str

    @property
    def span(self) -> Span:
        return Span(self.file, self.line, self.column, len(self.text), self.line_text)

    @property
    def unquoted(self) -> str:
        return self.text[1:-1] if self.kind is TokenKind.STRING else self.text


@dataclass(slots=True)
class Line:
    #: Always ends with an END token.
    tokens: list[Token]
    children: list["Line"] = field(default_factory=list)
    #: What follows `from content:`.
    note: str = ""
    #: It could not be read, and that has been reported.
    broken: bool = False

    @property
    def first(self) -> str:
        return self.tokens[0].text

    @property
    def span(self) -> Span:
        first = self.tokens[0]
        width = max(t.column + len(t.text) for t in self.tokens if t.line == first.line)
        return Span(first.file, first.line, first.column, width - first.column, first.line_text)


_TOKEN = re.compile(
    r"""\s*(?:
        (?P<comment>\#.*)
      | from\s+content:\s*(?P<note>.*)
      | (?P<word>[^\W\d]\w*)
      | (?P<odd_number>[0-9]+(?:\.[0-9]+|[^\W0-9]\w*))
      | (?P<number>[0-9]+)
      | (?P<string>"[^"]*"|[\u201c\u201d\u201e][^"\u201c\u201d]*["\u201c\u201d])
      | (?P<symbol>[=!<>]=|[-+*/=<>().,:\u2212\u2013])
      | (?P<stray>\S)
    )""",
    re.VERBOSE,
)
_KINDS = {kind.value: kind for kind in TokenKind}
_DASHES = {"\u2212": "-", "\u2013": "-"}
_CONTINUING = {",", "and", "or", "("}
_QUOTES = '"\u201c\u201d\u201e'


def lex(source: Source, report: Report, raw_after: str = "") -> list[Line]:
    """The rest of a line that starts with the word `raw_after` is one text, quoted or not."""
    texts = source.lines()
    tab = _tab_width(texts)
    top: list[Line] = []
    # The open blocks: each one's indentation and its lines.
    blocks: list[tuple[int, list[Line]]] = []
    continuing: Line | None = None
    too_deep: int | None = None
    for number, text in enumerate(texts, 1):
        content = text.lstrip()
        if not content or content[0] == "#":
            continue
        indent = len(text[: len(text) - len(content)].expandtabs(tab))
        if too_deep is not None and indent >= too_deep:
            continue
        too_deep = None
        if raw_after and content.split()[0] == raw_after:
            line = _raw_line(source.name, number, text, raw_after)
        else:
            line = _read_line(source.name, number, text, report)
        if continuing and blocks and indent > blocks[-1][0]:
            _join(continuing, line, report)
            line = continuing
        elif not _place(line, indent, top, blocks, report):
            too_deep = indent
        goes_on = len(line.tokens) > 1 and line.tokens[-2].text in _CONTINUING
        continuing = line if goes_on and not line.broken else None
    return top


def _tab_width(texts: list[str]) -> int:
    """Editors differ, so take the width that this file's own spaces imply."""
    if not any("\t" in text for text in texts):
        return 8
    runs = [len(text) - len(text.lstrip(" ")) for text in texts if text.strip()]
    widths = sorted(set(runs) - {0})
    if not widths:
        return 8
    mixed_in_a_line = any(re.match(r"\t+ +\S", text) for text in texts)
    if mixed_in_a_line or (len(widths) > 1 and widths[-1] < 8 and widths[0] < 4):
        # Tabs stand for runs of spaces, as `unexpand` leaves them.
        return 4 if widths[-1] < 4 else 8
    return widths[0]


def _place(
    line: Line, indent: int, top: list[Line], blocks: list[tuple[int, list[Line]]], report: Report
) -> bool:
    if not blocks:
        blocks.append((indent, top))
    if indent > blocks[-1][0]:
        if len(blocks) > limits.BLOCK_DEPTH:
            message = f"blocks are nested more than {limits.BLOCK_DEPTH} deep"
            report.add(Diagnostic("limit", message, line.span, "move the inner part to a verb"))
            blocks[-1][1][-1].broken = True
            return False
        blocks.append((indent, blocks[-1][1][-1].children))
    while len(blocks) > 1 and indent <= blocks[-2][0]:
        blocks.pop()
    if indent != blocks[-1][0]:
        widths = " or ".join(str(width) for width, _ in blocks[-2:])
        message = f"this line is indented by {indent}, which lines up with no line above it"
        report.add(Diagnostic("indentation", message, line.span, f"indent it by {widths}"))
        if len(blocks) == 1:
            blocks[0] = (indent, top)
    blocks[-1][1].append(line)
    return True


def _join(line: Line, rest: Line, report: Report) -> None:
    line.tokens[-1:] = rest.tokens
    line.note = rest.note
    line.broken = rest.broken
    if len(line.tokens) > limits.LINE_TOKENS:
        line.broken = True
        report.add(_too_long(rest.span))


def _too_long(span: Span) -> Diagnostic:
    message = f"this line has more than {limits.LINE_TOKENS} words and signs"
    return Diagnostic("limit", message, span, "split it up with `let` or `define`")


def _raw_line(file: str, number: int, text: str, word: str) -> Line:
    start = text.index(word)
    rest = re.sub(r"\s#.*", "", text[start + len(word) :]).strip()
    column = text.index(rest, start + len(word)) + 1
    return Line(
        [
            Token(TokenKind.WORD, word, file, number, start + 1, text),
            Token(TokenKind.STRING, f'"{rest.strip(_QUOTES)}"', file, number, column, text),
            Token(TokenKind.END, "", file, number, column + len(rest), text),
        ]
    )


def _read_line(file: str, number: int, text: str, report: Report) -> Line:
    line = Line([])
    text = text.rstrip()
    end = 0
    for match in _TOKEN.finditer(text):
        group = match.lastgroup or ""
        written = match[group]
        if group == "note":
            line.note = written
        if group in ("comment", "note"):
            break
        if group == "string":
            written = f'"{written[1:-1]}"'
        kind = _KINDS.get(group, TokenKind.SYMBOL)
        column = match.start(group) + 1
        token = Token(kind, _DASHES.get(written, written), file, number, column, text)
        line.tokens.append(token)
        end = match.end()
        if fault := _fault(group, token, len(line.tokens)):
            report.add(fault)
            line.broken = True
            break
    line.tokens.append(Token(TokenKind.END, "", file, number, end + 1, text))
    return line


def _fault(group: str, token: Token, count: int) -> Diagnostic | None:
    if count > limits.LINE_TOKENS:
        return _too_long(token.span)
    if group == "odd_number":
        hint = "numbers are whole, and a name cannot start with a digit"
        return Diagnostic("syntax", f"`{token.text[:40]}` is not a number", token.span, hint)
    if group == "number" and (len(token.text) > 12 or int(token.text) > limits.LARGEST_NUMBER):
        hint = f"numbers go up to {limits.LARGEST_NUMBER:,}"
        return Diagnostic("limit", "this number is too large", token.span, hint)
    if group == "stray" and token.text in _QUOTES:
        return Diagnostic("syntax", "this text never ends", token.span, 'close it with "')
    if group == "stray":
        hint = "names hold letters, digits and _; other text goes in double quotes"
        return Diagnostic("syntax", f"unexpected character {token.text!r}", token.span, hint)
    return None
