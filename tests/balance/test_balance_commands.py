"""`cardwright compare` and `cardwright tune`, as a user types them."""

import json

import pytest
from support import write
from typer.testing import CliRunner

import cardwright
from cardwright.cli import app


@pytest.fixture
def run(folder, tmp_path, monkeypatch):
    """In this process, since importing Optuna for each command would take most of the time."""
    monkeypatch.chdir(tmp_path)

    def run(verb, game, *arguments):
        typed = [verb, str(folder / f"{game}.ledger"), *map(str, arguments)]
        return CliRunner().invoke(app, typed, catch_exceptions=False)

    return run


def test_compare_prints_a_sentence_and_a_table(run, decks):
    done = run("compare", "lottery", "--deck", decks["imps"], "--swap", "Imp = Red Dragon")
    sentence, heading, first, *_ = done.stdout.splitlines()
    assert sentence.startswith("Red Dragon in place of Imp moves imps by +1")
    assert heading.split() == ["before", "after", "change"]
    assert first.split()[0] == "imps" and first.endswith("*")
    assert "10,000 games a side with random" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "before", "after"),
    [
        ("--base-tuning low.toml --tuning long.toml", 0, 50),
        ("--base-tuning low.toml --set rounds=9", 0, 0),
        ("--base-set edge=100 --tuning long.toml", 100, 100),
        ("--base-set edge=100 --tuning low.toml", 100, 0),
    ],
)
def test_each_side_s_settings(run, tmp_path, arguments, before, after):
    write(tmp_path, "low.toml", "edge = 0")
    write(tmp_path, "long.toml", "rounds = 9")
    shift = json.loads(run("compare", "coin", *arguments.split(), "--json").stdout)["shifts"][0]
    assert [shift["before"], shift["after"]] == pytest.approx([before, after], abs=2)


def test_compare_reports_both_strengths_and_their_disagreement(run):
    arguments = "--set bonus=30 --also-bot greedy:20 --games 500 --json".split()
    done = run("compare", "coin", *arguments)
    report = json.loads(done.stdout)
    assert (report["bots"], report["also"]["bots"]) == (["random"], ["greedy:20"])
    assert f"warning: {report['warnings'][0]}" in done.stderr
    assert done.exit_code == 0


def test_a_game_that_passes_a_limit_is_saved(run, tmp_path):
    done = run("compare", "coin", "--set", "stalls=5", "--games", 60)
    assert done.exit_code == 1
    assert "passed a limit" in done.stderr
    assert cardwright.open_save(next(tmp_path.glob("limit-*.cwr"))).settings["stalls"] == 5


def test_tune_writes_a_new_file_that_simulate_takes(run, tmp_path):
    kept = write(tmp_path, "tuned.toml", "# mine")
    done = run("tune", "coin", "--vary", "rounds", "--target", "turns=7..8", "--set", "edge=100")
    assert "  rounds: 3 -> 7\n" in done.stdout
    assert done.stdout.endswith("no smaller change passed\nwrote tuned-2.toml\n")
    assert kept.read_text() == "# mine"
    played = run("simulate", "coin", "--tuning", "tuned-2.toml", "--games", 20, "--json")
    assert json.loads(played.stdout)["wins"][0] == 20


def test_tune_does_not_write_over_the_rules(run, folder):
    aims = ("--vary", "rounds", "--target", "turns=7..8")
    done = run("tune", "coin", *aims, "--out", folder / "coin.ledger")
    assert (done.exit_code, "own inputs" in done.stderr) == (1, True)


def test_tune_writes_nothing_when_it_finds_nothing(run, tmp_path):
    done = run("tune", "coin", "--vary", "rounds=1..4", "--target", "turns=9..", "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["met"], report["file"]) == (1, False, None)
    assert report["after"][0]["target"] == [9, None]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("compare", 2, "say what changes"),
        ("compare --swap Imp", 2, "OUT=IN"),
        ("compare --set edge=1 --precision 0", 2, "above 0"),
        ("compare --set edge=1 --precision nan", 2, "above 0"),
        ("compare missing.ledger", 1, "missing.ledger"),
        ("compare --base-tuning missing.toml --set edge=1", 1, "missing.toml"),
        ("tune --vary edge", 2, "--target"),
        ("tune --vary edge --target seats --out no/such.toml", 1, "cannot write `no/such.toml`"),
        ("tune --vary edge=a..b --target seets", 1, "did you mean `seats`"),
    ],
)
def test_mistakes_are_explained(run, arguments, status, message):
    verb, *rest = arguments.split()
    done = run(verb, "coin", *rest)
    assert done.exit_code == status
    assert message in done.stderr


@pytest.mark.parametrize(
    "verb", ["compare --set Imp.power=1", "tune --vary most_power --target seats"]
)
def test_the_bots_must_fit_the_decks(run, folder, verb):
    verb, *rest = verb.split()
    done = run(verb, "lottery", *rest, "--deck", folder / "decks", *["--bot", "random"] * 2)
    assert done.exit_code == 2
    assert "one for each of 3 decks" in done.stderr


@pytest.mark.parametrize(
    "verb", ["compare --set Imp.power=1", "tune --vary most_power=8..9 --target seats --trials 1"]
)
def test_a_line_that_is_taken_for_a_title_is_named(run, tmp_path, verb):
    verb, *rest = verb.split()
    deck = write(tmp_path, "typo.txt", "Monday\n2 Imp\n")
    done = run(verb, "lottery", *rest, "--deck", deck, "--any-deck", "--games", 2)
    assert done.stderr.count("took `Monday` for a title") == 1
