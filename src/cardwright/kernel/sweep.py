"""Reclaims removed entities. It runs only while paused, when every reference is in the state."""

from cardwright.kernel.core import Entity, clear_words
from cardwright.kernel.layout import (
    ANNEX,
    GAME,
    ROW,
    Game,
    annex,
    annex_seat,
    kind,
    modified,
    next_in_pile,
    pile_first,
    reached,
    seen_by,
    zone,
)
from cardwright.kernel.linked import ENTITY_LIMIT, HOLDER_LIMIT
from cardwright.kernel.references import REACHING, reach_onward, visit_roots, visited
from cardwright.kernel.sight import every_seat

#: Sweeping this often keeps saved states small at little cost.
SWEEP_BATCH = 32


def sweep_is_due() -> bool:
    """When room is short, what was spared is looked at again, once for each decision."""
    return Game.removed >= SWEEP_BATCH or (
        (2 * Game.live_entities > ENTITY_LIMIT or 2 * Game.annex_top > HOLDER_LIMIT * ANNEX)
        and (Game.removed != 0 or (Game.spared != 0 and Game.swept_at != Game.decisions))
    )


def is_face_down(entity: int) -> bool:
    """A card that was removed unseen stays while there is room: its absence would name it."""
    return (
        kind[entity] != 0
        and seen_by[entity] != every_seat()
        and 2 * Game.live_entities <= ENTITY_LIMIT
    )


def sweep() -> None:
    start = Game.list_top
    clear_words(reached.address, Game.entity_top)
    for entity in range(GAME, Game.entity_top, ROW):
        if zone[entity] or modified[entity] or is_face_down(entity):
            visited(entity, REACHING)
    visit_roots(start, REACHING)
    reach_onward(start)
    Game.list_top = start
    Game.spared = 0
    for entity in range(GAME, Game.entity_top, ROW):
        if kind[entity] and not reached[entity]:
            reclaim(Entity(entity))
        elif kind[entity] and not zone[entity]:
            Game.spared += 1
    Game.removed = 0
    Game.swept_at = Game.decisions


def reclaim(entity: Entity) -> None:
    block = annex[entity]
    if block:
        clear_words(pile_first.address + block, ANNEX)
        annex_seat[block] = Game.free_annex
        Game.free_annex = block
    clear_words(kind.address + entity, ROW)
    next_in_pile[entity] = Game.free_entity
    Game.free_entity = entity
    Game.live_entities -= 1
