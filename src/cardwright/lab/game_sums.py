"""Sums over a job's games, which take the same memory for any number of them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from cardwright.bots.results import FAILURES_KEPT, Failure, Results
from cardwright.lab.intervals import Reals
from cardwright.lab.jobs import Job
from cardwright.lab.outcomes import Outcomes, Whole
from cardwright.lab.ranking import Scoring, ranks_in, scoring_of

#: Games are added up in blocks of one size, so that not even rounding depends on the chunks.
_BLOCK = 20_000
EXAMPLES = 3
#: How a game can come out.
RESULTS = ("won", "shared", "drawn", "failed")


class Moments:
    """For each of some cells: the games that it was in, and its values' sum and sum of squares.

    A cell that is in a game several times, as a bot in two seats is, counts once, with its mean.
    """

    def __init__(self, cells: int) -> None:
        self.sums: Reals = np.zeros((3, cells))

    def add(self, cells: ArrayLike, values: ArrayLike) -> None:
        """A row for each game."""
        places, amounts = np.broadcast_arrays(cells, np.asarray(values, float))
        weights = np.zeros(places.shape)
        means = np.zeros(places.shape)
        for column in range(places.shape[1]):
            is_same = places == places[:, column, None]
            weights += is_same
            means += is_same * amounts[:, column, None]
        means /= weights
        for power in range(3):
            shares = (means**power / weights).ravel()
            self.sums[power] += np.bincount(places.ravel(), shares, self.sums.shape[1])
        self.sums[0] = self.sums[0].round()


@dataclass
class Ending:
    games: int
    total_length: int
    shortest: int
    longest: int
    examples: list[int]


class GameSums:
    def __init__(
        self, job: Job, on_block: Callable[[Outcomes, Whole], object] | None = None
    ) -> None:
        """`on_block` is given the games in order, with their ranks."""
        self.job, self._on_block = job, on_block
        self._waiting: list[Outcomes] = []
        self._waiting_games = 0
        entrants, players = len(job.entrants), job.players
        self.scoring: Scoring | None = None
        self.games = self.decisions = 0
        self.failures: tuple[Failure, ...] = ()
        self.entrant_wins = np.zeros(entrants, np.int64)
        self.wins, self.ranks, self.scores = (Moments(entrants) for _ in range(3))
        self.ahead = Moments(entrants * entrants)
        self.places = np.zeros((entrants, players), np.int64)
        #: Of each seat, and after the seats of whoever moved first.
        self.seat_wins, self.seat_edges, self.seat_ranks, self.seat_scores = (
            Moments(players + 1) for _ in range(4)
        )
        self.first_seats: set[int] = set()
        self.lengths: Counter[int] = Counter()
        #: The longest games, each as its length and its number.
        self.longest: list[tuple[int, int]] = []
        #: By the rule line, and the place in `RESULTS`.
        self.endings: dict[tuple[int, int], Ending] = {}
        self.last_moves: Counter[int] = Counter()
        self.winning_scores: Counter[int] = Counter()
        self.other_scores: Counter[int] = Counter()

    def add(self, chunk: Outcomes) -> None:
        self.failures = (self.failures + chunk.failures)[:FAILURES_KEPT]
        self._waiting.append(chunk)
        self._waiting_games += len(chunk)
        while self._waiting_games >= _BLOCK:
            waiting = Outcomes.joined(self._waiting)
            self._add_block(waiting[:_BLOCK])
            self._waiting, self._waiting_games = [waiting[_BLOCK:]], len(waiting) - _BLOCK

    def finish(self) -> None:
        if self._waiting_games:
            self._add_block(Outcomes.joined(self._waiting))
        self._waiting, self._waiting_games = [], 0

    def count(self, result: str) -> int:
        return sum(it.games for key, it in self.endings.items() if RESULTS[key[1]] == result)

    @property
    def results(self) -> Results:
        """As a plain batch has them: by deck or bot, or with only one of those by seat."""
        by_seat = tuple(round(it) for it in self.seat_wins.sums[1, :-1])
        wins = tuple(map(int, self.entrant_wins)) if len(self.job.entrants) > 1 else by_seat
        seat_wins = by_seat if len(self.job.seatings) > 1 else ()
        failed, draws = self.count("failed"), self.count("drawn")
        return Results(self.games, wins, draws, self.decisions, failed, self.failures, seat_wins)

    def _add_block(self, games: Outcomes) -> None:
        legend = self.job.variant.legend
        if not self.games:
            self.scoring = scoring_of(games, legend)
        self.games += len(games)
        ranks = ranks_in(games, self.scoring)
        if self._on_block:
            self._on_block(games, ranks)
        lengths = games.turns if legend.has_turns else games.decisions
        self._add_endings(games, lengths)
        finished = ~games.failed
        if finished.any():
            self._add_lengths(games[finished], lengths[finished])
            self._add_entrants(games[finished], ranks[finished])
            self._add_seats(games[finished], ranks[finished])

    def _add_endings(self, games: Outcomes, lengths: Whole) -> None:
        winners = games.won.sum(axis=1)
        results = np.select([winners == 1, winners > 1, ~games.failed], [0, 1, 2], 3)
        keys = games.endings * len(RESULTS) + results
        for key in np.unique(keys):
            theirs, numbers = lengths[keys == key], games.numbers[keys == key]
            nothing = Ending(0, 0, int(theirs[0]), 0, [])
            ending = self.endings.setdefault(divmod(int(key), len(RESULTS)), nothing)
            ending.games += len(theirs)
            ending.total_length += int(theirs.sum())
            ending.shortest = min(ending.shortest, int(theirs.min()))
            ending.longest = max(ending.longest, int(theirs.max()))
            ending.examples = [*ending.examples, *map(int, numbers[:EXAMPLES])][:EXAMPLES]

    def _add_lengths(self, games: Outcomes, lengths: Whole) -> None:
        self.decisions += int(games.decisions.sum())
        self.lengths += _counted(lengths)
        self.last_moves += _counted(games.last_moves[games.decisions > 0])
        top = np.argsort(-lengths, kind="stable")[:EXAMPLES]
        longest = self.longest + [(int(lengths[it]), int(games.numbers[it])) for it in top]
        self.longest = sorted(longest, key=lambda it: (-it[0], it[1]))[:EXAMPLES]

    def _add_entrants(self, games: Outcomes, ranks: Whole) -> None:
        seated, won, entrants = games.entrants, games.won, len(self.job.entrants)
        self.entrant_wins += np.bincount(seated[won], minlength=entrants)
        self.wins.add(seated, won)
        self.ranks.add(seated, ranks)
        places = (seated * self.job.players + ranks - 1).ravel()
        self.places += np.bincount(places, minlength=self.places.size).reshape(entrants, -1)
        if self.scoring:
            scores = games.standings[:, :, self.scoring.place]
            self.scores.add(seated, scores)
            self.winning_scores += _counted(scores[won])
            self.other_scores += _counted(scores[~won])
        if entrants > 1 and self.job.players > 1:
            ours, theirs = np.array(list(permutations(range(self.job.players), 2))).T
            ahead = (np.sign(ranks[:, theirs] - ranks[:, ours]) + 1) / 2
            self.ahead.add(seated[:, ours] * entrants + seated[:, theirs], ahead)

    def _add_seats(self, games: Outcomes, ranks: Whole) -> None:
        players, won, first = self.job.players, games.won, games.first_seats
        moved = (first >= 0).nonzero()[0]
        self.first_seats.update(map(int, np.unique(first[moved])))
        others = (won.sum(axis=1, keepdims=True) - won) / max(1, players - 1)
        measures = [(self.seat_wins, won), (self.seat_edges, won - others)]
        measures.append((self.seat_ranks, ranks))
        if self.scoring:
            measures.append((self.seat_scores, games.standings[:, :, self.scoring.place]))
        for moments, values in measures:
            for seat, theirs in enumerate([*values.T, values[moved, first[moved]]]):
                amounts = theirs.astype(float)
                moments.sums[:, seat] += len(amounts), amounts.sum(), (amounts**2).sum()


def _counted(values: Whole) -> Counter[int]:
    different, counts = np.unique(values, return_counts=True)
    return Counter(dict(zip(different.tolist(), counts.tolist(), strict=True)))
