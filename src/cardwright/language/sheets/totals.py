"""Knows a row of sums by its label and by its figures, since a card may be called `Sum`."""

from collections import Counter
from contextlib import suppress

from cardwright.language.diagnostics import Problem, Span
from cardwright.language.sheets import values
from cardwright.language.sheets.files import Tab

_LABELS = ("total", "totals", "subtotal", "grandtotal", "sum")


class Totals:
    """It is asked of a tab's rows in order, and adds each up only once."""

    def __init__(self, tab: Tab, top: int) -> None:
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
            figures = {it: _figure(filled[it]) for it in others}
        else:
            figures = {}
        if None in figures.values():
            return False
        for cells in self._rows[self._counted : number - 1]:
            row = {column: _figure(it) or 0 for column, it in enumerate(cells) if it}
            self._whole.update(row)
            self._section.update(row)
        self._counted = number
        sums = (self._whole, self._section)
        adds_up = any(all(it[column] == n for column, n in figures.items()) for it in sums)
        self._section.clear()
        return adds_up or None


def _figure(text: str) -> int | None:
    with suppress(Problem):
        return values.whole_number(Span("", text=values.tidy(text)))
    return None
