"""Counts steps in a few large sums, each at least what the code that follows it can spend.

The count is then too high, and never too low. It suits a module whose failures are tried again.
"""

from collections.abc import Collection

from cardwright.compiler.core.tree import (
    Assign,
    Call,
    Const,
    Expression,
    If,
    Program,
    Statement,
    While,
    callers_of,
    every_statement,
    operands_of,
    parts,
)

SPEND = "spend"
#: A function that may spend more than this counts for itself, and not in each caller.
LARGEST_PASSED_UP = 2_000
#: Calls are followed no deeper, to spare Python's stack.
_DEEPEST = 60


def count_in_bulk(program: Program, renewers: Collection[str]) -> None:
    """The `renewers` start the count again, so nothing is counted ahead across a call of one."""
    counter = _Counter(program, callers_of(program, renewers))
    for name in list(program.functions):
        counter.cost_of(name)


def _spending(steps: int) -> list[Statement]:
    return [Assign(None, Call(SPEND, [Const(steps), Const(0)]))] if steps else []


class _Counter:
    def __init__(self, program: Program, renewing: Collection[str]) -> None:
        self.program = program
        self.renewing = renewing
        #: What a caller must count for each function or table. None while it is worked out.
        self.costs: dict[str, int | None] = {}
        #: Those that a caller could not wait for, as in a recursion.
        self.left_to_themselves: set[str] = set()
        self.depth = 0

    def cost_of(self, name: str) -> int:
        if name in self.program.tables:
            return max(map(self.cost_of, filter(None, self.program.tables[name])), default=0)
        if name not in self.costs and self.depth < _DEEPEST:
            self.costs[name] = None
            self.depth += 1
            function = self.program.functions[name]
            function.body, cost = self.block(function.body)
            is_left = name in self.left_to_themselves or name in self.renewing
            if is_left or cost > LARGEST_PASSED_UP:
                function.body, cost = [*_spending(cost), *function.body], 0
            self.costs[name] = cost
            self.depth -= 1
        if self.costs.get(name) is None:
            self.left_to_themselves.add(name)
        return self.costs.get(name) or 0

    def calls(self, values: list[Expression]) -> list[Call]:
        return [it for value in values for it in parts(value) if isinstance(it, Call)]

    def block(self, statements: list[Statement]) -> tuple[list[Statement], int]:
        """The new statements, and what must be counted before them."""
        result: list[Statement] = []
        cost = 0
        for statement in reversed(statements):
            match statement:
                case Assign(None, Call(name, [Const(steps), _], None)) if name == SPEND:
                    cost += steps
                    continue
            own = sum(self.cost_of(it.name) for it in self.calls(operands_of(statement)))
            if self.renews(statement):
                result += _spending(cost + own)
                cost = 0
            match statement:
                case If(condition, body, otherwise):
                    (body, first), (otherwise, second) = self.block(body), self.block(otherwise)
                    statement = If(condition, body, otherwise)
                    cost += max(first, second)
                case While(condition, body):
                    body, each_round = self.block(body)
                    statement = While(condition, [*_spending(each_round + own), *body])
            result.append(statement)
            cost += own
        return result[::-1], cost

    def renews(self, statement: Statement) -> bool:
        inside = every_statement([statement])
        return any(
            it.name in self.renewing for each in inside for it in self.calls(operands_of(each))
        )
