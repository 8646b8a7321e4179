"""Saves, undo and replays, on a game small enough to work out by hand."""

import copy
import json
import os
import pickle

import pytest
from support import ROOT, command, write

import cardwright
from cardwright import CardwrightError, Display, Event, InputError, Replay, open_save

RULES = """\
option goal = 20 from 1 to 99
pile Deck hidden
pile Hand private grants
pile Discard
counter Gold per player
moment play
event TurnStarted
turn TurnStarted
event Paid(amount: number)

ability Spend
  move source to holder.Discard
  resolve play of source

ability Pass

archetype Coin
  grants Spend
  on play
    earn 2

archetype Wager
  grants Spend
  on play
    earn 1
    choose stake from 1 to 3
    earn stake

archetype Trader
  grants Pass

verb earn (amount: number)
  gain Gold amount
  raise Paid of holder with amount = amount

game
  players 2 from Trader
  decks into Deck
  on start
    repeat 3
      for each player in players
        as player
          raise TurnStarted of holder
          draw 1 from holder.Deck to holder.Hand
          act
          if holder.Gold >= goal
            end game won by holder
"""
DECKS = [["1 Coin", "2 Wager"], ["3 Wager"]]
STORED = ROOT / "tests" / "records" / "version-1.cwr"


def spend(game):
    game.apply(next(it for it in game.options() if it.ability == "Spend"))


def gold(game):
    return [player["Gold"] for player in game.view(0).players]


def in_mid_effect(rules):
    """In turn 3, seat 0's Wager has paid its first coin, and asks for the stake."""
    game = rules.new_game(DECKS, seed=7, settings={"goal": 6})
    spend(game)
    spend(game)
    game.apply("choose 3")
    spend(game)
    return game


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    return cardwright.load(write(tmp_path_factory.mktemp("rules"), "trade.ledger", RULES))


@pytest.fixture
def saved(rules, tmp_path):
    in_mid_effect(rules).save(tmp_path / "game.cwr")
    return tmp_path / "game.cwr"


def edited(folder, old, new):
    assert old in RULES
    return cardwright.load(write(folder, "edited.ledger", RULES.replace(old, new)))


@pytest.mark.parametrize("stored", [False, True], ids=["new", "stored"])
def test_a_save_plays_on_from_the_middle_of_an_effect(saved, stored):
    game = open_save(STORED if stored else saved)
    assert (game.turn, game.player, gold(game), game.settings) == (3, 0, [3, 4], {"goal": 6})
    assert [it["amount"] for it in game.log() if it.name == "Paid"] == [2, 1, 3, 1]
    game.apply("choose 2")
    assert (game.over, gold(game)) == (False, [5, 4])
    game.undo()
    game.apply("choose 3")
    assert (game.winners, gold(game)) == ((0,), [6, 4])


def test_the_stored_file_replays_verifies_and_is_saved_again(rules, tmp_path):
    replay = Replay(STORED)
    assert replay.verify(rules) is None
    turn = replay.last_turn(0)
    display = Display(turn.before)
    for step in turn.steps:
        display.follow(step)
    assert [player["Gold"] for player in display.players] == [2, 4]
    game = replay.seek()
    game.play_out(1)
    game.save(tmp_path / "again.cwr")
    assert open_save(tmp_path / "again.cwr") == game


def test_a_save_needs_no_rules_files(tmp_path):
    path = write(tmp_path, "trade.ledger", RULES)
    in_mid_effect(cardwright.load(path, executor="python")).save(tmp_path / "game.cwr")
    path.unlink()
    assert gold(open_save(tmp_path / "game.cwr")) == [3, 4]


def test_an_opened_game_copies_and_pickles_without_its_file(saved):
    game = open_save(saved)
    saved.unlink()
    for twin in (pickle.loads(pickle.dumps(game)), copy.deepcopy(game)):
        assert (twin, twin.history, twin.log()) == (game, game.history, game.log())
        twin.undo()
        assert gold(twin) == [2, 4]
    assert cardwright.simulate(copy.deepcopy(game.rules), 20, DECKS, jobs=2).draws == 20


def test_a_game_from_a_bare_state_is_saved_but_not_verified(rules, tmp_path):
    game = rules.restore(in_mid_effect(rules).to_bytes())
    game.apply("choose 1")
    game.save(tmp_path / "game.cwr")
    replay = Replay(tmp_path / "game.cwr")
    assert (replay.seek(), replay.history, gold(replay.seek(0))) == (game, ("choose 1",), [3, 4])
    assert "Paid of Trader" in command("replay", tmp_path / "game.cwr").stdout
    with pytest.raises(InputError, match="bare state"):
        replay.verify(rules)


def test_a_game_with_no_seed_given_and_no_log_is_recorded(rules):
    game = rules.new_game(DECKS, log=False)
    game.play_out(3)
    assert Replay(game).seek() == game
    assert sum(it.name == "TurnStarted" for it in Replay(game).seek().log()) == 6


