"""From a game's text to something that runs. A cached game imports none of the compiler."""

from collections.abc import Callable
from functools import cache as remembered
from typing import Literal

from cardwright.compiler.products import CardList, PythonProgram, WasmProgram, toolchain_digest
from cardwright.engine import cache
from cardwright.engine.machine import Executable
from cardwright.engine.python_executor import python_executable, python_program
from cardwright.language.model import Catalogue
from cardwright.language.packs import Bundle

Executor = Literal["wasm", "python"]


def content_key(bundle: Bundle) -> str:
    sources = (*bundle.sources, *bundle.strategies)
    texts = (part for source in sources for part in (source.name, source.text))
    rest = (bundle.faults, len(bundle.sources), bundle.sheets, bundle.rows_left_out)
    return cache.key_for([toolchain_digest(), bundle.name, str(rest), *texts])


def _checked(bundle: Bundle) -> Catalogue:
    from cardwright.language.checker import check

    return check(bundle).catalogue


def card_list(bundle: Bundle) -> CardList:
    """It needs no module, which for a large catalogue takes far longer to compile."""

    def build() -> CardList:
        from cardwright.compiler.build import build_card_list

        return build_card_list(_checked(bundle))

    return cache.kept([content_key(bundle), "cards"], CardList, build)


def program_for_python(
    bundle: Bundle, catalogue: Callable[[], Catalogue], with_text: bool
) -> PythonProgram:
    """Plays read no card's text, and so are spared composing it after each edit."""

    def build() -> PythonProgram:
        from cardwright.compiler.build import build_python

        return build_python(catalogue(), with_text)

    return python_program(f"{content_key(bundle)} {with_text}", build)


def executable_for(bundle: Bundle, executor: Executor) -> Executable:
    if executor == "python":
        program = program_for_python(bundle, lambda: _checked(bundle), True)
        portable = remembered(lambda: executable_for(bundle, "wasm").portable())
        return python_executable(program, portable)
    if executor != "wasm":
        raise ValueError(f'the executor is "wasm" or "python", not {executor!r}')
    from cardwright.engine.wasm_executor import wasm_executable

    def build() -> WasmProgram:
        from cardwright.compiler.build import build_wasm

        return build_wasm(_checked(bundle))

    return wasm_executable(content_key(bundle), build)
