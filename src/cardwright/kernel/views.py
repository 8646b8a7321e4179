"""What one seat may know, written to the buffer. Only handles leave here, never entities."""

from cardwright.kernel.codes import EVERY_SEAT, LOOSE, NOBODY, PICK_UNSEEN, UNSEEN
from cardwright.kernel.core import Entity
from cardwright.kernel.layout import (
    GAME,
    GAME_ANNEX,
    OPTION,
    PILE,
    ROW,
    Game,
    Run,
    annex,
    annex_fields,
    born,
    first_record,
    handle,
    holder,
    kind,
    kind_number,
    listed,
    next_in_pile,
    next_on_host,
    option_source,
    option_target,
    option_value,
    option_what,
    pile_first,
    pile_size,
    record_giver,
    record_rule,
    record_stamp,
    tags,
)
from cardwright.kernel.linked import (
    FIELDS,
    TAG_WORDS,
    ZONES,
    effect_is_named,
    field_in_annex,
    field_is_entity,
    field_is_private,
    field_offset,
    read_row_field,
    rule_effect,
)
from cardwright.kernel.lists import push
from cardwright.kernel.log import write
from cardwright.kernel.piles import push_pile
from cardwright.kernel.sight import is_real, onlookers, seat_of


def name_for(entity: Entity, seat: int) -> int:
    return born[entity] if seat == EVERY_SEAT else handle[entity + seat]


def write_reference(entity: Entity, seat: int) -> None:
    name = name_for(entity, seat)
    if not entity:
        write(NOBODY)
    else:
        write(UNSEEN if is_real(entity) and not name else kind_number[kind[entity]])
    write(name)


def write_options() -> None:
    for option in range(0, Run.option_top, OPTION):
        source = option_source[option]
        write(option_what[option])
        write(option_value[option])
        if option_what[option] == PICK_UNSEEN:
            source = kind[source]
        elif option_what[option] >= 0 and source == Game.decider:
            source = Entity(0)
        write_reference(source, Game.deciding_seat)
        write_reference(option_target[option], Game.deciding_seat)


def write_field(entity: Entity, field: int, seat: int) -> None:
    """Two words: a link's reference, NOBODY and a number, or UNSEEN and -1 if it is private."""
    if field_is_private[field] and seat != EVERY_SEAT and seat != seat_of(entity):
        write(UNSEEN)
        write(-1)
        return
    if field_in_annex[field]:
        value = annex_fields[annex[entity] + field_offset[field]]
    else:
        value = read_row_field(entity, field)
    if field_is_entity[field]:
        write_reference(Entity(value), seat)
    else:
        write(NOBODY)
        write(value)


def write_entity(entity: Entity, seat: int) -> None:
    """Write one known entity, and push the known ones in its piles."""
    write_reference(entity, seat)
    write(seat_of(entity))
    write(name_for(holder[entity], seat))
    # A card that is only remembered may have changed since, out of sight.
    in_sight = seat == EVERY_SEAT or onlookers(entity) >> seat & 1 != 0
    shown = entity if in_sight else kind[entity]
    for tag_word in range(TAG_WORDS):
        write(tags[shown + tag_word])
    for field in range(FIELDS):
        write_field(shown, field, seat)
    record = first_record[shown]
    stamp = 0
    while record:
        effect = rule_effect[record_rule[record]]
        if record_giver[record] and record_stamp[record] != stamp and effect_is_named[effect]:
            write(effect)
        stamp = record_stamp[record]
        record = next_on_host[record]
    write(NOBODY)
    for inside in range(LOOSE + 1, ZONES):
        place = annex[entity] + inside * PILE
        write(pile_size[place])
        member = pile_first[place]
        while member:
            write(name_for(member, seat))
            if name_for(member, seat):
                push(member)
            member = next_in_pile[member]


def write_view(seat: int) -> None:
    """The active seat, then the loose entities, the game first, then all inside their piles."""
    write(seat_of(Game.active))
    start = Game.list_top
    push_pile(GAME_ANNEX + LOOSE * PILE)
    position = start
    while position < Game.list_top:
        write_entity(listed[position], seat)
        position += 1
    Game.list_top = start


def entity_with_handle(name: int, seat: int) -> Entity:
    if name:
        for entity in range(GAME, Game.entity_top, ROW):
            if handle[entity + seat] == name:
                return Entity(entity)
    return Entity(0)
