"""The example with sealed bids: nothing that a seat is given depends on another's bid."""

import pickle

import pytest
from every_game import rules_of

import cardwright
from cardwright.envs import Encoding

FLOTSAM = "examples/flotsam/pack.ledger"
COUNTS = pytest.mark.parametrize("players", [3, 4, 5])


def after_bids(players, bids):
    game, heard = rules_of(FLOTSAM).new_game(seed=3, players=players), []
    game.listen(players - 1, heard.append)
    for bid in bids:
        game.apply(f"choose {bid}")
    return game, heard


@COUNTS
def test_the_last_bidder_is_given_the_same_whatever_the_others_bid(players):
    last = players - 1
    (low, heard_low), (high, heard_high) = (after_bids(players, [it] * last) for it in (0, 9))
    one, other = low.view(last), high.view(last)
    assert (low.view(0).players[0]["Sealed"], high.view(0).players[0]["Sealed"]) == (0, 9)
    assert pickle.dumps(one) == pickle.dumps(other)
    assert (low.log(last), heard_low) == (high.log(last), heard_high)
    assert one.sample(1) == other.sample(1)
    assert len({one.sample(seed).view(0).players[0]["Sealed"] for seed in range(20)}) > 3
    bot = cardwright.SearchBot(40, seed=1)
    assert bot.advise(one) == bot.advise(other)
    for game in (low, high):
        game.apply("choose 1")
    assert [it.view(last).players[0]["Bid"] for it in (low, high)] == [0, 9]


def test_an_observation_has_only_the_seats_own_bid():
    encoding = Encoding(rules_of(FLOTSAM), slots={"Sea": 0, "Beach": 3, "Haul": 2})
    games = [after_bids(3, [bid, 4])[0] for bid in (0, 9)]
    for seat in range(3):
        one, other = (encoding.observe(it.view(seat))[0].tolist() for it in games)
        assert (one == other) == (seat != 0)


@COUNTS
def test_a_bot_with_the_score_beats_random_bidders(players):
    bots = ["greedy:2", *["random"] * (players - 1)]
    assert cardwright.simulate(rules_of(FLOTSAM), 10, bots=bots, seed=1).wins[0] >= 7


def test_the_finds_texts_are_generated():
    cards = rules_of(FLOTSAM).cards
    assert cards["Gull"].text == (
        "When you take this, each other player with the most pearls loses 4 pearls."
    )
    assert cards["HermitCrab"].text == (
        "When you take this, put a friendly piece of junk into the next player's haul."
    )
