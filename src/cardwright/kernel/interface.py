"""The module's interface. docs/module.md is its contract; a change there needs a new version.

Data passes through one buffer. A call that fills it returns the number of words.
"""

from cardwright.kernel.actions import why_not
from cardwright.kernel.chance import seed_stream, seed_streams
from cardwright.kernel.changes import finish_watching, start_watching
from cardwright.kernel.codes import (
    AT_RANDOM,
    BAD_TARGET,
    DECK_LIMIT,
    GAME_OVER,
    INTERFACE_VERSION,
    LOG_CHANGES,
    LOOSE,
    NOT_AN_OPTION,
    NOT_GRANTED,
)
from cardwright.kernel.core import below, clear_words, copy_words, export
from cardwright.kernel.deck_rules import write_deck_faults
from cardwright.kernel.layout import (
    LOG_WORDS,
    STATE_WORDS,
    Game,
    Run,
    bot_stream,
    buffer,
    deck_sizes,
    deck_words,
    log_words,
    memory,
    numbers,
    totals,
    trail,
    word,
)
from cardwright.kernel.linked import ABILITIES, KINDS, NUMBERS, PATCHES, SEATS, ZONES, patches
from cardwright.kernel.log import write, write_log_for
from cardwright.kernel.states import begin_call, resume, set_the_table, start_game, transfer_state
from cardwright.kernel.views import entity_with_handle, write_options, write_view

BOT_SALT = 0x626F7473
REFUSED = -1
#: A batch's games all start alike, and copying that is quicker than making each card again.
table_as_set = memory.numbers(STATE_WORDS)


@export
def interface_version() -> int:
    return INTERFACE_VERSION


@export
def buffer_address() -> int:
    return 4 * buffer.address


@export
def set_number(index: int, value: int) -> int:
    if not below(index, NUMBERS):
        return REFUSED
    numbers[index] = value
    for patch in range(0, 2 * PATCHES, 2):
        if patches[patch] == index:
            word[patches[patch + 1]] = value
    return 0


def buffer_has_deck(cards: int) -> int:
    if below(DECK_LIMIT, cards):
        return 0
    for card in range(0, 2 * cards, 2):
        if not below(buffer[card], KINDS) or not below(buffer[card + 1] - LOOSE, ZONES - LOOSE):
            return 0
    return 1


@export
def check_deck(picked: int, cards: int) -> int:
    """Every way in which the buffer's deck breaks the rules. It takes the place of the game."""
    if not buffer_has_deck(cards) or below(cards, picked):
        return REFUSED
    begin_call()
    write_deck_faults(picked, cards)
    return Run.buffer_top


@export
def set_deck(seat: int, cards: int) -> int:
    if not below(seat, SEATS) or not buffer_has_deck(cards):
        return REFUSED
    deck_sizes[seat] = cards
    copy_words(deck_words.address + seat * DECK_LIMIT * 2, buffer.address, 2 * cards)
    return 0


@export
def set_logging(level: int) -> int:
    Run.logging = level
    return 0


@export
def new_game(players: int, seed_low: int, seed_high: int) -> int:
    if not below(players - 1, SEATS):
        return REFUSED
    begin_call()
    set_the_table(players, seed_low, seed_high)
    start_game()
    return 0


@export
def save_state() -> int:
    return transfer_state(buffer.address, True)


@export
def load_state() -> int:
    return transfer_state(buffer.address, False)


@export
def reseed(seed_low: int, seed_high: int) -> int:
    seed_streams(seed_low, seed_high)
    return 0


@export
def list_options() -> int:
    begin_call()
    if Game.option_count:
        resume()
        write_options()
    return Run.buffer_top


@export
def apply_option(index: int) -> int:
    if not below(index, Game.option_count):
        return GAME_OVER if Game.over else NOT_AN_OPTION
    begin_call()
    Run.answer = index
    if Run.logging == LOG_CHANGES:
        start_watching()
    resume()
    if Run.logging == LOG_CHANGES:
        finish_watching()
    return 0


