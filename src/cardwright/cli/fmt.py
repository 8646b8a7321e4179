import os
from pathlib import Path
from typing import Annotated

import typer

from cardwright.cli.output import AsJson, diagnostic_data, print_errors, print_json
from cardwright.engine.phrases import counted
from cardwright.language.diagnostics import Diagnostic, InputError, Report, Span, problem

_SUFFIXES = (".ledger", ".play")


def fmt(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Rules, plays, or folders of them.")
    ],
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and fail if a file would change.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Tidy the indentation and spacing of rules and plays.

    \b
    Example:
      cardwright fmt my_game --check
    """
    from cardwright.engine.writing import write_all
    from cardwright.tools.editing.formatting import formatted_file

    report = Report()
    files: dict[str, Path] = {}
    for argument in paths:
        with report:
            files |= {os.path.realpath(it): it for it in _files_at(Path(argument))}
    errors: list[Diagnostic] = list(report.diagnostics)
    changed: list[str] = []
    unchanged = 0
    for path in files.values():
        report = Report()
        try:
            with report:
                if (content := formatted_file(path)) is None:
                    unchanged += 1
                    continue
                if not check:
                    write_all({path: content})
                changed.append(str(path))
            report.raise_if_any()
        except InputError as error:
            errors += error.diagnostics

    ok = not errors and not (check and changed)
    if as_json:
        listed = [diagnostic_data(error) for error in errors]
        print_json({"ok": ok, "changed": changed, "unchanged": unchanged, "errors": listed})
    else:
        print_errors(errors)
        for name in changed:
            print(f"{'would format' if check else 'formatted'} {name}")
        totals = f"{counted(len(changed), 'file')} {'would change' if check else 'changed'}"
        faults = f", {counted(len(errors), 'error')}" if errors else ""
        print(f"{totals}, {unchanged:,} tidy already{faults}")
    raise typer.Exit(0 if ok else 1)


def _files_at(path: Path) -> list[Path]:
    """A shipped pack's name is not looked up, since those files are not the user's to change."""
    from cardwright.language.packs import files_below
    from cardwright.language.sources import is_file, is_folder, similar_file

    span = Span(str(path))
    hint = "rules go in `.ledger` files, and tests in `.play` files"
    if is_folder(path):
        if found := [it for suffix in _SUFFIXES for it in files_below(path, suffix)]:
            return sorted(found)
        raise problem("missing-file", f"`{path}` has nothing to format", span, hint)
    if not is_file(path):
        raise problem("missing-file", f"there is no file `{path}`", span, similar_file(path))
    if path.suffix.lower() not in _SUFFIXES:
        raise problem("unreadable-file", f"`{path}` holds neither rules nor plays", span, hint)
    return [path]
