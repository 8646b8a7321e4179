"""Which cards have been within a deciding player's reach, and which of those were ever legal."""

from cardwright.kernel.actions import printed_ability_works
from cardwright.kernel.codes import LOOSE, NO_TARGET
from cardwright.kernel.core import Entity, copy_words, export
from cardwright.kernel.fuzzing.layout import (
    REACH,
    Hunt,
    reach_first_game,
    reach_games,
    reach_last_game,
    reach_reasons,
    reach_was_legal,
)
from cardwright.kernel.fuzzing.linked import REACH_ZONES
from cardwright.kernel.layout import (
    OPTION,
    Game,
    Run,
    buffer,
    kind,
    kind_abilities,
    kind_number,
    next_in_pile,
    option_source,
    pile_first,
    zone,
)
from cardwright.kernel.linked import REFUSAL, ZONES, lists
from cardwright.kernel.log import write
from cardwright.kernel.piles import pile_of


def reach_of(card: Entity) -> int:
    return (kind_number[kind[card]] * ZONES + zone[card]) * REACH


def note_legal(card: Entity) -> None:
    if Hunt.is_on:
        reach_was_legal[reach_of(card)] = 1


def note_reach() -> None:
    for option in range(0, Game.option_count * OPTION, OPTION):
        note_legal(option_source[option])
    for inside in range(LOOSE + 1, ZONES):
        if REACH_ZONES >> inside & 1:
            card = pile_first[pile_of(Game.decider, inside)]
            while card:
                if not reach_was_legal[reach_of(card)]:
                    note_refusals(card, reach_of(card))
                card = next_in_pile[card]


def note_refusals(card: Entity, slot: int) -> None:
    reach_games[slot] += reach_last_game[slot] != Hunt.game + 1
    reach_last_game[slot] = Hunt.game + 1
    if not reach_first_game[slot] or reach_first_game[slot] > Hunt.game:
        reach_first_game[slot] = Hunt.game + 1
    entry = kind_abilities[kind[card]]
    while lists[entry]:
        if printed_ability_works(lists[entry] - 1, card):
            reason = REFUSAL[lists[entry] - 1](Game.decider, card)
            reason = reason if reason else NO_TARGET
            reach_reasons[slot + (reason >> 5)] |= 1 << (reason & 31)
        entry += 1


@export
def reach_report(printed: int) -> int:
    """Of one kind, each zone that it has been met in, and then that row."""
    Run.buffer_top = 0
    for inside in range(ZONES):
        slot = (printed * ZONES + inside) * REACH
        if reach_was_legal[slot] or reach_games[slot]:
            write(inside)
            copy_words(buffer.address + Run.buffer_top, reach_was_legal.address + slot, REACH)
            Run.buffer_top += REACH
    return Run.buffer_top