def test_undo_takes_back_a_whole_play_out_and_stops_at_the_start(rules):
    game = rules.new_game(DECKS, seed=1)
    game.play_out(1)
    game.play_out(2)
    game.undo()
    assert (game, game.history) == (rules.new_game(DECKS, seed=1), ())
    with pytest.raises(CardwrightError, match="no decision to undo"):
        game.undo()


def test_seeking_gives_games_of_the_callers_own(saved):
    replay = Replay(saved)
    assert replay.turns == range(1, 4)
    assert [gold(replay.seek(turn=it)) for it in replay.turns] == [[0, 0], [2, 0], [2, 4]]
    replay.seek(0).play_out(1)
    assert [gold(replay.seek(it)) for it in (0, 2, 4)] == [[0, 0], [2, 1], [3, 4]]
    for place in ({"decision": 5}, {"decision": -1}, {"turn": 4}):
        with pytest.raises(InputError, match="this game has no"):
            replay.seek(**place)


def test_the_opponents_last_turn(rules):
    replay = Replay(in_mid_effect(rules))
    turn = replay.last_turn(0)
    assert (turn.number, turn.player, turn.before.turn, turn.after.turn) == (2, 1, 1, 3)
    events = [it for it in turn.steps if isinstance(it, Event)]
    assert [it["amount"] for it in events if it.name == "Paid"] == [2, 1, 3]
    assert replay.last_turn(1).number == 3
    assert Replay(replay.seek(0)).last_turn(0) is None


def test_a_turn_with_no_decision_in_it_is_still_the_last_turn(tmp_path):
    rules = edited(tmp_path, "          act\n", "          if turn != 2\n            act\n")
    game = rules.new_game(DECKS, seed=1)
    spend(game)
    turn = Replay(game).last_turn(0)
    assert (turn.number, turn.before.turn, turn.after.turn) == (2, 1, 3)


@pytest.mark.parametrize(
    ("old", "new", "difference"),
    [
        ("counter Gold", "tags Rare\npile Vault\ncounter Debt\narchetype Gem\ncounter Gold", None),
        ("goal = 20", "goal = 1", None),
        ("earn 2", "earn 5", "after decision 1 (turn 1, seat 0: spend Coin#4): as seat 0 sees it, "
         "Trader#2's Gold was 2, and is now 5"),
        ("from 1 to 3", "from 1 to 2", "`choose 3` was an option, and is now no option"),
        ("draw 1", "draw 2", "at the start: as seat 0 sees it, Trader#2's Deck was"),
        (">= goal", ">= 4", "(turn 2, seat 1: choose 3): "),
        ("earn 2", "earn 2\n    resolve play of self", "now verbs, events and rules are nested"),
    ],
)  # fmt: skip
def test_verifying_names_the_first_difference(saved, tmp_path, old, new, difference):
    found = Replay(saved).verify(edited(tmp_path, old, new))
    assert difference in found if difference else found is None


def test_a_failed_write_leaves_the_old_file(rules, saved, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        rules.new_game(DECKS).save(saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])
    for path in (saved.parent, saved.parent / "no" / "folder.cwr"):
        with pytest.raises(InputError, match="cannot write"):
            rules.new_game(DECKS).save(path)


def test_the_command_shows_decisions_and_nests_events(saved):
    shown = command("replay", saved).stdout
    assert "trade: 2 players, seed 7\n" in shown
    assert "tuning: goal=6\n" in shown
    assert "\nTurn 2, seat 1's\n  2. seat 1: spend Wager#" in shown
    assert "  3. seat 1: choose 3\n          Paid of Trader#3 with amount = 3\n" in shown
    assert shown.endswith("Seat 0 is to decide, after 4 decisions, in turn 3.\n")


def test_the_command_keeps_a_seats_secrets(saved):
    shown = command("replay", saved, "--last-turn").stdout
    assert "Before it, as seat 0 saw it" in shown
    assert "  3. seat 1 decides\n" in shown
    assert "seed" not in shown
    data = json.loads(command("replay", saved, "--seat", 1, "--turn", 3, "--json").stdout)
    assert [(it["decision"], it["text"]) for it in data["steps"]] == [(3, "choose 3"), (4, None)]
    assert (data["seed"], data["before"][1]["fields"]["Gold"]) == (None, 2)


def test_the_command_verifies(saved):
    folder = saved.parent
    done = command("replay", saved, "--verify", cwd=folder)
    assert (done.returncode, "whose rules are not here" in done.stderr) == (1, True)
    write(folder, "trade.ledger", RULES)
    assert command("replay", saved, "--verify", cwd=folder).returncode == 0
    other = write(folder, "other.ledger", RULES.replace("earn 2", "earn 5"))
    done = command("replay", saved, "--verify", other, "--json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["difference"].endswith("Gold was 2, and is now 5")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["--turn", 9], 1, "from 1 to 3"),
        (["--seat", 2], 1, "no seat 2"),
        (["--turn", 1, "--last-turn"], 2, "not both"),
        (["snakes"], 2, "goes with --verify"),
    ],
)
def test_the_command_refuses(saved, arguments, status, said):
    done = command("replay", saved, *arguments)
    assert (done.returncode, said in done.stderr) == (status, True)
