from typing import Annotated

import typer

from cardwright.cli.output import AsJson, diagnostic_data, print_errors, print_json
from cardwright.engine.phrases import counted


def check(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Rules, plays, folders of them, or a shipped pack."),
    ],
    catalog: Annotated[
        str | None, typer.Option(metavar="GAME", help="The rules to check the plays against.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find every error in rules and plays, without running them.

    \b
    Example:
      cardwright check deck.ledger deck.play
    """
    from cardwright.cli.paths import games_and_plays
    from cardwright.language.diagnostics import InputError, Report
    from cardwright.scenarios.plays import read_play_file
    from cardwright.scenarios.workshop import Workshops

    report, workshops = Report(), Workshops()
    games, play_paths = games_and_plays(paths, report)
    errors = list(report.diagnostics)
    archetypes = plays = 0
    for game in games:
        try:
            archetypes += len(workshops.at(game).vocabulary.catalogue.archetypes)
        except InputError as error:
            errors += error.diagnostics
    for path in play_paths:
        try:
            plays += len(read_play_file(path, workshops, catalog).plays)
        except InputError as error:
            errors += error.diagnostics
    errors = list(dict.fromkeys(errors))

    if as_json:
        listed = [diagnostic_data(error) for error in errors]
        print_json({"ok": not errors, "archetypes": archetypes, "plays": plays, "errors": listed})
    elif errors:
        print_errors(errors)
        print(counted(len(errors), "error"))
    else:
        print(f"ok: {counted(archetypes, 'archetype')}, {counted(plays, 'play')}")
    raise typer.Exit(1 if errors else 0)
