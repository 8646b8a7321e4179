"""A batch whose games, bots and observations all stay inside the module: one call a step."""

from typing import Any

from numpy.typing import NDArray

from cardwright.engine.errors import limit_error
from cardwright.engine.game import Game
from cardwright.engine.machine import Trapped, as_signed
from cardwright.envs.desks import Desks
from cardwright.envs.opponents import Opponents
from cardwright.envs.plan import Plan
from cardwright.envs.reports import MOST_FAILED_DEALS, FailedGame, never_asked
from cardwright.envs.variant import Halves, variant_of
from cardwright.kernel.environments import codes


class InModule:
    def __init__(self, plan: Plan, size: int, learner: int, opponents: Opponents | None) -> None:
        self._plan, self._size, self._seed = plan, size, 0
        variant = variant_of(opponents.rules if opponents else plan.rules)
        self._desks = desks = Desks(variant, plan.encoding._shape, size, with_states=True)
        self._instance = desks.instance
        plan.table.set_on(self._instance.machine, logging=plan.encoding.history > 0)
        self._instance.set("Desks", learner=learner, most_decisions=plan.max_decisions)
        if opponents and opponents.mindset:
            for seat in range(plan.players):
                opponents.mindset.seat(self._instance.machine, seat)
        self.observations, self.outcomes = desks.rooms["observation"], desks.rooms["outcomes"]
        self.seats, self.ended, self.winners = map(desks.column, ("seat", "ended", "winners"))
        self._actions = desks.column("action")

    def seed(self, index: int) -> int:
        return self._seed * 2**32 + int(self._desks.column("seed")[index]) % 2**32

    def game(self, index: int) -> Game:
        state = self._instance.machine.fetch("state_at_desk", index)
        return Game(self._plan.rules, self._plan.table.tuning, state, True)

    def final(self, index: int) -> tuple[int, Halves]:
        seat = int(self._desks.column("final_seat")[index])
        return seat, self._desks.rooms["final_observation"][index].copy()

    def deal(self, seed: int) -> list[FailedGame]:
        self._seed = seed
        self._instance.set("Desks", seed_high=as_signed(seed))
        self._desks.column("games")[:] = self.ended[:] = 0
        return [failure for index in range(self._size) for failure in self._deal(index)]

    def step(self, actions: NDArray[Any]) -> list[FailedGame]:
        self._actions[:] = actions
        failures: list[FailedGame] = []
        first = 0
        while first < self._size:
            try:
                self._call("step_desks", first)
                break
            except Trapped as trap:
                index = int(self._instance.column("Desks.current", 1)[0])
                if failure := self._recover(index, trap):
                    # If it is the next game that failed, this one ended well.
                    self.ended[index] = self.ended[index] or codes.FAILED
                    failures += [failure, *self._deal(index)]
                first = index + 1
        return failures

    def _call(self, export: str, index: int) -> None:
        if not self._instance.exports[export](index):
            raise never_asked()

    def _deal(self, index: int) -> list[FailedGame]:
        failures: list[FailedGame] = []
        while len(failures) < MOST_FAILED_DEALS:
            try:
                self._call("deal_desk", index)
            except Trapped as trap:
                if failure := self._recover(index, trap):
                    failures.append(failure)
                    continue
            return failures
        raise failures[-1].error

    def _recover(self, index: int, trap: Trapped) -> FailedGame | None:
        """If only a game that a bot imagined has passed a limit, the real one goes on."""
        error = limit_error(self._instance.machine, trap)
        while self._instance.exports["recover_bots"]():
            try:
                self._call("reach_learner", index)
                return None
            except Trapped as again:
                error = limit_error(self._instance.machine, again)
        if not self._desks.column("state")[index]:
            return FailedGame(self.seed(index), error, None, None)
        game, answer = self.game(index), self._desks.column("answer")[index]
        return FailedGame(self.seed(index), error, game, game.options()[answer].text)
