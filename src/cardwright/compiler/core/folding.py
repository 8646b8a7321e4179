"""Builds expressions, working out at once whatever is known at compile time."""

import operator
from collections.abc import Callable, Iterable, Iterator

from cardwright.compiler.core.tree import (
    COMPARISONS,
    Binary,
    Call,
    Const,
    Expression,
    Load,
    Local,
    Logic,
    parts,
    wrap,
)

ZERO = Const(0)
_FOLDS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda value, bits: value << (bits & 31),
    ">>": lambda value, bits: value >> (bits & 31),
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "below": lambda left, right: left % 2**32 < right % 2**32,
}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def has_calls(value: Expression) -> bool:
    return any(isinstance(part, Call) for part in parts(value))


def binary(symbol: str, left: Expression, right: Expression) -> Expression:
    if isinstance(right, Const):
        if isinstance(left, Const) and symbol in _FOLDS:
            return Const(wrap(_FOLDS[symbol](left.value, right.value)))
        if right.value == 0:
            if symbol in ("+", "-", "|", "^", "<<", ">>") or (symbol == "!=" and _is_truth(left)):
                return left
            if symbol in ("&", "*") and not has_calls(left):
                return ZERO
    elif isinstance(left, Const):
        if left.value == 0 and symbol in ("&", "*", "<<", ">>") and not has_calls(right):
            return ZERO
        if symbol in ("+", "|", "&", "==", "!="):
            return binary(symbol, right, left)
    return Binary(symbol, left, right)


def _is_truth(value: Expression) -> bool:
    return isinstance(value, Logic) or (isinstance(value, Binary) and value.operator in COMPARISONS)


def negation(value: Expression) -> Expression:
    if isinstance(value, Binary) and value.operator in _OPPOSITES:
        return Binary(_OPPOSITES[value.operator], value.left, value.right)
    if isinstance(value, Logic):
        return logic("and" if value.operator == "or" else "or", map(negation, value.operands))
    return binary("==", value, ZERO)


def load(address: int, index: Expression) -> Load:
    match index:
        case Const(offset):
            return Load(address + offset, ZERO)
        case Binary("+", start, Const(offset)) if offset > 0:
            return Load(address + offset, start)
    return Load(address, index)


def logic(symbol: str, values: Iterable[Expression]) -> Expression:
    """Values after one that decides the result are never asked for."""
    deciding = symbol == "or"
    operands: list[Expression] = []
    for operand in _flattened(symbol, values):
        if operand in operands and not any(map(has_calls, operands)):
            continue
        if operands and (both := _one_mask(operands[-1], operand, "!=" if deciding else "==")):
            operands[-1] = both
        elif not isinstance(operand, Const):
            operands.append(operand)
        elif operand.value == deciding:
            if not any(map(has_calls, operands)):
                return operand
            operands.append(operand)
            break
    if len(operands) < 2:
        return operands[0] if operands else Const(int(not deciding))
    return Logic(symbol, operands)


def _flattened(symbol: str, values: Iterable[Expression]) -> Iterator[Expression]:
    for value in values:
        if isinstance(value, Logic) and value.operator == symbol:
            yield from value.operands
        else:
            yield binary("!=", value, ZERO)


def _one_mask(first: Expression, second: Expression, test: str) -> Expression | None:
    """Two tests of one word's bits as one: any of them set, or none of them."""
    match first, second:
        case (
            Binary(first_test, Binary("&", Load(_, Local()) as word, Const(some)), Const(0)),
            Binary(second_test, Binary("&", same_word, Const(more)), Const(0)),
        ) if first_test == second_test == test and word == same_word:
            return Binary(test, Binary("&", word, Const(some | more)), ZERO)
    return None
