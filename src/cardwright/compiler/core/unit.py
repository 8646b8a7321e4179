"""A unit joins core sources in one namespace and links the functions that are reached."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from types import CodeType
from typing import Any

from cardwright.compiler.core import pausing
from cardwright.compiler.core.reader import read_function
from cardwright.compiler.core.tree import CoreError, Function, Program
from cardwright.kernel import core


def _parsed(source: str, origin: str) -> tuple[list[ast.FunctionDef], CodeType]:
    nodes = ast.parse(source, origin).body
    layout = [
        it for it in nodes if not isinstance(it, ast.FunctionDef | ast.Import | ast.ImportFrom)
    ]
    functions = [it for it in nodes if isinstance(it, ast.FunctionDef)]
    return functions, compile(ast.Module(layout, []), origin, "exec")


#: The kernel's text is the same for every game that a process compiles.
_parsed_once = cache(_parsed)


class Unit:
    def __init__(self, constants: dict[str, int]) -> None:
        #: What the top levels defined: constants, columns, cells and dispatch tables.
        self.names: dict[str, Any] = {
            name: getattr(core, name) for name in ("Entity", "Record", "Memory", "Dispatch")
        }
        self.names.update(constants)
        self._definitions: dict[str, ast.FunctionDef] = {}

    @property
    def memory(self) -> core.Memory:
        memory: core.Memory = self.names["memory"]
        return memory

    def add(self, source: str, origin: str) -> None:
        """Run a source's top level, and keep its functions for linking."""
        parse = _parsed_once if origin.startswith("kernel/") else _parsed
        functions, layout = parse(source, origin)
        for node in functions:
            if node.name in self._definitions or node.name in self.names:
                raise CoreError(f"{origin}: `{node.name}` is defined twice")
            self._definitions[node.name] = node
        exec(layout, self.names)

    def exports(self) -> list[str]:
        return [
            name
            for name, node in self._definitions.items()
            if any(ast.unparse(mark) == "export" for mark in node.decorator_list)
        ]

    def everything(self) -> list[str]:
        return list(self._definitions)

    def link(
        self, roots: Iterable[str], linked: Collection[str] = (), pauses: Collection[str] = ()
    ) -> Program:
        """Read all that the roots reach and make it able to pause.

        To extend a running program, name what is already `linked` and which of that `pauses`.
        """
        functions: dict[str, Function] = {}
        tables: dict[str, list[str]] = {}
        callers: dict[str, list[str]] = defaultdict(list)
        pending = [*roots, *pausing.HELPERS]
        while pending:
            name = pending.pop()
            if name in functions or name in tables or name in linked:
                continue
            if isinstance(self.names.get(name), core.Dispatch):
                reached = tables[name] = self.names[name].members
            elif name in self._definitions:
                functions[name] = read_function(self._definitions[name], self.names)
                reached = functions[name].callees
            else:
                raise CoreError(f"`{name}` is called by {callers[name]} but never defined")
            for callee in reached:
                callers[callee].append(name)
            pending += reached

        program = Program(functions, tables, {pausing.PAUSE, *pauses})
        pending = [name for name in callers if name in program.pausing]
        while pending:
            for caller in callers[pending.pop()]:
                is_driver = caller in functions and "driver" in functions[caller].marks
                if caller not in program.pausing and not is_driver:
                    program.pausing.add(caller)
                    pending.append(caller)
        transit: int = self.names["Run"].in_transit.address
        for name, function in functions.items():
            if name in program.pausing and name != pausing.PAUSE:
                pausing.make_pausable(function, program.pausing, transit)
        return program
