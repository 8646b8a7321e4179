"""From the sums of one job's games to tables with intervals. docs/lab.md lists their columns."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import polars as pl

from cardwright.engine.phrases import unwon
from cardwright.lab.game_sums import RESULTS, GameSums
from cardwright.lab.intervals import mean, mean_share, quantile, ratio, wilson
from cardwright.lab.names import Names
from cardwright.lab.outcomes import Whole

MOVES_FIRST = "moves first"


def frame(columns: Mapping[str, object], **types: type[pl.DataType]) -> pl.DataFrame:
    """What is not known is null. `types` are for the columns that may be empty."""
    return pl.DataFrame(dict(columns), schema_overrides=types).fill_nan(None)


def histogram(counts: Counter[int]) -> tuple[Whole, Whole]:
    values = sorted(counts)
    return np.array(values, np.int64), np.array([counts[it] for it in values], np.int64)


def overview(sums: GameSums, names: Names) -> pl.DataFrame:
    finished = sums.games - sums.count("failed")
    lengths, games = histogram(sums.lengths)
    squares = games @ lengths.astype(float) ** 2
    middle = quantile(lengths, games, 0.5) if finished else wilson(0, 0)
    figures = {
        **wilson(sums.count("drawn"), finished).named("drawn"),
        **wilson(sums.count("shared"), finished).named("shared"),
        **mean_share(*sums.seat_wins.sums[:, -1]).named("first_wins"),
        **mean(finished, games @ lengths, squares).named("length"),
        **middle.named("median_length"),
    }
    facts = {"games": sums.games, "failed": sums.count("failed"), "unit": names.length_unit}
    row = facts | {name: float(it) for name, it in figures.items()}
    row["scored_by"] = sums.scoring.name if sums.scoring else None
    return frame({name: [it] for name, it in row.items()}, scored_by=pl.String)


def entrants(sums: GameSums) -> pl.DataFrame:
    seated = sums.job.entrants
    return frame(
        {
            "entrant": [it.name for it in seated],
            "bot": [it.bot.text for it in seated],
            "games": sums.wins.sums[0].astype(int),
            **mean_share(*sums.wins.sums).named("wins"),
            **mean(*sums.ranks.sums).named("rank"),
            **mean(*sums.scores.sums).named("score"),
        }
    )


def matchups(sums: GameSums) -> pl.DataFrame:
    names = [it.name for it in sums.job.entrants]
    table = frame(
        {
            "entrant": [it for it in names for _ in names],
            "opponent": names * len(names),
            "games": sums.ahead.sums[0].astype(int),
            **mean_share(*sums.ahead.sums).named("ahead"),
        }
    )
    return table.filter(pl.col("entrant") != pl.col("opponent"), pl.col("games") > 0)


def ranks(sums: GameSums) -> pl.DataFrame:
    names, players = [it.name for it in sums.job.entrants], sums.job.players
    share = ratio(sums.places, sums.places.sum(axis=1, keepdims=True)).ravel()
    games = sums.wins.sums[0].repeat(players)
    return frame(
        {
            "entrant": [it for it in names for _ in range(players)],
            "rank": list(range(1, players + 1)) * len(names),
            **wilson(share * games, games).named("share"),
        }
    )


def seats(sums: GameSums) -> pl.DataFrame:
    table = frame(
        {
            "seat": [*(f"seat {it}" for it in range(sums.job.players)), MOVES_FIRST],
            "games": sums.seat_wins.sums[0].astype(int),
            **mean_share(*sums.seat_wins.sums).named("wins"),
            **mean(*sums.seat_edges.sums * (sums.job.players > 1)).named("edge"),
            **mean(*sums.seat_ranks.sums).named("rank"),
            **mean(*sums.seat_scores.sums).named("score"),
        }
    )
    # If one seat always moves first, its own row says it all.
    return table if len(sums.first_seats) > 1 else table.head(-1)


def lengths(sums: GameSums) -> pl.DataFrame:
    values, games = histogram(sums.lengths)
    return frame({"length": values, "games": games, **wilson(games, games.sum()).named("share")})


def scores(sums: GameSums) -> pl.DataFrame:
    values, _ = histogram(sums.winning_scores + sums.other_scores)
    winners, others = (
        np.array([counts[it] for it in values.tolist()], np.int64)
        for counts in (sums.winning_scores, sums.other_scores)
    )
    return frame({"score": values, "winners": winners, "others": others})


def endings(sums: GameSums, names: Names) -> pl.DataFrame:
    found = sorted(sums.endings.items(), key=lambda it: (-it[1].games, it[0]))
    games = [it.games for _, it in found]
    words = [unwon(sums.job.players) if it == "drawn" else it for it in RESULTS]
    return frame(
        {
            "place": [names.place(line) for (line, _), _ in found],
            "rule": [names.rule(line) for (line, _), _ in found],
            "result": [words[result] for (_, result), _ in found],
            "games": games,
            **wilson(games, sums.games).named("share"),
            "length": [it.total_length / it.games for _, it in found],
            "example": [it.examples[0] for _, it in found],
        }
    )


def last_moves(sums: GameSums, names: Names) -> pl.DataFrame:
    counts: Counter[str] = Counter()
    for move, games in sorted(sums.last_moves.items()):
        counts[names.move(move)] += games
    moves = [move for move, _ in counts.most_common()]
    tally = np.array([counts[it] for it in moves], np.int64)
    columns = {"move": moves, "games": tally, **wilson(tally, tally.sum()).named("share")}
    return frame(columns, move=pl.String)
