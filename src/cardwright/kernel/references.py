"""Every place in a paused state that refers to an entity, apart from the links of piles."""

from cardwright.kernel.core import Entity, cold
from cardwright.kernel.layout import (
    FRAME,
    PIN,
    SECRET,
    Game,
    annex,
    annex_fields,
    captured,
    first_record,
    forced,
    frame_event,
    frame_value,
    holder,
    kept_entities,
    listed,
    next_on_host,
    pins,
    reached,
    record_giver,
    record_rule,
    row_fields,
    secret_is_entity,
    secret_value,
)
from cardwright.kernel.linked import (
    CAPTURES,
    EVENT_VALUES,
    FIELDS,
    effect_entities,
    event_entities,
    field_in_annex,
    field_is_entity,
    field_offset,
    rule_effect,
)
from cardwright.kernel.lists import push
from cardwright.kernel.sight import is_real

# What a visit does: push an entity the first time that it is met, or swap it for its `reached`.
REACHING = 0
RENAMING = 1


@cold
def visited(entity: int, purpose: int) -> Entity:
    if not is_real(Entity(entity)):
        return Entity(entity)
    if purpose == RENAMING:
        return Entity(reached[entity])
    if not reached[entity]:
        reached[entity] = 1
        push(Entity(entity))
    return Entity(entity)


def visit_roots(lists_end: int, purpose: int) -> None:
    Game.active = visited(Game.active, purpose)
    Game.decider = visited(Game.decider, purpose)
    for position in range(lists_end):
        listed[position] = visited(listed[position], purpose)
    for position in range(Game.kept_entity_top):
        kept_entities[position] = visited(kept_entities[position], purpose)
    for pin in range(0, Game.pin_top, PIN):
        if pins[pin]:
            pins[pin + 1] = visited(pins[pin + 1], purpose)
    for pin in range(0, Game.forced_top, PIN):
        if forced[pin]:
            forced[pin + 1] = visited(forced[pin + 1], purpose)
    for secret in range(0, Game.secret_top, SECRET):
        if secret_is_entity[secret]:
            secret_value[secret] = visited(secret_value[secret], purpose)
    for frame in range(0, Game.frame_top, FRAME):
        for slot in range(EVENT_VALUES):
            if event_entities[frame_event[frame]] >> slot & 1:
                frame_value[frame + slot] = visited(frame_value[frame + slot], purpose)


def visit_links_of(entity: Entity, purpose: int) -> None:
    holder[entity] = visited(holder[entity], purpose)
    for field in range(FIELDS):
        if field_is_entity[field] and not field_in_annex[field]:
            place = entity + field_offset[field]
            row_fields[place] = visited(row_fields[place], purpose)
        elif field_is_entity[field] and annex[entity]:
            place = annex[entity] + field_offset[field]
            annex_fields[place] = visited(annex_fields[place], purpose)
    record = first_record[entity]
    while record:
        record_giver[record] = visited(record_giver[record], purpose)
        for slot in range(CAPTURES):
            if effect_entities[rule_effect[record_rule[record]]] >> slot & 1:
                captured[record + slot] = visited(captured[record + slot], purpose)
        record = next_on_host[record]


def reach_onward(start: int) -> None:
    """Reach all that the entities of the top list lead to."""
    position = start
    while position < Game.list_top:
        visit_links_of(listed[position], REACHING)
        position += 1
