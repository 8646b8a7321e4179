"""A study plays a game at each of its sizes, and gathers all that the report shows."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial

import polars as pl

from cardwright.bots.batches import MOST_GAMES, are_different
from cardwright.bots.chunks import check_range
from cardwright.bots.results import Results
from cardwright.engine.game import Game
from cardwright.engine.rules import DeckLike, Rules
from cardwright.engine.settings import SettingValue
from cardwright.kernel.codes import RANDOM_BOT
from cardwright.kernel.lab import codes
from cardwright.lab import card_figures, game_figures
from cardwright.lab.card_sums import CardSums, block_for
from cardwright.lab.deck_folders import is_deck_folder
from cardwright.lab.failures import Failures
from cardwright.lab.flags import flags
from cardwright.lab.game_sums import GameSums
from cardwright.lab.jobs import Job, job_for
from cardwright.lab.names import Names
from cardwright.lab.outcomes import Outcomes, Whole
from cardwright.lab.rows import RowFile, game_rows
from cardwright.lab.runner import Runner
from cardwright.lab.seating import seatings_of
from cardwright.lab.staples import staples_of

#: So many random games take about a second.
_CHEAP_TRIALS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Its tables are Polars DataFrames, and each has a `players` column. See docs/lab.md."""

    overview: pl.DataFrame
    entrants: pl.DataFrame
    matchups: pl.DataFrame
    seats: pl.DataFrame
    ranks: pl.DataFrame
    scores: pl.DataFrame
    lengths: pl.DataFrame
    endings: pl.DataFrame
    last_moves: pl.DataFrame
    cards: pl.DataFrame
    cards_by_entrant: pl.DataFrame
    flags: pl.DataFrame
    #: A row for each game, unless those went to a file.
    games: pl.DataFrame
    #: By the number of players, the usual one first.
    _jobs: Mapping[int, Job] = field(kw_only=True)
    _results: Mapping[int, Results] = field(kw_only=True)
    _failed_trials: Mapping[int, Failures] = field(kw_only=True)

    def game(self, number: int, *, players: int | None = None) -> Game:
        """That game again, ready to save: whole, or up to the decision that passed a limit."""
        players = players or next(iter(self._jobs))
        if players not in self._jobs:
            raise ValueError(f"this study has no games of {players} players")
        check_range("number", number, 0, self._results[players].games - 1)
        return self._jobs[players].game(number)

    def write_report(self, path: str | os.PathLike[str]) -> None:
        """One page, and beside it a folder of the replays that it names."""
        from cardwright.lab.report.page import write_page

        write_page(self, path)

    def __str__(self) -> str:
        from cardwright.lab.report.summary import summary

        return "\n".join(summary(self))

    def __repr__(self) -> str:
        name = next(iter(self._jobs.values())).rules.name
        return f"<Study of {name}, {self.overview['games'].sum():,} games>"


