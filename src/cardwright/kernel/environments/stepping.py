"""What the environments call: one game's observation, and a step of every game in a batch."""

from cardwright.kernel.bots import bot_answer, seed_bots
from cardwright.kernel.core import copy_words, export, unsigned_remainder
from cardwright.kernel.environments.codes import (
    DEAL_LIMIT,
    MEASURING,
    MORE_STEPS,
    OPPONENT_SALT,
    SEATS_IN_TURN,
    SELF_PLAY,
    TERMINATED,
    TRUNCATED,
)
from cardwright.kernel.environments.features import clear_features, half_at
from cardwright.kernel.environments.layout import (
    DESK,
    KEPT_PHRASES,
    PHRASE,
    Desks,
    Shape,
    desk_action,
    desk_answer,
    desk_ended,
    desk_far_state,
    desk_final_observation,
    desk_final_seat,
    desk_games,
    desk_learner,
    desk_near_state,
    desk_observation,
    desk_option_rows,
    desk_options,
    desk_outcomes,
    desk_phrases,
    desk_rings,
    desk_seat,
    desk_seed,
    desk_state,
    desk_steps,
    desk_taken,
    desk_winners,
    phrase_length,
)
from cardwright.kernel.environments.observing import put_view
from cardwright.kernel.environments.phrases import phrase_listed_options, phrase_written_options
from cardwright.kernel.environments.recent import (
    clear_rings,
    note_heard,
    note_log,
    second_ring,
    warm_rings,
)
from cardwright.kernel.environments.spelling import put_progress, put_question
from cardwright.kernel.interface import apply_option, new_game
from cardwright.kernel.layout import OPTION, Game, Run, buffer, log_words, option_what, word
from cardwright.kernel.states import begin_call, resume, transfer_state
from cardwright.kernel.thoughts import IDLE, Mind


def show_progress(desk: int, observation: int) -> None:
    taken = desk_taken.address + desk
    put_progress(observation, desk_outcomes[desk], desk_options[desk], taken, desk_steps[desk])


def show_decision(desk: int, observation: int, options: int) -> None:
    desk_options[desk] = options
    put_question(observation, options)
    show_progress(desk, observation)


def put_observation(desk: int, observation: int, seat: int) -> None:
    """If the seat has to decide, its options must have just been listed."""
    put_view(observation, seat, desk_rings[desk])
    if seat == Game.deciding_seat:
        phrase_listed_options()
        show_decision(desk, observation, Game.option_count)


@export
def forget_history() -> int:
    clear_rings(desk_rings[0])
    return 0


@export
def note_history(seat: int, words: int) -> int:
    """Take the seat's log from the buffer. Gives how many the emptier ring has been given."""
    note_heard(desk_rings[0], buffer.address, words, seat)
    actions = word[desk_rings[0]]
    events = word[second_ring(desk_rings[0])]
    return actions if actions < events else events


@export
def observe_game(seat: int, options: int) -> int:
    """Show the game that the module holds at the first desk. The buffer has the seat's options."""
    begin_call()
    put_view(desk_observation[0], seat, desk_rings[0])
    clear_features(desk_outcomes[0], Shape.action_count)
    if options:
        phrase_written_options(options)
        show_decision(0, desk_observation[0], options)
    return 0


def answer_at_desk(desk: int, index: int) -> None:
    apply_option(index)
    note_log(desk_rings[desk], log_words.address, Run.log_top)


def answer_for_learner(desk: int, index: int) -> None:
    """Listing actions is much of a game's work, and the desk has this one from the last time."""
    kept = desk_option_rows[desk] + index * OPTION
    if desk_options[desk] > KEPT_PHRASES or word[kept] < 0:
        answer_at_desk(desk, index)
        return
    begin_call()
    copy_words(option_what.address, kept, OPTION)
    Run.option_top = OPTION
    Run.listed_by_host = 1
    Run.answer = 0
    resume()
    note_log(desk_rings[desk], log_words.address, Run.log_top)


def goes_on() -> bool:
    return not Game.over and Game.decisions < Desks.most_decisions


def opponent_decides(desk: int) -> bool:
    return desk_learner[desk] != SELF_PLAY and Game.deciding_seat != desk_learner[desk]


