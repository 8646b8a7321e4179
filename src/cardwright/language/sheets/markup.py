"""What calamine does not tell of a workbook, from its XML.

It gives an error, and a formula that was never worked out, as an empty cell, which would pass for
a default, and 100% as 1. And it lays each tab out in full, so one stray cell far away would use up
all memory.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from xml.etree.ElementTree import Element, iterparse, parse

from cardwright.language import limits
from cardwright.language.cells import Cell, column_number

#: Stands in a cell whose formula has no saved result.
NO_RESULT = "#NO-RESULT!"
_ADDRESS = re.compile(r"([A-Z]{1,3})(\d+)")
_BUILT_IN_PERCENTAGES = ("9", "10")
#: In a number's format, these show as they are written.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_BREAKS = {"tab": "\t", "line-break": "\n"}
_MOST_SPACES = 1000


class TooLarge(Exception):
    pass


@dataclass
class Notes:
    """Rows and columns count from 1."""

    formulas: list[tuple[int, int]] = field(default_factory=list)
    #: For the cells that calamine would misread.
    texts: dict[tuple[int, int], str] = field(default_factory=dict)
    percentages: list[tuple[int, int]] = field(default_factory=list)
    #: The row and column of a cell that is merged downwards, and its last row.
    merges: list[tuple[int, int, int]] = field(default_factory=list)
    height: int = 0
    width: int = 0

    def reach(self, row: int, column: int) -> None:
        self.height, self.width = max(self.height, row), max(self.width, column)
        if self.height * self.width > limits.SHEET_CELLS:
            corner = Cell("", "", self.height, self.width)
            raise TooLarge(f"a tab reaches to row {corner.row:,} and column {corner.letters}")


def notes_on(content: bytes) -> dict[str, Notes]:
    """By tab. The binary formats are refused, since their errors would go unseen."""
    if not content.startswith(b"PK"):
        raise ValueError("it is in the old `.xls` format, or has a password")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [it for it in archive.infolist() if it.filename.endswith((".xml", ".rels"))]
        if sum(it.file_size for it in parts) > limits.SHEET_XML_BYTES:
            raise TooLarge(f"it unpacks to more than {limits.SHEET_XML_BYTES:,} bytes")
        if "content.xml" in archive.namelist():
            notes = dict(_open_document(archive))
        else:
            notes = dict(_office_workbook(archive))
    if sum(it.height * it.width for it in notes.values()) > limits.SHEET_CELLS:
        raise TooLarge("its tabs have too many cells in all")
    return notes


def _local(name: str) -> str:
    """Without its namespace, which differs between versions of a format."""
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.items()}


def _office_workbook(archive: zipfile.ZipFile) -> Iterator[tuple[str, Notes]]:
    parts = {it.lower().replace("\\", "/"): it for it in archive.namelist()}
    if "xl/workbook.xml" not in parts:
        raise ValueError("it is neither XLSX nor ODS")
    styles = parts.get("xl/styles.xml")
    percentages = _percentage_styles(parse(archive.open(styles)).getroot()) if styles else set()
    links = parse(archive.open(parts["xl/_rels/workbook.xml.rels"])).getroot()
    targets = {it.get("Id"): posixpath.join("/xl", it.get("Target", "")) for it in links}
    for element in parse(archive.open(parts["xl/workbook.xml"])).iter():
        if _local(element.tag) == "sheet":
            said = _attributes(element)
            part = parts[posixpath.normpath(targets[said["id"]])[1:].lower()]
            yield said["name"], _worksheet(archive, part, percentages)


def _percentage_styles(styles: Element) -> set[str]:
    formats = {
        it.get("numFmtId"): "%" in _LITERAL.sub("", it.get("formatCode", ""))
        for it in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = enumerate(it.get("numFmtId") for it in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(n) for n, it in used if formats.get(it, it in _BUILT_IN_PERCENTAGES)}


def _worksheet(archive: zipfile.ZipFile, part: str, percentages: set[str]) -> Notes:
    notes, row = Notes(), 0
    for _, element in iterparse(archive.open(part)):
        sort = _local(element.tag)
        if sort == "mergeCell" and len(ends := _ADDRESS.findall(element.get("ref", ""))) == 2:
            notes.merges.append((int(ends[0][1]), column_number(ends[0][0]), int(ends[1][1])))
        if sort != "row":
            continue
        row, column = int(element.get("r", row + 1)), 0
        for cell in element:
            address = _ADDRESS.match(cell.get("r", ""))
            column = column_number(address[1]) if address else column + 1
            inside = {_local(it.tag): it.text for it in cell}
            if inside:
                notes.reach(int(address[2]) if address else row, column)
            if "f" in inside:
                notes.formulas.append((row, column))
            if cell.get("t") == "e":
                notes.texts[row, column] = inside.get("v") or "#VALUE!"
            elif (
                "f" in inside and not inside.get("v") and cell.get("t") not in ("str", "inlineStr")
            ):
                notes.texts[row, column] = NO_RESULT
            elif inside.get("v") and cell.get("t", "n") == "n" and cell.get("s") in percentages:
                notes.percentages.append((row, column))
        element.clear()
    return notes


def _open_document(archive: zipfile.ZipFile) -> Iterator[tuple[str, Notes]]:
    notes, row = Notes(), 1
    for _, element in iterparse(archive.open("content.xml")):
        sort = _local(element.tag)
        if sort == "table":
            yield _attributes(element).get("name", ""), notes
            notes, row = Notes(), 1
        elif sort == "table-row":
            rows = range(row, row + int(_attributes(element).get("number-rows-repeated", 1)))
            column = 1
            for cell in element:
                said = _attributes(cell)
                columns = range(column, column + int(said.get("number-columns-repeated", 1)))
                _note_open_cell(notes, cell, said, rows, columns)
                column = columns.stop
            row = rows.stop
            element.clear()


def _note_open_cell(
    notes: Notes, cell: Element, said: dict[str, str], rows: range, columns: range
) -> None:
    if len(cell) or "value-type" in said or "formula" in said:
        notes.reach(rows[-1], columns[-1])
    if (height := int(said.get("number-rows-spanned", 1))) > 1:
        notes.merges.append((rows[0], columns[0], rows[0] + height - 1))
    # calamine leaves these out, which would join words, and flatten a cell's blocks.
    paragraphs = cell.findall("{*}p")
    if any(_local(part.tag) in _BREAKS for it in paragraphs for part in it.iter()):
        notes.texts |= dict.fromkeys(product(rows, columns), "\n".join(map(_open_text, paragraphs)))
    if said.get("value-type") == "percentage":
        notes.percentages += product(rows, columns)
    if "formula" not in said:
        return
    places = list(product(rows, columns))
    notes.formulas += places
    if any(_local(name) == "value-type" and value == "error" for name, value in cell.items()):
        notes.texts |= dict.fromkeys(places, "".join(cell.itertext()).strip() or "#VALUE!")
    elif "value-type" not in said and not len(cell):
        notes.texts |= dict.fromkeys(places, NO_RESULT)


def _open_text(element: Element) -> str:
    sort = _local(element.tag)
    if sort == "s":
        return " " * min(int(_attributes(element).get("c", 1)), _MOST_SPACES)
    inside = (_open_text(it) + (it.tail or "") for it in element)
    return _BREAKS.get(sort) or (element.text or "") + "".join(inside)
