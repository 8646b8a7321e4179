"""An information-set tree search, written with the public API alone.

cardwright simulate snakes --bot examples/bots/tree_search.py:TreeSearch --bot random --games 20
"""

import math
import random
from collections import defaultdict
from dataclasses import dataclass

from cardwright import Game, Option, View

ITERATIONS = 100
EXPLORATION = 0.7


@dataclass
class Tally:
    visits: int = 0
    wins: int = 0

    def promise(self, visits_of_all: int) -> float:
        doubt = math.sqrt(math.log(visits_of_all) / self.visits)
        return self.wins / self.visits + EXPLORATION * doubt


class TreeSearch:
    """A node is what one seat knows, so every seat in the tree decides on its own knowledge."""

    def __init__(self, seed: int = 0) -> None:
        self.generator = random.Random(seed)

    def choose(self, view: View) -> Option:
        if len(view.options) == 1:
            return view.options[0]
        tree: dict[bytes, dict[Option, Tally]] = defaultdict(dict)
        for _ in range(ITERATIONS):
            self.explore(tree, view.sample(self.generator.getrandbits(64)))
        root = tree[view.key]
        return max(view.options, key=lambda it: root.get(it, Tally()).visits)

    def explore(self, tree: dict[bytes, dict[Option, Tally]], game: Game) -> None:
        """Go down the tree until an option is new, play on at random, and credit the winners."""
        path: list[tuple[int, Tally]] = []
        while not game.over and not (path and path[-1][1].visits == 0):
            node = tree[game.view(game.player).key]
            option = self.select(node, game.options())
            path.append((game.player, node.setdefault(option, Tally())))
            game.apply(option)
        game.play_out(self.generator.getrandbits(64))
        for seat, tally in path:
            tally.visits += 1
            tally.wins += seat in game.winners

    def select(self, node: dict[Option, Tally], options: tuple[Option, ...]) -> Option:
        if untried := [it for it in options if it not in node]:
            return self.generator.choice(untried)
        visits = sum(node[it].visits for it in options)
        return max(options, key=lambda it: node[it].promise(visits))
