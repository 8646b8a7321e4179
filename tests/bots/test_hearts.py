"""Hearts, against OpenSpiel's."""

import random

import pyspiel
from every_game import rules_of

import cardwright

RANKS = "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace".split()
SUITS = "Clubs Diamonds Hearts Spades".split()
#: OpenSpiel's number for each card.
ACTIONS = {f"{r} of {s}": 4 * i + j for i, r in enumerate(RANKS) for j, s in enumerate(SUITS)}


def test_a_thousand_deals_agree_on_every_legal_card_and_score():
    rules, theirs, moons = rules_of("hearts"), pyspiel.load_game("hearts"), 0
    for seed in range(1000):
        game, state = rules.new_game(seed=seed, log=False), theirs.new_initial_state()
        generator = random.Random(seed)
        state.apply_action(game.view(0).game["Pass"])
        hands = [game.view(seat).players[seat].piles["Hand"] for seat in range(4)]
        for cards in zip(*hands, strict=True):
            for card in cards:
                state.apply_action(ACTIONS[card.name])
        while not game.over:
            assert game.player == state.current_player()
            assert sorted(ACTIONS[it.card.name] for it in game.options()) == state.legal_actions()
            option = generator.choice(game.options())
            game.apply(option)
            state.apply_action(ACTIONS[option.card.name])
        scores = [player["Score"] for player in game.view(0).players]
        assert state.is_terminal()
        assert [26 - it for it in scores] == state.returns()
        assert game.winners == tuple(n for n, it in enumerate(scores) if it == min(scores))
        moons += sum(scores) == 78
    assert moons


def test_a_match_turns_the_pass_and_ends_at_its_points():
    game = rules_of("hearts").new_game(seed=2, settings={"losing_points": 100, "passing": "left"})
    bot, passes = cardwright.RandomBot(2), {}
    while not game.over:
        view = game.view(game.player)
        assert max(player["Score"] for player in view.players) < 100
        if view.options[0].ability:
            passes[(game.turn - 1) // 13] = view.game["Pass"]
        game.apply(bot.choose(view))
    assert list(passes.values())[:5] == [1, 3, 2, 0, 1]
    assert max(player["Score"] for player in game.view(0).players) >= 100
