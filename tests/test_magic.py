"""The `magic` pack as a whole. Its rules and cards are tested by its plays."""

import random
import re

import pytest
from every_game import MAGIC_DECKS, rules_of
from support import PACKS

CARDS = [
    key
    for path in sorted((PACKS / "magic" / "cards").iterdir())
    for key in re.findall(r"^archetype (\w+)", path.read_text("utf-8"), re.MULTILINE)
]


@pytest.fixture(scope="module")
def rules():
    return rules_of("magic")


def names(rules):
    return [rules.cards[key].name for key in CARDS if "Token" not in rules.cards[key].tags]


def test_the_decks_are_legal_and_hold_every_card(rules):
    texts = "".join(path.read_text("utf-8") for path in (PACKS / "magic" / "decks").iterdir())
    for deck in MAGIC_DECKS:
        assert rules.check_deck(deck) == ()
    assert [name for name in names(rules) if f" {name}\n" not in texts] == []


def test_every_card_is_in_a_play(rules):
    plays = (PACKS / "magic" / "plays").glob("*.play")
    words = set(re.findall(r"\w+", "".join(path.read_text("utf-8") for path in plays)))
    assert [key for key in CARDS if key not in words] == []


@pytest.mark.parametrize(
    ("deck", "fault"),
    [
        (["59 Forest"], "at least 60 cards, but this one has 59"),
        (["55 Forest", "5 Taiga"], "Taiga is not a basic land"),
        (["59 Forest", "1 Soldier"], "Soldier is not a card that a deck can hold"),
    ],
)
def test_an_illegal_deck_is_told_why(rules, deck, fault):
    (told,) = rules.check_deck(deck)
    assert fault in told.message


@pytest.mark.parametrize(
    ("card", "text"),
    [
        ("GiantGrowth", "Target creature gets +3/+3 until end of turn."),
        ("ManaLeak", "Counter target spell unless its controller pays {3}."),
        ("BlindingMage", "{W}, {T}: Tap target creature."),
        ("Pacifism", "Enchant creature. Enchanted creature can't attack and can't block."),
        ("LordOfAtlantis", "Other Merfolk creatures get +1/+1 and have islandwalk."),
        ("BlackKnight", "First strike. This creature has protection from white."),
        ("RaiseTheAlarm", "Create two 1/1 white Soldier tokens."),
        ("PreyUpon", "Target creature you control fights target creature an opponent controls."),
        ("NantukoHusk", "Sacrifice a creature: This creature gets +2/+2 until end of turn."),
        (
            "Gravedigger",
            "When this creature enters the battlefield, "
            "you may return target creature card in your graveyard to its owner's hand.",
        ),
    ],
)
def test_text_reads_like_magic(rules, card, text):
    assert rules.cards[card].text == text


def test_random_games_keep_every_card(rules):
    chance, pool = random.Random(1), names(rules)
    for seed in range(40):
        lands = ["12 Taiga", "8 Glacial Fortress", "6 Swamp"]
        decks = [[*lands, *(f"1 {it}" for it in chance.sample(pool, 34))] for _ in range(2)]
        game = rules.new_game(decks, seed=seed, any_deck=True, log=False)
        game.play_out(seed)
        view = game.view(0)
        piles = [pile for player in view.players for pile in player.piles.values()]
        cards = [card for pile in piles for card in pile if not (card and "Token" in card.tags)]
        assert len(cards) == 120
