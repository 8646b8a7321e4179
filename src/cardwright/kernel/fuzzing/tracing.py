"""Counts each line's runs, to name a loop; and finds the line that last broke an invariant."""

from cardwright.kernel.core import clear_words, cold, copy_words, export
from cardwright.kernel.fuzzing.layout import Trace, line_has_run, line_runs
from cardwright.kernel.fuzzing.linked import TRACED_LINES, first_broken
from cardwright.kernel.layout import Run, buffer

HASTE = 8


@export
def start_tracing(invariant: int, has_begun: int) -> int:
    clear_words(line_runs.address, TRACED_LINES + 1)
    Trace.is_on = 1
    Trace.invariant = invariant
    Trace.was_broken = 0 if has_begun else 1
    Trace.line = 0
    Trace.culprit = 0
    return 0


@export
def stop_tracing() -> int:
    """Gives the culprit, or 0 if no statement broke the invariant."""
    Trace.is_on = 0
    return Trace.culprit if Trace.was_broken else 0


@export
def list_line_runs() -> int:
    copy_words(buffer.address, line_runs.address, TRACED_LINES + 1)
    return TRACED_LINES + 1


@export
def has_run(line: int) -> int:
    return line_has_run[line]


def trace_start(line: int) -> None:
    line_has_run[line] = 1
    if Trace.is_on:
        follow_line(line, 1)


def trace_end(line: int) -> None:
    if Trace.is_on:
        follow_line(line, 0)


@cold
def follow_line(line: int, is_starting: int) -> None:
    """What is found as a statement starts was done by the one before it."""
    line_runs[line] += is_starting
    # A loop is plain to see long before the limit, so this hastens it.
    Run.steps -= HASTE * (Trace.invariant < 0)
    if Trace.invariant >= 0:
        steps = Run.steps
        is_broken = first_broken(Trace.invariant, 1) == Trace.invariant
        Run.steps = steps
        if is_broken and not Trace.was_broken:
            Trace.culprit = Trace.line if is_starting else line
        Trace.was_broken = is_broken
    Trace.line = line
