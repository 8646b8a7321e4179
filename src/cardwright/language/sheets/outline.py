"""The words of a sheet's rows, for narrowing. None of this is ever read as rules."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from cardwright.language.cursor import Cursor
from cardwright.language.diagnostics import InputError, Problem, Report, Span
from cardwright.language.lexer import lex
from cardwright.language.packs import Bundle
from cardwright.language.sheets.mapping import OPENERS, Mapping, read_mapping
from cardwright.language.sheets.rows import Row, card_rows, grids_of, identifier_of
from cardwright.language.titles import folded


def rows_in(bundle: Bundle, names: Iterable[str]) -> Iterator[tuple[str, Span, str, str]]:
    """Each card's identifier, cell and title, and an archetype that mentions all that its row does.

    A cell may spell any of `names` in its own way. Faults are left for the checker to report.
    """
    sheets, report = {it.name: it for it in bundle.sheets}, Report()
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(folded(name), []).append(name)
    naming = (it for it in bundle.sources if re.search(r"^\s*sheet\b", "\n".join(it.lines()), re.M))
    with suppress(InputError):
        for line in (it for source in naming for it in lex(source, report) if it.first == "sheet"):
            with suppress(Problem, KeyError):
                mapping = read_mapping(Cursor(line, 1), report)
                for grid in grids_of(mapping, sheets[mapping.sheet], report):
                    for row in card_rows(mapping, grid, report):
                        yield _outline(mapping, row, spellings)


def _outline(
    mapping: Mapping, row: Row, spellings: dict[str, list[str]]
) -> tuple[str, Span, str, str]:
    (name, cell), title = identifier_of(mapping, row), ""
    words, rules = [mapping.template.text if mapping.template else ""], []
    for column in mapping.columns:
        text = row.as_typed(column.header)
        if column.role == "name":
            title = text
        elif column.role == "tag":
            words.append(column.words[1].text)
        elif column.role in ("template", "parameter", "tags"):
            for piece in (text, *re.split(r"[,;/|&+.\n]", text), *re.findall(r"\w+", text)):
                words += spellings.get(folded(piece), [folded(piece)])
        elif column.role in ("rules", *OPENERS):
            rules += [f"  {it}" for it in text.splitlines()]
    return name, cell, title, "\n".join([f"archetype {name} from {' '.join(words)}", *rules])
