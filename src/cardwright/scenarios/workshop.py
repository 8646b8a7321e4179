"""A game as plays need it. Each part is made when first asked for, which cached plays never do."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cardwright.compiler.products import PythonProgram
from cardwright.engine.loading import content_key, program_for_python
from cardwright.engine.python_executor import PythonMachine, starter
from cardwright.language.diagnostics import InputError
from cardwright.language.packs import Bundle, gather

if TYPE_CHECKING:
    from cardwright.compiler.scripts import ScriptCompiler
    from cardwright.language.vocabulary import Vocabulary
    from cardwright.scenarios.steps import Play


class Workshop:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.spare_machines: list[PythonMachine] = []

    @cached_property
    def key(self) -> str:
        """For whatever is cached that only fits this program."""
        return content_key(self.bundle)

    @cached_property
    def _checked(self) -> Vocabulary | InputError:
        from cardwright.language.checker import check

        try:
            return check(self.bundle)
        except InputError as error:
            return error

    @property
    def vocabulary(self) -> Vocabulary:
        """Raises an `InputError` if the rules are at fault."""
        if isinstance(self._checked, InputError):
            raise self._checked
        return self._checked

    @cached_property
    def program(self) -> PythonProgram:
        return program_for_python(self.bundle, lambda: self.vocabulary.catalogue, with_text=False)

    @cached_property
    def compiler(self) -> ScriptCompiler:
        from cardwright.compiler.scripts import ScriptCompiler

        return ScriptCompiler(self.vocabulary.catalogue, self.program)

    @cached_property
    def new_machine(self) -> Callable[[], PythonMachine]:
        return starter(self.program)

    def note_play(self, play: Play) -> None:
        """It is about to run. Only coverage takes notice of this, and of the next."""

    def note_cards(self, names: Iterable[str]) -> None:
        """A test of another format names these."""


class Workshops:
    """Many files test one game, which is read and checked once."""

    def __init__(self) -> None:
        self._known: dict[Path, Workshop] = {}

    def at(self, root: Path) -> Workshop:
        if root.resolve() not in self._known:
            self._known[root.resolve()] = self.open(root, gather(root))
        return self._known[root.resolve()]

    def open(self, root: Path, bundle: Bundle) -> Workshop:
        """A new one, for the game's text or a part of it."""
        return Workshop(bundle)
