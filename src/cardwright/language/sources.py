"""Text files, read as people really save them."""

import codecs
import os
import re
from dataclasses import dataclass
from pathlib import Path

from cardwright.language import limits
from cardwright.language.diagnostics import Span, problem, suggestion

_LINE_END = re.compile(r"\r\n|\r|\n")
#: Joined files, web pages and old editors leave these behind, and nobody can see them.
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a]")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)


@dataclass(frozen=True, slots=True)
class Source:
    #: What messages call it: usually the path as it was typed.
    name: str
    text: str

    def lines(self) -> list[str]:
        return _LINE_END.split(_INVISIBLE.sub("", self.text))


def byte_order_mark(content: bytes) -> tuple[bytes, str]:
    """The one that it starts with, and its codec. Both are empty if it has none."""
    return next((it for it in _MARKS if content.startswith(it[0])), (b"", ""))


def decode(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return content.decode("utf-32", errors="replace")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def read_bytes(path: Path, name: str, span: Span, most: int) -> bytes:
    """One more than `most`, if the file is too long."""
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except FileNotFoundError:
        hint = similar_file(path)
        raise problem("missing-file", f"there is no file `{name}`", span, hint) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        hint = "name a text file that you have permission to read"
        raise problem("unreadable-file", f"cannot read `{name}`: {reason}", span, hint) from None


def read_source(path: Path, asked_at: Span | None = None, name: str | None = None) -> Source:
    name = name or str(path)
    span = asked_at or Span(name)
    content = read_bytes(path, name, span, limits.FILE_BYTES)
    if len(content) > limits.FILE_BYTES:
        raise problem(
            "limit",
            f"the file passes the limit of {limits.FILE_BYTES:,} bytes at this line",
            Span(name, content.count(b"\n") + 1),
            f"split it into several files; blocks may nest {limits.BLOCK_DEPTH} deep at most",
        )
    text = decode(content)
    if "\0" in text:
        hint = "save it as plain text, in UTF-8"
        raise problem("unreadable-file", f"`{name}` is not a text file", span, hint)
    return Source(name, text)


def is_folder(path: Path) -> bool:
    """Unlike `Path.is_dir`, it takes any name that a user may type, however long."""
    return os.path.isdir(path)  # noqa: PTH112


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113


def similar_file(path: Path) -> str:
    try:
        names = [sibling.name for sibling in path.parent.iterdir()]
    except (OSError, ValueError):
        return f"there is no folder `{path.parent}`"
    return suggestion(path.name, names, "check the spelling and the folder")
