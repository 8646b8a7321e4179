"""`wagic.json`, which lets decks and test files name cards by id or set without Wagic's files."""

import re
from pathlib import Path

import msgspec

from cardwright.engine.errors import input_error, too_new
from cardwright.engine.versions import version_in
from cardwright.language.packs import Bundle, pack_folders
from cardwright.language.sources import decode, is_file
from cardwright.language.titles import folded

INDEX_FILE = "wagic.json"
_VERSION = 1
_ID = re.compile(r"-?\d{1,18}")
_WITH_SET = re.compile(r"(?P<name>.*\S)\s*\(\s*(?P<set>\*|\w{1,8})\s*\)")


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
    #: Its activated abilities in Wagic's order: a symbol for each that only taps for that mana.
    menu: list[str] = []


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
        text = decode(path.read_bytes())
        if (version := version_in(text)) > _VERSION:
            raise too_new(str(path), "format", version, _VERSION)
        index = msgspec.json.decode(text, type=Index)
    except (OSError, msgspec.DecodeError) as error:
        fault = str(error)
    else:
        if index.version == _VERSION:
            return index
        fault = f"its version is {index.version}, not {_VERSION}"
    hint = "run `cardwright import wagic` again, with --force"
    raise input_error("unreadable-file", f"cannot read `{path}`: {fault}", str(path), hint)


def split_set(text: str) -> tuple[str, str]:
    """The name and the set's code in `name (SET)`. A bare name has the code ""."""
    match = _WITH_SET.fullmatch(text)
    return (match["name"], match["set"].upper()) if match else (text, "")


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


class Printings:
    """Finds a card by an id, by its name, or by `name (SET)`."""

    def __init__(self, index: Index) -> None:
        self._by_id = {number: it for it in index.cards for number, _ in it.printings}
        # A card wins over a token of the same name.
        tokens_first = sorted(index.cards, key=lambda it: not it.is_token)
        self._by_name = {folded(it.name): it for it in tokens_first}

    def find(self, text: str) -> tuple[Entry, int] | None:
        """The card and its id: in the set that is named, or else its highest, or else 0."""
        if is_id(text):
            entry = self._by_id.get(int(text))
            return (entry, int(text)) if entry else None
        name, code = (text, "") if folded(text) in self._by_name else split_set(text)
        if not (entry := self._by_name.get(folded(name))):
            return None
        in_set = [number for number, it in entry.printings if it.upper() == code]
        return entry, max(in_set or (number for number, _ in entry.printings), default=0)


def printings_for(bundle: Bundle) -> Printings | None:
    """From the index of the game's own folder, or of a pack that it uses."""
    for folder in pack_folders(bundle):
        if index := read_index(folder):
            return Printings(index)
    return None
