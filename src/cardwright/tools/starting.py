"""Starts a game from a copy of a small one."""

import re
from pathlib import Path

from cardwright.engine.errors import input_error
from cardwright.engine.writing import unwritable
from cardwright.language.diagnostics import InputError
from cardwright.language.packs import SHIPPED, enclosing_pack, files_below
from cardwright.language.titles import spaced

STARTERS = SHIPPED.parent / "starters"
_TITLE = re.compile(r'^(  title )".*"$', re.MULTILINE)


def start_game(folder: Path, starter: str) -> list[str]:
    """Gives the files' paths within the folder, which must be new or have only hidden files."""
    source = STARTERS / starter
    paths = [it for suffix in (".ledger", ".csv", ".play") for it in files_below(source, suffix)]
    made: list[Path] = []
    try:
        _check_room(folder)
        title = " ".join(re.findall(r"[^\W_]+", spaced(folder.resolve().name))).title() or "My game"
        for path in paths:
            text = _TITLE.sub(rf'\1"{title}"', path.read_text(encoding="utf-8"))
            copy = folder / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            with copy.open("x", encoding="utf-8", newline="\n") as file:
                made.append(copy)
                file.write(text)
    except (OSError, ValueError) as error:
        for copy in made:
            copy.unlink()
        hint = "name a new folder, in one that may be written to"
        raise unwritable(folder, error, hint) from None
    return [it.relative_to(folder).as_posix() for it in made]


def _check_room(folder: Path) -> None:
    if folder.is_dir():
        if any(not it.name.startswith(".") for it in folder.iterdir()):
            raise _refusal(folder, "has files in it already", "name a new or empty folder")
    elif folder.exists() or folder.is_symlink():
        raise _refusal(folder, "is a file", "name a new or empty folder")
    if pack := enclosing_pack(folder.absolute()):
        hint = "name a folder outside it: a pack reads every rules file below it"
        raise _refusal(folder, f"is inside the game `{pack}`", hint)


def _refusal(folder: Path, why: str, hint: str) -> InputError:
    return input_error("in-the-way", f"`{folder}` {why}, so nothing was written", str(folder), hint)
