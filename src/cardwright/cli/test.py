from pathlib import Path
from typing import Annotated

import typer

from cardwright.cli.output import AsJson, fail
from cardwright.language.diagnostics import InputError


def test(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Test files, folders of them, or a shipped pack."),
    ],
    catalog: Annotated[
        str | None,
        typer.Option(metavar="GAME", help="The rules to test, in place of each file's own."),
    ] = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Show every test's events, nested by cause.")
    ] = False,
    match: Annotated[
        str,
        typer.Option("--match", "-k", metavar="TEXT", help="Only tests with this in their name."),
    ] = "",
    verbose: Annotated[
        bool,
        typer.Option(
            "--verbose",
            "-v",
            help="List each Wagic test and its idle commands, and all of coverage.",
        ),
    ] = False,
    coverage: Annotated[
        bool,
        typer.Option("--coverage", help="List the rule lines and cards that no test reaches."),
    ] = False,
    coverage_of: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="The same, for this pack, folder or file of the game's."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Run again whenever a file is saved, until Ctrl-C.")
    ] = False,
    junit: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the results as JUnit XML, for CI."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run scenario tests: plays, and Wagic's test files.

    A file that cannot be read or checked counts as one failure. Wagic's files run on the pack that
    they lie in, or else on `magic`.

    \b
    Example:
      cardwright test course --trace -k depth_first
      cardwright test my_game --coverage --watch
      cardwright test wagic/test --catalog my_import --verbose
    """
    from cardwright.cli.test_run import Request, Run

    request = Request(
        paths, catalog, trace, match, verbose, as_json, coverage, coverage_of or [], junit
    )
    if junit:
        from cardwright.cli.junit import check_place

        try:
            check_place(junit)
        except InputError as error:
            fail(error, as_json)
    if not watch:
        raise typer.Exit(0 if Run(request).passes() else 1)
    from cardwright.cli import watching

    watching.watch(paths, catalog, lambda: Run(request).passes())
