"""A case is a set-up and some steps, each of which is one line of a play.

Steps name kinds and never entities, so that they keep their sense when others are taken out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from cardwright.engine.rules import Table

#: A play should have fewer steps than this.
SHORT = 15
_LONGEST_PERIOD = 8
MOST_REPEATS = 1_000

Item = TypeVar("Item")


@dataclass(frozen=True)
class Seat:
    #: -1 is the game.
    number: int


@dataclass(frozen=True)
class Place:
    owner: "Seat | Card"
    zone: int


@dataclass(frozen=True)
class Card:
    kind: int
    place: Place
    #: How many of its kind lie above it.
    earlier: int = 0


@dataclass(frozen=True)
class Answer:
    #: As `describe_option` gives it.
    move: bytes


@dataclass(frozen=True)
class Pick:
    """The first option, or with -1 the last, whatever it is, unless one is preferred."""

    index: int
    #: Texts without handles, the most wanted first.
    preferred: tuple[str, ...] = ()


@dataclass(frozen=True)
class Make:
    kind: int
    place: Place
    on_top: bool = False
    count: int = 1


@dataclass(frozen=True)
class Move:
    card: Card
    #: None is out of the game.
    place: Place | None
    on_top: bool = False


@dataclass(frozen=True)
class MoveTop:
    origin: Place
    place: Place | None
    #: None is the whole pile.
    count: int | None


@dataclass(frozen=True)
class SetField:
    whose: Seat | Card
    field: int
    value: int | Seat | Card | None


@dataclass(frozen=True)
class Mark:
    whose: Seat | Card
    tag: int
    present: bool


@dataclass(frozen=True)
class Give:
    whose: Seat | Card
    effect: int


@dataclass(frozen=True)
class Turn:
    number: int
    active: Seat | None


@dataclass(frozen=True)
class Reseed:
    seed: int


Edit = Make | Move | MoveTop | SetField | Mark | Give | Turn | Reseed
Step = Answer | Pick | Edit


@dataclass(frozen=True)
class Case:
    table: Table
    seed: int
    steps: tuple[Step, ...]

    def having(self, steps: Sequence[Step]) -> "Case":
        return replace(self, steps=tuple(steps))

    @property
    def length(self) -> int:
        """Its steps, with each repetition counted."""
        return self._opening + len(self.steps)

    @property
    def written_length(self) -> int:
        """Its lines of steps, where a `repeat` is one and its block is written once.

        Each preference takes as much reading as a step.
        """
        runs = repetitions(self.steps)
        picks = (it for _, block in runs for it in block if isinstance(it, Pick))
        lines = sum(len(block) + (times > 1) for times, block in runs)
        return self._opening + lines + sum(len(it.preferred) for it in picks)

    @property
    def is_arranged(self) -> bool:
        return any(isinstance(it, Edit) for it in self.steps)

    @property
    def _opening(self) -> int:
        return len(self.table.tuning) + sum(map(bool, self.table.decks)) + 1


def repetitions(items: Sequence[Item]) -> list[tuple[int, Sequence[Item]]]:
    """The items as blocks, each with the number of times that it comes in a row."""
    runs, start = [], 0
    while start < len(items):
        best = 1, items[start : start + 1]
        for period in range(1, _LONGEST_PERIOD + 1):
            times, block = 1, items[start : start + period]
            for at in range(start + period, start + MOST_REPEATS * period, period):
                if items[at : at + period] != block:
                    break
                times += 1
            if (times - 1) * len(block) > max(1, (best[0] - 1) * len(best[1])):
                best = times, block
        runs.append(best)
        start += best[0] * len(best[1])
    return runs
