"""What environments give back, and what they refuse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardwright.engine.errors import LimitError
from cardwright.engine.game import Game
from cardwright.engine.phrases import first_few
from cardwright.kernel.environments.codes import DEAL_LIMIT
from cardwright.language.diagnostics import CardwrightError

_LEGAL_SHOWN = 8
#: If this many games in a row fail as they are dealt, the rules are broken.
MOST_FAILED_DEALS = 20


class IllegalAction(CardwrightError, ValueError):
    """An action was not in the mask, and nothing changed."""


def illegal_action(
    action: object, names: Sequence[str], legal: Sequence[int], where: str = ""
) -> IllegalAction:
    if type(action) is not int:
        fault = f"an action is a whole number, not {action!r}"
    elif not 0 <= action < len(names):
        fault = f"there is no action {action}: they go from 0 to {len(names) - 1}"
    else:
        fault = f"action {action} (`{names[action]}`) is not legal now"
    shown = [f"{it} (`{names[it]}`)" for it in legal]
    allowed = first_few(shown, _LEGAL_SHOWN) or "none"
    return IllegalAction(f"{where}{fault}; the mask allows {allowed}")


@dataclass(frozen=True)
class FailedGame:
    """A game that passed one of the engine's limits. It counts as truncated."""

    seed: int
    error: LimitError
    #: As it was when the learner last had to decide, or None if it failed before that.
    game: Game | None
    #: The text of the option that was taken there.
    option: str | None


@dataclass(frozen=True)
class Step:
    """A batch after a step. Each array has a row for each game.

    Where a game has ended, the first three describe the next game, and the rest the one that ended.
    """

    observations: NDArray[np.int16]
    masks: NDArray[np.bool_]
    #: The seat that has to act, whose observation it is.
    seats: NDArray[np.int32]
    #: A column for each seat: 1 for a win, -1 for a loss, and otherwise 0.
    rewards: NDArray[np.float32]
    #: That of the seat which took this step's action.
    reward: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    #: For each game that `max_decisions` cut short: a seat, and its last observation.
    final: Mapping[int, tuple[int, NDArray[np.int16]]]
    failures: tuple[FailedGame, ...]


def never_asked() -> CardwrightError:
    return CardwrightError(
        f"{DEAL_LIMIT:,} games in a row ended before the learner had anything to decide"
    )
