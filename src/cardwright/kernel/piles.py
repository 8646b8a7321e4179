"""Piles: doubly linked lists, whose first entity is the top."""

from cardwright.kernel.chance import random_below
from cardwright.kernel.changes import look, notice
from cardwright.kernel.codes import AT_THE_END, GONE, INSIDE_ITSELF, LOOSE, TOO_MANY_HOLDERS
from cardwright.kernel.core import Entity, clear_words
from cardwright.kernel.effects import wake_printed
from cardwright.kernel.layout import (
    ANNEX,
    GAME,
    GAME_ANNEX,
    PILE,
    Game,
    Run,
    age,
    annex,
    annex_owner,
    annex_seat,
    holder,
    kind,
    kind_zones,
    listed,
    next_in_pile,
    pile,
    pile_first,
    pile_last,
    pile_size,
    previous_in_pile,
    zone,
)
from cardwright.kernel.limits import fail, spend
from cardwright.kernel.linked import HOLDER_LIMIT, SHARED_ZONES, ZONES, zone_watch
from cardwright.kernel.lists import push
from cardwright.kernel.sight import conceal, is_player, is_real, onlookers, show


def annex_of(owner: Entity) -> int:
    return annex[owner] if annex[owner] else new_annex(owner)


def new_annex(owner: Entity) -> int:
    block = Game.free_annex
    if block:
        Game.free_annex = annex_seat[block]
    else:
        block = Game.annex_top
        if block > HOLDER_LIMIT * ANNEX:
            fail(TOO_MANY_HOLDERS, Run.statement)
        Game.annex_top += ANNEX
    clear_words(pile_first.address + block, ANNEX)
    annex_owner[block] = owner
    annex[owner] = block
    return block


def pile_of(owner: Entity, named: int) -> int:
    return (GAME_ANNEX if SHARED_ZONES >> named & 1 else annex[owner]) + named * PILE


def unlink(entity: Entity) -> None:
    place = pile[entity]
    earlier = previous_in_pile[entity]
    later = next_in_pile[entity]
    if earlier:
        next_in_pile[earlier] = later
    else:
        pile_first[place] = later
    if later:
        previous_in_pile[later] = earlier
    else:
        pile_last[place] = earlier
    pile_size[place] -= 1


def link(entity: Entity, place: int, position: int) -> None:
    later = Entity(0)
    earlier = pile_last[place]
    if position < pile_size[place]:
        later = pile_first[place]
        for _ in range(position):
            later = next_in_pile[later]
        earlier = previous_in_pile[later]
    next_in_pile[entity] = later
    previous_in_pile[entity] = earlier
    if earlier:
        next_in_pile[earlier] = entity
    else:
        pile_first[place] = entity
    if later:
        previous_in_pile[later] = entity
    else:
        pile_last[place] = entity
    pile_size[place] += 1
    pile[entity] = place


def takes_cards(owner: Entity, entered: int) -> bool:
    """A removed entity's piles went with it: the sweep may give their annex to another."""
    return zone[owner] != GONE or owner == GAME or (is_real(owner) and is_shared(entered))


def is_shared(named: int) -> bool:
    return SHARED_ZONES >> named & 1 != 0


def move(entity: Entity, owner: Entity, entered: int, position: int) -> None:
    """Nobody, printed cards and what has been removed are all in no zone, and stay there."""
    if zone[entity] != GONE and takes_cards(owner, entered):
        put(entity, owner, entered, position)


