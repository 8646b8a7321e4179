"""Moments of games as plays, and simulating from them."""

import json
import random

import pytest
from every_game import decisions, every_game, rules_of, start
from support import command, write
from typer.testing import CliRunner

import cardwright
from cardwright.cli import app
from cardwright.scenarios.positions import open_position
from cardwright.tools.exporting import export_play

DICE = """
option sides = 2
pool Luck
pile Deck hidden
stream Dice
archetype Gambler
  base Luck 3
archetype Chip
verb answer (amount: number)
  gain Luck amount

game
  players 2 from Gambler
  decks into Deck
  on start
    choose ready from 1 to 1
    answer 1
    let roll = random number from 1 to sides using Dice
    end game won by players where it.seat + 1 == roll and it.Luck > 0
"""


def run(*arguments):
    done = CliRunner().invoke(app, [str(it) for it in arguments])
    assert isinstance(done.exception, SystemExit | None), done.exception
    return done


def exported(*arguments):
    return run("export", *arguments)


def views(game):
    return [game.view(seat) for seat in range(game.players)]


def advanced(name, seed, count, **more):
    game = start(name, seed, **more)
    for _ in decisions(game, seed, most=count):
        pass
    return game


@pytest.fixture
def dice(tmp_path):
    return write(tmp_path, "dice.ledger", DICE)


def play_of(rules, *steps):
    text = "\n  ".join([f'catalog {rules.name}\nplay "it"', *steps])
    return write(rules.parent, "it.play", text)


@every_game
def test_an_exported_play_reaches_the_same_views(name, tmp_path):
    generator = random.Random(name)
    for most in (0, generator.randrange(1, 12), generator.randrange(12, 80), 400):
        seed = generator.getrandbits(64)
        game, path = advanced(name, seed, most), tmp_path / f"{most}.play"
        export_play(game, path)
        reached = open_position(game.rules, path)
        assert reached.rules is game.rules
        assert views(reached) == views(game)
        reached.play_out(seed)
        game.play_out(seed)
        assert views(reached) == views(game)
    assert "4 passed, 0 failed" in run("test", tmp_path).stdout


def test_a_play_has_the_set_up_the_decisions_and_the_position(dice, tmp_path):
    decks, tuning = [["2 Chip"], ["Chip"]], {"Gambler.luck": 5}
    game = cardwright.load(dice).new_game(decks, seed=2**64 - 1, settings=tuning)
    game.apply("choose 1")
    export_play(game, tmp_path / "end.play")
    lines = [it.strip() for it in (tmp_path / "end.play").read_text("utf-8").splitlines()]
    for line in (
        'catalog "dice.ledger"',
        'seed "18446744073709551615"',
        "tune Gambler.luck = 5",
        "2 Chip",
        'answer "choose 1"  # player0',
        f"expect game won by player{game.winners[0]}",
        "expect player1.Luck = 5",
        "expect count of player0.Deck = 2",
    ):
        assert line in lines
    assert run("test", tmp_path / "end.play").exit_code == 0


def test_a_save_is_exported_at_any_decision_and_simulated_from(tmp_path):
    save, play = tmp_path / "game.save", tmp_path / "game.play"
    advanced("course", 5, 9, settings={"rounds": 7}).save(save)
    assert exported(save, "--play", play, "--decision", 4).exit_code == 0
    earlier = advanced("course", 5, 4, settings={"rounds": 7})
    assert views(open_position(rules_of("course"), play)) == views(earlier)
    assert "from 0 to 9" in exported(save, "--play", play, "--decision", 10).stderr
    assert exported(save, "--play", tmp_path / "absent" / "it.play").exit_code == 1
    assert exported(save, "--play", save).exit_code == 2

    exported(save, "--play", play)
    reports = [
        json.loads(run("simulate", "course", "--from", it, "--games", 50, "--json").stdout)
        for it in (save, play)
    ]
    assert reports[0]["wins"] == reports[1]["wins"]
    assert reports[0]["decisions"] == reports[1]["decisions"] == 50 * (14 - 9)
    short = run("simulate", "course", "--from", save, "--set", "rounds=1")
    assert "decision 3 of this save cannot be played again" in short.stderr


