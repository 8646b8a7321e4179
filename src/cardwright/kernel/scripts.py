"""What plays need from the kernel: names that last from step to step, and forced results."""

from cardwright.kernel.codes import PIN_LIMIT, TOO_MUCH_PENDING
from cardwright.kernel.core import Entity
from cardwright.kernel.layout import PIN, Game, Run, forced, pins
from cardwright.kernel.limits import fail
from cardwright.kernel.linked import refresh_if_automatic
from cardwright.kernel.states import begin_call, forget_decision, resume, run


def pin(index: int, is_entity: int, value: int) -> None:
    while Game.pin_top <= index * PIN:
        pins[Game.pin_top] = 0
        pins[Game.pin_top + 1] = 0
        Game.pin_top += PIN
    pins[index * PIN] = is_entity
    pins[index * PIN + 1] = value


def force(is_entity: int, value: int) -> None:
    if Game.forced_top == PIN_LIMIT * PIN:
        fail(TOO_MUCH_PENDING, 0)
    forced[Game.forced_top] = is_entity
    forced[Game.forced_top + 1] = value
    Game.forced_top += PIN


def enter_tuned() -> None:
    """Modifiers read numbers, which in a game proper never change."""
    Game.changed = -1
    refresh_if_automatic(0)


def impose_turn(turn: int, active: Entity) -> None:
    Game.turn = turn
    if active:
        Game.active = active
    Game.changed = -1


def interject(entry: int) -> None:
    """Run an entry on top of whatever is paused, which then lists its options afresh."""
    begin_call()
    forget_decision()
    run(entry)
    if Game.deciding_seat < 0:
        resume()


def impose(ability: int, actor: Entity, source: Entity, target: Entity) -> None:
    Run.imposed_ability = ability
    Run.imposed_actor = actor
    Run.imposed_source = source
    Run.imposed_target = target


def answer_with_imposed() -> None:
    begin_call()
    Run.imposed = 1
    Game.decisions += 1
    resume()
