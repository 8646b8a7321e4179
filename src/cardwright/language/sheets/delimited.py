"""Reads CSV files. Unlike the `csv` module, it keeps each cell's place, for writing one back."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from cardwright.language.cells import Cell
from cardwright.language.diagnostics import Span, problem
from cardwright.language.sources import byte_order_mark

SEPARATORS = ",;\t|"
#: Excel's way of naming the separator. It shows no row for this line.
_NAMED = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
#: What other encodings look like when they are read as Windows-1252.
_GARBLED = re.compile(
    r"[\udc80-\udcff]"
    r"|[\u00c0-\u00ff]{4}"
    r"|[\u00c2\u00c3][\u0080-\u00bf\u0152-\u2122]|\u00e2\u20ac"
    r"|[a-z][\u00c0-\u00d6\u00d8-\u00de\u0152\u0160\u0178\u017d\u0192\u02c6\u02dc\u2021\u2030]"
    r"|[a-z\u00e0-\u00ff][\u00a3\u00a5\u00af\u00b3\u00b9\u00bc\u00be\u00bf][a-z\u00e0-\u00ff]"
    r"|[\u0192\u201a][^\s][\u0192\u201a]"
)


class Entry(NamedTuple):
    text: str
    #: Where it is in the file's text, with its quotes.
    start: int
    end: int
    quoted: bool


@dataclass(frozen=True)
class Delimited:
    name: str
    text: str
    mark: bytes
    codec: str

    @property
    def separators(self) -> list[str]:
        """Those that it may be using, the likeliest first."""
        if named := _NAMED.match(self.text):
            return [named[1]]
        return sorted(SEPARATORS, key=lambda it: -self.text.count(it))

    def encoded(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec)

    def records(self, separator: str) -> Iterator[list[Entry]]:
        mark = re.escape(separator)
        space = "[ \u00a0]*+" if separator == "\t" else "[ \t\u00a0]*+"
        end = rf"(?={mark}|[\r\n]|\Z)"
        cell = re.compile(
            rf'(?:{space}"(?P<quoted>(?:[^"]++|"")*+)"{space}{end}|(?P<plain>[^{mark}\r\n]*+))'
            rf"(?P<end>{mark}|\r\n|\r|\n|\Z)"
        )
        named = _NAMED.match(self.text)
        row, record = 1, list[Entry]()
        for match in cell.finditer(self.text, named.end() if named else 0):
            quoted, plain = match["quoted"], match["plain"]
            if plain and plain.lstrip().startswith('"') and plain.count('"') % 2:
                span = Span(str(Cell(self.name, "", row, len(record) + 1)), text=plain)
                hint = 'close it with ", and write each " inside it twice'
                raise problem("sheet", "the quote that starts this cell never ends", span, hint)
            text = plain if quoted is None else quoted.replace('""', '"')
            record.append(Entry(text, match.start(), match.start("end"), quoted is not None))
            if match["end"] != separator:
                yield record
                row, record = row + 1, []
            if not match["end"]:
                break


def read_delimited(name: str, content: bytes, encoding: str, asked_at: Span) -> Delimited:
    """`encoding` is for a file that is not in Unicode, so it may stay once that is converted."""
    mark, codec = byte_order_mark(content)
    body = content[len(mark) :]
    if not mark and b"\0" in body[:2]:
        codec = "utf-16-le" if body[0] else "utf-16-be"
    for attempt in [codec] if codec else ["utf-8", *filter(None, [encoding])]:
        try:
            text = body.decode(attempt)
        except UnicodeError:
            continue
        if "\0" not in text:
            return Delimited(name, text, mark, codecs.lookup(attempt).name)
    hint = 'save it as "CSV UTF-8", or add a line such as `encoding "windows-1251"`'
    if codec or encoding or b"\0" in body:
        message = f"`{name}` is neither a workbook nor text in {codec or encoding or 'UTF-8'}"
        raise problem("unreadable-file", message, asked_at, hint)
    file = Delimited(name, body.decode("cp1252", "surrogateescape"), b"", "cp1252")
    if odd := _GARBLED.search(file.text):
        message = "this is not UTF-8, and does not look like Windows-1252 either"
        raise problem("sheet", message, _span_at(file, odd.start()), hint)
    return file


def _span_at(file: Delimited, offset: int) -> Span:
    row, column, entry = next(
        (row, column, entry)
        for row, record in enumerate(file.records(file.separators[0]), 1)
        for column, entry in enumerate(record, 1)
        if entry.end > offset
    )
    text = entry.text.encode(errors="replace").decode()
    return Span(str(Cell(file.name, "", row, column)), length=len(text), text=text)
