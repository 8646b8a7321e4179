"""Plays random games to learn how long each pile gets, which is how many slots it is given."""

from cardwright.kernel.chance import random_below, seed_stream
from cardwright.kernel.codes import LOOSE
from cardwright.kernel.core import export
from cardwright.kernel.environments.layout import pile_peaks
from cardwright.kernel.environments.slots import may_have_strays, push_strays
from cardwright.kernel.interface import BOT_SALT, apply_option, new_game
from cardwright.kernel.layout import GAME_ANNEX, PILE, Game, annex, bot_stream, pile_size, seats
from cardwright.kernel.linked import ZONES

SURVEYED_DECISIONS = 2000


def raise_peak(peak: int, size: int) -> None:
    if size > pile_peaks[peak]:
        pile_peaks[peak] = size


def measure_piles() -> None:
    for inside in range(LOOSE + 1, ZONES):
        raise_peak(inside, pile_size[GAME_ANNEX + inside * PILE])
        for seat in range(Game.players):
            raise_peak(ZONES + inside, pile_size[annex[seats[seat]] + inside * PILE])
    if may_have_strays():
        for seat in range(Game.players):
            start = Game.list_top
            push_strays(seat)
            raise_peak(LOOSE, Game.list_top - start)
            Game.list_top = start


@export
def survey_game(players: int, seed: int) -> int:
    new_game(players, seed, 0)
    seed_stream(bot_stream.address, BOT_SALT, seed, 0)
    while Game.option_count and Game.decisions < SURVEYED_DECISIONS:
        measure_piles()
        apply_option(random_below(bot_stream.address, Game.option_count))
    return 0
