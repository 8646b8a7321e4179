"""Makes a phrase of each option, from what its player sees of it and nothing more.

The slots must have been filled for that player. A card is given as its feature and its slot.
"""

from cardwright.kernel.codes import (
    NOBODY,
    OPTION_WORDS,
    PICK_LABEL,
    PICK_NOTHING,
    PICK_NUMBER,
    PICK_UNSEEN,
    UNSEEN,
)
from cardwright.kernel.core import Entity, below, clear_words
from cardwright.kernel.environments.codes import (
    ASKS_ACTION,
    ASKS_CARD,
    ASKS_LABEL,
    ASKS_NUMBER,
    FIRST_CARD,
    NO_CARD,
    SAY_DONE,
    SAY_NO_TARGET,
    SAY_UNSEEN,
    UNSEEN_CARD,
)
from cardwright.kernel.environments.layout import (
    PHRASE,
    Shape,
    phrase_actions,
    phrase_card,
    phrase_length,
    phrase_slot,
    phrase_sort,
    phrase_verb,
    verb_alone,
    verb_elsewhere,
    verb_in_slot,
)
from cardwright.kernel.environments.linked import (
    FIRST_NAMED_CARD,
    VERBS,
    ability_verb,
    label_action,
)
from cardwright.kernel.environments.slots import card_as_seen, slot_holding
from cardwright.kernel.layout import (
    OPTION,
    Game,
    buffer,
    kind,
    option_source,
    option_target,
    option_value,
    option_what,
)
from cardwright.kernel.views import entity_with_handle


def action_picking(card: int, slot: int) -> int:
    """Its slot if it has one that can be picked, or else its name."""
    if below(slot - 1, Shape.pickable_slots):
        return Shape.first_pick + slot - 1
    return SAY_UNSEEN if card == UNSEEN_CARD else FIRST_NAMED_CARD + card - FIRST_CARD


def phrase_action(phrase: int, verb: int, card: int, slot: int, aim: int) -> None:
    phrase_sort[phrase] = ASKS_ACTION
    phrase_verb[phrase] = verb + 1
    phrase_card[phrase] = card
    phrase_slot[phrase] = slot
    first = verb_in_slot[slot * VERBS + verb] if card else verb_alone[verb]
    phrase_actions[phrase] = first if first else verb_elsewhere[verb]
    phrase_actions[phrase + 1] = aim if first else action_picking(card, slot)
    phrase_actions[phrase + 2] = aim
    phrase_length[phrase] = 2 if first else 3


def phrase_choice(phrase: int, what: int, value: int, card: int, slot: int) -> None:
    clear_words(phrase_length.address + phrase, PHRASE)
    phrase_length[phrase] = what != PICK_NUMBER
    phrase_sort[phrase] = ASKS_CARD
    if what == PICK_NUMBER:
        phrase_sort[phrase] = ASKS_NUMBER
        phrase_actions[phrase] = value
    elif what == PICK_LABEL:
        phrase_sort[phrase] = ASKS_LABEL
        phrase_actions[phrase] = label_action[value]
    else:
        phrase_actions[phrase] = SAY_DONE if what == PICK_NOTHING else action_picking(card, slot)


def phrase_listed_options() -> None:
    """From the options that the game has just listed. It hides what `write_options` does."""
    seat = Game.deciding_seat
    for index in range(Game.option_count):
        option = index * OPTION
        what = option_what[option]
        source = option_source[option]
        if what == PICK_UNSEEN:
            source = kind[source]
        elif what >= 0 and source == Game.decider:
            source = Entity(0)
        card = card_as_seen(source, seat)
        if what < 0:
            phrase_choice(index * PHRASE, what, option_value[option], card, slot_holding(source))
            continue
        target = option_target[option]
        aim = SAY_NO_TARGET
        if target:
            aim = action_picking(card_as_seen(target, seat), slot_holding(target))
        phrase_action(index * PHRASE, ability_verb[what], card, slot_holding(source), aim)


def card_referred_to(place: int) -> int:
    if buffer[place] == NOBODY:
        return NO_CARD
    return UNSEEN_CARD if buffer[place] == UNSEEN else FIRST_CARD + buffer[place]


def slot_referred_to(place: int) -> int:
    return slot_holding(entity_with_handle(buffer[place + 1], Game.deciding_seat))


def phrase_written_options(options: int) -> None:
    """From the buffer, where they are as a view has them. A sample's own may be different."""
    for index in range(options):
        place = index * OPTION_WORDS
        what = buffer[place]
        card = card_referred_to(place + 2)
        slot = slot_referred_to(place + 2)
        if what < 0:
            phrase_choice(index * PHRASE, what, buffer[place + 1], card, slot)
            continue
        aim = SAY_NO_TARGET
        if card_referred_to(place + 4):
            aim = action_picking(card_referred_to(place + 4), slot_referred_to(place + 4))
        phrase_action(index * PHRASE, ability_verb[what], card, slot, aim)
