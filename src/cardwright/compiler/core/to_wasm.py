"""The fast back end: core as WebAssembly. It inlines small functions, which Cranelift will not."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cardwright.compiler.core import wasm_code as wasm
from cardwright.compiler.core.inlining import FRUGAL, Policy, inlinable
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
)
from cardwright.compiler.core.wasm_format import I32, Body, assemble, unsigned
from cardwright.kernel.core import Memory

#: Up to this many words, plain loads and stores beat the call that `memory.copy` makes.
UNROLLED_WORDS = 48
#: A table with no more members is a jump to direct calls. A call through a table checks much.
LARGEST_SWITCH = 40


def wasm_module(
    program: Program,
    exports: Iterable[str],
    memory: Memory,
    growable: bool = False,
    policy: Policy = FRUGAL,
) -> bytes:
    linker = _Linker(program, inlinable(program, policy), policy.budget)
    exported = {name: linker.function_index(name) for name in exports}
    bodies: list[Body] = []
    # Emitting a body may ask for more functions; those that were always inlined are left out.
    while len(bodies) < len(linker.order):
        bodies.append(_Emitter(linker, program.functions[linker.order[len(bodies)]]).body())
    return assemble(bodies, linker.table, exported, memory.top, memory.initial, growable)


@dataclass
class _Linker:
    program: Program
    inlinable: set[str]
    budget: int
    order: list[str] = field(default_factory=list)
    indices: dict[str, int] = field(default_factory=dict)
    table: list[int] = field(default_factory=list)
    table_starts: dict[str, int] = field(default_factory=dict)

    def function_index(self, name: str) -> int:
        if name not in self.indices:
            self.indices[name] = len(self.order)
            self.order.append(name)
        return self.indices[name]

    def switch_index(self, call: Call) -> int:
        """A function of the table's name, which takes the member's number last."""
        given = [f"given{it}" for it in range(len(call.arguments))]
        body: list[Statement] = [Return(Call(call.name, [*map(Local, given)], Local("member")))]
        switch = Function(call.name, [*given, "member"], body, frozenset(), {}, [], 0)
        self.program.functions.setdefault(call.name, switch)
        return self.function_index(call.name)

    def table_start(self, name: str) -> int:
        if name not in self.table_starts:
            self.table_starts[name] = len(self.table)
            self.table += (self.function_index(it) if it else 0 for it in self.program.tables[name])
        return self.table_starts[name]


@dataclass
class _Frame:
    """One function's locals and jump targets; inlining stacks several in one body."""

    name: str
    slots: dict[str, int]
    targets: dict[str, int] = field(default_factory=dict)
    #: If its result is only tested, the outcome at which it goes to the target "tested".
    outcome: bool | None = None


