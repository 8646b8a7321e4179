"""Spells each option's phrase as a series of actions, and says which may come next.

No spelling is the start of another. Options that look alike are told apart by a last number, so
every option has a spelling of its own. One is taken as soon as no other starts in the same way.
"""

from cardwright.kernel.core import below, copy_words, quotient, store_half
from cardwright.kernel.environments.codes import (
    ASKS_NUMBER,
    FIRST_DIGIT,
    FIRST_NUMBER,
    MORE_STEPS,
    SAY_MINUS,
    SEEN_CARD,
    SEEN_DIGITS,
    SEEN_HIGHEST,
    SEEN_LAST_STEP,
    SEEN_LOWEST,
    SEEN_OPTIONS,
    SEEN_PROMPT,
    SEEN_SIGN,
    SEEN_SLOT,
    SEEN_SORT,
    SEEN_STEPS,
    SEEN_VERB,
    SMALL_NUMBERS,
)
from cardwright.kernel.environments.features import clear_features, half_at, put_number
from cardwright.kernel.environments.layout import (
    PHRASE,
    Shape,
    phrase_actions,
    phrase_card,
    phrase_length,
    phrase_slot,
    phrase_sort,
    phrase_verb,
    spelling,
)
from cardwright.kernel.environments.linked import (
    site_prompt,
)
from cardwright.kernel.layout import (
    Game,
    word,
)


def spell_number(value: int, length: int) -> int:
    """Add to a spelling, and return its new length."""
    if value < 0:
        spelling[length] = SAY_MINUS
        length += 1
    # The lowest number has no positive twin, so the digits are those of the negative one.
    negative = value if value < 0 else -value
    if negative > -SMALL_NUMBERS:
        spelling[length] = FIRST_NUMBER - negative
        return length + 1
    power = 10
    while quotient(negative, power) <= -10:
        power *= 10
    while power > 1:
        digit = quotient(negative, power)
        spelling[length] = FIRST_DIGIT - digit
        length += 1
        negative -= digit * power
        power = quotient(power, 10)
    spelling[length] = FIRST_NUMBER - negative
    return length + 1


def spell_phrase(phrase: int) -> int:
    """Returns the length."""
    if not phrase_length[phrase]:
        return spell_number(phrase_actions[phrase], 0)
    copy_words(spelling.address, phrase_actions.address + phrase, 3)
    return phrase_length[phrase]


def spelling_starts_with(taken: int, steps: int) -> bool:
    for step in range(steps):
        if spelling[step] != word[taken + step]:
            return False
    return True


def put_outcomes(outcomes: int, options: int, taken: int, steps: int) -> int:
    """Note what each action would lead to next. Returns a phrase that is still in the running."""
    clear_features(outcomes, Shape.action_count)
    running = 0
    alike = 0
    for index in range(options):
        length = spell_phrase(index * PHRASE)
        if length <= steps and spelling_starts_with(taken, length):
            length = spell_number(alike, length)
            alike += 1
        if length > steps and spelling_starts_with(taken, steps):
            outcome = outcomes + spelling[steps]
            store_half(outcome, MORE_STEPS if half_at(outcome) else index + 1)
            running = index * PHRASE
    return running


def put_question(observation: int, options: int) -> None:
    put_number(observation + SEEN_PROMPT, site_prompt[Game.prompt])
    store_half(observation + SEEN_OPTIONS, options)
    store_half(observation + SEEN_SORT, phrase_sort[0])
    if phrase_sort[0] == ASKS_NUMBER:
        put_number(observation + SEEN_LOWEST, phrase_actions[0])
        put_number(observation + SEEN_HIGHEST, phrase_actions[(options - 1) * PHRASE])


def put_half_made(observation: int, running: int, taken: int, steps: int) -> None:
    store_half(observation + SEEN_STEPS, steps)
    put_number(observation + SEEN_LAST_STEP, word[taken + steps - 1])
    digits = 0
    for step in range(taken, taken + steps):
        if word[step] == SAY_MINUS:
            store_half(observation + SEEN_SIGN, 1)
        elif below(word[step] - FIRST_DIGIT, 10):
            digits = 10 * digits + word[step] - FIRST_DIGIT
    put_number(observation + SEEN_DIGITS, digits)
    store_half(observation + SEEN_VERB, phrase_verb[running])
    # All but the last action of a phrase say which card it is about.
    if steps >= phrase_length[running] - 1:
        store_half(observation + SEEN_CARD, phrase_card[running])
        by_name = phrase_length[running] == 3 and word[taken + 1] < Shape.first_pick
        store_half(observation + SEEN_SLOT, 0 if by_name else phrase_slot[running])


def put_progress(observation: int, outcomes: int, options: int, taken: int, steps: int) -> None:
    """It needs the phrases, but not the game."""
    running = put_outcomes(outcomes, options, taken, steps)
    if steps:
        put_half_made(observation, running, taken, steps)
