"""Decks from clients. What a client sends is a name or a text, and is never taken for a path."""

import contextlib
from collections import Counter

from cardwright.engine.decks import Deck
from cardwright.engine.record_file import StoredDeck
from cardwright.language.diagnostics import InputError
from cardwright.language.sources import Source
from cardwright.table.editions import Edition, Settings
from cardwright.table.messages import Json, Refusal

_POOL_BATCH = 200


def _read(edition: Edition, text: str) -> Deck:
    listed = edition.files.decks.get(text.strip())
    return edition.rules.read_deck(Source("deck", listed or text).lines())


def accepted(edition: Edition, settings: Settings, text: str, any_deck: bool) -> StoredDeck:
    deck = _read(edition, text)
    if not any_deck and (faults := edition.rules.check_deck(deck, settings=settings)):
        raise InputError([it.diagnostic for it in faults])
    label = text.strip() if text.strip() in edition.files.decks else deck.label
    return StoredDeck(label, deck.cards, deck.headings)


def verdict_data(edition: Edition, settings: Settings, text: str) -> Json:
    rules, deck = edition.rules, _read(edition, text)
    faults, code = rules.check_deck(deck, settings=settings), None
    with contextlib.suppress(InputError):
        code = rules.write_deck(deck, "code")
    return {
        "legal": not faults,
        "faults": [{"message": it.message, "card": it.card} for it in faults],
        "headings": dict(deck.headings),
        "cards": list(Counter(deck.cards).items()),
        "list": rules.write_deck(deck, "list"),
        "code": code,
    }


def pool_data(edition: Edition, settings: Settings, headings: dict[str, str]) -> Json:
    """Those that no deck rule objects to, in a list with one of each."""
    manifest = edition.manifest
    for heading in manifest.headings:
        fitting = [it.name for it in manifest.cards if heading.tag in it.tags]
        if headings.get(heading.name) not in fitting:
            raise Refusal("input", f"Pick a card for `{heading.name}` first.")
    picked = tuple((it.name, headings[it.name]) for it in manifest.headings)
    cards = [it.name for it in manifest.cards if it.declared and it.listed]
    barred: set[str | None] = set()
    for start in range(0, len(cards), _POOL_BATCH):
        deck = Deck("deck", tuple(cards[start : start + _POOL_BATCH]), picked)
        barred.update(it.card for it in edition.rules.check_deck(deck, settings=settings))
    return {"cards": [it for it in cards if it not in barred]}
