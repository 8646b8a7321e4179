"""Abilities: offering them, saying why one is refused, and carrying one out."""

from cardwright.kernel.changes import notice
from cardwright.kernel.codes import BAD_TARGET, LOOSE, NO_TARGET, NOT_GRANTED, UNANSWERED
from cardwright.kernel.core import Entity, cold
from cardwright.kernel.decisions import decide
from cardwright.kernel.effects import in_force
from cardwright.kernel.layout import (
    GAME,
    OPTION,
    Run,
    first_record,
    kind,
    kind_abilities,
    next_on_host,
    option_source,
    option_target,
    option_what,
    record_rule,
    tags,
    zone,
)
from cardwright.kernel.linked import (
    MUTED,
    OFFER,
    PAY,
    REFUSAL,
    SHARED_ZONES,
    TARGET_REFUSAL,
    ability_innate,
    ability_zones,
    lists,
    offer_actions,
    raise_acted,
    refresh_if_automatic,
    rule_ability,
)
from cardwright.kernel.piles import container_of


def printed_ability_works(ability: int, source: Entity) -> bool:
    return ability_zones[ability] >> zone[source] & 1 != 0 and (
        tags[source] & MUTED == 0 or ability_innate[ability] != 0
    )


def offer(ability: int, actor: Entity, source: Entity) -> None:
    if not REFUSAL[ability](actor, source):
        OFFER[ability](actor, source)


@cold
def offer_printed(entry: int, actor: Entity, source: Entity) -> None:
    while lists[entry]:
        if ability_innate[lists[entry] - 1] or not tags[source] & MUTED:
            offer(lists[entry] - 1, actor, source)
        entry += 1


def offer_given(actor: Entity, source: Entity) -> None:
    record = first_record[source]
    while record:
        ability = rule_ability[record_rule[record]] - 1
        if ability >= 0 and is_first_grant(record, ability, source):
            offer(ability, actor, source)
        record = next_on_host[record]


def is_printed_on(ability: int, source: Entity) -> bool:
    """Whether or not it works where the card is now."""
    entry = kind_abilities[kind[source]]
    while lists[entry] and lists[entry] != ability + 1:
        entry += 1
    return lists[entry] != 0


def has_printed_ability(ability: int, source: Entity) -> bool:
    return is_printed_on(ability, source) and printed_ability_works(ability, source)


def granting_record(ability: int, source: Entity) -> int:
    record = first_record[source]
    while record and not (rule_ability[record_rule[record]] == ability + 1 and in_force(record)):
        record = next_on_host[record]
    return record


def is_first_grant(record: int, ability: int, source: Entity) -> bool:
    """However often an ability is granted, it is offered once."""
    return granting_record(ability, source) == record and not has_printed_ability(ability, source)


def is_granted(ability: int, actor: Entity, source: Entity) -> bool:
    if zone[source] == LOOSE:
        within_reach = source == actor
    else:
        within_reach = container_of(source) == (GAME if SHARED_ZONES >> zone[source] & 1 else actor)
    return within_reach and (
        has_printed_ability(ability, source) or granting_record(ability, source) != 0
    )


def why_not(ability: int, actor: Entity, source: Entity, target: Entity) -> int:
    """0 if the action is legal, or else the reason. It asks the very code that lists options."""
    if not is_granted(ability, actor, source):
        return NOT_GRANTED
    reason = REFUSAL[ability](actor, source)
    if reason:
        return reason
    Run.option_top = 0
    OFFER[ability](actor, source)
    for option in range(0, Run.option_top, OPTION):
        if option_target[option] == target:
            return 0
    if not target:
        return NO_TARGET
    reason = TARGET_REFUSAL[ability](actor, source, target)
    return reason if reason else BAD_TARGET


def perform(ability: int, actor: Entity, source: Entity, target: Entity, depth: int) -> None:
    PAY[ability](actor, source)
    notice()
    raise_acted(actor, source, target, ability, depth)
    refresh_if_automatic(depth)


def perform_imposed(depth: int) -> None:
    """Carry out the action that a play asked for, legal or not."""
    Run.imposed = 0
    perform(Run.imposed_ability, Run.imposed_actor, Run.imposed_source, Run.imposed_target, depth)


def act(actor: Entity, prompt: int, depth: int) -> int:
    """Let the actor take one action. Returns whether there was any to take."""
    refresh_if_automatic(depth)
    while not Run.imposed:
        if not Run.listed_by_host:
            Run.option_top = 0
            offer_actions(actor)
        Run.listed_by_host = 0
        if not Run.option_top:
            return 0
        option = decide(actor, prompt)
        if option != UNANSWERED:
            perform(option_what[option], actor, option_source[option], option_target[option], depth)
            return 1
    perform_imposed(depth)
    return 1


def act_unless_forced(actor: Entity, prompt: int, depth: int) -> int:
    """As `act`, but a sole option is taken without asking."""
    refresh_if_automatic(depth)
    if not Run.imposed:
        Run.option_top = 0
        offer_actions(actor)
        if Run.option_top == OPTION:
            perform(option_what[0], actor, option_source[0], option_target[0], depth)
            return 1
        Run.listed_by_host = 1
    return act(actor, prompt, depth)
