"""Writes core functions as text. No text of the user's gets in: all names are made up here."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from cardwright.compiler.lowering.plan import Plan
from cardwright.compiler.lowering.shortlists import Shortlists
from cardwright.language.expression_nodes import Expression, Variable
from cardwright.language.model import Type, Verb


def slug(name: str) -> str:
    """A reminder of a user's name, for whoever reads the core or a profile."""
    return re.sub(r"[^A-Za-z0-9]+", "_", name)[:30]


def annotation(type: Type) -> str:
    return "Entity" if type.is_reference else "int"


@dataclass
class Output:
    plan: Plan
    #: Keeps a play's helper functions apart from those of the rules.
    prefix: str = ""
    functions: list[Writer] = field(default_factory=list)
    names_by_code: dict[str, str] = field(default_factory=dict)
    #: For a verb, the function that only pretends to carry it out.
    pretences: dict[Verb, str] = field(default_factory=dict)
    #: None once the tables are written, as they are for a play's steps and for bots' hints.
    shortlists: Shortlists | None = None

    def function(self, name: str, *parameters: str | Variable) -> Writer:
        self.functions.append(Writer(self, name, parameters))
        return self.functions[-1]

    def helper(self, purpose: str, *parameters: str | Variable) -> Writer:
        return self.function(f"{self.prefix}{purpose}_{len(self.functions)}", *parameters)

    def shared(self, function: Writer) -> str:
        """The name to call a finished function by. Many cards come to the very same code."""
        code = "\n".join(function.lines).replace(function.name, "", 1)
        name = self.names_by_code.setdefault(code, function.name)
        if name != function.name:
            function.lines.clear()
        return name

    def texts(self) -> dict[str, str]:
        return {it.name: "\n".join([*it.lines, " pass\n"]) for it in self.functions if it.lines}

    def text(self) -> str:
        return "".join(self.texts().values())


class Writer:
    """One function. A plural takes two words: a list's ends, or a pile's owner and zone."""

    def __init__(self, output: Output, name: str, parameters: Iterable[str | Variable]) -> None:
        self.output = output
        self.plan = output.plan
        self.name = name
        self.names: dict[Variable, list[str]] = {}
        #: Values that were put in locals ahead of a loop.
        self.worked_out: dict[Expression, str] = {}
        self.count = 0
        self.indent = 1
        #: What must be undone on leaving each open block early, innermost last.
        self.cleanups: list[str] = []
        declared: list[str] = []
        for parameter in parameters:
            if isinstance(parameter, str):
                declared.append(parameter if ":" in parameter else f"{parameter}: int")
            else:
                declared += self._words_for(parameter)
        self.lines = [f"def {name}({', '.join(declared)}):"]

    def fresh(self, stem: str) -> str:
        self.count += 1
        return f"v{self.count}_{slug(stem)}"

    def _words_for(self, variable: Variable) -> list[str]:
        first = self.fresh(variable.name)
        if not variable.type.is_plural:
            self.names[variable] = [first]
            return [f"{first}: {annotation(variable.type)}"]
        self.names[variable] = [first, second := self.fresh(variable.name)]
        return [f"{first}: {'Entity' if variable.type is Type.PILE else 'int'}", f"{second}: int"]

    def line(self, *texts: str) -> None:
        self.lines += (" " * self.indent + text for text in texts)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.line(f"{head}:")
        self.indent += 1
        before = len(self.lines)
        yield
        if len(self.lines) == before:
            self.line("pass")
        self.indent -= 1

    @contextmanager
    def undone_by(self, cleanup: str) -> Iterator[None]:
        self.cleanups.append(cleanup)
        yield
        self.line(self.cleanups.pop())

    def clean_up(self, down_to: int = 0) -> None:
        self.line(*reversed(self.cleanups[down_to:]))

    def local(self, stem: str, value: str, type: Type = Type.NUMBER) -> str:
        name = self.fresh(stem)
        self.line(f"{name}: {annotation(type)} = {value}")
        return name

    def atom(self, value: str, type: Type = Type.NUMBER) -> str:
        """The value in a form that is safe to write more than once."""
        return value if value.isidentifier() or value.isdigit() else self.local("t", value, type)

    def define(self, variable: Variable, *values: str) -> None:
        if variable.pin is not None:
            self.line(f"pin({variable.pin}, {variable.type.is_reference}, {values[0]})")
            return
        for word, value in zip(self._words_for(variable), values, strict=True):
            self.line(f"{word} = {value}")

    def words_of(self, variable: Variable) -> list[str]:
        if variable.pin is not None:
            return [f"pins[{variable.pin} * PIN + 1]"]
        return self.names[variable]

    def leave(self, value: str) -> None:
        """Return from inside any number of blocks."""
        if self.cleanups and not value.isdigit():
            value = self.local("result", value)
        self.clean_up()
        self.line(f"return {value}")