@export
def take_option(index: int) -> int:
    """`apply_option`, `save_state`, `take_log` and `list_options` in one call."""
    if apply_option(index):
        return REFUSED
    state_words = transfer_state(buffer.address, True)
    copy_words(buffer.address + state_words, log_words.address, Run.log_top)
    Run.buffer_top = state_words + Run.log_top
    if Game.option_count:
        write_options()
    write(state_words)
    write(Run.log_top)
    return Run.buffer_top


@export
def explain_refusal(ability: int, source_handle: int, target_handle: int) -> int:
    """Why the deciding player may not take an action. A source of 0 is that player."""
    if Game.deciding_seat < 0 or not below(ability, ABILITIES):
        return GAME_OVER if Game.over else NOT_AN_OPTION
    begin_call()
    source = entity_with_handle(source_handle, Game.deciding_seat)
    target = entity_with_handle(target_handle, Game.deciding_seat)
    if source_handle and not source:
        return NOT_GRANTED
    if target_handle and not target:
        return BAD_TARGET
    return why_not(ability, Game.decider, source if source else Game.decider, target)


@export
def view_for(seat: int) -> int:
    if not below(seat + 1, Game.players + 1):
        return REFUSED
    begin_call()
    write_view(seat)
    return Run.buffer_top


@export
def take_log() -> int:
    """What the last call logged, with all its secrets, to be kept and given to `read_log`."""
    copy_words(buffer.address, log_words.address, Run.log_top)
    return Run.log_top


@export
def read_log(seat: int, words: int) -> int:
    return read_entries(seat, words, False)


@export
def read_changes(seat: int, words: int) -> int:
    """As `read_log`, with the changes to the seat's view among the events."""
    return read_entries(seat, words, True)


def read_entries(seat: int, words: int, with_changes: bool) -> int:
    if not below(seat + 1, SEATS + 1) or below(LOG_WORDS, words):
        return REFUSED
    copy_words(log_words.address, buffer.address, words)
    Run.log_top = words
    Run.buffer_top = 0
    write_log_for(seat, with_changes)
    return Run.buffer_top


@export
def play_out(seed_low: int, seed_high: int) -> int:
    """Finish the game with uniformly random decisions. Nothing is logged."""
    begin_call()
    logging = Run.logging
    Run.logging = 0
    seed_stream(bot_stream.address, BOT_SALT, seed_low, seed_high)
    Run.autopilot = AT_RANDOM
    while Game.option_count:
        resume()
    Run.logging = logging
    return 0


@export
def play_batch(players: int, first_seed_low: int, seed_high: int, games: int) -> int:
    """Play games with consecutive seeds, as `new_game` and `play_out` would. See `batch_totals`."""
    clear_words(totals.address, 3 + SEATS)
    if not below(players - 1, SEATS):
        return REFUSED
    begin_call()
    set_the_table(players, 0, 0)
    transfer_state(table_as_set.address, True)
    for game in range(games):
        begin_call()
        transfer_state(table_as_set.address, False)
        seed_streams(first_seed_low + game, seed_high)
        start_game()
        play_out(first_seed_low + game, seed_high)
        totals[0] += 1
        totals[1] += Game.decisions
        totals[2] += Game.winners == 0
        for seat in range(players):
            totals[seat + 3] += Game.winners >> seat & 1
    return 0


@export
def batch_totals() -> int:
    """Valid after an abandoned batch too: the game that failed is the first one not counted."""
    copy_words(buffer.address, totals.address, 3 + SEATS)
    return 3 + SEATS


@export
def last_failure() -> int:
    """Why the last call was abandoned, where, and the sites that led there, outermost first."""
    Run.buffer_top = 0
    write(Run.failure)
    write(Run.failure_site)
    for depth in range(Run.depth + 1):
        write(trail[depth])
    return Run.buffer_top
