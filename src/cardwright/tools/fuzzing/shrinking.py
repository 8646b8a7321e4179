"""Makes a case as short as it can be while it shows the same fault.

Leaving decisions out comes first, since what remains is a game that could have been played. Only
if that is still long are stretches of it replaced by edits, which are then left out in turn.
If those edits may hold the fault's result, a whole game that is short to write is better.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from cardwright.engine.machine import Trapped, words_of
from cardwright.engine.rules import Table
from cardwright.tools.fuzzing import cases
from cardwright.tools.fuzzing.bench import Bench, Showing
from cardwright.tools.fuzzing.cases import SHORT, Answer, Case, Item, Pick, Step
from cardwright.tools.fuzzing.causes import Cause
from cardwright.tools.fuzzing.doubts import Doubts
from cardwright.tools.fuzzing.habits import HabitSearch
from cardwright.tools.fuzzing.positions import edits_between, position_on

#: The work that one attempt may take, and all the attempts on a fault.
_ATTEMPT_WORK, _FAULT_WORK = 60_000, 900_000
#: How many of the last steps are kept after a position that is set up, in the order of trying.
_TAILS = (4, 2, 1, 3, 6, 9, 14, 24)
_RESEEDS = 12
#: A case of so few steps needs no further attempt.
_ENOUGH = 12


class _Stop(NamedTuple):
    """A decision on the way. Two with one question can stand in for each other."""

    step: int
    question: tuple[int, int]
    turn: int


def size_of(showing: Showing) -> tuple[int, ...]:
    case = showing.case
    cards = sum(map(len, case.table.decks))
    written = max(case.written_length, SHORT - 1)
    return showing.tainted, written, showing.is_doubtful, case.length, cards


class Shrinker:
    def __init__(self, bench: Bench, cause: Cause) -> None:
        self._bench, self._cause = bench, cause
        self._end = self._limit = bench.work + _FAULT_WORK
        #: What an attempt has come to so far.
        self._now: Showing
        self._doubts: Doubts
        #: Actions that use no card, which can stand in for those that only pass the time.
        self._waits: list[Answer] = []
        #: Each attempt's result, the latest first. If a play does not fail, the next best is taken.
        self.found: list[Showing] = []

    def shrink(self, witnesses: list[Showing]) -> list[Showing]:
        """The best comes first."""
        self._doubts = Doubts(self._bench, self._cause, witnesses[0].case)
        waits = Counter(it for one in witnesses for it in one.case.steps if _is_idle_act(it))
        self._waits = [it for it, _ in waits.most_common(2) if isinstance(it, Answer)]
        for witness in witnesses:
            self.found.append(witness)
            with self._attempt(witness):
                self._fewer_players()
                self._prune()
            if self._is_done():
                break
        played = self._best()
        for attempt in (self._skip_waits, self._set_up, self._take_any, self._set_up_late):
            if not self._is_done():
                attempt(played if attempt != self._set_up else self._best())
        if self._best().is_doubtful:
            self._take_any(played)
        if self._best().is_doubtful or self._best().case.written_length >= SHORT:
            self._form_habit(played)
        return sorted(self.found, key=size_of)

    def _best(self) -> Showing:
        return min(self.found, key=size_of)

    def _has_beaten(self, showing: Showing) -> bool:
        return size_of(self._best()) < size_of(showing)

    def _is_done(self) -> bool:
        best = self._best()
        return (best.case.length <= _ENOUGH and not best.tainted) or self._bench.work > self._end

    @contextmanager
    def _attempt(self, start: Showing) -> Iterator[None]:
        self._now, self._limit = start, self._bench.work + _ATTEMPT_WORK
        yield
        self.found.insert(0, replace(self._now, is_doubtful=self._doubts.about(self._now)))

    def _accepts(self, case: Case, may_end_otherwise: bool = False) -> bool:
        """A case that could not have been played must also end with the same card."""
        if self._bench.work > self._limit:
            return False
        showing = self._bench.showing(case, self._cause, self._now.tainted)
        if not showing or not (may_end_otherwise or showing.last == self._now.last):
            return False
        self._now = showing
        return True

    def _with_steps(self, steps: Sequence[Step]) -> bool:
        case = self._now.case.having(steps)
        return self._accepts(case, may_end_otherwise=not case.is_arranged)

    def _at_table(self, table: Table) -> bool:
        return self._accepts(replace(self._now.case, table=table))

    def _prune(self) -> None:
        before = None
        while before != self._now and self._bench.work < self._limit:
            before = self._now
            self._leave_out(lambda: self._now.case.steps, self._with_steps)
            self._simplify()
            # With a deck that the rules do not allow, any game may stall.
            if self._cause.kind != "stall":
                for seat in range(len(self._now.case.table.decks)):
                    self._smaller_deck(seat)
            if before == self._now and self._now.case.is_arranged:
                self._pass_the_time()

    def _pass_the_time(self) -> None:
        """A card that is used for no reason needs edits to make it legal, which only distract."""
        for place in reversed(range(len(self._now.case.steps))):
            case = self._now.case
            step = case.steps[place] if place < len(case.steps) else None
            if isinstance(step, Answer) and not _is_waiting(step):
                trials = ([*case.steps[:place], it, *case.steps[place + 1 :]] for it in self._waits)
                any(self._accepts(case.having(it), may_end_otherwise=True) for it in trials)

    def _leave_out(
        self, current: Callable[[], Sequence[Item]], accepts: Callable[[list[Item]], bool]
    ) -> None:
        """Halves first, and at last every few neighbours, such as one turn of each player."""
        few = min(8, 2 * self._now.case.table.players)
        size = len(current())
        while size:
            start = 0
            while start < len(items := current()) and self._bench.work < self._limit:
                if not accepts([*items[:start], *items[start + size :]]):
                    start += 1 if size <= few and len(items) < 4 * SHORT else size
            size = size - 1 if size <= few else max(few, size // 2)

    def _fewer_players(self) -> None:
        table = self._now.case.table
        for players in range(self._bench.variant.rules.players[0], table.players):
            if self._at_table(Table(players, table.decks[:players], table.tuning)):
                return

    def _smaller_deck(self, seat: int) -> None:
        picked = len(self._bench.variant.manifest.headings)

        def cards() -> list[tuple[int, int]]:
            return self._now.case.table.decks[seat][picked:]

        def accepts(kept: list[tuple[int, int]]) -> bool:
            table = self._now.case.table
            decks = list(table.decks)
            decks[seat] = decks[seat][:picked] + kept
            return decks != table.decks and self._at_table(replace(table, decks=decks))

        moves = [words_of(it.move) for it in self._now.case.steps if isinstance(it, Answer)]
        named = {kind for move in moves for kind in (move[2], move[4])}
        accepts([it for it in cards() if it[0] in named])
        self._leave_out(cards, accepts)
        accepts(sorted(cards(), key=cards().index))

    def _simplify(self) -> None:
        place = 0
        while place < len(steps := self._now.case.steps):
            plainer = (
                [*steps[:place], step, *steps[place + count :]]
                for step, count in _plainer(steps[place], steps[place + 1 : place + 2])
            )
            if not any(map(self._with_steps, plainer)):
                place += 1

    def _stops(self, case: Case) -> list[_Stop]:
        bench, stops = self._bench, []
        try:
            bench.start(case)
            for number, step in enumerate(case.steps):
                status = bench.status
                if isinstance(step, Answer | Pick) and not status.over:
                    stops.append(_Stop(number, (status.prompt, status.deciding_seat), status.turn))
                bench.perform(step)
        except Trapped:
            bench.machine.forget()
        return stops

    def _bridge(self, start: Showing, opening: Sequence[Step], cut: int) -> bool:
        """From the end of the opening, set up the position before a step, and go on from there."""
        bench, case, bridged = self._bench, start.case, False
        bench.replay(case.having(case.steps[:cut]))
        goal = position_on(bench)
        bench.replay(case.having(opening))
        here, tail = position_on(bench), case.steps[cut:]
        for in_bulk in (False, True):
            self._now, self._limit = start, bench.work + _ATTEMPT_WORK
            edits = edits_between(bench, here, goal, in_bulk)
            luck = [(), *((cases.Reseed(it),) for it in range(_RESEEDS))]
            if not any(self._with_steps([*opening, *edits, *it, *tail]) for it in luck):
                break
            with self._attempt(self._now):
                self._prune()
            bridged = True
            if self._is_done():
                break
        return bridged

    def _skip_waits(self, start: Showing) -> None:
        """Replace stretches in which no card is used, so that the deeds that matter remain."""
        while not self._is_done():
            steps, stops = start.case.steps, self._stops(start.case)
            waits = [
                (first.step, last.step)
                for first in stops[: 4 * SHORT]
                for last in stops
                if last.step - first.step > 2 and first.question == last.question
                if all(map(_is_waiting, steps[first.step : last.step]))
            ]
            for first, last in sorted(waits, key=lambda it: it[0] - it[1])[:3]:
                if self._bridge(start, steps[:first], last) and self._has_beaten(start):
                    break
            if not self._has_beaten(start):
                return
            start = self._best()

    def _set_up(self, start: Showing) -> None:
        """Open with the first decision that asks the same of the same player."""
        stops = self._stops(start.case)
        plain = self._stops(start.case.having([Pick(0)] * 4 * SHORT))
        for cut in (stops[-it] for it in _TAILS if it <= len(stops)):
            own = next(it.step for it in stops if it.question == cut.question)
            openings = [start.case.steps[:own]] if own < cut.step else []
            picks = next((it.step for it in plain if it.question == cut.question), None)
            if picks is not None and own > 3:
                openings.append((Pick(0),) * picks)
            for opening in openings:
                if not self._is_done():
                    self._bridge(start, opening, cut.step)

    def _take_any(self, start: Showing) -> None:
        """Some games must be played through. If any option will do, that is one `repeat`."""
        for index in (0, -1):
            with self._attempt(start):
                size = len(start.case.steps)
                while size:
                    for first in range(0, len(self._now.case.steps), size):
                        steps = list(self._now.case.steps)
                        if (stretch := [Pick(index)] * size) != steps[first : first + size]:
                            self._with_steps([*steps[:first], *stretch, *steps[first + size :]])
                    size //= 2
                self._prune()

    def _form_habit(self, start: Showing) -> None:
        if not start.tainted:
            self.found += filter(None, [HabitSearch(self._bench, self._cause, start.case).best()])

    def _set_up_late(self, start: Showing) -> None:
        """For what the rules count by themselves, as rounds of a `repeat`: play on until then."""
        stops = self._stops(start.case)
        for index in (-1, 0):
            plain = self._stops(start.case.having([Pick(index)] * 3 * len(stops)))
            for cut in (stops[-it] for it in _TAILS[:4] if it <= len(stops)):
                alike = [it for it in plain if it.question == cut.question]
                nearest = sorted(alike, key=lambda it: (abs(it.turn - cut.turn), -it.step))
                by_count = sorted(alike, key=lambda it: abs(it.step - cut.step))
                for stop in dict.fromkeys([*by_count[:1], *nearest[:1], *alike[-1:]]):
                    if self._best().case.written_length >= SHORT and not self._is_done():
                        self._bridge(start, (Pick(index),) * stop.step, cut.step)


def _is_waiting(step: Step) -> bool:
    return isinstance(step, Answer) and words_of(step.move)[2] < 0


def _is_idle_act(step: Step) -> bool:
    return isinstance(step, Answer) and _is_waiting(step) and words_of(step.move)[0] >= 0


def _plainer(step: Step, following: Sequence[Step]) -> Iterator[tuple[Step, int]]:
    """Steps that are easier to read, each with the number that it replaces."""
    if isinstance(step, Answer) and any(step.move[-4:]):
        # Its last word says which of several like options it is.
        yield Answer(step.move[:-4] + bytes(4)), 1
    if isinstance(step, cases.Move | cases.Make) and step.on_top:
        yield replace(step, on_top=False), 1
    if isinstance(step, cases.Move) and step.place:
        yield cases.Make(step.card.kind, step.place, step.on_top), 1
    if isinstance(step, cases.Move) and step.card.earlier:
        yield replace(step, card=replace(step.card, earlier=0)), 1
    if isinstance(step, cases.MoveTop) and step.count:
        yield replace(step, count=None), 1
    if isinstance(step, cases.Make) and step.count > 1:
        yield replace(step, count=step.count - 1), 1
    for other in following:
        if isinstance(step, cases.Make) and isinstance(other, cases.Make):
            count = step.count + other.count
            for kind in (step.kind, other.kind) if step.place == other.place else ():
                yield cases.Make(kind, step.place, count=count), 2
        if isinstance(step, cases.Move | cases.MoveTop) and isinstance(other, cases.Move):
            origin = step.card.place if isinstance(step, cases.Move) else step.origin
            moved = 1 if isinstance(step, cases.Move) else step.count
            if moved and origin == other.card.place:
                yield cases.MoveTop(origin, step.place, moved + 1), 2
