"""Ledger's example runs unchanged, and none of its words is decoration."""

import shutil

import pytest
from support import ROOT, command

from cardwright.scenarios.plays import read_play_file
from cardwright.scenarios.runner import run_play
from cardwright.scenarios.workshop import Workshops

WORDS = ROOT / "tests" / "dialect"

# Each edit takes one word's effect away and leaves rules that still check, so the play that then
# fails does so for what the word does. Declarations are removed by using another thing instead.
WITHOUT = {
    "link": ("link faction patron", "link faction\nlink patron per game", "pools"),
    "allegiance": ("allegiance faction", "", "abilities"),
    "stream, using": (" using Wind", "", "streams"),
    "pile ... grants": ("pile Ready grants", "pile Ready", "abilities"),
    "stat, base": ("  base Vigour 10\n", "", "pools"),
    "max STAT": ("max Vigour whole", "max 15 whole", "pools"),
    "max N": ("Focus max 3", "Focus", "turns"),
    "whole": ("max Vigour whole", "max Vigour", "pools"),
    "damage": ("damage Life", "damage Shots", "pools"),
    "tags of an archetype": ("  tags Flesh\n  base", "  base", "abilities"),
    "tags of an ability": ("  tags Ranged\n", "", "abilities"),
    "turn": ("turn Dawn", "", "turns"),
    "after, event": ("after Dawn of", "after Volley of", "turns"),
    "of holder": ("after Dawn of holder", "after Dawn", "turns"),
    "set": ("  set Shots 0\n", "", "turns"),
    "gain": ("  gain Focus 5\n", "", "turns"),
    "shuffle": ("  shuffle holder.Quiver using Wind\n", "", "streams"),
    "repeat": ("repeat 2", "repeat 1", "drawing"),
    "if, else": ("holder.Quiver == 0", "yes", "drawing"),
    "sourceless": (" sourceless", "", "drawing"),
    "draw": ("draw 1 from", "draw 0 from", "drawing"),
    "raise": ("  raise Rested of holder\n", "", "turns"),
    "grants": ("Arrow from Missile(Loose)", "Arrow from Missile(Idle)", "abilities"),
    "template, from": ("Arrow from Missile(Loose)", "Arrow", "abilities"),
    "target, having": ("one having Flesh", "one without Ranged", "abilities"),
    "cost": ("  cost Focus 2\n", "", "abilities"),
    "move, source": ("  move source to holder.Spent\n", "", "abilities"),
    "deal": ("  deal 7 to target\n", "", "abilities"),
    "full": ("full Life", "pools Life", "pools"),
    "pools": ("  pools Focus Shots\n", "", "turns"),
    "effect, has": ("  has Waking\n", "", "turns"),
}


def failing(folder):
    file = read_play_file(folder / "words.play", Workshops())
    return {play.name for play in file.plays if run_play(file.workshop, play).failure}


def edited(folder, old, new):
    shutil.copytree(WORDS, folder, dirs_exist_ok=True)
    rules = (WORDS / "words.ledger").read_text()
    assert rules.count(old) == 1
    (folder / "words.ledger").write_text(rules.replace(old, new))
    return folder


@pytest.mark.parametrize("word", WITHOUT)
def test_a_play_fails_without_the_word(word, tmp_path):
    old, new, play = WITHOUT[word]
    assert play in failing(edited(tmp_path, old, new))


def test_rate_has_no_effect(tmp_path):
    assert failing(WORDS) == failing(edited(tmp_path, "rate 30", "")) == set()


def test_the_example_runs_unchanged(shared):
    folder = shared / "examples"
    assert command("check", "deck.ledger", "deck.play", cwd=folder).returncode == 0
    played = command("play", "deck.play", cwd=folder)
    assert played.stdout.splitlines() == ["3 plays, 42 steps, all passing", "3 passed, 0 failed"]
    assert played.returncode == 0


def test_the_examples_notes_are_printed_when_it_fails(shared, tmp_path):
    rules = (shared / "examples" / "deck.ledger").read_text().replace("deal 3", "deal 4")
    (tmp_path / "changed.ledger").write_text(rules)
    plays = shared / "examples" / "deck.play"
    played = command("play", plays, "--catalog", tmp_path / "changed.ledger")
    assert "actual:   e.Health = 26\n  from content: 30 less 3\n" in played.stdout
    assert played.stdout.endswith("2 passed, 1 failed\n")
    assert played.returncode == 1
