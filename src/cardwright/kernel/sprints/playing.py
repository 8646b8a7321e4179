"""Every decision is answered at once, so only the game's end unwinds, and nothing is swept."""

from cardwright.kernel.chance import seed_stream
from cardwright.kernel.codes import DECISION_LIMIT, STEP_LIMIT, UNANSWERED
from cardwright.kernel.core import Entity, driver, trap
from cardwright.kernel.decisions import deciding_seat, random_option
from cardwright.kernel.interface import BOT_SALT
from cardwright.kernel.layout import OPTION, Game, Run, bot_stream
from cardwright.kernel.linked import GATHERS, note_decision, withhold_barred
from cardwright.kernel.states import enter_game

#: The ordinary module may list one decision's options twice, and count double in each listing.
SPRINT_STEPS = STEP_LIMIT >> 2


def start_game() -> None:
    pass


@driver
def play_out(seed_low: int, seed_high: int) -> int:
    seed_stream(bot_stream.address, BOT_SALT, seed_low, seed_high)
    Run.steps = SPRINT_STEPS
    enter_game()
    Game.list_top = 0
    return 0


def play_bots() -> int:
    trap()


def decide(decider: Entity, prompt: int) -> int:
    if GATHERS:
        withhold_barred(deciding_seat(decider), prompt)
    option = random_option() * OPTION
    if GATHERS:  # noqa: SIM102 (only a test by itself is left out of the plain module)
        if not note_decision(deciding_seat(decider), prompt, option):
            return UNANSWERED
    Game.decisions += 1
    if Game.decisions > DECISION_LIMIT:
        trap()
    Run.steps = SPRINT_STEPS
    return option
