"""What a bot is, and what it is held to."""

import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from cardwright.engine.errors import IllegalOption, LimitError
from cardwright.engine.game import Game
from cardwright.engine.options import Option
from cardwright.engine.views import View
from cardwright.language.diagnostics import CardwrightError, InputError

if TYPE_CHECKING:
    from cardwright.bots.results import Results

_PACKAGE = Path(__file__).resolve().parent.parent


class Bot(Protocol):
    def choose(self, view: View) -> Option | str:
        """One of `view.options`, or its text. It is asked only when its seat has to decide."""
        ...


class BotError(CardwrightError):
    """A bot raised an error or gave an illegal option.

    `game` is as it was when the bot was asked, and `results` has the games finished before it.
    """

    def __init__(
        self, bot: str, fault: str, game: Game, seed: int, results: "Results | None" = None
    ) -> None:
        super().__init__(bot, fault, game, seed, results)
        self.bot, self.fault, self.game, self.seed, self.results = bot, fault, game, seed, results

    def __str__(self) -> str:
        where = f"seat {self.game.player}, decision {self.game.decisions + 1}"
        return (
            f"error: the bot `{self.bot}` {self.fault} ({where} of the game with seed {self.seed})"
        )


def described(error: BaseException) -> str:
    """An error in a user's code, with the last line of theirs that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        it
        for it in frames
        if not Path(it.filename).is_relative_to(_PACKAGE) and not it.filename.startswith("<frozen")
    ]
    what = type(error).__name__ + (f": {error}" if str(error) else "")
    return f"{what}, at {own[-1].filename}:{own[-1].lineno}" if own else what


def take_turn(game: Game, bot: Bot, name: str, seed: int, *, trusted: bool) -> None:
    """A built-in bot is trusted: its errors are those of the rules."""
    view = game.view(game.player)
    try:
        choice = bot.choose(view)
    except (Exception, SystemExit) as error:
        if trusted and isinstance(error, LimitError | InputError):
            raise
        raise BotError(name, f"raised {described(error)}", game, seed) from error
    if not isinstance(choice, Option | str):
        fault = f"returned {choice!r:.80}, which is not an option or an option's text"
        raise BotError(name, fault, game, seed)
    try:
        game.apply(choice)
    except IllegalOption as refusal:
        raise BotError(name, f"chose an illegal option: {refusal}", game, seed) from refusal
