"""Parts: what a card does `on` a moment, run when some rule resolves it."""

from cardwright.kernel.codes import NESTING_LIMIT, RESOLVED, TOO_DEEP
from cardwright.kernel.core import Entity, cold
from cardwright.kernel.effects import in_force
from cardwright.kernel.events import begin
from cardwright.kernel.layout import (
    Run,
    age,
    captured,
    first_record,
    kind,
    kind_aims,
    kind_parts,
    kind_requires,
    next_on_host,
    record_rule,
    record_stamp,
    tags,
    zone,
)
from cardwright.kernel.limits import fail, spend
from cardwright.kernel.linked import (
    MUTED,
    PART_AIM,
    PART_REFUSAL,
    lists,
    rule_aims,
    rule_innate,
    rule_member,
    rule_moment,
    rule_requires,
    rule_site,
)
from cardwright.kernel.lists import push
from cardwright.kernel.log import log_rule


def is_silenced(entity: Entity, rule: int) -> bool:
    return tags[entity] & MUTED != 0 and not rule_innate[rule]


def given_part_after(entity: Entity, moment: int, stamp: int, rule: int) -> int:
    """The parts of one effect share a stamp, and are in the order of their rules."""
    record = first_record[entity]
    while record and not (
        rule_moment[record_rule[record]] == moment + 1
        and record_stamp[record] >= stamp
        and (record_stamp[record] > stamp or record_rule[record] > rule)
        and in_force(record)
    ):
        record = next_on_host[record]
    return record


def has_part(entity: Entity, moment: int) -> bool:
    entry = kind_parts[kind[entity] + moment]
    while lists[entry] and is_silenced(entity, lists[entry]):
        entry += 1
    return lists[entry] != 0 or given_part_after(entity, moment, 0, 0) != 0


def begin_part(rule: int, entity: Entity, depth: int) -> int:
    """Returns the cause to go back to. `lowering/moments.py` writes the rest of a `resolve`."""
    outer = begin(rule_site[rule], depth)
    if Run.logging:
        log_rule(RESOLVED, outer, rule, entity, rule_moment[rule] - 1)
    return outer


def enter_aim(site: int) -> None:
    """One card's targets may be worded in terms of another's, or by mistake its own."""
    spend(1, site)
    if Run.aim_depth == NESTING_LIMIT:
        fail(TOO_DEEP, site)
    Run.aim_depth += 1


def push_aim(rule: int, entity: Entity) -> int:
    enter_aim(rule_site[rule])
    aims = PART_AIM[rule_member[rule]](entity)
    Run.aim_depth -= 1
    return aims


def push_part_targets(entity: Entity, moment: int) -> int:
    """Push what the first printed part that takes a target may aim at. 0 if none takes one."""
    return kind_aims[kind[entity]] & 1 << moment != 0 and push_first_aim(entity, moment) != 0


@cold
def push_first_aim(entity: Entity, moment: int) -> int:
    entry = kind_parts[kind[entity] + moment]
    while lists[entry]:
        rule = lists[entry]
        if rule_aims[rule] and not is_silenced(entity, rule) and push_aim(rule, entity):
            return 1
        entry += 1
    return 0


def part_refusal(entity: Entity, moment: int) -> int:
    return first_refusal(entity, moment) if kind_requires[kind[entity]] & 1 << moment else 0


@cold
def first_refusal(entity: Entity, moment: int) -> int:
    entry = kind_parts[kind[entity] + moment]
    while lists[entry]:
        rule = lists[entry]
        if rule_requires[rule] and not is_silenced(entity, rule):
            reason = PART_REFUSAL[rule_member[rule]](entity, 0)
            if reason:
                return reason
        entry += 1
    return 0


def can_announce(entity: Entity, moment: int) -> bool:
    """Whether it has a part for the moment, and all such parts have what they need."""
    if not has_part(entity, moment):
        return False
    enter_aim(0)
    reason = part_refusal(entity, moment)
    record = given_part_after(entity, moment, 0, 0)
    while record and not reason:
        rule = record_rule[record]
        reason = PART_REFUSAL[rule_member[rule]](entity, record)
        record = given_part_after(entity, moment, record_stamp[record], rule)
    Run.aim_depth -= 1
    return reason == 0


def push_kept(host: Entity, rule: int, slot: int, unmoved: bool) -> None:
    """Each record of the rule holds an entity, its slot, and its age when it was chosen."""
    record = first_record[host]
    while record:
        member = Entity(captured[record])
        if (
            record_rule[record] == rule
            and (captured[record + 1] == slot or (not slot and captured[record + 1] > 0))
            and (not unmoved or (zone[member] != 0 and age[member] == captured[record + 2]))
            and member != 0
        ):
            push(member)
        record = next_on_host[record]
