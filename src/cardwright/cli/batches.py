"""What the verbs that play many games share: decks, progress, and how a run can stop."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import typer

from cardwright.cli.output import need, print_errors, print_json, report_error
from cardwright.engine.phrases import counted

if TYPE_CHECKING:
    from cardwright.bots.protocol import BotError
    from cardwright.bots.results import Failure, Results
    from cardwright.engine.errors import LimitError
    from cardwright.engine.game import Game
    from cardwright.engine.rules import DeckLike
    from cardwright.lab.jobs import Job
    from cardwright.lab.runner import Runner
    from cardwright.language.diagnostics import InputError

    Replayer = Job | Callable[[int], Game]

#: What a shell reports for a command that Ctrl-C has ended.
_INTERRUPTED = 130


def listed_decks(decks: list[str] | None, bots: list[str] | None) -> "Sequence[DeckLike]":
    """Each folder's lists in its place, if the bots fit them."""
    from cardwright.lab.deck_folders import with_folders_opened

    lists = with_folders_opened(decks or [])
    if lists and bots and len(bots) not in (1, len(lists)):
        message = f"give one, or one for each of {counted(len(lists), 'deck')}"
        raise typer.BadParameter(message, param_hint="--bot")
    return lists


def say_skipped(*jobs: "Job") -> None:
    """A title cannot be told from a mistyped line, so say what the decks left out."""
    decks = [it.deck for job in jobs for it in job.entrants if it.deck]
    for line in dict.fromkeys(f"{it.name}: {note}" for it in decks for note in it._notes):
        print(line, file=sys.stderr)


def refuse(error: "InputError | LimitError", as_json: bool) -> NoReturn:
    report_error(error, as_json)
    codes = {it.code for it in error.diagnostics}
    if "illegal-deck" in codes:
        print("`--any-deck` plays illegal decks all the same", file=sys.stderr)
    raise typer.Exit(2 if "unknown-bot" in codes else 1) from None


@contextmanager
def running(
    jobs: int | None,
    cluster: str | None,
    checkpoint: str | None,
    as_json: bool,
    total: int | None = None,
) -> Iterator["Runner"]:
    """What is printed meanwhile, as by a user's bot, goes to standard error."""
    from cardwright.bots.protocol import BotError
    from cardwright.cli.progress import Progress
    from cardwright.engine.errors import LimitError
    from cardwright.lab.runner import Runner
    from cardwright.language.diagnostics import InputError

    if cluster is not None:
        need("cluster", "`--cluster`", as_json)
    runner = None
    try:
        with ExitStack() as stack:
            stack.enter_context(redirect_stdout(sys.stderr))
            stack.enter_context(_terminating_gently())
            progress = stack.enter_context(Progress(total))
            runner = stack.enter_context(Runner(jobs, cluster, checkpoint, progress, True))
            yield runner
    except KeyboardInterrupt:
        print_errors(["interrupted" + _what_is_kept(runner, "; ")])
        raise typer.Exit(_INTERRUPTED) from None
    except BotError as error:
        replay = keep_bot_error(error)
        if as_json:
            print_json({"bot_error": {"bot": error.bot, "error": str(error), "replay": replay}})
        blame_bot(error, replay)
    except (InputError, LimitError) as error:
        try:
            refuse(error, as_json)
        finally:
            if isinstance(error, InputError) and (kept := _what_is_kept(runner, "")):
                print(kept, file=sys.stderr)


def _what_is_kept(runner: "Runner | None", lead: str) -> str:
    if not runner or not (games := runner.checkpoints.games_kept):
        return ""
    where = f"{counted(games, 'finished game')} kept in {runner.checkpoints.folder}"
    return f"{lead}{where}: run the same command to go on"


@contextmanager
def _terminating_gently() -> Iterator[None]:
    """A job scheduler or a shutdown ends a run as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def keep_bot_error(fault: "BotError") -> str | None:
    return _saved(f"bot-error-{fault.seed}", lambda: fault.game, "the game in which the bot failed")


def blame_bot(fault: "BotError", replay: str | None) -> NoReturn:
    print_errors([str(fault)])
    if replay:
        print(f"`cardwright replay {replay}` shows that game", file=sys.stderr)
    raise typer.Exit(1) from None


def results_data(results: "Results", replays: Sequence[str | None]) -> dict[str, Any]:
    return {
        "games": results.games,
        "wins": list(results.wins),
        "intervals": [list(it) for it in results.intervals],
        "seat_wins": list(results.seat_wins or results.wins),
        "draws": results.draws,
        "decisions": results.decisions,
        "failed": results.failed,
        "failures": [
            {"seed": it.seed, "error": str(it.error), "replay": replay}
            for it, replay in zip(results.failures, replays, strict=True)
        ],
    }


def blame_limits(failed: int, failures: Sequence["Failure"]) -> None:
    if failed:
        first = failures[0]
        print_errors([f"{counted(failed, 'game')} failed; the first had seed {first.seed}:"])
        print_errors([first.error])
        raise typer.Exit(1)


def save_failures(source: "Replayer", failures: Sequence["Failure"]) -> list[str | None]:
    return save_each([(source, it) for it in failures])


def save_each(failures: "Sequence[tuple[Replayer, Failure]]") -> list[str | None]:
    """Save the games that passed a limit, each up to the decision that does it."""
    names = []
    for source, failure in failures:
        replayed, seed = source if callable(source) else source.game, failure.seed
        what = f"the game with seed {seed}"
        names.append(_saved(f"limit-{seed}", partial(replayed, seed % 2**32), what))
    if saved := [it for it in names if it]:
        more = f", and {len(saved) - 1} more beside it" if len(saved) > 1 else ""
        print(f"`cardwright replay {saved[0]}` shows a game that failed{more}", file=sys.stderr)
    return names


def _saved(stem: str, game: Callable[[], "Game"], what: str) -> str | None:
    from cardwright.engine.errors import LimitError
    from cardwright.language.diagnostics import CardwrightError

    names = (f"{stem}{f'-{n}' if n > 1 else ''}.cwr" for n in count(1))
    name = next(it for it in names if not Path(it).exists())
    try:
        game().save(name)
    except LimitError:
        print(f"{what} fails before its first decision, so it has no replay", file=sys.stderr)
        return None
    except CardwrightError as error:
        print_errors([f"{what} cannot be saved:", error])
        return None
    return name
