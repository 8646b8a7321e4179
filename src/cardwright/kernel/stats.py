"""Modified stats: stored ones, recomputed by a refresh, and live ones, worked out when read."""

from cardwright.kernel.changes import notice
from cardwright.kernel.codes import (
    ANYTHING_CHANGED,
    MODIFIERS_CHANGED,
    POOL_BOUND_CHANGED,
    STORED_STATS,
)
from cardwright.kernel.core import Entity, cold
from cardwright.kernel.effects import in_force
from cardwright.kernel.events import hold, release
from cardwright.kernel.layout import (
    Game,
    Run,
    first_in_hook,
    modified,
    modified_entities,
    next_in_hook,
    record_rule,
)
from cardwright.kernel.limits import spend
from cardwright.kernel.linked import (
    LOAN_HOOK,
    MODIFY,
    MODIFY_LIVE,
    MUTED_WATCH,
    SEARCHES,
    announce_stats,
    clear_stats,
    rule_member,
    rule_watch,
    settle_stats,
)
from cardwright.kernel.loans import end_lapsed_loans
from cardwright.kernel.sight import is_real

# An entity's `modified` is 0 unless it is in the list of those that a refresh must put right.
LISTED = 1
TOUCHED = 2


def list_as_modified(entity: Entity) -> None:
    modified[entity] = LISTED
    modified_entities[Game.modified_top] = entity
    Game.modified_top += 1
    Game.changed |= MODIFIERS_CHANGED


def touch(entity: Entity) -> None:
    """A modifier is about to change this entity."""
    if not modified[entity]:
        modified_entities[Game.modified_top] = entity
        Game.modified_top += 1
        clear_stats(entity)
    modified[entity] = TOUCHED


def refresh(depth: int) -> None:
    if Game.changed & Game.watched & ~SEARCHES:
        recompute(depth)
        # Modifiers that read a pool or its maximum must see what the first pass made of them.
        # Likewise, what it lent or took back may itself be a modifier.
        if Game.changed & Game.watched & POOL_BOUND_CHANGED or (
            LOAN_HOOK >= 0 and Game.changed & MODIFIERS_CHANGED
        ):
            recompute(depth)


def apply_modifiers() -> int:
    """Returns all that they read, and the searches that read a tag which they set."""
    watched = MODIFIERS_CHANGED | MUTED_WATCH
    record = first_in_hook[STORED_STATS]
    while record:
        spend(1, 0)
        rule = record_rule[record]
        watched |= rule_watch[rule]
        if in_force(record):
            MODIFY[rule_member[rule]](record)
        record = next_in_hook[record]
    if LOAN_HOOK >= 0:
        end_lapsed_loans()
    return watched


@cold
def recompute(depth: int) -> None:
    Game.changed = ANYTHING_CHANGED | (Game.changed | Game.watched) & SEARCHES
    for position in range(Game.modified_top):
        clear_stats(modified_entities[position])
    Game.watched = apply_modifiers()
    Game.changed |= Game.watched & SEARCHES
    for position in range(Game.modified_top):
        settle_stats(modified_entities[position])
    notice()

    # Reactions wait until the list is in order again, since they may well refresh.
    first_frame: int = Game.frame_top
    first_reaction: int = hold()
    still_modified: int = 0
    for position in range(Game.modified_top):
        entity: Entity = modified_entities[position]
        announce_stats(entity, depth)
        modified[entity] -= 1
        if modified[entity]:
            modified_entities[still_modified] = entity
            still_modified += 1
    Game.modified_top = still_modified
    release(first_reaction, first_frame, depth)


@cold
def live_value(hook: int, entity: Entity, value: int) -> int:
    """A live stat read by a live modifier is the printed one, or it could depend on itself."""
    if Run.computing_live or not is_real(entity):
        return value
    Run.computing_live = 1
    record = first_in_hook[hook]
    while record:
        spend(1, 0)
        if in_force(record):
            member = rule_member[record_rule[record]]
            value = MODIFY_LIVE[member](record, entity, value)
        record = next_in_hook[record]
    Run.computing_live = 0
    return value
