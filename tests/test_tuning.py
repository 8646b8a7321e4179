"""Tuning files, and writing a tuning back into the rules."""

import codecs
import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PACKS, command, write
from typer.testing import CliRunner

import cardwright
from cardwright.cli import app

RULES = """\
option rounds = 3 from 1 to 9  # a café's worth: 3
option sudden = off
option variant = plain of plain, long
stat Power
stat Guard
counter Score per player
tags Unit
pile Field
moment play

template archetype Unit(power, guard = 1, luck = 2)
  tags Unit
  base Power power
  base Guard guard
  on play
    gain Score self.Power + self.Guard + luck + 7

template archetype Plain(guard = 4)
  base Guard guard

archetype Imp from Unit(power -1)
  modify Power +1 and Guard -1

archetype Ogre from Unit(5, luck 3)
archetype Elder from Ogre
archetype Wall from Plain
archetype Gate from Plain

game
  players 2
  on start
    repeat rounds + (if variant is long then 2 else 0) - (if sudden then 1 else 0)
      for each player in players
        choose kind from each Unit in catalogue by player
        make unit kind in player.Field
        refresh
        resolve play of unit
    end game won by players where it.Score == highest it.Score of players
"""


def run(*arguments):
    done = CliRunner().invoke(app, [str(it) for it in arguments])
    assert isinstance(done.exception, SystemExit | None), done.exception
    return done


def written(path, **values):
    sets = [f"--set={name}={value}" for name, value in values.items()]
    return run("tuning", path, *sets, "--write")


@pytest.fixture
def game(tmp_path):
    return write(tmp_path, "game.ledger", RULES)


def fault_in(tmp_path, text):
    with pytest.raises(cardwright.InputError) as error:
        tuning = cardwright.read_tuning(write(tmp_path, "t.toml", text))
        cardwright.load("course", executor="python").new_game(settings=tuning)
    (fault,) = error.value.diagnostics
    assert fault.span.file.endswith("t.toml")
    assert fault.hint
    return fault.span.line, fault.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_tuning_file_is_read_as_people_write_it(tmp_path, encoding):
    text = "tuning-format = 1\na = on\nb = \u201clong\u201d\nc = true\n"
    text += "Imp.x = \u20131\n[Elf]\n\ty = 2 # z"
    (tmp_path / "t.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    expected = {"a": "on", "b": "long", "c": "true", "Imp.x": -1, "Elf.y": 2}
    assert cardwright.read_tuning(tmp_path / "t.toml") == expected


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("#\nrounds = 101", 2, "101 is out of range for `rounds`"),
        ("[Whirlwind]\n\ndamge = 2", 3, "there is no option or number `Whirlwind.damge`"),
        ("rounds = 2\nWhirlwind.damage = 1.5", 2, "takes a whole number"),
        ("rounds = 2\nROUNDS = 3", 2, "set twice"),
        ("rounds = 2\nrounds 3", 2, "this is not TOML"),
        ("rounds = 2\n[Whirl", 2, "this is not TOML"),
        ("tuning-format = 2\nnew = [1]", 1, "from a newer Cardwright"),
    ],
)
def test_a_fault_shows_its_line(tmp_path, text, line, message):
    found = fault_in(tmp_path, text)
    assert found[0] == line
    assert message in found[1]


def test_text_follows_a_tuning_and_set_wins(tmp_path):
    path = write(tmp_path, "t.toml", "[Whirlwind]\ndamage = 4")
    assert "4 damage" in run("cards", "course", "whirlwind", "--tuning", path).stdout
    both = run("cards", "course", "whirlwind", "--tuning", path, "--set", "whirlwind.damage=6")
    assert "6 damage" in both.stdout


def test_simulate_takes_a_tuning_and_a_game_records_it(game, tmp_path):
    path = write(tmp_path, "t.toml", "rounds = 2\nvariant = 'long'")
    done = run("simulate", game, "--tuning", path, "--games", 10, "--json")
    assert json.loads(done.stdout)["decisions"] == 10 * 2 * 4
    started = cardwright.load(game).new_game(settings=cardwright.read_tuning(path))
    assert started.settings == {"rounds": 2, "variant": "long"}


@pytest.mark.parametrize("verb", [["simulate"], ["cards"], ["tuning"], ["deck", "course"]])
def test_a_missing_tuning_file_is_an_error(verb):
    done = command(*verb, "course", "--tuning", "absent.toml")
    assert done.returncode == 1
    assert "there is no file `absent.toml`" in done.stderr


def test_the_list_and_the_starter_file_have_every_setting(game, tmp_path):
    starter = write(tmp_path, "t.toml", run("tuning", game, "--toml").stdout)
    assert cardwright.read_tuning(starter) == cardwright.load(game).settings
    (rounds,) = json.loads(run("tuning", game, "ROUND", "--json").stdout)["settings"]
    assert [rounds[it] for it in ("value", "lowest", "highest", "line")] == [3, 1, 9, 1]
    assert "already" in run("tuning", game, "--tuning", starter, "--write").stdout


