import json
from pathlib import Path

import pytest
from support import write
from typer.testing import CliRunner

import cardwright
from cardwright.cli import app
from cardwright.cli.new import Starter
from cardwright.tools.starting import STARTERS


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("starter", sorted(it.name for it in STARTERS.iterdir()))
def test_a_new_game_passes_its_plays_and_its_bot_beats_chance(starter, tmp_path):
    folder = tmp_path / "sky_pirates"
    made = json.loads(run("new", folder, "--from", Starter(starter), "--json").stdout)
    assert {"pack.ledger", "cards.csv", "layout.ledger", "bots.ledger"} < set(made["files"])
    tested = json.loads(run("test", folder, "--coverage", "--json").stdout)
    assert (tested["failed"], tested["errors"]) == (0, [])
    assert [tested["coverage"][it]["missed"] for it in ("lines", "cards")] == [[], []]
    rules = cardwright.load(folder)
    assert rules._manifest.layout.title == "Sky Pirates"
    for players in {rules.players[0], rules.players[-1]}:
        others = ["random"] * (players - 1)
        hinted, blind = (
            cardwright.simulate(rules, 30, bots=[it, *others], jobs=1)
            for it in ("simple", "random")
        )
        assert (hinted.failed, blind.failed) == (0, 0)
        assert hinted.wins[0] > blind.wins[0]
    if starter == "deckbuilder":
        assert sum("Market" in it.tags for it in rules.cards.values()) == 25
        views = [rules.new_game(seed=seed).view(0) for seed in range(3)]
        markets = {frozenset(it.name for it in view.game.piles["Supply"]) for view in views}
        assert [len(it) for it in markets] == [10, 10, 10]


def test_nothing_is_ever_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine/.git").mkdir(parents=True)
    assert run("new", "mine", "--from", "solo").exit_code == 0
    Path("mine/cards.csv").write_text("my work")
    before = sorted(tmp_path.rglob("*"))
    for name, why in [
        ("mine", "has files in it already"),
        ("mine/cards.csv", "is a file"),
        ("mine/inner", "is inside the game"),
        ("x" * 300, "cannot write"),
    ]:
        done = run("new", name)
        assert (done.exit_code, why in done.stderr) == (1, True)
    assert run("new", "other", "--from", "chess").exit_code == 2
    assert sorted(tmp_path.rglob("*")) == before
    assert Path("mine/cards.csv").read_text() == "my work"


def test_alone_not_to_win_is_to_lose(tmp_path):
    rules = write(
        tmp_path,
        "cliff.ledger",
        """
        counter Height per player
        game
          players 1
          on start
            repeat 40
              choose one by first of players
                option "jump"
                  gain Height 100 to players
                  end game drawn
                option "walk"
                  gain Height 1 to players
            end game won by players
        score Height
        """,
    )
    assert "losses" in run("simulate", rules, "--games", 5, "--jobs", 1).stdout
    assert cardwright.simulate(cardwright.load(rules), 3, bots=["greedy"], jobs=1).wins == (3,)
    game = cardwright.load(rules).new_game(seed=1)
    game.apply(game.options()[0])
    game.save(tmp_path / "fall.cwr")
    assert "lost" in repr(game) and "Lost after" in run("replay", tmp_path / "fall.cwr").stdout
