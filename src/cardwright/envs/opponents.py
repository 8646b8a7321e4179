"""The bots that a learner plays against."""

from cardwright.bots.built_in import rules_for
from cardwright.bots.matches import bots_seed
from cardwright.bots.protocol import Bot, take_turn
from cardwright.bots.specs import Spec, read_spec
from cardwright.engine.game import Game
from cardwright.envs.plan import Plan
from cardwright.kernel.environments.codes import OPPONENT_SALT

#: A bot, or what `load_bot` takes.
Opponent = Bot | str


class Opponents:
    """One sort of bot, in every seat but the learner's."""

    def __init__(self, plan: Plan, opponent: Opponent) -> None:
        self._players = plan.players
        self._bot = read_spec(opponent) if isinstance(opponent, str) else opponent
        spec = self._bot if isinstance(self._bot, Spec) else None
        if not spec and (isinstance(opponent, type) or not hasattr(opponent, "choose")):
            wanted = "a bot's name, or an object with a `choose` method"
            raise TypeError(f"`opponent` is {wanted}, not {opponent!r}")
        self._name = spec.text if spec else type(opponent).__name__
        self._built_in = spec.mindset if spec else None
        #: If the module can run it alone, it needs this, and rules with its strategy compiled in.
        self.mindset = self._built_in if spec and not spec.seconds else None
        self.rules = rules_for(plan.rules, [self._built_in] if self._built_in else [])
        if self._built_in:
            self._built_in.seat(self.rules._machine(), 0)

    def around(self, learner: int, seed: int) -> dict[int, Bot]:
        """The bots for one game. Built-in ones are seeded as they are inside the module."""
        bot = self._bot
        seats = (it for it in range(self._players) if it != learner)
        if not isinstance(bot, Spec):
            return dict.fromkeys(seats, bot)
        if self._built_in:
            return dict.fromkeys(seats, bot.make(seed ^ OPPONENT_SALT))
        return {seat: bot.make(bots_seed(seed) + seat) for seat in seats}

    def take_turn(self, game: Game, bot: Bot, seed: int) -> None:
        take_turn(game, bot, self._name, seed, trusted=self._built_in is not None)
