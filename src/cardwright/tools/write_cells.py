"""Writes numbers into sheets. A workbook changes only in memory: saving would lose formatting."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cardwright.language.cells import Cell
from cardwright.language.diagnostics import Problem, Span
from cardwright.language.sheets import values
from cardwright.language.sheets.files import Sheet, Tab
from cardwright.language.sheets.rows import Grid
from cardwright.language.sheets.totals import figure_in
from cardwright.language.sources import Source
from cardwright.tools.files import Edit, edited_text


@dataclass(frozen=True)
class ChangedCell:
    cell: Cell
    before: str
    after: str
    #: It is in a workbook, so the designer has to type it in.
    by_hand: bool
    is_formula: bool


@dataclass(frozen=True)
class NumberEdit:
    span: Span
    value: int
    #: What to do if the number is one word among a cell's rules.
    edit: Edit


def changed_sheet(
    sheet: Sheet, grids: Sequence[Grid], edits: Mapping[Cell, Sequence[NumberEdit]]
) -> tuple[Sheet, list[ChangedCell]]:
    own = {it.tab.name: it for it in grids if it.sheet == sheet.name}
    formulas = {name: set(it.tab.formulas) for name, it in own.items()}
    changes = []
    for cell in sorted(it for it in edits if it.sheet == sheet.name):
        before = own[cell.tab].text(cell.row, cell.column - 1)
        is_formula = (cell.row, cell.column) in formulas[cell.tab]
        after = _changed_text(before, edits[cell])
        changes.append(ChangedCell(cell, before, after, bool(sheet.tabs), is_formula))
    if not changes:
        return sheet, []
    changes += [it for grid in own.values() for it in _changed_totals(grid, changes)]
    if sheet.tabs:
        return replace(sheet, tabs=tuple(_changed_tab(it, changes) for it in sheet.tabs)), changes
    return replace(sheet, content=_changed_content(own[""], changes)), changes


def _changed_totals(grid: Grid, changes: Sequence[ChangedCell]) -> Iterator[ChangedCell]:
    """A row of totals that no longer added up would make the sheet ambiguous."""
    own = [it for it in changes if it.cell.tab == grid.tab.name]
    for row, added in grid.sums.items():
        rises = Counter[int]()
        for it in (it for it in own if it.cell.row in added):
            rises[it.cell.column] += (figure_in(it.after) or 0) - (figure_in(it.before) or 0)
        for column, rise in sorted(rises.items()):
            before = grid.text(row, column - 1)
            if rise and (total := figure_in(before)) is not None:
                cell = Cell.at(grid.span(row, column - 1).file)
                assert cell
                after = before.replace(before.strip(), str(total + rise))
                is_formula = (row, column) in grid.tab.formulas
                yield ChangedCell(cell, before, after, not grid.file, is_formula)


def _changed_text(text: str, edits: Sequence[NumberEdit]) -> str:
    if _is_one_number(values.tidy(text)):
        value = str(edits[0].value)
        return text.replace(text.strip(), value) if text.strip() else value
    lines, moved = Source("", text).lines(), set()
    for it in edits:
        # The lexer was not shown the spaces at the start of the cell.
        shift = len(lines[it.edit.line - 1].rstrip()) - len(it.span.text)
        moved.add(replace(it.edit, start=it.edit.start + shift, end=it.edit.end + shift))
    return edited_text(text, sorted(moved))


def _is_one_number(text: str) -> bool:
    try:
        values.whole_number(Span("", text=text))
    except Problem:
        return values.is_empty(text)
    return True


def _changed_tab(tab: Tab, changes: Sequence[ChangedCell]) -> Tab:
    rows = list(tab.rows)
    for change in (it for it in changes if it.cell.tab == tab.name):
        row, column = change.cell.row - 1, change.cell.column - 1
        cells = [*rows[row], *[""] * (column + 1 - len(rows[row]))]
        cells[column] = change.after
        rows[row] = tuple(cells)
    return replace(tab, rows=tuple(rows))


def _changed_content(grid: Grid, changes: Sequence[ChangedCell]) -> bytes:
    """Every other byte stays: the separator, quotes, line ends and encoding."""
    file = grid.file
    assert file
    by_row: dict[int, dict[int, str]] = defaultdict(dict)
    for change in changes:
        by_row[change.cell.row][change.cell.column] = change.after
    pieces, done = [], 0
    for row, record in enumerate(file.records(grid.separator), 1):
        width = len(record)
        for column, text in sorted(by_row.get(row, {}).items()):
            if column > len(record):
                # The row stopped short of its empty cells.
                pieces += [
                    file.text[done : record[-1].end],
                    grid.separator * (column - width),
                    text,
                ]
                done, width = record[-1].end, column
                continue
            entry = record[column - 1]
            start, end = entry.start, entry.end
            if entry.quoted:
                start, end = file.text.index('"', start) + 1, file.text.rindex('"', start, end)
                text = text.replace('"', '""')
            pieces += [file.text[done:start], text]
            done = end
    return file.encoded("".join([*pieces, file.text[done:]]))
