"""A whole card's text."""

from __future__ import annotations

import re

from cardwright.language.model import Archetype, Catalogue, Field, Grant, Setting
from cardwright.language.titles import spaced
from cardwright.language.wording import effects, groups, marks
from cardwright.language.wording.declarations import numbers_of
from cardwright.language.wording.english import paragraph
from cardwright.language.wording.nouns import Lexicon, Speaker
from cardwright.language.wording.templates import Amount, Case, Wording, Words


class Printer:
    """Its texts and numbers have marks in them, which `marks` fills in."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.lexicon = Lexicon(catalogue)
        #: The abilities that were written on the cards worded so far.
        self.abilities = self.lexicon.abilities

    def is_listed(self, card: Archetype) -> bool:
        if card is self.catalogue.player or card.name in self.catalogue.symbol_kinds:
            return False
        return not self.lexicon.get("archetype", card.name)

    def numbers(self, card: Archetype) -> dict[str, str]:
        """Each goes by the name that tunes it, or else by its field's."""
        numbers: dict[str, str] = {}
        for field, value in card.bases.items():
            name = value.name.partition(".")[2] if isinstance(value, Setting) else ""
            name = name if name and name not in numbers else field.name.lower()
            numbers[name] = self.lexicon.reference(value)
        return numbers

    def fields(self, card: Archetype) -> dict[str, str]:
        values = dict(card.bases)
        for pool in card.full:
            most = pool.maximum
            values[pool] = (card.bases.get(most, 0) if isinstance(most, Field) else most) or 0
        return {field.name: self.lexicon.reference(value) for field, value in values.items()}

    def text(self, card: Archetype) -> str:
        if card.text is not None:
            numbers = numbers_of(self.catalogue, card.name)
            amounts = {name: Amount(f"#{index}") for name, index in numbers.items()}
            return Wording((Case(card.text),)).fill(amounts)
        speaker = Speaker(self.lexicon, card.tags)
        speaker.card = card
        rules = self._rules(speaker, card)
        ratings, bases = (self._printed(sort, speaker, card) for sort in ("rating", "base"))
        keywords = self._keywords(card)
        if separator := self.lexicon.phrase("and"):
            listed = [it for it in keywords if ":" not in it]
            keywords = [separator.join(listed), *(it for it in keywords if it not in listed)]
        text = paragraph([*keywords, *ratings, *rules, *bases])
        for name in card.templates:
            if wording := self.lexicon.get("template", name):
                once = re.sub(f"(?<={marks.CAPITAL})whenever ", "when ", text)
                words = Words(text, {"tallied"} if speaker.tallied else set(), {"once": once})
                fillers = {
                    **groups.printed(speaker, card, wording),
                    "self": speaker.me,
                    "text": words,
                }
                text = paragraph([wording.fill(fillers)])
        return text

    def _keywords(self, card: Archetype) -> list[str]:
        get = self.lexicon.get
        return [
            wording.text if (wording := get("keyword", tag.name)) else spaced(tag.name)
            for tag in dict.fromkeys(card.tags)
            if not (get("noun", tag.name) or get("tag", tag.name))
        ]

    def _rules(self, speaker: Speaker, card: Archetype) -> list[str]:
        """Abilities go last, since they tend to be what all cards of a sort share."""
        texts: list[str] = []
        abilities: list[str] = []
        for effect in card.effects:
            if effect.innate and not self.lexicon.get("effect", effect.name):
                continue
            speaker.begin()
            if (own := effects.named_effect(speaker, effect, speaker.me)) is not None:
                texts.append(own)
                continue
            for rule in effects.as_written(effect.rules):
                speaker.begin()
                text = effects.rule_text(speaker, rule, speaker.me)
                (
                    abilities if isinstance(rule, Grant) and not rule.ability.templates else texts
                ).append(text)
        return texts + abilities

    def _printed(self, sort: str, speaker: Speaker, card: Archetype) -> list[str]:
        return [
            wording.fill({"self": speaker.me, "amount": Amount(self.lexicon.reference(value))})
            for field, value in card.bases.items()
            if (wording := self.lexicon.get(sort, field.name))
        ]
