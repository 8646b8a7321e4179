import sys
from collections import Counter
from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright.cli import options
from cardwright.cli.output import AsJson, diagnostic_data, fail, print_errors, print_json
from cardwright.engine.phrases import counted

if TYPE_CHECKING:
    from cardwright.engine.deck_faults import DeckFault
    from cardwright.engine.decks import Deck
    from cardwright.engine.rules import Rules


class Form(StrEnum):
    list = "list"
    code = "code"
    clipboard = "clipboard"


def deck(
    game: options.Game,
    decks: Annotated[
        list[str],
        typer.Argument(metavar="DECK", help="A file, a deck of the pack's, or a deck code."),
    ],
    form: Annotated[
        Form | None, typer.Option("--as", help="Print each deck in this form.", show_default=False)
    ] = None,
    assignments: options.Assignments = None,
    tuning: options.TuningFile = None,
    as_json: AsJson = False,
) -> None:
    """Say whether decks are legal, and print them as lists or codes.

    \b
    Examples:
      cardwright deck classic my.txt
      cardwright deck classic druid --as code
    """
    from cardwright.engine.errors import LimitError
    from cardwright.engine.rules import load_for
    from cardwright.engine.settings import tuning_for
    from cardwright.language.diagnostics import InputError

    settings = options.settings_from(assignments, tuning, as_json)
    try:
        rules = load_for(game, decks, settings)
        tuning_for(rules._manifest, settings)
    except InputError as error:
        fail(error, as_json)

    reports = []
    for given in decks:
        report: dict[str, Any] = {"deck": given, "legal": False, "reasons": [], "errors": []}
        reports.append(report)
        try:
            read = rules.read_deck(given)
            faults = rules.check_deck(read, settings=settings)
            report |= _data(rules, read, faults)
            if not as_json:
                _show(read, faults, to_stderr=form is not None)
            if form:
                text = rules.write_deck(read, form.value)
                if not as_json:
                    print(text, end="\n\n" if len(decks) > 1 and form is not Form.code else "\n")
        except (InputError, LimitError) as error:
            report["errors"] = [diagnostic_data(it) for it in error.diagnostics]
            print_errors([error])
    if as_json:
        print_json({"legal": all(it["legal"] for it in reports), "decks": reports})
    if any(it["errors"] or not it["legal"] for it in reports):
        raise typer.Exit(1)


def _data(rules: "Rules", read: "Deck", faults: "tuple[DeckFault, ...]") -> dict[str, Any]:
    from cardwright.language.diagnostics import InputError

    data = {
        "legal": not faults,
        "reasons": [
            {"rule": it.rule, "card": it.card, **diagnostic_data(it.diagnostic)} for it in faults
        ],
        "headings": dict(read.headings),
        "cards": Counter(read.cards),
        "titles": read.titles,
        "skipped": read.skipped,
    }
    for form in Form:
        data[form] = None
        # A game may have no codes, or none for some card.
        with suppress(InputError):
            data[form] = rules.write_deck(read, form.value)
    return data


def _show(read: "Deck", faults: "tuple[DeckFault, ...]", to_stderr: bool) -> None:
    """Beside a printed deck the verdict goes to standard error, so that the deck can be piped."""
    for note in read._notes:
        print(f"{read.name}: {note}", file=sys.stderr)
    print_errors(fault.diagnostic for fault in faults)
    verdict = f"illegal, for {counted(len(faults), 'reason')}" if faults else "legal"
    line = f"{read.label}: {counted(len(read.cards), 'card')}, {verdict}"
    print(line, file=sys.stderr if to_stderr else sys.stdout)
