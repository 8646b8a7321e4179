"""Compiles the steps of a play, one at a time, to add to a game that is running on CPython."""

from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType

from cardwright.compiler.core.to_python import python_source
from cardwright.compiler.core.unit import Unit
from cardwright.compiler.lowering import expressions, groups
from cardwright.compiler.lowering.game import kernel_sources
from cardwright.compiler.lowering.plan import Plan
from cardwright.compiler.lowering.statements import Body
from cardwright.compiler.lowering.writer import Output, Writer
from cardwright.compiler.products import PythonProgram
from cardwright.language.expression_nodes import Expression
from cardwright.language.model import Catalogue
from cardwright.language.statement_nodes import Statement

_PREFIX = "this_step_"


@dataclass(frozen=True)
class Script:
    #: The function that the code defines.
    name: str
    code: CodeType


class ScriptCompiler:
    def __init__(self, catalogue: Catalogue, program: PythonProgram) -> None:
        self.plan = Plan(catalogue)
        self.plan.sites = list(program.manifest.sites)
        self.plan.labels = list(program.manifest.labels)
        self.unit = Unit(self.plan.sizes())
        # The kernel's functions are linked already; only its constants and columns are needed.
        for name in ("codes", "layout"):
            self.unit.add(kernel_sources()[name], f"kernel/{name}.py")
        self._linked = frozenset(program.functions)
        self._pausing = frozenset(program.pausing)
        self._known: dict[str, Script] = {}

    def statements(self, statements: list[Statement]) -> Script:
        """An entry point. What is paused beneath it neither causes its events nor holds them."""

        def write(out: Writer) -> None:
            body = out.output.helper("body", "depth")
            Body(body).block(statements)
            out.line("cause: int = Game.cause", "holding: int = Game.holding")
            out.line("Game.cause = 0", "Game.holding = 0")
            out.line(f"{body.name}(0)", "refresh_if_automatic(0)")
            out.line("Game.cause = cause", "Game.holding = holding")

        return self._compiled(write)

    def expression(self, expression: Expression) -> Script:
        """A function that returns the value, or pushes the group."""

        def write(out: Writer) -> None:
            if expression.type.is_plural:
                groups.push(out, expression)
            else:
                out.line(f"return {expressions.value(out, expression)}")

        return self._compiled(write)

    def _compiled(self, write: Callable[[Writer], None]) -> Script:
        output = Output(self.plan, _PREFIX)
        main = output.helper("main")
        write(main)
        text = output.text()
        # Every play of a file has the same set-up, and many have the same expectations.
        if text not in self._known:
            prefix = f"step{len(self._known)}_"
            name = main.name.replace(_PREFIX, prefix)
            self.unit.add(text.replace(_PREFIX, prefix), "play")
            program = self.unit.link([name], self._linked, self._pausing)
            self._known[text] = Script(name, compile(python_source(program), "<play>", "exec"))
        return self._known[text]