class _Emitter(wasm.Code):
    def __init__(self, linker: _Linker, function: Function) -> None:
        super().__init__(len(function.parameters))
        self.linker = linker
        self.function = function
        self.frames: list[_Frame] = []
        self.budget = linker.budget

    def body(self) -> Body:
        parameters = len(self.function.parameters)
        self.expand(self.function, range(parameters))
        return Body(self.function.name, parameters, self.local_count - parameters, bytes(self.code))

    def slot(self, name: str) -> int:
        slots = self.frames[-1].slots
        if name not in slots:
            slots[name] = self.new_local()
        return slots[name]

    def expand(self, function: Function, parameters: Iterable[int]) -> None:
        """Emit a function's body as a block that leaves its result."""
        frame = _Frame(function.name, dict(zip(function.parameters, parameters, strict=True)))
        self.frames.append(frame)
        frame.targets["return"] = self.open(wasm.BLOCK, I32)
        if function.epilogue:
            frame.targets["suspend"] = self.open(wasm.BLOCK)
            self.block([*function.body, Return(Const(0))])
            self.close()
            self.block(function.epilogue)
        else:
            self.block(function.body)
        self.constant(0)
        self.close()
        self.frames.pop()

    def expand_tested(self, function: Function, outcome: bool, target: int) -> None:
        """Each `return` branches for the caller, so that no result is made and tested again."""
        slots = dict(zip(function.parameters, self.take_arguments(function), strict=True))
        targets = {"tested": target, "return": self.open(wasm.BLOCK)}
        self.frames.append(_Frame(function.name, slots, targets, outcome))
        ends = function.body and isinstance(function.body[-1], Return)
        self.block(function.body if ends else [*function.body, Return(Const(0))])
        self.frames.pop()
        self.close()

    def block(self, statements: list[Statement]) -> None:
        targets = self.frames[-1].targets
        for statement in statements:
            match statement:
                case Assign(name, value):
                    self.value(value)
                    self.emit(*((wasm.LOCAL_SET, self.slot(name)) if name else (wasm.DROP, None)))
                    # Saying that it never returns keeps its registers off the ordinary path.
                    if isinstance(value, Call) and self.never_returns(value.name):
                        self.emit(wasm.UNREACHABLE)
                case Store(address, index, value):
                    self.byte_offset(index)
                    self.value(value)
                    self.access(wasm.I32_STORE, address)
                case If(condition, body, otherwise):
                    done = self.open(wasm.BLOCK)
                    if otherwise:
                        self.jump_when(condition, False, self.open(wasm.BLOCK))
                        self.block(body)
                        self.branch(done)
                        self.close()
                        self.block(otherwise)
                    else:
                        self.jump_when(condition, False, done)
                        self.block(body)
                    self.close()
                case While(condition, body):
                    outer = dict(targets)
                    targets["break"] = self.open(wasm.BLOCK)
                    # Testing at the foot too saves a jump for each round, and foretells better.
                    self.jump_when(condition, False, targets["break"])
                    head = self.open(wasm.LOOP)
                    targets["continue"] = self.open(wasm.BLOCK)
                    self.block(body)
                    self.close()
                    self.jump_when(condition, True, head)
                    self.close()
                    self.close()
                    targets.update(outer)
                case Jump("trap"):
                    self.emit(wasm.UNREACHABLE)
                case Jump(kind):
                    self.branch(targets[kind])
                case Return(value):
                    if (outcome := self.frames[-1].outcome) is None:
                        self.value(value)
                    else:
                        self.jump_when(value, outcome, targets["tested"])
                    self.branch(targets["return"])
                case Bulk("store_half", [half, value]):
                    self.store_half(half, value)
                case Bulk():
                    self.bulk(statement)

    def jump_when(self, condition: Expression, outcome: bool, target: int) -> None:
        """Branch on a condition without working out its value first."""
        match condition:
            case Const(value):
                if bool(value) == outcome:
                    self.branch(target)
            case Logic(operator, operands) if (operator == "or") == outcome:
                for operand in operands:
                    self.jump_when(operand, outcome, target)
            case Logic(_, operands):
                decided = self.open(wasm.BLOCK)
                for operand in operands[:-1]:
                    self.jump_when(operand, not outcome, decided)
                self.jump_when(operands[-1], outcome, target)
                self.close()
            case Binary("==" | "!=" as operator, left, Const(0)):
                self.jump_when(left, outcome == (operator == "!="), target)
            case Choice(test, chosen, otherwise):
                done = self.open(wasm.BLOCK)
                self.jump_when(test, False, self.open(wasm.BLOCK))
                self.jump_when(chosen, outcome, target)
                self.branch(done)
                self.close()
                self.jump_when(otherwise, outcome, target)
                self.close()
            case Call(name, arguments, None) if self.can_be_tested_in_line(name):
                for argument in arguments:
                    self.value(argument)
                self.expand_tested(self.linker.program.functions[name], outcome, target)
            case _:
                self.value(condition)
                if not outcome:
                    self.emit(wasm.I32_EQZ)
                self.branch(target, wasm.BR_IF)

    def value(self, expression: Expression) -> None:
        match expression:
            case Local(name):
                self.emit(wasm.LOCAL_GET, self.slot(name))
            case Const(value):
                self.constant(value)
            case Load(address, index):
                self.byte_offset(index)
                self.access(wasm.I32_LOAD, address)
            case Binary("multiply_high", left, right):
                for factor in (left, right):
                    self.value(factor)
                    self.emit(wasm.I64_EXTEND_U)
                self.code += bytes(
                    [wasm.I64_MUL, wasm.I64_CONST, 32, wasm.I64_SHR_U, wasm.I32_WRAP]
                )
            case Binary(operator, left, right):
                self.value(left)
                self.value(right)
                self.emit(wasm.OPERATORS[operator])
            case Logic():
                self.value(Choice(expression, Const(1), Const(0)))
            case Choice(Binary() as condition, Const() | Local(), Const() | Local()):
                for operand in (expression.chosen, expression.otherwise, condition):
                    self.value(operand)
                self.emit(wasm.SELECT)
            case Choice(condition, chosen, otherwise):
                done = self.open(wasm.BLOCK, I32)
                self.jump_when(condition, False, self.open(wasm.BLOCK))
                self.value(chosen)
                self.branch(done)
                self.close()
                self.value(otherwise)
                self.close()
            case Call():
                self.call(expression)

    def call(self, call: Call) -> None:
        for argument in call.arguments:
            self.value(argument)
        if call.index is not None:
            self.call_member(call, call.index)
        elif self.worth_inlining(callee := self.linker.program.functions[call.name]):
            self.expand(callee, self.take_arguments(callee))
        else:
            self.emit(wasm.CALL, self.linker.function_index(call.name))

    def call_member(self, call: Call, index: Expression) -> None:
        if self.frames[-1].name == call.name:
            self.switch(call, index)
        elif len(self.linker.program.tables[call.name]) <= LARGEST_SWITCH:
            self.value(index)
            self.emit(wasm.CALL, self.linker.switch_index(call))
        else:
            self.value(Binary("+", index, Const(self.linker.table_start(call.name))))
            self.emit(wasm.CALL_INDIRECT, len(call.arguments))
            self.code.append(0)

    def switch(self, call: Call, index: Expression) -> None:
        """The body of a table's own function. A member with no name is out of reach."""
        members = self.linker.program.tables[call.name]
        arguments = [f"_given{self.local_count + it}" for it in range(len(call.arguments))]
        for name in reversed(arguments):
            self.emit(wasm.LOCAL_SET, self.slot(name))
        done = self.open(wasm.BLOCK, I32)
        cases = {name: self.open(wasm.BLOCK) for name in dict.fromkeys(["", *members])}
        self.value(index)
        self.branch_by_number([cases[it] for it in members], cases[""])
        for name in reversed(cases):
            self.close()
            if name:
                self.call(Call(name, [Local(it) for it in arguments]))
                self.branch(done)
        self.emit(wasm.UNREACHABLE)
        self.close()

    def never_returns(self, name: str) -> bool:
        match self.linker.program.functions.get(name):
            case Function(body=[*before, Jump("trap")]):
                return all(isinstance(it, Store) for it in before)
        return False

    def take_arguments(self, inlined: Function) -> list[int]:
        self.budget -= inlined.size + 1
        parameters = [self.new_local() for _ in inlined.parameters]
        for parameter in reversed(parameters):
            self.emit(wasm.LOCAL_SET, parameter)
        return parameters

    def can_be_tested_in_line(self, name: str) -> bool:
        callee = self.linker.program.functions[name]
        return not callee.epilogue and self.worth_inlining(callee)

    def worth_inlining(self, callee: Function) -> bool:
        return (
            callee.name in self.linker.inlinable
            and callee.size <= self.budget
            and len(self.frames) < 12
            and all(frame.name != callee.name for frame in self.frames)
        )

    def byte_offset(self, words: Expression) -> None:
        self.value(
            Const(4 * words.value) if isinstance(words, Const) else Binary("<<", words, Const(2))
        )

    def store_half(self, half: Expression, value: Expression) -> None:
        offset = 0
        match half:
            case Binary("+", start, Const(further)) if further > 0:
                half, offset = start, further
        self.value(Binary("<<", half, Const(1)))
        self.value(value)
        self.code += bytes([wasm.I32_STORE16, 1]) + unsigned(2 * offset)

    def bulk(self, statement: Bulk) -> None:
        *places, count = statement.arguments
        copying = statement.operation == "copy_words"
        for place in places:
            self.byte_offset(place)
        if isinstance(count, Const) and count.value <= UNROLLED_WORDS:
            self.copy_or_clear(count.value, copying)
            return
        if not copying:
            self.constant(0)
        self.byte_offset(count)
        self.code += wasm.MEMORY_COPY if copying else wasm.MEMORY_FILL
