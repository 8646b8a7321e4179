"""A deck, and where its text comes from."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import category

from cardwright.engine import deck_codes
from cardwright.language.diagnostics import Span
from cardwright.language.sources import Source, is_file, read_source


@dataclass(frozen=True)
class Deck:
    """A deck list that has been read. Get one from `Rules.read_deck`."""

    name: str
    #: The cards' identifiers, top first.
    cards: tuple[str, ...]
    #: The card that each heading picked, such as `("Class", "JainaProudmoore")`.
    headings: tuple[tuple[str, str], ...] = ()
    #: The lines above the first card that were taken for titles, and so were left out.
    titles: tuple[str, ...] = field(default=(), compare=False)
    #: What a `###` line above the first card calls it.
    title: str = field(default="", compare=False)
    #: Where each different card is first listed.
    _places: tuple[tuple[str, Span], ...] = field(default=(), compare=False, repr=False)
    #: Whether games take it even if it breaks the deck-building rules.
    exempt: bool = field(default=False, compare=False)
    #: The lines of a Wagic deck that were left out, as Wagic leaves them: it has no such card.
    skipped: tuple[str, ...] = field(default=(), compare=False)

    @property
    def label(self) -> str:
        """A short name, for reports. A file's name may have bytes that no report can hold."""
        name = self.title or Path(self.name).stem
        return "".join(" " if category(it) in ("Cc", "Cs") else it for it in name).strip() or "deck"

    @property
    def _notes(self) -> list[str]:
        """What a command says of the lines that it left out."""
        return [
            *(f"took `{it}` for a title" for it in self.titles),
            *(f"skipped `{it}`, which Wagic does not define" for it in self.skipped),
        ]


def source_of(deck: str | os.PathLike[str] | Sequence[str], pack: Path | None) -> Source:
    """A file comes first, then one of the pack's decks; only then is a string the deck itself."""
    if not isinstance(deck, str | os.PathLike):
        return Source("deck", "\n".join(deck))
    path = Path(deck)
    if pack and not is_file(path) and path.name == os.fspath(deck):
        samples = {it.name: it for it in (pack / "decks").glob("*.txt")}
        path = samples.get(path.name) or samples.get(f"{path.name}.txt") or path
    if isinstance(deck, str) and not is_file(path):
        if deck_codes.looks_like_code(deck.strip()) and len(deck.strip().splitlines()) == 1:
            return Source("deck code", deck)
        if "\n" in deck or "\r" in deck:
            return Source("deck", deck)
    return read_source(path)
