"""What must be so at every decision of Classic, whatever the decks."""

import os
import random

import pytest

import cardwright
from benchmarks.soak import AUDITED, SETTINGS, pools, random_pair

#: Raise it for a long run.
GAMES = int(os.environ.get("RANDOM_DECK_GAMES", "60"))


@pytest.fixture(scope="module")
def classic():
    return cardwright.load("classic")


def check_position(game):
    for seat in range(2):
        view = game.view(seat)
        own, other = view.players[seat], view.players[1 - seat]
        piles = own.piles
        assert len(piles["Hand"]) <= 10
        assert len(piles["Board"]) <= 7
        assert len(piles["Throne"]) == len(piles["Power"]) == 1
        assert len(piles["Armory"]) <= 1
        assert len({it.name for it in piles["Secrets"]}) == len(piles["Secrets"]) <= 5
        assert piles["Limbo"] == piles["Dying"] == ()
        assert 0 <= own["Mana"] <= 10
        for card in (*piles["Throne"], *piles["Board"], *piles["Armory"]):
            assert 0 < card["Health"] <= card["MaxHealth"], card
            assert card["Attack"] >= 0
            assert "Doomed" not in card.tags
        assert all("Minion" in card.tags for card in piles["Board"])
        assert all(card["Cost"] >= 0 for card in piles["Hand"])
        assert not any(other.piles["Deck"])


def test_every_position_is_sound(classic):
    pool = pools(classic.cards)
    for seed in range(GAMES):
        game = classic.new_game(random_pair(pool, seed), seed=seed, settings=SETTINGS, log=False)
        generator = random.Random(seed)
        while not game.over:
            if game.options()[0].ability:
                check_position(game)
            game.apply(generator.choice(game.options()))


def test_no_game_fails_or_breaks_an_audit():
    classic = cardwright.load(AUDITED)
    pool = pools(classic.cards)
    assert len({card for cards in pool.values() for card in cards}) == 382
    for seed in range(4 * GAMES):
        decks = random_pair(pool, seed)
        results = cardwright.simulate(classic, 50, decks, seed=seed, settings=SETTINGS, jobs=1)
        assert results.failures == ()


def test_the_audit_fails_a_game_that_breaks_it():
    rules = cardwright.load(AUDITED)
    decks = random_pair(pools(rules.cards), 0)
    with pytest.raises(cardwright.LimitError, match="object unless"):
        cardwright.simulate(rules, 5, decks, settings={"most_in_hand": 3})
