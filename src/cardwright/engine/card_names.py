"""Finds the card that a deck means by a name, an id or a heading."""

from collections.abc import Iterable

from cardwright.compiler.manifest import HeadingEntry, Manifest
from cardwright.engine import wagic_decks
from cardwright.engine.card_index import Printings, is_id, split_set
from cardwright.engine.decks import Deck
from cardwright.engine.shared_names import namesakes
from cardwright.kernel.codes import DECK_LIMIT
from cardwright.language.diagnostics import Report, Span, problem, suggestion
from cardwright.language.titles import folded

#: What a spreadsheet leaves around a name.
PADDING = ' \t;,|"'


class CardNames:
    """A card's number is its place in the manifest."""

    def __init__(self, manifest: Manifest, printings: Printings | None) -> None:
        self.manifest, self.printings = manifest, printings
        declared = [(n, card) for n, card in enumerate(manifest.cards) if card.declared]
        self.numbers = {card.name: number for number, card in declared}
        self.coded = {code: number for number, card in declared for code in card.codes}
        self.titles: dict[str, int] = {}
        self.shared = namesakes(manifest)
        # Of two cards with one name, a list means the one that codes can hold.
        for number, card in sorted(declared, key=lambda it: not it[1].codes):
            self.titles.setdefault(folded(card.title), number)
        for number, card in declared:
            self.titles.setdefault(folded(card.name), number)

    def is_known(self, name: str) -> bool:
        if folded(name) in self.titles or folded(split_set(name)[0]) in self.titles:
            return True
        return bool(self.printings and self.printings.find(name))

    def card(self, name: str, span: Span) -> int:
        name = name.strip(PADDING)
        number = self.numbers.get(name, self.titles.get(folded(name)))
        if number is None and self.printings and (found := self.printings.find(name)):
            name, number = found[0].name, self.numbers.get(found[0].archetype or "")
            # One that the import could not translate may have been written by hand since.
            if not found[0].archetype and folded(name) not in self.titles:
                raise wagic_decks.not_imported(name, found[0].stopped_by, span)
        if number is None:
            name = split_set(name)[0]
            number = self.titles.get(folded(name))
        if number is None and is_id(name):
            raise problem("unknown-name", f"unknown card `{name}`", span, wagic_decks.IMPORT_HINT)
        if number is None:
            titles = [card.title for card in self.manifest.cards if card.declared]
            otherwise = f"`{self.manifest.name}` has none like it; a title or note starts with `#`"
            hint = suggestion(name, titles, otherwise)
            raise problem("unknown-name", f"unknown card `{name}`", span, hint)
        return number

    def candidates(self, heading: HeadingEntry) -> dict[str, int]:
        """Each card with the heading's tag, by its name and by any tag that it alone has."""
        cards = {n: it for n, it in enumerate(self.manifest.cards) if heading.tag in it.tags}
        tags = [tag for card in cards.values() for tag in set(card.tags)]
        by_tag = {t: n for n, it in cards.items() for t in it.tags if tags.count(t) == 1}
        by_tag.pop(heading.tag, None)
        return by_tag | {card.title: number for number, card in cards.items()}

    def implied(self, heading: HeadingEntry, cards: Iterable[int], span: Span) -> int:
        """A missing heading is no fault if the cards' tags leave only one choice."""
        candidates = self.candidates(heading)
        tags = {tag for card in cards for tag in self.manifest.cards[card].tags}
        everyone = set(candidates.values())
        fitting = {candidates[tag] for tag in tags & candidates.keys()} or everyone
        if len(fitting) != 1:
            example = next(iter(candidates), "...")
            hint = f"add a line such as `{heading.name}: {example}`"
            raise problem("missing-heading", f"this deck has no `{heading.name}`", span, hint)
        return fitting.pop()

    def in_order(self, cards: Iterable[int]) -> list[int]:
        """A code keeps no order, so its cards get that of the clipboard's lines."""
        entries = self.manifest.cards
        return sorted(cards, key=lambda it: (entries[it].rank, entries[it].title.casefold(), it))

    def placed(self, deck: Deck) -> list[tuple[int, int]]:
        """The kind and the zone of each card, as the module takes them."""
        zones = {heading.name: heading.zone for heading in self.manifest.headings}
        assert self.manifest.deck_zone is not None
        report, span = Report(), Span(deck.name)
        placed = []
        for heading, name in (*deck.headings, *(("", card) for card in deck.cards)):
            with report:
                placed.append((self.card(name, span), zones.get(heading, self.manifest.deck_zone)))
        if len(placed) > DECK_LIMIT:
            with report:
                raise problem(
                    "limit", f"a deck has {DECK_LIMIT:,} cards at most", span, "take some out"
                )
        report.raise_if_any()
        return placed
