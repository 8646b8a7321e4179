"""What the verbs share in how they report."""

import json
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from cardwright.language.diagnostics import Diagnostic

AsJson = Annotated[bool, typer.Option("--json", help="Report as JSON, on standard output.")]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def diagnostic_data(diagnostic: Diagnostic) -> dict[str, Any]:
    span = diagnostic.span
    place = {"file": span.file, "line": span.line, "column": span.column, "length": span.length}
    return {
        "code": diagnostic.code,
        "message": diagnostic.message,
        **place,
        "hint": diagnostic.hint,
    }


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, indent=2))


def print_errors(errors: Iterable[object]) -> None:
    sys.stdout.flush()
    for error in errors:
        print(f"{error}\n", file=sys.stderr)
