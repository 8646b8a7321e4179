"""What an importer makes of a source: each card is translated whole, or has failed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cardwright.importers.rules_text import Lines
from cardwright.language import limits
from cardwright.language.packs import PACK_FILE

#: Far below the language's limit, and small enough for an editor.
_FILE_BYTES = limits.FILE_BYTES // 8


@dataclass(frozen=True, slots=True)
class Place:
    """Where something is in a source: a line, or a path inside a document such as `spell.class`."""

    file: str
    line: int = 0
    path: str = ""

    def __str__(self) -> str:
        line = f":{self.line}" if self.line else ""
        return f"{self.file}{line}: {self.path}" if self.path else f"{self.file}{line}"


class Untranslatable(Exception):
    """Abandons a card. The report groups cards by `construct`, so particulars go in `detail`."""

    def __init__(self, construct: str, detail: str = "", place: Place | None = None) -> None:
        super().__init__(construct, detail)
        self.construct = construct
        self.detail = detail
        self.place = place


@dataclass(slots=True)
class Translated:
    #: What the source calls it, and what `needs` holds.
    key: str
    name: str
    place: Place
    #: The rules file that it goes in, without the suffix. Make each part with `file_name`.
    file: str
    lines: Lines
    #: The keys of the cards that its rules name.
    needs: set[str] = field(default_factory=set)
    #: Something that cards share, such as a token, is written but not counted.
    is_card: bool = True


@dataclass(frozen=True, slots=True)
class Failure:
    key: str
    name: str
    place: Place
    construct: str
    detail: str = ""
    #: The key of the card that it needs, if that one's failure is all that stops it.
    through: str = ""


@dataclass(slots=True)
class Outcome:
    #: The subcommand, such as `wagic`.
    source: str
    #: The shipped pack that the output uses.
    uses: str
    cards: list[Translated] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    #: Cards that the used pack has already. They count as imported.
    provided: list[str] = field(default_factory=list)
    #: Faults of the source that stop no card, such as a stray line.
    warnings: list[tuple[Place, str]] = field(default_factory=list)
    #: Further lines of the pack file.
    preamble: Lines = field(default_factory=list)
    #: Further files, by their paths in the output.
    extras: dict[str, str] = field(default_factory=dict)

    def fail(self, key: str, name: str, place: Place, why: Untranslatable) -> None:
        self.failures.append(Failure(key, name, why.place or place, why.construct, why.detail))

    def drop_dependents(self) -> None:
        """Fail each card that needs one which failed, or which nobody defines."""
        cards = {card.key: card for card in self.cards}
        failed = {failure.key: failure for failure in self.failures}
        needers: dict[str, list[Translated]] = defaultdict(list)
        for card in self.cards:
            for key in sorted(card.needs):
                needers[key].append(card)
        present = {*cards, *self.provided}
        missing = [key for key in needers if key not in present]
        for key in missing:
            for card in needers[key]:
                if cards.pop(card.key, None):
                    failed[card.key] = _through(card, key, failed.get(key))
                    self.failures.append(failed[card.key])
                    missing.append(card.key)
        self.cards = list(cards.values())

    def rules_files(self) -> dict[str, list[Translated]]:
        groups: dict[str, list[Translated]] = defaultdict(list)
        for card in self.cards:
            groups[card.file].append(card)
        return {
            f"{stem}{f'-{number}' if number > 1 else ''}.ledger": part
            for stem, group in sorted(groups.items())
            for number, part in enumerate(_parts(group), 1)
        }

    def pack_text(self) -> str:
        heading = f"# Written by `cardwright import {self.source}`. Edit freely: another import"
        lines = [heading, "# overwrites no edit unless it is told to.", f"use {self.uses}"]
        return "\n".join([*lines, *([""] if self.preamble else []), *self.preamble, ""])

    def files(self) -> dict[str, str]:
        rules = {path: text_of(cards) for path, cards in self.rules_files().items()}
        return {PACK_FILE: self.pack_text(), **rules, **self.extras}


def text_of(cards: Iterable[Translated]) -> str:
    """One empty line follows each card but the last."""
    return "\n".join("".join(f"{line}\n" for line in card.lines) for card in cards)


def _parts(cards: Sequence[Translated]) -> Iterable[list[Translated]]:
    part: list[Translated] = []
    size = 0
    for card in cards:
        length = sum(len(line) + 1 for line in card.lines)
        if part and size + length > _FILE_BYTES:
            yield part
            part, size = [], 0
        part.append(card)
        size += length
    yield part


def _through(card: Translated, key: str, cause: Failure | None) -> Failure:
    if cause is None:
        return Failure(card.key, card.name, card.place, "unknown card", f"nothing defines {key}")
    detail = f"it needs {cause.name}"
    return Failure(card.key, card.name, card.place, cause.construct, detail, through=key)
