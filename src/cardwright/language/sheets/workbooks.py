"""Reads XLSX and ODS files, with calamine."""

import io
from typing import TYPE_CHECKING

from cardwright.language import limits
from cardwright.language.diagnostics import Problem, Span, problem
from cardwright.language.sheets.files import Tab
from cardwright.language.sheets.markup import Notes, TooLarge, notes_on

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


def tabs_of(content: bytes, name: str, span: Span) -> tuple[Tab, ...]:
    try:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
    except ModuleNotFoundError:
        message = f"reading `{name}` needs the `sheets` extra"
        hint = 'run `pip install "cardwright[sheets]"`, or save the sheet as CSV'
        raise problem("missing-extra", message, span, hint) from None
    try:
        notes = notes_on(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        tabs = tuple(
            _tab(
                book.get_sheet_by_name(it.name),
                it.visible != SheetVisibleEnum.Visible,
                notes.get(it.name, Notes()),
            )
            for it in book.sheets_metadata
            if it.typ == SheetTypeEnum.WorkSheet
        )
    except TooLarge as error:
        message = f"`{name}` is too large: {error}"
        hint = f"delete what lies far from the cards; {limits.SHEET_CELLS:,} cells is the limit"
        raise problem("limit", message, span, hint) from None
    except (KeyboardInterrupt, SystemExit):
        raise
    # A damaged file can fail in the archive, in its XML, or as a panic, which is no `Exception`.
    except BaseException as error:
        raise _unreadable(name, span, str(error)) from None
    if not tabs:
        raise _unreadable(name, span, "it has no tabs")
    return tabs


def _unreadable(name: str, span: Span, why: str) -> Problem:
    hint = "save it again as XLSX, ODS or CSV, with no password"
    return problem("unreadable-file", f"cannot read the workbook `{name}`: {why[:200]}", span, hint)


def _tab(sheet: "CalamineSheet", hidden: bool, notes: Notes) -> Tab:
    found = sheet.to_python(skip_empty_area=False)
    rows = [list(map(_text, row)) for row in found]
    for row, column in notes.percentages:
        if isinstance(share := found[row - 1][column - 1], float | int):
            rows[row - 1][column - 1] = f"{_text(100 * share)}%"

    def put(row: int, column: int, text: str) -> None:
        rows.extend([] for _ in range(row - len(rows)))
        cells = rows[row - 1]
        cells.extend([""] * (column - len(cells)))
        cells[column - 1] = text

    for (row, column), text in notes.texts.items():
        put(row, column, text)
    # A cell that is merged downwards is shown in each of its rows.
    for row, column, last in notes.merges:
        if row <= len(rows) and column <= len(rows[row - 1]):
            for below in range(row + 1, min(last, len(rows)) + 1):
                if any(rows[below - 1]):
                    put(below, column, rows[row - 1][column - 1])
    return Tab(sheet.name, tuple(map(tuple, rows)), hidden, tuple(notes.formulas))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    # Spreadsheets show 15 digits, which hides the rounding in a formula such as 0.1 * 30.
    return f"{value:.15g}" if isinstance(value, float) else str(value)
