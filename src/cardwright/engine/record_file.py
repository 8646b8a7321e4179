"""The one file format of saves and replays. docs/replays.md is its contract."""

import hashlib
import lzma
import os
import re
import struct
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from cardwright.engine.decks import Deck
from cardwright.engine.errors import input_error, too_new
from cardwright.engine.writing import write_all
from cardwright.kernel.codes import DECISION_LIMIT, DECK_LIMIT
from cardwright.language.diagnostics import InputError
from cardwright.language.sources import similar_file

VERSION = 1
#: For the file, and for each of its parts once unpacked. Classic's module is under 2 MB.
MOST_BYTES = 64_000_000
_MOST_SEATS = 8

_MAGIC = b"cardwright record "
_FIRST_LINE = re.compile(re.escape(_MAGIC) + rb"(\d{1,9})\n")
#: The sizes of the two parts, and their SHA-256.
_HEAD = struct.Struct("<II32s")
_GET_ANOTHER = "copy it again from where it came from, as a binary file"


class StoredDeck(Struct, frozen=True):
    label: str
    cards: Annotated[tuple[str, ...], Meta(max_length=DECK_LIMIT)]
    headings: Annotated[tuple[tuple[str, str], ...], Meta(max_length=DECK_LIMIT)] = ()

    @classmethod
    def of(cls, deck: Deck) -> "StoredDeck":
        return cls(deck.label, deck.cards, deck.headings)

    def restored(self) -> Deck:
        return Deck(self.label, self.cards, self.headings, title=self.label)


class StoredSetup(Struct, frozen=True):
    players: int
    decks: Annotated[tuple[StoredDeck, ...], Meta(max_length=_MOST_SEATS)]
    seed: Annotated[int, Meta(ge=0)]


class Story(Struct, frozen=True, omit_defaults=True):
    """One game, in words. It starts from a set-up, or else from a state of the module's."""

    settings: dict[str, int | str]
    decisions: Annotated[tuple[str, ...], Meta(max_length=DECISION_LIMIT)]
    #: A checksum of what the seats see: at the start, and after each decision.
    sights: Annotated[tuple[int, ...], Meta(max_length=DECISION_LIMIT + 1)]
    setup: StoredSetup | None = None
    state: bytes = b""


def write_record(path: str | os.PathLike[str], story: Story, module: bytes) -> None:
    told = msgspec.json.encode(story)
    if max(len(told), len(module)) > MOST_BYTES:
        message = f"the game or its module passes a record's limit of {MOST_BYTES:,} bytes"
        raise input_error("limit", message, os.fspath(path), "use `Game.to_bytes()`")
    first, second = lzma.compress(told, preset=1), _packed_module(module)
    head = _HEAD.pack(len(first), len(second), hashlib.sha256(first + second).digest())
    write_all({Path(path): _MAGIC + b"%d\n" % VERSION + head + first + second})


def read_record(path: str | os.PathLike[str]) -> tuple[Story, bytes]:
    """The story and the portable module. Both are a stranger's, whatever the checksum says."""
    name = os.fspath(path)
    told, module = (_unpacked(part, name) for part in _parts(_read_whole(name), name))
    try:
        story = msgspec.json.decode(told, type=Story)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise damaged(name, f"its account of the game cannot be read: {error}") from None
    if len(story.sights) != len(story.decisions) + 1 or bool(story.setup) == bool(story.state):
        raise damaged(name, "its account of the game is incomplete")
    return story, module


def damaged(name: str, fault: str) -> InputError:
    return input_error("bad-record", f"this file is damaged: {fault}", name, _GET_ANOTHER)


def _parts(content: bytes, name: str) -> tuple[bytes, bytes]:
    line = _FIRST_LINE.match(content)
    if not line and content and (_MAGIC + b"%d" % VERSION).startswith(content):
        raise damaged(name, "it is cut short")
    if not line and content.startswith(_MAGIC):
        raise damaged(name, "its first line has been altered")
    if not line or not int(line[1]):
        message = f"this file is {'not a save or a replay' if content else 'empty'}"
        raise input_error("bad-record", message, name, "name a file that `Game.save` wrote")
    if int(line[1]) > VERSION:
        raise too_new(name, "format", int(line[1]), VERSION)
    start = line.end() + _HEAD.size
    if len(content) < start:
        raise damaged(name, "it is cut short")
    first, second, checksum = _HEAD.unpack_from(content, line.end())
    size = start + first + second
    if len(content) < size:
        raise damaged(name, f"it is cut short, at {len(content):,} of {size:,} bytes")
    if len(content) > size or hashlib.sha256(content[start:]).digest() != checksum:
        raise damaged(name, "it has been altered since it was written")
    return content[start : start + first], content[start + first :]


@lru_cache(maxsize=4)
def _packed_module(module: bytes) -> bytes:
    """Packing is most of the cost of a save, and a game may be saved at every decision."""
    return lzma.compress(module)


def _unpacked(part: bytes, name: str) -> bytes:
    unpacker = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=2 * MOST_BYTES)
    try:
        content = unpacker.decompress(part, MOST_BYTES + 1)
    except lzma.LZMAError as error:
        raise damaged(name, f"it cannot be unpacked: {error}") from None
    if len(content) > MOST_BYTES:
        raise damaged(name, f"it unpacks to more than {MOST_BYTES:,} bytes")
    if not unpacker.eof:
        raise damaged(name, "one of its parts is cut short")
    return content


def _read_whole(name: str) -> bytes:
    try:
        with Path(name).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        hint = similar_file(Path(name))
        raise input_error("missing-file", f"there is no file `{name}`", name, hint) from None
    except (OSError, ValueError) as error:
        message = f"cannot read `{name}`: {getattr(error, 'strerror', None) or error}"
        hint = "name a save or a replay that you have permission to read"
        raise input_error("unreadable-file", message, name, hint) from None
    if len(content) > MOST_BYTES:
        message = f"this file passes the limit of {MOST_BYTES:,} bytes"
        raise input_error("limit", message, name, "name a file that `Game.save` wrote")
    return content
