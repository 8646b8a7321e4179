"""Finds the cards that decks may name, before there are rules to read the decks with."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from cardwright.engine import deck_codes, wagic_decks
from cardwright.engine.card_index import Printings
from cardwright.engine.decks import Deck, source_of
from cardwright.language.diagnostics import Problem, Span, nearest
from cardwright.language.narrowing import Outline

#: Counts, sets and notes stand around a name, so every run of a line's first words is tried.
_WORDS_TRIED = 24
_CHARACTERS_TRIED = 500
#: Each one is compared with every title.
_MISSPELLINGS_TRIED = 8


def cards_named_in(
    deck: Deck | str | os.PathLike[str] | Sequence[str],
    outline: Outline,
    pack: Path | None,
    printings: Printings | None,
) -> set[str]:
    """The nearest card to a misspelt one is among them, for the deck's reader to suggest."""
    if isinstance(deck, Deck):
        return {*deck.cards, *(card for _, card in deck.headings)}
    lines: list[str] = []
    # The deck's reader reports a file that cannot be read.
    with suppress(Problem):
        lines = source_of(deck, pack).lines()
    found = {line: _printed_on(line, printings) or set(_cards_on(line, outline)) for line in lines}
    unknown = (
        line.strip(" \t0123456789;,*")
        for line, cards in found.items()
        if not cards and re.match(r"[^#]*[^\W\d]", line) and ":" not in line
    )
    titles = outline.titles.values()
    near = (nearest(line, titles, 0.7) for line in islice(unknown, _MISSPELLINGS_TRIED))
    return set(filter(None, near)).union(
        *found.values(), *(_coded_on(line, outline) for line in lines)
    )


def _printed_on(line: str, printings: Printings | None) -> set[str]:
    entry = wagic_decks.entry_on(Span("", text=line[:_CHARACTERS_TRIED])) if printings else None
    found = printings.find(entry[1]) if printings and entry else None
    return {found[0].archetype or found[0].name} if found else set()


def _cards_on(line: str, outline: Outline) -> Iterator[str]:
    words = re.findall(r"[^\W_]+", line)[:_WORDS_TRIED]
    reach = 0
    for start in range(len(words)):
        # A name inside a longer one is not meant: `Serra Angel` does not list `Angel`.
        for end in range(len(words), max(start, reach), -1):
            if cards := outline.cards_called("".join(words[start:end])):
                yield from cards
                reach = max(reach, end)


def _coded_on(line: str, outline: Outline) -> Iterator[str]:
    for text in line.replace('"', " ").split()[:1]:
        if deck_codes.looks_like_code(text := text.strip(";,|")):
            with suppress(Problem):
                contents = deck_codes.decode(text, Span(""))
                for number in (*contents.picked, *contents.cards):
                    yield from outline.cards_numbered(number)
