"""Turns what a hunt has met into findings, each with plays that have been seen to fail."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from cardwright.compiler.manifest import Site
from cardwright.engine.errors import LimitError, span_of
from cardwright.kernel.codes import DECISION_LIMIT
from cardwright.language.model import FIRST_PILE_ZONE
from cardwright.scenarios.onward import PATIENCE
from cardwright.scenarios.runner import StepFailed
from cardwright.tools.fuzzing import cases
from cardwright.tools.fuzzing.bench import Bench, Showing
from cardwright.tools.fuzzing.cases import Case
from cardwright.tools.fuzzing.causes import ENDLESS, Cause, statement_at
from cardwright.tools.fuzzing.hunt import Hunt, Witness
from cardwright.tools.fuzzing.reach import Sighting
from cardwright.tools.fuzzing.shrinking import Shrinker
from cardwright.tools.fuzzing.writing import PlayWriter, failure_of

#: Of the statements that break one invariant, the commonest get a play each.
_MOST_PLAYS = 4
_MOST_TRIED = 4
#: With more steps, an arranged position makes nothing clearer.
_SHORTCUT = 10


@dataclass
class Example:
    lines: list[str]
    steps: int
    #: Whether `cardwright test` fails it, for this cause.
    fails: bool
    games: int
    message: str = ""
    culprit: Site | None = None
    #: The decisions of the game that it was shrunk from.
    decisions: int = 0
    is_set_up: bool = False
    #: The decisions that it makes, which a `repeat` can make more than its steps.
    answers: int = 0
    #: Whether what it arranges may be the fault's result.
    is_doubtful: bool = False
    #: A way with fewer decisions, which is not the play because it is doubtful.
    shortcut: list[str] = field(default_factory=list)


@dataclass
class Finding:
    kind: str
    #: For its files.
    name: str
    message: str
    games: int
    lines: list[Site]
    examples: list[Example] = field(default_factory=list)


class Investigator:
    def __init__(self, hunt: Hunt) -> None:
        self._hunt, self._variant = hunt, hunt.variant
        self._manifest = hunt.variant.manifest
        #: What has been met, and is no fault of its own.
        self.notes: list[str] = []
        #: Where the last play came to grief, for a fault that has no line of its own.
        self._whereabouts: list[Site] = []

    def _bench(self) -> Bench:
        """A new one each time, since the hunt uses the same machine."""
        return Bench(self._variant, self._hunt.haul.horizon)

    def faults(self) -> Iterator[Finding]:
        counts, faults = self._hunt.haul.counts, dict[Cause, list[Cause]]()
        for cause in sorted(counts, key=lambda it: (len(it.lines), -counts[it])):
            # One loop may take in more lines in some games than in others.
            inner = (it for it in faults if it.kind == cause.kind == "loop")
            fault = next((it for it in inner if it.lines <= cause.lines), cause.fault)
            faults.setdefault(fault, []).append(cause)
        for fault, causes in faults.items():
            games = sum(counts[it] for it in causes)
            tried = causes[: _MOST_PLAYS if fault.kind == "invariant" else 1]
            if examples := [example for it in tried if (example := self._example(it))]:
                examples[0].games = examples[0].games if len(tried) > 1 else games
                lines, message = self._lines(fault), examples[0].message
                yield Finding(fault.kind, self._name(fault, lines), message, games, lines, examples)

    def _name(self, fault: Cause, lines: list[Site]) -> str:
        name = self._manifest.invariants[fault.number].name if fault.kind == "invariant" else ""
        line = " ".join(statement_at(it).removeprefix("invariant") for it in lines[:1])
        return name or line.partition(' else "')[0]

    def _lines(self, fault: Cause) -> list[Site]:
        if fault.kind == "invariant":
            return [self._manifest.invariants[fault.number].site]
        return sorted(fault.lines, key=lambda it: (it.file, it.line)) or self._whereabouts

    def _example(self, cause: Cause) -> Example | None:
        witnesses, games = self._hunt.haul.witnesses[cause], self._hunt.haul.counts[cause]
        played = [self._case(it) for it in witnesses]
        bench = self._bench()
        if cause == ENDLESS:
            played = [cut for it in played if (cut := self._up_to_stall(bench, it))]
        showings = [shown for it in played if (shown := bench.showing(it, cause, may_taint=True))]
        if cause == ENDLESS and not showings:
            self.notes.append(f"{games:,} of the games were given up as too long, but can end")
            return None
        found = Shrinker(bench, cause).shrink(showings) if showings else []
        found = [it for it in found if not it.tainted]
        if not found and witnesses[0].tainted:
            lines = self._lines(cause) if cause.lines or cause.kind == "invariant" else []
            where = "".join(f" at {span_of(it)}" for it in lines[:1])
            self.notes.append(f"met only after another fault, and not shrunk: {cause.kind}{where}")
            return None
        choices = found[: _MOST_TRIED - 1] + found[-1:] or [Showing(played[0], False, ())]
        for chosen in choices:
            if (example := self._tested(bench, chosen.case, cause)).fails:
                break
        example.is_doubtful = chosen.is_doubtful
        quickest = min(found, key=lambda it: it.case.length, default=chosen)
        if quickest.is_doubtful and quickest.case.length <= _SHORTCUT < chosen.case.length:
            other = self._tested(bench, quickest.case, cause)
            example.shortcut = other.lines if other.fails else []
        return replace(example, games=games, decisions=witnesses[0].decisions)

    def _case(self, witness: Witness) -> Case:
        hunt, game = self._hunt, witness.game
        taken = hunt.taken_in(witness)
        return self._bench().case_of(hunt.table_of(game), hunt.seed_of(game), taken)

    def _up_to_stall(self, bench: Bench, case: Case) -> Case | None:
        """Up to the decision after which it cannot end, if there is one."""
        bench.replay(case)
        if not bench.is_stalled(DECISION_LIMIT - PATIENCE - 1, playouts=3):
            return None
        return bench.up_to_stall(case)

    def _tested(self, bench: Bench, case: Case, cause: Cause) -> Example:
        lines = PlayWriter(bench).lines(case) + ["expect game can end"] * (cause == ENDLESS)
        failure, steps = failure_of(self._variant, lines)
        message = self._said(failure, cause) if failure else ""
        if cause == ENDLESS:
            bench.replay(case)
            self._whereabouts = [self._manifest.sites[bench.status.prompt]]
        told = message or f"a fault of this kind ({cause.kind}) that no play repeats"
        answers = sum(not isinstance(it, cases.Edit) for it in case.steps)
        is_set_up = answers < len(case.steps)
        return Example(lines, steps, bool(message), 0, told, cause.culprit, 0, is_set_up, answers)

    def _said(self, failure: StepFailed, cause: Cause) -> str:
        """What is wrong, or "" if the play fails for another cause."""
        if cause == ENDLESS:
            return "the game can no longer end" if failure.expected == "game can end" else ""
        if cause.kind == "invariant":
            where = f"  at {span_of(self._manifest.invariants[cause.number].site)}"
            said = failure.actual.splitlines()
            return said[said.index(where) - 1] if where in said else ""
        if not isinstance(error := failure.__cause__, LimitError):
            return ""
        self._whereabouts = [Site(it.file, it.line, it.column, it.text) for it in error.lines[:1]]
        if cause.kind == "stall":
            return "a player is asked to act again and again, and has no legal action"
        return error.message

    def unplayable(self, sighting: Sighting) -> Finding:
        hunt, bench, game = self._hunt, self._bench(), sighting.first_game
        card, zone = self._manifest.cards[sighting.kind], sighting.zone
        pile = self._manifest.piles[zone - FIRST_PILE_ZONE]
        # A hand is given one, lest the play wait long for it.
        table = hunt.table_of(game)
        seats = range(0 if pile in self._manifest.shared_piles else min(2, table.players))
        steps = [cases.Make(sighting.kind, cases.Place(cases.Seat(it), zone)) for it in seats]
        written = PlayWriter(bench).lines(Case(table, hunt.seed_of(game), tuple(steps)))
        lines = [*written, f"expect {card.name} can be played from {pile}"]
        failure, count = failure_of(self._variant, lines)
        reasons = " or ".join(sorted(sighting.reasons)) or "it grants no ability there"
        message = f"{card.title} was in {pile} and could never be played: {reasons}"
        fails = failure is not None and "can be played" in failure.expected
        example = Example(lines, count, fails, sighting.games, message)
        site = self._variant.chart.cards[sighting.kind]
        return Finding("unplayable", card.name, message, sighting.games, [site], [example])

    def unlawful(self, law: str, games: Sequence[tuple[int, list[int]]]) -> Finding:
        """No play can check a law, so this one only leads to the position."""
        hunt, bench = self._hunt, self._bench()
        game, taken = min(games, key=lambda it: len(it[1]))
        case = bench.case_of(hunt.table_of(game), hunt.seed_of(game), taken)
        lines = PlayWriter(bench).lines(case)
        message = f"a law of the engine fails, which is a fault in Cardwright: {law}"
        steps = failure_of(self._variant, lines)[1]
        example = Example(lines, steps, False, len(games), message, answers=len(taken))
        return Finding("law", law, message, len(games), [], [example])
