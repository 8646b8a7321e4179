from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright.cli.output import AsJson, counted, diagnostic_data, print_errors, print_json

if TYPE_CHECKING:
    from cardwright.scenarios.runner import Outcome


def test(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Play files, folders of them, or a shipped pack."),
    ],
    catalog: Annotated[
        str | None,
        typer.Option(metavar="GAME", help="The rules to test, in place of each file's own."),
    ] = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Show every play's events, nested by cause.")
    ] = False,
    match: Annotated[
        str,
        typer.Option("--match", "-k", metavar="TEXT", help="Only plays with this in their name."),
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Run scenario tests.

    A file that cannot be read or checked counts as one failure.

    \b
    Example:
      cardwright test course --trace -k depth_first
    """
    from cardwright.cli.paths import play_files
    from cardwright.language.diagnostics import Diagnostic, InputError, Report, Span
    from cardwright.scenarios.play_files import ready_to_run
    from cardwright.scenarios.runner import run_play
    from cardwright.scenarios.workshop import Workshops

    report, workshops = Report(), Workshops()
    files = play_files(paths, report)
    errors = list(report.diagnostics)
    unreadable = len(errors)
    outcomes: list[Outcome] = []
    for path in files:
        try:
            file = ready_to_run(path, workshops, catalog)
        except InputError as error:
            errors += error.diagnostics
            unreadable += 1
            continue
        for play in file.plays:
            if match.casefold() in play.name.casefold():
                outcomes.append(run_play(file.workshop, play, trace))
                if not as_json:
                    _show(outcomes[-1], trace)
    if not outcomes and not errors:
        errors.append(Diagnostic("empty", f"no play has `{match}` in its name", Span("--match")))
    errors = list(dict.fromkeys(errors))

    passed = sum(not outcome.failure for outcome in outcomes)
    failed = len(outcomes) - passed + unreadable
    steps = sum(outcome.play.step_count for outcome in outcomes)
    if as_json:
        totals = {"passed": passed, "failed": failed, "plays": len(outcomes), "steps": steps}
        listed = [diagnostic_data(error) for error in errors]
        print_json({**totals, "results": [_data(it) for it in outcomes], "errors": listed})
    else:
        print_errors(errors)
        verdict = "" if failed or errors else ", all passing"
        print(f"{counted(len(outcomes), 'play')}, {counted(steps, 'step')}{verdict}")
        print(f"{passed} passed, {failed} failed")
    raise typer.Exit(1 if failed or errors else 0)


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
