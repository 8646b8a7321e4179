"""Events resolve depth first, oldest listener first, unless their reactions are held back."""

from cardwright.kernel.changes import notice
from cardwright.kernel.codes import EVENT_STEPS, PENDING_LIMIT, TOO_MUCH_PENDING, TRIGGERED
from cardwright.kernel.core import Entity, Serial, clear_words, copy_words
from cardwright.kernel.effects import end_this_turns_effects, in_force
from cardwright.kernel.layout import (
    FRAME,
    REACTION,
    Game,
    Run,
    first_in_hook,
    frame_cancelled,
    frame_event,
    frame_serial,
    frame_value,
    next_in_hook,
    reaction_frame,
    reaction_record,
    reaction_stamp,
    record_host,
    record_rule,
    record_stamp,
)
from cardwright.kernel.limits import enter, fail, spend
from cardwright.kernel.linked import (
    HEARS,
    ORDER_KEY,
    REACT,
    TURN_WATCH,
    rule_member,
    rule_minds_own,
    rule_site,
)
from cardwright.kernel.log import log_rule


def begin(site: int, depth: int) -> int:
    """Number an event or reaction, and make it the cause of what follows. Returns the old cause."""
    enter(EVENT_STEPS, site, depth)
    outer = Game.cause
    Game.events += 1
    Game.cause = Game.events
    return outer


def begin_turn(player: Entity) -> None:
    end_this_turns_effects()
    Game.turn += 1
    Game.active = player
    Game.changed |= TURN_WATCH
    notice()


def open_frame(event: int) -> int:
    """An event needs a frame only if something listens for it."""
    frame = Game.frame_top
    if frame == PENDING_LIMIT * FRAME:
        fail(TOO_MUCH_PENDING, 0)
    Game.frame_top = frame + FRAME
    clear_words(frame_event.address + frame, FRAME)
    frame_event[frame] = event
    frame_serial[frame] = Game.cause
    return frame


def close_frame(frame: int) -> None:
    if not Game.holding:
        Game.frame_top = frame


def gather(hook: int, frame: int, order: int) -> int:
    """Queue the listeners that hear an event as things stand now. Returns where they start."""
    first = Game.reaction_top
    record = first_in_hook[hook]
    while record:
        spend(1, 0)
        rule = record_rule[record]
        member = rule_member[rule]
        may_hear = (record_host[record] ^ frame_value[frame]) & rule_minds_own[rule] == 0
        if may_hear and in_force(record) and HEARS[member](record, frame):
            reaction = Game.reaction_top
            if reaction >= (PENDING_LIMIT - 1) * REACTION:
                fail(TOO_MUCH_PENDING, rule_site[rule])
            Game.reaction_top = reaction + REACTION
            reaction_record[reaction] = record
            reaction_stamp[reaction] = record_stamp[record]
            reaction_frame[reaction] = frame
            if order:
                settle_into_order(first, reaction, order)
        record = next_in_hook[record]
    return first


def order_key(reaction: int, order: int) -> int:
    listener = record_host[reaction_record[reaction]]
    return ORDER_KEY[order](listener)


def settle_into_order(first: int, reaction: int, order: int) -> None:
    key = order_key(reaction, order)
    spare = reaction_record.address + Game.reaction_top
    while reaction > first and order_key(reaction - REACTION, order) > key:
        spend(1, 0)
        later = reaction_record.address + reaction
        copy_words(spare, later, REACTION)
        copy_words(later, later - REACTION, REACTION)
        copy_words(later - REACTION, spare, REACTION)
        reaction -= REACTION


def react(first: int, depth: int) -> None:
    """Run the reactions from `first` up. One whose rule has ended in the meantime is dropped."""
    outer: Serial = Game.cause
    end: int = Game.reaction_top
    for reaction in range(first, end, REACTION):
        record = reaction_record[reaction]
        frame = reaction_frame[reaction]
        if record_stamp[record] != reaction_stamp[reaction] or frame_cancelled[frame]:
            continue
        if in_force(record):
            rule = record_rule[record]
            Game.cause = frame_serial[frame]
            # A rule with no site only ends an effect; that is no news for the log.
            if rule_site[rule]:
                cause = begin(rule_site[rule], depth)
                if Run.logging:
                    log_rule(TRIGGERED, cause, rule, record_host[record], frame_event[frame])
            REACT[rule_member[rule]](record, frame, depth + 1)
    Game.cause = outer
    # Reactions that these ones left held back belong to an outer `together`.
    for later in range(end, Game.reaction_top):
        reaction_record[later - end + first] = reaction_record[later]
    Game.reaction_top -= end - first


def tell_before(hook: int, frame: int, order: int, depth: int) -> None:
    first = gather(hook, frame, order)
    if Game.reaction_top > first:
        react(first, depth)


def tell_after(hook: int, frame: int, order: int, depth: int) -> None:
    first = gather(hook, frame, order)
    if Game.reaction_top == first:
        Game.frame_top = frame
    elif not Game.holding:
        react(first, depth)
        Game.frame_top = frame


def hold() -> int:
    Game.holding += 1
    return Game.reaction_top


def release(first_reaction: int, first_frame: int, depth: int) -> None:
    Game.holding -= 1
    if not Game.holding:
        if Game.reaction_top > first_reaction:
            react(first_reaction, depth)
        Game.frame_top = first_frame
