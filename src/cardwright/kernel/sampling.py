"""Deals a redacted state's unknown cards again, which makes it a game that can be played."""

from cardwright.kernel.chance import random_below, seed_stream, seed_streams
from cardwright.kernel.codes import GONE, OF_SECRET_KINDS, STEP_LIMIT, STORED_STATS
from cardwright.kernel.core import Entity, copy_words
from cardwright.kernel.decisions import is_unseen
from cardwright.kernel.effects import wake_printed
from cardwright.kernel.layout import (
    FIRST_KIND,
    GAME,
    PRINTED_WORDS,
    ROW,
    Game,
    Run,
    annex,
    annex_seat,
    buffer,
    first_in_hook,
    holder,
    kind,
    kind_zones,
    listed,
    memory,
    modified,
    modified_entities,
    reckoning,
    seats,
    tags,
    zone,
)
from cardwright.kernel.linked import (
    ENTITY_LIMIT,
    GUESSED_ZONES,
    GUESSES_FIELDS,
    KINDS,
    SEATS,
    bound_fields,
    clear_stats,
    could_lie,
    guess_fields,
    push_guesses,
    settle_stats,
)
from cardwright.kernel.redaction import end_of_lot, is_out_of_sight, is_told, push_unknown_cards
from cardwright.kernel.sight import COUNTING_SEATS, seat_of
from cardwright.kernel.states import kind_numbered
from cardwright.kernel.stats import LISTED, apply_modifiers

DEAL_SALT = 0x6465616C
#: For each card, how many swaps may be tried before a deal that breaks a `guess` is let stand.
MENDING_TRIES = 200
#: Mending favours some deals. This many more rounds of swaps even that out.
EVENING_ROUNDS = 2


@memory.cells
class Deal:
    """What all the samples of one redacted state share."""

    seat: int
    unknown: int
    remembered: int


deal_stream = memory.numbers(4)
#: The unknown cards, lot by lot, and then those that are known but out of sight.
undealt = memory.entities(ENTITY_LIMIT)
lot_start = memory.numbers(ENTITY_LIMIT)
lot_end = memory.numbers(ENTITY_LIMIT)
#: What each is being dealt: a kind, or 0 for a guess.
dealt_kind = memory.entities(ENTITY_LIMIT)
#: For the game and each player, the kinds that a card of theirs might be; -1 until it is needed.
guess_count = memory.numbers(SEATS + 1)
guessable = memory.entities((SEATS + 1) * KINDS)


def prepare_to_deal(seat: int) -> None:
    top = Game.list_top
    push_unknown_cards(seat)
    Deal.seat = seat
    Deal.unknown = Game.list_top - top
    copy_words(undealt.address, listed.address + top, Deal.unknown)
    start = top
    while start < Game.list_top:
        end = end_of_lot(start, Game.list_top)
        for position in range(start, end):
            lot_start[position - top] = start - top
            lot_end[position - top] = end - top
        start = end
    Game.list_top = top
    Deal.remembered = Deal.unknown
    for entity in range(GAME, Game.entity_top, ROW):
        if is_out_of_sight(Entity(entity), seat) and not is_undealt(entity):
            undealt[Deal.remembered] = Entity(entity)
            Deal.remembered += 1
    for owner in range(SEATS + 1):
        guess_count[owner] = -1


def is_undealt(entity: int) -> bool:
    return is_unseen(Entity(entity), Deal.seat) and not is_told[entity]


