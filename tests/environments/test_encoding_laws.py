"""Laws of observations and actions, for every game and at every decision."""

import random
from collections import Counter
from functools import cache

import numpy as np
import pytest
from environments.expected import expected_features
from environments.games import AWKWARD, encoding_of, every_game, rules_in_test
from every_game import decisions, rules_of, start

from cardwright.envs import Encoding
from cardwright.envs.desks import Sight


@cache
def cramped_encoding(name, players):
    """It has too few slots for any pile."""
    usual = encoding_of(name, players)
    slots = {pile: number % 2 for number, pile in enumerate(usual.slots)}
    return Encoding(usual.rules, players=players, slots=slots, history=3)


def games_of(name, most=120):
    """Yields a game at each decision and at its end, with an encoding."""
    is_slow = rules_in_test(name)._executor == "python"
    for seed, encoding_for in ((7, encoding_of), (2, cramped_encoding)):
        game = start(name, seed)
        encoding = encoding_for(name, game.players)
        for _ in decisions(game, seed, 30 if is_slow else most):
            yield game, encoding
        yield game, encoding


def look(encoding, game, seat):
    """As the environments do: straight from the game, secrets and all."""
    observation, outcomes = encoding._look(Sight.of(game, seat), [])
    return observation, outcomes != 0


def public_log(game, seat):
    """A private event is in its holder's log, but in nobody's history."""
    private = {"Whispered", "Discovered"}
    return [it for it in game.log(seat) if it.name not in private]


def by_title(encoding):
    titles = [card.title for card in encoding.rules._manifest.cards]
    return [0, 1, *(2 + titles.index(it) for it in titles)]


@every_game
def test_an_observation_holds_the_view_and_the_history_under_their_names(name):
    for game, encoding in games_of(name, most=90):
        seat = game.decisions % game.players
        observation, _ = look(encoding, game, seat)
        names = encoding.features
        found = {names[it]: int(observation[it]) for it in np.flatnonzero(observation)}
        found = {
            feature: value
            for feature, value in found.items()
            if feature == "decision.seat" or not feature.startswith("decision.")
        }
        expected = expected_features(encoding, game.view(seat), public_log(game, seat))
        assert found.keys() == expected.keys()
        for feature in (it for it in found if found[it] != expected[it]):
            assert by_title(encoding)[found[feature]] == expected[feature], feature


@every_game
def test_what_a_seat_cannot_see_changes_neither_its_observation_nor_its_mask(name):
    for game, encoding in games_of(name):
        for seat in {game.decisions % game.players, max(game.player, 0)}:
            view = game.view(seat)
            truth = look(encoding, game, seat)
            seen = [encoding.observe(view)]
            other = view.sample(game.decisions + 1)
            # The options themselves may tell of hidden cards, which a sample does not honour.
            if seat != game.player or other.options() == view.options:
                # It has no log, so it borrows what the seat has heard.
                other._hearings = {seat: (None, game._heard_by(seat))}
                seen.append(look(encoding, other, seat))
            else:
                assert name == AWKWARD
            for observation, mask in seen:
                assert np.array_equal(observation, truth[0])
                assert np.array_equal(mask, truth[1])
            assert truth[1].any() == (seat == game.player)


def named_card(encoding, view, action):
    """The handle or the title that an action's name stands for, by the view alone."""
    if action.startswith("card "):
        return next(it.title for it in view.rules._manifest.cards if it.name == action[5:])
    if action == "unseen card":
        return None
    owner, _, place = action.rpartition(" ")[2].partition(".")
    if owner.startswith("strays"):
        return ...
    later = 0 if owner in ("me", "game") else int(owner.removeprefix("other"))
    entity = view.game if owner == "game" else view.players[(view.seat + later) % encoding.players]
    if place:
        pile, _, position = place.removesuffix("]").partition("[")
        entity = entity.piles[pile][int(position)]
    return entity.handle


def check_meaning(encoding, view, option, actions):
    """The names of the actions must say, as far as they go, what the option's text says."""

    def check_card(card):
        if actions:
            assert named_card(encoding, view, actions.pop(0)) in (card.handle, card.name, ...)

    if option.ability:
        verb, _, how = actions[0].partition(" (")
        assert option.text.startswith(verb if how else verb.rpartition(" ")[0])
        assert (how == "no card)") == (option.card is None)
        if how:
            actions.pop(0)
        if option.card:
            check_card(option.card)
        if option.target:
            check_card(option.target)
        elif actions:
            assert actions.pop(0) == "no target"
    elif option.card:
        check_card(option.card)
    elif isinstance(option.value, int):
        said = "".join("-" if it == "minus" else it.split()[1] for it in actions)
        is_whole = actions[-1].startswith("number")
        assert str(option.value) == said if is_whole else str(option.value).startswith(said)
        actions.clear()
    else:
        assert actions.pop(0) == (f'option "{option.value}"' if option.value else "done")
    assert all(it.startswith(("digit", "number")) for it in actions)


@every_game
def test_every_option_has_one_spelling_which_means_it(name):
    for game, encoding in games_of(name):
        if game.over:
            continue
        view = game.view(game.player)
        spellings = encoding.spellings(view)
        assert tuple(spellings) == view.options
        for option, actions in spellings.items():
            check_meaning(encoding, view, option, [encoding.actions[it] for it in actions])
        option = random.Random(game.decisions).choice(view.options)
        assert encoding.option(view, spellings[option]) == option
        assert encoding.option(view, spellings[option][:-1]) is None


def test_the_awkward_game_needs_every_sort_of_action():
    used = Counter()
    for game, encoding in games_of(AWKWARD):
        for actions in encoding.spellings(game.view(max(game.player, 0))).values():
            used.update(encoding.actions[it].split("[")[0] for it in actions)
    wanted = ["done", "no target", "unseen card", "minus", "digit 3", "number 19", 'option "Rest"']
    wanted += ["card Ant", "pick me", "pick strays", "pick me.Hand", "take game.Stall"]
    assert not {*wanted, "wait (no card)", "place (another card)", "haunt (no card)"} - set(used)


@pytest.mark.parametrize(
    ("lowest", "count"), [(-2_000_000_000, 300), (2_000_000_000, 300), (-9_999, 19_999)]
)
def test_every_number_of_a_huge_range_can_be_spelt(lowest, count):
    game = rules_of(AWKWARD).new_game(seed=1, settings={"lowest_bid": lowest, "bids": count})
    encoding, view = encoding_of(AWKWARD, 1), game.view(0)
    spellings = encoding.spellings(view)
    assert [it.value for it in spellings] == list(range(lowest, lowest + count))
    for option, actions in spellings.items():
        check_meaning(encoding, view, option, [encoding.actions[it] for it in actions])


@every_game
def test_names_are_unique(name):
    encoding = encoding_of(name, rules_of(name).players[-1])
    assert len(set(encoding.actions)) == len(encoding.actions)
    assert len(set(encoding.features)) == len(encoding.features)
    blocks = encoding.split(np.arange(len(encoding.features)))
    covered = {encoding.features[it] for block in blocks.values() for it in block.flat}
    assert all(it.startswith("unused[") for it in set(encoding.features) - covered)
