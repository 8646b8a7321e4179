"""Groups that have been written out, on one stack. A list is its start and its end."""

from cardwright.kernel.chance import random_position
from cardwright.kernel.codes import TOO_MUCH_PENDING
from cardwright.kernel.core import Entity
from cardwright.kernel.layout import LIST_LIMIT, Game, listed, sort_keys
from cardwright.kernel.limits import fail, spend


def push(entity: Entity) -> None:
    top = Game.list_top
    if top == LIST_LIMIT:
        fail(TOO_MUCH_PENDING, 0)
    listed[top] = entity
    Game.list_top = top + 1


def is_listed(entity: Entity, start: int, end: int) -> int:
    spend(end - start, 0)
    for position in range(start, end):
        if listed[position] == entity:
            return 1
    return 0


def drop_between(start: int, end: int) -> None:
    """Take out a stretch, and slide down whatever was pushed after it."""
    for position in range(end, Game.list_top):
        listed[position - end + start] = listed[position]
    Game.list_top -= end - start


def drop_repeats(start: int, end: int) -> None:
    """Of what was pushed after a list, drop the members that the list has already."""
    kept = end
    for position in range(end, Game.list_top):
        if not is_listed(listed[position], start, end):
            listed[kept] = listed[position]
            kept += 1
    Game.list_top = kept


def keep_first(start: int, count: int) -> None:
    if count < Game.list_top - start:
        Game.list_top = start + count if count > 0 else start


def keep_last(start: int, count: int) -> None:
    if count < Game.list_top - start:
        drop_between(start, Game.list_top - count if count > 0 else Game.list_top)


def keep_random(start: int, count: int, stream: int, site: int) -> None:
    end = Game.list_top
    keep_first(start, count)
    for position in range(start, Game.list_top):
        chosen = random_position(stream, position, end, site)
        displaced = listed[position]
        listed[position] = listed[chosen]
        listed[chosen] = displaced


def bring_forward(position: int, to: int) -> None:
    """Move one member back to an earlier position, keeping the order of the others."""
    moved = listed[position]
    while position > to:
        listed[position] = listed[position - 1]
        position -= 1
    listed[to] = moved


def sort_by_keys(start: int, end: int, site: int) -> None:
    """A stable insertion sort: the lists of a card game are short, and often in order."""
    for unsorted in range(start + 1, end):
        key = sort_keys[unsorted]
        position = unsorted
        while position > start and sort_keys[position - 1] > key:
            sort_keys[position] = sort_keys[position - 1]
            position -= 1
        sort_keys[position] = key
        bring_forward(unsorted, position)
        spend(1 + (unsorted - position >> 4), site)


def keep_ties(start: int, end: int) -> None:
    """Of a list that has just been sorted, those whose key is the first one's."""
    kept = start
    while kept < end and sort_keys[kept] == sort_keys[start]:
        kept += 1
    Game.list_top = kept
