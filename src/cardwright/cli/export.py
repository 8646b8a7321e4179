from typing import Annotated

import typer

from cardwright.cli.output import AsJson, counted, fail, print_json


def export(
    save: Annotated[str, typer.Argument(metavar="SAVE", help="A saved game.")],
    play: Annotated[str, typer.Option(metavar="FILE", help="The `.play` file to write.")],
    decision: Annotated[
        int | None,
        typer.Option(metavar="N", help="Stop after this many decisions. [default: all]"),
    ] = None,
    catalog: Annotated[
        str | None,
        typer.Option(metavar="GAME", help="The rules for the play. [default: found by name]"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a moment of a saved game as a play, to test or to simulate from.

    \b
    Example:
      cardwright export match.cwr --play moment.play --decision 40
    """
    from cardwright.engine.errors import LimitError
    from cardwright.language.diagnostics import InputError
    from cardwright.records.saves import open_save
    from cardwright.tools.exporting import export_play

    if not play.lower().endswith(".play"):
        raise typer.BadParameter("the file's name must end in `.play`", param_hint="--play")
    try:
        game = open_save(save)
        export_play(game, play, decision=decision, catalog=catalog)
    except (InputError, LimitError) as error:
        fail(error, as_json)
    decisions = game.decisions if decision is None else decision
    if as_json:
        print_json({"play": play, "decisions": decisions})
    else:
        print(f"wrote {play}, with {counted(decisions, 'decision')}")
