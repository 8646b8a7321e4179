"""Random games, with the invariants checked at each decision."""

from cardwright.kernel.chance import GOLDEN_RATIO, random_below, scramble, seed_stream, seed_streams
from cardwright.kernel.codes import NOBODY, PICK_LABEL, PICK_NUMBER
from cardwright.kernel.core import clear_words, copy_words, export
from cardwright.kernel.fuzzing.codes import LEANING_LIMIT
from cardwright.kernel.fuzzing.layout import (
    BREACH,
    Hunt,
    Trace,
    breach_card,
    breach_invariant,
    breach_since,
    breach_until,
    is_shunned,
    options_taken,
    was_breached,
)
from cardwright.kernel.fuzzing.linked import INVARIANTS, first_broken
from cardwright.kernel.fuzzing.reach import note_reach
from cardwright.kernel.fuzzing.tracing import start_tracing
from cardwright.kernel.interface import BOT_SALT, apply_option, new_game
from cardwright.kernel.layout import (
    OPTION,
    Game,
    Run,
    bot_stream,
    buffer,
    kind,
    kind_number,
    option_source,
    option_value,
    option_what,
)
from cardwright.kernel.log import write

# Games take these in turn. Even chances seldom spend a whole hand, or spare the enemy for long.
EVENLY = 0
FOR_CARDS = 1
BY_ABILITY = 2
#: Games whose number has this bit keep off cards that often fail, which would hide other faults.
SHUNNING = 4


@export
def is_acting() -> int:
    return Game.option_count != 0 and option_what[0] >= 0


@export
def next_broken(start: int) -> int:
    return first_broken(start, is_acting())


@export
def shun(printed: int, wanted: int) -> int:
    is_shunned[printed] = wanted
    return 0


def weight_of(option: int) -> int:
    if Hunt.game & SHUNNING and is_shunned[kind_number[kind[option_source[option]]]]:
        return 1 if option_what[option] >= 0 else 64
    return 64 * leaning_to(option)


def leaning_to(option: int) -> int:
    what = option_what[option]
    source = option_source[option]
    if Hunt.game & 3 == EVENLY:
        return 1
    if Hunt.game & 3 == FOR_CARDS:
        return 16 if source and source != Game.decider else 1
    key = what
    if what == PICK_NUMBER or what == PICK_LABEL:
        key = option_value[option] << 8
    elif Hunt.game & 3 != BY_ABILITY:
        key += kind_number[kind[source]] << 8
    return 1 << 2 * (scramble(Hunt.leaning + key * GOLDEN_RATIO) & 3)


def leaning_option() -> int:
    if Hunt.game & 7 == EVENLY or Hunt.made >= LEANING_LIMIT:
        return random_below(bot_stream.address, Game.option_count)
    left = 0
    for option in range(0, Game.option_count * OPTION, OPTION):
        left += weight_of(option)
    left = random_below(bot_stream.address, left) - weight_of(0)
    index = 0
    while left >= 0:
        index += 1
        left -= weight_of(index * OPTION)
    return index


def note_breaches() -> None:
    """Of those that break at one decision, the first stands for all."""
    is_first = 1
    number = next_broken(0)
    while number >= 0:
        if is_first and not was_breached[number]:
            is_first = 0
            breach_invariant[Hunt.breach_top] = number
            breach_since[Hunt.breach_top] = Hunt.last_act
            breach_until[Hunt.breach_top] = Hunt.made
            breach_card[Hunt.breach_top] = Hunt.last_card
            Hunt.breach_top += BREACH
        was_breached[number] = 1
        number = next_broken(number + 1)


def hunt_one(players: int, seed_high: int, patience: int) -> None:
    Hunt.made = 0
    Hunt.last_act = -1
    Hunt.last_card = NOBODY
    Hunt.breach_top = 0
    Hunt.leaning = scramble(scramble(Hunt.game) + seed_high)
    clear_words(was_breached.address, INVARIANTS)
    seed_stream(bot_stream.address, BOT_SALT, Hunt.game, seed_high)
    new_game(players, Hunt.game, seed_high)
    note_breaches()
    while Game.option_count and Hunt.made < patience:
        index = leaning_option()
        if is_acting():
            Hunt.last_act = Hunt.made
            source = option_source[index * OPTION]
            Hunt.last_card = NOBODY if source == Game.decider else kind_number[kind[source]]
            note_reach()
        options_taken[Hunt.made] = index
        Hunt.made += 1
        Hunt.decisions += 1
        apply_option(index)
        note_breaches()


@export
def hunt(players: int, first: int, end: int, seed_high: int, patience: int) -> int:
    """Play these games, up to one that breaks an invariant or does not end."""
    Hunt.is_on = 1
    Trace.is_on = 0
    Hunt.decisions = 0
    Hunt.longest = 0
    for game in range(first, end):
        Hunt.game = game
        hunt_one(players, seed_high, patience)
        if Game.over and Hunt.made > Hunt.longest:
            Hunt.longest = Hunt.made
        if Hunt.breach_top or not Game.over:
            break
    return 0


@export
def hunt_report() -> int:
    """Valid after an abandoned hunt too."""
    Hunt.is_on = 0
    Run.buffer_top = 0
    write(Hunt.game)
    write(Hunt.made)
    write(Game.over)
    write(Hunt.last_card)
    write(Hunt.decisions)
    write(Hunt.longest)
    copy_words(buffer.address + Run.buffer_top, breach_invariant.address, Hunt.breach_top)
    return Run.buffer_top + Hunt.breach_top


@export
def list_taken() -> int:
    copy_words(buffer.address, options_taken.address, Hunt.made)
    return Hunt.made


@export
def retrace(players: int, seed_high: int, since: int, until: int, invariant: int) -> int:
    """Play the last game of the hunt again, and trace a part of it. Its start is at -1."""
    Trace.is_on = 0
    if since < 0:
        start_tracing(invariant, 0)
    new_game(players, Hunt.game, seed_high)
    for made in range(until):
        if made == since:
            start_tracing(invariant, 1)
        Trace.line = 0
        apply_option(options_taken[made])
    return 0


@export
def ends_within(decisions: int, seed: int) -> int:
    Trace.is_on = 0
    seed_streams(seed, 0)
    seed_stream(bot_stream.address, BOT_SALT, seed, 0)
    for _ in range(decisions):
        if Game.over:
            break
        apply_option(random_below(bot_stream.address, Game.option_count))
    return Game.over
