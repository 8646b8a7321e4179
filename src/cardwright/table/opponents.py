"""The bots that a client may ask for. It names one of a fixed list, never a file or a class."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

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
#: For a search: iterations, and the seconds after which it makes do with fewer.
_USUAL, _DEEP, _HINT = (2000, 0.5), (50_000, 2.0), (10_000, 1.0)


class Opponent(NamedTuple):
    label: str
    #: From a seed.
    make: Callable[[int], Bot]
    #: Whether it takes long enough to need a thread apart from the games'.
    thinks: bool = False


def _searcher(budget: tuple[int, float], seed: int) -> SearchBot:
    return SearchBot(budget[0], seconds=budget[1], seed=seed)


def offered(rules: Rules) -> dict[str, Opponent]:
    """Weakest first. The strategy `playout` is for the search's own use."""
    strategies = {
        name: Opponent(
            sentence_case(name), partial(ModuleBot, Mindset(codes.FIRST_STRATEGY, strategy=name))
        )
        for name in rules._manifest.strategies
        if name != "playout"
    }
    greedy = partial(ModuleBot, Mindset(codes.GREEDY_BOT, GREEDY_SAMPLES))
    return {
        "random": Opponent("Random", RandomBot),
        **strategies,
        "greedy": Opponent("Greedy", greedy, thinks=True),
        "search": Opponent("Strong", partial(_searcher, _USUAL), thinks=True),
        "deep": Opponent("Strongest", partial(_searcher, _DEEP), thinks=True),
    }


def choice(opponent: Opponent, view: View) -> str:
    """A bot's seed has nothing to do with the game's, so its play cannot tell of that."""
    return str(opponent.make(secrets.randbits(64)).choose(view))


def advice(view: View) -> list[tuple[Option, float]]:
    return [(it.option, round(it.value, 3)) for it in _searcher(_HINT, 0).advise(view)]
