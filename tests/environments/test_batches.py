"""The batched environment: its games are those that Python plays one at a time."""

import gc

import numpy as np
import pytest
from environments.games import (
    AWKWARD,
    at_random,
    brittle,
    every_game,
    rules_in_test,
    same_steps,
    set_up,
)
from every_game import rules_of
from support import write

import cardwright
from cardwright.envs import AecEnv, BatchEnv, Encoding, IllegalAction
from cardwright.envs.in_python import InPython
from cardwright.envs.opponents import Opponents
from cardwright.envs.plan import Plan
from cardwright.kernel.environments.codes import SEATS_IN_TURN


def steps(env, count, seed=1):
    step, generator = env.reset(seed), np.random.default_rng(seed)
    for _ in range(count):
        yield step
        step = env.step(at_random(step.masks, generator))


def in_step(first, second, count):
    """Yields the steps that two batches must both give."""
    for one, other in zip(steps(first, count), steps(second, count), strict=True):
        same_steps(one, other)
        assert first.seeds == second.seeds
        yield one


def played_from_python(game, size, opponent, settings=None, max_decisions=None, decks=()):
    """Built-in bots would stay in the module, so this asks for the other way by hand."""
    env = BatchEnv(game, size, decks, opponent=opponent, settings=settings)
    plan = Plan(game, decks, None, settings, False, max_decisions)
    env._games = InPython(plan, size, SEATS_IN_TURN, Opponents(plan, opponent))
    return env


def follow_with_single_games(arguments, count):
    batch, singles = BatchEnv(size=2, **arguments), [AecEnv(**arguments) for _ in range(2)]
    step, generator, ended = batch.reset(7), np.random.default_rng(7), 0
    assert batch.seeds == [7 * 2**32, 7 * 2**32 + 1]
    for single, seed in zip(singles, batch.seeds, strict=True):
        single.reset(seed)
    for _ in range(count):
        before, actions = step, at_random(step.masks, generator)
        step = batch.step(actions)
        for row, single in enumerate(singles):
            seen = single.observe(single.agent_selection)
            assert single.agent_selection == f"player_{before.seats[row]}"
            assert np.array_equal(seen["observation"], before.observations[row])
            assert np.array_equal(seen["action_mask"], before.masks[row])
            single.step(actions[row])
            assert list(single.rewards.values()) == step.rewards[row].tolist()
            assert step.reward[row] == step.rewards[row, before.seats[row]]
            assert single.terminations["player_0"] == step.terminated[row]
            assert single.truncations["player_0"] == step.truncated[row]
            if step.truncated[row]:
                seat, last = step.final[row]
                assert np.array_equal(single.observe(f"player_{seat}")["observation"], last)
            if step.terminated[row] or step.truncated[row]:
                single.reset(batch.seeds[row])
                ended += 1
            assert batch.game(row) == single.game
    return ended


@every_game
def test_a_batch_plays_the_games_that_single_environments_do(name):
    most = 15 if rules_in_test(name)._executor == "python" else 150
    assert follow_with_single_games({**set_up(name), "max_decisions": most}, 2 * most)


@pytest.mark.parametrize("history", [0, 1, 40])
def test_it_does_so_with_too_few_slots_and_any_history(history):
    slots = {"Hand": 1, "Yard": 0, "Stall": 1, "strays": 1}
    encoding = Encoding(rules_of(AWKWARD), players=3, slots=slots, history=history)
    assert follow_with_single_games({"game": encoding}, 250)


def test_it_does_so_with_states_that_outgrow_their_usual_room(tmp_path):
    rules = """
        pile Heap
        archetype Stone
        game
          players 1
          capacity entities 2000
          on start
            repeat 3
              choose lots from 1 to 2 by first of players
              make (lots * 300) Stone in (first of players).Heap
        """
    game = write(tmp_path, "heap.ledger", rules)
    assert follow_with_single_games({"game": game}, 10)
    # A lone player who has not won has lost.
    env = BatchEnv(size=1, game=game)
    step, seen = env.reset(seed=1), set()
    for _ in range(10):
        step = env.step(step.masks.argmax(axis=1))
        seen.add((bool(step.terminated[0]), step.rewards.item()))
    assert seen == {(False, 0), (True, -1)}


@pytest.mark.parametrize(
    ("name", "opponent"), [("snakes", "simple"), ("hearts", "random"), (AWKWARD, None)]
)
def test_both_executors_give_identical_batches(name, opponent):
    fast, reference = (
        BatchEnv(size=2, opponent=opponent, max_decisions=50, game=rules_of(name, executor))
        for executor in ("wasm", "python")
    )
    assert sum((it.terminated | it.truncated).sum() for it in in_step(fast, reference, 90))


