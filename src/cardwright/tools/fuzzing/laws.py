"""The engine's own laws, which cost too much to check in every game."""

import random
from collections.abc import Iterator

from cardwright.engine.errors import LimitError
from cardwright.engine.game import Game
from cardwright.engine.python_executor import python_executable
from cardwright.engine.rules import Rules, Table
from cardwright.tools.fuzzing.variant import Variant

#: Of a game's decisions: the most that are followed, and one in how many gets the costlier laws.
MOST_DECISIONS, _SHARE = 300, 8


class Laws:
    def __init__(self, variant: Variant) -> None:
        rules = self._rules = variant.rules
        executable = python_executable(variant.workshop.program, rules._executable.portable)
        self._reference = Rules(rules._bundle, "python", executable)

    def breach_in(self, table: Table, seed: int) -> tuple[str, list[int]] | None:
        """The first law that a random game breaks, and the options that led there."""
        generator, taken = random.Random(seed), list[int]()
        try:
            game = self._rules._start(table, seed, log=True)
            reference = self._reference._start(table, seed, log=False)
            while len(taken) < MOST_DECISIONS:
                if game != reference:
                    return "both executors give the same game, logged or not", taken
                if game.over:
                    break
                if not generator.randrange(_SHARE) or not taken:
                    for law in _broken_at(game, generator):
                        return law, taken
                taken.append(index := generator.randrange(len(game.options())))
                game.apply(game.options()[index])
                reference.apply(reference.options()[index])
        except LimitError:
            # The hunt reports these.
            pass
        return None


def _broken_at(game: Game, generator: random.Random) -> Iterator[str]:
    options, saved = game.options(), game.to_bytes()
    if len({it.text for it in options}) < len(options):
        yield "each option has a text of its own"
    restored = game.rules.restore(saved)
    if restored.options() != options:
        yield "a restored game has the same options"
    for option in generator.sample(options, min(4, len(options))):
        twin, other = game.copy(), restored.copy()
        twin.apply(option)
        other.apply(option.text)
        if twin != other:
            yield "a restored game goes on as the original does"
        if twin.decisions != game.decisions + 1:
            yield "each listed option can be taken"
    if game.to_bytes() != saved:
        yield "a copy leaves its original alone"
    seat = generator.randrange(game.players)
    view = game.view(seat)
    if view.sample(generator.getrandbits(32)).view(seat) != view:
        yield "a sample gives the view that it came from"
