"""What the words of a test file mean in a pack: its zones, numbers, phases and commands."""

import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct

from cardwright.engine.errors import input_error, too_new
from cardwright.language.diagnostics import Report
from cardwright.language.sources import read_source

GLOSSARY_FILE = "test-words.toml"
_VERSION = 1


class Zone(Struct, forbid_unknown_fields=True):
    pile: str
    also: list[str] = []
    #: For each seat, the cards that are there at the start unless the test lists others.
    #: A zone that has some is compared only if the test lists it.
    unlisted: list[list[str]] = []


class Number(Struct, forbid_unknown_fields=True):
    #: Such as `player.Mana`.
    place: str
    #: With none, it is set and compared only if the test gives it.
    default: int | None = None
    also: list[str] = []


class Phase(Struct, forbid_unknown_fields=True):
    #: Statements that play on from its beginning.
    start: str
    #: A condition. The game is in the first phase for which it holds.
    holds: str
    also: list[str] = []


class Glossary(Struct, forbid_unknown_fields=True):
    version: int = _VERSION
    #: What `p1` and `p2` click.
    figure: str = "player"
    zones: dict[str, Zone] = {}
    numbers: dict[str, Number] = {}
    #: A test that names none starts in the last.
    phases: dict[str, Phase] = {}
    #: The texts of the options that a command takes: the first that is on offer.
    commands: dict[str, list[str]] = {}


def read_glossary(path: Path) -> Glossary:
    report = Report()
    with report:
        text = "\n".join(read_source(path).lines())
    report.raise_if_any()
    hint = "docs/wagic-tests.md lists what this file may have"
    try:
        document = tomllib.loads(text)
        if isinstance(version := document.get("version"), int) and version > _VERSION:
            raise too_new(str(path), "format", version, _VERSION)
        glossary = msgspec.convert(document, Glossary)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise input_error("syntax", f"cannot read `{path}`: {error}", str(path), hint) from None
    if glossary.version != _VERSION:
        message = f"this file has version {glossary.version}, not {_VERSION}"
        raise input_error("unreadable-file", message, str(path), hint)
    return glossary
