"""The recent public history: two rings of log entries, one of actions and one of other events."""

from cardwright.kernel.codes import ACTED, NOBODY, UNSEEN
from cardwright.kernel.core import clear_words, copy_words, store_half
from cardwright.kernel.environments.codes import FIRST_CARD, RECENT_FEATURES, UNSEEN_CARD
from cardwright.kernel.environments.features import put_number
from cardwright.kernel.environments.layout import RING_ENTRY, RING_HEAD, Shape, heard_entry
from cardwright.kernel.environments.linked import (
    ability_verb,
    event_amount_at,
    event_target_at,
    event_words,
)
from cardwright.kernel.environments.slots import slot_with_handle
from cardwright.kernel.layout import LOG_HEAD, buffer, word
from cardwright.kernel.linked import SEATS, event_entities, event_is_private, event_size

HEARD_HEAD = LOG_HEAD - 1


def second_ring(rings: int) -> int:
    return rings + RING_HEAD + Shape.history * RING_ENTRY


def clear_rings(rings: int) -> None:
    clear_words(rings, RING_HEAD)
    clear_words(second_ring(rings), RING_HEAD)


def warm_rings(rings: int) -> None:
    """Other games have pushed them out of the CPU's cache. One copy fetches them soonest."""
    copy_words(buffer.address, rings, 2 * (second_ring(rings) - rings))


def entry_before(ring: int, back: int) -> int:
    """The address of the newest entry, or of one so many before it."""
    place = word[ring + 1] - 1 - back
    return ring + RING_HEAD + (place if place >= 0 else place + Shape.history) * RING_ENTRY


def entries_in(ring: int) -> int:
    return word[ring] if word[ring] < Shape.history else Shape.history


def note_entry(ring: int, entry: int) -> None:
    """An event is logged again as it ends, and those values replace the first."""
    serial = word[entry + 1]
    if word[ring] and serial <= word[entry_before(ring, 0) + 1]:
        for back in range(entries_in(ring)):
            if word[entry_before(ring, back) + 1] == serial:
                copy_words(entry_before(ring, back), entry, RING_ENTRY)
                break
        return
    place = word[ring + 1]
    copy_words(ring + RING_HEAD + place * RING_ENTRY, entry, RING_ENTRY)
    word[ring] += 1
    word[ring + 1] = place + 1 if place + 1 < Shape.history else 0


def note_if_public(rings: int, entry: int) -> None:
    if word[entry] >= ACTED and not event_is_private[word[entry]]:
        note_entry(rings if word[entry] == ACTED else second_ring(rings), entry)


def note_log(rings: int, entry: int, words: int) -> None:
    end = entry + words if Shape.history else entry
    while entry < end:
        note_if_public(rings, entry)
        entry += event_words[word[entry]]


def note_heard(rings: int, heard: int, words: int, seat: int) -> None:
    """Take a log that has been read for one seat, and put each entry back in the log's own form."""
    end = heard + words if Shape.history else heard
    while heard < end:
        event = word[heard]
        copy_words(heard_entry.address, heard, HEARD_HEAD)
        heard += HEARD_HEAD
        place = LOG_HEAD
        for value in range(event_size[event]):
            if event_entities[event] >> value & 1:
                heard_entry[place] = word[heard]
                # Of a birth number, all that counts is that a printed card has none.
                heard_entry[place + 1] = word[heard] == UNSEEN or word[heard + 1] != 0
                heard_entry[place + 2 + seat] = word[heard + 1]
                place += 2 + SEATS
            else:
                heard_entry[place] = word[heard + 1]
                place += 1
            heard += 2
        note_if_public(rings, heard_entry.address)


def put_logged(out: int, value: int, seat: int, printed_known: int, present: int) -> None:
    """As in the log, a printed card is known only if the subject is.

    Branches would go wrong half the time here, so it multiplies by conditions instead.
    """
    name = word[value + 2 + seat]
    known = (name != 0) | printed_known & (word[value + 1] == 0)
    present &= word[value] != NOBODY
    store_half(out, present * (UNSEEN_CARD + known * (word[value] + FIRST_CARD - UNSEEN_CARD)))
    store_half(out + 1, present * slot_with_handle(name, seat))


def put_entry(out: int, entry: int, seat: int) -> None:
    event = word[entry]
    subject = entry + LOG_HEAD
    known = (word[subject + 2 + seat] != 0) | (word[subject + 1] == 0)
    amount = word[entry + event_amount_at[event]] * (known & (event_amount_at[event] != 0))
    store_half(out, event)
    if event == ACTED:
        store_half(out, 1 + ability_verb[amount] if known else -1)
        amount = 0
    put_logged(out + 1, subject, seat, 1, 1)
    put_logged(out + 3, subject + 2 + SEATS, seat, known, 1)
    put_logged(out + 5, entry + event_target_at[event], seat, known, event_target_at[event] != 0)
    put_number(out + 7, amount)
    store_half(out + 8, word[entry + 4])


def put_ring(out: int, ring: int, seat: int) -> None:
    for back in range(entries_in(ring)):
        put_entry(out + back * RECENT_FEATURES, entry_before(ring, back), seat)


def put_history(observation: int, rings: int, seat: int) -> None:
    put_ring(observation + Shape.actions_at, rings, seat)
    put_ring(observation + Shape.events_at, second_ring(rings), seat)
