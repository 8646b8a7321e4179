"""The variant of a game's module that has the environments' kernel."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cardwright.compiler.anatomy import Anatomy
from cardwright.engine.loading import Executor, content_key
from cardwright.engine.machine import Machine
from cardwright.engine.rules import Rules
from cardwright.engine.variants import load_variant

if TYPE_CHECKING:
    from cardwright.compiler.core.unit import Unit

Words = NDArray[np.int32]
Halves = NDArray[np.int16]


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
    return _variant(_Wanted(content_key(rules._bundle), executor or rules._executor, rules))


@lru_cache(maxsize=16)
def _variant(wanted: _Wanted) -> Variant:
    rules, executor = wanted.rules, wanted.executor

    def lower() -> tuple["Unit", Anatomy]:
        from cardwright.compiler.environments import lower_for_environments
        from cardwright.language.checker import check

        return lower_for_environments(check(rules._bundle).catalogue)

    return Variant(*load_variant(rules, "environments", Anatomy, lower, executor, growable=True))
