"""Finds the locals, parameters and statements that make no difference."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from cardwright.compiler.core.folding import ZERO, has_calls
from cardwright.compiler.core.tree import (
    Assign,
    Binary,
    Call,
    Choice,
    Expression,
    Function,
    If,
    Load,
    Local,
    Logic,
    Program,
    Statement,
    While,
    every_statement,
    operands_of,
    parts,
)

#: Whether working a value out changes nothing.
Purity = Callable[[Expression], bool]
#: A function, and one of its locals.
Name = tuple[str, str]


def tidied(function: Function, body: list[Statement], is_pure: Purity) -> Function:
    """The function with this body, less what has no effect."""
    while (tidier := _without_waste(body, _needed(body, is_pure), is_pure)) != body:
        body = tidier
    nodes = [
        part
        for statement in every_statement(body)
        for whole in operands_of(statement)
        for part in parts(whole)
    ]
    callees = [it.name for it in nodes if isinstance(it, Call)]
    return replace(function, body=body, callees=callees, size=len(nodes))


def _needed(body: list[Statement], is_pure: Purity) -> set[str]:
    """The locals whose values matter to more than other needless locals."""
    sources: dict[str | None, set[str]] = {None: set()}
    for statement in every_statement(body):
        only_feeds = isinstance(statement, Assign) and is_pure(statement.value)
        if isinstance(statement, Assign) and only_feeds and not statement.name:
            continue
        fed = statement.name if isinstance(statement, Assign) and only_feeds else None
        sources.setdefault(fed, set()).update(_locals_in(operands_of(statement)))
    needed, pending = set[str](), list(sources[None])
    while pending:
        if (name := pending.pop()) not in needed:
            needed.add(name)
            pending += sources.get(name, ())
    return needed


def _without_waste(
    statements: list[Statement], needed: set[str], is_pure: Purity
) -> list[Statement]:
    result: list[Statement] = []
    for statement in statements:
        match statement:
            case Assign(name, value) if name not in needed:
                if not is_pure(value):
                    result.append(Assign(None, value))
            case If(condition, body, otherwise):
                body = _without_waste(body, needed, is_pure)
                otherwise = _without_waste(otherwise, needed, is_pure)
                if body or otherwise or not is_pure(condition):
                    result.append(If(condition, body, otherwise))
            case While(condition, body):
                result.append(While(condition, _without_waste(body, needed, is_pure)))
            case _:
                result.append(statement)
    return result


def _locals_in(values: Iterable[Expression]) -> Iterator[str]:
    return (it.name for value in values for it in parts(value) if isinstance(it, Local))


def parameters_read(program: Program) -> dict[str, set[str]]:
    """For each function, the names that it reads, other than to pass them to be ignored."""
    sources: dict[Name | None, list[Name]] = {None: []}

    def note(value: Expression, owner: str, feeding: Name | None) -> None:
        match value:
            case Local(name):
                sources.setdefault(feeding, []).append((owner, name))
            case Call(name, arguments, None) if name in program.functions:
                names = program.functions[name].parameters
                for parameter, argument in zip(names, arguments, strict=True):
                    note(argument, owner, None if has_calls(argument) else (name, parameter))
            case Call(_, arguments, index):
                for inner in (*arguments, index or ZERO):
                    note(inner, owner, None)
            case Load(_, index):
                note(index, owner, feeding)
            case Binary(_, left, right):
                note(left, owner, feeding)
                note(right, owner, feeding)
            case Logic(_, operands):
                for operand in operands:
                    note(operand, owner, feeding)
            case Choice(condition, chosen, otherwise):
                for inner in (condition, chosen, otherwise):
                    note(inner, owner, feeding)

    for owner, function in program.functions.items():
        for statement in every_statement(function.body):
            feeding = None
            if isinstance(statement, Assign) and statement.name and not has_calls(statement.value):
                feeding = (owner, statement.name)
            for value in operands_of(statement):
                note(value, owner, feeding)
    read: dict[str, set[str]] = {name: set() for name in program.functions}
    pending = sources[None]
    while pending:
        owner, name = pending.pop()
        if name not in read[owner]:
            read[owner].add(name)
            pending += sources.get((owner, name), ())
    return read
