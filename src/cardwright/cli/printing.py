"""`export --print`."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cardwright.cli import options
from cardwright.cli.output import print_json
from cardwright.engine.phrases import counted


class Paper(StrEnum):
    a4 = "a4"
    letter = "letter"


PaperSize = Annotated[
    Paper | None, typer.Option(case_sensitive=False, help="The paper to print on. [default: a4]")
]
Back = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A picture for the backs, or `none` for fronts only."),
]
Decks = Annotated[
    list[str] | None, typer.Option("--deck", metavar="DECK", help="Print only this deck's cards.")
]
FontFiles = Annotated[
    list[str] | None, typer.Option("--font", metavar="FILE", help="A TrueType font to print in.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Print a card's number with this value."),
]


def write_pdf(
    game: str,
    file: str,
    *,
    paper: Paper,
    back: str | None,
    decks: list[str],
    fonts: list[str],
    assignments: list[str],
    tuning: str | None,
    as_json: bool,
) -> None:
    from cardwright.engine.rules import load_for
    from cardwright.extras import need_extra

    if not file.lower().endswith(".pdf"):
        raise typer.BadParameter("the file's name must end in `.pdf`", param_hint="--print")
    need_extra("print", "`export --print`")
    from cardwright.printing.pages import print_cards

    settings = options.settings_from(assignments, tuning, as_json)
    printed = print_cards(
        load_for(game, decks, settings),
        Path(file),
        decks=decks,
        settings=settings,
        paper=paper,
        backs=back != "none",
        back=Path(back) if back and back != "none" else None,
        fonts=fonts,
    )
    if as_json:
        print_json({"print": file, "paper": paper, **asdict(printed)})
        return
    amount = f"{counted(printed.cards, 'card')} of {counted(printed.designs, 'design')}"
    print(f"wrote {file}: {amount}, on {counted(printed.pages, 'page')}")
    for note in printed.notes:
        print(f"note: {note}")
    sides = "" if back == "none" else ", on both sides, flipping on the long edge"
    print(f"Print it at actual size{sides}.")
