"""The part of the module's interface that is for samples and bots. See docs/module.md."""

from cardwright.kernel.chance import GOLDEN_RATIO, random_below, scramble, seed_stream
from cardwright.kernel.codes import (
    FIRST_STRATEGY,
    ITERATION_LIMIT,
    NO_BOT,
    OPTION_LIMIT,
    OPTION_WORDS,
    RANDOM_BOT,
)
from cardwright.kernel.core import below, copy_words, export
from cardwright.kernel.interface import BOT_SALT, REFUSED
from cardwright.kernel.layout import STATE_WORDS, Game, Run, bot_stream, buffer, memory
from cardwright.kernel.linked import SEATS, STRATEGY_COUNT
from cardwright.kernel.log import write
from cardwright.kernel.redaction import redact
from cardwright.kernel.sampling import deal_unknown, prepare_to_deal
from cardwright.kernel.states import begin_call, resume, transfer_state
from cardwright.kernel.thoughts import (
    FAILURE_LIMIT,
    IDLE,
    Mind,
    begin_thought,
    candidate_node,
    candidate_option,
    go_on_thinking,
    learn_from_failure,
    mean_of,
    root_options,
)
from cardwright.kernel.tree import node_visits
from cardwright.kernel.views import write_options

DEAL_ATTEMPTS = 200


@memory.cells
class Bots:
    seed_low: int
    seed_high: int


bot_sort = memory.numbers(SEATS)
bot_budget = memory.numbers(SEATS)
bot_hints = memory.numbers(SEATS)
#: Where the game waits while the module holds a sample of it.
true_state = memory.numbers(STATE_WORDS)


@export
def known_to(seat: int) -> int:
    """Fill the buffer with the state as the seat knows it."""
    if not below(seat, Game.players):
        return REFUSED
    begin_call()
    transfer_state(true_state.address, True)
    redact(seat)
    words = transfer_state(buffer.address, True)
    transfer_state(true_state.address, False)
    return words


@export
def deal_sample(seat: int, seed_low: int, seed_high: int) -> int:
    """Make a game of the state that was loaded, which must be what `known_to` gave that seat."""
    if not below(seat, Game.players):
        return REFUSED
    begin_call()
    logging = Run.logging
    Run.logging = 0
    prepare_to_deal(seat)
    transfer_state(true_state.address, True)
    deciding = Game.deciding_seat
    prompt = Game.prompt
    options = Game.option_count
    # A deal can belie what is known of the decision: that there is one, or its options.
    for attempt in range(DEAL_ATTEMPTS):
        transfer_state(true_state.address, False)
        events = Game.events
        deal_unknown(seed_low, seed_high + attempt * GOLDEN_RATIO)
        resume()
        is_same = Game.deciding_seat == deciding and Game.prompt == prompt and Game.events == events
        if is_same and (not options or Game.option_count == options):
            break
    Run.logging = logging
    return 0


@export
def set_bot(seat: int, sort: int, budget: int, hints: int) -> int:
    is_known = below(sort, FIRST_STRATEGY + STRATEGY_COUNT) and below(budget, ITERATION_LIMIT + 1)
    if not below(seat, SEATS) or not is_known:
        return REFUSED
    bot_sort[seat] = sort
    bot_budget[seat] = budget
    bot_hints[seat] = hints
    return 0


@export
def seed_bots(seed_low: int, seed_high: int) -> int:
    """It also drops a thought that was abandoned."""
    Bots.seed_low = seed_low
    Bots.seed_high = seed_high
    Mind.stage = IDLE
    return 0


def start_thinking(options: int) -> None:
    seat = Game.deciding_seat
    Mind.sort = bot_sort[seat]
    Mind.budget = bot_budget[seat]
    Mind.seed_low = Bots.seed_low
    Mind.seed_high = Bots.seed_high
    begin_thought(options, bot_hints[seat])


def think_quietly() -> None:
    logging = Run.logging
    Run.logging = 0
    go_on_thinking()
    Run.logging = logging


def random_answer(options: int) -> int:
    seed_low = scramble(Bots.seed_low + Game.decisions * GOLDEN_RATIO)
    seed_stream(bot_stream.address, BOT_SALT, seed_low, Bots.seed_high)
    return random_below(bot_stream.address, options)


def bot_answer() -> int:
    """The number of the option that the deciding seat's bot takes. The game stays as it is."""
    if Mind.stage == IDLE:
        if Game.option_count == 1 or bot_sort[Game.deciding_seat] == RANDOM_BOT:
            return random_answer(Game.option_count)
        options = Game.option_count
        transfer_state(true_state.address, True)
        resume()
        Run.buffer_top = 0
        write_options()
        copy_words(root_options.address, buffer.address, Run.buffer_top)
        redact(Game.deciding_seat)
        start_thinking(options)
    think_quietly()
    transfer_state(true_state.address, False)
    return candidate_option[0]


@export
def play_bots() -> int:
    """Play on until the game is over, or a seat with no bot must decide. Nothing is logged."""
    logging = Run.logging
    Run.logging = 0
    begin_call()
    while Mind.stage != IDLE or (Game.option_count and bot_sort[Game.deciding_seat] != NO_BOT):
        answer = bot_answer()
        Run.answer = answer
        resume()
    Run.logging = logging
    return 0


@export
def advise(options: int) -> int:
    """What the deciding seat's bot makes of the options in the buffer, in a state known to it."""
    begin_call()
    if Mind.stage == IDLE:
        if Game.deciding_seat < 0 or not below(options - 1, OPTION_LIMIT):
            return REFUSED
        if bot_sort[Game.deciding_seat] <= RANDOM_BOT:
            write_advice(random_answer(options), 0, 0)
            return Run.buffer_top
        copy_words(root_options.address, buffer.address, options * OPTION_WORDS)
        start_thinking(options)
    think_quietly()
    Run.buffer_top = 0
    for candidate in range(Mind.candidates):
        visits = node_visits[candidate_node[candidate]]
        write_advice(candidate_option[candidate], mean_of(candidate), visits)
    return Run.buffer_top


def write_advice(option: int, value: int, visits: int) -> None:
    write(option)
    write(value)
    write(visits)


@export
def recover_bots() -> int:
    """After a trap: 1 if only a sample passed a limit, so that the call can be made again."""
    if Mind.stage == IDLE:
        return 0
    learn_from_failure()
    # A strategy that fails, or a bot that can imagine nothing, is the rules' fault.
    if Mind.sort >= FIRST_STRATEGY or (Mind.failures >= FAILURE_LIMIT and not Mind.successes):
        Mind.stage = IDLE
        return 0
    return 1
