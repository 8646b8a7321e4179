"""From the way that a test writes a card to the card."""

from dataclasses import dataclass

from cardwright.engine.card_index import Printings, is_id, split_set
from cardwright.engine.wagic_decks import IMPORT_HINT, not_imported
from cardwright.importers.wagic.testing.cases import Words
from cardwright.language.diagnostics import problem, suggestion
from cardwright.language.narrowing import Outline
from cardwright.language.titles import folded, titled

ANY_CARD = "*"


@dataclass(frozen=True)
class Named:
    title: str
    archetype: str
    #: Its id or its set. Tests tell copies of a card apart by it.
    printing: int | str


@dataclass(frozen=True)
class MadeBy:
    """A token, by the card that makes it."""

    maker: str
    maker_archetype: str | None
    #: Those of the tokens that the import says it makes.
    archetypes: tuple[str, ...]

    @property
    def title(self) -> str:
        return f"a token of {self.maker}"


@dataclass(frozen=True)
class Seen:
    """A card in the game."""

    entity: int
    title: str
    archetype: str
    #: What the test listed it as, if it was there from the start.
    listed_as: Named | None
    #: The archetype of the card that made it, if the game keeps that.
    maker: str = ""

    def is_exactly(self, wanted: Named | MadeBy) -> bool:
        if isinstance(wanted, Named):
            return self.listed_as == wanted
        is_its = self.maker == wanted.maker_archetype or self.archetype in wanted.archetypes
        return is_its and not self.listed_as

    def resembles(self, wanted: Named | MadeBy) -> bool:
        """Another printing, or something that was made during the test."""
        if isinstance(wanted, Named):
            return folded(wanted.title) == folded(self.title)
        return not self.listed_as


class CardNames:
    def __init__(self, outline: Outline, printings: Printings | None, game: str) -> None:
        self._outline, self._printings, self._game = outline, printings, game

    def find(self, text: str) -> Named | MadeBy | None:
        """None for what the game lacks."""
        printings = self._printings
        if printings and is_id(text) and int(text) < 0 and (found := printings.find(text[1:])):
            return MadeBy(found[0].name, found[0].archetype, tuple(found[0].tokens))
        if printings and (found := printings.find(text)):
            entry, number = found
            if entry.archetype in self._outline.titles:
                return Named(entry.name, entry.archetype, number)
            # One that the import could not translate may have been written by hand since.
            own = self._outline.cards_called(entry.name)
            return Named(entry.name, own[0], number) if own else None
        for name, code in ((text, ""), split_set(text)):
            if own := self._outline.cards_called(name):
                return Named(self._title(own[0]), own[0], code)
        return None

    def menu_of(self, archetype: str) -> list[str]:
        """The order of a card's abilities in Wagic, as the index has it."""
        title = self._outline.titles.get(archetype, "")
        found = self._printings.find(title) if self._printings else None
        return found[0].menu if found else []

    def _title(self, archetype: str) -> str:
        title = self._outline.titles[archetype]
        return titled(title) if title == archetype else title

    def entry(self, words: Words) -> Named | MadeBy | None:
        """None for a name that Wagic does not define either. Otherwise a miss is a `Problem`."""
        if card := self.find(words.text):
            return card
        if not self._printings:
            titles = map(self._title, self._outline.titles)
            otherwise = f"`{self._game}` has none like it; `--catalog GAME` names other rules"
            hint = IMPORT_HINT if is_id(words.text) else suggestion(words.text, titles, otherwise)
            raise problem("unknown-name", f"unknown card `{words.as_written}`", words.span, hint)
        if found := self._printings.find(words.text):
            raise not_imported(found[0].name, found[0].stopped_by, words.span)
        return None
