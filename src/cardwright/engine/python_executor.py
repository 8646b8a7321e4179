"""The reference executor: core on CPython. It starts at once, and steps in pdb."""

import linecache
import marshal
import mmap
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from cardwright.compiler.products import PythonProgram
from cardwright.engine import cache
from cardwright.engine.machine import Executable, Machine, Trapped
from cardwright.kernel.codes import NESTING_LIMIT

#: A level of nesting in the rules is several Python frames.
_FRAMES = 40 * NESTING_LIMIT


class PythonMachine(Machine):
    def __init__(self, program: PythonProgram, code: CodeType) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
        # Unlike a bytearray, a mapping takes no memory for the pages that are never touched.
        size = 4 * program.memory_words
        private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
        memory = memoryview(mmap.mmap(-1, size, **private))
        self.words = memory.cast("i")
        for address, value in program.initial.items():
            self.words[address] = (value + 2**31) % 2**32 - 2**31
        #: Every core function, by name. Plays add their own.
        self.namespace: dict[str, Any] = {"_M": self.words, "_Trap": Trapped}
        exec(code, self.namespace)
        super().__init__(program.manifest, self.namespace, memory)


def python_program(content_key: str, build: Callable[[], PythonProgram]) -> PythonProgram:
    return cache.kept([content_key, "python", sys.version], PythonProgram, build)


def starter(program: PythonProgram) -> Callable[[], PythonMachine]:
    code: CodeType = marshal.loads(program.code)
    lines = program.source.splitlines(keepends=True)
    linecache.cache[program.file] = (len(program.source), None, lines, program.file)
    return lambda: PythonMachine(program, code)


def python_executable(program: PythonProgram, portable: Callable[[], bytes]) -> Executable:
    return Executable(program.manifest, starter(program), portable)
