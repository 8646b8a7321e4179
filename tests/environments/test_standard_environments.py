"""The PettingZoo and Gymnasium environments, under those libraries' own tests and ours."""

import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from environments.games import AWKWARD, at_random, brittle, every_game, set_up
from every_game import rules_of
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

import cardwright
from cardwright.envs import AecEnv, GymEnv, IllegalAction


def play_aec(env, seed):
    """Each agent's reward, whether it was terminated and truncated, and its info."""
    env.reset(seed=seed)
    generator, ends = np.random.default_rng(seed), {}
    for agent in env.agent_iter():
        observation, *end = env.last()
        if end[1] or end[2]:
            assert not observation["action_mask"].any()
            ends[agent] = end
        env.step(None if agent in ends else at_random(observation["action_mask"], generator))
    return [ends[agent] for agent in env.possible_agents]


def play_gym(env, seed):
    env.reset(seed=seed)
    generator = np.random.default_rng(seed)
    while True:
        _, reward, terminated, truncated, info = env.step(at_random(env.action_masks(), generator))
        assert np.array_equal(info["action_mask"], env.action_masks())
        if terminated or truncated:
            return reward, terminated, truncated, info
        assert reward == 0


@every_game
@pytest.mark.filterwarnings("error", "ignore:Action mask numpy array is all zeros")
def test_pettingzoo_accepts_every_game(name):
    api_test(AecEnv(**set_up(name)), num_cycles=40)
    seed_test(lambda: AecEnv(**set_up(name)), num_cycles=15)


@every_game
@pytest.mark.filterwarnings("error", "ignore:.*That loses the game")
def test_gymnasium_accepts_every_game(name):
    check_env(GymEnv(**set_up(name)))


@pytest.mark.parametrize("players", [1, 3, 8])
def test_winners_get_one_and_losers_minus_one(players):
    env = AecEnv(rules_of(AWKWARD), players=players)
    ends = play_aec(env, 5)
    rewards = [1 if seat in env.game.winners else -1 for seat in range(players)]
    assert ends == [[reward, True, False, {}] for reward in rewards]


def test_a_seed_gives_the_game_of_new_game_with_its_decks_and_settings():
    rules, settings = rules_of("classic"), {"Fireball.damage": 9, "first": 1}
    env = AecEnv(rules, ["mage", "priest"], settings=settings)
    play_aec(env, 2**40)
    again = rules.new_game(["mage", "priest"], seed=2**40, settings=settings)
    for text in env.game.history:
        again.apply(text)
    assert again.over
    assert again == env.game


def test_truncation_is_not_termination():
    assert play_aec(AecEnv("snakes", max_decisions=9), 1) == [[0, False, True, {}]] * 2
    env = GymEnv("snakes", max_decisions=9)
    assert play_gym(env, 1)[:3] == (0, False, True)
    assert env.game.decisions == 9


@pytest.mark.parametrize("opponent", ["simple", "greedy:1", "search:1ms", cardwright.RandomBot(1)])
def test_one_seat_plays_against_any_bot(opponent):
    env, seats = GymEnv("snakes", opponent=opponent), set()
    for seed in range(4):
        reward, terminated, _, info = play_gym(env, seed)
        assert terminated
        winners = env.game.winners
        assert reward == (0 if not winners else 1 if info["seat"] in winners else -1)
        seats.add(info["seat"])
    assert seats == {0, 1}


def test_a_bot_that_fails_is_named_and_the_game_stays_as_it_was():
    class Stubborn:
        def choose(self, view):
            return "resign"

    env = GymEnv("hearts", opponent=Stubborn(), seat=0, settings={"passing": "left"})
    env.reset(seed=1)
    for _ in range(2):
        env.step(env.action_masks().argmax())
    before = env.game
    with pytest.raises(cardwright.BotError, match="`Stubborn` chose an illegal option"):
        env.step(env.action_masks().argmax())
    assert env.game == before


def test_a_game_that_passes_a_limit_is_truncated_and_reported(tmp_path):
    env = AecEnv(brittle(tmp_path))
    ends = next(it for seed in range(20) if (it := play_aec(env, seed))[0][2])
    assert [it[:3] for it in ends] == [[0, False, True]] * 2
    (failure,) = ends[0][3]["failures"]
    assert "1,000,000 steps" in str(failure.error)
    with pytest.raises(cardwright.LimitError):
        failure.game.apply(failure.option)


