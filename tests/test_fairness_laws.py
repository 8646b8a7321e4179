"""What a seat cannot see changes nothing that it is given, in any game."""

import pickle
import random

import pytest
from every_game import DECKS, decisions, every_game, rules_of, seeds, start
from hypothesis import given, settings

import cardwright

BOTS = ["random", "simple", "greedy:1", "search:30", "search:12:plain"]


def some_decisions(game, seed, share):
    generator = random.Random(seed)
    return (it for it in decisions(game, seed) if generator.random() < share)


@every_game
@settings(max_examples=4)
@given(seed=seeds)
def test_a_sample_gives_the_view_and_the_knowledge_that_it_came_from(name, seed):
    game = start(name, seed)
    for _ in decisions(game, seed):
        for seat in range(game.players):
            view = game.view(seat)
            again = view.sample(seed).view(seat)
            assert again == view
            assert again.key == view.key
            assert again.sample(seed + 1) == view.sample(seed + 1)


@every_game
@settings(max_examples=6)
@given(seed=seeds)
def test_a_sample_plays_to_an_end_and_leaves_the_game_alone(name, seed):
    game, undisturbed = start(name, seed), start(name, seed)
    for option in decisions(game, seed):
        sample = game.view(game.decisions % game.players).sample(seed)
        sample.play_out(seed)
        assert sample.over
        assert game == undisturbed
        undisturbed.apply(option)


@every_game
@settings(max_examples=3)
@given(seed=seeds)
def test_changing_what_a_seat_cannot_see_changes_no_bots_choice(name, seed):
    game = start(name, seed)
    for _ in some_decisions(game, seed, 0.3):
        view = game.view(game.player)
        other = view.sample(seed).view(game.player)
        for spec in BOTS:
            bot = cardwright.load_bot(spec, seed=seed)
            assert bot.choose(view) == bot.choose(other)


@every_game
@settings(max_examples=2)
@given(seed=seeds)
def test_both_executors_sample_and_think_alike(name, seed):
    fast, reference = start(name, seed), start(name, seed, "python")
    bot, generator = cardwright.SearchBot(12, seed=seed), random.Random(seed)
    for option in decisions(fast, seed, most=60):
        if generator.random() < 0.1:
            views = fast.view(fast.player), reference.view(fast.player)
            assert views[0].sample(seed) == views[1].sample(seed)
            assert bot.advise(views[0]) == bot.advise(views[1])
        reference.apply(option)


@every_game
@pytest.mark.parametrize("spec", ["simple", "greedy:1", "search:20"])
def test_a_bot_in_a_batch_is_the_bot_that_is_handed_views(name, spec):
    from cardwright.bots.matches import bots_seed

    rules = rules_of(name)
    decks = [rules.read_deck(deck, any_deck=True) for deck in DECKS.get(name, ())]
    game, bot = (
        rules.new_game(decks, seed=5 << 32),
        cardwright.load_bot(spec, seed=bots_seed(5 << 32)),
    )
    while not game.over:
        game.apply(bot.choose(game.view(game.player)))
    results = cardwright.simulate(rules, 1, decks, bots=[spec], seed=5)
    assert results.decisions == game.decisions
    assert results.wins == tuple(int(it in game.winners) for it in range(game.players))


def test_games_that_differ_only_out_of_sight_are_one_to_the_byte():
    """Samples cannot show this: they are made from what is known already."""
    rules, terms = rules_of("classic"), {"first": 0, "shuffling": False, "mulligan": False}
    mine = ["Class: Mage", "7 Wisp", "1 Fireball", "2 Frostbolt", "9 Chillwind Yeti", "4 Mana Wyrm"]
    reordered = [*mine[:2], "4 Mana Wyrm", "9 Chillwind Yeti", "2 Frostbolt", "1 Fireball"]
    theirs = [
        ["Class: Mage", f"1 {secret}", *rest]
        for secret, rest in (
            ("Ice Block", ["9 Sea Giant", "10 Wisp"]),
            ("Spellbender", ["4 Pyroblast", "15 Mountain Giant"]),
        )
    ]
    free = {"IceBlock.cost": 0, "Spellbender.cost": 0}
    games = [
        rules.new_game(decks, seed=seed, settings=terms | free, any_deck=True)
        for seed, decks in enumerate(zip((mine, reordered), theirs, strict=True))
    ]
    for game in games:
        game.apply(game.options()[0])
        game.apply("end turn")
        game.apply(game.options()[0])
        assert game.view(0).players[1].piles["Secrets"] == (None,)
    for _ in range(2):
        one, other = (game.view(0) for game in games)
        assert games[0] != games[1]
        assert one == other
        assert pickle.dumps(one) == pickle.dumps(other)
        assert one.sample(1) == other.sample(1)
        for game in games:
            game.apply("end turn")
