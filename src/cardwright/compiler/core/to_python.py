"""The reference back end: core as Python source, over a memory `_M` of 32-bit words."""

from collections.abc import Iterator

from cardwright.compiler.core.tree import (
    COMPARISONS,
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

#: What the emitted code needs besides `_M` and the exception class `_Trap`.
PRELUDE = """\
class _Suspend(Exception):
    pass

def _quotient(left, right):
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)

def copy_words(destination, origin, count):
    _M[destination:destination + count] = _M[origin:origin + count]

def clear_words(destination, count):
    _M[destination:destination + count] = memoryview(bytes(4 * count)).cast("i")

def store_half(half, value):
    kept, shift = _M[half >> 1], 16 * (half & 1)
    changed = kept ^ ((kept >> shift ^ value) & 0xFFFF) << shift
    _M[half >> 1] = (changed + 0x80000000 & 0xFFFFFFFF) - 0x80000000

"""

_JUMPS = {
    "break": "break",
    "continue": "continue",
    "trap": "raise _Trap",
    "suspend": "raise _Suspend",
}
# These may leave the 32-bit range, but their low bits depend only on their operands' low bits.
_OVERFLOWING = {"+", "-", "*", "<<", "shift_down", "multiply_high", "unsigned_remainder"}


def python_source(program: Program) -> str:
    lines = [line for function in program.functions.values() for line in _function(function)]
    lines += [f"{name} = [{', '.join(members)}]" for name, members in program.tables.items()]
    return "\n".join(lines) + "\n"


def _function(function: Function) -> Iterator[str]:
    yield f"def {function.name}({', '.join(function.parameters)}):"
    if function.epilogue:
        yield " try:"
        yield from _block(function.body, "  ")
        yield " except _Suspend:"
        yield from _block(function.epilogue, "  ")
    else:
        yield from _block(function.body, " ")
    yield " return 0\n"


def _block(statements: list[Statement], indent: str) -> Iterator[str]:
    if not statements:
        yield f"{indent}pass"
    for statement in statements:
        match statement:
            case Assign(name, value):
                yield f"{indent}{name} = {_value(value)}" if name else indent + _value(value)
            case Store(address, index, value):
                yield f"{indent}{_word(address, index)} = {_value(value)}"
            case If(condition, body, otherwise):
                yield f"{indent}if {_value(condition)}:"
                yield from _block(body, indent + " ")
                if otherwise:
                    yield f"{indent}else:"
                    yield from _block(otherwise, indent + " ")
            case While(condition, body):
                yield f"{indent}while {_value(condition)}:"
                yield from _block(body, indent + " ")
            case Jump(kind):
                yield indent + _JUMPS[kind]
            case Return(value):
                yield f"{indent}return {_value(value)}"
            case Bulk(operation, arguments):
                yield f"{indent}{operation}({', '.join(map(_value, arguments))})"


def _word(address: int, index: Expression) -> str:
    if isinstance(index, Const):
        return f"_M[{address + index.value}]"
    return f"_M[{address} + {_low_bits(index)}]"


def _value(expression: Expression) -> str:
    match expression:
        case Local(name):
            return name
        case Const(value):
            return str(value)
        case Load(address, index):
            return _word(address, index)
        case Binary(operator) if operator in _OVERFLOWING:
            return f"(({_low_bits(expression)} + 0x80000000 & 0xFFFFFFFF) - 0x80000000)"
        case Binary("below", left, right):
            return f"({_unsigned(left)} < {_unsigned(right)})"
        case Binary("quotient", left, right):
            return f"_quotient({_value(left)}, {_value(right)})"
        case Binary(">>", left, right):
            return f"({_value(left)} >> {_bit_count(right)})"
        case Binary(operator, left, right):
            assert operator in COMPARISONS or operator in "&|^"
            return f"({_value(left)} {operator} {_value(right)})"
        case Logic(operator, operands):
            return f"({f' {operator} '.join(map(_value, operands))})"
        case Choice(condition, chosen, otherwise):
            return f"({_value(chosen)} if {_value(condition)} else {_value(otherwise)})"
        case Call(name, arguments, index):
            callee = name if index is None else f"{name}[{_value(index)}]"
            return f"{callee}({', '.join(map(_value, arguments))})"


def _low_bits(expression: Expression) -> str:
    """Right in its low 32 bits only, which saves wrapping every step of a long sum."""
    match expression:
        case Binary("+" | "-" | "*" as operator, left, right):
            return f"({_low_bits(left)} {operator} {_low_bits(right)})"
        case Binary("<<", left, right):
            return f"({_low_bits(left)} << {_bit_count(right)})"
        case Binary("shift_down", left, right):
            return f"({_unsigned(left)} >> {_bit_count(right)})"
        case Binary("multiply_high", left, right):
            return f"({_unsigned(left)} * {_unsigned(right)} >> 32)"
        case Binary("unsigned_remainder", left, right):
            return f"({_unsigned(left)} % {_unsigned(right)})"
    return _value(expression)


def _unsigned(expression: Expression) -> str:
    return f"({_low_bits(expression)} & 0xFFFFFFFF)"


def _bit_count(expression: Expression) -> str:
    return f"({_low_bits(expression)} & 31)"
