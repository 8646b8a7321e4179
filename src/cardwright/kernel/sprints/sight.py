"""Nobody is shown anything, so there are no handles, and no samples to keep count for."""

from cardwright.kernel.core import Entity
from cardwright.kernel.layout import seen_by
from cardwright.kernel.sight import is_real, onlookers
from cardwright.kernel.sprints.linked import MINDS_SIGHT


def show(entity: Entity, viewers: int) -> None:
    if MINDS_SIGHT and is_real(entity):
        seen_by[entity] |= viewers


def conceal(entity: Entity) -> None:
    if MINDS_SIGHT and is_real(entity):
        seen_by[entity] &= onlookers(entity)


def count_only_by(entity: Entity, counting: int) -> None:
    pass


def count_as_anyones(entity: Entity) -> None:
    pass
