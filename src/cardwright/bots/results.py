"""What a batch of games comes to."""

from dataclasses import dataclass
from itertools import zip_longest
from math import sqrt

from cardwright.engine.errors import LimitError

#: Of results that users keep: `--json` of the verbs that play games, and the lab's rows.
RESULTS_VERSION = 1
FAILURES_KEPT = 10
#: The normal quantile of a two-sided 95% interval.
_Z = 1.959964


@dataclass(frozen=True)
class Failure:
    """Between random bots, `new_game(seed=seed)` and then `play_out(seed)` raise the error again.

    From a position, end its play with the step `seed "N"`, open it, and call `play_out(seed)`.
    """

    seed: int
    error: LimitError


@dataclass(frozen=True)
class Results:
    """`games` counts those that failed too; the other figures leave them out."""

    games: int
    #: In the order of the decks and bots, which is that of the seats unless those were swapped.
    wins: tuple[int, ...]
    draws: int
    decisions: int
    #: Games that passed one of the engine's limits, and the first few of them.
    failed: int = 0
    failures: tuple[Failure, ...] = ()
    #: The wins of each seat, if the players took turns in them; otherwise empty.
    seat_wins: tuple[int, ...] = ()

    @property
    def intervals(self) -> tuple[tuple[float, float], ...]:
        """For each of `wins`, Wilson's 95% interval for the share of games won."""
        return tuple(_wilson(wins, self.games - self.failed) for wins in self.wins)

    def __add__(self, other: "Results") -> "Results":
        return Results(
            self.games + other.games,
            tuple(ours + theirs for ours, theirs in zip(self.wins, other.wins, strict=True)),
            self.draws + other.draws,
            self.decisions + other.decisions,
            self.failed + other.failed,
            (self.failures + other.failures)[:FAILURES_KEPT],
            tuple(map(sum, zip_longest(self.seat_wins, other.seat_wins, fillvalue=0))),
        )


def no_games(players: int) -> Results:
    return Results(0, (0,) * players, 0, 0)


def failed_game(players: int, seed: int, error: LimitError) -> Results:
    return Results(1, (0,) * players, 0, 0, 1, (Failure(seed, error),))


def _wilson(wins: int, games: int) -> tuple[float, float]:
    if not games:
        return 0.0, 1.0
    centre = (wins + _Z**2 / 2) / (games + _Z**2)
    margin = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4) / (games + _Z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)
