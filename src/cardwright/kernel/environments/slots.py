"""Puts each entity that a seat knows in a slot, by which observations and actions both name it."""

from cardwright.kernel.arithmetic import smaller
from cardwright.kernel.codes import LOOSE
from cardwright.kernel.core import Entity, clear_words, store_half
from cardwright.kernel.environments.codes import (
    FIRST_CARD,
    FIRST_PLAYER_SLOT,
    GAME_SLOT,
    NO_CARD,
    UNSEEN_CARD,
)
from cardwright.kernel.environments.layout import (
    HANDLE_MASK,
    STRAY_FEATURES,
    Shape,
    last_slot_of,
    last_slot_of_handle,
    shelf_owner,
    shelf_slots,
    shelf_start,
    shelf_zone,
    slot_occupant,
)
from cardwright.kernel.layout import (
    ANNEX,
    GAME,
    GAME_ANNEX,
    PILE,
    Game,
    annex,
    handle,
    kind,
    kind_number,
    listed,
    next_in_pile,
    pile_first,
    pile_size,
    seats,
    zone,
)
from cardwright.kernel.linked import ZONES
from cardwright.kernel.piles import container_of, push_pile
from cardwright.kernel.sight import is_player, is_real


def seat_after(seat: int, places: int) -> int:
    return seat + places - Game.players if seat + places >= Game.players else seat + places


def counted_from(seat: int, other: int) -> int:
    """How many seats after the observer's another is. Nobody's stays -1."""
    if other < 0:
        return -1
    return other - seat if other >= seat else other - seat + Game.players


def card_as_seen(entity: Entity, seat: int) -> int:
    if not entity:
        return NO_CARD
    if is_real(entity) and not handle[entity + seat]:
        return UNSEEN_CARD
    return FIRST_CARD + kind_number[kind[entity]]


def slot_holding(entity: Entity) -> int:
    """0 if it is in none, or unseen."""
    if is_real(entity) and slot_occupant[last_slot_of[entity]] == entity:
        return last_slot_of[entity]
    return 0


def slot_with_handle(name: int, seat: int) -> int:
    slot = last_slot_of_handle[name & HANDLE_MASK]
    return slot * ((name != 0) & (handle[slot_occupant[slot] + seat] == name))


def occupy(cards: int, slot: int, entity: Entity, seat: int) -> None:
    name = handle[entity + seat]
    if not name:
        store_half(cards + slot, UNSEEN_CARD)
        return
    store_half(cards + slot, FIRST_CARD + kind_number[kind[entity]])
    slot_occupant[slot] = entity
    last_slot_of[entity] = slot
    last_slot_of_handle[name & HANDLE_MASK] = slot


def fill_slots(observation: int, seat: int) -> None:
    cards = observation + Shape.cards_at - 1
    clear_words(slot_occupant.address + 1, Shape.slots)
    occupy(cards, GAME_SLOT, GAME, seat)
    for later in range(Game.players):
        occupy(cards, FIRST_PLAYER_SLOT + later, seats[seat_after(seat, later)], seat)
    for shelf in range(Shape.shelves):
        later = shelf_owner[shelf]
        block = GAME_ANNEX if later < 0 else annex[seats[seat_after(seat, later)]]
        place = block + shelf_zone[shelf] * PILE
        size = pile_size[place]
        store_half(observation + Shape.sizes_at + shelf, size)
        member = pile_first[place]
        start = shelf_start[shelf]
        for slot in range(start, start + smaller(size, shelf_slots[shelf])):
            occupy(cards, slot, member, seat)
            member = next_in_pile[member]
    if Shape.strays and may_have_strays():
        fill_stray_slots(observation, seat)


def push_strays(seat: int) -> None:
    """In the order of the seat's view, which does not look into an unseen card."""
    start = Game.list_top
    push_pile(GAME_ANNEX + LOOSE * PILE)
    position = start
    while position < Game.list_top:
        if annex[listed[position]] and handle[listed[position] + seat]:
            for inside in range(LOOSE + 1, ZONES):
                push_pile(annex[listed[position]] + inside * PILE)
        position += 1
    end = Game.list_top
    Game.list_top = start
    for position in range(start, end):
        entity = listed[position]
        owner = entity if zone[entity] == LOOSE else container_of(entity)
        if owner != GAME and not is_player(owner):
            listed[Game.list_top] = entity
            Game.list_top += 1


def may_have_strays() -> bool:
    return (
        pile_size[GAME_ANNEX + LOOSE * PILE] > Game.players + 1
        or Game.annex_top > (Game.players + 2) * ANNEX
    )


def fill_stray_slots(observation: int, seat: int) -> None:
    out = observation + Shape.strays_at
    start = Game.list_top
    push_strays(seat)
    for stray in range(Shape.strays):
        if start + stray < Game.list_top:
            entity = listed[start + stray]
            slot = FIRST_PLAYER_SLOT + Game.players + stray
            occupy(observation + Shape.cards_at - 1, slot, entity, seat)
            store_half(out + stray * STRAY_FEATURES, slot_holding(container_of(entity)))
            store_half(out + stray * STRAY_FEATURES + 1, zone[entity] - LOOSE)
    Game.list_top = start
