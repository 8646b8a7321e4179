"""Lays out rules and plays in one way. It moves nothing from one line to another."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cardwright.engine.errors import input_error
from cardwright.language import limits
from cardwright.language.diagnostics import Report, Span
from cardwright.language.lexer import Line, Token, lex
from cardwright.language.sources import Source, decode, read_bytes, read_source
from cardwright.language.tabs import tab_width
from cardwright.tools.files import encoding_of

_STEP = 2
#: Other signs keep the spacing that they have: `Attack +1` and `a + 1` are both good style.
_SPACED = {"=", "==", "!=", "<", "<=", ">", ">="}


@dataclass(frozen=True, slots=True)
class _Row:
    """One line of the file that has code on it. A `Line` may go on over several."""

    tokens: list[Token]
    indent: int
    #: For the blocks that it is in, the new indentation of each old one.
    blocks: dict[int, int]


def is_play(name: str | Path) -> bool:
    return Path(name).suffix.lower() == ".play"


def tree_of(source: Source, report: Report) -> list[Line]:
    return lex(source, report, "catalog" if is_play(source.name) else "")


def formatted(source: Source) -> str:
    """Raises an `InputError` if the text does not lex, since its blocks are then a guess."""
    report = Report()
    tree = tree_of(source, report)
    report.raise_if_any()
    texts = source.lines()
    tab = tab_width(source.name, texts, report)
    rows = dict(_rows(tree, tab, {}))
    below = list(rows.values())[::-1]
    blocks: dict[int, int] = {}
    lines: list[str] = []
    for number, text in enumerate(texts, 1):
        if number in rows:
            row = below.pop()
            blocks = row.blocks
            lines.append(" " * row.indent + _code(row.tokens, source.name))
        elif text.strip():
            indent = _comment_indent(_width(text, tab), below[-1] if below else None, blocks, tab)
            lines.append(" " * indent + text.strip())
        elif lines and lines[-1]:
            lines.append("")
    if lines and not lines[-1]:
        lines.pop()
    ending = _line_ending(source.text)
    result = "".join(line + ending for line in lines)
    _refuse_change(source, tree, result)
    return result


def formatted_file(path: Path) -> bytes | None:
    """What the file should hold, in the encoding that it has. None if it holds that already."""
    source = read_source(path)
    content = read_bytes(path, source.name, Span(source.name), limits.FILE_BYTES)
    mark, codec, errors = encoding_of(content)
    try:
        text = content[len(mark) :].decode(codec, errors)
    except UnicodeDecodeError:
        message = f"`{path}` is not whole text in {codec}"
        raise input_error("unreadable-file", message, str(path), "save it in UTF-8") from None
    result = mark + formatted(Source(source.name, text)).encode(codec, errors)
    if result == content:
        return None
    _refuse_change(source, tree_of(source, Report()), decode(result))
    return result


def _refuse_change(source: Source, tree: list[Line], result: str) -> None:
    report = Report()
    if _shape(tree_of(Source(source.name, result), report)) != _shape(tree) or report.diagnostics:
        message = "formatting would change what this file says, so it is left as it is"
        raise input_error("unformattable", message, source.name, "lay it out by hand")


def _shape(lines: list[Line]) -> list[object]:
    return [([it.text for it in line.tokens], line.note, _shape(line.children)) for line in lines]


def _line_ending(text: str) -> str:
    """The one that most lines have."""
    both = text.count("\r\n")
    counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
    return max(counts, key=counts.__getitem__)


def _width(text: str, tab: int) -> int:
    return len(text[: len(text) - len(text.lstrip())].expandtabs(tab))


def _rows(lines: list[Line], tab: int, outer: dict[int, int]) -> Iterator[tuple[int, _Row]]:
    indent = len(outer) * _STEP
    for line in lines:
        old = _width(line.tokens[0].line_text, tab)
        blocks = {**outer, old: indent}
        by_number: dict[int, list[Token]] = {}
        for token in line.tokens[:-1]:
            by_number.setdefault(token.line, []).append(token)
        for number, tokens in by_number.items():
            text = tokens[0].line_text
            # The rest of a line may have been lined up under something, so it keeps its distance.
            further = _width(text, tab) - old
            if further and "\t" in text[: tokens[0].column]:
                further = 2 * _STEP
            yield number, _Row(tokens, indent + (further and max(further, _STEP)), blocks)
        yield from _rows(line.children, tab, blocks)


def _comment_indent(old: int, below: _Row | None, blocks: dict[int, int], tab: int) -> int:
    """It goes with the line below, unless it lines up with a block above."""
    if below and (old == _width(below.tokens[0].line_text, tab) or old not in blocks):
        return below.indent
    return blocks.get(old, 0)


def _code(tokens: list[Token], file: str) -> str:
    text = tokens[0].line_text.rstrip()
    if is_play(file) and text.split()[0] == "catalog":
        # What follows is a path, with its own rules for spaces and `#`.
        return " ".join(text.split(maxsplit=1))
    code = tokens[0].text
    for index, token in enumerate(tokens[1:], 1):
        code += _gap(tokens[index - 1], token) + token.text
    rest = text[tokens[-1].column - 1 + len(tokens[-1].text) :]
    remark = rest.lstrip()
    if not remark:
        return code
    if not remark.startswith("#"):
        return f"{code} {remark}"
    # A wide gap is how comments are lined up with one another.
    return code + " " * max(2, len(rest) - len(remark)) + remark


def _gap(left: Token, right: Token) -> str:
    # Without its space, `from content :` would start a note.
    if right.text in (",", ")") or (right.text == ":" and left.text != "content"):
        return ""
    if left.text == "(":
        return ""
    if left.text in (",", ":") or left.text in _SPACED or right.text in _SPACED:
        return " "
    return " " if right.column > left.column + len(left.text) else ""
