import os
import sys
from dataclasses import asdict
from itertools import count
from math import isinf
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright.cli import options
from cardwright.cli.batches import listed_decks, running, save_each, say_skipped
from cardwright.cli.output import AsJson, need, print_results, print_table
from cardwright.engine.phrases import counted

if TYPE_CHECKING:
    from cardwright.lab.targets import Reading
    from cardwright.lab.tuner import Tuned


def tune(
    game: options.Game,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="NAME=LOW..HIGH",
            help="A number that may change. An option's name alone takes all its values.",
        ),
    ],
    targets: Annotated[
        list[str],
        typer.Option(
            "--target",
            metavar="NAME=LOW..HIGH",
            help="matchups or seats, which need no range; first, seat1, a deck's name or draws, "
            "in percent; turns or decisions.",
        ),
    ],
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The tuning file to write. [default: a new tuned.toml]"),
    ] = None,
    decks: options.Decks = None,
    any_deck: options.AnyDeck = False,
    bots: options.Bots = None,
    games: Annotated[
        int,
        typer.Option(
            min=1,
            max=10_000_000,
            metavar="N",
            help="The most for each matchup in a trial. Confirming takes up to 8 times as many.",
        ),
    ] = 4000,
    trials: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="N", help="About how many tunings to try.")
    ] = 60,
    assignments: options.Assignments = None,
    tuning: options.TuningFile = None,
    seed: options.Seed = 0,
    players: options.Players = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    checkpoint: options.Checkpoint = None,
    as_json: AsJson = False,
) -> None:
    """Find the smallest change that meets some targets, confirm it, and write a tuning file.

    If it confirms none, it shows the nearest, writes nothing, and the status is 1.

    \b
    Example:
      cardwright tune snakes --vary second_player_food=0..10 --target seats --bot greedy
      cardwright tune classic --deck mage --deck warrior --vary Fireball.cost=2..7 \\
        --vary Fireball.damage=3..9 --target matchups=45..55 --target turns=..30
    """
    need("lab", "`tune`", as_json)
    from cardwright.engine.rules import load_for
    from cardwright.lab.jobs import job_for
    from cardwright.lab.outputs import check_output
    from cardwright.lab.tuner import Search

    settings = options.settings_from(assignments, tuning, as_json)
    with running(jobs, cluster, checkpoint, as_json) as runner:
        lists = listed_decks(decks, bots)
        rules = load_for(game, lists, [*settings, *vary])
        job = job_for(rules, lists, bots or ["random"], players, seed, settings, any_deck)
        say_skipped(job)
        search = Search(job, settings, vary, targets, games, trials)
        check_output(out or _new_name(), job)
        result = search.run(runner)
        # While the checkpoint lasts: if the disk is full, the search need not be played again.
        if written := (out or _new_name()) if result.met else None:
            result.save(written)

    if as_json:
        print_results({**_data(result), "file": written, "seed": seed})
    else:
        _show(result, written)
    sys.stdout.flush()
    if result.failed:
        print(f"warning: {counted(result.failed, 'game')} passed a limit", file=sys.stderr)
    save_each(search.failures.kept)
    if not result.met:
        raise typer.Exit(1)


def _new_name() -> str:
    names = (f"tuned{f'-{n}' if n > 1 else ''}.toml" for n in count(1))
    return next(it for it in names if not os.path.lexists(it))


def _data(result: "Tuned") -> dict[str, Any]:
    def figures(readings: "tuple[Reading, ...]") -> list[dict[str, Any]]:
        return [
            {**asdict(it), "target": [None if isinf(end) else end for end in it.target]}
            for it in readings
        ]

    return {**asdict(result), "before": figures(result.before), "after": figures(result.after)}


def _figure(reading: "Reading") -> str:
    return f"{reading.value:.1f}{'%' if reading.unit == 'points' else ''} ± {reading.margin:.1f}"


def _range(low: float, high: float) -> str:
    if isinf(low) or isinf(high):
        return f"at most {high:.4g}" if isinf(low) else f"at least {low:.4g}"
    return f"{low:.4g} to {high:.4g}"


def _show(result: "Tuned", written: str | None) -> None:
    print(result.sentence)
    if not result.met and result.after:
        print("the nearest was:" if result.changes else "the nearest was to change nothing")
    for name, (old, new) in result.changes.items():
        print(f"  {name}: {old} -> {new}")
    rows = [
        (old.name, _figure(old), _figure(new), _range(*old.target))
        for old, new in zip(result.before, result.after, strict=False)
    ]
    if rows:
        print_table([("", "before", "after", "target"), *rows])
    effort = f"{counted(result.trials, 'tuning')} tried, in {counted(result.games, 'game')}"
    if result.met and result.changes:
        smaller = "no smaller change passed" if result.exhaustive else "a smaller change may exist"
        effort += f"; {smaller}"
    print(effort)
    print(f"wrote {written}" if written else "wrote nothing")
