"""Builds, caches and starts the variant of a game's module that has the environments' kernel."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

import msgspec
import numpy as np
from numpy.typing import NDArray

from cardwright.compiler.anatomy import Anatomy
from cardwright.compiler.manifest import Manifest
from cardwright.compiler.products import PythonProgram
from cardwright.engine import cache
from cardwright.engine.errors import input_error
from cardwright.engine.loading import Executor, content_key
from cardwright.engine.machine import Machine
from cardwright.engine.python_executor import starter
from cardwright.engine.rules import Rules

Words = NDArray[np.int32]
Halves = NDArray[np.int16]


class _Entry(msgspec.Struct):
    anatomy: Anatomy
    module: bytes = b""
    program: PythonProgram | None = None


class Instance:
    """A running variant, whose memory NumPy reads and writes in place."""

    def __init__(self, machine: Machine, names: dict[str, int]) -> None:
        self.machine, self.exports, self.names = machine, machine.exports, names
        self.words: Words = np.frombuffer(machine.memory, np.int32)

    def column(self, name: str, length: int) -> Words:
        return self.words[self.names[name] :][:length]

    def set(self, holder: str, **cells: int) -> None:
        for cell, value in cells.items():
            self.words[self.names[f"{holder}.{cell}"]] = value


@dataclass(frozen=True, eq=False)
class Variant:
    anatomy: Anatomy
    _start: Callable[[int], Machine]

    def start(self, more_words: int = 0) -> Instance:
        return Instance(self._start(more_words), self.anatomy.names)


@dataclass(frozen=True)
class _Wanted:
    """Equal for rules with the same text, however often they were loaded."""

    key: str
    executor: Executor
    rules: Rules = field(compare=False)


def variant_of(rules: Rules, executor: Executor | None = None) -> Variant:
    if not any(source.text for source in rules._bundle.sources):
        message = "environments are compiled from the rules' text, which a save does not have"
        raise input_error("set-up", message, rules.name, "use `cardwright.load`")
    key = f"{content_key(rules._bundle)} environments"
    return _variant(_Wanted(key, executor or rules._executor, rules))


@lru_cache(maxsize=16)
def _variant(wanted: _Wanted) -> Variant:
    manifest = wanted.rules._manifest
    key = cache.key_for([wanted.key, wanted.executor, sys.version])
    if stored := cache.read(key):
        entry = msgspec.msgpack.decode(stored, type=_Entry)
    else:
        entry = _built(wanted, manifest)
        cache.write(key, msgspec.msgpack.encode(entry))
    if program := entry.program:

        def start(words: int) -> Machine:
            size = program.memory_words + words
            return starter(msgspec.structs.replace(program, memory_words=size))()

        return Variant(entry.anatomy, start)
    from cardwright.engine.wasm_executor import growable_starter

    return Variant(entry.anatomy, growable_starter(manifest, wanted.key, entry.module))


def _built(wanted: _Wanted, manifest: Manifest) -> _Entry:
    from cardwright.compiler.build import as_python
    from cardwright.compiler.core.to_wasm import wasm_module
    from cardwright.compiler.environments import lower_for_environments
    from cardwright.language.checker import check

    unit, anatomy = lower_for_environments(check(wanted.rules._bundle).catalogue)
    exports = unit.exports()
    if wanted.executor == "python":
        title = f"{manifest.name} environments"
        return _Entry(anatomy, program=as_python(unit, exports, manifest, title))
    return _Entry(anatomy, wasm_module(unit.link(exports), exports, unit.memory, growable=True))
