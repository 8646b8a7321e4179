"""Rules in force. Each has a record, listed on its host and on the hook that will call it."""

from cardwright.kernel.codes import MODIFIERS_CHANGED, STORED_STATS, THIS_TURN, TOO_MANY_EFFECTS
from cardwright.kernel.core import Entity, clear_words, copy_words
from cardwright.kernel.layout import (
    RECORD,
    Game,
    Run,
    captured,
    first_in_hook,
    first_record,
    kind,
    kind_givable_rules,
    kind_named_rules,
    kind_parts,
    kind_rules,
    next_in_hook,
    next_on_host,
    record_giver,
    record_host,
    record_rule,
    record_stamp,
    tags,
    zone,
)
from cardwright.kernel.limits import fail
from cardwright.kernel.linked import (
    CAPTURES,
    EFFECT_LIMIT,
    LOAN_HOOK,
    MUTED,
    effect_rules,
    lists,
    moment_limit,
    rule_effect,
    rule_hook,
    rule_innate,
    rule_moment,
    rule_rank,
    rule_reaches_others,
    rule_zones,
)
from cardwright.kernel.sight import is_real


def next_stamp() -> int:
    Game.clock += 1
    return Game.clock


def in_force(record: int) -> bool:
    host = record_host[record]
    rule = record_rule[record]
    return rule_zones[rule] >> zone[host] & 1 != 0 and (
        tags[host] & MUTED == 0 or record_giver[record] != 0 or rule_innate[rule] != 0
    )


def add_record(rule: int, host: Entity, giver: Entity, stamp: int) -> int:
    """Printed rules have no giver. The records of one effect share a stamp."""
    record = Game.free_record
    if record:
        Game.free_record = next_in_hook[record]
    else:
        record = Game.record_top
        if record > EFFECT_LIMIT * RECORD:
            fail(TOO_MANY_EFFECTS, Run.statement)
        Game.record_top += RECORD
    clear_words(record_rule.address + record, RECORD)
    record_rule[record] = rule
    record_host[record] = host
    record_giver[record] = giver
    record_stamp[record] = stamp
    last = first_record[host]
    if last:
        while next_on_host[last]:
            last = next_on_host[last]
        next_on_host[last] = record
    else:
        first_record[host] = record
    if rule_hook[rule]:
        hook_in(record, rule_hook[rule], rule_rank[rule])
    return record


def hook_in(record: int, hook: int, rank: int) -> None:
    """A hook's records are kept in order of rank, and within a rank oldest first."""
    earlier = 0
    later = first_in_hook[hook]
    while later and rule_rank[record_rule[later]] <= rank:
        earlier = later
        later = next_in_hook[later]
    next_in_hook[record] = later
    if earlier:
        next_in_hook[earlier] = record
    else:
        first_in_hook[hook] = record
    note_change_to(hook)


def note_change_to(hook: int) -> None:
    if hook == STORED_STATS or hook == LOAN_HOOK:
        Game.changed |= MODIFIERS_CHANGED


def drop_record(record: int) -> int:
    """Returns the host's next record, so that a walk along the host can go on."""
    hook = rule_hook[record_rule[record]]
    if hook:
        earlier = first_in_hook[hook]
        if earlier == record:
            first_in_hook[hook] = next_in_hook[record]
        else:
            while next_in_hook[earlier] != record:
                earlier = next_in_hook[earlier]
            next_in_hook[earlier] = next_in_hook[record]
        note_change_to(hook)
    following = next_on_host[record]
    earlier = first_record[record_host[record]]
    if earlier == record:
        first_record[record_host[record]] = following
    else:
        while next_on_host[earlier] != record:
            earlier = next_on_host[earlier]
        next_on_host[earlier] = following
    clear_words(record_rule.address + record, RECORD)
    next_in_hook[record] = Game.free_record
    Game.free_record = record
    return following


def wake_printed(host: Entity, left: int, entered: int) -> None:
    """Start and stop an entity's printed rules as it goes from one zone to another."""
    record = first_record[host]
    while record:
        if record_giver[record] or rule_zones[record_rule[record]] >> entered & 1:
            record = next_on_host[record]
        else:
            record = drop_record(record)
    entry = kind_rules[kind[host]]
    while lists[entry]:
        zones = rule_zones[lists[entry]]
        if zones >> entered & 1 and not zones >> left & 1:
            add_record(lists[entry], host, Entity(0), next_stamp())
        entry += 1


def revive_printed(host: Entity) -> None:
    """Start again those of an entity's printed rules that have expired."""
    entry = kind_rules[kind[host]]
    while lists[entry]:
        record = first_record[host]
        while record and record_rule[record] != lists[entry]:
            record = next_on_host[record]
        if not record and rule_zones[lists[entry]] >> zone[host] & 1:
            add_record(lists[entry], host, Entity(0), next_stamp())
        entry += 1


