"""`simulate --report`, as a user runs it."""

import csv
import errno
import json
import os
import re
import sys
from dataclasses import replace
from html.parser import HTMLParser

import polars as pl
import pytest
from lotteries import DECK_LOTTERY, LOTTERY, deck_folder, rules_of, simulate
from support import write

import cardwright
from cardwright.kernel.lab import codes
from cardwright.lab import study
from cardwright.lab.jobs import job_for
from cardwright.lab.report.style import label
from cardwright.lab.rows import as_text
from cardwright.lab.runner import Runner

MARKUP = "<img src=x onerror=alert(1)> $a$"
DECKS = {
    "gems.txt": "### </svg><script>alert(2)</script>\n3 Gem\nMarkup\n",
    "@SUM(A1).txt": "\ufeffdud1\r\nFormula\r\n",
    "\u86c7.csv": "Gem;1\nBait;1\nBrick;1\n",
    "README.md": "Not a deck.",
}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_folder_of_decks_gives_a_page_rows_and_a_summary(tmp_path):
    arguments = (DECK_LOTTERY, "--deck", deck_folder(tmp_path, DECKS), "--games", 600)
    done = simulate(*arguments, "--report", "out.html", "--rows", "out.csv")
    assert done.exit_code == 0
    assert done.stdout.startswith("600 games of deck_lottery, and 600 trials\n  </svg>")
    assert "never played: Brick\nwrote out.html and out.csv" in done.stdout

    page = Page(tmp_path / "out.html")
    assert page.tags.count("svg") == 6
    assert page.tags.count("script") == 1
    assert "img" not in page.tags
    for said in (MARKUP, "</svg><script>alert(2)</script>", "\u86c7", "correlation", "Holm"):
        assert said in page.text
    replays = [it for it in page.links if not it.startswith(("#", "data:"))]
    assert replays
    assert all(cardwright.open_save(tmp_path / it).over for it in replays)

    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [it["game"] for it in rows] == [str(it) for it in range(600)]
    assert {"'@SUM(A1)", "\u86c7"} < {it["entrant_0"] for it in rows}
    assert not any(re.match(r"[=+@]|-\D", cell) for row in rows for cell in row.values())

    first = (tmp_path / "out.html").read_bytes()
    done = simulate(
        *arguments, "--report", "out.html", "--rows", "o.parquet", "--jobs", 3, "--json"
    )
    assert (tmp_path / "out.html").read_bytes() == first
    report, table = json.loads(done.stdout), pl.read_parquet("o.parquet")
    wins = dict(table["winner"].value_counts().rows())
    assert report["wins"] == [wins[it["entrant"]] for it in report["entrants"]]
    assert "@SUM(A1)" in wins
    assert [it["games"] for it in report["matchups"]] == [200] * 6
    assert len(list(tmp_path.iterdir())) == 5


@pytest.mark.parametrize("name", ["=A1", " +1", "-x", "@x", "\t=1", "007", "1/2", "Mar-1", "TRUE"])
def test_a_name_that_a_spreadsheet_would_change_is_marked_as_text(name):
    assert as_text(name).startswith("'")


def test_other_names_are_written_as_they_are():
    names = ["Mage", "2 Drops", "Marksman", "Al'Akir", "a=b", "search:500", "end turn"]
    assert list(map(as_text, names)) == names
    assert as_text("a;=1") == "a;'=1"


def test_bots_meet_at_each_number_of_players(tmp_path):
    bots = ("--bot", "random", "--bot", "simple")
    report = json.loads(
        simulate(LOTTERY, *bots, "--games", 120, "--report", "r.html", "--json").stdout
    )
    assert (
        report["wins"]
        == json.loads(simulate(LOTTERY, *bots, "--games", 120, "--json").stdout)["wins"]
    )
    pairs = [(it["players"], it["entrant"], it["games"]) for it in report["matchups"]]
    assert pairs == [(n, it, 120) for n in (2, 3) for it in ("random", "simple")]
    for said in ("By number of players", "3 players", "Scores and ranks", "Shared wins"):
        assert said in Page(tmp_path / "r.html").text


