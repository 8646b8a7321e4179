"""A batch against a bot that is written in Python, which must be asked a game at a time."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardwright.engine.game import Game
from cardwright.envs.match import Match, first_playable
from cardwright.envs.opponents import Opponents
from cardwright.envs.plan import Plan
from cardwright.envs.reports import FailedGame
from cardwright.envs.variant import Halves
from cardwright.kernel.environments import codes


class InPython:
    """It deals the same games as `InModule`, and reports them in the same way."""

    def __init__(self, plan: Plan, size: int, learner: int, opponents: Opponents | None) -> None:
        assert opponents
        self._plan, self._size, self._learner, self._opponents = plan, size, learner, opponents
        self.observations = np.zeros((size, len(plan.encoding.features)), np.int16)
        self.outcomes = np.zeros((size, len(plan.encoding.actions)), np.int16)
        self.seats, self.ended, self.winners = np.zeros((3, size), np.int32)
        self._matches: dict[int, Match] = {}
        self._finals: dict[int, tuple[int, Halves]] = {}
        self._deals: list[Iterator[Match]] = []

    def seed(self, index: int) -> int:
        return self._matches[index].seed

    def game(self, index: int) -> Game:
        return self._matches[index].game.copy()

    def final(self, index: int) -> tuple[int, Halves]:
        return self._finals.pop(index)

    def deal(self, seed: int) -> list[FailedGame]:
        self._deals = [self._games_of(index, seed) for index in range(self._size)]
        self.ended[:] = 0
        return [failure for index in range(self._size) for failure in self._deal(index)]

    def step(self, actions: NDArray[Any]) -> list[FailedGame]:
        failures: list[FailedGame] = []
        self.ended[:] = 0
        for index, action in enumerate(actions.tolist()):
            match = self._matches[index]
            match.step(action)
            if not match.ended:
                self._show(index)
                continue
            if match.failure:
                self.ended[index] = codes.FAILED
                failures.append(match.failure)
            elif match.truncated:
                self.ended[index] = codes.TRUNCATED
                self._finals[index] = match.learner, match.observe(match.learner)[0]
            else:
                self.ended[index] = codes.TERMINATED
                self.winners[index] = sum(1 << seat for seat in match.game.winners)
            failures += self._deal(index)
        return failures

    def _games_of(self, index: int, seed: int) -> Iterator[Match]:
        for number in count():
            own_seed = seed * 2**32 + (index + number * self._size) % 2**32
            in_turn = self._learner == codes.SEATS_IN_TURN
            seat = (index + number) % self._plan.players if in_turn else self._learner
            yield Match(self._plan, own_seed, seat, self._opponents)

    def _deal(self, index: int) -> tuple[FailedGame, ...]:
        self._matches[index], failures = first_playable(self._deals[index])
        self._show(index)
        return failures

    def _show(self, index: int) -> None:
        match = self._matches[index]
        self.seats[index] = match.learner
        self.observations[index], self.outcomes[index] = match.observe(match.learner)
