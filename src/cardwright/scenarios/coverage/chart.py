"""What there is to reach in a game. It is cached, so that a second run reads no rules."""

from dataclasses import dataclass

from cardwright.language.diagnostics import Span


@dataclass(slots=True)
class Probe:
    span: Span
    #: It counts once it has been false. Any other counts once it has run.
    is_condition: bool
    #: Those that its line makes by name.
    cards: list[str]


@dataclass(frozen=True, slots=True)
class ChartedCard:
    name: str
    title: str
    span: Span


@dataclass(frozen=True)
class Chart:
    probes: list[Probe]
    #: In the order of their kinds.
    cards: list[ChartedCard]
    #: The archetype that the players are made from.
    player: str
    #: The function that every probe calls, and the probe that each definition's function has.
    noting: str
    definitions: dict[str, int]
    #: The addresses of the columns that lead from an entity to its kind's number.
    kind: int
    kind_number: int
