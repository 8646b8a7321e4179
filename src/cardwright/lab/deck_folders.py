"""A folder stands for the deck lists in it."""

import codecs
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cardwright.engine.errors import input_error
from cardwright.engine.rules import DeckLike
from cardwright.language.sources import is_file, is_folder

#: What else is kept beside deck lists, and is never one.
_OTHER_ENDINGS = frozenset(
    ".md .html .htm .pdf .png .jpg .jpeg .svg .cwr .parquet .toml .ledger .play .py .zip .bak "
    ".sqlite .db .ini .json .swp".split()
)
_OTHER_NAMES = ("readme", "license", "licence", "notice")
#: How a CSV file of games' rows starts.
_ROWS = b"game,seed,players,"


def is_deck_folder(deck: DeckLike) -> bool:
    return isinstance(deck, str | os.PathLike) and bool(deck) and is_folder(Path(deck))


def with_folders_opened(decks: Sequence[DeckLike]) -> list[DeckLike]:
    opened: list[DeckLike] = []
    for deck in decks:
        if isinstance(deck, str | os.PathLike) and is_deck_folder(deck):
            opened += lists_in(Path(deck))
        else:
            opened.append(deck)
    return opened


def lists_in(folder: Path) -> list[str]:
    try:
        paths = sorted(folder.iterdir(), key=lambda it: (it.name.casefold(), it.name))
    except OSError as error:
        message = f"cannot read the folder `{folder}`: {error.strerror}"
        raise input_error("unreadable-file", message, str(folder)) from None
    found = [
        str(path)
        for path in paths
        if not (is_folder(path) or path.name.startswith((".", "~$")) or path.name.endswith("~"))
        if path.suffix.lower() not in _OTHER_ENDINGS and path.stem.lower() not in _OTHER_NAMES
        if not _is_rows(path)
    ]
    if not found:
        hint = "put a file in it for each deck, such as `aggro.txt`"
        raise input_error("set-up", f"the folder `{folder}` has no deck lists", str(folder), hint)
    return found


def _is_rows(path: Path) -> bool:
    """`--rows` may have been written beside the decks."""
    if path.suffix.lower() == ".csv" and is_file(path):
        with suppress(OSError), path.open("rb") as file:
            return file.read(64).removeprefix(codecs.BOM_UTF8).startswith(_ROWS)
    return False
