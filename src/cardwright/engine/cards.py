"""Cards as they are printed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

from cardwright.compiler.manifest import Manifest
from cardwright.compiler.products import CardList
from cardwright.engine.settings import SettingValue, values_under
from cardwright.language.wording.marks import filled, value_of


@dataclass(frozen=True, slots=True)
class Card:
    name: str
    tags: tuple[str, ...]
    #: Its printed numbers, each by the name that tunes it, such as `cost`.
    numbers: Mapping[str, int] = field(hash=False)
    #: Generated from its rules, unless it has a `text` line.
    text: str
    flavour: str
    art: str
    #: False for what a player would not call a card, such as the player's own archetype.
    listed: bool


def printed_cards(
    catalogue: Manifest | CardList, settings: Mapping[str, SettingValue]
) -> Mapping[str, Card]:
    values = values_under(catalogue.settings, settings)
    cards = {
        entry.name: Card(
            entry.title,
            tuple(dict.fromkeys(entry.tags)),
            {name: value_of(it, values) for name, it in entry.numbers.items()},
            filled(entry.text, values),
            entry.flavour,
            entry.art,
            entry.listed,
        )
        for entry in catalogue.cards
        if entry.declared
    }
    return MappingProxyType(cards)
