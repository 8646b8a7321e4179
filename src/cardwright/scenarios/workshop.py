"""A game as plays need it: checked, and compiled for CPython when a play is first run."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from cardwright.compiler.products import PythonProgram
from cardwright.compiler.scripts import ScriptCompiler
from cardwright.engine.loading import program_for_python
from cardwright.engine.python_executor import PythonMachine, starter
from cardwright.language.checker import check
from cardwright.language.diagnostics import InputError
from cardwright.language.packs import Bundle, gather


class Workshop:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.vocabulary = check(bundle)
        self.spare_machines: list[PythonMachine] = []

    @cached_property
    def program(self) -> PythonProgram:
        return program_for_python(self.bundle, lambda: self.vocabulary.catalogue)

    @cached_property
    def compiler(self) -> ScriptCompiler:
        return ScriptCompiler(self.vocabulary.catalogue, self.program)

    @cached_property
    def new_machine(self) -> Callable[[], PythonMachine]:
        return starter(self.program)


class Workshops:
    """Many files test one game, which is checked once."""

    def __init__(self) -> None:
        self._known: dict[Path, Workshop | InputError] = {}

    def at(self, root: Path) -> Workshop:
        key = root.resolve()
        if key not in self._known:
            try:
                self._known[key] = Workshop(gather(root))
            except InputError as error:
                self._known[key] = error
        found = self._known[key]
        if isinstance(found, Workshop):
            return found
        raise found
