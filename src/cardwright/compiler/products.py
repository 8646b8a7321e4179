"""What a build gives. Kept apart from the compiler, so that a cached game need not import that."""

import hashlib
from functools import cache
from pathlib import Path

from msgspec import Struct

from cardwright.compiler.manifest import CardEntry, Manifest, SettingEntry, Site
from cardwright.language.model import Type


class WasmProgram(Struct, frozen=True):
    manifest: Manifest
    #: Portable WebAssembly, with the manifest in a custom section.
    module: bytes


class PythonProgram(Struct, frozen=True):
    manifest: Manifest
    file: str
    source: str
    #: The source, compiled and marshalled by this very version of Python.
    code: bytes
    memory_words: int
    initial: dict[int, int]
    functions: list[str]
    pausing: list[str]


class CardList(Struct, frozen=True):
    """As much of a manifest as it takes to print the cards."""

    cards: list[CardEntry]
    settings: list[SettingEntry]


class Script(Struct, frozen=True):
    """A step of a play, or an expression in one, compiled for a running `PythonProgram`."""

    #: The function that the marshalled code defines.
    name: str
    code: bytes
    #: Of the expression; statements have a nominal one.
    type: Type


class Links(Struct, frozen=True):
    """What scripts share. The lists are the manifest's, with the scripts' own added."""

    sites: list[Site]
    labels: list[str]
    #: The kernel's constants, and the addresses of its columns and of the cells of `Game`.
    names: dict[str, int]


class Legend(Struct, frozen=True):
    """The names behind the numbers that the lab's variant of the module gathers."""

    #: A move's verb is one of the abilities' words, or after those one of the choices' prompts.
    words: list[str]
    prompts: list[str]
    #: A move's subject is one of the manifest's cards, or after those one of these.
    labels: list[str]
    endings: list[Site]
    #: The players' numbers that are kept from the end of each game.
    fields: list[str]
    #: The kinds that have an ability printed on them, and those of the player and the game.
    usable: list[int]
    not_cards: list[int]
    has_score: bool
    has_turns: bool


class Chart(Struct, frozen=True):
    """What `fuzz` needs to know of a game, besides the manifest."""

    #: The statements' lines, which tracing counts from 1. A loop's body follows it.
    lines: list[Site]
    #: Where each kind is declared.
    cards: list[Site]
    #: The kinds that have an ability printed on them, and those that statements name.
    usable: list[int]
    made: list[int]
    #: For each kind that has parts, the first line of each.
    parts: dict[int, list[int]]
    #: The zones that cards are played from, rather than being in play there.
    hands: list[int]
    #: The fields that no statement can set.
    relations: list[int]


class Course(Struct, frozen=True):
    """All that a sprint is compiled for. Card numbers are no part of it, so stay tunable."""

    players: int
    #: Those in the decks.
    kinds: tuple[int, ...]
    #: The options with named values that differ from the rules', as index and value.
    switches: tuple[tuple[int, int], ...]
    #: Whether it has the lab's kernel.
    gathers: bool


@cache
def toolchain_digest() -> str:
    """Changes whenever the code that turns rules or plays into a program does."""
    package = Path(__file__).parent.parent
    digest = hashlib.sha256()
    for layer in ("language", "kernel", "compiler", "scenarios"):
        for path in sorted((package / layer).rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
