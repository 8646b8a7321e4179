"""Reclaims removed entities. It runs only while paused, when every reference is in the state."""

from cardwright.kernel.core import Entity, clear_words
from cardwright.kernel.layout import (
    ANNEX,
    FRAME,
    GAME,
    PIN,
    RECORD,
    ROW,
    Game,
    annex,
    annex_fields,
    annex_seat,
    captured,
    forced,
    frame_event,
    frame_value,
    holder,
    kept_entities,
    kind,
    listed,
    modified,
    next_in_pile,
    pile_first,
    pins,
    reached,
    record_giver,
    record_rule,
    row_fields,
    zone,
)
from cardwright.kernel.linked import (
    CAPTURES,
    ENTITY_LIMIT,
    EVENT_VALUES,
    FIELDS,
    HOLDER_LIMIT,
    effect_entities,
    event_entities,
    field_in_annex,
    field_is_entity,
    field_offset,
    rule_effect,
)
from cardwright.kernel.lists import push
from cardwright.kernel.sight import is_real

#: Sweeping this often keeps saved states small at little cost.
SWEEP_BATCH = 32


def sweep_is_due() -> bool:
    """When room is short, what was spared is looked at again, once for each decision."""
    return Game.removed >= SWEEP_BATCH or (
        (2 * Game.live_entities > ENTITY_LIMIT or 2 * Game.annex_top > HOLDER_LIMIT * ANNEX)
        and (Game.removed != 0 or (Game.spared != 0 and Game.swept_at != Game.decisions))
    )


def reach(entity: int) -> None:
    if is_real(Entity(entity)) and not reached[entity]:
        reached[entity] = 1
        push(Entity(entity))


def reach_roots(lists_end: int) -> None:
    for entity in range(GAME, Game.entity_top, ROW):
        if zone[entity] or modified[entity]:
            reach(entity)
    reach(Game.active)
    reach(Game.decider)
    for position in range(lists_end):
        reach(listed[position])
    for position in range(Game.kept_entity_top):
        reach(kept_entities[position])
    for pin in range(0, Game.pin_top, PIN):
        if pins[pin]:
            reach(pins[pin + 1])
    for pin in range(0, Game.forced_top, PIN):
        if forced[pin]:
            reach(forced[pin + 1])
    for frame in range(0, Game.frame_top, FRAME):
        for slot in range(EVENT_VALUES):
            if event_entities[frame_event[frame]] >> slot & 1:
                reach(frame_value[frame + slot])
    for record in range(RECORD, Game.record_top, RECORD):
        reach(record_giver[record])
        for slot in range(CAPTURES):
            if effect_entities[rule_effect[record_rule[record]]] >> slot & 1:
                reach(captured[record + slot])


def sweep() -> None:
    start = Game.list_top
    clear_words(reached.address, Game.entity_top)
    reach_roots(start)
    position = start
    while position < Game.list_top:
        survivor = listed[position]
        reach(holder[survivor])
        for field in range(FIELDS):
            if field_is_entity[field] and field_in_annex[field]:
                reach(annex_fields[annex[survivor] + field_offset[field]])
            elif field_is_entity[field]:
                reach(row_fields[survivor + field_offset[field]])
        position += 1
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