def give(effect: int, host: Entity, giver: Entity) -> int:
    """Attach an effect. Returns its first record, or 0."""
    if not is_real(host) or not zone[host]:
        return 0
    stamp = next_stamp()
    first = 0
    entry = effect_rules[effect]
    while lists[entry]:
        if has_room_for(lists[entry], host):
            record = add_record(lists[entry], host, giver if giver else host, stamp)
            if not first:
                first = record
        entry += 1
    return first


def give_printed(printed: Entity, host: Entity, giver: Entity) -> None:
    """Attach a card's rules as if they were given, but for those that are innate."""
    entry = kind_givable_rules[printed]
    while lists[entry] and zone[host]:
        if has_room_for(lists[entry], host):
            add_record(lists[entry], host, giver if giver else host, next_stamp())
        entry += 1


def give_parts(original: Entity, moment: int, host: Entity, giver: Entity) -> None:
    """Attach copies of an entity's parts for one moment: the printed ones, and then the given."""
    if not original or not is_real(host) or not zone[host]:
        return
    latest = Game.clock
    entry = kind_parts[kind[original] + moment]
    while lists[entry]:
        muted = tags[original] & MUTED != 0 and not rule_innate[lists[entry]]
        if not muted and has_room_for(lists[entry], host):
            add_record(lists[entry], host, giver if giver else host, next_stamp())
        entry += 1
    record = first_record[original]
    while record and record_stamp[record] <= latest:
        rule = record_rule[record]
        if rule_moment[rule] == moment + 1 and has_room_for(rule, host):
            twin = add_record(rule, host, record_giver[record], next_stamp())
            copy_words(captured.address + twin, captured.address + record, CAPTURES)
        record = next_on_host[record]


def has_room_for(rule: int, host: Entity) -> bool:
    moment = rule_moment[rule] - 1
    if moment < 0 or not moment_limit[moment]:
        return True
    parts = 0
    while lists[kind_parts[kind[host] + moment] + parts]:
        parts += 1
    record = first_record[host]
    while record:
        parts += rule_moment[record_rule[record]] == moment + 1
        record = next_on_host[record]
    return parts < moment_limit[moment]


def add_ending(rule: int, record: int) -> int:
    """Add the rule that will end the effect that was just given."""
    if not record:
        return 0
    return add_record(rule, record_host[record], record_giver[record], record_stamp[record])


def capture(record: int, slot: int, value: int) -> None:
    """Set one captured value in all the records of the effect that was just given."""
    while record:
        captured[record + slot] = value
        record = next_on_host[record]


def newest_if_same(rule: int, host: Entity, giver: Entity) -> int:
    """A bonus given again and again can add to its own record instead of filling the state."""
    record = first_record[host]
    while next_on_host[record]:
        record = next_on_host[record]
    if record_rule[record] != rule or record_giver[record] != giver:
        return 0
    # The new bonus must not slip under a younger modifier of its layer that may reach the host.
    later = next_in_hook[record]
    while later and rule_rank[record_rule[later]] == rule_rank[rule]:
        if rule_reaches_others[record_rule[later]]:
            return 0
        later = next_in_hook[later]
    Game.changed |= MODIFIERS_CHANGED
    return record


def expire(host: Entity, stamp: int) -> None:
    record = first_record[host]
    while record:
        record = drop_record(record) if record_stamp[record] == stamp else next_on_host[record]


def strip(host: Entity, effect: int) -> None:
    """End what was given to an entity: one effect, or with -1 all of them."""
    record = first_record[host]
    while record:
        if record_giver[record] and (effect < 0 or rule_effect[record_rule[record]] == effect):
            expire(host, record_stamp[record])
            record = first_record[host]
        else:
            record = next_on_host[record]


def has_effect(host: Entity, effect: int) -> int:
    record = first_record[host]
    while record:
        if rule_effect[record_rule[record]] == effect:
            return 1
        record = next_on_host[record]
    # A printed rule has a record only where it listens or modifies.
    entry = kind_named_rules[kind[host]]
    while lists[entry]:
        rule = lists[entry]
        if rule_effect[rule] == effect and not (
            rule_hook[rule] and rule_zones[rule] >> zone[host] & 1
        ):
            return 1
        entry += 1
    return 0


def drop_all_records(host: Entity) -> None:
    while first_record[host]:
        drop_record(first_record[host])


def copy_given(original: Entity, host: Entity) -> None:
    record = first_record[original] if zone[host] else 0
    latest = Game.clock
    previous = 0
    stamp = 0
    while record and record_stamp[record] <= latest:
        if record_giver[record] and has_room_for(record_rule[record], host):
            if record_stamp[record] != previous:
                previous = record_stamp[record]
                stamp = next_stamp()
            twin = add_record(record_rule[record], host, record_giver[record], stamp)
            copy_words(captured.address + twin, captured.address + record, CAPTURES)
        record = next_on_host[record]


def end_this_turns_effects() -> None:
    while first_in_hook[THIS_TURN]:
        record = first_in_hook[THIS_TURN]
        expire(record_host[record], record_stamp[record])
