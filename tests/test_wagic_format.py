"""Wagic's test format on packs that are not Magic, and the command around it."""

import json
from textwrap import dedent

import pytest
from support import ROOT, command, write

from cardwright.engine.card_index import Entry, index_text
from cardwright.importers.wagic.testing.cases import read_case
from cardwright.importers.wagic.testing.runner import run_cases
from cardwright.language.diagnostics import InputError, Problem
from cardwright.language.sources import Source

RULES = """
pile Stock hidden
pile Hand private grants
pile Pond active grants
counter Score per player
tags Fish in Pond

template archetype Swimmer
  tags Fish
  grants Release
archetype Carp from Swimmer
archetype Fry from Swimmer
archetype AnglersPike from Swimmer
  name "Angler's Pike"
  grants Spawn Eat
archetype Eel from Swimmer
  grants Circle
archetype Angler
  grants Draw

ability Release while in Hand
  move self to Pond
ability Spawn while in Pond
  make Fry in Pond
ability Eat while in Pond
  target one enemy Fish
  remove target
  gain Score 3
ability Circle while in Pond
  repeat forever
    gain Score 1
ability Draw
  draw 1 from Stock to Hand

game
  players 2 from Angler
"""
INDEX = [
    Entry("Carp", "Carp", [(11, "AA"), (12, "BB")]),
    Entry("Angler's Pike", "AnglersPike", [(21, "AA")], tokens=["Fry"]),
    Entry("Kraken", None, [(41, "AA")], stopped_by="`engulf`"),
]
MEAL = """\
# A pike eats a carp.
[INIT]
[PLAYER1]
hand:Angler's Pike
[PLAYER2]
pond:Carp
[DO]
Angler's Pike
Angler's Pike
choice 1
Carp
[ASSERT]
[PLAYER1]
pond:Angler's Pike
score:3
[END]
"""


@pytest.fixture(scope="module")
def pond(tmp_path_factory):
    return write(tmp_path_factory.mktemp("pond"), "pack.ledger", RULES).parent


@pytest.fixture(scope="module")
def imported(pond, tmp_path_factory):
    folder = tmp_path_factory.mktemp("imported")
    write(folder, "wagic.json", index_text(INDEX))
    return write(folder, "pack.ledger", f'use "{pond.as_posix()}"\n').parent


def run(game, text):
    [verdict] = run_cases(game, [read_case(Source("case.txt", dedent(text)))])
    return verdict


def short(start, commands, end):
    """Lines are parted by semicolons, and the players by a bar."""
    text = f"[INIT];[PLAYER1];{start};[DO];{commands};[ASSERT];[PLAYER1];{end}"
    return text.replace("|", ";[PLAYER2];").replace(";", "\n")


def differences(verdict):
    return [(it.player, it.key, it.expected, it.actual) for it in verdict.rows if not it.agrees]


@pytest.mark.parametrize(
    "saved",
    [
        MEAL,
        MEAL.replace("\n", "\r\n"),
        MEAL.upper(),
        MEAL.replace("'", "\u2019"),
        MEAL.replace(":", " = ").replace("\n", " \t\n  "),
        MEAL.replace("[END]\n", ""),
        f"Any words at all\nlife:1\n{MEAL}and more\n",
    ],
    ids=["clean", "crlf", "capitals", "curly", "padded", "no end", "prose"],
)
def test_files_as_people_save_them(pond, saved):
    verdict = run(pond, saved)
    assert verdict.passed
    assert (verdict.idle, verdict.warnings) == ([], [])


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("score:3", "score:4", [(1, "score", "4", "3")]),
        ("pond:Angler's Pike", "pond:Eel", [(1, "pond", "Eel", "Angler's Pike")]),
        ("pond:Angler's Pike", "pond:*,*", [(1, "pond", "*, *", "Angler's Pike")]),
        ("Carp\n[ASSERT]", "[ASSERT]", [(1, "score", "3", "0"), (2, "pond", "nothing", "Carp")]),
    ],
)
def test_each_difference_is_found(pond, old, new, found):
    verdict = run(pond, MEAL.replace(old, new))
    assert not verdict.passed
    assert differences(verdict) == found


def test_a_hidden_pile_is_listed_with_its_top_last(pond):
    assert run(pond, short("stock:Carp,Eel", "draw", "stock:Carp;hand:Eel")).passed


def test_commands_that_do_nothing_are_listed(pond):
    verdict = run(pond, short("hand:Carp|pond:Eel", "Eel;choice 0;Carp;p2", "pond:Carp|pond:Eel"))
    assert verdict.passed
    assert [it.as_written for it in verdict.idle] == ["Eel", "choice 0", "p2"]


