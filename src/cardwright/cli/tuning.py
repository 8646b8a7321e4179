import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright.cli import options
from cardwright.cli.output import AsJson, fail, place_data, print_json
from cardwright.engine.phrases import counted

if TYPE_CHECKING:
    from cardwright.language.model import Setting
    from cardwright.tools.write_back import Rewrite
    from cardwright.tools.write_cells import ChangedCell


def tuning(
    game: options.Game,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD]...", help="List only names with all of these in them."),
    ] = None,
    file: options.TuningFile = None,
    assignments: options.Assignments = None,
    write: Annotated[
        bool,
        typer.Option("--write", help="Change the rules and CSV files. Without it, only show how."),
    ] = False,
    as_toml: Annotated[
        bool, typer.Option("--toml", help="Print the list as a tuning file, to start from.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List a game's options and card numbers, or write a tuning into its rules.

    \b
    Example:
      cardwright tuning classic fireball --toml > cheaper.toml
      cardwright tuning my_game --tuning cheaper.toml --write
    """
    from cardwright.engine.settings import shown, tuning_of
    from cardwright.engine.tuning import tuning_text
    from cardwright.engine.writing import write_all
    from cardwright.language.checker import check
    from cardwright.language.diagnostics import InputError
    from cardwright.language.packs import bundle_of
    from cardwright.tools.write_back import rewrite

    rewriting = (file is not None or bool(assignments)) and not as_toml
    if write and not rewriting:
        message = "give it `--tuning` or `--set`, and no `--toml`"
        raise typer.BadParameter(message, param_hint="--write")
    if rewriting and words:
        raise typer.BadParameter("words filter the list, and not a tuning", param_hint="WORD")
    if as_toml and as_json:
        raise typer.BadParameter("give this or `--json`, not both", param_hint="--toml")
    settings = options.settings_from(assignments, file, as_json)
    try:
        bundle = bundle_of(game)
        vocabulary = check(bundle)
        known = vocabulary.catalogue.settings
        tuned = dict(tuning_of(known, settings))
        planned = rewrite(game, bundle, vocabulary, settings) if rewriting else None
        if planned and write:
            write_all(planned.contents)
    except InputError as error:
        fail(error, as_json)

    listed = {
        setting: shown(setting, tuned.get(index))
        for index, setting in enumerate(known)
        if all(word.casefold() in setting.name.casefold() for word in words or [])
    }
    if planned and as_json:
        changes = [asdict(it) for it in planned.lines]
        cells = {"cells": list(map(_cell_data, planned.cells))} if planned.cells else {}
        print_json({"written": write, "changes": changes, **cells})
    elif planned:
        _show_changes(planned, write)
    elif as_json:
        print_json({"settings": [_data(*it) for it in listed.items()]})
    elif as_toml:
        print(tuning_text({setting.name: value for setting, value in listed.items()}), end="")
    else:
        _show_list(listed)
    # Flushed here, where Typer catches a closed pipe.
    sys.stdout.flush()


def _data(setting: "Setting", value: int | str) -> dict[str, Any]:
    return {
        "name": setting.name,
        "value": value,
        "option": setting.is_option,
        "lowest": setting.lowest,
        "highest": setting.highest,
        "choices": list(setting.choices),
        **place_data(setting.span),
    }


def _cell_data(change: "ChangedCell") -> dict[str, Any]:
    cell = change.cell
    return {
        "file": cell.sheet,
        "tab": cell.tab or None,
        "row": cell.row,
        "column": cell.letters,
        "header": cell.header,
        "before": change.before,
        "after": change.after,
        "by_hand": change.by_hand,
        "formula": change.is_formula,
    }


def _range(setting: "Setting") -> str:
    if setting.lowest is None:
        return ", ".join(setting.choices) or "any"
    if setting.highest is None:
        return f"{setting.lowest} or more"
    return f"{setting.lowest} to {setting.highest}"


def _show_list(listed: "dict[Setting, int | str]") -> None:
    rows = [(it.name, str(value), _range(it), str(it.span)) for it, value in listed.items()]
    rows[:0] = [("name", "value", "range", "place")] if rows else []
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, value, allowed, place in rows:
        print(f"{name:{widths[0]}}  {value:>{widths[1]}}  {allowed:{widths[2]}}  {place}")
    print(counted(len(listed), "setting"))


def _show_changes(planned: "Rewrite", written: bool) -> None:
    for change in planned.lines:
        print(f"{change.file}:{change.line}\n- {change.before.strip()}\n+ {change.after.strip()}")
    saved = [it for it in planned.cells if not it.by_hand]
    by_hand = [it for it in planned.cells if it.by_hand]
    _show_cells(saved)
    counts = (("line", len(planned.lines)), ("cell", len(saved)))
    if parts := [counted(count, noun) for noun, count in counts if count]:
        amount = f"{' and '.join(parts)} in {counted(len(planned.contents), 'file')}"
        print(f"changed {amount}" if written else f"`--write` would change {amount}")
    elif not by_hand:
        print("the rules have these values already")
    if by_hand:
        print(f"workbooks are never written to, so change {counted(len(by_hand), 'cell')} by hand:")
        _show_cells(by_hand)


def _show_cells(changes: "list[ChangedCell]") -> None:
    for change in changes:
        print(f"{change.cell}{', which is a formula' if change.is_formula else ''}")
        for old, new in zip(change.before.split("\n"), change.after.split("\n"), strict=False):
            if old != new:
                print(f"- {old.strip()}".rstrip(), f"+ {new.strip()}", sep="\n")
