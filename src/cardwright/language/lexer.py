"""Turns text into a tree of lines, by indentation, and each line into tokens."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum

from cardwright.language import habits, limits
from cardwright.language.diagnostics import Diagnostic, Report, Span
from cardwright.language.sources import Source
from cardwright.language.tabs import tab_width


class TokenKind(Enum):
    WORD = "word"
    NUMBER = "number"
    STRING = "string"
    SYMBOL = "symbol"
    #: Names in braces, side by side: `{2}{W}`.
    SYMBOLS = "symbols"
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
      | (?P<symbols>(?:\{[\w/]+\})+)
      | (?P<symbol>[=!<>]=|[-+*/=<>().,:\u2212\u2013])
      | (?P<stray>\S)
    )""",
    re.VERBOSE,
)
_ENDING = re.compile(r"\s*(#|$)")
_KINDS = {kind.value: kind for kind in TokenKind}
_DASHES = {"\u2212": "-", "\u2013": "-"}
_CONTINUING = {",", "(", "and", "or", "=", "+", "-", "*", "plus", "else"}
_QUOTES = '"\u201c\u201d\u201e'


def lex(source: Source, report: Report, raw_after: str = "") -> list[Line]:
    """The rest of a line that starts with the word `raw_after` is one text, quoted or not."""
    texts = source.lines()
    tab = tab_width(source.name, texts, report)
    top: list[Line] = []
    # The open blocks: each one's indentation and its lines.
    blocks: list[tuple[int, list[Line]]] = []
    continuing: Line | None = None
    too_deep: int | None = None
    # Where a block has slipped sideways, so that its further lines are no further errors.
    slipped: set[tuple[int, int]] = set()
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
        if len(line.tokens) == 1:
            hint = "put it at the end of the line that it explains"
            span = Span(source.name, number, len(text) - len(content) + 1, len(content), text)
            report.add(Diagnostic("syntax", "this note stands alone", span, hint))
            continue
        # An `else` that stands alone opens a block.
        is_alone = line.first == "else" and len(line.tokens) == 2
        goes_on = line.tokens[-2].text in _CONTINUING and not (line.broken or is_alone)
        if continuing and blocks and indent > blocks[-1][0]:
            _join(continuing, line, report)
            line = continuing
        elif not _place(line, indent, top, blocks, slipped, report):
            too_deep = indent
        continuing = line if goes_on else None
    return top


def with_strays_adopted(
    lines: list[Line],
    opens: Callable[[Line], bool],
    is_stray: Callable[[Line], bool],
    report: Report,
) -> list[Line]:
    """A block that was left unindented is one error, and is then read as it was meant."""
    result: list[Line] = []
    adopting = False
    for line in lines:
        if not (adopting and is_stray(line)):
            adopting = not line.children and opens(line)
            result.append(replace(line, children=[]) if adopting else line)
            continue
        if not result[-1].children:
            message = f"this line is not indented under the `{result[-1].first}` above it"
            hint = "indent it, and the other lines of its block"
            report.add(Diagnostic("indentation", message, line.span, hint))
        result[-1].children.append(line)
    return result


def _place(
    line: Line,
    indent: int,
    top: list[Line],
    blocks: list[tuple[int, list[Line]]],
    slipped: set[tuple[int, int]],
    report: Report,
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
    place = (id(blocks[-1][1]), indent)
    if indent != blocks[-1][0] and place not in slipped:
        slipped.add(place)
        widths = " or ".join(str(width) for width, _ in blocks[-2:])
        message = f"this line is indented by {indent}, which lines up with no line above it"
        report.add(Diagnostic("indentation", message, line.span, f"indent it by {widths} spaces"))
        if len(blocks) == 1:
            blocks[0] = (indent, top)
    blocks[-1][1].append(line)
    return True


def _join(line: Line, rest: Line, report: Report) -> None:
    if line.broken:
        return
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
        if written in (":", ";", "{") and line.tokens and _ENDING.match(text, match.end()):
            # The line is sound without it, so it can still be checked.
            span = Span(file, number, match.start(group) + 1, 1, text)
            hint = "leave it out: a line needs no ending, and indentation alone makes a block"
            report.add(Diagnostic("syntax", f"a line cannot end in `{written}`", span, hint))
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
        usual = "names hold letters, digits and _; other text goes in double quotes"
        shown = f"`{token.text}`" if token.text.isprintable() else f"U+{ord(token.text):04X}"
        hint = habits.CHARACTERS.get(token.text, usual)
        return Diagnostic("syntax", f"unexpected character {shown}", token.span, hint)
    return None
