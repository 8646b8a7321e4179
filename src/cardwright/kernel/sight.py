"""Who has seen what. A seat knows an entity exactly while it has a handle for it.

A seat that does not know a card may still *count* on it: it knows that a card of that kind is
somewhere among the unseen ones of a *lot*, which is one player's, or the game's.
"""

from cardwright.kernel.core import Entity, below
from cardwright.kernel.layout import (
    FIRST_KIND,
    Game,
    annex,
    annex_seat,
    handle,
    holder,
    last_handle,
    reckoning,
    seen_by,
    zone,
)
from cardwright.kernel.linked import HIDDEN_ZONES, PRIVATE_ZONES, SHARED_ZONES

LOT_SHIFT = 8
COUNTING_SEATS = 255


def is_real(entity: Entity) -> bool:
    """Neither nobody nor a printed card, both of which can be read but never changed."""
    return below(entity - 1, FIRST_KIND - 1)


def seat_of(entity: Entity) -> int:
    """The seat of the player who holds the entity, or -1."""
    return annex_seat[annex[holder[entity]]] - 1


def is_player(entity: Entity) -> bool:
    return annex_seat[annex[entity]] != 0


def seat_bit(entity: Entity) -> int:
    return 1 << annex_seat[annex[holder[entity]]] >> 1


def every_seat() -> int:
    return (1 << Game.players) - 1


def onlookers(entity: Entity) -> int:
    """The seats that see the entity by virtue of where it is."""
    if HIDDEN_ZONES >> zone[entity] & 1:
        return 0
    if PRIVATE_ZONES >> zone[entity] & 1:
        return seat_bit(entity)
    return every_seat()


def show(entity: Entity, viewers: int) -> None:
    if viewers & ~seen_by[entity] and is_real(entity):
        issue_handles(entity, viewers & ~seen_by[entity])


def issue_handles(entity: Entity, viewers: int) -> None:
    seen_by[entity] |= viewers
    for seat in range(Game.players):
        if viewers >> seat & 1:
            last_handle[seat] += 1
            handle[entity + seat] = last_handle[seat]


def lot_here(entity: Entity) -> int:
    return 0 if SHARED_ZONES >> zone[entity] & 1 else annex_seat[annex[holder[entity]]]


def count_only_by(entity: Entity, counting: int) -> None:
    """For a card whose making not every seat could follow."""
    if is_real(entity):
        reckoning[entity] &= counting | ~COUNTING_SEATS


def count_as_anyones(entity: Entity) -> None:
    """For a card whose holder not every seat could tell: it joins the game's lot."""
    if is_real(entity):
        reckoning[entity] &= COUNTING_SEATS


def conceal(entity: Entity) -> None:
    """Retire the handles of those who only remembered the entity. They still count on it."""
    if not is_real(entity):
        return
    lot = reckoning[entity] >> LOT_SHIFT
    here = lot_here(entity)
    if lot != here and seen_by[entity] == every_seat():
        reckoning[entity] = here << LOT_SHIFT
    elif lot != here:
        Game.mingled |= 1 << lot | 1 << here
    forgetting = seen_by[entity] & ~onlookers(entity)
    if forgetting:
        reckoning[entity] |= forgetting
        seen_by[entity] ^= forgetting
        for seat in range(Game.players):
            if forgetting >> seat & 1:
                handle[entity + seat] = 0


def sees(viewer: Entity, entity: Entity) -> bool:
    return seen_by[entity] & seat_bit(viewer) != 0