@pytest.mark.parametrize("more", [(), ("--report", "r.html", "--rows", "r.parquet")])
def test_games_that_pass_a_limit_are_counted_and_saved(more):
    done = simulate(LOTTERY, "--games", 100, "--players", 2, "--set", "snare=5", "--json", *more)
    report = json.loads(done.stdout)
    assert done.exit_code == 1
    assert f"{report['failed']} games failed" in done.stderr
    assert sum(report["wins"]) + report["failed"] == report["games"] == 100
    assert len(report["failures"]) == report["failed"] > 1
    for failure in report["failures"]:
        game = cardwright.open_save(failure["replay"])
        with pytest.raises(cardwright.LimitError):
            game.apply(next(it for it in game.options() if it.text.startswith("play Snare")))
    if more:
        failed = pl.read_parquet("r.parquet").filter("failed")
        assert failed["seed"].to_list() == [it["seed"] for it in report["failures"]]
        assert set(failed["last_move"]) == {"play Snare"}


@pytest.mark.parametrize("more", [(), ("--report", "r.html")])
def test_trials_that_pass_a_limit_are_reported_and_saved(tmp_path, more):
    sizes = ("--games", 1, "--trials", 30, "--players", 2)
    done = simulate(LOTTERY, *sizes, "--set", "snare=10", *more)
    replays = list(tmp_path.glob("r-replays/trial-*.cwr" if more else "limit-*.cwr"))
    assert done.exit_code == 0
    assert f"limit in trials: {len(replays)} trials passed a limit" in done.stdout
    assert "(wares.ledger:" in done.stdout
    for game in map(cardwright.open_save, replays):
        with pytest.raises(cardwright.LimitError):
            game.apply(next(it for it in game.options() if it.text.startswith("play Snare")))
    assert not more or "be missed" in Page(tmp_path / "r.html").text


@pytest.mark.parametrize("bot", ["random", "picky"])
def test_a_trial_is_replayed_as_it_was_played(bot):
    plain = job_for(rules_of(LOTTERY), bots=[bot])
    tried = replace(plain, gathering=codes.TRIALS)
    with Runner(1) as runner:
        played = runner.outcomes(tried, range(8))
    games = [tried.game(it) for it in range(8)]
    assert [it.winners[0] for it in games] == played.won.argmax(axis=1).tolist()
    assert [it.decisions for it in games] == played.decisions.tolist()
    assert games != [plain.game(it) for it in range(8)]


def test_the_summary_names_no_card_that_luck_alone_picked_out():
    settings = {"Gem.worth": 0}
    found = study(rules_of(LOTTERY), 60, trials=0, players=2, seed=1, settings=settings)
    assert found.cards["adjusted_low"].max() > 0
    assert "no card stands out" in str(found)


def test_games_that_are_cut_off_are_flagged_though_a_few_last_longer():
    found = study(rules_of(LOTTERY), 300, trials=0, players=2, settings={"cut_off": 9, "dawdle": 2})
    assert "ran out of time, drawn after 60 turns" in str(found)


def test_a_lone_player_who_does_not_win_has_lost(tmp_path):
    rules = "game\n  players 1\n  on start\n    choose luck from 1 to 2\n    end game drawn"
    game = write(tmp_path, "alone.ledger", rules)
    assert study(rules_of(game), 4, trials=0).endings["result"].to_list() == ["lost"]
    assert str(cardwright.Change("result", new=(True, ()))) == "won by nobody"


def test_long_names_keep_their_ends_in_charts():
    assert label("Control Warrior of the North v2", 22) == "Control Warrio\u2026orth v2"


def test_a_report_is_written_even_if_no_game_finishes(tmp_path):
    decks = deck_folder(tmp_path, {"snares.txt": "40 Snare"})
    done = simulate(
        DECK_LOTTERY, "--deck", decks, "--games", 1, "--set", "snare=100", "--report", "r.html"
    )
    assert done.exit_code == 1
    assert "1 game passed a limit" in Page(tmp_path / "r.html").text


