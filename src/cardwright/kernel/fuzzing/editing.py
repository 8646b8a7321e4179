"""Reads a whole position, and changes one as the steps of a play would."""

from cardwright.kernel.codes import AT_THE_END, LOOSE, NOBODY
from cardwright.kernel.core import Entity, export
from cardwright.kernel.effects import give
from cardwright.kernel.entities import make, remove
from cardwright.kernel.fuzzing.codes import (
    EDIT_EFFECT,
    EDIT_FIELD,
    EDIT_MAKE,
    EDIT_MOVE,
    EDIT_MOVE_TOP,
    EDIT_TAG,
)
from cardwright.kernel.fuzzing.layout import Edit
from cardwright.kernel.fuzzing.linked import EDIT_ENTRY, edit_field, edit_tag
from cardwright.kernel.layout import (
    GAME,
    GAME_ANNEX,
    PILE,
    Game,
    Run,
    annex,
    annex_fields,
    born,
    first_record,
    holder,
    kind,
    kind_number,
    listed,
    marks,
    next_in_pile,
    next_on_host,
    pile_first,
    record_giver,
    record_rule,
    seats,
    tags,
    zone,
)
from cardwright.kernel.linked import (
    FIELDS,
    TAG_WORDS,
    effect_is_named,
    field_in_annex,
    field_is_entity,
    field_offset,
    read_row_field,
    refresh_if_automatic,
    rule_effect,
)
from cardwright.kernel.lists import keep_first
from cardwright.kernel.log import write
from cardwright.kernel.piles import container_of, move, pile_of, push_contents, push_pile
from cardwright.kernel.scripts import impose_turn, interject
from cardwright.kernel.sight import is_player, seat_of
from cardwright.kernel.states import begin_call, kind_numbered


@export
def list_position() -> int:
    """Whose turn it is, and then each entity: after its container, and in the order of its pile."""
    begin_call()
    write(seat_of(Game.active))
    start = Game.list_top
    push_pile(GAME_ANNEX + LOOSE * PILE)
    push_contents(start)
    for position in range(start, Game.list_top):
        write_piece(listed[position])
    Game.list_top = start
    return Run.buffer_top


def write_piece(entity: Entity) -> None:
    write(born[entity])
    write(kind_number[kind[entity]])
    write(born[container_of(entity)])
    write(zone[entity])
    write(born[holder[entity]])
    write(seat_of(entity) if is_player(entity) else NOBODY)
    was_given = 0
    record = first_record[entity]
    while record:
        effect = rule_effect[record_rule[record]]
        was_given |= record_giver[record] != 0
        if record_giver[record] and effect_is_named[effect]:
            write(effect)
        record = next_on_host[record]
    write(NOBODY)
    write(was_given)
    for offset in range(TAG_WORDS):
        write(tags[entity + offset] if was_given else marks[entity + offset])
    write_fields_of(entity)


def write_fields_of(entity: Entity) -> None:
    for field in range(FIELDS):
        amount = 0
        if not field_in_annex[field]:
            amount = read_row_field(entity, field)
        elif annex[entity]:
            amount = annex_fields[annex[entity] + field_offset[field]]
        write(born[amount] if field_is_entity[field] else amount)


@export
def list_printed(printed: int) -> int:
    begin_call()
    for offset in range(TAG_WORDS):
        write(marks[kind_numbered(printed) + offset])
    write_fields_of(kind_numbered(printed))
    return Run.buffer_top


@export
def find_seat(seat: int) -> int:
    return GAME if seat < 0 else seats[seat]


@export
def find_card(owner: Entity, inside: int, printed: int, earlier: int) -> int:
    """The one after so many of its kind in a pile, or else the last."""
    found = 0
    card = pile_first[pile_of(owner, inside)] if owner else Entity(0)
    while card and earlier >= 0:
        if kind[card] == kind_numbered(printed):
            found = card
            earlier -= 1
        card = next_in_pile[card]
    return found


@export
def edit(sort: int, entity: Entity, origin: int, owner: Entity, which: int, amount: int) -> int:
    Edit.sort = sort
    Edit.entity = entity
    Edit.origin = origin
    Edit.owner = owner
    Edit.which = which
    Edit.amount = amount
    interject(EDIT_ENTRY)
    return 0


def move_or_remove(entity: Entity, position: int) -> None:
    if Edit.owner:
        move(entity, Edit.owner, Edit.which, position)
    else:
        remove(entity)


def enter_edit() -> None:
    holding: int = Game.holding
    Game.holding = 0
    if Edit.sort == EDIT_MAKE:
        for _ in range(Edit.amount if Edit.amount else 1):
            position = AT_THE_END if Edit.amount else 0
            make(kind_numbered(Edit.origin), Edit.owner, Edit.which, position, 0)
    elif Edit.sort == EDIT_MOVE:
        move_or_remove(Edit.entity, Edit.amount)
    elif Edit.sort == EDIT_MOVE_TOP:
        start = Game.list_top
        push_pile(pile_of(Edit.entity, Edit.origin))
        keep_first(start, Edit.amount)
        for place in range(start, Game.list_top):
            move_or_remove(listed[place], AT_THE_END)
        Game.list_top = start
    elif Edit.sort == EDIT_FIELD:
        edit_field(Edit.entity, Edit.which, Edit.amount, 0)
    elif Edit.sort == EDIT_TAG:
        edit_tag(Edit.entity, Edit.which, Edit.amount)
    elif Edit.sort == EDIT_EFFECT:
        give(Edit.which, Edit.entity, seats[0])
    else:
        impose_turn(Edit.amount, Edit.entity)
        Game.changed = -1
    refresh_if_automatic(0)
    Game.holding = holding
