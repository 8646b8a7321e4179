"""What the verbs share in how they report."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from cardwright.language.cells import Cell
from cardwright.language.diagnostics import Diagnostic, InputError, Span

if TYPE_CHECKING:
    from cardwright.engine.errors import LimitError

AsJson = Annotated[bool, typer.Option("--json", help="Report as JSON, on standard output.")]


def place_data(span: Span) -> dict[str, Any]:
    """In a sheet, the line and column are those within the cell."""
    place: dict[str, Any] = {"file": span.file, "line": span.line, "column": span.column}
    if cell := Cell.at(span.file):
        place["file"] = cell.sheet
        where = {"tab": cell.tab or None, "row": cell.row, "column": cell.letters}
        place["cell"] = where | {"header": cell.header}
    return place


def diagnostic_data(diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "code": diagnostic.code,
        "message": diagnostic.message,
        **place_data(diagnostic.span),
        "length": diagnostic.span.length,
        "hint": diagnostic.hint,
    }


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, indent=2))


def print_results(data: dict[str, Any]) -> None:
    from cardwright.bots.results import RESULTS_VERSION

    print_json({"version": RESULTS_VERSION, **data})


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """A column of names, and then columns of figures."""
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *figures in rows:
        cells = (it.rjust(width) for it, width in zip(figures, others, strict=True))
        print("  ".join(["", name.ljust(first), *cells]).rstrip())


def print_errors(errors: Iterable[object]) -> None:
    sys.stdout.flush()
    for error in errors:
        print(f"{error}\n", file=sys.stderr)


def report_error(error: "InputError | LimitError", as_json: bool) -> None:
    if as_json:
        print_json({"errors": [diagnostic_data(it) for it in error.diagnostics]})
    print_errors([error])


def fail(error: "InputError | LimitError", as_json: bool) -> NoReturn:
    report_error(error, as_json)
    raise typer.Exit(1) from None


def need(extra: str, what: str, as_json: bool) -> None:
    from cardwright.extras import need_extra

    try:
        need_extra(extra, what)
    except InputError as error:
        fail(error, as_json)
