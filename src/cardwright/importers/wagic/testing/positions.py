"""What the lines of [INIT] and [ASSERT] mean in one game."""

import re
from dataclasses import dataclass, field

from cardwright.importers.wagic.testing.cases import SEATS, Position, Setting, Words
from cardwright.importers.wagic.testing.glossary import Glossary
from cardwright.importers.wagic.testing.names import ANY_CARD, CardNames, MadeBy, Named
from cardwright.language.diagnostics import Diagnostic, Report, Span, problem, suggestion
from cardwright.language.titles import folded

#: None stands for any one card.
Listed = Named | MadeBy | None

_NUMBER = re.compile(r"[-+]?\d{1,9}")


@dataclass
class Side:
    zones: dict[str, list[Listed]] = field(default_factory=dict)
    numbers: dict[str, int] = field(default_factory=dict)
    #: The keys that the game's adapter reads for itself.
    others: dict[str, Words] = field(default_factory=dict)
    #: Where each key was given.
    places: dict[str, Span] = field(default_factory=dict)


@dataclass
class Meaning:
    marker: Span
    phase: str | None = None
    phase_place: Span | None = None
    sides: list[Side] = field(default_factory=lambda: [Side() for _ in range(SEATS)])


def spellings(glossary: Glossary) -> dict[str, str]:
    """Each way to write a zone or a number, and its first name."""
    listed = [(name, it.also) for name, it in glossary.zones.items()]
    listed += [(name, it.also) for name, it in glossary.numbers.items()]
    return {folded(word): name for name, also in listed for word in (name, *also)}


def phase_called(glossary: Glossary, text: str) -> str | None:
    phases = glossary.phases.items()
    return next(
        (name for name, it in phases if folded(text) in map(folded, (name, *it.also))), None
    )


@dataclass
class PositionReader:
    glossary: Glossary
    names: CardNames
    other_keys: tuple[str, ...]
    report: Report = field(default_factory=Report)
    warnings: list[Diagnostic] = field(default_factory=list)

    def read(self, position: Position, is_start: bool) -> Meaning:
        meaning = Meaning(position.marker)
        with self.report:
            self._phase(position.heading, meaning)
        for settings, side in zip(position.sides, meaning.sides, strict=True):
            for setting in settings:
                with self.report:
                    self._setting(setting, side, is_start)
        return meaning

    def warn(self, code: str, message: str, words: Words, hint: str = "") -> None:
        self.warnings.append(Diagnostic(code, message, words.span, hint))

    def _phase(self, heading: list[Words], meaning: Meaning) -> None:
        strays = []
        for line in heading:
            if phase := phase_called(self.glossary, line.text):
                meaning.phase, meaning.phase_place = phase, line.span
            else:
                strays.append(line)
        for line in strays:
            if meaning.phase:
                self.warn("syntax", f"`{line.as_written}` is not a phase, and is ignored", line)
                continue
            otherwise = "" if self.glossary.phases else "these rules name none: leave the line out"
            hint = suggestion(line.text, self.glossary.phases, otherwise)
            raise problem("unknown-name", f"unknown phase `{line.as_written}`", line.span, hint)

    def _setting(self, setting: Setting, side: Side, is_start: bool) -> None:
        known = spellings(self.glossary) | {folded(it): it for it in self.other_keys}
        key, value = known.get(folded(setting.key.text)), setting.value
        if key is None:
            message = f"`{setting.key.as_written}` is no zone or number, so the line is ignored"
            self.warn("unknown-name", message, setting.key, suggestion(setting.key.text, known))
            return
        side.places[key] = setting.key.span
        if key in self.glossary.zones:
            listed = side.zones.setdefault(key, [])
            for entry in value.entries():
                with self.report:
                    listed += self._cards(entry, is_start)
        elif key in self.other_keys:
            side.others[key] = value
        elif number := _NUMBER.match(value.text):
            side.numbers[key] = int(number[0])
            if number.end() < len(value.text):
                self.warn("wrong-type", f"`{value.as_written}` is read as {number[0]}", value)
        else:
            hint = f"write a whole number, as in `{key}:3`"
            raise problem("wrong-type", f"`{key}` needs a number", value.span, hint)

    def _cards(self, entry: Words, is_start: bool) -> list[Listed]:
        is_any = entry.text == ANY_CARD
        card = None if is_any else self.names.entry(entry)
        if is_start and (is_any or isinstance(card, MadeBy)):
            message = f"`{entry.as_written}` means something only in [ASSERT], and is dropped"
            self.warn("unknown-name", message, entry)
        elif card or is_any:
            return [card]
        else:
            message = f"Wagic defines no card `{entry.as_written}`, so it is dropped"
            self.warn("unknown-name", message, entry)
        return []
