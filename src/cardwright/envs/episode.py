"""One game, played from Python an action at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from cardwright.engine.errors import LimitError
from cardwright.envs.desks import Sight
from cardwright.envs.encoding import Mask
from cardwright.envs.opponents import Opponents
from cardwright.envs.plan import Plan
from cardwright.envs.reports import MOST_FAILED_DEALS, FailedGame, never_asked
from cardwright.envs.variant import Halves
from cardwright.kernel.environments.codes import DEAL_LIMIT, MORE_STEPS, SELF_PLAY


class Episode:
    """Any `opponents` play the other seats. One that fails as it is dealt has no game."""

    def __init__(
        self, plan: Plan, seed: int, learner: int = SELF_PLAY, opponents: Opponents | None = None
    ) -> None:
        self.plan, self.seed, self.learner, self._opponents = plan, seed, learner, opponents
        self._bots = opponents.around(learner, seed) if opponents else {}
        self.failure: FailedGame | None = None
        self._taken: list[int] = []
        self._seen: dict[int, tuple[Halves, Halves]] = {}
        try:
            self.game = plan.new_game(seed)
            self._play_bots()
        except LimitError as error:
            self.failure = FailedGame(seed, error, None, None)

    @property
    def terminated(self) -> bool:
        return self.game.over

    @property
    def truncated(self) -> bool:
        too_long = self.game.decisions >= self.plan.max_decisions
        return not self.game.over and (too_long or self.failure is not None)

    @property
    def ended(self) -> bool:
        return self.terminated or self.truncated

    def reward(self, seat: int) -> float:
        winners = self.game.winners
        is_decided = winners or (self.game.over and self.game.players == 1)
        return 0.0 if not is_decided else 1.0 if seat in winners else -1.0

    def observe(self, seat: int) -> tuple[Halves, Mask]:
        observation, outcomes = self._look(seat)
        return observation.copy(), outcomes != 0

    def checked(self, action: Any) -> int:
        return self.plan.encoding._checked(action, self._look(self.game.player)[1])

    def step(self, action: int) -> None:
        """Take an action that has been `checked`. If a bot raises an error, nothing changes."""
        outcome = int(self._look(self.game.player)[1][action])
        if outcome == MORE_STEPS:
            self._taken.append(action)
        else:
            before, option = self.game.copy(), self.game.options()[outcome - 1]
            try:
                self.game.apply(option)
                self._play_bots()
            except LimitError as error:
                self.game, self.failure = before, FailedGame(self.seed, error, before, option.text)
            except BaseException:
                self.game = before
                raise
            self._taken = []
        self._seen = {}

    def _play_bots(self) -> None:
        while self._opponents and not self.ended and self.game.player != self.learner:
            self._opponents.take_turn(self.game, self._bots[self.game.player], self.seed)

    def _look(self, seat: int) -> tuple[Halves, Halves]:
        if seat not in self._seen:
            self._seen[seat] = self.plan.encoding._look(Sight.of(self.game, seat), self._taken)
        return self._seen[seat]

    def picture(self, seat: int) -> str:
        """The seat's view, and what it may do, as text."""
        view, actions = self.game.view(seat), self.plan.encoding.actions
        lines = [f"{self.game!r}, as seat {seat} sees it"]
        for owner in (view.game, *view.players):
            numbers = ", ".join(f"{name} {value}" for name, value in owner.fields.items() if value)
            lines.append(f"{owner}: {numbers}" if numbers else f"{owner}")
            for name, pile in owner.piles.items():
                shown = [str(card) for card in pile if card]
                shown += [f"{len(pile) - len(shown)} unseen"] * (len(shown) < len(pile))
                lines += [f"  {name}: {', '.join(shown)}"] * bool(pile)
        if seat == self.game.player and not self.ended:
            lines.append(" ".join([view.prompt or "To do:", *(actions[it] for it in self._taken)]))
            lines += (f"  {it}: {actions[it]}" for it in np.flatnonzero(self._look(seat)[1]))
        return "\n".join(lines)


def seeds_from(first: int | None, generator: np.random.Generator) -> Iterator[int]:
    if first is not None:
        yield int(first)
    while True:
        yield int(generator.integers(2**63))


def first_playable(deals: Iterable[Episode]) -> tuple[Episode, tuple[FailedGame, ...]]:
    """Pass over games that end, or fail, before a learner has anything to decide."""
    failures: list[FailedGame] = []
    for episode in islice(deals, DEAL_LIMIT):
        if episode.failure:
            failures.append(episode.failure)
            if len(failures) == MOST_FAILED_DEALS:
                raise episode.failure.error
        elif not episode.ended:
            return episode, tuple(failures)
    raise never_asked()
