"""Runs plays, and says how each one went."""

from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import indent

from cardwright.engine.errors import LimitError
from cardwright.language.diagnostics import CardwrightError, Span
from cardwright.scenarios.director import Director, Mismatch, NotOffered
from cardwright.scenarios.expectations import perform
from cardwright.scenarios.stage import Stage
from cardwright.scenarios.steps import Play, Step
from cardwright.scenarios.trace import trace
from cardwright.scenarios.workshop import Workshop

#: Of the events that led to a failure, the latest are the ones that matter.
_FAILURE_TRACE_LINES = 60


class StepFailed(CardwrightError):
    """A step of a play did not go as expected."""

    def __init__(
        self, span: Span, expected: str, actual: str, note: str, events: list[str]
    ) -> None:
        super().__init__(span, expected, actual, note, events)
        self.span, self.expected, self.actual, self.note = span, expected, actual, note
        self.events = events

    def __str__(self) -> str:
        return self._explained(with_events=True)

    def _explained(self, with_events: bool) -> str:
        parts = [
            f"{self.span}: failed: {self.span.text.strip()}",
            _labelled("expected:", self.expected),
            _labelled("actual:", self.actual),
        ]
        if self.note:
            parts.append(f"  from content: {self.note}")
        if self.events and with_events:
            parts += ["  events that led here:", indent("\n".join(self.events), "    ")]
        return "\n".join(parts)


def _labelled(label: str, text: str) -> str:
    return f"  {label:9} " + text.replace("\n", "\n" + " " * 12)


@dataclass
class Outcome:
    play: Play
    failure: StepFailed | None
    trace: list[str]


def run_steps(director: Director, steps: Iterable[Step], last: bool) -> None:
    """Raises `StepFailed`. With `last`, loose ends are failures too."""
    try:
        for step in steps:
            perform(director, step)
        if last:
            director.finish()
    except NotOffered:
        return
    except Mismatch as mismatch:
        raise _failure(director, mismatch.expected, mismatch.actual) from None
    except LimitError as error:
        raise _failure(director, "the step to finish", str(error)) from error


def trace_of(director: Director) -> list[str]:
    history = [(line.span, start) for line, start in director.history]
    return list(trace(director.stage.log.events, history, director.names()))


def _failure(director: Director, expected: str, actual: str) -> StepFailed:
    events = trace_of(director)
    if len(events) > _FAILURE_TRACE_LINES:
        left_out = len(events) - _FAILURE_TRACE_LINES
        events = [f"({left_out} earlier lines; --trace shows all)", *events[left_out:]]
    line = director.history[-1][0]
    return StepFailed(line.span, expected, actual, line.note, events)


def run_play(workshop: Workshop, play: Play, traced: bool = False) -> Outcome:
    if not play.links:
        from cardwright.scenarios.compiling import compile_play

        compile_play(workshop.compiler, play)
    assert play.links
    failure = None
    try:
        director = Director(Stage(workshop, play.links, play.players), play.pins, audited=True)
    except LimitError as error:
        return Outcome(play, StepFailed(play.span, "a table to be set", str(error), "", []), [])
    try:
        run_steps(director, play.steps, last=True)
    except StepFailed as failed:
        failure = failed
    outcome = Outcome(play, failure, trace_of(director) if traced else [])
    director.stage.strike()
    return outcome
