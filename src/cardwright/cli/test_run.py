"""One run of `cardwright test`, and its report."""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any

from cardwright.cli.output import diagnostic_data, print_errors, print_json
from cardwright.cli.paths import test_files
from cardwright.engine.phrases import counted
from cardwright.language.diagnostics import Diagnostic, InputError, Report, Span
from cardwright.scenarios.play_files import ready_to_run
from cardwright.scenarios.runner import Outcome, run_play
from cardwright.scenarios.workshop import Workshops

if TYPE_CHECKING:
    from cardwright.scenarios.coverage.findings import Findings
    from cardwright.scenarios.coverage.measuring import MeasuredWorkshops


@dataclass(frozen=True)
class Request:
    paths: list[str]
    catalog: str | None
    traced: bool
    match: str
    verbose: bool
    as_json: bool
    coverage: bool
    coverage_of: list[str]
    junit: Path | None


@dataclass(frozen=True)
class Entry:
    """A test, or what kept some from running."""

    file: str
    name: str
    line: int = 1
    seconds: float = 0
    #: Empty if it passed; "failure"; or "error", if it could not be run.
    outcome: str = ""
    details: str = ""


class Run:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.errors: list[Diagnostic] = []
        self.results: list[dict[str, Any]] = []
        self.entries: list[Entry] = []
        self.counts: Counter[str] = Counter()

    def passes(self) -> bool:

        request, workshops, measured = self.request, Workshops(), None
        if request.coverage or request.coverage_of:
            from cardwright.scenarios.coverage.measuring import MeasuredWorkshops

            workshops = measured = MeasuredWorkshops()
        report = Report()
        files = test_files(request.paths, report)
        for fault in report.diagnostics:
            self.refuse(fault.span.file, [fault])
        for path in files.passed_over:
            print(f"{path}: warning: it has no `[INIT]`, so it is not run", file=sys.stderr)
        self.run_plays(files.plays, workshops)
        if cases := [it for it in files.cases if request.match.casefold() in it.stem.casefold()]:
            self.run_cases(cases, workshops)
        passed = sum(not it.outcome for it in self.entries)
        totals = {"passed": passed, "failed": len(self.entries) - passed}
        if not self.entries:
            message = f"no play has `{request.match}` in its name"
            self.refuse("--match", [Diagnostic("empty", message, Span("--match"))])
        findings = self.findings(measured) if measured else None
        if request.junit:
            self.write_junit(request.junit)
        nouns = ["play", "step"] if files.plays or not cases else []
        nouns += ["test", "command"] if cases else []
        self.conclude(totals, nouns, findings)
        return not totals["failed"] and not self.errors

    def refuse(self, file: str, errors: Sequence[Diagnostic]) -> None:
        self.errors += errors
        details = "\n\n".join(map(str, errors))
        self.entries.append(Entry(file, "loading", outcome="error", details=details))

    def record(self, data: dict[str, Any], started: float, failure: str) -> None:
        self.results.append(data)
        seconds, outcome = time.perf_counter() - started, "" if data["passed"] else "failure"
        self.entries.append(
            Entry(data["file"], data["name"], data["line"], seconds, outcome, failure)
        )

    def run_plays(self, files: list[Path], workshops: Workshops) -> None:

        request = self.request
        for path in files:
            try:
                file = ready_to_run(path, workshops, request.catalog)
            except InputError as error:
                self.refuse(str(path), error.diagnostics)
                continue
            for play in file.plays:
                if request.match.casefold() in play.name.casefold():
                    started = time.perf_counter()
                    file.workshop.note_play(play)
                    outcome = run_play(file.workshop, play, request.traced)
                    self.record(_data(outcome), started, str(outcome.failure or ""))
                    self.counts.update(play=1, step=play.step_count)
                    if not request.as_json:
                        _show(outcome, request.traced)

    def run_cases(self, files: list[Path], workshops: Workshops) -> None:
        from cardwright.cli import wagic_tests

        request, started = self.request, time.perf_counter()
        for verdict in wagic_tests.verdicts(files, request.catalog, request.traced, workshops):
            if isinstance(verdict, tuple):
                self.refuse(str(verdict[0]), verdict[1])
                continue
            self.record(wagic_tests.data(verdict), started, wagic_tests.explained(verdict))
            self.counts.update(test=1, command=len(verdict.case.commands))
            if not request.as_json:
                wagic_tests.show(verdict, request.verbose)
            started = time.perf_counter()

    def findings(self, measured: "MeasuredWorkshops") -> "Findings":
        from cardwright.scenarios.coverage.findings import findings_of

        report = Report()
        findings = findings_of(measured.opened, self.request.coverage_of, report)
        if report.diagnostics:
            self.refuse("--coverage-of", report.diagnostics)
        return findings

    def write_junit(self, path: Path) -> None:
        from cardwright.cli import junit

        try:
            junit.write(path, self.entries)
        except InputError as error:
            self.errors += error.diagnostics

    def conclude(
        self, totals: dict[str, int], nouns: list[str], findings: "Findings | None"
    ) -> None:
        errors = list(dict.fromkeys(self.errors))
        if findings:
            from cardwright.cli import coverage
        if self.request.as_json:
            data: dict[str, Any] = {**totals}
            data |= {f"{it}s": self.counts[it] for it in ("play", "step", "test", "command")}
            data |= {"results": self.results, "errors": [diagnostic_data(it) for it in errors]}
            print_json(data | ({"coverage": coverage.data(findings)} if findings else {}))
            return
        if findings and self.results:
            coverage.show(findings, self.request.verbose)
        print_errors(errors)
        verdict = "" if totals["failed"] or errors else ", all passing"
        print(", ".join(counted(self.counts[noun], noun) for noun in nouns) + verdict)
        print(f"{totals['passed']} passed, {totals['failed']} failed")


def _show(outcome: Outcome, traced: bool) -> None:
    if not outcome.failure and not traced:
        return
    print(f'{"FAILED" if outcome.failure else "passed"} "{outcome.play.name}"')
    if outcome.trace:
        print(indent("\n".join(outcome.trace), "  "))
    if outcome.failure:
        print(outcome.failure._explained(with_events=not traced))
    print()


def _data(outcome: Outcome) -> dict[str, Any]:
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
