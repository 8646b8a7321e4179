"""`cardwright fuzz` finds planted faults. Each play fails for its fault, and passes without it."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import ROOT, write
from typer.testing import CliRunner

from cardwright import Game, load
from cardwright.cli import app
from cardwright.tools.fuzzing.bench import Bench
from cardwright.tools.fuzzing.habits import HabitSearch
from cardwright.tools.fuzzing.hunt import Hunt
from cardwright.tools.fuzzing.tables import Tables
from cardwright.tools.fuzzing.variant import Variant
from cardwright.tools.fuzzing.writing import PlayWriter, failure_of

FAULTS = ROOT / "tests" / "faults"
STARTERS = ROOT / "src" / "cardwright" / "starters"
#: For each game, a sound line and what is planted in its place, by what the finding must say.
PLANTED = {
    "orchard": {
        "`Fruit >= 0` does not hold": ("(smaller of 2 and holder.next.Fruit)", "2"),
        "nested more than 500 deep": ("gain Water 1", "raise Harvested of holder"),
        "Seeds are never owed": ("gain Seeds 1", "lose Seeds 1"),
        "`Tax <= 3` does not hold": ("gain Dues 1", "gain Dues 2"),
        "Frost was in Hand": ("Frost from Card(cost 1)", "Frost from Card(cost 9)"),
    },
    "skirmish": {
        "can no longer end": ("lose Shield 1", "set Shield to 1 of players"),
        "Torch was in Hand and could never be played: it grants no": (
            "Torch from Card\n  tags Red",
            "Torch\n  tags Card Red",
        ),
    },
}


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


def fuzzed(*arguments):
    done = run("fuzz", *arguments, "--json")
    report = json.loads(done.stdout)
    assert done.exit_code == bool(report["faults"])
    return report


def planted(folder, name, *changes):
    text = (FAULTS / f"{name}.ledger").read_text(encoding="utf-8")
    for sound, faulty in changes:
        assert text.count(sound) == 1
        text = text.replace(sound, faulty)
    return write(folder, f"{name}.ledger", text)


def plays_of(fault):
    return [it["file"] for it in fault["plays"]]


@pytest.fixture(scope="module", params=PLANTED)
def hunt(request, tmp_path_factory):
    folder, name = tmp_path_factory.mktemp("planted"), request.param
    rules = planted(folder, name, *PLANTED[name].values())
    arguments = rules, "--games", 400, "--seed", 3, "--out", folder / "out"
    return name, arguments, fuzzed(*arguments, "--jobs", 1)


def test_each_planted_fault_is_found_once_and_shrunk(hunt):
    name, _, report = hunt
    assert len(report["faults"]) == len(PLANTED[name])
    for words in PLANTED[name]:
        (fault,) = [it for it in report["faults"] if words in it["message"]]
        assert fault["games"] > 0
        assert fault["lines"]
        assert all(it["fails"] and 0 < it["steps"] < 15 for it in fault["plays"])


def test_each_play_fails_for_its_cause_until_that_is_mended(hunt):
    name, _, report = hunt
    causes = {"stall": "it goes on after", "unplayable": "it is never an option"}
    for fault in report["faults"]:
        done = run("test", plays_of(fault)[0], "--json")
        (result,) = json.loads(done.stdout)["results"]
        assert causes.get(fault["kind"], fault["message"]) in result["failure"]["actual"]
        mended = run("test", *plays_of(fault), "--catalog", FAULTS / f"{name}.ledger")
        assert mended.exit_code == 0, mended.stdout


@pytest.mark.parametrize("hunt", ["orchard"], indirect=True)
def test_a_seed_gives_the_same_for_any_jobs_and_no_file_is_overwritten(hunt):
    _, arguments, report = hunt
    edited = Path(plays_of(report["faults"][0])[0])
    original = edited.read_text(encoding="utf-8")
    edited.write_text(f"{original}# mine\n", encoding="utf-8")
    again = fuzzed(*arguments, "--jobs", 3)
    assert edited.read_text(encoding="utf-8").endswith("# mine\n")
    beside = Path(plays_of(again["faults"][0])[0])
    assert beside != edited
    assert beside.read_text(encoding="utf-8") == original
    again["faults"][0]["plays"][0]["file"] = edited.as_posix()
    assert again == report


@pytest.mark.parametrize("hunt", ["orchard"], indirect=True)
def test_a_late_fault_is_shrunk_to_a_position_and_blamed_on_its_line(hunt):
    report = hunt[-1]
    ((play,),) = [it["plays"] for it in report["faults"] if "Seeds" in it["message"]]
    assert play["broken_by"]["text"] == "lose Seeds 1"
    assert "set game.Round to" in Path(play["file"]).read_text(encoding="utf-8")
    assert report["players"] == [1, 2, 3]


@pytest.mark.parametrize("hunt", ["orchard"], indirect=True)
def test_a_position_that_holds_the_result_gives_way_to_a_game(hunt):
    """The Vine is at fault, long before its Dues are taxed."""
    ((play,),) = [it["plays"] for it in hunt[-1]["faults"] if "Tax" in it["message"]]
    steps, _, shortcut = Path(play["file"]).read_text(encoding="utf-8").partition("# The same")
    assert ".Dues to" not in steps
    assert ".Dues to" in shortcut


def test_a_habit_plays_a_whole_game_in_one_repeated_step(tmp_path):
    """It is the last resort, which the planted faults need not come to."""
    rules = load(planted(tmp_path, "orchard", *PLANTED["orchard"].values()))
    hunt = Hunt(Variant(rules), Tables(rules, [], 1, {}, False, 0), 0, 16)
    with ThreadPoolExecutor(1) as workers:
        hunt.run(workers, lambda games: None)
    (cause,) = [it for it in hunt.haul.counts if it.culprit and "Tax" in it.culprit.text]
    bench, (witness, *_) = Bench(hunt.variant, 1_000), hunt.haul.witnesses[cause]
    table, seed = hunt.table_of(witness.game), hunt.seed_of(witness.game)
    habit = HabitSearch(bench, cause, bench.case_of(table, seed, hunt.taken_in(witness))).best()
    lines = PlayWriter(bench).lines(habit.case)
    assert lines[-2] == "repeat 30"
    assert lines[-1].startswith('  try "sow Vine" or ')
    assert "Tax <= 3" in failure_of(hunt.variant, lines)[0].actual


LIMITS = {
    ("loop", "while Field < 3"): ("      make Militia in Field", "      gain Shield 0"),
    ("error", "move found to found.Deck"): ("found to top of Deck", "found to found.Deck"),
    ("stall", "act by player"): ("ability Wait\n", "ability Wait\n  require Deck\n"),
}


def test_a_game_that_passes_a_limit_is_blamed_on_one_line(tmp_path):
    rules = planted(tmp_path, "skirmish", *LIMITS.values())
    arguments = rules, "--games", 12, "--laws", 0, "--out", tmp_path
    # The other two faults end most games before they can stall.
    harmless = "--any-deck", "--deck", write(tmp_path, "jabs.txt", "Colours: Red\n3 Jab")
    faults = fuzzed(*arguments)["faults"] + fuzzed(*arguments, *harmless)["faults"]
    blamed = [(fault["kind"], *(it["text"] for it in fault["lines"])) for fault in faults]
    assert sorted(blamed) == sorted(LIMITS)
    assert all(fault["plays"][0]["fails"] for fault in faults)


@pytest.mark.parametrize("out", ["skirmish.ledger/below", "x" * 300])
def test_a_game_that_cannot_start_is_soon_reported_even_with_nowhere_to_write(out):
    arguments = "--set", "reserves=99", "--games", 10**6, "--jobs", 1, "--out", FAULTS / out
    report = fuzzed(FAULTS / "skirmish.ledger", *arguments)
    (fault,) = report["faults"]
    assert (fault["games"], report["games"]) == (25, 25)
    assert "80 entities" in fault["message"]
    assert fault["plays"][0]["file"] is None
    assert [it["code"] for it in report["errors"]] == ["unwritable-file"]


@pytest.mark.parametrize(
    "game",
    [STARTERS / it for it in ("deckbuilder", "duel", "solo", "tricks")],
    ids=lambda it: it.stem,
)
def test_a_starter_has_no_faults(game, tmp_path):
    report = fuzzed(game, "--games", 300, "--laws", 0, "--out", tmp_path / "out")
    assert report["faults"] == report["cards"]["never_seen"] == report["notes"] == []
    assert report["cards"]["playable"] >= 5
    assert not (tmp_path / "out").exists()


def test_given_decks_settings_and_players_are_kept_to(tmp_path):
    deck = write(tmp_path, "red.txt", "Colours: Red\n3 Jab\n3 Torch\n2 Muster")
    report = fuzzed(FAULTS / "skirmish.ledger", "--deck", deck, "--games", 50)
    assert (report["faults"], report["cards"]["never_seen"]) == ([], ["Ward", "Rummage"])
    dear = FAULTS / "orchard.ledger", "--games", 50, "--players", 2, "--set", "Pear.cost=4"
    (fault,) = fuzzed(*dear, "--out", tmp_path)["faults"]
    text = Path(plays_of(fault)[0]).read_text(encoding="utf-8")
    assert "  players 2\n" in text
    assert "  tune Pear.cost = 4\n" in text
    assert fuzzed(*dear, "--ignore", "pear")["faults"] == []


def test_a_broken_law_of_the_engine_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(Game, "copy", lambda game: game)
    (fault,) = fuzzed(FAULTS / "orchard.ledger", "--games", 1, "--out", tmp_path)["faults"]
    assert fault["kind"] == "law"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--players", 4], 1, "is for 1 to 3 players, not 4"),
        (["--deck", "a.txt"], 1, "takes no deck lists"),
        (["--set", "Pair.cost=1"], 1, "Pear.cost"),
        (["--ignore", "Aple"], 1, "did you mean `Apple`"),
        (["--out", __file__], 2, "is a file"),
    ],
)
def test_bad_input_is_refused(arguments, status, words):
    done = run("fuzz", FAULTS / "orchard.ledger", *arguments)
    assert done.exit_code == status
    assert words in done.stderr
