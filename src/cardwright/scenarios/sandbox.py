"""Plays from Python: set up any position, act on it, and read anything back."""

import os
from dataclasses import replace
from textwrap import dedent

from cardwright.engine.errors import IllegalOption
from cardwright.engine.log import Event
from cardwright.engine.options import Option, Ref
from cardwright.language.diagnostics import Report, Span
from cardwright.language.lexer import lex
from cardwright.language.model import Type
from cardwright.language.packs import bundle_of
from cardwright.language.sources import Source
from cardwright.scenarios.compiling import compiled_steps
from cardwright.scenarios.director import Director
from cardwright.scenarios.plays import check_tunings, checked_players
from cardwright.scenarios.runner import run_steps, trace_of
from cardwright.scenarios.stage import Stage
from cardwright.scenarios.step_reader import play_scope, read_expression, read_steps
from cardwright.scenarios.workshop import Workshop

_NAME = "sandbox"


class Sandbox:
    """An empty table of a game: its players are seated, and none of its rules has run.

    It speaks the language of `.play` files, and sees everything. It runs on CPython.
    """

    def __init__(
        self, game: str | os.PathLike[str], *, seed: int = 0, players: int | None = None
    ) -> None:
        self._workshop = Workshop(bundle_of(os.fspath(game)))
        report = Report()
        with report:
            fewest = self._workshop.vocabulary.catalogue.fewest_players
            seats = checked_players(self._workshop, players or fewest, Span("players"))
        report.raise_if_any()
        self._seats, self._seed = seats, seed
        self._set_the_table()

    def reset(self) -> None:
        """Clear the table and forget all names. It is far quicker than a new `Sandbox`."""
        self._director.stage.strike()
        self._set_the_table()

    def _set_the_table(self) -> None:
        self._scope = play_scope(self._seats)
        assert self._scope.pins is not None
        stage = Stage(self._workshop, self._workshop.compiler.links, self._seats, self._seed)
        self._director = Director(stage, self._scope.pins)

    def run(self, steps: str) -> None:
        """Run one or more steps. The names that they give last from call to call.

        Raises `InputError` before any step has run, `StepFailed` for one that fails, or
        `IllegalOption` if the last one is an action that is refused.
        """
        vocabulary, names = self._workshop.vocabulary, dict(self._scope.names)
        report = vocabulary.report = Report()
        read = read_steps(vocabulary, lex(Source(_NAME, dedent(steps)), report), self._scope)
        check_tunings(self._workshop, read)
        if report.diagnostics:
            self._scope.names = names
            raise report.error()
        director = self._director
        run_steps(director, compiled_steps(self._workshop.compiler, read), last=False)
        if refused := director.unanswered:
            director.unanswered = None
            raise IllegalOption(refused.span.text.strip(), director.refusal or "")

    def value(self, expression: str) -> int | bool | Ref | list[Ref] | None:
        """A number, a truth, an entity as the log names it, or a list for a pile or group."""
        vocabulary, stage = self._workshop.vocabulary, self._director.stage
        report = vocabulary.report = Report()
        lines = lex(Source(_NAME, expression), report)
        with report:
            checked = read_expression(vocabulary, self._scope, lines, _NAME)
        report.raise_if_any()
        script = self._workshop.compiler.expression(checked)
        if checked.type.is_plural:
            return [it for it in map(stage.reference, stage.members(script)) if it]
        value = stage.evaluate(script)
        if checked.type.is_reference:
            return stage.reference(value)
        return bool(value) if checked.type is Type.TRUTH else value

    def options(self) -> tuple[Option, ...]:
        """Those of the pending decision, if there is one."""
        return tuple(option for option, _ in self._director.stage.options())

    def log(self) -> list[Event]:
        """The events since `clear log`, or since the start."""
        start = self._director.cleared_at
        return [
            replace(
                it, cause=it.cause - start if it.cause is not None and it.cause >= start else None
            )
            for it in self._director.events
        ]

    def trace(self) -> str:
        """Every step so far with its events, as `cardwright test --trace` shows them."""
        return "\n".join(trace_of(self._director))