def test_a_deal_that_fails_is_reported_and_another_is_played(tmp_path):
    rules = brittle(tmp_path)
    env = GymEnv(rules, seat=0, settings={"bad_deals": 5})
    failures = next(it for seed in range(20) if (it := env.reset(seed=seed)[1].get("failures")))
    assert env.action_masks().any()
    with pytest.raises(cardwright.LimitError):
        rules.new_game(seed=failures[0].seed, settings={"bad_deals": 5})
    with pytest.raises(cardwright.LimitError):
        GymEnv(rules, settings={"bad_deals": 10}).reset()
    with pytest.raises(cardwright.CardwrightError, match="before the learner had anything"):
        AecEnv(rules, settings={"idle_deals": 10}).reset()


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (0, r"action 0 \(`done`\) is not legal now; the mask allows \d+ \(`"),
        (-1, "there is no action -1: they go from 0 to"),
        (10**30, "there is no action"),
        (1.0, "a whole number, not 1.0"),
        (None, "a whole number, not None"),
        (True, "a whole number, not True"),
        (np.array([1, 2]), "a whole number, not array"),
    ],
)
def test_an_illegal_action_is_refused_and_changes_nothing(action, message):
    for env in (AecEnv("snakes"), GymEnv("snakes", illegal="raise")):
        env.reset(seed=1)
        before = env.game
        with pytest.raises(IllegalAction, match=message):
            env.step(action)
        assert env.game == before


def test_by_default_gymnasium_loses_the_game_for_an_illegal_action():
    env = GymEnv("snakes")
    env.reset(seed=1)
    for outside in (10**30, -1, "done"):
        with pytest.raises(IllegalAction):
            env.step(outside)
    with pytest.warns(UserWarning, match="`done`.* is not legal now.*action_masks"):
        _, *end, info = env.step(0)
    assert end == [-1, True, False]
    assert "not legal" in info["illegal"]
    with pytest.raises(cardwright.CardwrightError, match="call `reset`"):
        env.step(0)


def test_ids_carry_the_fingerprint_and_follow_the_set_up():
    rules = rules_of("classic")
    env = GymEnv(rules, ["mage", "mage"])
    assert env.spec.id == env.id == AecEnv(rules, ["mage", "mage"]).metadata["name"]
    assert env.id.startswith(f"cardwright/classic-{rules.fingerprint[:12]}-")
    others = GymEnv(rules, ["mage", "rogue"]), GymEnv(rules, ["mage"] * 2, settings={"first": 1})
    assert len({env.id, *(it.id for it in others)}) == 3
    assert {it.encoding.id for it in others} == {env.encoding.id}


def test_gymnasium_makes_vectors_of_them_from_the_spec():
    spec = GymEnv("snakes", opponent="simple").spec
    vector = gymnasium.make_vec(spec, 3, vectorization_mode="sync")
    _, info = vector.reset(seed=1)
    ended = 0
    for _ in range(400):
        _, _, terminated, _, info = vector.step(info["action_mask"].argmax(axis=1))
        ended += terminated.sum()
    assert ended >= 3


def test_rendering_shows_only_the_seats_view():
    render_test(lambda render_mode: AecEnv("snakes", render_mode=render_mode))
    env = GymEnv("hearts", seat=2, render_mode="ansi")
    env.reset(seed=1)
    picture = env.render()
    assert "Hand: 13 unseen" in picture
    assert all(str(card) in picture for card in env.game.view(2).players[2].piles["Hand"])
    assert not any(it.name in picture for it in env.game.view(3).players[3].piles["Hand"])


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"seat": 2}, ValueError, "`seat` goes from 0 to 1"),
        ({"max_decisions": 0}, ValueError, "`max_decisions` goes from 1"),
        ({"opponent": "gredy"}, cardwright.InputError, "did you mean `greedy`"),
        ({"opponent": cardwright.RandomBot}, TypeError, "an object with a `choose` method"),
        ({"players": 3}, cardwright.InputError, "is for 2 players"),
        ({"settings": {"incme": 1}}, cardwright.InputError, "income"),
        ({"render_mode": "rgb_array"}, ValueError, "`render_mode` is"),
        ({"illegal": "ignore"}, ValueError, "`illegal` is"),
    ],
)
def test_a_bad_set_up_is_refused_at_once(arguments, error, message):
    with pytest.raises(error, match=message):
        GymEnv(rules_of("snakes"), **arguments)


def test_a_missing_library_names_the_extra_and_a_batch_needs_only_numpy():
    script = (
        "import sys; sys.modules['gymnasium'] = sys.modules['pettingzoo'] = None\n"
        "from cardwright.envs import BatchEnv, Encoding\n"
        "print('batches work')\n"
        "from cardwright.envs import GymEnv"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "batches work\n"
    assert 'GymEnv needs gymnasium: run `pip install "cardwright[envs]"`' in done.stderr
