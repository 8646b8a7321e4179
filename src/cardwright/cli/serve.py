from pathlib import Path
from typing import Annotated

import typer

from cardwright.cli import options
from cardwright.cli.output import fail, need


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
        str,
        typer.Option(
            "--match", "-k", metavar="TEXT", help="Which play of that file, if it has several."
        ),
    ] = "",
) -> None:
    """Play, watch, debug and tune a game in a browser.

    \b
    Example:
      cardwright serve snakes --lan
    """
    if match and not start:
        raise typer.BadParameter("it picks a play of the file after `--from`", param_hint="--match")
    need("table", "`serve`", as_json=False)
    from cardwright.engine.errors import LimitError
    from cardwright.language.diagnostics import InputError
    from cardwright.table import serving

    try:
        serving.serve(game, port, data, lan, start, match)
    except (InputError, LimitError) as error:
        fail(error, as_json=False)
