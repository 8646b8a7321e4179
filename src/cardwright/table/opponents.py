"""The bots that a client may ask for. It names one of a fixed list, never a file or a class."""

import secrets
from typing import NamedTuple

from cardwright.bots.built_in import RandomBot
from cardwright.engine.options import Option
from cardwright.engine.rules import Rules
from cardwright.engine.views import View

DEFAULT = "random"
#: It takes over the seat of one who concedes.
STAND_IN = "random"


class Opponent(NamedTuple):
    label: str
    spec: str
    #: Whether it takes long enough to need a thread apart from the games'.
    thinks: bool = False


def offered(rules: Rules) -> dict[str, Opponent]:
    return {"random": Opponent("Random", "random")}


def choice(opponent: Opponent, view: View) -> Option:
    return RandomBot(secrets.randbits(31)).choose(view)


def advice(view: View) -> list[tuple[Option, float | None]]:
    return [(RandomBot(secrets.randbits(31)).choose(view), None)]
