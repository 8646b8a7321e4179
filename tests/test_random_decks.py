"""What must be so at every decision of Classic, whatever the decks."""

import json
import os
import random

import pytest
from support import command

import cardwright
from benchmarks.soak import SETTINGS, pools, random_pair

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


def test_no_game_fails_or_breaks_an_invariant(classic):
    cards = {card for cards in pools(classic.cards).values() for card in cards}
    assert len(cards) == 382
    settings = [f"--set={name}={value}" for name, value in SETTINGS.items()]
    done = command("fuzz", "classic", "--games", 100 * GAMES, *settings, "--laws=0", "--json")
    report = json.loads(done.stdout)
    assert report["faults"] == report["cards"]["never_seen"] == []
    assert report["invariants"] > 0
    assert report["cards"]["playable"] > len(cards)
