"""How the time to load a sheet grows with its rows."""

import csv
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import openpyxl

import cardwright
from benchmarks.measures import Figure
from cardwright.language.checker import check
from cardwright.language.packs import bundle_of

SIZES = (625, 1250, 2500, 5000)
RULES = """\
pile Hand private grants
tags Swift Guard
stat Cost Attack
counter Gold per player
moment play

template archetype Unit(cost, attack)
  base Cost cost
  base Attack attack
  grants Play

ability Play
  resolve self

game
  players 2
  on start
    make random catalogue in (first of players).Hand
    act

sheet "cards.{form}" from Unit
  column "Name" is name
  column "Copies" is quantity
  column "Cost" is cost
  column "Attack" is attack
  column "Tags" is tags
  column "Effect" is on play
"""


def _game(folder: Path, form: str, size: int) -> Path:
    rows: list[list[object]] = [["Name", "Copies", "Cost", "Attack", "Tags", "Effect"]]
    for n in range(size):
        effect = f"if Gold < {n % 9}\n  gain Gold {n % 4}"
        rows.append([f"Unit no. {n}", 1 + n % 3, n % 8, n % 7, "swift, guard", effect])
    if form == "csv":
        with (folder / "cards.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.worksheets[0].append(row)
        book.save(folder / "cards.xlsx")
    (folder / "game.ledger").write_text(RULES.format(form=form))
    return folder / "game.ledger"


def _cost(started: float, size: int) -> str:
    seconds = time.process_time() - started
    return f"{seconds:.2f} s, {1e6 * seconds / size:,.0f} us a row"


def sheets() -> Iterator[Figure]:
    """In CPU time, with an empty cache. Every row has an effect of two lines."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ):
        os.environ["CARDWRIGHT_CACHE_DIR"] = folder
        # The compiler and calamine are imported before the clock starts.
        cardwright.load(_game(Path(folder), "xlsx", 1))
        for form in ("csv", "xlsx"):
            for size in SIZES:
                game = _game(Path(folder), form, size)
                started = time.process_time()
                check(bundle_of(game))
                yield f"{size:,} rows of {form}: checked", _cost(started, size)
                for label in ("compiled", "from the cache") if form == "csv" else ():
                    started = time.process_time()
                    cardwright.load(game)
                    yield f"{size:,} rows of {form}: {label}", _cost(started, size)
