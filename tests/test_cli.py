import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest
from support import command, write

DUEL = ("simulate", "classic", "--deck", "mage", "--deck", "warrior", "--seed", 4)


@pytest.mark.parametrize("verb", ["check", "test", "play", "simulate"])
def test_help_has_an_example(verb):
    done = command(verb, "--help")
    assert "Example:" in done.stdout
    assert done.returncode == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ("check",),
        ("frobnicate",),
        (*DUEL, "--games", 0),
        (*DUEL, "--bot", "clever"),
        (*DUEL, *["--bot", "random"] * 3),
        (*DUEL, "--set", "first"),
        (*DUEL, "--executor", "jvm"),
    ],
)
def test_wrong_usage_is_status_2(arguments):
    assert command(*arguments).returncode == 2


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("simulate", "clasic"), "did you mean `classic`?"),
        (("simulate", "classic"), "needs 2 decks"),
        (("simulate", "course", "--deck", "mage"), "takes no deck lists"),
        (("simulate", "course", "--players", 3), "is for 2 players"),
        ((*DUEL, "--set", "Fireball.dmg=1"), "did you mean `Fireball.damage`?"),
        (("test", "nowhere.play"), "nowhere.play:1:1: error: there is no file"),
        (("test", "course", "-k", "nothing of the kind"), "no play has"),
    ],
)
def test_faulty_input_is_status_1(arguments, said):
    done = command(*arguments)
    assert said in done.stderr
    assert done.returncode == 1


def test_simulate_gives_the_same_games_however_they_are_run():
    ways = [("--jobs", 1), ("--jobs", 2), ("--executor", "python", "--jobs", 2)]
    reports = [json.loads(command(*DUEL, "--games", 60, "--json", *way).stdout) for way in ways]
    figures = [[it[key] for key in ("games", "wins", "draws", "decisions")] for it in reports]
    assert figures[0] == figures[1] == figures[2]
    assert sum(reports[0]["wins"]) + reports[0]["draws"] == 60


def test_a_tuned_number_changes_the_result():
    arguments = (*DUEL, "--games", 2000, "--json")
    plain = json.loads(command(*arguments).stdout)
    tuned = json.loads(command(*arguments, "--set", "ManaWyrm.attack=9").stdout)
    assert tuned["wins"][0] > 1.5 * plain["wins"][0]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_the_json_stays_clean():
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "cardwright", "simulate", "course", "--games", "5000", "--json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
    ) as process:
        os.close(terminal)
        shown = b""
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while more := os.read(screen, 1 << 16):
                shown += more
        report = json.loads(process.stdout.read())
    os.close(screen)
    assert b"5,000 of 5,000 games" in shown
    assert report["games"] == 5000


def test_check_reports_every_error_as_json(tmp_path):
    write(tmp_path, "bad.ledger", "tags Red\narchetype One\n  tags Redd\n  base Size 1\n")
    done = command("check", "bad.ledger", "--json", cwd=tmp_path)
    errors = json.loads(done.stdout)["errors"]
    assert [(it["file"], it["line"], it["column"]) for it in errors] == [
        ("bad.ledger", 3, 8),
        ("bad.ledger", 4, 8),
    ]
    assert errors[0]["hint"] == "did you mean `Red`?"
    assert done.returncode == 1


def test_a_failure_shows_its_line_both_values_its_note_and_its_causes(tmp_path):
    plays = """
        play "wrong"
          make smith Armorsmith in player0.Board
          deal 1 to smith
          expect player0.Armor = 2 from content: it's a guess # and this too
    """
    write(tmp_path, "wrong.play", plays)
    done = command("test", "wrong.play", "--catalog", "course", cwd=tmp_path)
    assert [" ".join(line.split()) for line in done.stdout.splitlines()[2:10]] == [
        "expected: player0.Armor = 2",
        "actual: player0.Armor = 1",
        "from content: it's a guess # and this too",
        "events that led here:",
        "line 3: deal 1 to smith",
        "1. Damaged of smith by player0 with amount = 1 wrong.play:3",
        "2. Triggered by smith with trigger = Damaged course/cards.ledger:2",
        "3. ArmorGained of player0 with amount = 1 course/pack.ledger:40",
    ]
    assert "wrong.play:4:3: failed" in done.stdout
    assert "\n          3. ArmorGained" in done.stdout
    assert done.stdout.endswith("0 passed, 1 failed\n")
    assert done.returncode == 1
