"""Reads one core function from Python's syntax tree, folding what is known at compile time."""

import ast
from collections.abc import Mapping

from cardwright.compiler.core.folding import ZERO, binary, has_calls, load, logic, negation
from cardwright.compiler.core.tree import (
    Assign,
    Binary,
    Bulk,
    Call,
    Choice,
    Const,
    CoreError,
    Expression,
    Function,
    If,
    Jump,
    Load,
    Local,
    Return,
    Statement,
    Store,
    While,
    parts,
    wrap,
)
from cardwright.kernel.core import Cell, Column, Fixed

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_INTRINSICS = {"below", "shift_down", "multiply_high", "unsigned_remainder", "quotient"}
_SORTS = {"Entity": "entity", "Stamp": "stamp", "Serial": "serial"}
_BULK = {"copy_words", "clear_words", "store_half"}


def read_function(definition: ast.FunctionDef, names: Mapping[str, object]) -> Function:
    return _Reader(definition, names).function()


class _Reader:
    def __init__(self, definition: ast.FunctionDef, names: Mapping[str, object]) -> None:
        self.definition = definition
        self.names = names
        self.locals: set[str] = set()
        self.sorts: dict[str, str] = {}
        self.callees: list[str] = []
        self.size = 0

    def function(self) -> Function:
        definition = self.definition
        for parameter in definition.args.args:
            self.declare(parameter.arg, parameter.annotation)
        body = self.block(definition.body)
        marks = frozenset(ast.unparse(mark) for mark in definition.decorator_list)
        parameters = [parameter.arg for parameter in definition.args.args]
        return Function(
            definition.name, parameters, body, marks, self.sorts, self.callees, self.size
        )

    def refusal(self, node: ast.AST, why: str = "is not core") -> CoreError:
        return CoreError(f"in {self.definition.name}: `{ast.unparse(node)}` {why}")

    def declare(self, name: str, annotation: ast.expr | None) -> None:
        if name in self.names:
            raise CoreError(f"in {self.definition.name}: the local `{name}` hides a global")
        self.locals.add(name)
        if isinstance(annotation, ast.Name):
            self.sorts[name] = _SORTS.get(annotation.id, "number")

    def temporary(self, value: Expression, into: list[Statement]) -> Local:
        name = f"_t{len(self.locals)}"
        self.locals.add(name)
        self.sorts[name] = "number"
        into.append(Assign(name, value))
        return Local(name)

    def block(self, nodes: list[ast.stmt]) -> list[Statement]:
        statements: list[Statement] = []
        for node in nodes:
            self.statement(node, statements)
        return statements

    def statement(self, node: ast.stmt, into: list[Statement]) -> None:
        match node:
            case ast.Assign(targets=[target]):
                self.assign(target, self.expression(node.value), into)
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as assigned):
                value = self.expression(assigned)
                self.declare(name, node.annotation)
                into.append(Assign(name, value))
            case ast.AugAssign() if type(node.op) in _OPERATORS:
                current = self.expression(node.target)
                if has_calls(current):
                    raise self.refusal(node, "would make its call twice")
                value = binary(_OPERATORS[type(node.op)], current, self.expression(node.value))
                self.assign(node.target, value, into)
            case ast.If():
                condition = self.expression(node.test)
                if isinstance(condition, Const):
                    into += self.block(node.body if condition.value else node.orelse)
                else:
                    into.append(If(condition, self.block(node.body), self.block(node.orelse)))
            case ast.Expr(value=ast.Call(func=ast.Name(id="trap"))):
                into.append(Jump("trap"))
            case ast.Expr(value=ast.Call(func=ast.Name(id=name)) as call) if name in _BULK:
                into.append(Bulk(name, [self.expression(part) for part in call.args]))
            case ast.Expr(value=ast.Call()):
                into.append(Assign(None, self.expression(node.value)))
            case ast.Return():
                into.append(Return(self.expression(node.value) if node.value else ZERO))
            case ast.While(orelse=[]):
                into.append(While(self.expression(node.test), self.block(node.body)))
            case ast.For(
                target=ast.Name(id=name),
                iter=ast.Call(func=ast.Name(id="range"), args=bounds),
                orelse=[],
            ):
                self.count(node, name, [self.expression(bound) for bound in bounds], into)
            case ast.Break():
                into.append(Jump("break"))
            case ast.Continue():
                into.append(Jump("continue"))
            case ast.Pass() | ast.Expr(value=ast.Constant(value=str())):
                pass
            case _:
                raise self.refusal(node)

    def count(
        self, node: ast.For, name: str, bounds: list[Expression], into: list[Statement]
    ) -> None:
        start, stop = (ZERO, bounds[0]) if len(bounds) == 1 else bounds[:2]
        step = bounds[2] if len(bounds) == 3 else Const(1)
        if not isinstance(step, Const) or step.value <= 0:
            raise self.refusal(node.iter, "needs a constant, positive step")
        counter = self.temporary(start, into)
        if not isinstance(stop, Const):
            stop = self.temporary(stop, into)
        self.declare(name, ast.Name("int"))
        # The counter moves on first, so that `continue` needs no special care.
        advance = [Assign(name, counter), Assign(counter.name, Binary("+", counter, step))]
        into.append(While(Binary("<", counter, stop), [*advance, *self.block(node.body)]))

    def assign(self, target: ast.expr, value: Expression, into: list[Statement]) -> None:
        if isinstance(target, ast.Name):
            self.declare(target.id, None)
            into.append(Assign(target.id, value))
            return
        if isinstance(target, ast.Attribute) and isinstance(self.known(target), Fixed):
            into.append(Assign(None, value))
            return
        place = self.expression(target)
        if not isinstance(place, Load):
            raise self.refusal(target, "cannot be assigned to")
        # Python evaluates the value first and WebAssembly the index: leave them no choice.
        if not isinstance(place.index, Const | Local) and (
            has_calls(value) or has_calls(place.index)
        ):
            value = self.temporary(value, into)
        into.append(Store(place.address, place.index, value))

    def expression(self, node: ast.expr) -> Expression:
        self.size += 1
        match node:
            case ast.Name(id=name) if name in self.locals:
                return Local(name)
            case ast.Constant(value=int(value)):
                return Const(wrap(value))
            case ast.Subscript():
                return self.load(node)
            case ast.Name() | ast.Attribute():
                known = self.known(node)
                if isinstance(known, Cell):
                    return Load(known.address, ZERO)
                if isinstance(known, int):
                    return Const(wrap(known))
            case ast.Call(keywords=[]):
                return self.call(node)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                symbol = _OPERATORS[type(node.op)]
                return binary(symbol, self.expression(node.left), self.expression(node.right))
            case ast.Compare(ops=[comparison], comparators=[right]) if (
                type(comparison) in _OPERATORS
            ):
                symbol = _OPERATORS[type(comparison)]
                return binary(symbol, self.expression(node.left), self.expression(right))
            case ast.BoolOp():
                symbol = "or" if isinstance(node.op, ast.Or) else "and"
                return logic(symbol, map(self.expression, node.values))
            case ast.UnaryOp(op=ast.Not()):
                return negation(self.expression(node.operand))
            case ast.UnaryOp(op=ast.USub()):
                return binary("-", ZERO, self.expression(node.operand))
            case ast.UnaryOp(op=ast.Invert()):
                return binary("^", self.expression(node.operand), Const(-1))
            case ast.IfExp():
                condition = self.expression(node.test)
                if isinstance(condition, Const):
                    return self.expression(node.body if condition.value else node.orelse)
                return Choice(condition, self.expression(node.body), self.expression(node.orelse))
        raise self.refusal(node)

    def known(self, node: ast.expr) -> object:
        if isinstance(node, ast.Attribute):
            return getattr(self.known(node.value), node.attr)
        if isinstance(node, ast.Name) and node.id in self.names:
            return self.names[node.id]
        raise self.refusal(node, "is not defined")

    def load(self, node: ast.Subscript) -> Load:
        column = self.known(node.value)
        if not isinstance(column, Column):
            raise self.refusal(node.value, "is not a column")
        return load(column.address, self.expression(node.slice))

    def call(self, node: ast.Call) -> Expression:
        arguments = [self.expression(argument) for argument in node.args]
        match node.func:
            case ast.Name(id="Entity" | "int"):
                return arguments[0]
            case ast.Name(id=name) if name in _INTRINSICS:
                return Binary(name, *arguments)
            case ast.Name(id=name):
                self.callees.append(name)
                return Call(name, arguments)
            case ast.Subscript(value=ast.Name(id=name), slice=index):
                self.callees.append(name)
                call = Call(name, arguments, self.expression(index))
                if any(isinstance(part, Call) and part is not call for part in parts(call)):
                    raise self.refusal(
                        node, "has a call inside it, which the executors order differently"
                    )
                return call
        raise self.refusal(node)
