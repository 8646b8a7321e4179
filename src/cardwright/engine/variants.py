"""Builds and caches a variant: a game's module with more of the kernel, and the same states."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct, msgpack, structs

from cardwright.compiler.products import PythonProgram
from cardwright.engine import cache
from cardwright.engine.errors import input_error
from cardwright.engine.loading import Executor, content_key
from cardwright.engine.machine import Machine
from cardwright.engine.python_executor import starter
from cardwright.engine.rules import Rules

if TYPE_CHECKING:
    from cardwright.compiler.core.unit import Unit

#: What the host has to know of a variant, besides the manifest.
Facts = TypeVar("Facts")


class _Entry(Struct):
    facts: bytes
    module: bytes = b""
    program: PythonProgram | None = None


def load_variant(
    rules: Rules,
    purpose: str,
    kind: type[Facts],
    lower: Callable[[], tuple["Unit", Facts]],
    executor: Executor,
    growable: bool = False,
) -> tuple[Facts, Callable[[int], Machine]]:
    """Its facts, and what starts it: if it is `growable`, with so many more words of memory."""
    if not rules._has_text:
        message = f"compiling for {purpose} needs the rules' text, which a save does not have"
        raise input_error("set-up", message, rules.name, "use `cardwright.load`")

    def build() -> _Entry:
        from cardwright.compiler.build import as_python
        from cardwright.compiler.core.to_wasm import wasm_module

        unit, facts = lower()
        exports, packed = unit.exports(), msgpack.encode(facts)
        if executor == "python":
            title = f"{rules.name} for {purpose}"
            return _Entry(packed, program=as_python(unit, exports, rules._manifest, title))
        return _Entry(
            packed, wasm_module(unit.link(exports), exports, unit.memory, growable=growable)
        )

    key = f"{content_key(rules._bundle)} {purpose}"
    entry = cache.kept([key, executor, sys.version], _Entry, build)
    facts = msgpack.decode(entry.facts, type=kind)
    if program := entry.program:

        def start(words: int) -> Machine:
            return starter(structs.replace(program, memory_words=program.memory_words + words))()

        return facts, start
    from cardwright.engine.wasm_executor import growable_starter

    return facts, growable_starter(rules._manifest, key, entry.module)
