"""Describes an option so that its like can be found in another game."""

from cardwright.kernel.codes import NOBODY, PICK_LABEL, PICK_NUMBER
from cardwright.kernel.core import Entity, export
from cardwright.kernel.fuzzing.codes import MOVE_WORDS
from cardwright.kernel.fuzzing.layout import Trace
from cardwright.kernel.interface import apply_option
from cardwright.kernel.layout import (
    OPTION,
    Game,
    Run,
    buffer,
    kind,
    kind_number,
    option_source,
    option_target,
    option_value,
    option_what,
)
from cardwright.kernel.log import write
from cardwright.kernel.sight import seat_of


def write_likeness(entity: Entity) -> None:
    """Its kind, and how many seats after the decider its holder sits."""
    write(kind_number[kind[entity]] if entity and entity != Game.decider else NOBODY)
    after = seat_of(entity) - Game.deciding_seat
    write(NOBODY if seat_of(entity) < 0 else after + Game.players * (after < 0))


def write_move(index: int) -> None:
    what = option_what[index * OPTION]
    write(what)
    write(option_value[index * OPTION] if what == PICK_NUMBER or what == PICK_LABEL else 0)
    write_likeness(option_source[index * OPTION])
    write_likeness(option_target[index * OPTION])


def is_like_first(index: int) -> int:
    """Whether the option fits the description at the start of the buffer."""
    Run.buffer_top = MOVE_WORDS + 1
    write_move(index)
    for offset in range(MOVE_WORDS):
        if buffer[offset] != buffer[MOVE_WORDS + 1 + offset]:
            return 0
    return 1


@export
def describe_option(index: int) -> int:
    """Its description, and then how many like it come before it."""
    Run.buffer_top = 0
    write_move(index)
    buffer[MOVE_WORDS] = 0
    for earlier in range(index):
        buffer[MOVE_WORDS] += is_like_first(earlier)
    return MOVE_WORDS + 1


@export
def find_option() -> int:
    """The option that is nearest to the buffer's description, or -1."""
    found = -1
    for index in range(Game.option_count):
        if buffer[MOVE_WORDS] >= 0 and is_like_first(index):
            found = index
            buffer[MOVE_WORDS] -= 1
    return found


@export
def take_traced(index: int) -> int:
    Trace.line = 0
    return apply_option(index)
