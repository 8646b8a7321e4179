"""Players that are programs. A bot is handed a view, never the game."""

import random

from cardwright.engine.options import Option
from cardwright.engine.views import View


class RandomBot:
    """Picks uniformly among the options."""

    def __init__(self, seed: int | None = None) -> None:
        self._generator = random.Random(seed)

    def choose(self, view: View) -> Option:
        if not view.options:
            raise ValueError(f"seat {view.seat} has nothing to decide")
        return self._generator.choice(view.options)
