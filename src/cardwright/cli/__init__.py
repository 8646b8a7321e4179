"""The `cardwright` command. Each verb imports what it needs when it runs, to start quickly."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from cardwright.cli.cards import cards
from cardwright.cli.check import check
from cardwright.cli.compare import compare
from cardwright.cli.deck import deck
from cardwright.cli.export import export
from cardwright.cli.fmt import fmt
from cardwright.cli.fuzz import fuzz
from cardwright.cli.imports import imports
from cardwright.cli.lsp import lsp
from cardwright.cli.new import new
from cardwright.cli.replay import replay
from cardwright.cli.serve import serve
from cardwright.cli.simulate import simulate
from cardwright.cli.test import test
from cardwright.cli.tune import tune
from cardwright.cli.tuning import tuning

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(new)
app.command()(check)
app.command()(fmt)
app.command()(test)
app.command("play", short_help="Another name for `test`.")(test)
app.command()(fuzz)
app.command()(simulate)
app.command()(compare)
app.command()(tune)
app.command()(serve)
app.command()(deck)
app.command()(cards)
app.command()(replay)
app.command()(export)
app.command()(tuning)
app.command()(lsp)
app.add_typer(imports, name="import")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cardwright {version('cardwright')}")
        raise typer.Exit


@app.callback()
def cardwright(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Check, test and simulate card games that are written as text.

    Exit status: 0 if all is well, 1 if the rules, tests or input are at fault, 2 for wrong usage.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write files and pipes in its code page, which lacks most letters.
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            # A card's name may have letters that this console lacks.
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")
    # Checking and compiling make many objects that all stay alive: looking for garbage is wasted.
    gc.set_threshold(200_000, 20, 20)
    app(prog_name="cardwright")