def test_a_save_of_ones_own_rules_needs_them_named(dice, tmp_path):
    save, play = tmp_path / "game.save", tmp_path / "game.play"
    cardwright.load(dice).new_game([["Chip"]] * 2, seed=1).save(save)
    assert exported(save, "--play", play, "--catalog", dice).exit_code == 0
    assert run("test", play).exit_code == 0
    assert "does not fit `course`" in run("simulate", "course", "--from", save).stderr


@pytest.mark.parametrize("executor", ["wasm", "python"])
def test_chance_is_seeded_anew_as_the_seed_step_does(dice, executor):
    rules = cardwright.load(dice, executor=executor)
    position = open_position(rules, play_of(dice, "start"))
    wins = [0, 0]
    for seed in range(3 << 32, (3 << 32) + 20):
        game = open_position(rules, play_of(dice, "start", f'seed "{seed}"'))
        game.play_out(seed)
        wins[game.winners[0]] += 1
    assert all(wins)
    for jobs in (1, 3):
        results = cardwright.simulate(rules, 20, start=position, seed=3, jobs=jobs)
        assert results == cardwright.Results(20, tuple(wins), 0, 20)
    assert not position.over


def test_steps_added_by_hand_count_and_stay_on_the_fast_executor(dice):
    rules = cardwright.load(dice)
    steps = ("start", "choose luck from 0 to 0", 'answer "choose 0"', "set player1.Luck to luck")
    position = open_position(rules, play_of(dice, *steps))
    assert position.rules is rules
    results = cardwright.simulate(rules, 100, start=position)
    assert results.wins[1] == 0 < results.draws < 100


def test_a_paused_step_is_played_on_cpython(dice):
    path = play_of(dice, "start", "choose one", '  option "Lose"', "    set player1.Luck to 0")
    reports = []
    for jobs in (1, 2):
        done = command("simulate", dice, "--from", path, "--games", 60, "--jobs", jobs, "--json")
        assert "CPython" in done.stderr
        reports.append([json.loads(done.stdout)[it] for it in ("wins", "draws", "decisions")])
    assert reports[0] == reports[1]
    assert (reports[0][0][1], reports[0][2]) == (0, 120)


def test_settings_win_over_the_plays_own_from_its_start(dice):
    path = play_of(dice, "tune Gambler.luck = 9", "start", "expect player1.Luck = 9")
    for luck in (0, 3):
        position = open_position(cardwright.load(dice), path, settings={"gambler.luck": luck})
        assert position.view(0).players[1]["Luck"] == luck


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (["make Chip"], "never starts the game"),
        (["start", 'answer "choose 1"'], "this game is over"),
        (["start", "expect turn = 5"], "it.play:4:3: error: this step failed"),
        (["start", "deck player0", "  Chip"], "`deck` to come before"),
        (["deck player2", "  Chip"], "`player2`"),
        (["deck player0", "  2 Chop"], "did you mean `Chip`?"),
        (["deck player0", "  2001 Chip"], "2,000 cards at most"),
        (["deck player0", "  2000 Chip", "start"], "it.play:3:3: error: this step failed"),
        (['seed "18446744073709551616"'], "is not a seed"),
        (['start\nplay "other"', "start"], "this file has 2"),
    ],
)
def test_a_bad_position_is_a_clear_error(dice, steps, message):
    done = run("simulate", dice, "--from", play_of(dice, *steps))
    assert done.exit_code == 1
    assert message in done.stderr


def test_match_picks_one_of_several_plays(dice):
    path = play_of(dice, 'start\nplay "sure"', "tune sides = 1", "start")
    done = run("simulate", dice, "--from", path, "-k", "SURE", "--games", 20, "--json")
    assert json.loads(done.stdout)["wins"] == [20, 0]
