"""A cell of a sheet, as a place. Each counts as a small file, so spans and logs can name it."""

import re
from dataclasses import dataclass

_PLACE = re.compile(
    r'(?P<sheet>.*?)(?:, tab "(?P<tab>.*?)")?, row (?P<row>\d+), column (?P<letters>[A-Z]+)'
    r"(?: \((?P<header>.*)\))?",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True, order=True)
class Cell:
    #: The file.
    sheet: str
    #: Empty in a CSV file.
    tab: str
    #: Both count from 1, as a spreadsheet shows them.
    row: int
    column: int
    header: str = ""

    @classmethod
    def at(cls, file: str) -> "Cell | None":
        """The cell that a span's `file` names, if it names one."""
        place = _PLACE.fullmatch(file) if ", row " in file else None
        if not place:
            return None
        column = column_number(place["letters"])
        return cls(
            place["sheet"], place["tab"] or "", int(place["row"]), column, place["header"] or ""
        )

    @property
    def letters(self) -> str:
        letters, rest = "", self.column
        while rest:
            rest, digit = divmod(rest - 1, 26)
            letters = chr(ord("A") + digit) + letters
        return letters

    def __str__(self) -> str:
        tab = f', tab "{self.tab}"' if self.tab else ""
        header = f" ({self.header})" if self.header else ""
        return f"{self.sheet}{tab}, row {self.row}, column {self.letters}{header}"


def column_number(letters: str) -> int:
    return sum(26**power * (ord(it) - ord("A") + 1) for power, it in enumerate(reversed(letters)))
