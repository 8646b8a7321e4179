import sys
import time
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardwright.cli import options
from cardwright.cli.batches import (
    blame_bot,
    blame_limits,
    keep_bot_error,
    listed_decks,
    refuse,
    results_data,
    running,
    save_failures,
)
from cardwright.cli.output import AsJson, need, print_results
from cardwright.cli.study import Wanted, planned_jobs, run_study
from cardwright.engine.phrases import counted

if TYPE_CHECKING:
    from cardwright.bots.results import Results
    from cardwright.engine.decks import Deck
    from cardwright.engine.game import Game
    from cardwright.engine.rules import Rules
    from cardwright.engine.settings import SettingValue


class ExecutorName(StrEnum):
    wasm = "wasm"
    python = "python"


def simulate(
    game: options.Game,
    decks: options.Decks = None,
    any_deck: options.AnyDeck = False,
    bots: options.Bots = None,
    swap_seats: Annotated[
        bool | None,
        typer.Option(
            "--swap-seats/--fixed-seats",
            help="Whether decks and bots move from seat to seat. [default: if the bots differ]",
            show_default=False,
        ),
    ] = None,
    games: Annotated[int, typer.Option(min=1, max=2**31 - 1, metavar="N")] = 10_000,
    seed: options.Seed = 0,
    players: options.Players = None,
    report: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write a page of matchups, seats, endings and cards."),
    ] = None,
    rows: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write a row for each game, as `.parquet` or `.csv`."),
    ] = None,
    trials: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=2**31 - 1,
            metavar="N",
            help="More games, in which seats are barred from cards at random to measure each "
            "card's effect. [default: some, for a report]",
        ),
    ] = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    checkpoint: options.Checkpoint = None,
    assignments: options.Assignments = None,
    tuning: options.TuningFile = None,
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
    A run that is interrupted goes on where it stopped, when the same command is given again.

    With `--from`, chance to come is seeded anew for each game, but cards that are shuffled already
    keep their order.

    \b
    Example:
      cardwright simulate snakes --bot search:500 --bot greedy --games 200
      cardwright simulate classic --deck my-decks/ --bot greedy --report balance.html
      cardwright simulate classic --from moment.play
      cardwright simulate classic --deck mage --deck warrior --set Fireball.damage=5
    """
    from cardwright.bots import batches
    from cardwright.bots.protocol import BotError
    from cardwright.bots.results import Failure
    from cardwright.engine.errors import LimitError
    from cardwright.engine.rules import load_for
    from cardwright.lab.deck_folders import is_deck_folder
    from cardwright.language.diagnostics import InputError

    if position is not None and (decks or players):
        raise typer.BadParameter("a position has its own decks and players", param_hint="--from")
    if match and position is None:
        raise typer.BadParameter("it picks a play of the `--from` file", param_hint="--match")
    wanted, decks = Wanted(games, report, rows, trials, tuning), decks or []
    is_study = wanted.has_cards or rows is not None or any(map(is_deck_folder, decks))
    if position is not None and (is_study or swap_seats):
        message = "it goes with none of `--report`, `--rows`, `--trials` and `--swap-seats`"
        raise typer.BadParameter(message, param_hint="--from")
    if report and rows and Path(report).resolve() == Path(rows).resolve():
        raise typer.BadParameter("it names the same file as `--report`", param_hint="--rows")
    settings = options.settings_from(assignments, tuning, as_json)
    bots = bots or ["random"]
    try:
        rules = load_for(game, listed_decks(decks, None), settings, executor.value)
        if is_study or len(decks) > (players or max(rules.players)):
            flag = "--report" if report else "--rows" if rows else "--trials" if trials else None
            need("lab", f"`{flag}`" if flag else "a meeting of several decks", as_json)
            listed_decks(decks, bots)
            terms = (decks, bots, players, seed, settings, any_deck, swap_seats)
            run_study(
                wanted, planned_jobs(wanted, rules, *terms), jobs, cluster, checkpoint, as_json
            )
            return
        start = None if position is None else _opened(rules, position, settings, match)
        usual = len(bots) if len(bots) in rules.players else rules.players[0]
        seats = start.players if start else players or len(decks) or usual
        if len(bots) not in (1, seats):
            raise typer.BadParameter(
                f"give one, or one for each of {seats} seats", param_hint="--bot"
            )
        lists = _read(rules, decks, any_deck)
        tuned = None if start else settings
        # What a user's bot prints must not get into the report.
        with redirect_stdout(sys.stderr):
            arranged = batches.arrange(
                rules, lists, bots, swap_seats, seed, players, tuned, False, start
            )
    except (InputError, LimitError) as error:
        refuse(error, as_json)

    if not cluster:
        arranged.expect(games)
    started, cpu_started, fault = time.perf_counter(), time.process_time(), None
    with running(jobs, cluster, checkpoint, as_json, games) as runner:
        try:
            results = runner.results(arranged, games)
        except BotError as error:
            assert error.results
            results, fault = error.results, error
        except LimitError as error:
            save_failures(arranged.replayed, [Failure(seed << 32, error)])
            raise

    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    names = [rules.read_deck(deck).label for deck in lists]
    replay = keep_bot_error(fault) if fault else None
    replays = save_failures(arranged.replayed, results.failures)
    if as_json:
        data = results_data(results, replays)
        data |= {"bots": bots * (len(results.wins) // len(bots)), "seed": seed}
        if fault:
            data["bot_error"] = {"bot": fault.bot, "error": str(fault), "replay": replay}
        print_results({**data, "seconds": seconds, "cpu_seconds": cpu_seconds})
    else:
        _show(results, names, bots, rules.name, seconds)
    if fault:
        blame_bot(fault, replay)
    blame_limits(results.failed, results.failures)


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


def _show(results: "Results", decks: list[str], bots: list[str], game: str, seconds: float) -> None:
    finished = max(1, results.games - results.failed)
    swapped = ", seats swapped" if results.seat_wins else ""
    print(f"{counted(results.games, 'game')} of {game} in {seconds:.1f} s{swapped}")
    columns = [
        [] if results.seat_wins else [f"seat {seat}" for seat in range(len(results.wins))],
        bots * len(results.wins) if len(bots) == 1 and results.seat_wins and not decks else [],
        bots if len(bots) > 1 else [],
        decks,
    ]
    padded = [[it.ljust(max(map(len, column))) for it in column] for column in columns if column]
    labels = ["  ".join(row) for row in zip(*padded, strict=True)]
    unwon = "losses" if len(results.wins) == 1 else "draws"
    width = max(len(unwon), len(labels[0]))
    for label, wins, (low, high) in zip(labels, results.wins, results.intervals, strict=True):
        print(f"  {label:{width}}  {wins:>11,}  {wins / finished:6.1%}  ({low:.1%} to {high:.1%})")
    print(f"  {unwon:{width}}  {results.draws:>11,}  {results.draws / finished:6.1%}")
    if results.seat_wins:
        print(f"by seat: {', '.join(f'{it / finished:.1%}' for it in results.seat_wins)}")
    print(f"{results.decisions / finished:.1f} decisions a game")
