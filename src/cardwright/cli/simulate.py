import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright.cli.output import (
    AsJson,
    TuningFile,
    counted,
    diagnostic_data,
    fail,
    print_errors,
    print_json,
)

if TYPE_CHECKING:
    from cardwright.bots.protocol import BotError
    from cardwright.bots.results import Results
    from cardwright.engine.decks import Deck
    from cardwright.engine.game import Game
    from cardwright.engine.loading import Executor
    from cardwright.engine.rules import Rules
    from cardwright.engine.settings import SettingValue


class ExecutorName(StrEnum):
    wasm = "wasm"
    python = "python"


def simulate(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A shipped pack's name, or a path.")],
    decks: Annotated[
        list[str] | None,
        typer.Option("--deck", metavar="DECK", help="A deck list or code. Give one for each seat."),
    ] = None,
    any_deck: Annotated[
        bool, typer.Option("--any-deck", help="Play decks that break the deck-building rules.")
    ] = False,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="BOT",
            help="random, simple, greedy, search, search:2000, search:50ms, a strategy's name or "
            "file, or module:Class. Give one for all seats, or one for each. [default: random]",
        ),
    ] = None,
    fixed_seats: Annotated[
        bool, typer.Option("--fixed-seats", help="Do not move different bots from seat to seat.")
    ] = False,
    games: Annotated[int, typer.Option(min=1, max=2**31 - 1, metavar="N")] = 10_000,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, metavar="S", help="Fixes every game.")
    ] = 0,
    players: Annotated[
        int | None, typer.Option(metavar="N", help="For a game that takes no decks.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, metavar="J", help="[default: all cores]")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A game option, or a card's number."),
    ] = None,
    tuning: TuningFile = None,
    position: Annotated[
        str | None,
        typer.Option("--from", metavar="FILE", help="Play on from a save or a `.play` file."),
    ] = None,
    match: Annotated[
        str,
        typer.Option("--match", "-k", metavar="TEXT", help="Picks one of that file's plays."),
    ] = "",
    executor: ExecutorName = ExecutorName.wasm,
    as_json: AsJson = False,
) -> None:
    """Play many games between bots, and count who wins.

    Different bots take turns in the seats, each with its deck. Intervals are 95% ones.

    With `--from`, chance to come is seeded anew for each game, but cards that are shuffled already
    keep their order.

    \b
    Example:
      cardwright simulate snakes --bot search:500 --bot greedy --games 200
      cardwright simulate classic --from moment.play
      cardwright simulate classic --deck mage --deck warrior --set Fireball.damage=5
    """
    from cardwright.bots import batches
    from cardwright.bots.protocol import BotError
    from cardwright.engine.errors import LimitError
    from cardwright.engine.rules import load_for
    from cardwright.language.diagnostics import InputError

    if position is not None and (decks or players):
        raise typer.BadParameter("a position has its own decks and players", param_hint="--from")
    if match and position is None:
        raise typer.BadParameter("it picks a play of the `--from` file", param_hint="--match")
    settings = settings_from(assignments or [], tuning, as_json)
    bots = bots or ["random"]
    try:
        running: Executor = "wasm" if executor is ExecutorName.wasm else "python"
        rules = load_for(game, decks or [], settings, running)
        start = None if position is None else _opened(rules, position, settings, match)
        usual = len(bots) if len(bots) in rules.players else rules.players[0]
        seats = start.players if start else players or len(decks or ()) or usual
        if len(bots) not in (1, seats):
            raise typer.BadParameter(
                f"give one, or one for each of {seats} seats", param_hint="--bot"
            )
        lists = _read(rules, decks or [], any_deck)
        tuned = None if start else settings
        # What a user's bot prints must not get into the report.
        with redirect_stdout(sys.stderr):
            arranged = batches.arrange(
                rules, lists, bots, not fixed_seats, seed, players, tuned, False, start
            )
        started, cpu_started, fault = time.perf_counter(), time.process_time(), None
        with redirect_stdout(sys.stderr), _progress(games) as advance:
            results = batches.run(arranged, games, jobs, advance, may_spawn=True)
    except BotError as error:
        assert error.results
        results, fault = error.results, error
    except (InputError, LimitError) as error:
        if as_json:
            print_json({"errors": [diagnostic_data(it) for it in error.diagnostics]})
        print_errors([error])
        if any(it.code == "illegal-deck" for it in error.diagnostics):
            print("`--any-deck` plays illegal decks all the same", file=sys.stderr)
        is_usage = any(it.code == "unknown-bot" for it in error.diagnostics)
        raise typer.Exit(2 if is_usage else 1) from None

    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    names = [rules.read_deck(deck).label for deck in lists]
    replay = _keep_replay(fault) if fault else None
    if as_json:
        data = {**_data(results), "bots": bots * (len(results.wins) // len(bots)), "seed": seed}
        if fault:
            data["bot_error"] = {"bot": fault.bot, "error": str(fault), "replay": replay}
        print_json({**data, "seconds": seconds, "cpu_seconds": cpu_seconds})
    else:
        _show(results, names, bots, rules.name, seconds)
    if fault:
        print_errors([str(fault)])
        if replay:
            print(f"`cardwright replay {replay}` shows that game", file=sys.stderr)
        raise typer.Exit(1)
    if results.failed:
        first = results.failures[0]
        print_errors(
            [f"{counted(results.failed, 'game')} failed; the first had seed {first.seed}:"]
        )
        print_errors([first.error])
        raise typer.Exit(1)


def _keep_replay(fault: "BotError") -> str | None:
    from cardwright.language.diagnostics import CardwrightError

    names = (f"bot-error-{fault.seed}{f'-{n}' if n > 1 else ''}.cwr" for n in count(1))
    name = next(it for it in names if not Path(it).exists())
    try:
        fault.game.save(name)
    except CardwrightError as error:
        print_errors(["the game in which the bot failed cannot be saved:", error])
        return None
    return name


def _opened(
    rules: "Rules", path: str, settings: "Mapping[str, SettingValue]", match: str
) -> "Game":
    from cardwright.engine.errors import input_error
    from cardwright.scenarios.positions import open_position

    game = open_position(rules, path, settings=settings, match=match)
    if game.over:
        hint = "export an earlier decision, or end the play sooner"
        raise input_error("set-up", "this game is over, so cannot be played on", path, hint)
    if game.rules._executor != rules._executor:
        slow = "a step of the play waits for a decision, so the games run on CPython, which is slow"
        print(f"{path}: {slow}", file=sys.stderr)
    return game


def _read(rules: "Rules", decks: list[str], any_deck: bool) -> "list[Deck | str]":
    """A title cannot be told from an unknown card, so say what was skipped."""
    from cardwright.language.diagnostics import InputError

    read: dict[str, Deck] = {}
    for path in dict.fromkeys(decks):
        # Faults are reported with those of the other decks and the settings.
        with suppress(InputError):
            read[path] = rules.read_deck(path, any_deck=any_deck)
            for note in read[path]._notes:
                print(f"{path}: {note}", file=sys.stderr)
    return [read.get(path, path) for path in decks]


def settings_from(
    assignments: list[str], tuning: str | None = None, as_json: bool = False
) -> "Mapping[str, SettingValue]":
    from cardwright.engine.settings import overlaid
    from cardwright.language.diagnostics import InputError

    settings = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise typer.BadParameter(f"write `{assignment}` as NAME=VALUE", param_hint="--set")
        settings[name.strip()] = value
    if tuning is None:
        return settings
    from cardwright.engine.tuning import read_tuning

    try:
        return overlaid(read_tuning(tuning), settings)
    except InputError as error:
        fail(error, as_json)


@contextmanager
def _progress(games: int) -> Iterator[Callable[[int], object] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), "games", TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=games)
        yield lambda done: progress.update(task, completed=done)


def _data(results: "Results") -> dict[str, Any]:
    return {
        "games": results.games,
        "wins": list(results.wins),
        "intervals": [list(it) for it in results.intervals],
        "seat_wins": list(results.seat_wins or results.wins),
        "draws": results.draws,
        "decisions": results.decisions,
        "failed": results.failed,
        "failures": [{"seed": it.seed, "error": str(it.error)} for it in results.failures],
    }


def _show(results: "Results", decks: list[str], bots: list[str], game: str, seconds: float) -> None:
    finished = max(1, results.games - results.failed)
    swapped = ", seats swapped" if results.seat_wins else ""
    print(f"{counted(results.games, 'game')} of {game} in {seconds:.1f} s{swapped}")
    columns = [
        [] if results.seat_wins else [f"seat {seat}" for seat in range(len(results.wins))],
        bots if len(bots) > 1 else [],
        decks,
    ]
    padded = [[it.ljust(max(map(len, column))) for it in column] for column in columns if column]
    labels = ["  ".join(row) for row in zip(*padded, strict=True)]
    width = max(len("draws"), len(labels[0]))
    for label, wins, (low, high) in zip(labels, results.wins, results.intervals, strict=True):
        print(f"  {label:{width}}  {wins:>11,}  {wins / finished:6.1%}  ({low:.1%} to {high:.1%})")
    print(f"  {'draws':{width}}  {results.draws:>11,}  {results.draws / finished:6.1%}")
    if results.seat_wins:
        print(f"by seat: {', '.join(f'{it / finished:.1%}' for it in results.seat_wins)}")
    print(f"{results.decisions / finished:.1f} decisions a game")
