"""Settles a name that several cards have, by the `prefer` lines of a game's deck rules."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cardwright.compiler.manifest import Manifest
from cardwright.language.diagnostics import Span, problem
from cardwright.language.titles import folded

#: Given how many of some placed cards are headings': the cards that fail each `prefer` line.
Judge = Callable[[int, list[tuple[int, int]]], dict[int, set[int]]]

_RANK = re.compile(r"\((\d{1,9})\)\s*$")


def namesakes(manifest: Manifest) -> dict[str, list[int]]:
    """Without a preference, a game takes the first card of a name."""
    if not any(it.is_preference for it in manifest.deck_rules):
        return {}
    by_name = defaultdict(list)
    for number, card in enumerate(manifest.cards):
        if card.declared:
            by_name[folded(card.title)].append(number)
    return {name: cards for name, cards in by_name.items() if len(cards) > 1}


@dataclass(frozen=True)
class Mention:
    """A line of a list whose name fits several cards."""

    candidates: list[int]
    span: Span
    #: Where its copies are in the deck.
    copies: slice

    def meaning(self, manifest: Manifest, headings: Sequence[tuple[int, int]], judge: Judge) -> int:
        """Each preference in turn, and then a number in brackets, narrows the cards if it can."""
        assert manifest.deck_zone is not None
        cards = self.candidates
        unmet = judge(len(headings), [*headings, *((it, manifest.deck_zone) for it in cards)])
        for preference in sorted(unmet):
            cards = [it for it in cards if it not in unmet[preference]] or cards
        if stated := _RANK.search(self.span.text[: self.span.column - 1]):
            cards = [it for it in cards if manifest.cards[it].rank == int(stated[1])] or cards
        if len(cards) > 1:
            names = " or ".join(f"`{manifest.cards[it].name}`" for it in cards)
            message = f"`{manifest.cards[cards[0]].title}` is the name of {len(cards)} cards"
            raise problem("ambiguous-name", message, self.span, f"write {names} in its place")
        return cards[0]
