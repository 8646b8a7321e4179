"""A unit joins core sources in one namespace and links the functions that are reached."""

import ast
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from types import CodeType
from typing import Any

from cardwright.compiler.core import pausing
from cardwright.compiler.core.counting import SPEND, count_in_bulk
from cardwright.compiler.core.reader import read_function
from cardwright.compiler.core.simplifying import simplified
from cardwright.compiler.core.tree import CoreError, Program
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
            name: getattr(core, name)
            for name in ("Entity", "Record", "Memory", "Dispatch", "Fixed")
        }
        self.names.update(constants)
        self._definitions: dict[str, ast.FunctionDef | str] = {}

    @property
    def memory(self) -> core.Memory:
        memory: core.Memory = self.names["memory"]
        return memory

    def add(self, source: str, origin: str, replacing: bool = False) -> None:
        """Run a source's top level, and keep its functions for linking."""
        parse = _parsed_once if origin.startswith("kernel/") else _parsed
        functions, layout = parse(source, origin)
        for node in functions:
            self._define(node.name, node, origin, replacing)
        exec(layout, self.names)

    def add_functions(self, texts: Mapping[str, str]) -> None:
        """Each is parsed when it is linked. All their trees at once would be most of the memory."""
        for name, text in texts.items():
            self._define(name, text, "rules", replacing=False)

    def _define(self, name: str, code: ast.FunctionDef | str, origin: str, replacing: bool) -> None:
        if (name in self._definitions and not replacing) or name in self.names:
            raise CoreError(f"{origin}: `{name}` is defined twice")
        self._definitions[name] = code

    def _tree_of(self, name: str) -> ast.FunctionDef:
        code = self._definitions[name]
        tree = ast.parse(code, "rules").body[0] if isinstance(code, str) else code
        assert isinstance(tree, ast.FunctionDef)
        return tree

    def exports(self) -> list[str]:
        return [
            name
            for name, node in self._definitions.items()
            if not isinstance(node, str) and "export" in map(ast.unparse, node.decorator_list)
        ]

    def everything(self) -> list[str]:
        return list(self._definitions)

    def link(
        self, roots: Iterable[str], linked: Collection[str] = (), pauses: Collection[str] = ()
    ) -> Program:
        """Read all that the roots reach and make it able to pause.

        To extend a running program, name what is already `linked` and which of that `pauses`.
        """
        program = self._read([*roots, *pausing.HELPERS], linked)
        program.pausing.update(pauses)
        for function in pausing.functions_that_pause(program):
            pausing.make_pausable(function, program.pausing, self._transit)
        return program

    def link_one_way(self, roots: Collection[str], renewers: Collection[str]) -> Program:
        """A simplified program, in which a pause only leaves: nothing is kept to wake it with.

        Its steps are counted in bulk. The `renewers` are the functions that start the count again.
        """
        program = self._read([*roots, SPEND], ())
        count_in_bulk(program, renewers)
        program = simplified(program, roots)
        for function in pausing.functions_that_pause(program):
            pausing.make_leavable(function, program.pausing, self._transit)
        return program

    @property
    def _transit(self) -> int:
        address: int = self.names["Run"].in_transit.address
        return address

    def _read(self, roots: Iterable[str], linked: Collection[str]) -> Program:
        program = Program({}, {}, {pausing.PAUSE})
        pending = [(name, "the host") for name in roots]
        while pending:
            name, caller = pending.pop()
            if name in program.functions or name in program.tables or name in linked:
                continue
            if isinstance(self.names.get(name), core.Dispatch):
                reached = program.tables[name] = self.names[name].members
            elif name in self._definitions:
                program.functions[name] = read_function(self._tree_of(name), self.names)
                reached = program.functions[name].callees
            else:
                raise CoreError(f"`{name}` is called by {caller} but never defined")
            pending += ((callee, name) for callee in reached if callee)
        return program
