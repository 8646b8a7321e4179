"""Whether an arranged position may hold a fault's result, and so go on failing after the mend."""

import re
from functools import cached_property

from cardwright.engine.machine import Trapped
from cardwright.language.model import FIRST_PILE_ZONE
from cardwright.tools.fuzzing import cases
from cardwright.tools.fuzzing.bench import Bench, Showing
from cardwright.tools.fuzzing.cases import Case, Pick, Place, Seat, Step
from cardwright.tools.fuzzing.causes import Cause
from cardwright.tools.fuzzing.positions import position_on


class Doubts:
    """It trusts clocks; and, if a card then does the harm, what the fault's lines do not name."""

    def __init__(self, bench: Bench, cause: Cause, played: Case) -> None:
        self._bench, self._played, self._manifest = bench, played, bench.variant.manifest
        lines = [*cause.lines, cause.culprit]
        if cause.kind == "invariant":
            lines.append(self._manifest.invariants[cause.number].site)
        self._words = {word for it in lines if it for word in re.findall(r"\w+", it.text)}

    def about(self, showing: Showing) -> bool:
        has_deed = bool(showing.last) and showing.last[1] >= 0
        return any(self._is_doubtful(it, has_deed) for it in showing.case.steps)

    def _is_doubtful(self, step: Step, has_deed: bool) -> bool:
        match step:
            case cases.Mark() | cases.Give():
                return True
            case cases.SetField(whose, field, value):
                if whose == Seat(-1) and (field, value) in self._clock_readings:
                    return False
                return not has_deed or self._manifest.fields[field].name in self._words
            case cases.Make(place=place):
                return not has_deed or self._is_named(place)
            case cases.Move(cases.Card(place=origin), place) | cases.MoveTop(origin, place):
                return not has_deed or self._is_named(origin) or self._is_named(place)
        return False

    def _is_named(self, place: Place | None) -> bool:
        return bool(place and self._manifest.piles[place.zone - FIRST_PILE_ZONE] in self._words)

    @cached_property
    def _clock_readings(self) -> set[tuple[int, int]]:
        """The game's own numbers, at values that they take whichever option is always chosen."""
        return self._readings(Pick(0)) & self._readings(Pick(-1))

    def _readings(self, pick: Pick) -> set[tuple[int, int]]:
        bench, readings = self._bench, set[tuple[int, int]]()
        try:
            bench.start(self._played)
            for _ in range(4 * len(self._played.steps) + 4 * cases.SHORT):
                readings.update(enumerate(position_on(bench).pieces[0].fields))
                if not bench.perform(pick):
                    break
        except Trapped:
            bench.machine.forget()
        return readings
