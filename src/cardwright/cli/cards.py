import operator
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from cardwright.cli import options
from cardwright.cli.output import AsJson, fail, print_json
from cardwright.engine.phrases import counted

if TYPE_CHECKING:
    from cardwright.engine.cards import Card

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_BOUND = re.compile(rf"\s*(\w+)\s*({'|'.join(_COMPARISONS)})\s*([-+]?[0-9]{{1,10}})\s*")
#: A number that fewer of the cards shown have than one in this many shares the last column.
_COLUMN_SHARE = 4


def cards(
    game: options.Game,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORDS", help="Only cards with these in their name or text."),
    ] = None,
    tags: Annotated[
        list[str] | None, typer.Option("--tag", metavar="TAG", help="Only cards with this tag.")
    ] = None,
    not_tags: Annotated[
        list[str] | None,
        typer.Option("--not-tag", metavar="TAG", help="Only cards without this tag."),
    ] = None,
    bounds: Annotated[
        list[str] | None,
        typer.Option("--where", metavar="TEST", help="A test of a number, such as 'cost<=3'."),
    ] = None,
    assignments: options.Assignments = None,
    tuning: options.TuningFile = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Include archetypes that are not cards to a player.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List a game's cards, with text that is generated from their rules.

    A card must pass every filter that is given.

    \b
    Example:
      cardwright cards classic damage --tag Mage --not-tag Token --where 'cost<=3'
    """
    from cardwright.engine.cards import printed_cards
    from cardwright.engine.loading import card_list
    from cardwright.language.diagnostics import InputError
    from cardwright.language.packs import bundle_of
    from cardwright.language.titles import folded

    settings = options.settings_from(assignments, tuning, as_json)
    tests = [_test(it) for it in bounds or []]
    try:
        printed = printed_cards(card_list(bundle_of(game)), settings)
        _check_names(printed, [*(tags or []), *(not_tags or [])], [it[0] for it in tests])
    except InputError as error:
        fail(error, as_json)

    def is_wanted(card: "Card") -> bool:
        own = {tag.casefold() for tag in card.tags}
        numbers = {name.casefold(): value for name, value in card.numbers.items()}
        return (
            (card.listed or everything)
            and all(tag.casefold() in own for tag in tags or [])
            and not any(tag.casefold() in own for tag in not_tags or [])
            and all(name in numbers and holds(numbers[name], n) for name, holds, n in tests)
            and all(
                word.casefold() in f"{card.name}\n{card.text}".casefold()
                or (folded(word) or word) in folded(card.name)
                for word in words or []
            )
        )

    shown = {identifier: card for identifier, card in printed.items() if is_wanted(card)}
    if as_json:
        print_json({"cards": [{"id": key, **asdict(card)} for key, card in shown.items()]})
        sys.stdout.flush()
    else:
        _show(list(shown.values()))


def _test(text: str) -> tuple[str, Callable[[int, int], bool], int]:
    found = _BOUND.fullmatch(text)
    if not found:
        message = f"write `{text}` as a name, a comparison and a number, in quotes: 'cost<=3'"
        raise typer.BadParameter(message, param_hint="--where")
    return found[1].casefold(), _COMPARISONS[found[2]], int(found[3])


def _check_names(printed: Mapping[str, "Card"], tags: list[str], numbers: list[str]) -> None:
    from cardwright.language.diagnostics import Diagnostic, Report, Span, suggestion

    report = Report()
    for what, wanted, known in (
        ("tag", tags, {tag: None for card in printed.values() for tag in card.tags}),
        ("number", numbers, {name: None for card in printed.values() for name in card.numbers}),
    ):
        for name in wanted:
            if name.casefold() not in {it.casefold() for it in known}:
                message = f"no card has the {what} `{name}`"
                report.add(
                    Diagnostic("unknown-name", message, Span("filter"), suggestion(name, known))
                )
    report.raise_if_any()


def _columns(shown: list["Card"]) -> list[list[str]]:
    """The common numbers. One that some cards have in place of another shares its column."""
    counts = Counter(name for card in shown for name in card.numbers)
    common = [name for name, count in counts.most_common(4) if count * _COLUMN_SHARE >= len(shown)]
    columns = {name: [name] for name in common}
    for rare in (it for it in counts if it not in common):
        lacking = {
            tuple(it for it in common if it not in card.numbers)
            for card in shown
            if rare in card.numbers
        }
        gap = lacking.pop() if len(lacking) == 1 else ()
        if len(gap) == 1 < len(common) and len(columns[gap[0]]) == 1:
            columns[gap[0]].append(rare)
    return list(columns.values())


def _show(shown: list["Card"]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    columns = _columns(shown)
    table = Table(box=None, pad_edge=False)
    table.add_column("name", overflow="fold")
    for names in columns:
        table.add_column(Text("/".join(names)), justify="right", overflow="fold")
    table.add_column("text", overflow="fold")
    console = Console()
    if console.is_terminal:
        table.add_column("tags", overflow="fold", style="dim")
    else:
        # One line for each card, so that `grep` works.
        console.width = 10_000
    for card in shown:
        left = dict(card.numbers)
        numbers = ["".join(str(left.pop(it, "")) for it in names) for names in columns]
        tags = " ".join([*card.tags, *(f"{name}={value}" for name, value in left.items())])
        # A column of its own would pad every line to the width of the longest text.
        inline = " ".join((f"{card.text} [{tags}]" if tags else card.text).split())
        cells = (card.name, *numbers, *((card.text, tags) if console.is_terminal else (inline,)))
        table.add_row(*(Text("".join(filter(str.isprintable, cell))) for cell in cells))
    with console.capture() as capture:
        console.print(table)
    for line in capture.get().splitlines() if shown else ():
        print(line.rstrip())
    # Flushed here, where Typer catches a closed pipe.
    print(counted(len(shown), "card"), flush=True)
