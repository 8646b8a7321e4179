import gc
from typing import Annotated

import typer

from cardwright.cli.output import need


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
    need("lsp", "`lsp`", as_json=False)
    from cardwright.tools.editing.server import serve

    # Unlike the other verbs, this one leaves a whole catalogue behind at each edit.
    gc.set_threshold(50_000, 3, 3)
    serve()
