"""The games that the environments' tests share."""

from functools import cache

import numpy as np
import pytest
from every_game import DECKS, GAMES, rules_of
from support import write

import cardwright
from cardwright.envs import Encoding

AWKWARD = "tests/environments/awkward.ledger"

every_game = pytest.mark.parametrize("name", [*GAMES, AWKWARD])

#: Taking `gamble` may run away; so may the deal, or the game may end before anyone decides.
BRITTLE = """
    option bad_deals = 0 from 0 to 10
    option idle_deals = 0 from 0 to 10
    counter Points per player

    ability Gamble
      if (random number from 1 to 4) == 1
        repeat forever
          gain Points 1
      gain Points 2

    ability Save
      gain Points 1

    archetype Gambler
      grants Gamble Save

    game
      players 2 from Gambler
      on start
        if (random number from 1 to 10) <= bad_deals
          repeat forever
            gain Points 1 to players
        if (random number from 1 to 10) <= idle_deals
          end game drawn
        repeat 2
          for each player in players
            act by player
        end game won by players where it.Points == highest it.Points of players
    """


def brittle(folder):
    return cardwright.load(write(folder, "brittle.ledger", BRITTLE))


def rules_in_test(name):
    """Each game built on `duel` takes seconds to compile again, so only Classic runs as native."""
    is_large = name in DECKS and name != "classic"
    return rules_of(name, "python" if is_large else "wasm")


@cache
def encoding_of(name, players):
    rules = rules_in_test(name)
    if rules._executor == "wasm":
        return Encoding(rules, players=players)
    return Encoding(
        rules, players=players, slots=dict.fromkeys([*rules._manifest.piles, "strays"], 4)
    )


def set_up(name):
    """The arguments of an environment, for as many players as the game takes."""
    encoding = encoding_of(name, rules_in_test(name).players[-1])
    return {"game": encoding, "decks": DECKS.get(name, ()), "any_deck": True}


def at_random(masks, generator):
    return (generator.random(masks.shape) * masks).argmax(axis=-1)


def same_steps(first, second):
    arrays = ("observations", "masks", "seats", "rewards", "reward", "terminated", "truncated")
    for name in arrays:
        assert np.array_equal(getattr(first, name), getattr(second, name)), name
    assert first.final.keys() == second.final.keys()
    for index, (seat, observation) in first.final.items():
        assert seat == second.final[index][0]
        assert np.array_equal(observation, second.final[index][1])
    told = [[(it.seed, it.option, str(it.error)) for it in s.failures] for s in (first, second)]
    assert told[0] == told[1]
