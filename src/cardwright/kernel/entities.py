"""An entity's life: made from a kind, perhaps copied or reset, and removed."""

from cardwright.kernel.codes import GONE, TOO_MANY_ENTITIES
from cardwright.kernel.core import Entity, copy_words
from cardwright.kernel.effects import (
    copy_given,
    drop_all_records,
    drop_record,
    revive_printed,
    strip,
    wake_printed,
)
from cardwright.kernel.layout import (
    FIRST_KIND,
    GAME,
    PRINTED_WORDS,
    ROW,
    Game,
    age,
    annex,
    born,
    first_record,
    kind,
    listed,
    marks,
    modified,
    next_in_pile,
    next_on_host,
    pile,
    previous_in_pile,
    reckoning,
    record_giver,
    row_fields,
    seats,
    tags,
    zone,
)
from cardwright.kernel.limits import fail
from cardwright.kernel.linked import ROW_FIELDS, SEARCHES, TAG_WORDS, bound_fields, zone_watch
from cardwright.kernel.piles import next_age, push_with_contents, put, takes_cards, unlink
from cardwright.kernel.sight import (
    COUNTING_SEATS,
    LOT_SHIFT,
    conceal,
    count_only_by,
    is_player,
    is_real,
    lot_here,
    seat_of,
)
from cardwright.kernel.stats import list_as_modified


def make(printed: Entity, owner: Entity, entered: int, position: int, site: int) -> Entity:
    if not printed or not takes_cards(owner, entered):
        return Entity(0)
    entity = Game.free_entity
    if entity:
        Game.free_entity = next_in_pile[entity]
    else:
        entity = Entity(Game.entity_top)
        if entity == FIRST_KIND:
            fail(TOO_MANY_ENTITIES, site)
        Game.entity_top += ROW
    # Given an entity, go by its kind: its own row would bring its piles and records along.
    copy_words(kind.address + entity, kind.address + kind[printed], ROW)
    Game.live_entities += 1
    Game.births += 1
    born[entity] = Game.births
    bound_fields(entity)
    put(entity, owner, entered, position)
    reckoning[entity] = lot_here(entity) << LOT_SHIFT | COUNTING_SEATS
    return entity


def make_copy(original: Entity, owner: Entity, entered: int, position: int, site: int) -> Entity:
    entity = make(kind[original], owner, entered, position, site)
    if entity:
        take_after(entity, original)
    return entity


def become_copy(entity: Entity, original: Entity) -> None:
    if is_real(entity) and original and entity != original:
        reset(entity, original)
        take_after(entity, original)


def take_after(entity: Entity, original: Entity) -> None:
    copy_words(tags.address + entity, tags.address + original, PRINTED_WORDS)
    copy_given(original, entity)
    # The next refresh swaps the bonuses of the original's place for those of the copy's.
    if modified[original] and not modified[entity]:
        list_as_modified(entity)


def reset(entity: Entity, printed: Entity) -> None:
    """Make an entity a fresh one of a kind, where it lies."""
    if not is_real(entity) or not printed:
        return
    printed = kind[printed]
    if printed == kind[entity]:
        strip(entity, -1)
        revive_printed(entity)
    else:
        drop_all_records(entity)
        kind[entity] = printed
        age[entity] = next_age()
        wake_printed(entity, GONE, zone[entity])
        conceal(entity)
        count_only_by(entity, 0)
    copy_words(tags.address + entity, tags.address + printed, PRINTED_WORDS)
    bound_fields(entity)
    Game.changed |= ~SEARCHES | zone_watch[zone[entity]]


def recast(entity: Entity, printed: Entity) -> None:
    """Swap what is printed on an entity, and leave all that has happened to it."""
    if not is_real(entity) or not printed or kind[printed] == kind[entity]:
        return
    printed = kind[printed]
    was = kind[entity]
    record = first_record[entity]
    while record:
        record = next_on_host[record] if record_giver[record] else drop_record(record)
    kind[entity] = printed
    wake_printed(entity, GONE, zone[entity])
    conceal(entity)
    count_only_by(entity, 0)
    for offset in range(TAG_WORDS):
        gone = marks[was + offset]
        marks[entity + offset] = marks[entity + offset] & ~gone | marks[printed + offset]
        tags[entity + offset] = tags[entity + offset] & ~gone | marks[printed + offset]
    for offset in range(ROW_FIELDS):
        row_fields[entity + offset] += row_fields[printed + offset] - row_fields[was + offset]
    bound_fields(entity)
    Game.changed = -1


def remove(entity: Entity) -> None:
    """Take an entity out of the game, with its piles. It stays readable while referred to."""
    if not zone[entity] or entity == GAME or is_player(entity):
        return
    if annex[entity]:
        start = Game.list_top
        push_with_contents(entity)
        for position in range(start, Game.list_top):
            remove_alone(listed[position])
        Game.list_top = start
    else:
        remove_alone(entity)


def remove_alone(entity: Entity) -> None:
    unlink(entity)
    drop_all_records(entity)
    Game.changed |= zone_watch[zone[entity]]
    zone[entity] = GONE
    pile[entity] = 0
    next_in_pile[entity] = Entity(0)
    previous_in_pile[entity] = Entity(0)
    Game.removed += 1


def mark(entity: Entity, tag_word: int, bits: int, watch: int) -> None:
    if is_real(entity) and ~marks[entity + tag_word] & bits:
        marks[entity + tag_word] |= bits
        tags[entity + tag_word] |= bits
        Game.changed |= watch


def unmark(entity: Entity, tag_word: int, bits: int, watch: int) -> None:
    if is_real(entity) and marks[entity + tag_word] & bits:
        tags[entity + tag_word] &= ~(marks[entity + tag_word] & bits)
        marks[entity + tag_word] &= ~bits
        Game.changed |= watch


def next_player(entity: Entity) -> Entity:
    seat = seat_of(entity)
    if seat < 0:
        return Entity(0)
    return seats[seat + 1 if seat + 1 < Game.players else 0]


def previous_player(entity: Entity) -> Entity:
    seat = seat_of(entity)
    if seat < 0:
        return Entity(0)
    return seats[seat - 1 if seat else Game.players - 1]
