"""Holding a deck list to the rules for building decks."""

from cardwright.kernel.codes import AT_THE_END, NOBODY
from cardwright.kernel.core import Entity
from cardwright.kernel.entities import make
from cardwright.kernel.layout import Game, buffer, deck_sizes, kind, kind_number, listed, seats
from cardwright.kernel.limits import spend
from cardwright.kernel.linked import apply_deck_rules
from cardwright.kernel.lists import push
from cardwright.kernel.log import write
from cardwright.kernel.states import kind_numbered, set_the_table


def write_deck_faults(picked: int, cards: int) -> None:
    """One player sits with the headings' cards. The rest stay kinds, so need no room in a state."""
    size = deck_sizes[0]
    deck_sizes[0] = 0
    set_the_table(1, 0, 0)
    deck_sizes[0] = size
    for card in range(picked):
        make(kind_numbered(buffer[2 * card]), seats[0], buffer[2 * card + 1], AT_THE_END, 0)
    start = Game.list_top
    for card in range(picked, cards):
        push(kind_numbered(buffer[2 * card]))
    apply_deck_rules(seats[0], start, Game.list_top)


def copies_from(position: int, start: int, end: int) -> int:
    """How often a list has this member; 0 if it has it earlier, so that each counts once."""
    for back in range(1, position - start + 1):
        if listed[position - back] == listed[position]:
            return 0
    copies = 0
    for later in range(position, end):
        copies += listed[later] == listed[position]
    return copies


def write_fault_number(value: int) -> None:
    # The limit on steps is what keeps the faults within the buffer.
    spend(1, 0)
    write(value)


def write_fault_card(card: Entity) -> None:
    write_fault_number(kind_number[kind[card]] if card else NOBODY)
