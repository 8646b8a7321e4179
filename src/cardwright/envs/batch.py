"""Many games of one pack, stepped together as NumPy arrays."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardwright.bots.batches import MOST_SEED
from cardwright.engine.game import Game
from cardwright.engine.rules import DeckLike
from cardwright.engine.settings import SettingValue
from cardwright.envs.encoding import whole_number
from cardwright.envs.in_module import InModule
from cardwright.envs.in_python import InPython
from cardwright.envs.opponents import Opponent, Opponents
from cardwright.envs.plan import GameLike, Plan
from cardwright.envs.reports import FailedGame, IllegalAction, Step, illegal_action
from cardwright.kernel.environments import codes
from cardwright.language.diagnostics import CardwrightError

MOST_GAMES = 1_000_000


class BatchEnv:
    """`size` games, each of which is dealt again in the very step that ends it.

    With no `opponent`, the caller acts for every seat. With one, for `seat`, or for each seat in
    turn from game to game. With `copy=False`, a step's observations last only until the next.
    """

    def __init__(
        self,
        game: GameLike,
        size: int,
        decks: Sequence[DeckLike] = (),
        *,
        opponent: Opponent | None = None,
        seat: int | None = None,
        players: int | None = None,
        settings: Mapping[str, SettingValue] | None = None,
        any_deck: bool = False,
        max_decisions: int | None = None,
        copy: bool = True,
    ) -> None:
        self.size = whole_number("size", size, 1, MOST_GAMES)
        plan = Plan(game, decks, players, settings, any_deck, max_decisions)
        self.encoding, self.id = plan.encoding, plan.id
        learner = plan.checked_seat(seat)
        if opponent is None and learner is not None:
            raise ValueError("`seat` needs an `opponent`: without one, you act for every seat")
        if learner is None:
            learner = codes.SELF_PLAY if opponent is None else codes.SEATS_IN_TURN
        opponents = None if opponent is None else Opponents(plan, opponent)
        runner = InPython if opponents and not opponents.mindset else InModule
        self._games = runner(plan, self.size, learner, opponents)
        self._copy, self._ready = copy, False
        self._indices = np.arange(self.size)
        self._seat_bits = 1 << np.arange(plan.players, dtype=np.int32)

    @property
    def seeds(self) -> list[int]:
        """The seed of each game that is being played, as `Rules.new_game` takes it."""
        self._need_games()
        return [self._games.seed(index) for index in range(self.size)]

    def game(self, index: int) -> Game:
        """A copy of one game as it stands, secrets and all."""
        self._need_games()
        return self._games.game(whole_number("index", index, 0, self.size - 1))

    def reset(self, seed: int | None = None) -> Step:
        """Deal every game. Row i's game number n has the seed `seed * 2**32 + n * size + i`."""
        seed = secrets.randbits(32) if seed is None else whole_number("seed", seed, 0, MOST_SEED)
        self._ready = False
        failures = self._games.deal(seed)
        self._ready = True
        return self._report(self._games.seats, failures)

    def step(self, actions: ArrayLike) -> Step:
        """Take one action in each game. If any is illegal, none is taken."""
        self._need_games()
        chosen, actors = self._checked(actions), self._games.seats.copy()
        # If this is interrupted, some games have moved and others have not.
        self._ready = False
        failures = self._games.step(chosen)
        self._ready = True
        return self._report(actors, failures)

    def _need_games(self) -> None:
        if not self._ready:
            raise CardwrightError("the batch has no games, or a step was cut off: call `reset`")

    def _checked(self, actions: ArrayLike) -> NDArray[Any]:
        chosen, outcomes = np.asarray(actions), self._games.outcomes
        if chosen.shape != (self.size,) or chosen.dtype.kind not in "iu":
            given = f"{chosen.dtype} in the shape {chosen.shape}"
            raise IllegalAction(f"a step takes {self.size:,} whole numbers, not {given}")
        legal = (chosen >= 0) & (chosen < outcomes.shape[1])
        legal &= outcomes[self._indices, chosen * legal] != 0
        if not legal.all():
            index = int(legal.argmin())
            allowed = np.flatnonzero(outcomes[index]).tolist()
            where = f"in game {index} of the batch, "
            raise illegal_action(int(chosen[index]), self.encoding.actions, allowed, where)
        return chosen

    def _report(self, actors: NDArray[np.int32], failures: list[FailedGame]) -> Step:
        games = self._games
        terminated, truncated = games.ended == codes.TERMINATED, games.ended >= codes.TRUNCATED
        winners = (games.winners * terminated)[:, None]
        rewards = np.where(winners & self._seat_bits, np.float32(1), np.float32(-1))
        rewards[~terminated if len(self._seat_bits) == 1 else winners[:, 0] == 0] = 0
        cut_short = np.flatnonzero(games.ended == codes.TRUNCATED).tolist()
        observations = games.observations.copy() if self._copy else games.observations.view()
        observations.flags.writeable = self._copy
        return Step(
            observations,
            games.outcomes != 0,
            games.seats.copy(),
            rewards,
            rewards[self._indices, actors],
            terminated,
            truncated,
            {index: games.final(index) for index in cut_short},
            tuple(failures),
        )