@pytest.mark.parametrize("opponent", ["random", "simple", "greedy:1", "search:8"])
def test_bots_in_the_module_play_as_they_do_from_python(opponent):
    fast = BatchEnv("snakes", 3, opponent=opponent, max_decisions=110)
    slow = played_from_python("snakes", 3, opponent, max_decisions=110)
    seen = list(in_step(fast, slow, 170))
    assert seen[0].seats.tolist() == [0, 1, 0]
    assert sum(it.terminated.sum() + it.truncated.sum() for it in seen) >= 3


def test_an_opponent_may_be_a_strategy_file(tmp_path):
    strategy = write(tmp_path, "miser.txt", "strategy miser\n  attack\n  end turn\n")
    env = BatchEnv("snakes", 4, opponent=str(strategy), seat=1)
    seen = list(steps(env, 300))
    assert all((it.seats == 1).all() for it in seen)
    rewards = np.concatenate([it.reward[it.terminated] for it in seen])
    assert rewards.mean() > 0.8


def test_an_opponent_written_in_python_sees_the_history_too():
    encoding, recalled = Encoding("snakes"), []

    class Watcher:
        def choose(self, view):
            recalled.append(encoding.split(encoding.observe(view)[0])["actions"].any())
            return view.options[-1]

    env = BatchEnv(encoding, 2, opponent=Watcher())
    assert sum(it.terminated.sum() for it in steps(env, 150))
    assert np.mean(recalled) > 0.9


def test_a_rows_games_depend_only_on_the_seed_and_its_own_actions():
    def first_row(other_action):
        env = BatchEnv("snakes", 2, opponent="random")
        step = env.reset(3)
        for _ in range(300):
            step = env.step([step.masks[0].argmax(), np.flatnonzero(step.masks[1])[other_action]])
        return env.game(0), env.seeds[0]

    assert first_row(0) == first_row(-1)
    assert first_row(0)[1] > 3 * 2**32


@pytest.mark.parametrize("opponent", ["random", "search:20"])
def test_games_that_pass_a_limit_are_reported_and_the_rest_go_on(tmp_path, opponent):
    rules, settings = brittle(tmp_path), {"bad_deals": 2, "idle_deals": 2}
    fast = BatchEnv(rules, 4, opponent=opponent, settings=settings)
    seen = list(in_step(fast, played_from_python(rules, 4, opponent, settings), 16))
    failures = [failure for step in seen for failure in step.failures]
    in_play = [it for it in failures if it.game]
    assert 0 < len(in_play) == sum(it.truncated.sum() for it in seen) < len(failures)
    assert any(it.terminated.any() for it in seen)
    assert all(step.masks.any(axis=1).all() for step in seen)
    assert not any(step.reward[step.truncated].any() or step.final for step in seen)


def test_a_failed_game_can_be_made_to_fail_again(tmp_path):
    failure = next(it.failures[0] for it in steps(BatchEnv(brittle(tmp_path), 4), 9) if it.failures)
    with pytest.raises(cardwright.LimitError, match="1,000,000 steps"):
        failure.game.apply(failure.option)


def test_rules_that_never_get_going_are_an_error(tmp_path):
    rules = brittle(tmp_path)
    with pytest.raises(cardwright.LimitError):
        BatchEnv(rules, 4, settings={"bad_deals": 10}).reset()
    with pytest.raises(cardwright.CardwrightError, match="before the learner had anything"):
        BatchEnv(rules, 4, settings={"idle_deals": 10}).reset()


def test_one_illegal_action_stops_the_whole_step():
    env, twin = BatchEnv("snakes", 3), BatchEnv("snakes", 3)
    with pytest.raises(cardwright.CardwrightError, match="call `reset`"):
        env.step([0, 0, 0])
    legal = env.reset(1).masks.argmax(axis=1)
    for actions, message in [
        ([*legal[:2], 0], r"in game 2 of the batch, action 0 \(`done`\) is not legal now"),
        ([legal[0], -1, 10**6], "in game 1 of the batch, there is no action -1"),
        (legal[:2], r"takes 3 whole numbers, not int\d+ in the shape \(2,\)"),
        (legal * 1.0, "not float64"),
    ]:
        with pytest.raises(IllegalAction, match=message):
            env.step(actions)
    twin.reset(1)
    same_steps(env.step(legal), twin.step(legal.astype(np.uint8)))


def test_steps_keep_their_arrays_unless_told_not_to_copy():
    kept = list(steps(BatchEnv("snakes", 2), 3))
    assert not np.array_equal(kept[0].observations, kept[2].observations)
    shared = list(steps(BatchEnv("snakes", 2, copy=False), 3))
    assert np.shares_memory(shared[0].observations, shared[2].observations)
    assert not shared[0].observations.flags.writeable
    # The batch is gone, but its memory must last as long as the array does.
    gc.collect()
    assert shared[0].observations.any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"size": 0}, "`size` goes from 1"),
        ({"size": 500_000}, "holds [0-9,]+ at most: make several batches"),
        ({"size": 2, "seat": 0}, "`seat` needs an `opponent`"),
    ],
)
def test_a_bad_batch_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        BatchEnv("snakes", **arguments)
