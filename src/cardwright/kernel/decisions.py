"""Decisions. Options are never stored: a paused game lists them again each time it is woken."""

from cardwright.kernel.chance import random_below
from cardwright.kernel.changes import notice
from cardwright.kernel.codes import (
    ASK_AGAIN,
    AT_RANDOM,
    BLINDLY,
    DECISION_LIMIT,
    OPTION_LIMIT,
    PICK_BLIND,
    PICK_CARD,
    PICK_NOTHING,
    PICK_NUMBER,
    PICK_UNSEEN,
    STEP_LIMIT,
    TOO_MANY_DECISIONS,
    TOO_MANY_OPTIONS,
    UNANSWERED,
)
from cardwright.kernel.core import Entity, quotient
from cardwright.kernel.frames import pause
from cardwright.kernel.imagination import imagine_answer
from cardwright.kernel.layout import (
    OPTION,
    Game,
    Run,
    bot_stream,
    kind,
    kind_number,
    listed,
    option_source,
    option_target,
    option_value,
    option_what,
    seen_by,
    sort_keys,
    streams,
)
from cardwright.kernel.limits import fail
from cardwright.kernel.linked import GATHERS, note_decision, withhold_barred
from cardwright.kernel.lists import bring_forward, keep_first, sort_by_keys
from cardwright.kernel.sight import is_real, seat_bit, seat_of
from cardwright.kernel.sweep import sweep_is_due


def add_option(what: int, source: Entity, target: Entity, value: int) -> None:
    option = Run.option_top
    if option == OPTION_LIMIT * OPTION:
        fail(TOO_MANY_OPTIONS, Run.statement)
    Run.option_top = option + OPTION
    option_what[option] = what
    option_source[option] = source
    option_target[option] = target
    option_value[option] = value


def deciding_seat(decider: Entity) -> int:
    """What no player holds is decided by the first seat."""
    return seat_of(decider) if seat_of(decider) >= 0 else 0


def random_option() -> int:
    return random_below(bot_stream.address, quotient(Run.option_top, OPTION))


def decide(decider: Entity, prompt: int) -> int:
    """The chosen option's row, or UNANSWERED if the options must be listed again."""
    if GATHERS:
        withhold_barred(deciding_seat(decider), prompt)
    answer = Run.answer
    if answer != UNANSWERED:
        Run.answer = UNANSWERED
    elif Run.autopilot == AT_RANDOM and not sweep_is_due():
        answer = random_option()
    elif Run.autopilot and not sweep_is_due():
        answer = imagine_answer(deciding_seat(decider))
    if answer == UNANSWERED:
        Game.decider = decider
        Game.deciding_seat = deciding_seat(decider)
        Game.prompt = prompt
        Game.option_count = quotient(Run.option_top, OPTION)
        pause()
        return UNANSWERED
    if GATHERS:  # noqa: SIM102 (only a test by itself is left out of the ordinary module)
        if not note_decision(deciding_seat(decider), prompt, answer * OPTION):
            return UNANSWERED
    Game.last_to_answer = deciding_seat(decider)
    Game.decisions += 1
    if Game.decisions > DECISION_LIMIT:
        fail(TOO_MANY_DECISIONS, prompt)
    Run.steps = STEP_LIMIT
    return answer * OPTION


def is_unseen(entity: Entity, seat: int) -> bool:
    return is_real(entity) and seen_by[entity] >> seat & 1 == 0


def choose_members(
    decider: Entity, start: int, fewest: int, most: int, manner: int, prompt: int
) -> int:
    """Cut the top list down to the members that are picked, one decision for each.

    Gives ASK_AGAIN in a sample for another seat, which may not know what the candidates were.
    """
    seat: int = deciding_seat(decider)
    if not manner & BLINDLY:
        sort_unseen(start, seat, prompt)
    picked: int = 0
    while picked < Run.picks_to_redo and start + picked < Game.list_top:
        left = Game.list_top - start - picked
        bring_forward(start + picked + random_below(streams.address, left), start + picked)
        picked += 1
    Run.picks_to_redo = 0
    while picked < most and start + picked < Game.list_top:
        Run.option_top = 0
        for position in range(start + picked, Game.list_top):
            member = listed[position]
            what = PICK_CARD
            if is_unseen(member, seat):
                what = PICK_BLIND if manner & BLINDLY else PICK_UNSEEN
            add_option(what, member, Entity(0), position - start - picked)
        if picked >= fewest:
            add_option(PICK_NOTHING, Entity(0), Entity(0), 0)
        Game.choice = start + 1
        Game.choice_manner = manner
        option = decide(decider, prompt)
        Game.choice = 0
        if option == UNANSWERED and Game.list_top == start:
            Run.picks_to_redo = picked
            return ASK_AGAIN
        if option != UNANSWERED:
            if option_what[option] == PICK_NOTHING:
                break
            bring_forward(start + picked + option_value[option], start + picked)
            picked += 1
    keep_first(start, picked)
    return picked


def sort_unseen(start: int, seat: int, site: int) -> None:
    """Unseen cards are shown in catalogue order, which says nothing of where they lie."""
    any_unseen = False
    for position in range(start, Game.list_top):
        sort_keys[position] = -1
        if is_unseen(listed[position], seat):
            sort_keys[position] = kind_number[kind[listed[position]]]
            any_unseen = True
    if any_unseen:
        sort_by_keys(start, Game.list_top, site)


def choose_number(decider: Entity, lowest: int, highest: int, prompt: int) -> int:
    while lowest <= highest:
        if highest - lowest < 0:
            fail(TOO_MANY_OPTIONS, prompt)
        Run.option_top = 0
        for offset in range(highest - lowest):
            add_option(PICK_NUMBER, Entity(0), Entity(0), lowest + offset)
        add_option(PICK_NUMBER, Entity(0), Entity(0), highest)
        option = decide(decider, prompt)
        if option != UNANSWERED:
            return option_value[option]
    return lowest


def seats_of_list(start: int) -> int:
    """Drop the top list, and return the seats of those in it."""
    seats_found = 0
    for position in range(start, Game.list_top):
        seats_found |= seat_bit(listed[position])
    Game.list_top = start
    return seats_found


def end_game(winners: int) -> None:
    Game.over = 1
    Game.winners = winners
    notice()
    pause()
