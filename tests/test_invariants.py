"""What a play says of a broken invariant, and that ordinary games pay nothing for any."""

import json

import pytest
from support import ROOT, write
from typer.testing import CliRunner

import cardwright
from cardwright.cli import app

RULES = ROOT / "tests" / "language" / "invariants.ledger"
HEAVY = 'use "{}"\nevent Charged\n  gain it.Charge 2\nevent Robbed\n  lose it.Gold 3\n'
FAILING = {
    "start; set Gold to 6; answer first option": "there is 7 Gold",
    "set Gold to 6; make Penny in Hand; act player0 stake; expect Gold = 7": "there is 7 Gold",
    "start; raise Charged of first of Hand; answer last option": (
        "Uncharged: `Charge == 0` does not hold for Penny: it is 2"
    ),
    "start; raise Robbed of player1": (
        "Nobody is in debt: `player.Gold >= 0` does not hold for player1: it is -3"
    ),
    "make Penny in Hand; expect invariants": "`count of each Coin == 4` does not hold: it is 1",
    "start; expect Windfall can be played from Pot": "it is never an option",
    "expect game can end": "the game has not begun",
    'try "pass"': "none is pending",
}


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("invariants")
    write(folder, "game.ledger", HEAVY.format(RULES.as_posix()))
    plays = (f'play "{n}"\n  ' + it.replace("; ", "\n  ") for n, it in enumerate(FAILING))
    path = write(folder, "all.play", "\n".join(["catalog game.ledger", *plays]))
    results = json.loads(CliRunner().invoke(app, ["test", str(path), "--json"]).stdout)["results"]
    return dict(zip(FAILING, results, strict=True))


@pytest.mark.parametrize("steps", FAILING)
def test_a_play_fails_and_says_why(failures, steps):
    assert failures[steps]["failure"]["actual"].startswith(FAILING[steps])


def test_invariants_change_neither_the_game_nor_its_code(tmp_path):
    text = RULES.read_text(encoding="utf-8")
    bare = cardwright.load(write(tmp_path, RULES.name, text[: text.index("invariant ")]))
    checked = cardwright.load(RULES)
    assert bare.fingerprint == checked.fingerprint
    modules = [it._executable.portable() for it in (bare, checked)]
    # The manifest comes last, after its section's size.
    code = modules[0][: modules[0].index(b"cardwright.manifest") - 8]
    assert modules[1].startswith(code)
