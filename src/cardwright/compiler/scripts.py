"""Compiles the steps of a play, one at a time, to add to a game that is running on CPython."""

import marshal
from collections.abc import Callable

from cardwright.compiler.core.to_python import python_source
from cardwright.compiler.core.unit import Unit
from cardwright.compiler.lowering import expressions, groups
from cardwright.compiler.lowering.game import kernel_sources
from cardwright.compiler.lowering.plan import Plan
from cardwright.compiler.lowering.statements import Body
from cardwright.compiler.lowering.writer import Output, Writer
from cardwright.compiler.products import Links, PythonProgram, Script
from cardwright.kernel.core import Cell, Column
from cardwright.language.expression_nodes import Expression
from cardwright.language.model import Catalogue, Type
from cardwright.language.statement_nodes import Statement

_PREFIX = "this_step_"


class ScriptCompiler:
    def __init__(self, catalogue: Catalogue, program: PythonProgram) -> None:
        self.plan = Plan(catalogue)
        self.plan.sites = list(program.manifest.sites)
        self.plan.labels = list(program.manifest.labels)
        self.unit = Unit(self.plan.sizes())
        # The kernel's functions are linked already; only its constants and columns are needed.
        for name in ("codes", "layout"):
            self.unit.add(kernel_sources()[name], f"kernel/{name}.py")
        named = self.unit.names | {
            f"Game.{it}": cell for it, cell in vars(self.unit.names["Game"]).items()
        }
        names = {name: it.address for name, it in named.items() if isinstance(it, Column | Cell)}
        names |= {name: it for name, it in named.items() if isinstance(it, int)}
        self.links = Links(self.plan.sites, self.plan.labels, names)
        self._linked = frozenset(program.functions)
        self._pausing = frozenset(program.pausing)
        self._known: dict[str, tuple[str, bytes]] = {}

    def statements(self, statements: list[Statement]) -> Script:
        """An entry point. What is paused beneath it neither causes its events nor holds them."""

        def write(out: Writer) -> None:
            body = out.output.helper("body", "depth")
            Body(body).block(statements)
            out.line("cause: Serial = Game.cause", "holding: int = Game.holding")
            out.line("Game.cause = 0", "Game.holding = 0")
            out.line(f"{body.name}(0)", "refresh_if_automatic(0)")
            out.line("Game.cause = cause", "Game.holding = holding")

        return Script(*self._compiled(write), Type.TRUTH)

    def expression(self, expression: Expression) -> Script:
        """A function that returns the value, or pushes the group."""

        def write(out: Writer) -> None:
            if expression.type.is_plural:
                groups.push(out, expression)
            else:
                out.line(f"return {expressions.value(out, expression)}")

        return Script(*self._compiled(write), expression.type)

    def _compiled(self, write: Callable[[Writer], None]) -> tuple[str, bytes]:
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
            self._known[text] = (
                name,
                marshal.dumps(compile(python_source(program), "<play>", "exec")),
            )
        return self._known[text]
