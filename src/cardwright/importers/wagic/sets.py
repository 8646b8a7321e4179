"""Reads Wagic's `sets` folder: the cards in `primitives`, and each set's printings of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cardwright.engine.errors import input_error
from cardwright.importers.outcome import Place, Untranslatable
from cardwright.language.packs import in_order
from cardwright.language.sources import Source, decode, is_file, is_folder

#: Wagic's own largest file has 4 MB.
FILE_BYTES = 64_000_000
LINE_LENGTH = 10_000

_SET_FILE = "_cards.dat"
_MACRO = re.compile(r"#AUTO_DEFINE +([^\s(]+)(?:\(([^)]*)\))? +(.*)")
#: Wagic's default is to load `supported` and `borderline` cards.
_UNLOADED_GRADES = ("unofficial", "crappy", "unsupported", "dangerous")


@dataclass(frozen=True, slots=True)
class Field:
    key: str
    value: str
    place: Place


@dataclass(slots=True)
class Card:
    place: Place
    fields: list[Field] = field(default_factory=list)
    #: Each id, with the code of its set.
    printings: list[tuple[int, str]] = field(default_factory=list)
    #: What is wrong with its block.
    fault: Untranslatable | None = None

    def line(self, key: str) -> Field:
        """As in Wagic, the last line with a key wins. With none, its value is empty."""
        for line in reversed(self.fields):
            if line.key == key:
                return line
        return Field(key, "", self.place)

    def get(self, key: str) -> str:
        return self.line(key).value

    @property
    def is_token(self) -> bool:
        return bool(self.printings) and all(number < 0 for number, _ in self.printings)

    @property
    def name(self) -> str:
        return self.get("name")


@dataclass(frozen=True, slots=True)
class Macro:
    pattern: re.Pattern[str]
    parameters: list[str]
    text: str

    def expand(self, use: re.Match[str]) -> str:
        text = self.text
        for parameter, argument in zip(self.parameters, use[1].split(","), strict=False):
            text = text.replace(parameter, argument)
        return text


@dataclass(slots=True)
class Sets:
    #: By name, as it is spelt.
    cards: dict[str, Card] = field(default_factory=dict)
    by_id: dict[int, Card] = field(default_factory=dict)
    macros: list[Macro] = field(default_factory=list)
    #: Blocks that have no name to go by.
    nameless: list[Card] = field(default_factory=list)
    warnings: list[tuple[Place, str]] = field(default_factory=list)

    def script(self, line: Field) -> str:
        text = line.value.lower()
        for macro in self.macros:
            if len(text) <= LINE_LENGTH:
                text = macro.pattern.sub(macro.expand, text)
        if len(text) > LINE_LENGTH:
            raise Untranslatable("a limit", f"this line has over {LINE_LENGTH:,} characters")
        return text


def read_sets(folder: Path) -> Sets:
    """A file in place of the folder is read as its only file of cards."""
    if is_file(folder):
        root, definitions, printings = folder.parent, [folder], []
    else:
        root = _root(folder)
        definitions = _files(root / "primitives")
        printings = [it for it in _files(root) if it.name.lower() == _SET_FILE]
    sets = Sets()
    for path in definitions:
        for card in _blocks(path, root, sets):
            _define(card, sets)
    for path in (it for it in printings if it not in definitions):
        for card in _blocks(path, root, sets):
            _print(card, path.parent.name, sets)
    if not sets.cards and not sets.nameless:
        why = "".join(f"; {place}: {message}" for place, message in sets.warnings[:3])
        hint = "a card is a block from `[card]` to `[/card]`, in a file under `primitives`"
        raise input_error("empty", f"`{folder}` has no cards{why}", str(folder), hint)
    return sets


def _root(folder: Path) -> Path:
    if not is_folder(folder):
        hint = "name the folder `sets` of a Wagic installation, unzipped"
        raise input_error("missing-file", f"there is no folder `{folder}`", str(folder), hint)
    for root in (folder, folder / "sets", folder / "Res" / "sets"):
        if is_folder(root / "primitives"):
            return root
    hint = "name Wagic's `sets` folder, which holds `primitives` and a folder for each set"
    raise input_error("missing-file", f"`{folder}` has no `primitives`", str(folder), hint)


def _files(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if is_file(path))
    return in_order(it for it in found if "/." not in f"/{it.relative_to(folder).as_posix()}")


def _define(card: Card, sets: Sets) -> Card | None:
    if not card.name:
        card.fault = card.fault or Untranslatable("a broken card", "it has no `name=` line")
        sets.nameless.append(card)
        return None
    first = sets.cards.setdefault(card.name, card)
    if first is not card:
        sets.warnings.append((card.place, f"{card.name} is defined already, at {first.place}"))
    return first


def _print(entry: Card, code: str, sets: Sets) -> None:
    """An entry names a card, or else defines one. One whose card is not loaded is dropped."""
    # Wagic looks only at a key's first letters, and its own sets misspell this one.
    name = next((it.value for it in entry.fields if it.key.startswith("pr")), None)
    card = _define(entry, sets) if name is None and entry.name else sets.cards.get(name or "")
    number = re.match(r"-?\d{1,10}", entry.get("id"))
    if not number:
        sets.warnings.append((entry.place, "this entry has no number in an `id=` line"))
    elif card and int(number[0]) not in sets.by_id:
        sets.by_id[int(number[0])] = card
        card.printings.append((int(number[0]), code))


def _lines(path: Path, name: str, sets: Sets) -> list[str]:
    try:
        with path.open("rb") as file:
            content = file.read(FILE_BYTES + 1)
    except OSError as error:
        sets.warnings.append((Place(name), f"cannot read this file: {error.strerror}"))
        return []
    if len(content) > FILE_BYTES:
        message = f"the file passes the limit of {FILE_BYTES:,} bytes"
        raise input_error("limit", message, str(path), "split it into several files")
    if content.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")):
        text = decode(content)
    else:
        # Files that many people have edited mix encodings.
        text = "".join(map(decode, content.splitlines(keepends=True)))
    if "\0" in text:
        sets.warnings.append((Place(name), "this is not a text file"))
        return []
    return Source(name, text).lines()


def _blocks(path: Path, folder: Path, sets: Sets) -> Iterator[Card]:
    name = path.relative_to(folder).as_posix()
    card: Card | None = None
    in_meta = False
    for number, written in enumerate(_lines(path, name, sets), 1):
        line = written.strip()
        if macro := _MACRO.match(line):
            arguments = r"\(([^)]*)\)" if macro[2] else "()"
            pattern = re.compile(re.escape(macro[1].lower()) + arguments)
            parameters = macro[2].lower().replace(" ", "").split(",") if macro[2] else []
            sets.macros.append(Macro(pattern, parameters, macro[3].lower()))
        if not line or line[0] == "#":
            continue
        place = Place(name, number)
        key, equals, value = (part.strip() for part in line.partition("="))
        if line[0] == "[":
            if card and not line.startswith("[/"):
                card.fault = Untranslatable("a broken card", "its block has no `[/card]`")
            if card and not card.get("grade").lower().startswith(_UNLOADED_GRADES):
                yield card
            in_meta = line[:2].lower() == "[m"
            card = None if in_meta or line.startswith("[/") else Card(place)
        elif card and equals and key:
            card.fields.append(Field(key.lower(), value, place))
        elif key.lower() == "grade":
            if value.lower().startswith(_UNLOADED_GRADES):
                return
        elif not in_meta:
            sets.warnings.append((place, f"this line is skipped, as Wagic skips it: {line[:60]}"))
    if card:
        card.fault = Untranslatable("a broken card", "its block has no `[/card]`")
        yield card
