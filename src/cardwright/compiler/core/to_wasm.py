"""The fast back end: core as WebAssembly. It inlines small functions, which Cranelift will not."""

from collections.abc import Iterable
from dataclasses import dataclass, field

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
from cardwright.compiler.core.wasm_format import (
    END,
    I32,
    I32_CONST,
    Body,
    assemble,
    signed,
    unsigned,
)
from cardwright.kernel.core import Memory

#: Up to this many words, plain loads and stores beat the call that `memory.copy` makes.
UNROLLED_WORDS = 48
#: A table with no more members is a jump to direct calls. A call through a table checks much.
LARGEST_SWITCH = 40

UNREACHABLE, BLOCK, LOOP, BR, BR_IF = 0x00, 0x02, 0x03, 0x0C, 0x0D
CALL, CALL_INDIRECT, DROP, LOCAL_GET, LOCAL_SET = 0x10, 0x11, 0x1A, 0x20, 0x21
I32_LOAD, I64_LOAD, I32_STORE, I64_STORE, I32_EQZ = 0x28, 0x29, 0x36, 0x37, 0x45
I64_CONST, I64_MUL, I64_SHR_U, I32_WRAP, I64_EXTEND_U, NO_RESULT = (
    0x42,
    0x7E,
    0x88,
    0xA7,
    0xAD,
    0x40,
)
I32_STORE16, SELECT, BR_TABLE = 0x3B, 0x1B, 0x0E
MEMORY_COPY, MEMORY_FILL = b"\xfc\x0a\x00\x00", b"\xfc\x0b\x00"
OPERATORS = {
    "==": 0x46,
    "!=": 0x47,
    "<": 0x48,
    "below": 0x49,
    ">": 0x4A,
    "<=": 0x4C,
    ">=": 0x4E,
    "+": 0x6A,
    "-": 0x6B,
    "*": 0x6C,
    "quotient": 0x6D,
    "unsigned_remainder": 0x70,
    "&": 0x71,
    "|": 0x72,
    "^": 0x73,
    "<<": 0x74,
    ">>": 0x75,
    "shift_down": 0x76,
}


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


