"""Games whose every figure is known, and a quick way to run the command on them."""

from functools import cache

from support import ROOT, write
from typer.testing import CliRunner

import cardwright
from cardwright.cli import app

GAMES = ROOT / "tests" / "lab" / "games"
LOTTERY, DECK_LOTTERY = GAMES / "lottery.ledger", GAMES / "deck_lottery.ledger"
TABLES = (
    "overview entrants matchups seats ranks scores lengths endings last_moves cards "
    "cards_by_entrant flags games"
).split()


@cache
def rules_of(game, executor="wasm"):
    return cardwright.load(game, executor=executor)


def simulate(*arguments):
    """In this process, since importing the lab's libraries takes longer than its games do."""
    return CliRunner().invoke(app, ["simulate", *map(str, arguments)], catch_exceptions=False)


def deck_folder(folder, decks):
    for name, text in decks.items():
        write(folder / "decks", name, text)
    return folder / "decks"


def assert_same(study, other):
    for name in TABLES:
        assert getattr(study, name).equals(getattr(other, name)), name
