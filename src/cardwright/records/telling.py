"""A replay as plain data: its decisions, each with the events that followed, nested by cause."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardwright.engine.log import Event
from cardwright.records.replays import Replay


@dataclass(frozen=True)
class Passage:
    #: Counted from 1. The start of the game is 0.
    decision: int
    turn: int
    #: Whose turn it was, and who decided.
    active: int | None
    seat: int | None
    #: None at the start, and for another seat's decision, whose text may name hidden cards.
    text: str | None
    #: Each event under its cause, with its depth.
    events: tuple[tuple[int, Event], ...]


def passages(replay: Replay, seat: int | None, turn: int | None) -> Iterator[Passage]:
    """As one seat may know them, or secrets and all; of one turn, or of the whole game."""
    if seat is not None:
        replay._check_seat(seat)
    made = range(len(replay.history)) if turn is None else replay._span(turn)
    events, counts = replay.seek()._read_log(seat)
    # A game that began from a bare state has no log of its start.
    ends = [0] * (len(replay._points) - len(counts)) + counts
    depths: list[int] = []
    for event in events:
        depths.append(0 if event.cause is None else depths[event.cause] + 1)

    def nested(start: int, end: int) -> tuple[tuple[int, Event], ...]:
        return tuple((depths[it], events[it]) for it in _by_cause(events, start, end))

    first = replay._points[0]
    if turn in (None, first.turn):
        yield Passage(0, first.turn, first.active, None, None, nested(0, ends[0]))
    for index in made:
        point = replay._points[index]
        text = replay.history[index] if seat in (None, point.deciding_seat) else None
        followed = nested(ends[index], ends[index + 1])
        yield Passage(index + 1, point.turn, point.active, point.deciding_seat, text, followed)


def _by_cause(events: Sequence[Event], start: int, end: int) -> Iterator[int]:
    """Reactions that were held back come late in the log, but belong under their cause."""
    caused: dict[int | None, list[int]] = defaultdict(list)
    for position in range(start, end):
        cause = events[position].cause
        caused[cause if cause is not None and cause >= start else None].append(position)
    pending = caused[None][::-1]
    while pending:
        yield (position := pending.pop())
        pending += reversed(caused[position])
