"""The tree that core is read into, and that the passes and back ends share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field


class CoreError(Exception):
    """Core that breaks the rules of the subset: a fault in Cardwright, never in a game."""


@dataclass(slots=True)
class Const:
    value: int


@dataclass(slots=True)
class Local:
    name: str


@dataclass(slots=True)
class Load:
    address: int
    index: "Expression"


@dataclass(slots=True)
class Binary:
    operator: str
    left: "Expression"
    right: "Expression"


@dataclass(slots=True)
class Logic:
    """A short-circuit `and` or `or`. Every operand is 0 or 1."""

    operator: str
    operands: list["Expression"]


@dataclass(slots=True)
class Choice:
    condition: "Expression"
    chosen: "Expression"
    otherwise: "Expression"


@dataclass(slots=True)
class Call:
    """A call of a function or, with an index, of one member of a dispatch table."""

    name: str
    arguments: list["Expression"]
    index: "Expression | None" = None


Expression = Const | Local | Load | Binary | Logic | Choice | Call

COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "below"})


@dataclass(slots=True)
class Assign:
    """With no name, the value is dropped."""

    name: str | None
    value: Expression


@dataclass(slots=True)
class Store:
    address: int
    index: Expression
    value: Expression


@dataclass(slots=True)
class If:
    condition: Expression
    body: list["Statement"]
    otherwise: list["Statement"] = field(default_factory=list)


@dataclass(slots=True)
class While:
    condition: Expression
    body: list["Statement"]


@dataclass(slots=True)
class Jump:
    """`break`, `continue`, `trap`, or `suspend`, which goes to the function's epilogue."""

    kind: str


@dataclass(slots=True)
class Return:
    value: Expression


@dataclass(slots=True)
class Bulk:
    """`copy_words` or `clear_words`."""

    operation: str
    arguments: list[Expression]


Statement = Assign | Store | If | While | Jump | Return | Bulk


@dataclass(slots=True)
class Function:
    """Every function returns an integer; one declared `-> None` returns 0."""

    name: str
    parameters: list[str]
    body: list[Statement]
    marks: frozenset[str]
    #: For each annotated local, what it holds: "entity", "stamp", "serial" or "number".
    sorts: dict[str, str]
    callees: list[str]
    size: int
    epilogue: list[Statement] = field(default_factory=list)


@dataclass
class Program:
    functions: dict[str, Function]
    tables: dict[str, list[str]]
    pausing: set[str]


def wrap(value: int) -> int:
    """The signed 32-bit integer with the same low bits."""
    return ((value + 0x80000000) & 0xFFFFFFFF) - 0x80000000


def parts(expression: Expression) -> Iterator[Expression]:
    """The expression and everything inside it."""
    pending = [expression]
    while pending:
        part = pending.pop()
        yield part
        match part:
            case Load():
                pending.append(part.index)
            case Binary():
                pending += (part.left, part.right)
            case Logic():
                pending += part.operands
            case Choice():
                pending += (part.condition, part.chosen, part.otherwise)
            case Call():
                pending += part.arguments
                if part.index is not None:
                    pending.append(part.index)


def every_statement(block: list[Statement]) -> Iterator[Statement]:
    """The statements of a block, and all those inside them."""
    pending = list(block)
    while pending:
        statement = pending.pop()
        yield statement
        if isinstance(statement, If):
            pending += (*statement.body, *statement.otherwise)
        elif isinstance(statement, While):
            pending += statement.body


def callers_of(program: Program, names: Iterable[str], short_of: str = "") -> set[str]:
    """These, and the functions and tables that can reach them, short of those with a mark."""
    callers: dict[str, list[str]] = defaultdict(list)
    for name, members in program.tables.items():
        for member in members:
            callers[member].append(name)
    for name, function in program.functions.items():
        for callee in function.callees if short_of not in function.marks else ():
            callers[callee].append(name)
    found = set(names)
    pending = list(found)
    while pending:
        further = set(callers[pending.pop()]) - found
        found |= further
        pending += further
    return found


def operands_of(statement: Statement) -> list[Expression]:
    """The expressions that a statement evaluates itself, leaving out nested statements."""
    match statement:
        case Assign() | Return():
            return [statement.value]
        case Store():
            return [statement.index, statement.value]
        case If() | While():
            return [statement.condition]
        case Bulk():
            return statement.arguments
        case Jump():
            return []
