"""Reads a test file: a position, commands, and the position that they must lead to.

It knows the format's shape and no game. What a key, a card or a command means is settled later.
"""

import re
from dataclasses import dataclass, field

from cardwright.language.diagnostics import Span, problem
from cardwright.language.sources import Source

SEATS = 2
#: Far above any real test, and quick to run or refuse.
MOST_LINES = 5000

_MARKER = re.compile(r"\[\s*(init|do|assert|end|player\s*\d{1,3})\s*\]")
_SWITCH = re.compile(r"(summoningsickness|momir|forceability)|(seed|aicalls)\s+(-?\d{1,18})")
_SETTING = re.compile(r"(?P<key>[^:=]*)[:=](?P<value>.*)")


@dataclass(frozen=True)
class Words:
    """A line or a part of one, in lower case, and where it stands."""

    text: str
    span: Span

    @property
    def as_written(self) -> str:
        return self.span.text[self.span.column - 1 :][: self.span.length]

    def part(self, start: int, end: int) -> "Words":
        written = self.as_written[start:end]
        start += len(written) - len(written.lstrip())
        line, written = self.span, written.strip()
        span = Span(line.file, line.line, line.column + start, len(written), line.text)
        return Words(" ".join(written.lower().split()), span)

    def entries(self) -> list["Words"]:
        return [
            self.part(*match.span())
            for match in re.finditer(r"[^,]+", self.as_written)
            if match[0].strip()
        ]


@dataclass(frozen=True)
class Setting:
    key: Words
    value: Words


@dataclass
class Position:
    marker: Span
    #: The lines above the first player, of which one names the phase.
    heading: list[Words] = field(default_factory=list)
    sides: list[list[Setting]] = field(default_factory=lambda: [[] for _ in range(SEATS)])


@dataclass
class Case:
    file: str
    start: Position
    commands: list[Words]
    end: Position
    #: Such as `seed`, with its number, or with 1 if it takes none.
    switches: dict[str, int]
    #: Lines about a player that have no `:` or `=`.
    strays: list[Words]

    @property
    def settings(self) -> list[Setting]:
        return [it for side in (*self.start.sides, *self.end.sides) for it in side]


def looks_like_case(source: Source) -> bool:
    return any(_marker(line) in ("init", "do", "assert") for line in source.lines())


def _marker(line: str) -> str | None:
    match = _MARKER.fullmatch(line.strip().lower())
    return "".join(match[1].split()) if match else None


def _lines(source: Source) -> list[Words]:
    lines = [
        Words("", Span(source.name, number, 1, len(text), text)).part(0, len(text))
        for number, text in enumerate(source.lines(), 1)
        if text.strip() and not text.lstrip().startswith("#")
    ]
    if len(lines) > MOST_LINES:
        message = f"a test has {MOST_LINES:,} lines at most"
        raise problem("limit", message, lines[MOST_LINES].span, "split it into several tests")
    return lines


def _sections(source: Source, switches: dict[str, int]) -> list[list[Words]]:
    """The lines of [INIT], [DO] and [ASSERT], each with its marker first."""
    sections: list[list[Words]] = []
    awaited = ["init", "do", "assert", "end"]
    last = Span(source.name)
    for line in _lines(source):
        marker, last = _marker(line.text), line.span
        if switch := _SWITCH.fullmatch(line.text):
            switches[switch[1] or switch[2]] = int(switch[3] or 1)
        elif not awaited and marker == "init":
            message = "this file has a test already"
            raise problem("duplicate", message, line.span, "keep one test in each file")
        elif marker in awaited:
            if marker != awaited[0]:
                message = f"expected `[{awaited[0].upper()}]` before `{line.as_written}`"
                hint = "a test has [INIT], [DO], [ASSERT] and [END], once each and in that order"
                raise problem("syntax", message, line.span, hint)
            awaited.pop(0)
            sections.append([line])
        elif sections and marker not in ("init", "do", "assert", "end"):
            sections[-1].append(line)
    if len(awaited) > 1:
        hint = "a test has [INIT], [DO] and [ASSERT], each alone on a line"
        place = last if sections else Span(source.name)
        raise problem("syntax", f"this test has no `[{awaited[0].upper()}]`", place, hint)
    return sections[:3]


def _position(lines: list[Words], strays: list[Words]) -> Position:
    position = Position(lines[0].span)
    side: list[Setting] | None = None
    for line in lines[1:]:
        if marker := _marker(line.text):
            seat = int(marker.removeprefix("player")) - 1
            if not 0 <= seat < SEATS:
                hint = "a test has [PLAYER1] and [PLAYER2]"
                raise problem("limit", f"there is no `{line.as_written}`", line.span, hint)
            side = position.sides[seat]
        elif match := _SETTING.fullmatch(line.as_written):
            if side is None:
                message = "this line does not say which player it is about"
                raise problem("syntax", message, line.span, "put `[PLAYER1]` above it")
            side.append(Setting(line.part(*match.span("key")), line.part(*match.span("value"))))
        else:
            (position.heading if side is None else strays).append(line)
    return position


def read_case(source: Source) -> Case:
    """Raises a `Problem` if the file does not have a test's shape."""
    switches: dict[str, int] = {}
    strays: list[Words] = []
    start, commands, end = _sections(source, switches)
    return Case(
        source.name,
        _position(start, strays),
        commands[1:],
        _position(end, strays),
        switches,
        strays,
    )
