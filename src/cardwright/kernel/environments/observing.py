"""Writes what a seat may know as an observation. It must tell no more than `views.py` does."""

from cardwright.kernel.core import Entity, store_half
from cardwright.kernel.environments.codes import (
    FIRST_PLAYER_SLOT,
    SEEN_ACTIVE,
    SEEN_DECIDER,
    SEEN_OVER,
    SEEN_SEAT,
    SEEN_TURN,
)
from cardwright.kernel.environments.features import clear_features, put_number
from cardwright.kernel.environments.layout import (
    CARD_FEATURES,
    EFFECTS_SHOWN,
    STRAY_FEATURES,
    Shape,
    slot_occupant,
    unsettled_stats,
)
from cardwright.kernel.environments.linked import (
    CARD_FIELDS,
    OPEN_STATS,
    PLAYER_FIELDS,
    READ_OPEN_STAT,
    TAGS,
    open_stat_feature,
    open_stat_hook,
    open_stat_is_raised,
    put_card_fields,
    put_game_fields,
    put_player_fields,
    put_tags,
)
from cardwright.kernel.environments.recent import put_history
from cardwright.kernel.environments.slots import (
    card_as_seen,
    counted_from,
    fill_slots,
    seat_after,
    slot_holding,
)
from cardwright.kernel.layout import (
    GAME,
    Game,
    first_in_hook,
    first_record,
    holder,
    kind,
    next_on_host,
    record_giver,
    record_rule,
    record_stamp,
    seats,
)
from cardwright.kernel.linked import effect_is_named, rule_effect
from cardwright.kernel.sight import onlookers, seat_of


def put_link(out: int, linked: Entity, seat: int) -> None:
    store_half(out, card_as_seen(linked, seat))
    store_half(out + 1, slot_holding(linked))


def put_effects(out: int, entity: Entity) -> None:
    end = out + EFFECTS_SHOWN
    record = first_record[entity]
    stamp = 0
    while record and out < end:
        effect = rule_effect[record_rule[record]]
        if record_giver[record] and record_stamp[record] != stamp and effect_is_named[effect]:
            put_number(out, effect + 1)
            out += 1
        stamp = record_stamp[record]
        record = next_on_host[record]


def list_unsettled_stats() -> int:
    count = 0
    for stat in range(OPEN_STATS):
        hook = open_stat_hook[stat]
        if (hook and first_in_hook[hook]) or open_stat_is_raised[stat]:
            unsettled_stats[count] = stat
            count += 1
    return count


def put_details(out: int, entity: Entity, seat: int, unsettled: int) -> None:
    # A card that is only remembered may have changed since, out of sight.
    shown = entity if onlookers(entity) >> seat & 1 else kind[entity]
    put_tags(out, shown)
    held_by = slot_holding(holder[entity])
    store_half(out + TAGS, held_by if held_by else -1)
    put_card_fields(out + TAGS + 1, shown, seat)
    for position in range(unsettled):
        stat = unsettled_stats[position]
        put_number(out + TAGS + 1 + open_stat_feature[stat], READ_OPEN_STAT[stat](shown))
    if first_record[shown]:
        put_effects(out + TAGS + 1 + CARD_FIELDS, shown)


def put_view(observation: int, seat: int, rings: int) -> None:
    """All but the decision."""
    clear_features(observation, Shape.features)
    store_half(observation + SEEN_SEAT, seat)
    put_number(observation + SEEN_TURN, Game.turn)
    store_half(observation + SEEN_ACTIVE, counted_from(seat, seat_of(Game.active)))
    store_half(observation + SEEN_OVER, Game.over)
    store_half(observation + SEEN_DECIDER, counted_from(seat, Game.deciding_seat))
    fill_slots(observation, seat)
    out = observation + Shape.details_at
    unsettled = list_unsettled_stats()
    for slot in range(1, Shape.detailed_slots + 1):
        if slot_occupant[slot]:
            put_details(out, slot_occupant[slot], seat, unsettled)
        out += CARD_FEATURES
    put_game_fields(observation + Shape.game_at, GAME, seat)
    for later in range(Game.players):
        out = observation + Shape.players_at + later * (1 + PLAYER_FIELDS)
        store_half(out, Game.winners >> seat_after(seat, later) & 1)
        put_player_fields(out + 1, seats[seat_after(seat, later)], seat)
    for stray in range(Shape.strays):
        entity = slot_occupant[FIRST_PLAYER_SLOT + Game.players + stray]
        if entity and holder[entity] == entity:
            out = observation + Shape.strays_at + stray * STRAY_FEATURES
            put_player_fields(out + 2, entity, seat)
    put_history(observation, rings, seat)
