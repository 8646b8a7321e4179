"""The bots that a client may ask for. It names one of a fixed list, never a file or a class."""

import secrets
from typing import NamedTuple

from msgspec import Struct

from cardwright.bots.built_in import GREEDY_SAMPLES, Mindset, ModuleBot, RandomBot, SearchBot
from cardwright.bots.protocol import Bot
from cardwright.engine.options import Option
from cardwright.engine.rules import Rules
from cardwright.engine.views import View
from cardwright.kernel import codes
from cardwright.table.layouts import sentence_case

DEFAULT = "search"
#: It takes over the seat of one who concedes.
STAND_IN = "greedy"


class Mind(Struct, frozen=True):
    """A bot as plain data, which a web export's worker gets too."""

    #: "random", "greedy", "search", or one of the pack's strategies.
    bot: str
    #: The samples that it looks at; and for a search, the seconds after which fewer will do.
    budget: int = 0
    seconds: float | None = None


HINT = Mind("search", 10_000, 1.0)


class Opponent(NamedTuple):
    label: str
    mind: Mind

    @property
    def thinks(self) -> bool:
        """Whether it takes long enough to need a thread apart from the games'."""
        return self.mind.budget > 0

    def make(self, seed: int) -> Bot:
        match self.mind.bot:
            case "random":
                return RandomBot(seed)
            case "greedy":
                return ModuleBot(Mindset(codes.GREEDY_BOT, self.mind.budget), seed)
            case "search":
                return _searcher(self.mind, seed)
        return ModuleBot(Mindset(codes.FIRST_STRATEGY, strategy=self.mind.bot), seed)


def _searcher(mind: Mind, seed: int) -> SearchBot:
    return SearchBot(mind.budget, seconds=mind.seconds, seed=seed)


def offered(rules: Rules) -> dict[str, Opponent]:
    """Weakest first. The strategy `playout` is for the search's own use."""
    names = [it for it in rules._manifest.strategies if it != "playout"]
    return {
        "random": Opponent("Random", Mind("random")),
        **{name: Opponent(sentence_case(name), Mind(name)) for name in names},
        "greedy": Opponent("Greedy", Mind("greedy", GREEDY_SAMPLES)),
        "search": Opponent("Strong", Mind("search", 2000, 0.5)),
        "deep": Opponent("Strongest", Mind("search", 50_000, 2.0)),
    }


def choice(opponent: Opponent, view: View) -> str:
    """A bot's seed has nothing to do with the game's, so its play cannot tell of that."""
    return str(opponent.make(secrets.randbits(64)).choose(view))


def advice(view: View) -> list[tuple[Option, float]]:
    return [(it.option, round(it.value, 3)) for it in _searcher(HINT, 0).advise(view)]
