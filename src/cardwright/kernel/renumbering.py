"""Numbers a state's entities, records and stamps afresh, in an order that one seat can see.

The old numbers follow the deck lists, and all that has happened out of sight.
"""

from cardwright.kernel.codes import GONE, LOOSE
from cardwright.kernel.core import Entity, clear_words, copy_words
from cardwright.kernel.decisions import is_unseen
from cardwright.kernel.frames import SERIAL_MARK, STAMP_MARK, UNMARKED
from cardwright.kernel.layout import (
    FRAME,
    GAME,
    GAME_ANNEX,
    PILE,
    REACTION,
    RECORD,
    ROW,
    Game,
    annex,
    annex_owner,
    born,
    buffer,
    first_in_hook,
    first_record,
    frame_serial,
    handle,
    holder,
    kept_entities,
    kind,
    last_handle,
    listed,
    memory,
    modified_entities,
    next_in_hook,
    next_in_pile,
    next_on_host,
    pile,
    pile_first,
    pile_last,
    previous_in_pile,
    reached,
    reaction_record,
    reaction_stamp,
    record_host,
    record_rule,
    record_stamp,
    seats,
    seen_by,
    sort_keys,
    zone,
)
from cardwright.kernel.linked import EFFECT_LIMIT, HIDDEN_ZONES, HOOKS, SHARED_ZONES, ZONES
from cardwright.kernel.lists import push, sort_by_keys
from cardwright.kernel.piles import link, position_of, push_contents, push_pile, unlink
from cardwright.kernel.references import (
    REACHING,
    RENAMING,
    reach_onward,
    visit_links_of,
    visit_roots,
    visited,
)
from cardwright.kernel.sight import onlookers, seat_of

#: In `reached`: an unseen card that has its place.
SETTLED = 2

#: Laid out like the records.
new_record = memory.numbers((EFFECT_LIMIT + 1) * RECORD)


def push_all_in_piles() -> None:
    """The loose entities, then what lies in their piles, and so on inwards."""
    position = Game.list_top
    push_pile(GAME_ANNEX + LOOSE * PILE)
    push_contents(position)


def renumber_entities(seat: int) -> None:
    top = Game.list_top
    push_referred_to(top, seat)
    end = Game.list_top
    for position in range(top, end):
        if is_unseen(listed[position], seat) and zone[listed[position]] > LOOSE:
            bring_to_first_unseen(listed[position], seat)
    push_all_in_piles()
    for position in range(top, end):
        if zone[listed[position]] == GONE:
            push(listed[position])
    for entity in range(GAME, Game.entity_top, ROW):
        is_removed = kind[entity] != 0 and zone[entity] == GONE
        if is_removed and not reached[entity] and is_unseen(Entity(entity), seat):
            holder[entity] = GAME
            push(Entity(entity))
    move_rows(top, end)
    Game.list_top = top
    reissue_handles(seat)


def push_referred_to(top: int, seat: int) -> None:
    """Push the seen entities in piles, and then all that those and the paused rules refer to."""
    clear_words(reached.address, Game.entity_top)
    push_all_in_piles()
    end = Game.list_top
    Game.list_top = top
    for position in range(top, end):
        if not is_unseen(listed[position], seat):
            visited(listed[position], REACHING)
    visit_roots(top, REACHING)
    for position in range(Game.modified_top):
        visited(modified_entities[position], REACHING)
    reach_onward(top)


def bring_to_first_unseen(card: Entity, seat: int) -> None:
    """Where a rule found an unseen card may tell what it is, so those that rules hold go first."""
    place = pile[card]
    first = pile_first[place]
    while not is_unseen(first, seat) or reached[first] == SETTLED:
        first = next_in_pile[first]
    reached[card] = SETTLED
    if first != card:
        earlier = position_of(first)
        later = position_of(card)
        unlink(card)
        unlink(first)
        link(card, place, earlier)
        link(first, place, later)


