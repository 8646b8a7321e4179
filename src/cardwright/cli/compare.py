import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright.cli import options
from cardwright.cli.batches import listed_decks, running, save_each, say_skipped
from cardwright.cli.output import AsJson, need, print_results, print_table
from cardwright.engine.phrases import counted

if TYPE_CHECKING:
    from cardwright.lab.comparing import Comparison


def compare(
    game: options.Game,
    new_game: Annotated[
        str | None, typer.Argument(metavar="[NEW_GAME]", help="The change: other rules.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="The change: an option or a number."),
    ] = None,
    tuning: Annotated[
        str | None, typer.Option("--tuning", metavar="FILE", help="The change: a tuning file.")
    ] = None,
    swaps: Annotated[
        list[str] | None,
        typer.Option("--swap", metavar="OUT=IN", help="The change: one card of the first deck."),
    ] = None,
    new_deck: Annotated[
        str | None,
        typer.Option("--new-deck", metavar="DECK", help="The change: a list for the first deck."),
    ] = None,
    base_assignments: Annotated[
        list[str] | None,
        typer.Option("--base-set", metavar="NAME=VALUE", help="A setting for both sides."),
    ] = None,
    base_tuning: Annotated[
        str | None,
        typer.Option(
            "--base-tuning",
            metavar="FILE",
            help="Both sides' tuning, unless `--tuning` replaces it.",
        ),
    ] = None,
    decks: options.Decks = None,
    any_deck: options.AnyDeck = False,
    bots: options.Bots = None,
    also_bot: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="Compare again with this bot, and warn if they disagree."),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=2**31 - 1,
            metavar="N",
            help="For each side; with --precision, the most. [default: 10,000, or 10,000,000]",
        ),
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(
            metavar="POINTS", help="Stop once every win rate's change is known this well."
        ),
    ] = None,
    seed: options.Seed = 0,
    players: options.Players = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    checkpoint: options.Checkpoint = None,
    as_json: AsJson = False,
) -> None:
    """Say what a change does, by playing the same games before and after it.

    A point is 1% of the games. Intervals are 95% ones.

    \b
    Example:
      cardwright compare classic --deck mage --deck warrior --set Fireball.cost=5 --precision 0.5
      cardwright compare classic --deck mage --deck warrior --swap Fireball=Pyroblast
      cardwright compare old/my_game my_game --bot greedy --also-bot search:100 --games 2000
    """
    if precision is not None and not 0 < precision <= 100:
        raise typer.BadParameter("give points above 0, up to 100", param_hint="--precision")
    if not (new_game or assignments or tuning or swaps or new_deck):
        message = "say what changes: NEW_GAME, --set, --tuning, --swap or --new-deck"
        raise typer.BadParameter(message)
    exchanges = [_swap(it) for it in swaps or []]
    need("lab", "`compare`", as_json)
    from cardwright.engine.rules import load_for
    from cardwright.engine.settings import overlaid
    from cardwright.lab import comparing
    from cardwright.lab.failures import Failures
    from cardwright.lab.sides import Alteration

    before = options.settings_from(base_assignments, base_tuning, as_json)
    kept = before if tuning is None else options.settings_from(base_assignments)
    after = overlaid(kept, options.settings_from(assignments, tuning, as_json))
    failures = Failures()
    with running(jobs, cluster, checkpoint, as_json) as runner:
        lists = listed_decks(decks, bots)
        # Of a large catalogue, both sides read the same cards, so that their games stay alike.
        named = [*lists, *filter(None, [new_deck]), *exchanges] if lists else []
        rules = load_for(game, named, [*before, *after])
        new_rules = load_for(new_game, named, [*before, *after]) if new_game else None
        change = Alteration(before, after, new_rules, new_deck, exchanges)
        plan = comparing.plan_for(
            rules, lists, change, bots or ["random"], also_bot, players, seed, any_deck
        )
        say_skipped(plan[0].before, plan[0].after)
        result = comparing.run(plan, games, precision, runner, failures)

    if as_json:
        print_results({**_data(result), "seed": seed})
    else:
        _show(result)
    sys.stdout.flush()
    for warning in result.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    save_each(failures.kept)
    if failures.count:
        raise typer.Exit(1)


def _swap(text: str) -> tuple[str, str]:
    out, _, into = (it.strip() for it in text.partition("="))
    if not out or not into:
        raise typer.BadParameter(f"write `{text}` as OUT=IN, two cards", param_hint="--swap")
    return out, into


def _data(result: "Comparison") -> dict[str, Any]:
    shifts = [{**asdict(it), "change": it.change} for it in result.shifts]
    return {**asdict(result), "shifts": shifts, "also": result.also and _data(result.also)}


def _show(result: "Comparison") -> None:
    print(result.sentence)
    rows: list[tuple[str, ...]] = [("", "before", "after", "change", "")]
    for shift in result.shifts:
        sign = "%" if shift.unit == "points" else " "
        levels = (f"{it:.{shift._digits}f}{sign}" for it in (shift.before, shift.after))
        rows.append((shift.name, *levels, str(shift), "*" if shift.found else ""))
    if result.failed < result.games:
        print_table(rows)
    found = "; * is more than chance" if any(it.found for it in result.shifts) else ""
    games = f"{counted(result.games, 'game')} a side with {', '.join(result.bots)}"
    print(f"{games}, of which {result.differing:,} ended differently{found}")
    if result.also:
        print()
        _show(result.also)
