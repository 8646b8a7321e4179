"""What a sheet's file holds. It travels with a game's text, so nothing later needs the file."""

import posixpath
from dataclasses import dataclass
from pathlib import Path

from cardwright.language import limits
from cardwright.language.diagnostics import Span, problem
from cardwright.language.sources import read_bytes

#: Office Open XML and OpenDocument files are zip archives, and the old `.xls` is a compound file.
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, slots=True)
class Tab:
    name: str
    #: From cell A1 on, as text. A row may be shorter than others.
    rows: tuple[tuple[str, ...], ...]
    hidden: bool = False
    #: The row and column, from 1, of each cell whose value is worked out.
    formulas: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    #: A CSV file is kept whole: how it splits depends on the headers that the rules ask for.
    content: bytes = b""
    tabs: tuple[Tab, ...] = ()

    @property
    def rough_rows(self) -> int:
        return self.content.count(b"\n") + sum(len(it.rows) for it in self.tabs)


def sheet_name(rules_file: str, written: str) -> str:
    """What messages call the sheet that a rules file names."""
    folder = Path(rules_file).parent.as_posix()
    return posixpath.join("" if folder == "." else folder, written.replace("\\", "/"))


def read_sheet(path: Path, name: str, asked_at: Span) -> Sheet:
    content = read_bytes(path, name, asked_at, limits.SHEET_BYTES)
    if len(content) > limits.SHEET_BYTES:
        message = f"`{name}` passes the limit of {limits.SHEET_BYTES:,} bytes"
        raise problem("limit", message, asked_at, "keep pictures and other data in other files")
    if not content.startswith(_WORKBOOK_MARKS):
        return Sheet(name, content)
    from cardwright.language.sheets.workbooks import tabs_of

    return Sheet(name, tabs=tabs_of(content, name, asked_at))
