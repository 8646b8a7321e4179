"""The arithmetic of the rules language, where core's own is not enough."""

from cardwright.kernel.core import quotient


def divide(left: int, right: int) -> int:
    """Rounds down. Dividing by 0 gives 0."""
    if right == 0:
        return 0
    if right == -1:
        return -left
    result = quotient(left, right)
    if result * right != left and left ^ right < 0:
        return result - 1
    return result


def modulo(left: int, right: int) -> int:
    return left - divide(left, right) * right


def smaller(left: int, right: int) -> int:
    return left if left < right else right


def larger(left: int, right: int) -> int:
    return left if left > right else right
