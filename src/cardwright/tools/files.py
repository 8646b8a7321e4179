"""Changes text files without disturbing the rest of their bytes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cardwright.language.sources import Source, byte_order_mark

_LINE_END = re.compile(r"(\r\n|\r|\n)")


@dataclass(frozen=True, order=True)
class Edit:
    """Puts text in place of a stretch of a line, as `Source.lines` has it. Offsets count from 0."""

    line: int
    start: int
    end: int
    text: str


def edited(content: bytes, edits: Sequence[Edit]) -> bytes:
    mark, codec, errors = encoding_of(content)
    return mark + edited_text(content[len(mark) :].decode(codec, errors), edits).encode(
        codec, errors
    )


def edited_text(text: str, edits: Sequence[Edit]) -> str:
    pieces = _LINE_END.split(text)
    for edit in sorted(edits, reverse=True):
        line = pieces[2 * (edit.line - 1)]
        seen = seen_offsets(line)
        end = seen[edit.end - 1] + 1
        start = seen[edit.start] if edit.start < edit.end else end
        pieces[2 * (edit.line - 1)] = line[:start] + edit.text + line[end:]
    return "".join(pieces)


def raw_lines(text: str) -> list[str]:
    return _LINE_END.split(text)[::2]


def seen_offsets(line: str) -> list[int]:
    """The lexer never sees invisible characters, so its columns leave them out."""
    return [n for n, letter in enumerate(line) if Source("", letter).lines()[0]]


def encoding_of(content: bytes) -> tuple[bytes, str, str]:
    """The byte order mark, the codec that the rules are read with, and how to keep stray bytes."""
    mark, codec = byte_order_mark(content)
    if codec not in ("", "utf-8"):
        return mark, codec, "surrogatepass"
    try:
        content.decode()
    except UnicodeDecodeError:
        return mark, "cp1252", "surrogateescape"
    return mark, "utf-8", "strict"