class _Emitter:
    def __init__(self, linker: _Linker, function: Function) -> None:
        self.linker = linker
        self.function = function
        self.code = bytearray()
        self.local_count = len(function.parameters)
        self.frames: list[_Frame] = []
        self.depth = 0
        self.budget = linker.budget

    def body(self) -> Body:
        parameters = len(self.function.parameters)
        self.expand(self.function, range(parameters))
        return Body(self.function.name, parameters, self.local_count - parameters, bytes(self.code))

    def emit(self, opcode: int, immediate: int | None = None) -> None:
        self.code.append(opcode)
        if immediate is not None:
            self.code += unsigned(immediate)

    def constant(self, value: int) -> None:
        self.code.append(I32_CONST)
        self.code += signed(value)

    def open(self, opcode: int, result: int = NO_RESULT) -> int:
        self.code += bytes([opcode, result])
        self.depth += 1
        return self.depth

    def close(self) -> None:
        self.code.append(END)
        self.depth -= 1

    def branch(self, target: int, opcode: int = BR) -> None:
        self.emit(opcode, self.depth - target)

    def new_local(self) -> int:
        self.local_count += 1
        return self.local_count - 1

    def slot(self, name: str) -> int:
        slots = self.frames[-1].slots
        if name not in slots:
            slots[name] = self.new_local()
        return slots[name]

    def expand(self, function: Function, parameters: Iterable[int]) -> None:
        """Emit a function's body as a block that leaves its result."""
        frame = _Frame(function.name, dict(zip(function.parameters, parameters, strict=True)))
        self.frames.append(frame)
        frame.targets["return"] = self.open(BLOCK, I32)
        if function.epilogue:
            frame.targets["suspend"] = self.open(BLOCK)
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
        targets = {"tested": target, "return": self.open(BLOCK)}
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
                    self.emit(*((LOCAL_SET, self.slot(name)) if name else (DROP, None)))
                    # Saying that it never returns keeps its registers off the ordinary path.
                    if isinstance(value, Call) and self.never_returns(value.name):
                        self.emit(UNREACHABLE)
                case Store(address, index, value):
                    self.byte_offset(index)
                    self.value(value)
                    self.access(I32_STORE, address)
                case If(condition, body, otherwise):
                    done = self.open(BLOCK)
                    if otherwise:
                        self.jump_when(condition, False, self.open(BLOCK))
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
                    targets["break"] = self.open(BLOCK)
                    # Testing at the foot too saves a jump for each round, and foretells better.
                    self.jump_when(condition, False, targets["break"])
                    head = self.open(LOOP)
                    targets["continue"] = self.open(BLOCK)
                    self.block(body)
                    self.close()
                    self.jump_when(condition, True, head)
                    self.close()
                    self.close()
                    targets.update(outer)
                case Jump("trap"):
                    self.emit(UNREACHABLE)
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
                decided = self.open(BLOCK)
                for operand in operands[:-1]:
                    self.jump_when(operand, not outcome, decided)
                self.jump_when(operands[-1], outcome, target)
                self.close()
            case Binary("==" | "!=" as operator, left, Const(0)):
                self.jump_when(left, outcome == (operator == "!="), target)
            case Choice(test, chosen, otherwise):
                done = self.open(BLOCK)
                self.jump_when(test, False, self.open(BLOCK))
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
                    self.emit(I32_EQZ)
                self.branch(target, BR_IF)

    def value(self, expression: Expression) -> None:
        match expression:
            case Local(name):
                self.emit(LOCAL_GET, self.slot(name))
            case Const(value):
                self.constant(value)
            case Load(address, index):
                self.byte_offset(index)
                self.access(I32_LOAD, address)
            case Binary("multiply_high", left, right):
                for factor in (left, right):
                    self.value(factor)
                    self.emit(I64_EXTEND_U)
                self.code += bytes([I64_MUL, I64_CONST, 32, I64_SHR_U, I32_WRAP])
            case Binary(operator, left, right):
                self.value(left)
                self.value(right)
                self.emit(OPERATORS[operator])
            case Logic():
                self.value(Choice(expression, Const(1), Const(0)))
            case Choice(Binary() as condition, Const() | Local(), Const() | Local()):
                for operand in (expression.chosen, expression.otherwise, condition):
                    self.value(operand)
                self.emit(SELECT)
            case Choice(condition, chosen, otherwise):
                done = self.open(BLOCK, I32)
                self.jump_when(condition, False, self.open(BLOCK))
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
        if call.index is not None and self.frames[-1].name == call.name:
            self.switch(call, call.index)
            return
        if call.index is not None and len(self.linker.program.tables[call.name]) <= LARGEST_SWITCH:
            self.value(call.index)
            self.emit(CALL, self.linker.switch_index(call))
            return
        if call.index is not None:
            self.value(Binary("+", call.index, Const(self.linker.table_start(call.name))))
            self.emit(CALL_INDIRECT, len(call.arguments))
            self.code.append(0)
            return
        callee = self.linker.program.functions[call.name]
        if not self.worth_inlining(callee):
            self.emit(CALL, self.linker.function_index(call.name))
            return
        self.expand(callee, self.take_arguments(callee))

    def switch(self, call: Call, index: Expression) -> None:
        members = self.linker.program.tables[call.name]
        arguments = [f"_given{self.local_count + it}" for it in range(len(call.arguments))]
        for name in reversed(arguments):
            self.emit(LOCAL_SET, self.slot(name))
        done = self.open(BLOCK, I32)
        cases = {name: self.open(BLOCK) for name in dict.fromkeys(["", *members])}
        self.value(index)
        self.emit(BR_TABLE, len(members))
        for name in (*members, ""):
            self.code += unsigned(self.depth - cases[name])
        for name in reversed(cases):
            self.close()
            if name:
                self.call(Call(name, [Local(it) for it in arguments]))
                self.branch(done)
        self.emit(UNREACHABLE)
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
            self.emit(LOCAL_SET, parameter)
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

    def access(self, opcode: int, address: int) -> None:
        self.code += bytes([opcode, 2]) + unsigned(4 * address)

    def store_half(self, half: Expression, value: Expression) -> None:
        offset = 0
        match half:
            case Binary("+", start, Const(further)) if further > 0:
                half, offset = start, further
        self.value(Binary("<<", half, Const(1)))
        self.value(value)
        self.code += bytes([I32_STORE16, 1]) + unsigned(2 * offset)

    def bulk(self, statement: Bulk) -> None:
        *places, count = statement.arguments
        copying = statement.operation == "copy_words"
        for place in places:
            self.byte_offset(place)
        if not isinstance(count, Const) or count.value > UNROLLED_WORDS:
            if not copying:
                self.constant(0)
            self.byte_offset(count)
            self.code += MEMORY_COPY if copying else MEMORY_FILL
            return
        slots = [self.new_local() for _ in places]
        for slot in reversed(slots):
            self.emit(LOCAL_SET, slot)
        for offset in range(0, count.value, 2):
            wide = offset + 1 < count.value
            for slot in slots:
                self.emit(LOCAL_GET, slot)
            if copying:
                self.access(I64_LOAD if wide else I32_LOAD, offset)
            else:
                self.emit(I64_CONST if wide else I32_CONST, 0)
            self.access(I64_STORE if wide else I32_STORE, offset)
