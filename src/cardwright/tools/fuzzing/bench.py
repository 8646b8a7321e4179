"""Plays cases in the variant, as `cardwright test` would play them, and says what they show."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from cardwright.engine.machine import Status, Trapped, seed_words, status_of, words_of
from cardwright.engine.options import Option, without_handles
from cardwright.engine.rules import Table
from cardwright.kernel.codes import AT_THE_END
from cardwright.kernel.fuzzing import codes
from cardwright.tools.fuzzing import cases
from cardwright.tools.fuzzing.cases import Answer, Card, Case, Pick, Place, Seat, Step
from cardwright.tools.fuzzing.causes import ENDLESS, Cause, breach_cause, trap_cause
from cardwright.tools.fuzzing.variant import Variant

#: A position has stalled if none of so many random games from it ends.
_PLAYOUTS = 32
#: What these cost, in steps of a case.
_START_WORK, _TRAP_WORK, _READING_WORK, _DECISIONS_A_STEP = 10, 300, 1, 25


@dataclass(frozen=True)
class Showing:
    """A case that shows the fault, cut to the steps that had an effect."""

    case: Case
    #: Whether it breaks another invariant on the way.
    tainted: bool
    #: The ability and the kind of card of the last option that it takes.
    last: tuple[int, ...]
    #: Whether what it arranges may be the fault's result.
    is_doubtful: bool = False


class Bench:
    def __init__(self, variant: Variant, horizon: int) -> None:
        self.variant, self.machine, self.horizon = variant, variant.machine, horizon
        self._call = self.machine.exports
        self._table: Table | None = None
        #: Counted in steps, and never by the clock, so that results depend only on the seed.
        self.work = 0

    @property
    def status(self) -> Status:
        return status_of(self.machine.fetch("save_state"))

    def start(self, case: Case) -> None:
        if case.table is not self._table:
            case.table.set_on(self.machine, False)
            self._table = case.table
        self.work += _START_WORK
        self._call["new_game"](case.table.players, *seed_words(case.seed))

    def replay(self, case: Case, traced_from: int | None = None, invariant: int = -1) -> None:
        """Its start is step -1."""
        if traced_from == -1:
            self._call["start_tracing"](invariant, 0)
        self.start(case)
        for number, step in enumerate(case.steps):
            if number == traced_from:
                self._call["start_tracing"](invariant, 1)
            self.perform(step)

    def case_of(self, table: Table, seed: int, taken: Iterable[int]) -> Case:
        """The last option may pass a limit."""
        steps: list[Step] = []
        try:
            self.start(Case(table, seed, ()))
            for index in taken:
                steps.append(Answer(self.machine.fetch("describe_option", index)))
                self._call["apply_option"](index)
        except Trapped:
            self.machine.forget()
        return Case(table, seed, tuple(steps))

    def options(self) -> tuple[Option, ...]:
        return self.variant.rules._option_reader.read(self.machine.fetch("list_options"))

    def index_of(self, step: Answer | Pick) -> int:
        """-1 if there is no such option."""
        if isinstance(step, Pick) and step.preferred:
            self.work += _READING_WORK
            texts = [without_handles(it) for it in self.options()]
            if wanted := next((it for it in step.preferred if it in texts), None):
                return texts.index(wanted)
        if isinstance(step, Pick):
            count = self.status.option_count
            return step.index % count if count else -1
        self.machine.write(step.move)
        return self._call["find_option"]()

    def perform(self, step: Step) -> bool:
        """False if it does not apply, and so changes nothing."""
        self.work += 1
        if isinstance(step, Answer | Pick):
            return (index := self.index_of(step)) >= 0 and not self._call["take_traced"](index)
        if isinstance(step, cases.Reseed):
            return not self._call["reseed"](*seed_words(step.seed))
        try:
            words = self._edit(step)
        except LookupError:
            return False
        self.work += 1
        return not self._call["edit"](*words)

    def showing(self, case: Case, cause: Cause, may_taint: bool) -> Showing | None:
        done: list[Step] = []
        broken: set[int] = set()
        last: tuple[int, ...] = ()
        last_act, tainted, is_arranging = -1, False, False
        try:
            for step in (None, *case.steps):
                if step is None:
                    self.start(case)
                elif not isinstance(step, Answer | Pick):
                    is_arranging = True
                    done += [step] if self.perform(step) else []
                    continue
                elif (index := self.index_of(step)) < 0:
                    if isinstance(step, Pick) and not case.is_arranged:
                        break
                    continue
                # A position that is set up must be one that the game's own laws allow.
                elif is_arranging and not self._broken() <= broken:
                    return None
                else:
                    move = words_of(self.machine.fetch("describe_option", index))
                    last, is_arranging = (move[0], move[2]), False
                    last_act = len(done) if move[0] >= 0 else last_act
                    done.append(step)
                    self.work += 1
                    self._call["take_traced"](index)
                newly = self._broken() - broken
                if cause.kind == "invariant" and cause.number in newly:
                    cut = case.having(done)
                    retrace = partial(self.replay, cut, last_act, cause.number)
                    found = breach_cause(self.variant, cause.number, retrace)
                    return Showing(cut, tainted, last) if found == cause else None
                if newly and not may_taint:
                    return None
                broken |= newly
                tainted |= bool(newly)
        except Trapped:
            self.machine.forget()
            self.work += _TRAP_WORK
            if is_arranging or cause.kind == "invariant" or cause == ENDLESS:
                return None
            cut = case.having(done)
            found = trap_cause(self.variant, partial(self.replay, cut, len(done) - 1))
            return Showing(cut, tainted, last) if found == cause else None
        cut = case.having(done)
        stalls = cause == ENDLESS and not is_arranging and self._ends_in_stall(cut)
        return Showing(cut, tainted, last) if stalls else None

    def is_stalled(self, decisions: int = 0, playouts: int = _PLAYOUTS) -> bool:
        """Of the position that the machine holds, which it does not keep."""
        state, decisions = self.machine.fetch("save_state"), decisions or self.horizon
        goes_on = False
        for seed in range(playouts):
            self.machine.write(state)
            self._call["load_state"]()
            try:
                if self._call["ends_within"](decisions, seed):
                    return False
                goes_on = True
            except Trapped:
                # That is another fault, and says nothing of this one.
                self.machine.forget()
            self.work += decisions // _DECISIONS_A_STEP
        return goes_on

    def up_to_stall(self, case: Case) -> Case:
        """Of a case that ends stalled, the steps up to the one after which it cannot end."""

        def is_stalled(steps: int) -> bool:
            self.replay(case.having(case.steps[:steps]))
            return self.is_stalled()

        return case.having(case.steps[: bisect_left(range(len(case.steps)), True, key=is_stalled)])

    def _ends_in_stall(self, case: Case) -> bool:
        """Its last step must be what does it, or the set-up might be to blame."""
        if not self.is_stalled():
            return False
        if case.steps:
            self.replay(case.having(case.steps[:-1]))
        return not case.steps or not self.is_stalled()

    def _broken(self) -> set[int]:
        broken, number = set(), -1
        while self.variant.manifest.invariants:
            if (number := self._call["next_broken"](number + 1)) < 0:
                break
            broken.add(number)
        return broken

    def _entity(self, named: Seat | Card) -> int:
        if isinstance(named, Seat):
            return self._call["find_seat"](named.number)
        entity = self._call["find_card"](*self._pile(named.place), named.kind, named.earlier)
        if not entity:
            raise LookupError
        return entity

    def _pile(self, place: Place | None) -> tuple[int, int]:
        return (self._entity(place.owner), place.zone) if place else (0, 0)

    def _edit(self, step: Step) -> tuple[int, ...]:
        match step:
            case cases.Make(kind, place, on_top, count):
                return codes.EDIT_MAKE, 0, kind, *self._pile(place), 0 if on_top else count
            case cases.Move(card, place, on_top):
                position = 0 if on_top else AT_THE_END
                return codes.EDIT_MOVE, self._entity(card), 0, *self._pile(place), position
            case cases.MoveTop(origin, place, count):
                piles = *self._pile(origin), *self._pile(place)
                return codes.EDIT_MOVE_TOP, *piles, count or AT_THE_END
            case cases.SetField(whose, field, value):
                word = self._entity(value) if isinstance(value, Seat | Card) else value or 0
                return codes.EDIT_FIELD, self._entity(whose), 0, 0, field, word
            case cases.Mark(whose, tag, present):
                return codes.EDIT_TAG, self._entity(whose), 0, 0, tag, int(present)
            case cases.Give(whose, effect):
                return codes.EDIT_EFFECT, self._entity(whose), 0, 0, effect, 0
            case cases.Turn(number, active):
                return codes.EDIT_TURN, self._entity(active) if active else 0, 0, 0, 0, number
        raise AssertionError(f"not an edit: {step}")
