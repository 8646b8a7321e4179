"""Lets a function stop at a decision and carry on later, from nothing but the state.

`pause()` flips the flag `Run.in_transit`. A function that finds it set after a call is unwinding:
it saves its live locals and the number of that call, and returns. A function that finds it set on
entry is rewinding: it takes its locals back and skips to that call. Each local is saved by its
type, so that the sweep and a sample know which is which.
"""

from collections import defaultdict
from collections.abc import Collection

from cardwright.compiler.core.tree import (
    Assign,
    Binary,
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
    Logic,
    Program,
    Return,
    Statement,
    While,
    callers_of,
    operands_of,
    parts,
)

PAUSE = "pause"
HELPERS = tuple(
    f"{verb}_{sort}"
    for verb in ("keep", "take")
    for sort in ("entity", "stamp", "serial", "number")
)

_RESUME = Local("_resume")
_RUNNING = Binary("==", _RESUME, Const(0))


def functions_that_pause(program: Program) -> list[Function]:
    """Notes them in the program's `pausing`, with the tables that they are in."""
    program.pausing = callers_of(program, program.pausing, "driver")
    return [program.functions[it] for it in (program.pausing - {PAUSE}) & program.functions.keys()]


def make_leavable(function: Function, pausing: Collection[str], transit_address: int) -> None:
    """Only unwind, and save nothing."""
    leave = If(Load(transit_address, Const(0)), [Return(Const(0))])

    def guarded(block: list[Statement], is_last: bool) -> list[Statement]:
        result: list[Statement] = []
        for statement in block:
            ends = is_last and statement is block[-1]
            match statement:
                case If(condition, body, otherwise):
                    result.append(If(condition, guarded(body, ends), guarded(otherwise, ends)))
                case While(condition, body):
                    result.append(While(condition, guarded(body, False)))
                case Assign(_, Call(name)) if name in pausing and not ends:
                    result += (statement, leave)
                case _:
                    result.append(statement)
        return result

    function.body = guarded(function.body, True)


def make_pausable(function: Function, pausing: Collection[str], transit_address: int) -> None:
    _Rewriter(function, pausing, Load(transit_address, Const(0))).rewrite()


def _reads(expressions: list[Expression]) -> set[str]:
    return {part.name for whole in expressions for part in parts(whole) if isinstance(part, Local)}