def put(entity: Entity, owner: Entity, entered: int, position: int) -> None:
    shared = SHARED_ZONES >> entered & 1
    if entered != LOOSE and (annex[entity] or entity == owner):
        if entity == GAME or is_player(entity):
            return
        refuse_if_inside(GAME if shared else owner, entity)
    left = zone[entity]
    if left:
        unlink(entity)
    block = GAME_ANNEX if shared else annex_of(owner)
    if block == GAME_ANNEX:
        Game.own_zones |= 1 << entered
    link(entity, block + entered * PILE, position)
    zone[entity] = entered
    # In a pile that all share, a card stays its player's.
    if entered == LOOSE:
        holder[entity] = entity
    elif not shared or left <= LOOSE:
        holder[entity] = holder[owner]
    if annex[entity] and entity != GAME:
        adopt_contents(entity)
    Game.changed |= zone_watch[left] | zone_watch[entered]
    show(entity, onlookers(entity))
    if left != entered:
        age[entity] = next_age()
        if kind_zones[kind[entity]] & (1 << left | 1 << entered):
            wake_printed(entity, left, entered)


def next_age() -> int:
    Game.moves += 1
    return Game.moves


def container_of(entity: Entity) -> Entity:
    """The entity in whose pile this one lies."""
    if zone[entity] <= LOOSE:
        return Entity(0)
    return annex_owner[pile[entity] - zone[entity] * PILE]


def first_owner_of(zones: int) -> Entity:
    """The loose entities in turn own all piles. The game is first, and seldom has these."""
    spend(pile_size[GAME_ANNEX + LOOSE * PILE], 0)
    return GAME if Game.own_zones & zones else next_in_pile[GAME]


def spend_on_pile(place: int) -> None:
    spend(pile_size[place], 0)


def spend_on_owners_pile(place: int) -> None:
    """For a walk that began with `first_owner_of`."""
    spend_on_pile(place)


def is_in_pile(entity: Entity, place: int) -> bool:
    return pile[entity] == place


def lies_in(entity: Entity, zones: int) -> bool:
    """A selector with no `in` does not look inside cards that are themselves in a pile."""
    return zones >> zone[entity] & 1 != 0 and zone[container_of(entity)] <= LOOSE


def refuse_if_inside(inner: Entity, outer: Entity) -> None:
    while inner:
        if inner == outer:
            fail(INSIDE_ITSELF, Run.statement)
        inner = container_of(inner)


def push_pile(place: int) -> None:
    spend_on_pile(place)
    member = pile_first[place]
    while member:
        push(member)
        member = next_in_pile[member]


def push_with_contents(entity: Entity) -> None:
    """Push an entity and all that lies in its piles, to any depth."""
    position = Game.list_top
    push(entity)
    push_contents(position)


def push_contents(position: int) -> None:
    """Push all that lies in the piles of the top list's members, and in theirs in turn."""
    while position < Game.list_top:
        if annex[listed[position]]:
            for inside in range(LOOSE + 1, ZONES):
                push_pile(annex[listed[position]] + inside * PILE)
        position += 1


def adopt_contents(entity: Entity) -> None:
    start = Game.list_top
    push_with_contents(entity)
    for position in range(start + 1, Game.list_top):
        holder[listed[position]] = holder[entity]
        show(listed[position], onlookers(listed[position]))
    Game.list_top = start
    Game.changed = -1


def position_of(entity: Entity) -> int:
    position = 0
    while previous_in_pile[entity]:
        entity = previous_in_pile[entity]
        position += 1
    return position


def move_top(count: int, origin: int, owner: Entity, entered: int, site: int) -> None:
    for _ in range(count if count < pile_size[origin] else pile_size[origin]):
        spend(1, site)
        move(pile_first[origin], owner, entered, AT_THE_END)
        notice()


def shuffle(owner: Entity, shuffled: int, stream: int) -> None:
    place = pile_of(owner, shuffled)
    if not pile_size[place]:
        return
    start = Game.list_top
    push_pile(place)
    clear_words(pile_first.address + place, PILE)
    end = Game.list_top
    for position in range(start, end):
        chosen = position + random_below(stream, end - position)
        member = listed[chosen]
        listed[chosen] = listed[position]
        link(member, place, AT_THE_END)
        conceal(member)
    Game.list_top = start
    Game.changed |= zone_watch[shuffled]
    if Run.watching:
        look(annex_owner[place - shuffled * PILE], shuffled, False)
