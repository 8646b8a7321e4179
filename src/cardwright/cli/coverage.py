"""The part of `cardwright test` that reports coverage."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from cardwright.cli.output import place_data, print_table
from cardwright.engine.phrases import counted
from cardwright.language.diagnostics import Span
from cardwright.scenarios.coverage.findings import SORTS, FileFindings, Findings, place_of

_TITLES = {
    "lines": "lines that no test reaches",
    "conditions": "conditions that hold in every test",
    "cards": "cards that no test reaches",
}
_MOST_LISTED = 200


def show(findings: Findings, verbose: bool) -> None:
    files = findings.files
    for sort, entries_of in zip(SORTS, (_lines, _conditions, _cards), strict=True):
        if entries := [entry for file in files for entry in entries_of(file)]:
            listed = entries if verbose else entries[:_MOST_LISTED]
            print(f"{_TITLES[sort]}:", *(f"  {it}" for it in listed), sep="\n")
            if len(listed) < len(entries):
                print(f"  and {len(entries) - len(listed):,} more, which --verbose lists")
            print()
    if not files:
        print("coverage: there are no rules to measure")
    else:
        print("coverage:")
        rows = [[file.name, *(_share([file], sort) for sort in SORTS)] for file in files]
        total = ["total", *(_share(files, sort) for sort in SORTS)]
        print_table([["", *SORTS], *rows, *([total] if len(rows) > 1 else [])])
    if findings.unread_cards:
        unread = counted(findings.unread_cards, "card")
        print(f"not counted: the lines of {unread}, since only those that the tests name were read")
    if findings.other_packs:
        print(f"left out: {', '.join(findings.other_packs)}; --coverage-of names what to measure")
    print()


def _counts(files: list[FileFindings], sort: str) -> dict[str, int]:
    items = [it for file in files for it in file.items[sort].values()]
    return {"reached": sum(it.reached for it in items), "total": len(items)}


def _share(files: list[FileFindings], sort: str) -> str:
    """Rounded down, so that 100% means all."""
    reached, total = _counts(files, sort).values()
    return f"{reached:,}/{total:,} {100 * reached // total:3}%" if total else "-"


def _where(file: FileFindings, first: Span, last: Span) -> str:
    lines = f"{first.line}" if first.line == last.line else f"{first.line}-{last.line}"
    if file.source:
        return f"{first.file}:{lines}"
    return first.file if lines == "1" else f"{first.file}, line{'s' * ('-' in lines)} {lines}"


def _described(file: FileFindings, span: Span, text: str) -> str:
    heading = file.heading(span)
    return f"{text}  (in {heading})" if heading and not text.startswith(heading) else text


def _lines(file: FileFindings) -> Iterator[str]:
    """Those that follow one another in a declaration or a cell make one entry."""
    runs = groupby(
        file.in_order("lines"), lambda it: (it.reached, it.span.file, file.heading(it.span))
    )
    for (reached, _, _), run in runs:
        if not reached:
            first, *rest = run
            where = _where(file, first.span, rest[-1].span if rest else first.span)
            yield f"{where}: {_described(file, first.span, first.text)}"


def _conditions(file: FileFindings) -> Iterator[str]:
    """One on a line that is not reached has been listed already."""
    unreached = {place_of(it.span) for it in file.missed("lines")}
    for it in file.missed("conditions"):
        if place_of(it.span) not in unreached:
            yield f"{_where(file, it.span, it.span)}: {_described(file, it.span, it.text)}"


def _cards(file: FileFindings) -> Iterator[str]:
    return (f"{_where(file, it.span, it.span)}: {it.text}" for it in file.missed("cards"))


def data(findings: Findings) -> dict[str, Any]:
    files = findings.files

    def missed(sort: str) -> Iterator[dict[str, Any]]:
        for file in files:
            for it in file.missed(sort):
                words = {"name": it.text}
                if sort != "cards":
                    words = {"text": it.text, "in": file.heading(it.span)}
                yield place_data(it.span) | words

    return {
        **{sort: {**_counts(files, sort), "missed": [*missed(sort)]} for sort in SORTS},
        "files": [{"file": it.name, **{s: _counts([it], s) for s in SORTS}} for it in files],
        "unread_cards": findings.unread_cards,
    }