def move_rows(lists_end: int, start: int) -> None:
    """The top list has the entities that stay, in their new order."""
    count = Game.list_top - start
    clear_words(reached.address, Game.entity_top)
    for index in range(count):
        reached[listed[start + index]] = GAME + index * ROW
        copy_words(buffer.address + index * ROW, kind.address + listed[start + index], ROW)
    copy_words(kind.address + GAME, buffer.address, count * ROW)
    Game.entity_top = GAME + count * ROW
    Game.live_entities = count
    Game.births = 0
    Game.free_entity = Entity(0)
    Game.spared = 0
    for entity in range(GAME, Game.entity_top, ROW):
        Game.births += 1
        Game.spared += zone[entity] == GONE
        born[entity] = Game.births
        next_in_pile[entity] = Entity(reached[next_in_pile[entity]])
        previous_in_pile[entity] = Entity(reached[previous_in_pile[entity]])
        visit_links_of(Entity(entity), RENAMING)
        if annex[entity]:
            annex_owner[annex[entity]] = Entity(entity)
            for place in range(annex[entity], annex[entity] + ZONES * PILE, PILE):
                pile_first[place] = Entity(reached[pile_first[place]])
                pile_last[place] = Entity(reached[pile_last[place]])
    for index in range(Game.players):
        seats[index] = Entity(reached[seats[index]])
    for index in range(Game.modified_top):
        modified_entities[index] = Entity(reached[modified_entities[index]])
    visit_roots(lists_end, RENAMING)


def reissue_handles(seat: int) -> None:
    """The other seats remember only what this one has seen too."""
    for entity in range(GAME, Game.entity_top, ROW):
        if is_unseen(Entity(entity), seat):
            seen_by[entity] = onlookers(Entity(entity)) & ~(1 << seat) if zone[entity] else 0
    for inside in range(LOOSE + 1, ZONES):
        if (HIDDEN_ZONES & SHARED_ZONES) >> inside & 1:
            sort_holders(GAME_ANNEX + inside * PILE, seat)
    for other in range(Game.players):
        if other != seat:
            last_handle[other] = 0
            for entity in range(GAME, Game.entity_top, ROW):
                has_seen = seen_by[entity] >> other & 1
                last_handle[other] += has_seen
                handle[entity + other] = last_handle[other] * has_seen


def sort_holders(place: int, seat: int) -> None:
    """A card in a shared pile stays its player's, which would tell one from another."""
    start = Game.list_top
    card = pile_first[place]
    while card:
        if is_unseen(card, seat):
            sort_keys[Game.list_top] = seat_of(card)
            push(holder[card])
        card = next_in_pile[card]
    sort_by_keys(start, Game.list_top, 0)
    Game.list_top = start
    card = pile_first[place]
    while card:
        if is_unseen(card, seat):
            holder[card] = listed[start]
            start += 1
        card = next_in_pile[card]


def renumber_records() -> None:
    top = RECORD
    for entity in range(GAME, Game.entity_top, ROW):
        record = first_record[entity]
        while record:
            new_record[record] = top
            record_host[record] = Entity(entity)
            copy_words(buffer.address + top, record_rule.address + record, RECORD)
            top += RECORD
            record = next_on_host[record]
        first_record[entity] = new_record[first_record[entity]]
    copy_words(record_rule.address + RECORD, buffer.address + RECORD, top - RECORD)
    Game.record_top = top
    Game.free_record = 0
    for record in range(RECORD, top, RECORD):
        next_in_hook[record] = new_record[next_in_hook[record]]
        next_on_host[record] = new_record[next_on_host[record]]
    for hook in range(HOOKS):
        first_in_hook[hook] = new_record[first_in_hook[hook]]
    renumber_stamps()
    for reaction in range(0, Game.reaction_top, REACTION):
        if reaction_record[reaction]:
            reaction_record[reaction] = new_record[reaction_record[reaction]]
            reaction_stamp[reaction] = record_stamp[reaction_record[reaction]]
    Game.events = 0
    Game.cause = 0
    for frame in range(0, Game.frame_top, FRAME):
        frame_serial[frame] = 0


def renumber_stamps() -> None:
    """Each becomes its rank. The list has a record, or minus one minus a paused local's place."""
    start = Game.list_top
    for record in range(RECORD, Game.record_top, RECORD):
        sort_keys[Game.list_top] = record_stamp[record]
        push(Entity(record))
    for place in range(Game.kept_entity_top):
        if kept_entities[place] & ~UNMARKED == SERIAL_MARK:
            kept_entities[place] = Entity(SERIAL_MARK)
        elif kept_entities[place] < 0:
            sort_keys[Game.list_top] = kept_entities[place] & UNMARKED
            push(Entity(-1 - place))
    sort_by_keys(start, Game.list_top, 0)
    Game.clock = 0
    newest = 0
    for position in range(start, Game.list_top):
        holding = listed[position]
        # A paused local that equals no record need only keep its order among them.
        if holding > 0 and sort_keys[position] != newest:
            newest = sort_keys[position]
            Game.clock += 2
        if holding > 0:
            record_stamp[holding] = Game.clock
        else:
            between = sort_keys[position] != newest
            kept_entities[-1 - holding] = Entity(STAMP_MARK | Game.clock + between)
    Game.clock += 1
    Game.list_top = start