def let_opponents_play(desk: int) -> None:
    """A thought that a trap broke off goes on. Until it ends, the module holds only a sample."""
    while Mind.stage != IDLE or (opponent_decides(desk) and goes_on()):
        if Mind.stage == IDLE:
            seed_bots(desk_seed[desk] ^ OPPONENT_SALT, Desks.seed_high)
        begin_call()
        answer_at_desk(desk, bot_answer())


def deal_at_desk(desk: int, index: int) -> None:
    """Each desk has seeds of its own, so its games depend on nothing that happens at another."""
    desk_seed[desk] = index + desk_games[desk] * Desks.count
    desk_learner[desk] = Desks.learner
    if Desks.learner == SEATS_IN_TURN:
        desk_learner[desk] = unsigned_remainder(index + desk_games[desk], Shape.players)
    desk_games[desk] += 1
    desk_steps[desk] = 0
    desk_state[desk] = 0
    new_game(Shape.players, desk_seed[desk], Desks.seed_high)
    clear_rings(desk_rings[desk])
    note_log(desk_rings[desk], log_words.address, Run.log_top)


def end_at_desk(desk: int) -> None:
    if not Game.over:
        seat = Game.deciding_seat if desk_learner[desk] == SELF_PLAY else desk_learner[desk]
        desk_final_seat[desk] = seat
        put_observation(desk, desk_final_observation[desk], seat)
    desk_ended[desk] = TERMINATED if Game.over else TRUNCATED
    desk_winners[desk] = Game.winners


def leave_desk(desk: int) -> None:
    """Show the next decision, and put the state away. Ordinary ones lie close together."""
    desk_seat[desk] = Game.deciding_seat
    put_observation(desk, desk_observation[desk], Game.deciding_seat)
    if Game.option_count <= KEPT_PHRASES:
        copy_words(desk_phrases[desk], phrase_length.address, Game.option_count * PHRASE)
        copy_words(desk_option_rows[desk], option_what.address, Run.option_top)
    fits = transfer_state(0, MEASURING) <= Desks.near_words
    desk_state[desk] = desk_near_state[desk] if fits else desk_far_state[desk]
    transfer_state(desk_state[desk], True)


def go_on_spelling(desk: int) -> None:
    desk_taken[desk + desk_steps[desk]] = desk_action[desk]
    desk_steps[desk] += 1
    observation = desk_observation[desk]
    options = desk_options[desk]
    if options <= KEPT_PHRASES:
        copy_words(phrase_length.address, desk_phrases[desk], options * PHRASE)
        show_progress(desk, observation)
    else:
        transfer_state(desk_state[desk], False)
        begin_call()
        resume()
        put_observation(desk, observation, Game.deciding_seat)


def step_desk(desk: int, index: int) -> int:
    outcome = half_at(desk_outcomes[desk] + desk_action[desk])
    desk_ended[desk] = 0
    if outcome == MORE_STEPS:
        go_on_spelling(desk)
        return 1
    warm_rings(desk_rings[desk])
    transfer_state(desk_state[desk], False)
    desk_steps[desk] = 0
    desk_answer[desk] = outcome - 1
    answer_for_learner(desk, outcome - 1)
    return reach_learner(index)


@export
def reach_learner(index: int) -> int:
    """Play on until the learner must decide, dealing anew if need be. 0 if it never has to."""
    desk = index * DESK
    for _ in range(DEAL_LIMIT):
        let_opponents_play(desk)
        if goes_on():
            leave_desk(desk)
            return 1
        # A game that the learner never saw has no state put away, and is not reported.
        if desk_state[desk]:
            end_at_desk(desk)
        deal_at_desk(desk, index)
    return 0


@export
def deal_desk(index: int) -> int:
    Mind.stage = IDLE
    deal_at_desk(index * DESK, index)
    return reach_learner(index)


@export
def step_desks(first: int) -> int:
    """Every action must be legal. After a trap, mend the current desk and go on from the next."""
    for index in range(first, Desks.count):
        Desks.current = index
        if not step_desk(index * DESK, index):
            return 0
    return 1


@export
def state_at_desk(index: int) -> int:
    transfer_state(desk_state[index * DESK], False)
    return transfer_state(buffer.address, True)
