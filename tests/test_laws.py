"""Laws that hold for every game, at every decision."""

import copy
import pickle

import pytest
from every_game import DECKS, decisions, every_game, rules_of, seeds, start
from hypothesis import given, settings
from hypothesis import strategies as st

import cardwright


def everything(game):
    seats = range(game.players)
    return game.to_bytes(), game.options(), [game.view(seat) for seat in seats]


@every_game
@settings(max_examples=4)
@given(seed=seeds)
def test_both_executors_give_identical_games(name, seed):
    fast, reference = start(name, seed), start(name, seed, "python")
    for option in decisions(fast, seed):
        assert everything(fast) == everything(reference)
        reference.apply(option)
    assert everything(fast) == everything(reference)
    assert fast.log() == reference.log()
    assert fast.log(0) == reference.log(0)


@every_game
@settings(max_examples=4)
@given(seed=seeds)
def test_both_executors_play_out_alike(name, seed):
    fast, reference = start(name, seed), start(name, seed, "python")
    fast.play_out(seed)
    reference.play_out(seed)
    assert fast.over
    assert fast == reference


@every_game
@settings(max_examples=8)
@given(seed=seeds, copier=st.sampled_from([cardwright.Game.copy, copy.copy, copy.deepcopy]))
def test_a_copy_is_independent(name, seed, copier):
    game, undisturbed = start(name, seed), start(name, seed)
    for option in decisions(game, seed):
        twin = copier(game)
        assert twin == game
        assert hash(twin) == hash(game)
        twin.apply(twin.options()[-1])
        twin.play_out(seed)
        assert twin != game
        assert game == undisturbed
        undisturbed.apply(option)
    assert game == undisturbed
    assert game.log() == undisturbed.log()


@every_game
@settings(max_examples=6)
@given(seed=seeds)
def test_saving_and_loading_at_any_decision_changes_nothing(name, seed):
    game = start(name, seed)
    restored = pickled = game.copy()
    for option in decisions(game, seed):
        restored = game.rules.restore(restored.to_bytes())
        pickled = pickle.loads(pickle.dumps(pickled))
        assert everything(restored) == everything(pickled) == everything(game)
        restored.apply(option)
        pickled.apply(option)
    assert restored == pickled == game
    assert pickled.log() == game.log()


@every_game
@settings(max_examples=6)
@given(seed=seeds)
def test_every_listed_option_applies_also_by_its_text(name, seed):
    game = start(name, seed)
    for _ in decisions(game, seed):
        options = game.options()
        assert len({option.text for option in options}) == len(options)
        for option in options:
            by_object, by_text = game.copy(), game.copy()
            by_object.apply(option)
            by_text.apply(option.text)
            assert by_object == by_text
            assert by_object.decisions == game.decisions + 1


@every_game
@settings(max_examples=6)
@given(seed=seeds, nonsense=st.text(max_size=20))
def test_a_refused_option_changes_nothing(name, seed, nonsense):
    game, undisturbed = start(name, seed), start(name, seed)
    earlier = [f"{nonsense}?"]
    for option in decisions(game, seed):
        legal = {it.text.casefold() for it in game.options()}
        for stale in (earlier[0], *earlier[-6:]):
            if str(stale).casefold() not in legal:
                with pytest.raises(cardwright.IllegalOption) as refusal:
                    game.apply(stale)
                assert refusal.value.reason.isidentifier()
        assert everything(game) == everything(undisturbed)
        earlier += game.options()
        undisturbed.apply(option)
    assert game == undisturbed
    assert game.log() == undisturbed.log()


@every_game
@settings(max_examples=6)
@given(seed=seeds)
def test_the_log_does_not_change_the_game(name, seed):
    logged, silent = start(name, seed), start(name, seed, log=False)
    for option in decisions(logged, seed):
        assert logged == silent
        silent.apply(option)
    assert logged == silent
    assert silent.log() == []


@every_game
@settings(max_examples=3)
@given(seed=st.integers(0, 2**32 - 1))
def test_a_batch_is_its_games_played_one_by_one(name, seed):
    rules = rules_of(name)
    decks = [rules.read_deck(deck, any_deck=True) for deck in DECKS.get(name, ())]
    games = [rules.new_game(decks, seed=(seed << 32) + number) for number in range(30)]
    for number, game in enumerate(games):
        game.play_out((seed << 32) + number)
    wins = tuple(sum(seat in game.winners for game in games) for seat in range(games[0].players))
    draws = sum(not game.winners for game in games)
    expected = cardwright.Results(30, wins, draws, sum(game.decisions for game in games))
    assert cardwright.simulate(rules, 30, decks, seed=seed, jobs=1) == expected
    assert cardwright.simulate(rules, 30, decks, seed=seed, jobs=3) == expected
