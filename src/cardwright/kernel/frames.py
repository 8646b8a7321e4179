"""Where paused functions keep their locals. The compiler's pausing pass calls these."""

from cardwright.kernel.codes import TOO_DEEP
from cardwright.kernel.core import Entity
from cardwright.kernel.layout import KEPT_LIMIT, Game, Run, kept_entities, kept_numbers
from cardwright.kernel.limits import fail


def pause() -> None:
    """Start unwinding; or, reached again at the end of a rewind, carry on."""
    Run.in_transit ^= 1


def keep_entity(entity: Entity) -> None:
    if Game.kept_entity_top == KEPT_LIMIT:
        fail(TOO_DEEP, 0)
    kept_entities[Game.kept_entity_top] = entity
    Game.kept_entity_top += 1


def keep_number(number: int) -> None:
    if Game.kept_number_top == KEPT_LIMIT:
        fail(TOO_DEEP, 0)
    kept_numbers[Game.kept_number_top] = number
    Game.kept_number_top += 1


def take_entity() -> Entity:
    Game.kept_entity_top -= 1
    return kept_entities[Game.kept_entity_top]


def take_number() -> int:
    Game.kept_number_top -= 1
    return kept_numbers[Game.kept_number_top]
