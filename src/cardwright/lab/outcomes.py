"""How each of a run of games came out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardwright.bots.results import FAILURES_KEPT, Failure
from cardwright.kernel.lab import codes

Whole = NDArray[np.int64]
Truths = NDArray[np.bool_]
#: Stored words have one byte order on every machine.
WORD = np.dtype("<i4")


@dataclass(frozen=True)
class Played:
    """A chunk as it travels and is stored."""

    first: int
    games: int
    #: The games' rows, a column at a time, which packs better.
    words: bytes
    #: Tallies, each with the number of the first game that it covers.
    tallies: tuple[tuple[int, bytes], ...]
    failures: tuple[Failure, ...]


@dataclass(frozen=True)
class Outcomes:
    """Each array has a row for each game; those with two axes have a column for each seat."""

    numbers: Whole
    entrants: Whole
    words: NDArray[np.int32]
    #: The first few games that passed a limit.
    failures: tuple[Failure, ...]

    @staticmethod
    def of(played: Played, seatings: Whole) -> "Outcomes":
        numbers = np.arange(played.first, played.first + played.games)
        words = np.frombuffer(played.words, WORD).reshape(-1, played.games).T
        return Outcomes(numbers, seatings[numbers % len(seatings)], words, played.failures)

    @staticmethod
    def joined(parts: Sequence["Outcomes"]) -> "Outcomes":
        return Outcomes(
            np.concatenate([it.numbers for it in parts]),
            np.concatenate([it.entrants for it in parts]),
            np.concatenate([it.words for it in parts]),
            tuple(failure for it in parts for failure in it.failures)[:FAILURES_KEPT],
        )

    def __getitem__(self, games: slice | Truths) -> "Outcomes":
        """Some of the games, without the failures' errors."""
        return Outcomes(self.numbers[games], self.entrants[games], self.words[games], ())

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def won(self) -> Truths:
        seats = np.arange(self.entrants.shape[1])
        return (self.words[:, codes.WINNERS_AT, None] >> seats & 1).astype(np.bool_)

    @property
    def failed(self) -> Truths:
        return np.asarray(self.endings == codes.ENDED_BY_LIMIT)

    @property
    def drawn(self) -> Truths:
        return ~(self.won.any(axis=1) | self.failed)

    @property
    def turns(self) -> Whole:
        return self._column(codes.TURNS_AT)

    @property
    def decisions(self) -> Whole:
        return self._column(codes.DECISIONS_AT)

    @property
    def endings(self) -> Whole:
        return self._column(codes.ENDING_AT)

    @property
    def last_moves(self) -> Whole:
        return self._column(codes.LAST_MOVE_AT)

    @property
    def first_seats(self) -> Whole:
        """Who moved first, which the rules may leave to chance; or -1 if nobody did."""
        return self._column(codes.FIRST_SEAT_AT)

    @property
    def standings(self) -> Whole:
        """By game and seat: the pack's `score`, and then the legend's fields."""
        shape = (len(self), self.entrants.shape[1], -1)
        return self.words[:, codes.STANDINGS_AT :].astype(np.int64).reshape(shape)

    @property
    def scores(self) -> Whole:
        return self.standings[:, :, 0]

    def _column(self, place: int) -> Whole:
        return self.words[:, place].astype(np.int64)
