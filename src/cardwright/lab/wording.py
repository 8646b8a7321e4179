"""Figures as the summary, the flags and the page all write them."""

from collections.abc import Mapping
from typing import Any

UNKNOWN = "\u2013"


def around(verb: str | None) -> tuple[str, str]:
    """What goes before a card's name and after it: a choice's prompt reads best at the end."""
    if verb and verb.startswith("choose ("):
        return "choose ", verb.removeprefix("choose")
    return f"{verb} " if verb else "", ""


def move(verb: str | None, card: str) -> str:
    return card.join(around(verb))


def percent(share: float | None) -> str:
    if share is None:
        return UNKNOWN
    return "under 0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def signed(difference: float | None) -> str:
    """In percentage points."""
    return UNKNOWN if difference is None else f"{100 * difference:+z.1f}"


def points(row: Mapping[str, Any], name: str) -> str:
    if row[name] is None:
        return UNKNOWN
    return f"{signed(row[name])} points ({interval(row, name, 'points')})"


def share(row: Mapping[str, Any], name: str) -> str:
    if row[name] is None:
        return UNKNOWN
    return f"{percent(row[name])} ({interval(row, name, 'share')})"


def interval(row: Mapping[str, Any], name: str, unit: str) -> str:
    """`unit` is "share", "points", or else the format of a plain number."""
    ends = row[f"{name}_low"], row[f"{name}_high"]
    if None in ends:
        return ""
    scale, form = {"share": (100, ".1f"), "points": (100, "+z.1f")}.get(unit, (1, unit))
    return " to ".join(format(scale * it, form) for it in ends)


def plain(number: float, form: str) -> str:
    return format(number, form)
