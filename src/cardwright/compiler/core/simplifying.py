"""Simplifies a whole program: constants are followed into the functions that they are given to,
and code that cannot run, or whose result nothing uses, is dropped."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from cardwright.compiler.core.folding import ZERO, binary, load, logic, negation
from cardwright.compiler.core.tree import (
    Assign,
    Binary,
    Bulk,
    Call,
    Choice,
    Const,
    Expression,
    Function,
    If,
    Jump,
    Load,
    Local,
    Logic,
    Program,
    Return,
    Statement,
    Store,
    While,
    every_statement,
    operands_of,
    parts,
)
from cardwright.compiler.core.waste import parameters_read, tidied

#: A function of at most this size gets a version for each set of constants that it is given.
VERSIONED_SIZE = 50
#: Constants can multiply along a chain of calls, so they are followed only until there is a version
#: for each function, and this many more.
_SPARE_VERSIONS = 1_000
#: One that is a single expression of at most this size takes the place of its calls.
SUBSTITUTED_SIZE = 60
#: Calls are followed no deeper, to spare Python's stack.
_DEEPEST = 40

Constants = tuple[int | None, ...]
Known = dict[str, Expression]
_NOT_ZERO = Local("not zero")


@dataclass
class _Version:
    function: Function
    #: Which of the original's parameters it takes.
    takes: list[bool]
    is_pure: bool = False
    #: What it gives, if that is always the same.
    result: Const | None = None


def simplified(program: Program, roots: Iterable[str]) -> Program:
    simplifier = _Simplifier(program)
    simplifier.whole(*roots)
    while simplifier.pending:
        original = simplifier.pending.pop()
        body = simplifier.block(original.body, {})[0]
        simplifier.result.functions[original.name] = tidied(original, body, simplifier.is_pure)
    return simplifier.result


class _Simplifier:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.result = Program({}, {}, set(program.pausing))
        self.versions: dict[tuple[str, Constants], _Version] = {}
        self.underway: set[str] = set()
        self.read_parameters = parameters_read(program)
        self.pure: set[str] = set()
        self.pending: list[Function] = []

    def whole(self, *names: str) -> None:
        """Keep functions under their own names, with all their parameters."""
        for name in names:
            if name not in self.result.functions:
                self.result.functions[name] = self.program.functions[name]
                self.pending.append(self.program.functions[name])

    def table(self, name: str) -> None:
        if name not in self.result.tables:
            self.result.tables[name] = self.program.tables[name]
            self.whole(*filter(None, self.program.tables[name]))

    def version(self, name: str, arguments: list[Expression]) -> _Version:
        original, read = self.program.functions[name], self.read_parameters[name]
        has_room = len(self.versions) < len(self.program.functions) + _SPARE_VERSIONS
        follows = has_room and original.size <= VERSIONED_SIZE and name not in self.underway
        constants = tuple(
            it.value if follows and parameter in read and isinstance(it, Const) else None
            for parameter, it in zip(original.parameters, arguments, strict=True)
        )
        if known := self.versions.get((name, constants)):
            return known
        pairs = list(zip(original.parameters, constants, strict=True))
        takes = [value is None and parameter in read for parameter, value in pairs]
        taken = [it for it, is_taken in zip(original.parameters, takes, strict=True) if is_taken]
        # No function that was read can have such a name.
        function = replace(original, name=f"{name}#{len(self.versions)}", parameters=taken)
        version = self.versions[name, constants] = _Version(function, takes)
        given: Known = {it: Const(value or 0) for it, value in pairs if it not in taken}
        was_underway = name in self.underway
        self.underway.add(name)
        start: list[Statement] = [Assign(it, value) for it, value in given.items()]
        body, falls_off = self.block([*start, *original.body], {})
        if not was_underway:
            self.underway.remove(name)
        version.function = function = tidied(function, body, self.is_pure)
        self.result.functions[function.name] = function
        statements = list(every_statement(function.body))
        version.is_pure = all(map(self.is_harmless, statements))
        if version.is_pure:
            self.pure.add(function.name)
        results = [it.value for it in statements if isinstance(it, Return)] + [ZERO] * falls_off
        if results and isinstance(results[0], Const) and all(it == results[0] for it in results):
            version.result = results[0]
        return version

    def is_pure(self, value: Expression) -> bool:
        return all(it.name in self.pure for it in parts(value) if isinstance(it, Call))

    def is_harmless(self, statement: Statement) -> bool:
        """Core's loops end or count their steps, so one that does nothing else can go."""
        if isinstance(statement, Store | Bulk) or statement == Jump("trap"):
            return False
        return all(map(self.is_pure, operands_of(statement)))

    def block(self, statements: list[Statement], known: Known) -> tuple[list[Statement], bool]:
        """The new statements, and whether their end can be reached. `known` is kept up to date."""
        result: list[Statement] = []
        for statement in statements:
            match statement:
                case Assign(name, value):
                    value = self.value(value, known)
                    result.append(Assign(name, value))
                    if name and isinstance(value, Const):
                        known[name] = value
                    elif name:
                        known.pop(name, None)
                case Store(address, index, value):
                    place = load(address, self.value(index, known))
                    result.append(Store(place.address, place.index, self.value(value, known)))
                case Bulk(operation, arguments):
                    result.append(Bulk(operation, [self.value(it, known) for it in arguments]))
                case If():
                    if not self.branch(statement, known, result):
                        return result, False
                case While(condition, body):
                    if self.value(condition, known) == ZERO:
                        continue
                    for it in every_statement(body):
                        if isinstance(it, Assign) and it.name:
                            known.pop(it.name, None)
                    condition = self.value(condition, known)
                    inside = known | _not_zero(condition, True)
                    result.append(While(condition, self.block(body, inside)[0]))
                    if isinstance(condition, Const) and Jump("break") not in every_statement(body):
                        return result, False
                case Return(value):
                    return [*result, Return(self.value(value, known))], False
                case Jump():
                    return [*result, statement], False
        return result, True

    def branch(self, statement: If, known: Known, into: list[Statement]) -> bool:
        condition = self.value(binary("!=", statement.condition, ZERO), known)
        if isinstance(condition, Const):
            taken, goes_on = self.block(
                statement.body if condition.value else statement.otherwise, known
            )
            into += taken
            return goes_on
        first, second = known | _not_zero(condition, True), known | _not_zero(condition, False)
        body, first_goes_on = self.block(statement.body, first)
        otherwise, second_goes_on = self.block(statement.otherwise, second)
        into.append(If(condition, body, otherwise))
        known.clear()
        if first_goes_on and second_goes_on:
            known.update((name, it) for name, it in first.items() if second.get(name) == it)
        else:
            known.update(first if first_goes_on else second)
        return first_goes_on or second_goes_on

    def value(self, expression: Expression, known: Known) -> Expression:
        match expression:
            case Local(name):
                return expression if known.get(name, _NOT_ZERO) is _NOT_ZERO else known[name]
            case Binary("==" | "!=" as test, Local(name), Const(0)) if known.get(name) is _NOT_ZERO:
                return Const(int(test == "!="))
            case Load(address, index):
                return load(address, self.value(index, known))
            case Binary("==", left, Const(0)):
                return negation(self.value(left, known))
            case Binary(symbol, left, right):
                return binary(symbol, self.value(left, known), self.value(right, known))
            case Logic(symbol, operands):
                whole = logic(symbol, (self.value(it, known) for it in operands))
                is_decided = isinstance(whole, Logic) and isinstance(whole.operands[-1], Const)
                if isinstance(whole, Logic) and is_decided and self.is_pure(whole):
                    return whole.operands[-1]
                return whole
            case Choice(condition, chosen, otherwise):
                condition = self.value(condition, known)
                if isinstance(condition, Const):
                    return self.value(chosen if condition.value else otherwise, known)
                chosen, otherwise = self.value(chosen, known), self.value(otherwise, known)
                if chosen == otherwise and self.is_pure(condition):
                    return chosen
                return Choice(condition, chosen, otherwise)
            case Call():
                return self.call(expression, known)
        return expression

    def call(self, call: Call, known: Known) -> Expression:
        arguments = [self.value(it, known) for it in call.arguments]
        if call.name in self.pure:
            return Call(call.name, arguments)
        if call.index is not None:
            index, members = self.value(call.index, known), self.program.tables[call.name]
            if not isinstance(index, Const):
                self.table(call.name)
                return Call(call.name, arguments, index)
            call = Call(members[index.value], arguments)
        if call.name in self.program.pausing or len(self.underway) > _DEEPEST:
            self.whole(call.name)
            return Call(call.name, arguments)
        version = self.version(call.name, arguments)
        pairs = list(zip(arguments, version.takes, strict=True))
        if not all(is_taken or self.is_pure(it) for it, is_taken in pairs):
            self.whole(call.name)
            return Call(call.name, arguments)
        taken = [it for it, is_taken in pairs if is_taken]
        if version.is_pure and version.result and all(map(self.is_pure, taken)):
            return version.result
        return self.substituted(version, taken) or Call(version.function.name, taken)

    def substituted(self, version: _Version, arguments: list[Expression]) -> Expression | None:
        function = version.function
        match function.body:
            case [Return(result)] if version.is_pure and function.size <= SUBSTITUTED_SIZE:
                given = dict(zip(function.parameters, arguments, strict=True))
                uses = [it.name for it in parts(result) if isinstance(it, Local)]
                if all(
                    isinstance(it, Local | Const) or (uses.count(name) < 2 and self.is_pure(it))
                    for name, it in given.items()
                ):
                    return self.value(result, given)
        return None


def _not_zero(condition: Expression, outcome: bool) -> Known:
    """The locals that cannot be 0 if a condition comes out so."""
    match condition:
        case Local(name) | Binary("!=", Local(name), Const(0)) if outcome:
            return {name: _NOT_ZERO}
        case Binary("==", Local(name), Const(0)) if not outcome:
            return {name: _NOT_ZERO}
        case Logic(symbol, operands) if (symbol == "and") == outcome:
            return {name: _NOT_ZERO for it in operands for name in _not_zero(it, outcome)}
    return {}
