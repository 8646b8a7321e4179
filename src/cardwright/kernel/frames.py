"""Where paused functions keep their locals. The compiler's pausing pass calls these."""

from cardwright.kernel.codes import TOO_DEEP
from cardwright.kernel.core import Entity
from cardwright.kernel.layout import KEPT_LIMIT, Game, Run, kept_entities, kept_numbers
from cardwright.kernel.limits import fail

# Stamps and serials lie among the entities, marked by their top bits: no entity is negative.
STAMP_MARK = 0x80000000
SERIAL_MARK = 0xC0000000
UNMARKED = 0x3FFFFFFF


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


def keep_stamp(stamp: int) -> None:
    keep_entity(Entity(stamp & UNMARKED | STAMP_MARK))


def keep_serial(serial: int) -> None:
    keep_entity(Entity(serial & UNMARKED | SERIAL_MARK))


def take_stamp() -> int:
    return take_entity() & UNMARKED


def take_serial() -> int:
    return take_entity() & UNMARKED


def take_entity() -> Entity:
    Game.kept_entity_top -= 1
    return kept_entities[Game.kept_entity_top]


def take_number() -> int:
    Game.kept_number_top -= 1
    return kept_numbers[Game.kept_number_top]