class _Rewriter:
    def __init__(self, function: Function, pausing: Collection[str], in_transit: Load) -> None:
        self.function = function
        self.pausing = pausing
        self.in_transit = in_transit
        self.saved: set[str] = set()
        #: For each call that may pause, by its id, the locals that are read after it.
        self.live_after: dict[int, set[str]] = defaultdict(set)
        self.passed: set[str] = set()
        self.calls = 0

    def rewrite(self) -> None:
        function = self.function
        self.live_before(function.body, set(), set(), set())
        body = self.block(function.body)
        if unknown := self.saved - function.sorts.keys():
            raise CoreError(f"in {function.name}: annotate {unknown}, which outlive a pause")
        frame = [
            (name, function.sorts.get(name, "number"))
            for name in [*sorted(self.saved), _RESUME.name]
        ]
        # Saved locals start at 0, so that a frame holds the same words on every executor.
        unset = sorted((self.saved | self.passed | {_RESUME.name}) - set(function.parameters))
        restore: list[Statement] = [
            Assign(name, Call(f"take_{kind}", [])) for name, kind in reversed(frame)
        ]
        function.body = [
            *(Assign(name, Const(0)) for name in unset),
            If(self.in_transit, restore),
            *body,
        ]
        function.epilogue = [
            Assign(None, Call(f"keep_{kind}", [Local(name)])) for name, kind in frame
        ]
        function.size += 6 * len(frame) + 8 * self.calls

    def pausing_call(self, statement: Statement) -> Call | None:
        if isinstance(statement, Assign | Return):
            value = statement.value
            if isinstance(value, Call) and value.name in self.pausing:
                return value
        return None

    def live_before(
        self, block: list[Statement], live: set[str], at_break: set[str], at_continue: set[str]
    ) -> set[str]:
        """Walk backwards, noting each local that is read after a call that may pause."""
        for statement in reversed(block):
            reads = _reads(operands_of(statement))
            match statement:
                case If():
                    live = self.live_before(
                        statement.body, live, at_break, at_continue
                    ) | self.live_before(statement.otherwise, live, at_break, at_continue)
                case While():
                    after, head = live, live | reads
                    while True:
                        live = head | self.live_before(statement.body, head, after, head)
                        if live == head:
                            break
                        head = live
                case Jump(kind):
                    live = {"break": at_break, "continue": at_continue}.get(kind, set())
                case Return():
                    live = set()
                case Assign(name=str(name)):
                    live = live - {name}
            if self.pausing_call(statement):
                self.saved |= live
                self.live_after[id(statement)] |= live
            live = live | reads
        return live

    def block(self, statements: list[Statement]) -> list[Statement]:
        """Guard all that a rewind must skip. A block is only entered if its call is inside it."""
        result: list[Statement] = []
        plain: list[Statement] = []
        previous: list[Statement] = []
        previous_last = 0
        for statement in statements:
            calls_before = self.calls
            preparation, rewritten = self.statement(statement)
            plain += preparation
            if self.calls == calls_before:
                plain += rewritten
                continue
            if previous:
                result.append(If(Binary("<=", _RESUME, Const(previous_last)), previous))
            if plain:
                result.append(If(_RUNNING, plain))
            plain, previous, previous_last = [], rewritten, self.calls
        return result + previous + plain

    def statement(self, statement: Statement) -> tuple[list[Statement], list[Statement]]:
        """What to run only when not rewinding, and the statement's new form."""
        call = self.pausing_call(statement)
        operands = operands_of(statement)
        for part in (part for whole in operands for part in parts(whole)):
            if isinstance(part, Call) and part.name in self.pausing and part is not call:
                raise CoreError(f"in {self.function.name}: `{part.name}` may pause; call it alone")
        if call:
            return self.call(statement, call)
        first = self.calls
        if isinstance(statement, If):
            body = self.block(statement.body)
            resumes_in_body = Binary("<=", _RESUME, Const(self.calls))
            otherwise = self.block(statement.otherwise)
            if self.calls > first:
                condition = Choice(_RUNNING, statement.condition, resumes_in_body)
                return [], [If(condition, body, otherwise)]
        elif isinstance(statement, While):
            body = self.block(statement.body)
            if self.calls > first:
                tests = [Binary("!=", side, Const(0)) for side in (_RESUME, statement.condition)]
                return [], [While(Logic("or", [*tests]), body)]
        return [], [statement]

    def call(self, statement: Statement, call: Call) -> tuple[list[Statement], list[Statement]]:
        self.calls += 1
        preparation: list[Statement] = []
        arguments: list[Expression] = []
        for position, argument in enumerate(call.arguments):
            if not isinstance(argument, Const | Local):
                preparation.append(Assign(f"_argument{position}", argument))
                argument = Local(f"_argument{position}")
            arguments.append(argument)
        self.passed |= _reads(arguments)
        index = None
        if call.index is not None:
            # The rewind must reach the same function, whatever has changed in between.
            preparation.append(Assign("_member", call.index))
            index = Local("_member")
            self.saved.add(index.name)
            self.function.sorts[index.name] = "number"
        # What is no longer needed is saved as 0: it might be a secret, or keep an entity alive.
        dead = sorted(self.saved - self.live_after[id(statement)] - {"_member"})
        suspend: list[Statement] = [
            *(Assign(name, Const(0)) for name in dead),
            Assign(_RESUME.name, Const(self.calls)),
            Jump("suspend"),
        ]
        rewritten: list[Statement] = [
            Assign(_RESUME.name, Const(0)),
            Assign("_result", Call(call.name, arguments, index)),
            If(self.in_transit, suspend),
        ]
        if isinstance(statement, Return):
            rewritten.append(Return(Local("_result")))
        elif isinstance(statement, Assign) and statement.name:
            rewritten.append(Assign(statement.name, Local("_result")))
        return preparation, rewritten
