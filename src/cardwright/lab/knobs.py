"""The settings that `tune` may change, and the tunings that they make."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isinf

from cardwright.engine.rules import Rules
from cardwright.engine.settings import changed_setting, tuning_for
from cardwright.lab.ranges import Entry, Ranges, entries
from cardwright.lab.sides import Settings
from cardwright.language.diagnostics import Report, problem

#: A value for each knob.
Point = tuple[int, ...]


@dataclass(frozen=True)
class Knob:
    name: str
    #: Its value today, which need not be among `values`.
    now: int
    values: range
    #: The words that its values stand for, if it is no number.
    choices: tuple[str, ...] = ()

    def shown(self, value: int) -> int | str:
        return self.choices[value] if self.choices else value

    def steps(self, value: int) -> int:
        return int(value != self.now) if self.choices else abs(value - self.now)

    @property
    def nearest(self) -> int:
        return min(max(self.now, self.values[0]), self.values[-1])

    @property
    def ends(self) -> tuple[int, int]:
        return self.values[0], self.values[-1]

    @property
    def extremes(self) -> list[int]:
        """Its ends, or its words, apart from where it starts."""
        return [it for it in (self.values if self.choices else self.ends) if it != self.nearest]

    @property
    def reach(self) -> int:
        """How many more steps than `nearest` it can take."""
        return max(map(self.steps, self.ends)) - self.steps(self.nearest)

    def beyond_nearest(self, steps: int) -> list[int]:
        if self.choices:
            return [it for it in self.values if self.steps(it) == steps]
        return [
            it for it in sorted({self.nearest - steps, self.nearest + steps}) if it in self.values
        ]


def read_knobs(rules: Rules, vary: Ranges, settings: Settings, report: Report) -> list[Knob]:
    tuned = dict(tuning_for(rules._manifest, settings))
    knobs: dict[str, Knob] = {}
    for entry in entries(vary, "vary"):
        with report:
            knob = _knob(rules, entry, tuned)
            if knobs.setdefault(knob.name, knob) is not knob:
                message = f"`{knob.name}` is varied twice"
                raise problem("duplicate", message, entry.span, "keep one of them")
    return list(knobs.values())


def _knob(rules: Rules, entry: Entry, tuned: dict[int, int]) -> Knob:
    known = rules._manifest.settings
    today = {name.casefold(): value for name, value in rules.settings.items()}
    index, _ = changed_setting(known, entry.name, str(today.get(entry.name.casefold())), entry.span)
    setting = known[index]
    now = tuned.get(index, setting.value)
    if setting.choices:
        if entry.text:
            message, hint = f"`{setting.name}` takes words", "name it alone, to try them all"
            raise problem("wrong-type", message, entry.span, hint)
        return Knob(setting.name, now, range(len(setting.choices)), setting.choices)
    if not entry.text and setting.lowest is not None and setting.highest is not None:
        return Knob(setting.name, now, range(setting.lowest, setting.highest + 1))
    ends = entry.ends()
    if any(isinf(it) or it != int(it) for it in ends):
        hint = f"write both, as in `{setting.name}={now}..{now + 2}`"
        raise problem("wrong-type", "this range needs two whole numbers", entry.span, hint)
    low, high = (changed_setting(known, setting.name, str(int(it)), entry.span)[1] for it in ends)
    return Knob(setting.name, now, range(low, high + 1))


def size_of(knobs: Sequence[Knob], point: Point) -> tuple[int, int]:
    """The steps that it takes in all, and then how many settings it changes."""
    steps = [knob.steps(value) for knob, value in zip(knobs, point, strict=True)]
    return sum(steps), sum(map(bool, steps))


def smallest_first(knobs: Sequence[Knob]) -> Iterator[Point]:
    """Every point, in order of its steps."""
    for steps in range(sum(it.reach for it in knobs) + 1):
        yield from _spreading(steps, knobs)


def _spreading(steps: int, knobs: Sequence[Knob]) -> Iterator[Point]:
    if not steps:
        yield tuple(it.nearest for it in knobs)
        return
    first, *rest = knobs
    for own in range(min(steps, first.reach), max(0, steps - sum(it.reach for it in rest)) - 1, -1):
        for value in first.beyond_nearest(own):
            yield from ((value, *others) for others in _spreading(steps - own, rest))
