"""A pack outside the package can add cards to a shipped one, and narrow its format."""

import pytest
from support import PACKS, ROOT

import cardwright

EXPANSION = ROOT / "examples" / "expansion"


@pytest.fixture(scope="module")
def rules():
    return cardwright.load(EXPANSION)


def test_its_decks_are_legal_and_play(rules):
    results = cardwright.simulate(rules, 200, ["beacon", "harbor"], jobs=1)
    assert (results.games, results.failed) == (200, 0)


def test_the_format_refuses_a_deck_that_classic_takes(rules):
    zoo = PACKS / "classic" / "decks" / "warlock.txt"
    faults = rules.check_deck(zoo)
    assert [(it.rule, it.card) for it in faults] == [("Size", None), ("Format", "Doomguard")]
    with pytest.raises(cardwright.InputError, match="Doomguard is not a card that decks may hold"):
        rules.new_game([zoo, "harbor"], settings={"deck_size": 30})


def test_its_own_rule_joins_the_inherited_ones(rules):
    faults = rules.check_deck(
        ["2 Signal Fire", "1 Pyroblast", "1 Ysera"], settings={"deck_size": 4}
    )
    assert [it.message for it in faults] == [
        "a deck may have 2 Epic cards, but this one has 3",
        "Ysera is not a card that decks may hold in this format",
    ]


def test_codes_hold_inherited_patched_and_new_cards(rules):
    cards = rules.read_deck(rules.write_deck("beacon", "code")).cards
    assert sorted(cards) == sorted(rules.read_deck("beacon").cards)
    assert {"Fireball", "MagmaRager", "SignalFire"} <= set(cards)
