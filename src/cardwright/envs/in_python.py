"""A batch against a bot that is written in Python, which must be asked a game at a time."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardwright.engine.game import Game
from cardwright.envs.episode import Episode, first_playable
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
        self._episodes: dict[int, Episode] = {}
        self._finals: dict[int, tuple[int, Halves]] = {}
        self._deals: list[Iterator[Episode]] = []

    def seed(self, index: int) -> int:
        return self._episodes[index].seed

    def game(self, index: int) -> Game:
        return self._episodes[index].game.copy()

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
            episode = self._episodes[index]
            episode.step(action)
            if not episode.ended:
                self._show(index)
                continue
            if episode.failure:
                self.ended[index] = codes.FAILED
                failures.append(episode.failure)
            elif episode.truncated:
                self.ended[index] = codes.TRUNCATED
                self._finals[index] = episode.learner, episode.observe(episode.learner)[0]
            else:
                self.ended[index] = codes.TERMINATED
                self.winners[index] = sum(1 << seat for seat in episode.game.winners)
            failures += self._deal(index)
        return failures

    def _games_of(self, index: int, seed: int) -> Iterator[Episode]:
        for number in count():
            own_seed = seed * 2**32 + (index + number * self._size) % 2**32
            in_turn = self._learner == codes.SEATS_IN_TURN
            seat = (index + number) % self._plan.players if in_turn else self._learner
            yield Episode(self._plan, own_seed, seat, self._opponents)

    def _deal(self, index: int) -> tuple[FailedGame, ...]:
        self._episodes[index], failures = first_playable(self._deals[index])
        self._show(index)
        return failures

    def _show(self, index: int) -> None:
        episode = self._episodes[index]
        self.seats[index] = episode.learner
        self.observations[index], self.outcomes[index] = episode.observe(episode.learner)
