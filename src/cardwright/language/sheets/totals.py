"""Knows a row of sums by its label and by its figures, since a card may be called `Sum`."""

from collections import Counter
from contextlib import suppress

from cardwright.language.diagnostics import Problem, Span
from cardwright.language.sheets import values
from cardwright.language.sheets.files import Tab

_LABELS = ("total", "totals", "subtotal", "grandtotal", "sum")


class Totals:
    """It is asked of a tab's rows in order, and adds each up only once."""

    def __init__(self, tab: Tab, top: int, found: dict[int, range]) -> None:
        """`found` is given each row of typed sums, with the rows that it adds up."""
        self._top, self._found = top, found
        self._rows, self._formulas = tab.rows, set(tab.formulas)
        self._counted = top
        #: By column: the sums of all rows so far, and of those since the last row of totals.
        self._whole, self._section = Counter[int](), Counter[int]()

    def judge(self, number: int, filled: dict[int, str]) -> bool | None:
        """None if the row looks like totals, but has other figures."""
        first, *others = filled
        label = values.plain(filled[first]).rstrip(":")
        if label not in _LABELS:
            return False
        # A formula may count, leave out or average what it likes.
        if label == "sum" or any((number, it + 1) not in self._formulas for it in others):
            figures = {it: figure_in(filled[it]) for it in others}
        else:
            figures = {}
        if None in figures.values():
            return False
        for cells in self._rows[self._counted : number - 1]:
            row = {column: figure_in(it) or 0 for column, it in enumerate(cells) if it}
            self._whole.update(row)
            self._section.update(row)
        readings = [(self._whole, self._top), (self._section, self._counted)]
        starts = [
            start
            for sums, start in (readings[::-1] if label == "subtotal" else readings)
            if all(sums[column] == n for column, n in figures.items())
        ]
        self._counted, self._section = number, Counter()
        if starts and figures:
            self._found[number] = range(starts[0] + 1, number)
        return True if starts else None


def figure_in(text: str) -> int | None:
    with suppress(Problem):
        return values.whole_number(Span("", text=values.tidy(text)))
    return None
