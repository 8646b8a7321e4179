"""A deck as text, in each of the forms that can be read back."""

from collections import Counter
from itertools import groupby
from typing import Literal

from cardwright.engine import deck_codes
from cardwright.engine.card_names import CardNames
from cardwright.engine.decks import Deck
from cardwright.engine.errors import input_error
from cardwright.language.diagnostics import Diagnostic, InputError, Span
from cardwright.language.titles import folded

DeckForm = Literal["list", "code", "clipboard"]


def written(names: CardNames, deck: Deck, form: DeckForm) -> str:
    writers = {"list": _list, "code": _code, "clipboard": _clipboard}
    if form not in writers:
        raise ValueError(f'the form is "list", "code" or "clipboard", not {form!r}')
    kinds = [kind for kind, _ in names.placed(deck)]
    return writers[form](names, deck, kinds[: len(deck.headings)], kinds[len(deck.headings) :])


def _list(names: CardNames, deck: Deck, picked: list[int], cards: list[int]) -> str:
    """Only neighbours are counted together, since the order may matter."""
    lines = [f"{len(list(run))} {_name(names, card)}" for card, run in groupby(cards)]
    title = [f"### {deck.title}"] if deck.title else []
    return "\n".join([*title, *_headings(names, deck, picked), *lines])


def _code(names: CardNames, deck: Deck, picked: list[int], cards: list[int]) -> str:
    manifest = names.manifest
    if not manifest.deck_format:
        hint = "add `deck format` and `deck codes` to its rules"
        raise input_error("deck-code", f"`{manifest.name}` has no deck codes", deck.name, hint)
    entries, places = manifest.cards, dict(deck._places)
    if lacking := [entries[it] for it in dict.fromkeys(picked + cards) if not entries[it].codes]:
        hint = "give it one under `deck codes`, or share the deck as a list"
        spans = [places.get(card.name, Span(deck.name)) for card in lacking]
        raise InputError(
            [
                Diagnostic("deck-code", f"`{card.title}` has no number for codes", span, hint)
                for card, span in zip(lacking, spans, strict=True)
            ]
        )
    numbers = [entries[it].codes[0] for it in picked]
    copies = Counter(entries[it].codes[0] for it in cards)
    return deck_codes.encode(deck_codes.Contents(manifest.deck_format.number, numbers, copies))


def _clipboard(names: CardNames, deck: Deck, picked: list[int], cards: list[int]) -> str:
    code, manifest = _code(names, deck, picked, cards), names.manifest
    assert manifest.deck_format
    lines = [f"### {deck.label}", *(f"# {line}" for line in _headings(names, deck, picked))]
    lines += [f"# Format: {manifest.deck_format.name}", "#"]
    for card, copies in Counter(names.in_order(cards)).items():
        lines.append(f"# {copies}x ({manifest.cards[card].rank}) {_name(names, card)}")
    return "\n".join([*lines, "#", code, "#"])


def _name(names: CardNames, card: int) -> str:
    """The printed name, unless a list would take that for another card's."""
    entry = names.manifest.cards[card]
    found = names.numbers.get(entry.title, names.titles.get(folded(entry.title)))
    return entry.title if found == card and folded(entry.title) not in names.shared else entry.name


def _headings(names: CardNames, deck: Deck, picked: list[int]) -> list[str]:
    headings = {heading.name: heading for heading in names.manifest.headings}
    lines = []
    for (key, name), card in zip(deck.headings, picked, strict=True):
        words = names.candidates(headings[key]) if key in headings else {}
        lines.append(f"{key}: {next((it for it in words if words[it] == card), name)}")
    return lines