def study(
    rules: Rules,
    games: int,
    decks: Sequence[DeckLike] = (),
    *,
    bots: Sequence[str] = ("random",),
    trials: int | None = None,
    swap_seats: bool | None = None,
    seed: int = 0,
    players: int | None = None,
    settings: Mapping[str, SettingValue] | None = None,
    any_deck: bool = False,
    rows: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Study:
    """Play so many games, and `trials` more in which seats are barred from cards at random.

    A folder among `decks` stands for its lists, and all of them meet. A game with no decks is
    played at each number of players, unless `players` names one. With `rows`, the games' rows go
    to that Parquet or CSV file instead of into memory. `on_progress` is told how many games
    are done. The rest is as for `cardwright.simulate`.
    """
    terms = (rules, decks, bots, seed, settings, any_deck, swap_seats)
    planned = [planned_job(it, *terms) for it in player_counts(rules, decks, bots, players)]
    trials = usual_trials(planned[0], games) if trials is None else trials
    kept: list[pl.DataFrame] = []
    with ExitStack() as stack:
        file = None if rows is None else stack.enter_context(closing(RowFile(rows, planned[0])))
        runner = stack.enter_context(Runner(jobs, cluster, checkpoint, on_progress))
        found = carry_out(runner, planned, games, trials, file.add if file else kept.append)
        if file:
            file.finish()
    return replace(found, games=pl.concat(kept)) if kept else found


def player_counts(
    rules: Rules, decks: Sequence[DeckLike], bots: Sequence[str], players: int | None
) -> list[int]:
    """The first is the one that a plain batch would have."""
    if players is not None:
        return [players]
    given = 0 if any(map(is_deck_folder, decks)) else len(decks) or len(bots)
    usual = given if given in rules.players else rules.players[0]
    return [usual] if decks else [usual, *(it for it in rules.players if it != usual)]


def planned_job(
    players: int,
    rules: Rules,
    decks: Sequence[DeckLike],
    bots: Sequence[str],
    seed: int,
    settings: Mapping[str, SettingValue] | None,
    any_deck: bool,
    swap_seats: bool | None,
) -> Job:
    """With a deck or a bot for each seat, its games are those of a plain batch."""
    job = job_for(rules, decks, bots, players, seed, settings, any_deck)
    has_folder = any(map(is_deck_folder, decks))
    if len(job.entrants) != players or (has_folder and swap_seats is not False):
        return job
    if swap_seats is None:
        swap_seats = are_different([it.bot for it in job.entrants])
    return replace(job, seatings=seatings_of(players, players, "rotate" if swap_seats else "fixed"))


def usual_trials(job: Job, games: int) -> int:
    sorts = {it.bot.mindset and it.bot.mindset.sort for it in job.entrants}
    if sorts == {RANDOM_BOT} and job.is_native:
        return max(min(games, _CHEAP_TRIALS), games // 10)
    return games // 5


def carry_out(
    runner: Runner,
    jobs: Sequence[Job],
    games: int,
    trials: int | None,
    on_rows: Callable[[pl.DataFrame], object] | None,
) -> Study:
    """With `trials` None, nothing is gathered by card."""
    check_range("games", games, 1, MOST_GAMES)
    check_range("trials", trials or 0, 0, MOST_GAMES)
    runner.expect(len(jobs) * (games + (trials or 0)))
    seats = max(it.players for it in jobs)

    def add_rows(job: Job, names: Names, block: Outcomes, ranks: Whole) -> None:
        if on_rows:
            on_rows(game_rows(job, names, block, ranks, seats))

    tables, results = {}, {}
    failed_trials = {it.players: Failures() for it in jobs}
    for job in jobs:
        names = Names(job)
        sums = GameSums(job, partial(add_rows, job, names))
        tables[job.players] = _tables(
            runner, sums, names, games, trials, failed_trials[job.players]
        )
        results[job.players] = sums.results
    joined = {
        name: pl.concat(_with_players(tables[it][name], it) for it in sorted(tables))
        for name in tables[seats]
    }
    by_players = {it.players: it for it in jobs}
    return Study(
        **joined,
        games=pl.DataFrame(),
        _jobs=by_players,
        _results=results,
        _failed_trials=failed_trials,
    )


def _with_players(table: pl.DataFrame, players: int) -> pl.DataFrame:
    return table.with_columns(players=players).select("players", pl.exclude("players"))


def _tables(
    runner: Runner,
    sums: GameSums,
    names: Names,
    games: int,
    trials: int | None,
    failed_trials: Failures,
) -> dict[str, pl.DataFrame]:
    job, blocks = sums.job, (block_for(games), block_for(trials or 1))
    watched = job if trials is None else replace(job, gathering=codes.OFFERS, block=blocks[0])
    wanted, staples = [(watched, range(games))], staples_of(job)
    if trials:
        # Nor is a seat barred from what it does with no card, such as ending its turn.
        spared = (*staples, *names.legend.not_cards)
        tried = replace(job, gathering=codes.TRIALS, block=blocks[1], spared=spared)
        wanted.append((tried, range(trials)))
    tallies = [CardSums(it) for it in blocks]
    for is_trial, outcomes, played in runner.play_all(wanted):
        tallies[is_trial].add(played)
        if is_trial:
            failed_trials.add(tried, outcomes)
        else:
            sums.add(outcomes)
    sums.finish()
    cards = card_figures.cards(job, names, staples, tallies[0], tallies[1], False)
    by_entrant = card_figures.cards(job, names, staples, tallies[0], tallies[1], True)
    overview = game_figures.overview(sums, names)
    return {
        "overview": overview.with_columns(trials=trials or 0, failed_trials=failed_trials.count),
        "entrants": game_figures.entrants(sums),
        "matchups": game_figures.matchups(sums),
        "seats": game_figures.seats(sums),
        "ranks": game_figures.ranks(sums),
        "scores": game_figures.scores(sums),
        "lengths": game_figures.lengths(sums),
        "endings": game_figures.endings(sums, names),
        "last_moves": game_figures.last_moves(sums, names),
        "cards": cards.drop(card_figures.INNER),
        "cards_by_entrant": by_entrant.drop(card_figures.INNER),
        "flags": flags(sums, names, None if trials is None else cards, failed_trials),
    }
