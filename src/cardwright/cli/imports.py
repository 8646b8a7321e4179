"""The `import` verb, with a subcommand for each source."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardwright.cli.output import AsJson, fail, print_json
from cardwright.engine.phrases import counted

if TYPE_CHECKING:
    from cardwright.importers.outcome import Outcome

Out = Annotated[str, typer.Option("--out", metavar="DIR", help="The pack's folder, to write.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite files that have been edited.")]

_SHOWN = 15

imports = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@imports.callback()
def import_cards() -> None:
    """Turn another simulator's cards into rules text.

    Each card is translated whole, or listed with what stopped it.

    \b
    Example:
      cardwright import wagic Res/sets --out wagic
    """


@imports.command()
def wagic(
    sets: Annotated[
        str, typer.Argument(metavar="SETS_DIR", help="Wagic's `sets` folder, or one file of cards.")
    ],
    out: Out,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Turn Wagic's cards into a pack that uses `magic`.

    \b
    Example:
      cardwright import wagic Res/sets --out wagic
    """
    from cardwright.importers.wagic.importing import import_wagic

    run(lambda: import_wagic(Path(sets)), out, force, as_json)


@imports.command()
def spellsource(
    folders: Annotated[
        list[str], typer.Argument(metavar="CARDS_DIR...", help="Folders of .json cards.")
    ],
    out: Out,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Import Spellsource's JSON cards, as a pack that uses `spellsource`.

    \b
    Example:
      cardwright import spellsource cards test_cards --out community
    """
    from cardwright.importers.spellsource.catalogue import translate

    run(lambda: translate(folders), out, force, as_json)


def run(translate: Callable[[], "Outcome"], out: str, force: bool, as_json: bool) -> None:
    """The status is 0 if a pack was written, even one that lacks some cards."""
    from cardwright.importers import report
    from cardwright.importers.folder import write_folder
    from cardwright.language.diagnostics import InputError

    if not out.strip():
        raise typer.BadParameter("name a folder", param_hint="--out")
    try:
        outcome = translate()
        files = outcome.files() | {report.REPORT_FILE: report.report_text(outcome)}
        imported = report.counts(outcome)[0]
        written = write_folder(Path(out), files, force) if imported else None
    except InputError as error:
        fail(error, as_json)
    if as_json:
        kept = written.kept if written else []
        print_json({"out": out if written else None, "kept": kept, **report.report_data(outcome)})
    elif written:
        print("\n".join(report.summary(outcome, _SHOWN)), end="\n\n")
        # A long list is in the report, where it does not push the summary off the screen.
        for failure in outcome.failures if len(outcome.failures) <= _SHOWN else []:
            print(report.failure_line(failure))
        for line in report.warning_lines(outcome)[:_SHOWN]:
            print(line)
        for name in written.kept:
            print(f"kept your edits of {Path(out, name)}")
        where = Path(out, report.REPORT_FILE)
        print(f"wrote {counted(len(written.changed), 'file')} in {out}; the report is {where}")
    else:
        print(f"{report.report_text(outcome)}\nnothing was written")
    raise typer.Exit(0 if written else 1)
