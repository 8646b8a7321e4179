"""Classic's cards have the printed facts, and each thing that they do is held by a play."""

import json

import pytest
from omissions import Without
from support import PACKS

from cardwright.compiler.lowering.game import lower
from cardwright.compiler.lowering.plan import Plan
from cardwright.language.model import Grant, Setting
from cardwright.language.titles import folded
from cardwright.scenarios.plays import read_play_file
from cardwright.scenarios.runner import run_play
from cardwright.scenarios.workshop import Workshops

PACK = PACKS / "classic"
KEYWORDS = set(
    "Taunt Charge Windfury Stealth DivineShield Poisonous Elusive CannotAttack "
    "ImmuneWhileAttacking".split()
)
CLASSES = set("Druid Hunter Mage Paladin Priest Rogue Shaman Warlock Warrior".split())
TRIBES = set("Beast Demon Dragon Elemental Mech Murloc Pirate Totem Undead".split())
RARITIES = set("Common Rare Epic Legendary".split())


@pytest.fixture(scope="module")
def workshops():
    return Workshops()


@pytest.fixture(scope="module")
def workshop(workshops):
    return workshops.at(PACK)


@pytest.fixture(scope="module")
def tables(workshop):
    return lower(Plan(workshop.vocabulary.catalogue))[0].names


def facts_of(card):
    tags = {tag.name for tag in card.tags}
    bases = {
        stat.name: base.value if isinstance(base, Setting) else base
        for stat, base in card.bases.items()
    }
    sort = next(it for it in ("Minion", "Weapon", "Spell", "HeroPower", "Hero") if it in tags)
    facts = (tags & CLASSES, tags & TRIBES, bases.get("Cost"), bases.get("Attack"))
    return card.title.replace("\u2019", "'"), sort.upper(), *facts, bases.get("MaxHealth")


def facts_in(record):
    race = {"MECHANICAL": "MECH"}.get(record["race"], record["race"] or "")
    facts = ({record["class"].title()} & CLASSES, {race.title()} & TRIBES)
    numbers = (record["cost"], record["attack"], record["health"] or record["durability"])
    return record["name"], record["type"].replace("_", ""), *facts, *numbers


def test_the_cards_have_their_printed_facts(workshop, shared):
    records = json.loads((shared / "classic" / "classic_cards.json").read_text(encoding="utf-8"))
    cards = [it for it in workshop.vocabulary.catalogue.archetypes.values() if it.bases]
    cards = [it for it in cards if it is not workshop.vocabulary.catalogue.player]
    tagged = {card: {tag.name for tag in card.tags} for card in cards}
    collectible = [it for it in cards if not tagged[it] & {"Token", "Starter", "HeroPower"}]
    ours = {it.title: (facts_of(it), tagged[it] & RARITIES) for it in collectible}
    printed = {
        it["name"]: (facts_in(it), {it["rarity"].title()} & RARITIES)
        for it in records
        if it["collectible"]
    }
    assert len(printed) == len(collectible) == 382
    assert ours == printed
    # A hero has no cost here, whatever its record says.
    others = [facts_in({**it, "cost": None} if it["type"] == "HERO" else it) for it in records]
    assert [facts_of(it) for it in cards if facts_of(it) not in others] == []


def behaviours_of(card):
    own = [effect for effect in card.effects if not effect.innate]
    rules = [rule for effect in own for rule in effect.rules if not isinstance(rule, Grant)]
    overload = [stat for stat in card.bases if stat.name == "Overload"]
    return [*rules, *overload, *(tag for tag in card.tags if tag.name in KEYWORDS)]


@pytest.mark.parametrize("file", sorted(path.stem for path in (PACK / "cards").glob("*.ledger")))
def test_each_behaviour_has_a_play_that_fails_without_it(file, workshops, workshop, tables):
    """A card's plays are those in the file of the same name that have its name in theirs."""
    plays = read_play_file(PACK / "plays" / f"{file}.play", workshops).plays
    archetypes = workshop.vocabulary.catalogue.archetypes.values()
    cards = [card for card in archetypes if card.span.file.endswith(f"{file}.ledger")]
    assert cards
    unguarded = [
        f"{card.name}: {getattr(behaviour, 'name', None) or behaviour.span.text.strip()}"
        for card in cards
        for behaviour in behaviours_of(card)
        if not any(
            run_play(Without(workshop, tables, card, behaviour), play).failure
            for play in plays
            if folded(card.title) in folded(play.name)
        )
    ]
    assert not unguarded, "\n".join(unguarded)
