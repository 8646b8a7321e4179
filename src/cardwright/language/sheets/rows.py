"""Finds a sheet's header, and the rows under it that are cards."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from cardwright.language import limits
from cardwright.language.cells import Cell
from cardwright.language.diagnostics import Problem, Report, Span, problem, suggestion
from cardwright.language.lexer import Token
from cardwright.language.sheets import values
from cardwright.language.sheets.delimited import Delimited, read_delimited
from cardwright.language.sheets.files import Sheet, Tab
from cardwright.language.sheets.mapping import Mapping
from cardwright.language.sheets.totals import Totals

_NOTE = re.compile(r"#(?!\d)|//")
_LEAVE_OUT = "if the row is no card, start it with `#`"


@dataclass(frozen=True)
class Grid:
    """One tab, with the places of the columns that the rules name."""

    sheet: str
    tab: Tab
    #: The header's row, from 1.
    top: int
    #: From 0, by the header as the rules write it.
    columns: dict[str, int]
    #: For a CSV file, how it was read.
    file: Delimited | None = None
    separator: str = ""
    #: Each row of totals, with the rows that it adds up. Reading the cards fills it.
    sums: dict[int, range] = field(default_factory=dict)

    def text(self, row: int, column: int) -> str:
        cells = self.tab.rows[row - 1]
        return cells[column] if column < len(cells) else ""

    def span(self, row: int, column: int) -> Span:
        """Its text is the whole cell's, tidied."""
        # A place is sometimes shortened as a path is.
        header = " ".join(re.sub(r"[/\\]", " ", values.tidy(self.text(self.top, column))).split())
        text = values.tidy(self.text(row, column))
        place = Cell(self.sheet, self.tab.name, row, column + 1, header[:40])
        return Span(str(place), 1, 1, len(text), text)


@dataclass(frozen=True)
class Row:
    grid: Grid
    number: int

    def as_typed(self, header: Token) -> str:
        return self.grid.text(self.number, self.grid.columns[header.text])

    def cell(self, header: Token) -> Span:
        span = self.grid.span(self.number, self.grid.columns[header.text])
        values.refuse_error(span)
        return span


def grids_of(mapping: Mapping, sheet: Sheet, report: Report) -> list[Grid]:
    if not sheet.tabs:
        return [_delimited_grid(mapping, sheet, report)]
    tabs = {values.plain(it.name): it for it in sheet.tabs}
    chosen: dict[str, Tab] = {}
    for name in mapping.tabs:
        exact = (it for it in sheet.tabs if it.name == name.unquoted)
        if not (tab := next(exact, tabs.get(values.plain(name.unquoted)))):
            hint = suggestion(name.unquoted, [it.name for it in sheet.tabs])
            raise problem("sheet", f"`{sheet.name}` has no tab `{name.unquoted}`", name.span, hint)
        chosen[tab.name] = tab
    return [
        _grid(mapping, sheet.name, tab, report)
        for tab in chosen.values() or [_only_tab(mapping, sheet)]
    ]


def _only_tab(mapping: Mapping, sheet: Sheet) -> Tab:
    shown = [it for it in sheet.tabs if not it.hidden] or sheet.tabs
    lacking = {it.name: _header(mapping, it.rows)[0] for it in shown}
    fitting = [f'"{name}"' for name, count in lacking.items() if not count]
    if len(fitting) > 1:
        message = f"{len(fitting)} tabs of `{sheet.name}` have these columns"
        hint = f"say which to read, after the path: `tab {', '.join(fitting)}`"
        raise problem("sheet", message, mapping.path.span, hint)
    return min(shown, key=lambda it: lacking[it.name])


def _delimited_grid(mapping: Mapping, sheet: Sheet, report: Report) -> Grid:
    if mapping.tabs:
        message = f"`{sheet.name}` is a text file, which has no tabs"
        raise problem("sheet", message, mapping.tabs[0].span, "leave out `tab` and its names")
    file = read_delimited(sheet.name, sheet.content, mapping.encoding, mapping.path.span)
    if sum(map(file.text.count, (*file.separators, "\n", "\r"))) > limits.SHEET_CELLS:
        message = f"`{sheet.name}` passes the limit of {limits.SHEET_CELLS:,} cells"
        raise problem("limit", message, mapping.path.span, "split it into several files")

    def lacking(separator: str) -> int:
        rows: list[list[str]] = []
        # With the wrong separator, quotes may seem not to end.
        with suppress(Problem):
            for record in islice(file.records(separator), limits.TITLE_ROWS + 1):
                rows.append([it.text for it in record])
        return _header(mapping, rows)[0]

    separator = min(file.separators, key=lacking)
    tab = Tab("", tuple(tuple(it.text for it in record) for record in file.records(separator)))
    grid = _grid(mapping, sheet.name, tab, report)
    return Grid(grid.sheet, tab, grid.top, grid.columns, file, separator)


