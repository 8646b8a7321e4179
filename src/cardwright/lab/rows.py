"""A row for each game: as a DataFrame, or in a Parquet or CSV file of any length."""

import os
import re
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from cardwright.bots.results import RESULTS_VERSION
from cardwright.engine.errors import input_error
from cardwright.engine.writing import rename
from cardwright.lab.jobs import Job
from cardwright.lab.names import Names
from cardwright.lab.outcomes import Outcomes, Whole
from cardwright.lab.outputs import check_output, writing

ENDINGS = (".parquet", ".csv")
#: What a spreadsheet would run, or turn into a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"""\s*[=+\-@\uff1d\uff0b\uff0d\uff20] | [\t\r\n] | \s*(true|false)\s*$
    | \s*[($\u20ac\u00a3]?[.,]?\d[\d\s.,:/%)e+-]*([ap]m)?\s*$
    | \s*(\d+[\s/-]?)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[\s/-]?\d+\s*$
    | \s*\d+[\s/-]?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\s*$""",
    re.IGNORECASE | re.VERBOSE,
)
#: Where a spreadsheet that splits at semicolons would start a cell with a formula.
_INNER_FORMULA = re.compile(r"(?<=[;\t\r\n])(?=\s*[=+\-@])")


def as_text(name: str) -> str:
    """An apostrophe in front makes a spreadsheet take a cell for text."""
    return "'" * bool(_NOT_TEXT.match(name)) + _INNER_FORMULA.sub("'", name)


def game_rows(job: Job, names: Names, games: Outcomes, ranks: Whole, seats: int) -> pl.DataFrame:
    """There are columns for `seats` seats, and those beyond the job's are null."""
    entrants, won, standings = [it.name for it in job.entrants], games.won, games.standings
    alone = won.sum(axis=1) == 1
    winners = games.entrants[np.arange(len(games)), won.argmax(axis=1)]
    columns = {
        "game": pl.Series(games.numbers),
        "seed": pl.Series(games.numbers.astype(np.uint64) + np.uint64(job.seed << 32)),
        "players": pl.Series(np.full(len(games), job.players, np.int8)),
        "winner": _only(alone, pl.Series(entrants).gather(winners)),
        "winner_seat": _only(alone, pl.Series(won.argmax(axis=1), dtype=pl.Int8)),
        "drawn": pl.Series(games.drawn),
        "failed": pl.Series(games.failed),
        "turns": pl.Series(games.turns, dtype=pl.Int32),
        "decisions": pl.Series(games.decisions, dtype=pl.Int32),
        "first_seat": _only(games.first_seats >= 0, pl.Series(games.first_seats, dtype=pl.Int8)),
        "ending": _named(games.endings, names.place),
        "last_move": _only(games.decisions > 0, _named(games.last_moves, names.move)),
    }
    numbers = [("score", 0)] * names.legend.has_score
    numbers += [(f"final_{name}", place) for place, name in enumerate(names.legend.fields, 1)]
    for seat in range(seats):
        at, is_seated = min(seat, job.players - 1), np.full(len(games), seat < job.players)
        has_result = is_seated & ~games.failed
        columns[f"entrant_{seat}"] = _only(
            is_seated, pl.Series(entrants).gather(games.entrants[:, at])
        )
        columns[f"won_{seat}"] = _only(is_seated, pl.Series(won[:, at]))
        columns[f"rank_{seat}"] = _only(has_result, pl.Series(ranks[:, at], dtype=pl.Int8))
        for name, place in numbers:
            values = pl.Series(standings[:, at, place], dtype=pl.Int32)
            columns[f"{name}_{seat}"] = _only(has_result, values)
    columns["version"] = pl.Series(np.full(len(games), RESULTS_VERSION, np.int8))
    return pl.DataFrame(columns)


def _only(known: np.ndarray, values: pl.Series) -> pl.Series:
    return values if known.all() else values.set(pl.Series(~known), None)


def _named(numbers: Whole, name_of: Callable[[int], str]) -> pl.Series:
    different, places = np.unique(numbers, return_inverse=True)
    return pl.Series([name_of(it) for it in different.tolist()]).gather(places)


class RowFile:
    """Rows gather beside the file, which is replaced only once they are all there."""

    def __init__(self, path: str | os.PathLike[str], job: Job) -> None:
        self._name, self._path = os.fspath(path), Path(os.path.realpath(path))
        ending = Path(path).suffix.lower()
        if ending not in ENDINGS:
            message = f"rows are written as Parquet or CSV, and `{path}` names neither"
            raise input_error("set-up", message, self._name, "end it in `.parquet` or `.csv`")
        check_output(path, job)
        self._is_csv, self._parts = ending == ".csv", 0
        self._folder = self._path.parent / f".{secrets.token_hex(8)}.partial"

    def add(self, rows: pl.DataFrame) -> None:
        with writing(self._name):
            self._folder.mkdir(exist_ok=True)
            if self._is_csv:
                with (self._folder / "whole").open("ab") as file:
                    file.write(_csv(rows, is_first=not self._parts))
            else:
                rows.write_parquet(self._folder / f"{self._parts}.parquet")
        self._parts += 1

    def finish(self) -> None:
        with writing(self._name):
            if not self._is_csv:
                parts = [self._folder / f"{it}.parquet" for it in range(self._parts)]
                pl.scan_parquet(parts, glob=False).sink_parquet(self._folder / "whole")
            rename(self._folder / "whole", self._path)

    def close(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _csv(rows: pl.DataFrame, is_first: bool) -> bytes:
    """Without a byte order mark, Excel misreads every name that is not plain English."""
    for column in rows.select(pl.col(pl.String)):
        changes = {it: as_text(it) for it in column.unique().drop_nulls() if as_text(it) != it}
        rows = rows.with_columns(column.replace(changes)) if changes else rows
    return ("\ufeff" * is_first + rows.write_csv(include_header=is_first)).encode()
