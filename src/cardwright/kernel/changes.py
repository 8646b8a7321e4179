"""Logs changes by comparing each seat's view with its last, so they tell no more than views do.

An entry is CHANGED, the count of events so far, its cause, whether it only marks the start of a
call, its size and its seat; then the outline of the view, and the entities that differ.
"""

from cardwright.kernel.codes import CHANGE_LIMIT, CHANGED, COMPARING_LIMIT, LOOSE, STEP_LIMIT
from cardwright.kernel.core import Entity, cold, copy_words
from cardwright.kernel.layout import (
    CHANGE_HEAD,
    GAME,
    GAME_ANNEX,
    PILE,
    VIEW_WORDS,
    Game,
    Run,
    buffer,
    handle,
    last_look,
    last_place,
    last_views,
    listed,
    log_words,
    next_in_pile,
    pile_size,
)
from cardwright.kernel.log import log_number, write
from cardwright.kernel.piles import push_pile
from cardwright.kernel.sight import seat_of
from cardwright.kernel.views import write_entity


def notice() -> None:
    """Follows whatever may have changed a view."""
    if Run.watching:
        look_again()


@cold
def look_again() -> None:
    """It takes no arguments, which keeps its many callers small."""
    look(Entity(0), 0, False)


@cold
def start_watching() -> None:
    Run.words_compared = 0
    Run.change_words = 0
    Run.watching = 1
    look(Entity(0), 0, True)


@cold
def finish_watching() -> None:
    """If a limit stopped the watching, this logs all the rest at once."""
    look_again()
    Run.watching = 0


@cold
def look(shuffler: Entity, shuffled: int, first: bool) -> None:
    """A shuffle is named, since one of unseen cards leaves the view as it was."""
    # Looking is not the game's work: it must not bring the step limit nearer.
    steps = Run.steps
    top = Run.log_top
    Run.looks += 1
    for seat in range(Game.players):
        Run.steps = STEP_LIMIT
        look_as(seat, shuffler, shuffled, first)
    Run.steps = steps
    Run.change_words += Run.log_top - top
    if Run.words_compared > COMPARING_LIMIT or Run.change_words > CHANGE_LIMIT:
        Run.watching = 0


@cold
def look_as(seat: int, shuffler: Entity, shuffled: int, first: bool) -> None:
    entry = Run.log_top
    last = seat * VIEW_WORDS
    log_number(CHANGED)
    log_number(Game.events)
    log_number(Game.cause)
    log_number(first)
    log_number(0)
    log_number(seat)
    log_number(0)
    log_number(0)
    Run.buffer_top = 0
    write_outline(seat)
    news = differs(0, last)
    log_buffer_from(0)
    start = Game.list_top
    push_pile(GAME_ANNEX + LOOSE * PILE)
    position = start
    while position < Game.list_top:
        entity = listed[position]
        place = Run.buffer_top
        write_entity(entity, seat)
        was_in_view = last_look[entity + seat] == Run.looks - 1
        if not first and (not was_in_view or differs(place, last + last_place[entity + seat])):
            news = 1
            log_buffer_from(place)
        if entity == shuffler:
            news = 1
            log_words[entry + CHANGE_HEAD] = handle[entity + seat]
            log_words[entry + CHANGE_HEAD + 1] = shuffled - LOOSE - 1
        last_look[entity + seat] = Run.looks
        last_place[entity + seat] = place
        position += 1
    Game.list_top = start
    copy_words(last_views.address + last, buffer.address, Run.buffer_top)
    Run.words_compared += Run.buffer_top
    log_words[entry + 4] = Run.log_top - entry - CHANGE_HEAD
    if not news and not first:
        Run.log_top = entry


def write_outline(seat: int) -> None:
    write(Game.turn)
    write(seat_of(Game.active))
    write(Game.over)
    write(Game.winners)
    write(pile_size[GAME_ANNEX + LOOSE * PILE])
    entity = GAME
    while entity:
        write(handle[entity + seat])
        entity = next_in_pile[entity]


def differs(place: int, earlier: int) -> int:
    """Whether the end of the buffer, from a place on, differs from a stretch of a last view."""
    for offset in range(Run.buffer_top - place):
        if buffer[place + offset] != last_views[earlier + offset]:
            return 1
    return 0


def log_buffer_from(place: int) -> None:
    copy_words(log_words.address + Run.log_top, buffer.address + place, Run.buffer_top - place)
    Run.log_top += Run.buffer_top - place