@pytest.mark.parametrize(
    ("values", "before", "after"),
    [
        ({"rounds": 9}, "rounds = 3", "rounds = 9"),
        ({"sudden": "yes"}, "sudden = off", "sudden = on"),
        ({"variant": "long"}, "= plain", "= long"),
        ({"Imp.power": 12}, "power -1", "power 12"),
        ({"Imp.power_bonus": -2, "Imp.guard_bonus": 0}, "+1 and Guard -1", "-2 and Guard +0"),
        ({"Imp.guard": 6, "Imp.luck": -1}, "(power -1)", "(power -1, guard 6, luck -1)"),
        ({"Wall.guard": 0}, "Wall from Plain", "Wall from Plain(guard 0)"),
        ({"Ogre.power": -4, "Elder.power": -4}, "Unit(5,", "Unit(-4,"),
        ({"Ogre.guard": 8, "Elder.guard": 8}, "luck 3)", "luck 3, guard 8)"),
        ({"Imp.score": -1, "Ogre.score": -1, "Elder.score": -1}, "luck + 7", "luck + -1"),
    ],
)
def test_only_the_numbers_change(game, values, before, after):
    assert written(game, **values).exit_code == 0
    assert game.read_text("utf-8") == RULES.replace(before, after)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_every_other_byte_is_kept(game, encoding, ending):
    saved = RULES.replace("\n", ending, 20).replace("power -1", "pow\u00ader \u20131")
    game.write_bytes(saved.encode(encoding))
    game.chmod(0o640)
    mode = game.stat().st_mode
    assert written(game, **{"rounds": 7, "Imp.power": 2}).exit_code == 0
    expected = saved.replace("rounds = 3", "rounds = 7").replace("\u20131", "2")
    assert game.read_bytes() == expected.encode(encoding)
    assert game.stat().st_mode == mode
    assert list(game.parent.iterdir()) == [game]


def test_a_dry_run_shows_the_change_and_makes_none(game):
    game.write_bytes(codecs.BOM_UTF8 + RULES.encode())
    done = run("tuning", game, "--set", "sudden=on")
    assert "- option sudden = off\n+ option sudden = on\n" in done.stdout
    assert game.read_bytes() == codecs.BOM_UTF8 + RULES.encode()


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Imp.score", "`Imp.score` shares this number with `Ogre.score`, `Elder.score`"),
        ("Elder.power", "`Elder.power` shares this number with `Ogre.power`"),
        ("Ogre.power", "`Ogre.power` shares this number with `Elder.power`"),
        ("Ogre.guard", "`Elder.guard` shares this number with"),
    ],
)
def test_a_shared_number_is_refused_and_nothing_is_written(game, name, reason):
    done = written(game, **{"rounds": 5, name: 9})
    assert done.exit_code == 1
    assert reason in done.stderr
    assert game.read_text("utf-8") == RULES


def test_a_shipped_pack_is_refused_but_a_copy_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refused = run("tuning", "course", "--set", "rounds=4")
    assert refused.exit_code == 1
    assert "ships with Cardwright" in refused.stderr
    shutil.copytree(PACKS / "course", "course")
    assert run("tuning", PACKS / "course", "--set", "rounds=4").exit_code == 1
    assert written(tmp_path / "course", **{"rounds": 4, "Armorsmith.health": 5}).exit_code == 0
    assert "rounds = 4 " in (tmp_path / "course/match.ledger").read_text("utf-8")
    assert "(attack 1, health 5)" in (tmp_path / "course/cards.ledger").read_text("utf-8")[:60]


ALONE = ["Imp.power", "Imp.guard", "Imp.luck", "Imp.power_bonus", "Imp.guard_bonus", "Gate.guard"]


@settings(max_examples=6)
@given(
    numbers=st.dictionaries(st.sampled_from(ALONE), st.integers(-20, 20), min_size=2),
    options=st.fixed_dictionaries({"rounds": st.integers(2, 9), "sudden": st.booleans()}),
)
def test_rules_written_back_play_the_games_that_the_tuning_did(tmp_path_factory, numbers, options):
    path = write(tmp_path_factory.mktemp("law"), "game.ledger", RULES)
    before, tuning = cardwright.load(path, executor="python"), numbers | options
    assert written(path, **tuning).exit_code == 0
    after = cardwright.load(path, executor="python")
    assert [it.text for it in after.cards.values()] == [
        it.text for it in before.cards_with(tuning).values()
    ]
    for seed in range(5):
        tuned, edited = before.new_game(seed=seed, settings=tuning), after.new_game(seed=seed)
        tuned.play_out(seed)
        edited.play_out(seed)
        assert edited.history == tuned.history
        assert edited.view(0) == tuned.view(0)