def deal_unknown(seed_low: int, seed_high: int) -> None:
    seed_streams(seed_low, seed_high)
    seed_stream(deal_stream.address, DEAL_SALT, seed_low, seed_high)
    for index in range(Deal.unknown):
        card = undealt[index]
        other = lot_start[index] + random_below(deal_stream.address, index - lot_start[index] + 1)
        dealt_kind[index] = dealt_kind[other]
        dealt_kind[other] = kind[card] if reckoning[card] & COUNTING_SEATS else Entity(0)
    if GUESSED_ZONES and mend_deal():
        even_out_deal()
    for index in range(Deal.unknown):
        card = undealt[index]
        printed = dealt_kind[index]
        reckoning[card] &= ~COUNTING_SEATS
        if printed:
            reckoning[card] |= COUNTING_SEATS
        else:
            printed = guess_kind(holder[card], zone[card])
        kind[card] = printed
        copy_words(tags.address + card, tags.address + printed, PRINTED_WORDS)
    for index in range(Deal.remembered):
        card = undealt[index]
        bound_fields(card)
        if zone[card] != GONE and kind_zones[kind[card]] >> zone[card] & 1:
            wake_printed(card, GONE, zone[card])
    if Game.choice and Game.deciding_seat != Deal.seat and Game.choice_manner & OF_SECRET_KINDS:
        for position in range(Game.choice - 1, Game.list_top):
            listed[position] = guess_kind(holder[Game.decider], GONE)
    if GUESSES_FIELDS:
        for entity in range(GAME, Game.entity_top, ROW):
            if zone[entity] != GONE and seat_of(Entity(entity)) != Deal.seat:
                guess_fields(Entity(entity))
    if first_in_hook[STORED_STATS]:
        modify_out_of_sight()
    Run.steps = STEP_LIMIT


def fits(printed: Entity, index: int) -> bool:
    card = undealt[index]
    if not printed or not GUESSED_ZONES >> zone[card] & 1:
        return True
    return could_lie(printed, holder[card], zone[card])


def partner_of(index: int) -> int:
    return lot_start[index] + random_below(deal_stream.address, lot_end[index] - lot_start[index])


def swap_dealt(index: int, other: int) -> None:
    printed = dealt_kind[index]
    dealt_kind[index] = dealt_kind[other]
    dealt_kind[other] = printed


def mend_deal() -> bool:
    """Swap each misfit for a card that fits. If it fits no better there, the hunt goes on."""
    mended = False
    for index in range(Deal.unknown):
        misfit = index
        tries = MENDING_TRIES
        while tries and not fits(dealt_kind[misfit], misfit):
            mended = True
            tries -= 1
            Run.steps = STEP_LIMIT
            other = partner_of(misfit)
            if fits(dealt_kind[other], misfit):
                swap_dealt(misfit, other)
                misfit = other
    return mended


def even_out_deal() -> None:
    for _ in range(EVENING_ROUNDS):
        for index in range(Deal.unknown):
            other = partner_of(index)
            if fits(dealt_kind[other], index) and fits(dealt_kind[index], other):
                swap_dealt(index, other)


def guess_kind(owner: Entity, inside: int) -> Entity:
    whose = annex_seat[annex[owner]]
    first = whose * KINDS
    if guess_count[whose] < 0:
        list_guesses(whose)
    count = guess_count[whose]
    if not GUESSED_ZONES >> inside & 1 and count:
        return guessable[first + random_below(deal_stream.address, count)]
    fitting = 0
    for index in range(first, first + count):
        fitting = note_if_fitting(guessable[index], owner, inside, fitting)
    # The card may have come from anywhere, so if none that is expected fits, any will do.
    if not fitting:
        for number in range(KINDS):
            fitting = note_if_fitting(kind_numbered(number), owner, inside, fitting)
    return Entity(buffer[random_below(deal_stream.address, fitting)] if fitting else FIRST_KIND)


def note_if_fitting(printed: Entity, owner: Entity, inside: int, fitting: int) -> int:
    """Adds the kind to those in the buffer, and gives their number."""
    buffer[fitting] = printed
    return fitting + could_lie(printed, owner, inside)


def list_guesses(whose: int) -> None:
    start = Game.list_top
    push_guesses(seats[whose - 1] if whose else GAME)
    count = Game.list_top - start
    guess_count[whose] = count if count < KINDS else KINDS
    copy_words(guessable.address + whose * KINDS, listed.address + start, guess_count[whose])
    Game.list_top = start


def modify_out_of_sight() -> None:
    """A refresh for the cards that were dealt. What is in sight stays as stale as it is seen."""
    copy_words(buffer.address, kind.address, Game.entity_top)
    for position in range(Game.modified_top):
        clear_stats(modified_entities[position])
    apply_modifiers()
    kept = 0
    for position in range(Game.modified_top):
        entity = modified_entities[position]
        if is_out_of_sight(entity, Deal.seat):
            settle_stats(entity)
            modified[entity] = LISTED
        else:
            copy_words(kind.address + entity, buffer.address + entity, ROW)
        if modified[entity]:
            modified_entities[kept] = entity
            kept += 1
    Game.modified_top = kept
