import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright.cli.output import AsJson, counted, diagnostic_data, print_errors, print_json
from cardwright.language.diagnostics import Diagnostic, InputError, Report, Span

if TYPE_CHECKING:
    from cardwright.scenarios.runner import Outcome


def test(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Test files, folders of them, or a shipped pack."),
    ],
    catalog: Annotated[
        str | None,
        typer.Option(metavar="GAME", help="The rules to test, in place of each file's own."),
    ] = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Show every test's events, nested by cause.")
    ] = False,
    match: Annotated[
        str,
        typer.Option("--match", "-k", metavar="TEXT", help="Only tests with this in their name."),
    ] = "",
    verbose: Annotated[
        bool,
        typer.Option(
            "--verbose", "-v", help="List each Wagic test, and its commands that had no effect."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Run scenario tests: plays, and Wagic's test files.

    A file that cannot be read or checked counts as one failure. Wagic's files run on the pack that
    they lie in, or else on `magic`.

    \b
    Example:
      cardwright test course --trace -k depth_first
      cardwright test wagic/test --catalog my_import --verbose
    """
    from cardwright.cli.paths import test_files

    report = Report()
    files = test_files(paths, report)
    tally = _Tally(as_json, trace, list(report.diagnostics), len(report.diagnostics))
    for path in files.passed_over:
        print(f"{path}: warning: it has no `[INIT]`, so it is not run", file=sys.stderr)
    _run_plays(tally, files.plays, catalog, match)
    if cases := [it for it in files.cases if match.casefold() in it.stem.casefold()]:
        _run_cases(tally, cases, catalog, verbose)
    if not tally.results and not tally.errors:
        message = f"no play has `{match}` in its name"
        tally.errors.append(Diagnostic("empty", message, Span("--match")))
    errors = list(dict.fromkeys(tally.errors))

    passed = sum(result["passed"] for result in tally.results)
    failed = len(tally.results) - passed + tally.unreadable
    counts = tally.counts
    if as_json:
        totals = {"passed": passed, "failed": failed}
        totals |= {f"{noun}s": counts[noun] for noun in ("play", "step", "test", "command")}
        listed = [diagnostic_data(error) for error in errors]
        print_json({**totals, "results": tally.results, "errors": listed})
    else:
        print_errors(errors)
        nouns = ["play", "step"] if files.plays or not cases else []
        nouns += ["test", "command"] if cases else []
        verdict = "" if failed or errors else ", all passing"
        print(", ".join(counted(counts[noun], noun) for noun in nouns) + verdict)
        print(f"{passed} passed, {failed} failed")
    raise typer.Exit(1 if failed or errors else 0)


@dataclass
class _Tally:
    as_json: bool
    traced: bool
    errors: list[Diagnostic]
    unreadable: int
    results: list[dict[str, Any]] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def refuse(self, errors: Iterable[Diagnostic]) -> None:
        self.errors += errors
        self.unreadable += 1


def _run_plays(tally: _Tally, files: list[Path], catalog: str | None, match: str) -> None:
    from cardwright.scenarios.play_files import ready_to_run
    from cardwright.scenarios.runner import run_play
    from cardwright.scenarios.workshop import Workshops

    workshops = Workshops()
    for path in files:
        try:
            file = ready_to_run(path, workshops, catalog)
        except InputError as error:
            tally.refuse(error.diagnostics)
            continue
        for play in file.plays:
            if match.casefold() in play.name.casefold():
                outcome = run_play(file.workshop, play, tally.traced)
                tally.results.append(_data(outcome))
                tally.counts.update(play=1, step=play.step_count)
                if not tally.as_json:
                    _show(outcome, tally.traced)


def _run_cases(tally: _Tally, files: list[Path], catalog: str | None, verbose: bool) -> None:
    from cardwright.cli import wagic_tests

    for verdict in wagic_tests.verdicts(files, catalog, tally.traced):
        if isinstance(verdict, tuple):
            tally.refuse(verdict)
            continue
        tally.results.append(wagic_tests.data(verdict))
        tally.counts.update(test=1, command=len(verdict.case.commands))
        if not tally.as_json:
            wagic_tests.show(verdict, verbose)


def _show(outcome: "Outcome", traced: bool) -> None:
    if not outcome.failure and not traced:
        return
    print(f'{"FAILED" if outcome.failure else "passed"} "{outcome.play.name}"')
    if outcome.trace:
        print(indent("\n".join(outcome.trace), "  "))
    if outcome.failure:
        print(outcome.failure.explained(with_events=not traced))
    print()


def _data(outcome: "Outcome") -> dict[str, Any]:
    play, failure = outcome.play, outcome.failure
    data: dict[str, Any] = {"name": play.name, "file": play.span.file, "line": play.span.line}
    data |= {"passed": not failure, "trace": outcome.trace}
    if failure:
        data["failure"] = {
            "line": failure.span.line,
            "expected": failure.expected,
            "actual": failure.actual,
            "note": failure.note,
            "events": failure.events,
        }
    return data
