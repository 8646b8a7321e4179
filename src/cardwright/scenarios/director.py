"""Carries out the steps of a play on a stage."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import singledispatchmethod
from typing import TYPE_CHECKING

from cardwright.compiler.products import Script
from cardwright.engine.log import Event
from cardwright.engine.options import Option, Ref, normalised, without_handles
from cardwright.engine.settings import changed_setting
from cardwright.kernel import codes
from cardwright.language.lexer import Line
from cardwright.language.model import Type
from cardwright.language.titles import folded
from cardwright.scenarios import steps
from cardwright.scenarios.invariants import Auditor
from cardwright.scenarios.stage import Stage

if TYPE_CHECKING:
    from cardwright.language.expression_nodes import Variable


class Mismatch(Exception):
    def __init__(self, expected: str, actual: str) -> None:
        self.expected, self.actual = expected, actual


class NotOffered(Exception):
    """The rules do not allow what a `try` names, which ends the play."""


@dataclass
class Director:
    stage: Stage
    pins: Sequence[steps.Pin | Variable]
    #: Each step that has begun, with the length of the log at that time.
    history: list[tuple[Line, int]] = field(default_factory=list)
    cleared_at: int = 0
    acted: bool = False
    refusal: str | None = None
    #: A refused action that no step has yet expected.
    unanswered: Line | None = None
    #: Whether a broken invariant fails a step. A sandbox, or a position, may well break one.
    audited: bool = False
    auditor: Auditor = field(init=False)

    def __post_init__(self) -> None:
        self.auditor = Auditor(self.stage)

    @property
    def events(self) -> list[Event]:
        return self.stage.log.events[self.cleared_at :]

    def names(self) -> dict[Ref, str]:
        """What the play calls the entities that it has named."""
        stage = self.stage
        named: dict[Ref, str] = {}
        for pin, variable in enumerate(self.pins[: stage.cell("pin_top") // 2]):
            entity = stage.word("pins", 2 * pin + 1) if pin and variable.type is Type.ENTITY else 0
            if reference := stage.reference(entity):
                named.setdefault(reference, variable.name)
        return named

    def called(self, entity: int) -> str:
        reference = self.stage.reference(entity)
        return self.names().get(reference, str(reference)) if reference else "none"

    def begin(self, step: steps.Step) -> None:
        if not isinstance(step, steps.ExpectOutcome):
            self.check_nothing_refused()
        self.history.append((step.line, len(self.stage.log.events)))

    def check_nothing_refused(self) -> None:
        if self.unanswered:
            self.unanswered = None
            raise Mismatch("the action to be done", f"it was refused: {self.refusal}")

    def finish(self) -> None:
        self.check_nothing_refused()
        if self.stage.cell("forced_top"):
            raise Mismatch("every forced result to be used", "nothing random asked for one")
        self.check_invariants(self.auditor.owed())

    def check_invariants(self, broken: str) -> None:
        if broken:
            raise Mismatch("every invariant to hold", broken)

    @singledispatchmethod
    def carry_out(self, step: steps.Step) -> None:
        raise AssertionError(f"not an action: {step}")

    @carry_out.register
    def _(self, step: steps.Do) -> None:
        assert isinstance(step.statements, Script)
        self.stage.run(step.statements)

    @carry_out.register
    def _(self, step: steps.Seed) -> None:
        self.stage.seed_with(step.seed)

    @carry_out.register
    def _(self, step: steps.Tune) -> None:
        settings = self.stage.manifest.settings
        self.stage.tune(*changed_setting(settings, step.name, step.value, step.line.span))

    @carry_out.register
    def _(self, step: steps.Deck) -> None:
        if not self.stage.untouched:
            raise Mismatch(
                "`deck` to come before all but `seed` and `tune`", "other steps have run"
            )
        self.stage.deal(step.seat, step.cards)

    @carry_out.register
    def _(self, step: steps.Start) -> None:
        if not self.stage.manifest.playable:
            raise Mismatch(
                "a game to start", "the rules have no `game` with `players` and `on start`"
            )
        self.stage.advance("interject", codes.GAME_ENTRY)
        self.stage.started = True

    @carry_out.register
    def _(self, step: steps.SetTurn) -> None:
        self.stage.set_turn(step.turn, self.stage.evaluate(step.active) if step.active else 0)

    @carry_out.register
    def _(self, step: steps.Save) -> None:
        self.stage.round_trip()

    @carry_out.register
    def _(self, step: steps.ClearLog) -> None:
        self.cleared_at = len(self.stage.log.events)

    @carry_out.register
    def _(self, step: steps.Force) -> None:
        self.stage.untouched = False
        for result in step.results:
            self.stage.call("force", result.type.is_reference, self.stage.evaluate(result))

    @carry_out.register
    def _(self, step: steps.Answer) -> None:
        options = self.stage.options()
        indices = (self.index_of(it, options) for it in step.picks)
        index = next((it for it in indices if it is not None), None)
        if index is None and step.if_offered and (options or self.stage.status.over):
            raise NotOffered
        if not options:
            raise Mismatch("a decision to answer", "none is pending")
        if index is None:
            raise Mismatch("that to be an option", self.listing(options))
        self.stage.advance("apply_option", index)

    def listing(self, options: list[tuple[Option, int]]) -> str:
        if not options:
            return "no decision is pending"
        return "the options are\n" + "\n".join(f"  {option}" for option, _ in options[:40])

    def index_of(self, pick: steps.Pick, options: list[tuple[Option, int]]) -> int | None:
        stage = self.stage
        if isinstance(pick, int):
            return pick % len(options) if options else None
        if pick is None:
            fits = [option.text == "done" and not option.ability for option, _ in options]
        elif isinstance(pick, str) and any(option.text == pick for option, _ in options):
            fits = [option.text == pick for option, _ in options]
        elif isinstance(pick, str):
            fits = [
                normalised(pick) in (normalised(option.text), normalised(str(option.value)))
                or normalised(pick) == normalised(without_handles(option))
                or (option.card is not None and folded(option.card.name or "") == folded(pick))
                for option, _ in options
            ]
        elif pick.type is Type.NUMBER:
            number = stage.evaluate(pick)
            fits = [option.value == number for option, _ in options]
        else:
            wanted = stage.evaluate(pick)
            fits = [bool(it) and wanted in (it, stage.word("kind", it)) for _, it in options]
        return fits.index(True) if True in fits else None

    @carry_out.register
    def _(self, step: steps.Act) -> None:
        stage = self.stage
        options = stage.options()
        if options and not options[0][0].ability:
            raise Mismatch(
                "to be free to act", f"a choice needs an `answer`: {self.listing(options)}"
            )
        actor = stage.evaluate(step.actor)
        target = stage.evaluate(step.target) if step.target else 0
        ability, source = self.meant(step, actor, target)
        self.acted, self.refusal = True, None
        if not source or not actor:
            self.refusal = "NotGranted"
        elif step.checked and stage.status.over:
            self.refusal = "GameOver"
        elif step.checked and options and stage.cell("decider") != actor:
            self.refusal = "NotYourDecision"
        elif step.checked:
            self.refusal = stage.why_not(ability, actor, source, target)
        if self.refusal:
            self.unanswered = step.line
        else:
            stage.perform(ability, actor, source, target)

    def meant(self, step: steps.Act, actor: int, target: int) -> tuple[str, int]:
        """Of the abilities and cards that fit the line, one that is legal; or else the closest."""
        stage = self.stage
        sources = [stage.evaluate(step.source)] if step.source else stage.entities()
        pairs = [(ability, source) for source in sources for ability in step.abilities]
        granted = [(it, source) for it, source in pairs if stage.is_granted(it, actor, source)]
        legal = (pair for pair in granted if not stage.why_not(pair[0], actor, pair[1], target))
        if granted:
            return next(legal, granted[0])
        if not step.source:
            return step.abilities[0], 0
        return next((pair for pair in pairs if stage.is_printed_on(*pair)), pairs[0])