def test_a_stray_line_or_key_is_ignored_with_a_warning(pond):
    verdict = run(pond, short("hnad:Carp;score 3", "", ""))
    assert verdict.passed
    assert [(it.span.line, it.hint) for it in verdict.warnings] == [
        (3, "did you mean `hand`?"),
        (4, ""),
    ]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (short("hand:Crap", "", ""), 3, "unknown card `Crap`"),
        (short("score:many", "", ""), 3, "`score` needs a number"),
        (MEAL.replace("[INIT]", "[INIT]\nnoon"), 3, "unknown phase `noon`"),
        (short("pond:Eel", "Eel", ""), 5, "steps"),
    ],
)
def test_a_test_that_cannot_run_has_failed(pond, text, line, message):
    verdict = run(pond, text)
    [fault] = verdict.faults
    assert (verdict.passed, fault.span.line) == (False, line)
    assert message in fault.message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no `[INIT]`"),
        (MEAL.split("[ASSERT]")[0], "has no `[ASSERT]`"),
        (MEAL.replace("[DO]", ""), "expected `[DO]` before `[ASSERT]`"),
        (MEAL.replace("[PLAYER2]", "[PLAYER3]"), "there is no `[PLAYER3]`"),
        (MEAL.replace("[PLAYER1]", ""), "which player"),
        (MEAL + MEAL, "a test already"),
        (MEAL.replace("[DO]", "[DO]" + "\nnext" * 5000), "5,000 lines at most"),
    ],
    ids=range(7),
)
def test_a_file_without_a_tests_shape_is_refused(text, message):
    with pytest.raises(Problem) as refused:
        read_case(Source("case.txt", text))
    assert message in refused.value.diagnostic.message


def test_printings_tell_copies_apart(imported):
    start = "hand:11,Carp (BB)"
    assert run(imported, short(start, "12", "hand:11;pond:carp")).passed
    swapped = run(imported, short(start, "12", "hand:12;pond:11"))
    assert differences(swapped)[0] == (1, "hand", "Carp (12)", "Carp (11)")


def test_a_negative_id_is_a_token_of_that_card(imported):
    assert run(imported, short("pond:21", "21", "pond:21,-21")).passed
    assert not run(imported, short("pond:21,11", "", "pond:21,-21")).passed


def test_a_name_that_wagic_lacks_is_dropped_and_one_that_we_lack_fails(imported):
    dropped = run(imported, short("hand:Carp,Crap,99", "", "hand:Carp"))
    assert dropped.passed
    assert ["`Crap`" in it.message for it in dropped.warnings] == [True, False]
    lost = run(imported, short("stock:41", "", "stock:*"))
    assert not lost.passed
    assert "`Kraken` could not be imported" in lost.faults[0].message


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("version = 2", "version 2"),
        ("[zones", "cannot read"),
        ("[zone]", "unknown field `zone`"),
        ('[zones]\nlake = { pile = "Lake" }', "Lake"),
    ],
)
def test_a_faulty_glossary_is_named(pond, tmp_path, words, message):
    write(tmp_path, "pack.ledger", f'use "{pond.as_posix()}"\n')
    write(tmp_path, "test-words.toml", words)
    with pytest.raises(InputError, match=rf"(?s)test-words\.toml.*{message}"):
        run(tmp_path, MEAL)


def test_the_command_runs_both_sorts_of_file(pond, tmp_path):
    write(tmp_path, "meal.txt", MEAL)
    write(tmp_path, "wrong.txt", MEAL.replace("score:3", "score:4").replace("[DO]", "[DO]\np2"))
    write(tmp_path, "cut.txt", MEAL[:60])
    write(tmp_path, "notes.txt", "not a test")
    write(tmp_path, "_tests.txt", "# ours\n+pregametests\n/*\ngone.txt\n*/\nmeal.txt\n")
    write(tmp_path, "one.play", 'play "none"\n  expect player0.Score = 0\n')
    done = command("test", ".", "--catalog", pond, "--verbose", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "2 passed, 2 failed")
    assert "line 8: `p2` had no effect" in done.stdout
    assert "wrong.txt:16:1: failed: player 1 score\n  expected: 4\n  actual:   3\n" in done.stdout
    assert "cut.txt:5:1: error: this test has no `[DO]`" in done.stderr
    assert "notes.txt: warning" in done.stderr

    done = command("test", "_tests.txt", "wrong.txt", "--catalog", pond, "--json", cwd=tmp_path)
    meal, wrong = json.loads(done.stdout)["results"]
    assert (meal["passed"], wrong["passed"]) == (True, False)
    assert wrong["no_effect"] == [{"line": 8, "command": "p2"}]
    assert [it["key"] for it in wrong["state"] if not it["agrees"]] == ["score"]


def test_classics_examples_pass():
    done = command("test", ROOT / "examples" / "wagic_tests" / "classic", "--catalog", "classic")
    assert done.stdout.splitlines()[-1] == "3 passed, 0 failed", done.stdout + done.stderr
