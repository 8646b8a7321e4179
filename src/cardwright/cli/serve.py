from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from cardwright.cli import options
from cardwright.cli.output import fail, print_errors

_EXTRA = ("fastapi", "ifaddr", "segno", "uvicorn", "websockets")


def serve(
    game: options.Game,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, metavar="N", help="0 is any. [default: 8765, or the next free]"
        ),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where games and tuning are kept. [default: your own]"),
    ] = None,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let other devices connect, and print a QR code.")
    ] = False,
    start: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Open a save or a play as a sandbox."),
    ] = None,
    match: Annotated[
        str, typer.Option(metavar="TEXT", help="Which play of that file, if it has several.")
    ] = "",
) -> None:
    """Play, watch, debug and tune a game in a browser.

    \b
    Example:
      cardwright serve snakes --lan
    """
    if match and not start:
        raise typer.BadParameter("it picks a play of the file after `--from`", param_hint="--match")
    if missing := [it for it in _EXTRA if not find_spec(it)]:
        print_errors([f'error: `serve` needs {missing[0]}: pip install "cardwright[table]"'])
        raise typer.Exit(1)
    from cardwright.engine.errors import LimitError
    from cardwright.language.diagnostics import InputError
    from cardwright.table import serving

    try:
        serving.serve(game, port, data, lan, start, match)
    except (InputError, LimitError) as error:
        fail(error, as_json=False)
