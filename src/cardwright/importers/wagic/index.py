"""`wagic.json`, which lets decks and test files name cards by id or set without Wagic's files."""

from pathlib import Path

import msgspec

from cardwright.engine.errors import input_error
from cardwright.language.sources import decode, is_file

INDEX_FILE = "wagic.json"
_VERSION = 1


class Entry(msgspec.Struct, omit_defaults=True):
    """A card that Wagic loads, whether or not it was imported."""

    name: str
    #: None if it was not imported.
    archetype: str | None = None
    #: Each id, with the code of its set.
    printings: list[tuple[int, str]] = []
    stopped_by: str = ""
    #: The archetypes of the tokens that it makes.
    tokens: list[str] = []
    is_token: bool = False


class Index(msgspec.Struct):
    version: int
    cards: list[Entry]


def index_text(entries: list[Entry]) -> str:
    cards = ",\n".join(msgspec.json.encode(entry).decode() for entry in entries)
    return f'{{"version": {_VERSION}, "cards": [\n{cards}\n]}}\n'


def read_index(folder: Path) -> Index | None:
    """None for a pack that did not come from Wagic."""
    path = folder / INDEX_FILE
    if not is_file(path):
        return None
    try:
        index = msgspec.json.decode(decode(path.read_bytes()), type=Index)
    except (OSError, msgspec.DecodeError) as error:
        fault = str(error)
    else:
        if index.version == _VERSION:
            return index
        fault = f"its version is {index.version}, not {_VERSION}"
    hint = "run `cardwright import wagic` again, with --force"
    raise input_error("unreadable-file", f"cannot read `{path}`: {fault}", str(path), hint)
