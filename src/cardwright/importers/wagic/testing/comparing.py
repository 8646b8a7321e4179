"""Compares the position that a test expects with the one that the game is in."""

from collections.abc import Iterator
from dataclasses import dataclass

from cardwright.importers.wagic.testing.adapter import Adapter
from cardwright.importers.wagic.testing.cases import SEATS
from cardwright.importers.wagic.testing.names import ANY_CARD, Seen
from cardwright.importers.wagic.testing.positions import Listed, Meaning
from cardwright.language.diagnostics import Span

NOTHING = "nothing"


@dataclass(frozen=True)
class Row:
    """One thing that was compared."""

    #: 1 or 2, or None for the phase.
    player: int | None
    key: str
    expected: str
    actual: str
    agrees: bool
    #: The line that expects it; or the marker, for a default.
    span: Span


def compare(adapter: Adapter, end: Meaning) -> Iterator[Row]:
    glossary = adapter.glossary
    if end.phase and end.phase_place:
        phase = adapter.phase() or NOTHING
        yield Row(None, "phase", end.phase, phase, phase == end.phase, end.phase_place)
    piles = {(n, zone): adapter.cards_in(n, zone) for n in range(SEATS) for zone in glossary.zones}
    for seat, side in enumerate(end.sides):
        values = [
            (key, str(wanted), str(adapter.number(seat, key)))
            for key, number in glossary.numbers.items()
            if (wanted := side.numbers.get(key, number.default)) is not None
        ]
        for key, expected, actual in (*values, *adapter.other_values(seat, side)):
            place = side.places.get(key, end.marker)
            yield Row(seat + 1, key, expected, actual, expected == actual, place)
        for key, zone in glossary.zones.items():
            if key in side.zones or not zone.unlisted:
                listed, found = side.zones.get(key, []), piles[seat, key]
                others = [it for at, pile in piles.items() if at != (seat, key) for it in pile]
                agrees = _agree(listed, found, others)
                expected, actual = _shown(listed, found, agrees)
                yield Row(seat + 1, key, expected, actual, agrees, side.places.get(key, end.marker))


def _agree(listed: list[Listed], found: list[Seen], elsewhere: list[Seen]) -> bool:
    """Order does not count. A printing that is nowhere else is met by any card of its name."""
    left, unmet = list(found), []
    for wanted in filter(None, listed):
        if match := next((it for it in left if it.is_exactly(wanted)), None):
            left.remove(match)
        else:
            unmet.append(wanted)
    for wanted in unmet:
        match = next((it for it in left if it.resembles(wanted)), None)
        if not match or any(it.is_exactly(wanted) for it in elsewhere):
            return False
        left.remove(match)
    return len(listed) == len(found)


def _shown(listed: list[Listed], found: list[Seen], agrees: bool) -> tuple[str, str]:
    expected = [it.title if it else ANY_CARD for it in listed]
    actual = [it.title for it in found]
    if not agrees and sorted(expected) == sorted(actual):
        # Only the printings differ.
        expected = [_with_printing(it) for it in listed]
        actual = [_with_printing(it.listed_as) if it.listed_as else it.title for it in found]
    return ", ".join(expected) or NOTHING, ", ".join(actual) or NOTHING


def _with_printing(card: Listed) -> str:
    printing = getattr(card, "printing", "")
    return (card.title if card else ANY_CARD) + (f" ({printing})" if printing else "")
