import os
import shlex
import subprocess
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cardwright.cli.output import AsJson, fail, print_json


class Starter(StrEnum):
    duel = "duel"
    deckbuilder = "deckbuilder"
    tricks = "tricks"
    solo = "solo"


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The folder to make.")],
    starter: Annotated[
        Starter, typer.Option("--from", case_sensitive=False, help="The sort of game.")
    ] = Starter.duel,
    as_json: AsJson = False,
) -> None:
    """Start a game of your own from a small one that works. No file is ever overwritten.

    \b
    Example:
      cardwright new my_game --from deckbuilder
      cardwright serve my_game
    """
    from cardwright.language.diagnostics import InputError
    from cardwright.tools.starting import start_game

    if not name.strip():
        raise typer.BadParameter("it cannot be empty", param_hint="NAME")
    try:
        files = start_game(Path(name), starter)
    except InputError as error:
        fail(error, as_json)
    if as_json:
        print_json({"folder": name, "from": starter, "files": files})
        return
    typed = subprocess.list2cmdline([name]) if os.name == "nt" else shlex.quote(name)
    print(f"made {name}: its cards are in cards.csv, and its rules start in pack.ledger")
    print(f"  play it:     cardwright serve {typed}")
    print(f"  test it:     cardwright test {typed}")
    print(f"  simulate it: cardwright simulate {typed} --bot simple --games 1000")
