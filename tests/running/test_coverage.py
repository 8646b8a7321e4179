import json
import re
from pathlib import Path

import pytest
from support import ROOT, write
from typer.testing import CliRunner

from cardwright.cli import app

HERE = Path(__file__).parent
BASE = """
pile Hand grants
pool Score per player
moment play
verb score one
  gain Score 1
verb score two
  gain Score 2
ability Play
  resolve self
template archetype Card
  grants Play
game
  players 2
"""
SHEET = 'sheet "cards.csv" from Card\n  column "Name" is name\n  column "Does" is on play\n'
CARDS = 'Name,Does\nAce,"score one\nif Score > 5\n  score one\n  score one"\nOld Two,score two\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path()


def run(*arguments, status=0):
    done = CliRunner().invoke(app, ["test", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def coverage(*arguments, status=0):
    return json.loads(run(*arguments, "--coverage", "--json", status=status).stdout)["coverage"]


def missed(found, sort):
    return [(it["file"], it["line"]) for it in found[sort]["missed"]]


def test_each_sort_of_line_and_condition_is_counted_as_marked():
    lines = enumerate((HERE / "game.ledger").read_text().splitlines(), 1)
    marks = {number: it[1] for number, text in lines if (it := re.search(r" # ([-+!?]+)$", text))}
    found = coverage(HERE / "game.play")
    for sort, good, bad in [("lines", "+", "-"), ("conditions", "!", "?")]:
        assert [line for _, line in missed(found, sort)] == [n for n in marks if bad in marks[n]]
        assert found[sort]["reached"] == sum(good in it for it in marks.values())
    # Crumb is made by a line that runs, and Hidden is used without being named.
    assert [it["name"] for it in found["cards"]["missed"]] == ["Ogre", "Splinter", "Dealt"]
    assert found["cards"]["total"] == 10


def test_a_second_run_reads_no_rules_and_an_ordinary_one_has_no_probes(monkeypatch):
    play = HERE / "game.play"
    first = coverage(play)
    assert "coverage" not in json.loads(run(play, "--json").stdout)
    monkeypatch.setattr("cardwright.language.checker.check", None)
    assert coverage(play) == first
    assert coverage(play, "-k", "choices")["lines"]["reached"] < first["lines"]["reached"]
    monkeypatch.setattr("cardwright.scenarios.coverage.measuring.MeasuredWorkshop._watched", None)
    run(play)


@pytest.fixture
def mine(folder):
    write(folder, "base/pack.ledger", BASE)
    write(folder, "mine/pack.ledger", f'use "../base"\n{SHEET}')
    write(folder, "mine/cards.csv", CARDS)
    write(folder, "mine/a.play", 'play "a"\n  make it1 Ace in Hand\n  act player0 play it1\n')


def test_a_sheet_is_named_by_its_cells_and_a_used_pack_is_left_out(mine):
    assert run("mine", "--coverage").stdout.splitlines() == [
        "lines that no test reaches:",
        "  mine/cards.csv, row 2, column B (Does), lines 3-4: score one  (in Ace)",
        "  mine/cards.csv, row 3, column B (Does): score two  (in Old Two)",
        "",
        "cards that no test reaches:",
        "  mine/cards.csv, row 3, column A (Name): Old Two",
        "",
        "coverage:",
        "                     lines  conditions     cards",
        "  mine/cards.csv  2/5  40%    1/1 100%  1/2  50%",
        "left out: base; --coverage-of names what to measure",
        "",
        "1 play, 2 steps, all passing",
        "1 passed, 0 failed",
    ]
    [card] = coverage("mine")["cards"]["missed"]
    assert card["cell"] == {"tab": None, "row": 3, "column": "A", "header": "Name"}


def test_a_used_pack_is_measured_when_it_is_asked_for_or_tested_too(mine, folder):
    asked = coverage("mine", "--coverage-of", "base")
    assert [Path(it["file"]).resolve() for it in asked["files"]] == [
        Path("base/pack.ledger").resolve()
    ]
    assert [line for _, line in missed(asked, "lines")] == [6, 7]
    assert "did you mean `base`" in run("mine", "--coverage-of", "bass", status=1).stderr
    write(folder, "base/b.play", 'play "b"\n  score two\n')
    assert coverage("base")["lines"]["reached"] == 2
    both = {Path(it["file"]).name: it["lines"] for it in coverage("mine", "base")["files"]}
    assert both == {
        "pack.ledger": {"reached": 6, "total": 6},
        "cards.csv": {"reached": 2, "total": 5},
    }


def test_failing_plays_count_and_broken_rules_are_only_reported(mine, folder):
    write(folder, "mine/a.play", 'play "a"\n  make it1 OldTwo\n  resolve it1\n  expect Score = 0\n')
    write(folder, "bad/pack.ledger", "pile\n")
    write(folder, "bad/a.play", 'play "a"\n  expect yes\n')
    assert coverage("mine", "bad", status=1)["lines"]["reached"] == 1
    assert "coverage" not in run("bad", "--coverage", status=1).stdout


def test_the_cards_that_narrowing_leaves_out_are_not_reached(folder, monkeypatch):
    monkeypatch.setattr("cardwright.importers.wagic.testing.runner.LARGE_CATALOGUE", 1)
    more = "archetype Plain\narchetype FarAway from Card\n  on play\n    score two\n"
    write(folder, "pack.ledger", BASE + SHEET + more)
    write(folder, "cards.csv", CARDS)
    case = (
        "[INIT];[PLAYER1];hand:Ace,Plain;[DO];Ace;[ASSERT];[PLAYER1];hand:Ace,Plain;score:1;[END]"
    )
    write(folder, "case.txt", case.replace(";", "\n"))
    found = coverage("case.txt")
    cards = [
        (it["name"], it["line"], it.get("cell", {}).get("row")) for it in found["cards"]["missed"]
    ]
    assert cards == [("Old Two", 1, 3), ("Far Away", 18, None)]
    assert (found["cards"]["total"], found["unread_cards"]) == (4, 2)
    assert "not counted: the lines of 2 cards" in run("case.txt", "--coverage").stdout


def test_probes_change_no_play_of_the_language():
    """They have announced parts, waiting reactions, loans, secrets and limits."""
    assert coverage(ROOT / "tests" / "language")["lines"]["reached"] > 200