def test_every_deck_is_checked_before_the_first_game(tmp_path):
    decks = deck_folder(tmp_path, {"a.txt": "Gem\n2 Gemm", "b.txt": "Gem", "c.txt": "Gem\nBaitt"})
    done = simulate(DECK_LOTTERY, "--deck", decks, "--games", 10**9, "--report", "r.html")
    assert done.exit_code == 1
    assert "a.txt:2:" in done.stderr
    assert "c.txt:2:" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (("--report", "nowhere/r.html"), 1, "cannot write `nowhere/r.html`"),
        (("--report", "nowhere/../r.html"), 1, "cannot write `nowhere/../r.html`"),
        (("--report", "."), 1, "not an ordinary file"),
        (("--rows", "r.xlsx"), 1, "end it in `.parquet` or `.csv`"),
        (("--rows", "r.csv", "--report", "r.csv"), 2, "the same file"),
        (("--deck", "."), 1, "has no deck lists"),
        (("--report", "r.html", "--players", 5), 1, "is for 2 to 3 players"),
        (("--report", "r.html", "--from", "a.cwr"), 2, "goes with none"),
    ],
)
def test_what_cannot_work_is_refused_at_once(arguments, status, said):
    done = simulate(LOTTERY, "--games", 10**9, *arguments)
    assert (done.exit_code, said in done.stderr) == (status, True), done.stderr


def test_a_full_disk_leaves_the_old_page_and_keeps_the_games(tmp_path, monkeypatch):
    def no_room(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "r.html").write_text("old")
    arguments = (LOTTERY, "--games", 300, "--trials", 0, "--players", 2, "--report", "r.html")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_room)
        done = simulate(*arguments)
    assert (done.exit_code, (tmp_path / "r.html").read_text()) == (1, "old")
    assert done.stdout.startswith("300 games of lottery")
    assert "No space left on device" in done.stderr
    assert "300 finished games kept" in done.stderr
    done = simulate(*arguments)
    assert (done.exit_code, done.stderr) == (0, "300 games came from an earlier run\n")
    assert simulate(*arguments[:-2], "--json").stderr == ""


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("cardwright.extras.find_spec", lambda name: None)
    assert "cardwright[lab]" in simulate(LOTTERY, "--report", "r.html").stderr
    assert "cardwright[cluster]" in simulate(LOTTERY, "--cluster", "127.0.0.1:1").stderr
    assert simulate(LOTTERY, "--games", 10).exit_code == 0


def test_more_decks_than_seats_all_meet(tmp_path):
    decks = deck_folder(
        tmp_path, {"a.txt": "### Mage\nGem", "b.txt": "### Mage\nDud1", "c": "Bait"}
    )
    named = [word for it in sorted(decks.iterdir()) for word in ("--deck", it)]
    report = json.loads(simulate(DECK_LOTTERY, *named, "--games", 12, "--json").stdout)
    assert [it["entrant"] for it in report["entrants"]] == ["Mage (a)", "Mage (b)", "c"]
    assert [it["games"] for it in report["matchups"]] == [4] * 6


@pytest.mark.parametrize("flag", ["--report", "--rows"])
def test_an_output_never_replaces_an_input(tmp_path, flag):
    decks = deck_folder(tmp_path, {"a.csv": "Gem", "b.csv": "Bait"})
    done = simulate(DECK_LOTTERY, "--deck", decks, "--games", 2, flag, "decks/a.csv")
    assert (done.exit_code, (decks / "a.csv").read_text()) == (1, "Gem")
    assert "own inputs" in done.stderr


def test_rows_beside_the_decks_are_no_deck(tmp_path):
    decks = deck_folder(tmp_path, {"a.csv": "Gem", "b.csv": "Bait"})
    for _ in range(2):
        done = simulate(DECK_LOTTERY, "--deck", decks, "--games", 9, "--rows", "decks/games.csv")
        assert done.exit_code == 0
    rows = pl.read_csv(decks / "games.csv")
    assert rows["winner_seat"].to_list() == rows["won_1"].cast(int).to_list()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_s_name_may_have_any_bytes(tmp_path):
    decks = deck_folder(tmp_path, {os.fsdecode(b"caf\xe9s"): "Gem", "a\x1b[2J\nb": "Bait"})
    assert simulate(DECK_LOTTERY, "--deck", decks, "--games", 2, "--rows", "r.csv").exit_code == 0
    assert set(pl.read_csv("r.csv")["entrant_0"]) == {"caf s", "a [2J b"}
