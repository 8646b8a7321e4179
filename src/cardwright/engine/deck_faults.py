"""Why a deck is illegal. The module decides; this puts its answer into words."""

import struct
from collections import defaultdict
from dataclasses import dataclass

from cardwright.compiler.manifest import Manifest
from cardwright.engine.decks import Deck
from cardwright.engine.errors import limit_error, span_of
from cardwright.engine.machine import Machine, Trapped, Tuning, words_of
from cardwright.language.diagnostics import Diagnostic, Span


@dataclass(frozen=True)
class DeckFault:
    """One way in which a deck breaks the game's deck-building rules."""

    #: The name of the `deck rule`.
    rule: str
    message: str
    #: The identifier of the card at fault, or None if it is the deck as a whole.
    card: str | None
    #: Where the list first has that card.
    span: Span
    #: The `require` line that is not met.
    rule_span: Span

    @property
    def diagnostic(self) -> Diagnostic:
        where = f"{self.rule_span.file}:{self.rule_span.line}"
        hint = f"change the deck, or the deck rule `{self.rule}` at {where}"
        return Diagnostic("illegal-deck", self.message, self.span, hint)

    def __str__(self) -> str:
        return self.message


def verdict(
    machine: Machine, picked: int, placed: tuple[tuple[int, int], ...], tuning: Tuning
) -> tuple[int, ...]:
    """What the module's `check_deck` says."""
    machine.resident = None
    machine.tune(tuning)
    machine.write(struct.pack(f"<{2 * len(placed)}i", *(word for card in placed for word in card)))
    try:
        return words_of(machine.fetch("check_deck", picked, len(placed)))
    except Trapped as trap:
        raise limit_error(machine, trap) from None


def faults_in(manifest: Manifest, deck: Deck, said: tuple[int, ...]) -> tuple[DeckFault, ...]:
    """Those of the whole deck come first, and then the cards' in the order of the list."""
    places, words = dict(deck._places), iter(said)
    faults = []
    for number in words:
        entry, kind = manifest.deck_rules[number], next(words)
        if entry.is_preference:
            continue
        card = manifest.cards[kind].name if kind >= 0 else None
        message = entry.message.format(*(_shown(manifest, it, next(words)) for it in entry.values))
        span = places.get(card or "", Span(deck.name))
        faults.append(DeckFault(entry.rule, message, card, span, span_of(entry.site)))
    return tuple(sorted(faults, key=lambda it: (it.card is not None, it.span.line)))


def unmet_preferences(manifest: Manifest, said: tuple[int, ...]) -> dict[int, set[int]]:
    """For each `prefer` line that some cards fail, by its number, those cards."""
    words, unmet = iter(said), defaultdict(set)
    for number in words:
        entry, kind = manifest.deck_rules[number], next(words)
        for _ in entry.values:
            next(words)
        if entry.is_preference:
            unmet[number].add(kind)
    return unmet


def _shown(manifest: Manifest, type: str, word: int) -> str:
    if type == "number":
        return str(word)
    if type == "truth":
        return "yes" if word else "no"
    return manifest.cards[word].title if word >= 0 else "none"
