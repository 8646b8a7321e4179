"""The names that all cards share: types, counters, tokens and the cards themselves."""

import re
from dataclasses import dataclass, field

from cardwright.importers.outcome import Place, Translated
from cardwright.importers.rules_text import Lines, Names, block, identifier, quoted
from cardwright.importers.wagic.sets import Card, Sets
from cardwright.importers.wagic.terms import CARD_TYPES, COUNTERS, SUPERTYPES
from cardwright.language.titles import folded, titled

_TOKEN_TYPES = re.compile(r"token\([^,()]*,([^,()]*),")
_GIVEN_TYPES = re.compile(r"(?:becomes\(|transforms\(\()([a-z ]+)")
_PACK_COUNTERS = {"PlusCounters", "MinusCounters", "Loyalty", "TimeCounters"}
_WIDTH = 100


@dataclass
class Lexicon:
    sets: Sets
    #: The pack's tags, subtypes, counters and effects, and its cards by their folded names.
    pack_tags: set[str]
    pack_subtypes: set[str]
    pack_counters: set[str]
    pack_effects: set[str]
    pack_cards: dict[str, str]
    names: Names
    #: Each type word's family, which is empty for a word that is only a mark.
    families: dict[str, str] = field(default_factory=dict)
    archetypes: dict[str, str] = field(default_factory=dict)
    tokens: dict[tuple[str, ...], Translated] = field(default_factory=dict)
    _tags: dict[str, str] = field(default_factory=dict)
    _counters: dict[tuple[int, int, str], str] = field(default_factory=dict)
    _by_folded_name: dict[str, Card] = field(default_factory=dict)

    def __post_init__(self) -> None:
        cards = self.sets.cards.values()
        for word in self.pack_subtypes:
            self.families[word.lower()] = ""
        for card in cards:
            self._by_folded_name.setdefault(folded(card.name), card)
            self._learn(card.get("type").lower(), card.get("subtype").lower())
        scripts = "\n".join(it.value for card in cards for it in card.fields if it.key != "text")
        for types in _TOKEN_TYPES.findall(scripts.lower()):
            self._learn(types, types)
        for types in _GIVEN_TYPES.findall(scripts.lower()):
            self._learn("", types)
        for word in self.families:
            tag = identifier(word)
            self._tags[word] = tag if tag in self.pack_tags else self._new(tag, "Type")
        for card in cards:
            known = self.pack_cards.get(folded(card.name)) if self.card(card.name) is card else None
            self.archetypes[card.name] = known or self._new(
                card.name, "Token" if card.is_token else "Card"
            )

    def _learn(self, types: str, subtypes: str) -> None:
        family = "CreatureType" if re.search("creature|tribal", types) else ""
        family = family or ("PlaneswalkerType" if "planeswalker" in types else "")
        for word in (*CARD_TYPES, *SUPERTYPES):
            self.families[word] = ""
        for word in subtypes.split():
            if not self.families.get(word) and word not in (*CARD_TYPES, *SUPERTYPES):
                self.families[word] = family

    def _new(self, name: str, suffix: str) -> str:
        return self.names.new(f"{name} {suffix}" if identifier(name) in self.names else name)

    def is_provided(self, name: str) -> bool:
        return self.pack_cards.get(folded(name)) == self.archetypes[name]

    def tag(self, word: str) -> str | None:
        return self._tags.get(word)

    def card(self, name: str) -> Card | None:
        return self.sets.cards.get(name) or self._by_folded_name.get(folded(name))

    def counter(self, power: int, toughness: int, name: str) -> str:
        key = (power, toughness, name)
        if key not in self._counters:
            size = f"{power:+} {toughness:+}" if power or toughness else ""
            wanted = identifier(
                f"{name} {size} Counters".replace("+", "plus ").replace("-", "minus ")
            )
            known = COUNTERS.get(key) or (wanted if wanted in self.pack_counters else None)
            self._counters[key] = known or self.names.new(wanted)
        return self._counters[key]

    def token(self, name: str, template: str, lines: Lines, place: Place) -> Translated:
        """Cards that make the same token share it."""
        key = (name, template, *lines)
        if key not in self.tokens:
            archetype = self.names.new(f"{name} Token")
            title = [] if titled(archetype) == name else [f"name {quoted(name)}"]
            text = block(f"archetype {archetype} from {template}", title, lines)
            self.tokens[key] = Translated(f"token {archetype}", name, place, "tokens", text)
            self.tokens[key].is_card = False
        return self.tokens[key]

    def tokens_called(self, name: str) -> list[Translated]:
        return [token for token in self.tokens.values() if token.name.lower() == name]

    def declarations(self, used: set[str]) -> Lines:
        """Those of the types and counters that the pack lacks, and that the rules use."""
        lines: Lines = []
        for family in ("CreatureType", "PlaneswalkerType", ""):
            tags = {tag for word, tag in self._tags.items() if self.families[word] == family}
            ending = f" are {family} in Battlefield" if family else " in Battlefield"
            lines += _rows("tags", tags & used - self.pack_tags, ending)
        counters = {*self._counters.values()} & used
        return (
            lines + _rows("counter", counters - self.pack_counters, "") + _every_counter(counters)
        )


def _every_counter(own: set[str]) -> Lines:
    """What the pack asks of any counter at all must take in the new ones."""
    if not own - _PACK_COUNTERS:
        return []
    counters = sorted(own | _PACK_COUNTERS)
    # A line may have only so many words, so the test comes in parts.
    parts = [counters[start : start + 4] for start in range(0, len(counters), 4)]
    lines = ["", *(f"define it is marked{n} = {' + '.join(it)} > 0" for n, it in enumerate(parts))]
    tests = " or ".join(f"it is marked{number}" for number in range(len(parts)))
    lines.append(f"override define it is marked = {tests}")
    gains = (f"gain card.{name} smaller of 1 and card.{name}" for name in counters)
    return [*lines, "", *block("override verb add to the counters of (card: entity)", gains)]


def _rows(word: str, names: set[str], ending: str) -> Lines:
    rows: Lines = []
    for name in sorted(names):
        if not rows or len(rows[-1]) + len(name) + len(ending) > _WIDTH - 1:
            rows.append(word)
        rows[-1] += f" {name}"
    return [row + ending for row in rows]
