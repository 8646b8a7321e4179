import gc
from importlib.util import find_spec
from typing import Annotated

import typer

from cardwright.cli.output import print_errors


def lsp(
    _stdio: Annotated[
        bool, typer.Option("--stdio", help="Changes nothing. Some editors always pass it.")
    ] = False,
) -> None:
    """Serve an editor, by the Language Server Protocol on standard input and output.

    \b
    Example:
      cardwright lsp
    """
    if not find_spec("pygls"):
        print_errors(['error: `lsp` needs pygls: pip install ".[lsp]"'])
        raise typer.Exit(1)
    from cardwright.tools.editing.server import serve

    # Unlike the other verbs, this one leaves a whole catalogue behind at each edit.
    gc.set_threshold(50_000, 3, 3)
    serve()
