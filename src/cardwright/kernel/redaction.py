"""Turns a state into all that one seat knows of it, and no more.

Cards out of sight are as printed, with no rules in force, and the unseen ones lie in catalogue
order within their lots. So two states that the seat cannot tell apart come to the same words.
"""

from cardwright.kernel.codes import BLINDLY, OF_SECRET_KINDS
from cardwright.kernel.core import Entity, clear_words, copy_words
from cardwright.kernel.decisions import is_unseen
from cardwright.kernel.effects import drop_all_records, drop_record
from cardwright.kernel.layout import (
    FIRST_KIND,
    GAME,
    PRINTED_WORDS,
    REACTION,
    ROW,
    Game,
    age,
    annex,
    annex_fields,
    first_record,
    kind,
    listed,
    memory,
    modified,
    modified_entities,
    next_on_host,
    reaction_record,
    reaction_stamp,
    reckoning,
    record_giver,
    record_rule,
    record_stamp,
    row_fields,
    seen_by,
    sort_keys,
    streams,
    tags,
)
from cardwright.kernel.linked import (
    FIELDS,
    STREAMS,
    field_in_annex,
    field_is_private,
    field_is_stored,
    field_offset,
    rule_is_private,
)
from cardwright.kernel.lists import push, sort_by_keys
from cardwright.kernel.renumbering import renumber_entities, renumber_records
from cardwright.kernel.secrets import lose_secrets
from cardwright.kernel.sight import (
    COUNTING_SEATS,
    LOT_SHIFT,
    every_seat,
    lot_here,
    onlookers,
    seat_of,
)
from cardwright.kernel.sweep import sweep

#: Stands for the kind of a card that the seat can only guess at.
UNKNOWN_KIND = Entity(FIRST_KIND)
#: The lot of all those that have been mingled.
MINGLED_LOT = 9

#: Laid out like the rows: whether the decision at hand tells the seat an unseen card's kind.
is_told = memory.numbers(FIRST_KIND)


def redact(seat: int) -> None:
    lose_secrets(seat)
    Game.forced_top = 0
    clear_words(streams.address, 4 * STREAMS)
    if Game.deciding_seat != seat:
        forget_candidates()
    for entity in range(GAME, Game.entity_top, ROW):
        if kind[entity] and is_out_of_sight(Entity(entity), seat):
            restore_print(Entity(entity))
        if kind[entity] and seat_of(Entity(entity)) != seat:
            blank_private_fields(Entity(entity))
    drop_unmodified()
    for reaction in range(0, Game.reaction_top, REACTION):
        if record_stamp[reaction_record[reaction]] != reaction_stamp[reaction]:
            reaction_record[reaction] = 0
            reaction_stamp[reaction] = -1
    sweep()
    renumber_entities(seat)
    renumber_records()
    sort_lots(seat)
    Game.changed = -1
    Game.watched = -1


def is_out_of_sight(entity: Entity, seat: int) -> bool:
    return (seen_by[entity] & onlookers(entity)) >> seat & 1 == 0


def forget_candidates() -> None:
    """What another seat is choosing among would tell what it holds."""
    Game.option_count = 0
    if Game.choice and Game.choice_manner & OF_SECRET_KINDS:
        for position in range(Game.choice - 1, Game.list_top):
            listed[position] = UNKNOWN_KIND
    elif Game.choice:
        Game.list_top = Game.choice - 1


def restore_print(entity: Entity) -> None:
    if first_record[entity]:
        drop_all_records(entity)
    copy_words(tags.address + entity, tags.address + kind[entity], PRINTED_WORDS)
    modified[entity] = 0
    age[entity] = 0


def blank_private_fields(entity: Entity) -> None:
    record = first_record[entity]
    while record:
        is_secret = record_giver[record] != 0 and rule_is_private[record_rule[record]] != 0
        record = drop_record(record) if is_secret else next_on_host[record]
    for field in range(FIELDS):
        if not field_is_private[field]:
            continue
        offset = field_offset[field]
        if field_in_annex[field] and annex[entity]:
            annex_fields[annex[entity] + offset] = 0
        elif field_is_stored[field] and not field_in_annex[field]:
            row_fields[entity + offset] = row_fields[kind[entity] + offset]


def drop_unmodified() -> None:
    kept = 0
    for position in range(Game.modified_top):
        if modified[modified_entities[position]]:
            modified_entities[kept] = modified_entities[position]
            kept += 1
    Game.modified_top = kept


def push_unknown_cards(seat: int) -> None:
    """Push the cards whose kinds the seat does not know, lot by lot, in the order of their rows."""
    clear_words(is_told.address, Game.entity_top)
    if Game.choice and Game.deciding_seat == seat and not Game.choice_manner & BLINDLY:
        for position in range(Game.choice - 1, Game.list_top):
            if is_unseen(listed[position], seat):
                is_told[listed[position]] = 1
    start = Game.list_top
    for entity in range(GAME, Game.entity_top, ROW):
        if is_unseen(Entity(entity), seat) and not is_told[entity]:
            sort_keys[Game.list_top] = lot_of(entity)
            push(Entity(entity))
    sort_by_keys(start, Game.list_top, 0)


def lot_of(entity: int) -> int:
    lot = reckoning[entity] >> LOT_SHIFT
    return MINGLED_LOT if Game.mingled >> lot & 1 else lot


def end_of_lot(start: int, end: int) -> int:
    position = start
    while position < end and lot_of(listed[position]) == lot_of(listed[start]):
        position += 1
    return position


def sort_lots(seat: int) -> None:
    top = Game.list_top
    push_unknown_cards(seat)
    end = Game.list_top
    for entity in range(GAME, Game.entity_top, ROW):
        # Whether a card that is known was counted on before would tell where it came from.
        if is_told[entity] or seen_by[entity] == every_seat():
            reckoning[entity] = lot_here(Entity(entity)) << LOT_SHIFT | COUNTING_SEATS
    start = top
    while start < end:
        following = end_of_lot(start, end)
        sort_lot(start, following, seat)
        start = following
    Game.list_top = top


def sort_lot(start: int, end: int, seat: int) -> None:
    """The cards that the seat does not count on come first."""
    kinds = Game.list_top
    for position in range(start, end):
        card = listed[position]
        printed = kind[card] if reckoning[card] >> seat & 1 else Entity(0)
        sort_keys[Game.list_top] = printed
        push(printed)
    sort_by_keys(kinds, Game.list_top, 0)
    lot = lot_of(listed[start]) << LOT_SHIFT
    for position in range(start, end):
        card = listed[position]
        printed = listed[kinds + position - start]
        kind[card] = printed if printed else UNKNOWN_KIND
        reckoning[card] = lot | COUNTING_SEATS if printed else lot
        copy_words(tags.address + card, tags.address + kind[card], PRINTED_WORDS)
    Game.list_top = kinds
