"""Limits, with no trail. Steps that are constants can be added up in advance."""

from cardwright.kernel.codes import EVENT_STEPS, LOOSE, NESTING_LIMIT
from cardwright.kernel.core import Entity, trap
from cardwright.kernel.layout import (
    GAME,
    GAME_ANNEX,
    KEPT_LIMIT,
    PILE,
    Game,
    next_in_pile,
    pile_size,
)
from cardwright.kernel.limits import spend
from cardwright.kernel.linked import ENTITY_LIMIT
from cardwright.kernel.sprints.linked import MOST_LOCALS

#: A walk costs the most that it could, unless ordinary play would then seem to run away.
ROUNDS_UP = ENTITY_LIMIT <= 256
#: Any deeper, the ordinary module might lack room to pause. At each level it keeps some locals of
#: the kernel's, and those of one function of the rules, with two more for each loop.
SPRINT_NESTING = min(NESTING_LIMIT, KEPT_LIMIT // (64 + 3 * MOST_LOCALS))


def fail(failure: int, site: int) -> None:
    trap()


def enter(steps: int, site: int, depth: int) -> None:
    spend(EVENT_STEPS, 0)
    if depth >= SPRINT_NESTING:
        trap()


def spend_on_pile(place: int) -> None:
    spend(ENTITY_LIMIT if ROUNDS_UP else pile_size[place], 0)


def first_owner_of(zones: int) -> Entity:
    """This covers the whole walk. `SPRINT_STEPS` allows for one that meets the owners twice."""
    spend_on_pile(GAME_ANNEX + LOOSE * PILE)
    return GAME if Game.own_zones & zones else next_in_pile[GAME]


def spend_on_owners_pile(place: int) -> None:
    if not ROUNDS_UP:
        spend_on_pile(place)
