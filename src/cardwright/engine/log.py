"""The log: what happened, what caused it, and which line of the rules said so."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from cardwright.compiler.manifest import Manifest, Site
from cardwright.engine.machine import Machine, words_of
from cardwright.engine.options import Ref, reference
from cardwright.kernel import codes

Value = int | bool | str | Ref | None


@dataclass(frozen=True)
class Event:
    """One entry of the log. `event["amount"]` reads one of its fields."""

    name: str
    subject: Ref | None
    source: Ref | None
    #: What a player may not know is None.
    fields: Mapping[str, Value]
    #: The position in the log of the event or rule that led to it.
    cause: int | None
    #: `file:line` of the rule that raised it, from its pack's folder on.
    #: A player's log has none: it would name hidden cards.
    line: str | None
    #: A `before` listener, or the event itself, stopped it from happening.
    cancelled: bool = False
    #: Its own position, which is what a `cause` holds.
    position: int = field(default=0, compare=False)

    def __getitem__(self, name: str) -> Value:
        return self.fields[name]

    def __str__(self) -> str:
        parts = [self.name]
        parts += [f"of {self.subject}"] if self.subject else []
        parts += [f"by {self.source}"] if self.source else []
        fields = [f"{name} = {value}" for name, value in self.fields.items() if value is not None]
        parts += [f"with {', '.join(fields)}"] if fields else []
        return " ".join([*parts, "(cancelled)"] if self.cancelled else parts)


class LogReader:
    """Builds up one seat's log from what `take_log` gave after each call."""

    def __init__(self, seat: int | None, sites: Sequence[Site]) -> None:
        self.events: list[Event] = []
        self._seat = codes.EVERY_SEAT if seat is None else seat
        self._sites = sites
        self._positions: dict[int, int] = {}

    def add(self, machine: Machine, chunk: bytes) -> None:
        manifest, events, positions = machine.manifest, self.events, self._positions
        words = iter(words_of(machine.told("read_log", self._seat, chunk)))
        for number in words:
            serial, event = read_event(manifest, self._sites, number, words, positions, len(events))
            # An event that is logged again has ended, and these are its final values.
            if positions.setdefault(serial, len(events)) == len(events):
                events.append(event)
            else:
                events[event.position] = event


def read_event(
    manifest: Manifest,
    sites: Sequence[Site],
    number: int,
    words: Iterator[int],
    positions: Mapping[int, int],
    next_position: int,
) -> tuple[int, Event]:
    """The rest of an entry, and its serial number. `positions` has those of the earlier ones."""
    serial, cause, site, cancelled = islice(words, 4)
    values = dict(_values(manifest, number, words))
    subject, source = values.pop("subject"), values.pop("source")
    assert isinstance(subject, Ref | None) and isinstance(source, Ref | None)
    line = f"{sites[site].file}:{sites[site].line}" if site else None
    name, position = manifest.events[number].name, positions.get(serial, next_position)
    return serial, Event(
        name, subject, source, values, positions.get(cause), line, bool(cancelled), position
    )


def _values(manifest: Manifest, event: int, words: Iterator[int]) -> Iterator[tuple[str, Value]]:
    for name, type in manifest.events[event].values:
        first, second = islice(words, 2)
        if type in ("entity", "kind"):
            yield name, reference(manifest, first, second)
        elif not first:
            yield name, None
        elif type == "ability":
            yield name, manifest.abilities[second].name
        elif event == codes.TRIGGERED:
            yield name, manifest.events[second].name
        elif event == codes.RESOLVED:
            yield name, manifest.moments[second]
        else:
            yield name, bool(second) if type == "truth" else second
