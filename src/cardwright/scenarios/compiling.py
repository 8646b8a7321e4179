"""Compiles a play's steps, after which they need nothing of the checked rules and can be cached."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from cardwright.language.expression_nodes import Expression
from cardwright.scenarios.steps import Do, Pattern, Pin, Play, Step

if TYPE_CHECKING:
    from cardwright.compiler.scripts import ScriptCompiler


def compile_play(compiler: ScriptCompiler, play: Play) -> None:
    play.steps = compiled_steps(compiler, play.steps)
    play.pins = [Pin(it.name, it.type) for it in play.pins]
    play.links = compiler.links


def compiled_steps(compiler: ScriptCompiler, steps: list[Step]) -> list[Step]:
    def compiled(part: Any) -> Any:
        match part:
            case Do(statements=list(statements)):
                return Do(part.line, compiler.statements(statements))
            case Step() | Pattern():
                changes = {it.name: compiled(getattr(part, it.name)) for it in fields(part)}
                return replace(part, **changes)
            case Expression():
                return compiler.expression(part)
            case list() | tuple():
                return type(part)(map(compiled, part))
            case dict():
                return {key: compiled(value) for key, value in part.items()}
        return part

    return [compiled(step) for step in steps]
