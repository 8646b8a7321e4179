"""The part of `cardwright test` that runs Wagic's test files, and reports on them."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cardwright.cli.output import diagnostic_data
from cardwright.importers.wagic.testing.cases import Case, read_case
from cardwright.importers.wagic.testing.comparing import NOTHING, Row
from cardwright.importers.wagic.testing.runner import Verdict, run_cases
from cardwright.language.diagnostics import Diagnostic, InputError, Report
from cardwright.language.packs import enclosing_pack, locate
from cardwright.language.sources import read_source
from cardwright.scenarios.workshop import Workshops

DEFAULT_GAME = "magic"


def game_for(path: Path, catalog: str | None) -> Path:
    return locate(catalog) if catalog else enclosing_pack(path) or locate(DEFAULT_GAME)


def verdicts(
    files: list[Path], catalog: str | None, traced: bool, workshops: Workshops
) -> Iterator[Verdict | tuple[Path, tuple[Diagnostic, ...]]]:
    """One for each file: its verdict, or the errors that kept it from being tried."""
    batches: dict[Path, list[Case]] = defaultdict(list)
    for path in files:
        report = Report()
        with report:
            case = read_case(read_source(path))
            batches[game_for(path, catalog)].append(case)
        if report.diagnostics:
            yield path, report.diagnostics
    for game, cases in batches.items():
        try:
            yield from run_cases(game, cases, traced, workshops)
        except InputError as error:
            yield from ((Path(it.file), error.diagnostics) for it in cases)


def show(verdict: Verdict, verbose: bool) -> None:
    sys.stdout.flush()
    for warning in verdict.warnings:
        hint = f" ({warning.hint})" if warning.hint else ""
        print(f"{warning.span}: warning: {warning.message}{hint}", file=sys.stderr)
    idle = verdict.idle if verbose else []
    if verdict.passed and not verbose and not verdict.trace:
        return
    print(f"{'passed' if verdict.passed else 'FAILED'} {verdict.case.file}")
    for line in verdict.trace:
        print(f"  {line}")
    for command in idle:
        print(f"  line {command.span.line}: `{command.as_written}` had no effect")
    if verdict.passed:
        return
    print(explained(verdict))
    if rest := [it for it in verdict.rows if it.agrees and it.actual not in (NOTHING, "0", "{0}")]:
        print("  as expected:")
        width = max(len(_label(row)) for row in rest)
        for row in rest:
            print(f"    {_label(row):{width}}  {row.actual}")
    if verdict.idle and not verbose:
        print("  --verbose lists the commands that had no effect")
    print()


def explained(verdict: Verdict) -> str:
    wrong = (
        f"{row.span}: failed: {_label(row)}\n  expected: {row.expected}\n  actual:   {row.actual}"
        for row in verdict.rows
        if not row.agrees
    )
    return "\n".join([*map(str, verdict.faults), *wrong])


def _label(row: Row) -> str:
    return f"player {row.player} {row.key}" if row.player else row.key


def data(verdict: Verdict) -> dict[str, Any]:
    file = verdict.case.file
    state = [
        {"player": it.player, "key": it.key, "expected": it.expected, "actual": it.actual}
        | {"agrees": it.agrees, "line": it.span.line}
        for it in verdict.rows
    ]
    return {
        "name": Path(file).stem,
        "file": file,
        "line": verdict.case.start.marker.line,
        "passed": verdict.passed,
        "trace": verdict.trace,
        "state": state,
        "faults": [diagnostic_data(it) for it in verdict.faults],
        "warnings": [diagnostic_data(it) for it in verdict.warnings],
        "no_effect": [{"line": it.span.line, "command": it.as_written} for it in verdict.idle],
    }