def _header(mapping: Mapping, rows: Iterable[Sequence[str]]) -> tuple[int, int]:
    """How many of the headers the likeliest row lacks, and that row."""
    wanted = {values.plain(it.unquoted) for it in mapping.headers}
    # Where none fits at all, the fullest row has the most to suggest.
    best = (len(wanted), 0, 1)
    for number, cells in enumerate(islice(rows, limits.TITLE_ROWS + 1), 1):
        found = {values.plain(it) for it in cells if it}
        best = min(best, (len(wanted - found), -len(found), number))
        if not best[0]:
            break
    return best[0], best[2]


def _grid(mapping: Mapping, sheet: str, tab: Tab, report: Report) -> Grid:
    called = f"the tab `{tab.name}` of `{sheet}`" if tab.name else f"`{sheet}`"
    if not any(cell.strip() for row in tab.rows for cell in row):
        hint = "check that it is the right file, and that it was saved"
        raise problem("empty", f"{called} is empty", mapping.path.span, hint)
    grid = Grid(sheet, tab, _header(mapping, tab.rows)[1], {})
    found = tab.rows[grid.top - 1]
    for header in mapping.headers:
        wanted = values.plain(header.unquoted)
        places = [n for n, it in enumerate(found) if it and values.plain(it) == wanted]
        with report:
            if not places:
                message = f"{called} has no column `{header.unquoted}` in row {grid.top}"
                hint = suggestion(header.unquoted, filter(None, map(values.tidy, found)))
                raise problem("sheet", message, header.span, hint or "add the column")
            if len(places) > 1:
                first = Cell("", "", grid.top, places[0] + 1).letters
                message = f"column {first} has this header too, so either could be meant"
                raise problem("sheet", message, grid.span(grid.top, places[1]), "rename one")
            grid.columns[header.text] = places[0]
    if any(it.text not in grid.columns for it in mapping.headers):
        raise Problem
    return grid


def card_rows(mapping: Mapping, grid: Grid, report: Report) -> Iterator[Row]:
    totals = Totals(grid.tab, grid.top, grid.sums)
    for number in range(grid.top + 1, len(grid.tab.rows) + 1):
        row = Row(grid, number)
        is_card = False
        with report:
            is_card = _is_card(mapping, row, totals)
        if is_card:
            yield row


def _is_card(mapping: Mapping, row: Row, totals: Totals) -> bool:
    grid, naming = row.grid, mapping.column("name")
    assert naming
    cells = map(values.tidy, grid.tab.rows[row.number - 1])
    filled = {column: text for column, text in enumerate(cells) if text}
    name_column = grid.columns[naming.header.text]
    name, used = filled.get(name_column, ""), filled.keys() & grid.columns.values()
    if not used or any(_is_note(filled.get(it, "")) for it in (0, name_column)):
        return False
    if values.plain(name) == values.plain(naming.header.unquoted) and all(
        values.plain(filled.get(column, "")) == values.plain(header[1:-1])
        for header, column in grid.columns.items()
    ):
        return False
    if grid.file and max(filled) >= len(grid.tab.rows[grid.top - 1]):
        hint = f"put quotes around a cell that has {grid.separator!r} in it"
        span = grid.span(row.number, max(filled))
        raise problem("sheet", "this row has more cells than the header", span, hint)
    is_total = totals.judge(row.number, filled) if name in ("", filled[min(filled)]) else False
    if is_total:
        return False
    for test in mapping.filters:
        if (values.plain(row.cell(test.header).text) in test.values) != test.wanted:
            return False
    if is_total is None:
        message = "this could be a card, or a row of totals that do not add up"
        hint = f"if it is a card, write some words in another cell; {_LEAVE_OUT}"
        raise problem("sheet", message, grid.span(row.number, min(filled)), hint)
    span = row.cell(naming.header)
    if not name:
        # Tick boxes and formulas are often filled down past the last card.
        if all(values.plain(filled[it]) in ("0", "false", "-") for it in used):
            return False
        raise problem("sheet", "this row has no name", span, f"fill it in; or {_LEAVE_OUT}")
    if len(filled) == 1 and len(set(grid.columns.values())) > 2:
        message = "this row has only a name, so it could be a card, a heading or a note"
        raise problem("sheet", message, span, f"fill in another cell; or {_LEAVE_OUT}")
    return True


def _is_note(text: str) -> bool:
    return bool(_NOTE.match(text)) and not values.is_error(text)


def identifier_of(mapping: Mapping, row: Row) -> tuple[str, Span]:
    """`Smith's hammer` is `SmithsHammer` in rules, plays and settings."""
    columns = filter(None, map(mapping.column, ("id", "name")))
    span = next(cell for it in columns if (cell := row.cell(it.header)).text)
    words = re.findall(r"\w+", re.sub("['\u2019]", "", span.text))
    if not words:
        hint = 'add a column for that, with a line such as `column "Key" is id`'
        raise problem("sheet", "this has no letters to make an identifier of", span, hint)
    name = "".join(word[0].upper() + word[1:] for word in words)
    return f"Card{name}" if name[0].isdigit() else name, span
