"""The log: written with every seat's handles, and read back as one seat may see it.

An entry is its event, serial number, cause, site, whether it was cancelled, and the seats that may
hear of it; then its values. An entity is its kind, its birth number and each seat's handle.
"""

from cardwright.kernel.codes import ACTED, CHANGED, EVERY_SEAT, NOBODY, UNSEEN
from cardwright.kernel.core import Entity, cold, copy_words
from cardwright.kernel.layout import (
    CHANGE_HEAD,
    LOG_HEAD,
    Game,
    Run,
    born,
    buffer,
    handle,
    kind,
    kind_number,
    log_words,
    seen_by,
)
from cardwright.kernel.linked import (
    SEATS,
    event_entities,
    event_is_private,
    event_size,
    rule_site,
)
from cardwright.kernel.sight import every_seat, is_real, seat_bit


@cold
def log_number(value: int) -> None:
    log_words[Run.log_top] = value
    Run.log_top += 1


@cold
def log_entity(entity: Entity) -> None:
    top = Run.log_top
    log_words[top] = kind_number[kind[entity]] if entity else NOBODY
    log_words[top + 1] = born[entity]
    copy_words(log_words.address + top + 2, handle.address + entity, SEATS)
    Run.log_top = top + 2 + SEATS


@cold
def log_head(event: int, cause: int, site: int, cancelled: int, about: Entity) -> None:
    audience = every_seat()
    if event_is_private[event]:
        audience = seat_bit(about)
    elif event < ACTED and is_real(about):
        audience = seen_by[about]
    top = Run.log_top
    log_words[top] = event
    log_words[top + 1] = Game.cause
    log_words[top + 2] = cause
    log_words[top + 3] = site
    log_words[top + 4] = cancelled
    log_words[top + 5] = audience
    Run.log_top = top + LOG_HEAD


@cold
def log_rule(event: int, cause: int, rule: int, host: Entity, occasion: int) -> None:
    log_head(event, cause, rule_site[rule], 0, host)
    log_entity(Entity(0))
    log_entity(host)
    log_number(occasion)


def write(value: int) -> None:
    buffer[Run.buffer_top] = value
    Run.buffer_top += 1


def write_change(entry: int, wanted: bool) -> int:
    """Returns the next entry. The seat is left out: only that seat reads the change."""
    end = entry + CHANGE_HEAD + log_words[entry + 4]
    if wanted:
        for position in range(entry, end):
            if position != entry + 5:
                write(log_words[position])
    return end


def write_log_for(seat: int, with_changes: bool) -> None:
    """Each value becomes two words: a kind and a handle, or whether it is known and a number."""
    entry = 0
    while entry < Run.log_top:
        event = log_words[entry]
        if event == CHANGED:
            entry = write_change(entry, with_changes and log_words[entry + 5] == seat)
            continue
        start = Run.buffer_top
        heard = seat == EVERY_SEAT or log_words[entry + 5] >> seat & 1 != 0
        for position in range(3):
            write(log_words[entry + position])
        # A rule's line would say which card it is on.
        write(log_words[entry + 3] if seat == EVERY_SEAT else 0)
        write(log_words[entry + 4])
        entry += LOG_HEAD
        subject_known = True
        for value in range(event_size[event]):
            if event_entities[event] >> value & 1:
                birth = log_words[entry + 1]
                name = birth if seat == EVERY_SEAT else log_words[entry + 2 + seat]
                # A printed card is a value like a number: it may say what the subject is.
                known = name != 0 if birth else subject_known or log_words[entry] == NOBODY
                write(log_words[entry] if known else UNSEEN)
                write(name)
                if value == 0 and birth and not name:
                    subject_known = False
                entry += 2 + SEATS
            else:
                write(subject_known)
                write(log_words[entry] if subject_known else 0)
                entry += 1
        if not heard:
            Run.buffer_top = start
