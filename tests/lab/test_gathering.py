"""What the module gathers is what happened, and gathering it changes no game."""

from collections import Counter
from itertools import permutations

import pytest
from lotteries import LOTTERY, assert_same, rules_of
from support import write

import cardwright
from cardwright.lab import study
from cardwright.lab.seating import seatings_of

DREAMER = """
    import random

    class Dreamer:
        def __init__(self, seed):
            self.generator = random.Random(seed)

        def choose(self, view):
            view.sample(1).play_out(1)
            return self.generator.choice(view.options)
"""


def counted_by_hand(found, games):
    offered, chances, takes = set(), set(), set()
    for number in range(games):
        played = found.game(number)
        game = played.rules.new_game(seed=number, players=played.players)
        for text in played.history:
            for option in (it for it in game.options() if it.ability and it.card):
                move = (option.text.split()[0], option.card.name, number, game.player)
                offered.add(move)
                chances.add((*move, game.turn))
                takes |= {(*move, game.turn)} if option.text == text else set()
            game.apply(text)
        row = found.games.row(number, named=True)
        assert (row["turns"], row["decisions"]) == (game.turn, game.decisions)
        assert game.winners == tuple(it for it in range(game.players) if row[f"won_{it}"])
    counts = [Counter(it[:2] for it in moves) for moves in (offered, chances, takes)]
    return {move: tuple(it[move] for it in counts) for move in counts[0]}


@pytest.mark.parametrize(
    ("game", "bots"),
    [
        ("snakes", ["random"]),
        ("snakes", ["greedy:1", "simple"]),
        (LOTTERY, ["Dreamer", "search:8"]),
    ],
)
def test_the_tallies_are_those_of_the_replays_and_the_games_those_of_a_plain_batch(
    game, bots, tmp_path
):
    own = f"{write(tmp_path, 'dreamer.py', DREAMER)}:Dreamer"
    rules, bots = rules_of(game), [own if it == "Dreamer" else it for it in bots]
    found = study(rules, 6, bots=bots, players=2, trials=4, jobs=1)
    actions = found.cards.filter(is_choice=False).select(
        "verb", "card", "offered", "chances", "takes"
    )
    assert {row[:2]: row[2:] for row in actions.rows()} == counted_by_hand(found, 6)
    assert found._results[2] == cardwright.simulate(rules, 6, bots=bots, jobs=1)


def test_a_bot_of_the_users_is_barred_in_trials_too(tmp_path):
    eager = write(
        tmp_path, "eager.py", "class Eager:\n  def choose(_, view): return view.options[0]"
    )
    terms = {"players": 2, "trials": 300, "settings": {"Gem.worth": 50, "luck": 0}, "jobs": 1}
    found = study(rules_of(LOTTERY), 1, bots=[f"{eager}:Eager"], **terms)
    assert found.cards["card"][0] == "Gem"
    assert found.cards["effect_low"][0] < 0.5 < found.cards["effect_high"][0]


def test_a_study_is_the_same_on_any_number_of_cores_and_on_either_executor():
    terms = {"trials": 2_500, "settings": {"snare": 1}, "players": 2}
    alone = study(rules_of(LOTTERY), 25_000, jobs=1, **terms)
    assert_same(alone, study(rules_of(LOTTERY), 25_000, jobs=3, **terms))
    quick, slow = (study(rules_of(LOTTERY, it), 40, trials=40) for it in ("wasm", "python"))
    assert_same(quick, slow)


def test_all_meet_in_every_seat_equally_often():
    assert sorted(seatings_of(5, 3, "all")) == sorted(permutations(range(5), 3))
    for entrants, players in ((2, 4), (3, 8), (200, 6)):
        seatings = seatings_of(entrants, players, "all")
        assert all(len(set(it)) > 1 for it in seatings)
        by_seat = [Counter(it[seat] for it in seatings) for seat in range(players)]
        assert len(by_seat[0]) == entrants
        assert all(it == by_seat[0] for it in by_seat)
