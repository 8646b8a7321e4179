from pathlib import Path
from typing import Annotated

import typer

from cardwright.cli import options, printing
from cardwright.cli.output import AsJson, fail, print_json
from cardwright.engine.phrases import counted


def export(
    source: Annotated[
        str,
        typer.Argument(
            metavar="GAME", help="A shipped pack, a folder or a rules file; for --play, a save."
        ),
    ],
    web: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Write a static site that installs and plays offline."),
    ] = None,
    module: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Write the WebAssembly, with JavaScript and C hosts."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files in DIR that are in the export's way.")
    ] = False,
    pdf: Annotated[
        str | None, typer.Option("--print", metavar="FILE", help="Write the cards as a PDF.")
    ] = None,
    paper: printing.PaperSize = None,
    back: printing.Back = None,
    decks: printing.Decks = None,
    fonts: printing.FontFiles = None,
    assignments: printing.Assignments = None,
    tuning: options.TuningFile = None,
    play: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a moment of a save as a `.play` file.")
    ] = None,
    decision: Annotated[
        int | None,
        typer.Option(metavar="N", help="Stop the play after this many decisions. [default: all]"),
    ] = None,
    catalog: Annotated[
        str | None,
        typer.Option(metavar="GAME", help="The rules for the play. [default: found by name]"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Ship a game as a site, a module or cards to print, or write a moment of a save as a play.

    \b
    Examples:
      cardwright export snakes --web site
      cardwright export snakes --module engine
      cardwright export snakes --print snakes.pdf --paper letter
      cardwright export match.cwr --play moment.play --decision 40
    """
    from cardwright.engine.errors import LimitError
    from cardwright.language.diagnostics import InputError

    form = _chosen_form(
        {"--web": web, "--module": module, "--print": pdf, "--play": play},
        {
            "--force": (force or None, "--web", "--module"),
            "--paper": (paper, "--print"),
            "--back": (back, "--print"),
            "--deck": (decks, "--print"),
            "--font": (fonts, "--print"),
            "--set": (assignments, "--print"),
            "--tuning": (tuning, "--print"),
            "--decision": (decision, "--play"),
            "--catalog": (catalog, "--play"),
        },
    )
    try:
        if play:
            _write_play(source, play, decision, catalog, as_json)
        elif pdf:
            printing.write_pdf(
                source,
                pdf,
                paper=paper or printing.Paper.a4,
                back=back,
                decks=decks or [],
                fonts=fonts or [],
                assignments=assignments or [],
                tuning=tuning,
                as_json=as_json,
            )
        else:
            _write_folder(source, form.removeprefix("--"), web or module or "", force, as_json)
    except (InputError, LimitError) as error:
        fail(error, as_json)


def _chosen_form(forms: dict[str, str | None], others: dict[str, tuple[object, ...]]) -> str:
    """`others` has each further option's value, and then the forms that take it."""
    given = [name for name, target in forms.items() if target is not None]
    if len(given) != 1:
        raise typer.BadParameter(f"give exactly one of {', '.join(forms)}")
    if not forms[given[0]]:
        raise typer.BadParameter("it needs a name", param_hint=given[0])
    for name, (value, *takers) in others.items():
        if value is not None and given[0] not in takers:
            raise typer.BadParameter(f"it does not go with {given[0]}", param_hint=name)
    return given[0]


def _write_folder(game: str, kind: str, folder: str, force: bool, as_json: bool) -> None:
    import zlib

    from cardwright.shipping.contents import Contents, deliver
    from cardwright.shipping.module import module_files
    from cardwright.shipping.web import web_files

    contents = Contents(game)
    files = web_files(contents) if kind == "web" else module_files(contents)
    written = deliver(Path(folder), kind, files, force)
    notes = [*contents.notes, *(f"kept your edited `{it}`" for it in written.kept)]
    size = sum(map(len, files.values()))
    packed = sum(len(zlib.compress(it, wbits=31)) for it in files.values())
    if as_json:
        sizes = {"files": len(files), "bytes": size, "compressed_bytes": packed}
        print_json({kind: folder, **sizes, "notes": notes})
        return
    sizes_told = f"{size / 1000:,.0f} kB, or {packed / 1000:,.0f} kB compressed"
    print(f"wrote {folder}: {counted(len(files), 'file')}, {sizes_told}")
    for note in notes:
        print(f"note: {note}")
    if kind == "web":
        print("To try it, run this in that folder: python -m http.server --bind 127.0.0.1")
    else:
        print("To check the hosts, run these in that folder: node js/check.js; make -C c check")


def _write_play(
    save: str, play: str, decision: int | None, catalog: str | None, as_json: bool
) -> None:
    from cardwright.records.saves import open_save
    from cardwright.tools.exporting import export_play

    if not play.lower().endswith(".play"):
        raise typer.BadParameter("the file's name must end in `.play`", param_hint="--play")
    game = open_save(save)
    export_play(game, play, decision=decision, catalog=catalog)
    decisions = game.decisions if decision is None else decision
    if as_json:
        print_json({"play": play, "decisions": decisions})
    else:
        print(f"wrote {play}, with {counted(decisions, 'decision')}")
