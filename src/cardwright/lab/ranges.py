"""`NAME=LOW..HIGH`, as people write it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf

from cardwright.language.diagnostics import Span, problem

#: Each name with a pair of ends or their text, or a list of `NAME=TEXT`.
Ranges = Mapping[str, tuple[float, float] | range | str | None] | Sequence[str]

_PLAIN = str.maketrans({"\u2013": "-", "\u2212": "-", "\u2026": "..", "%": None})
_NUMBER = r"-?\d{1,10}(?:\.\d+)?"
_BETWEEN = re.compile(rf"(?P<low>{_NUMBER})?(?:\.\.\.?|to|:)(?P<high>{_NUMBER})?")
_DASHED = re.compile(rf"(?P<low>{_NUMBER})-(?P<high>{_NUMBER})")
_AROUND = re.compile(rf"(?P<centre>{_NUMBER})(?:±|\+/?-)(?P<slack>{_NUMBER})")


@dataclass(frozen=True)
class Entry:
    name: str
    #: Empty if the name stood alone.
    text: str
    span: Span

    def ends(self) -> tuple[float, float]:
        """An end that is left out is infinite."""
        text = "".join(self.text.translate(_PLAIN).casefold().split())
        between = _BETWEEN.fullmatch(text) or _DASHED.fullmatch(text)
        if between and (between["low"] or between["high"]):
            low, high = float(between["low"] or -inf), float(between["high"] or inf)
        elif around := _AROUND.fullmatch(text):
            centre, slack = float(around["centre"]), float(around["slack"])
            low, high = centre - slack, centre + slack
        else:
            message = f"`{self.text}` is not a range" if text else f"`{self.name}` needs a range"
            raise problem("wrong-type", message, self.span, f"write `{self.name}=LOW..HIGH`")
        if low > high:
            hint = f"write `{self.name}={high:g}..{low:g}`"
            raise problem("wrong-type", "this range runs backwards", self.span, hint)
        return low, high


def entries(given: Ranges, place: str) -> list[Entry]:
    if isinstance(given, str):
        raise TypeError(f"`{place}` is a mapping or a list, not one string")
    if isinstance(given, Mapping):
        pairs = [(name, _text(value)) for name, value in given.items()]
    else:
        pairs = [it.rpartition("=")[::2] if "=" in it else (it, "") for it in given]
    lines = [(name, text, f"{name}={text}" if text else name) for name, text in pairs]
    return [
        Entry(name.strip(), text.strip(), Span(place, length=len(line), text=line))
        for name, text, line in lines
    ]


def _text(value: tuple[float, float] | range | str | None) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    low, high = (value.start, value.stop - 1) if isinstance(value, range) else value
    return "..".join("" if abs(it) == inf else str(it) for it in (low, high))
