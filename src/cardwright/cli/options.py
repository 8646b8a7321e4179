"""The arguments and options that several verbs take."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from cardwright.cli.output import fail
from cardwright.language.diagnostics import InputError

if TYPE_CHECKING:
    from cardwright.engine.settings import SettingValue

Game = Annotated[str, typer.Argument(metavar="GAME", help="A shipped pack's name, or a path.")]
Decks = Annotated[
    list[str] | None,
    typer.Option(
        "--deck",
        "--decks",
        metavar="DECK",
        help="A deck list, a code, or a folder of lists. Give one for each seat, or a folder: "
        "all of its decks then meet one another.",
    ),
]
AnyDeck = Annotated[
    bool, typer.Option("--any-deck", help="Play decks that break the deck-building rules.")
]
Bots = Annotated[
    list[str] | None,
    typer.Option(
        "--bot",
        metavar="BOT",
        help="random, simple, greedy, search, search:2000, search:50ms, a strategy's name or "
        "file, or module:Class. Give one for all seats, or one for each. [default: random]",
    ),
]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="S", help="Fixes every game.")]
Players = Annotated[int | None, typer.Option(metavar="N", help="How many sit at the table.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=1024, metavar="J", help="[default: all cores]")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A game option, or a card's number."),
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
Checkpoint = Annotated[
    str | None,
    typer.Option(
        metavar="DIR",
        help="Keep finished games here, even after the run. [default: in the cache, until the end]",
    ),
]
TuningFile = Annotated[
    str | None,
    typer.Option("--tuning", metavar="FILE", help="A TOML file of settings. `--set` wins over it."),
]


def settings_from(
    assignments: list[str] | None, tuning: str | None = None, as_json: bool = False
) -> "Mapping[str, SettingValue]":
    from cardwright.engine.settings import overlaid

    settings = {}
    for assignment in assignments or ():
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
