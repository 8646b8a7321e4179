"""Keeps a secret name in the state, with the seats that know it.

A sample for any other seat loses the value. At its next use, the statements that gave it are run
again as a *pretence*: with choices made at random, and with nothing done.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from cardwright.compiler.lowering.secrets import (
    Secrets,
    bound_by,
    is_random,
    outlasts_a_decision,
    published_by,
    statements_in,
)
from cardwright.language import statement_nodes as nodes
from cardwright.language.expression_nodes import (
    Expression,
    KindValue,
    Literal,
    Operation,
    RandomNumber,
    SettingValue,
    Taken,
    Variable,
    free_variables,
)
from cardwright.language.model import Stream, Type, Verb

if TYPE_CHECKING:
    from cardwright.compiler.lowering.statements import Body

_ZERO = Literal(Type.NUMBER, 0)
_CONSTANTS = (Literal, SettingValue, KindValue)
_CHOICES = (nodes.ChooseMembers, nodes.ChooseNumber, nodes.ChooseBranch)


class SecretNames:
    """Those of one body."""

    def __init__(self, body: Body) -> None:
        self.body, self.out = body, body.out
        self.secrets = Secrets(self.out.plan.catalogue, self.out.plan.secret_verbs)
        #: For each name that is kept, the local that has its row.
        self.rows: dict[Variable, str] = {}
        #: Where a name started as a constant, a pretence starts from that too.
        self.first_values: dict[Variable, Expression] = {}
        #: What to go back to as blocks end: a name, its words, and its row if it had one.
        self.earlier: list[tuple[Variable, list[str], str | None]] = []

    def before(self, statement: nodes.Statement) -> None:
        if isinstance(statement, nodes.Let) and isinstance(statement.value, _CONSTANTS):
            self.first_values[statement.variable] = statement.value
        if isinstance(statement, nodes.ForEach):
            self.secrets.note(statement.member, statement.group)
        if self.secrets.unknown:
            names = published_by(statement)
            rows = (row for name, row in self.rows.items() if name in names)
            self.out.line(*(f"secret_knowers[{row}] = EVERY_SEAT" for row in rows))
            self.secrets.unknown -= names - self.rows.keys()

    def after(self, block: list[nodes.Statement], position: int) -> None:
        origin, previous = [block[position]], block[position - 1]
        if position and isinstance(previous, nodes.ChooseMembers) and previous.is_single:
            origin.insert(0, previous)
            self.out.line(f"Game.list_top = {self.out.names[previous.into][0]}")
        for name in self.secrets.learn(block[position]):
            is_local = name.pin is None and name.slot is None and not name.type.is_plural
            rest = block[position + 1 :]
            if name not in map(bound_by, block):
                # It is an outer block's, which may use it later.
                rest = [*rest, nodes.Let(previous.span, name, name)]
            if is_local and outlasts_a_decision(name, rest):
                self.keep(name, origin)

    def leave_block(self, kept_before: int) -> None:
        while len(self.earlier) > kept_before:
            name, self.out.names[name], row = self.earlier.pop()
            del self.rows[name]
            self.rows |= {name: row} if row else {}

    def assignment(self, name: Variable, word: str) -> str:
        row = self.rows.get(name)
        return f"set_secret({row}, {word})" if row else f"{self.out.words_of(name)[0]} = {word}"

    def keep(self, name: Variable, origin: list[nodes.Statement]) -> None:
        out, within = self.out, [it for each in origin for it in statements_in(each)]
        knowers = "1 << Game.last_to_answer" if _is_chosen(within) else "0"
        row = out.local(
            "secret", f"keep_secret({out.words_of(name)[0]}, {name.type.is_reference}, {knowers})"
        )
        bound = {name, *map(bound_by, within)}
        read = dict.fromkeys(it for each in origin for it in free_variables(each))
        inputs = [it for it in read if it not in bound and it.pin is None]
        pretence = out.output.helper("pretence", *inputs, "depth")
        start = [nodes.Let(origin[0].span, name, self.first_values.get(name, _ZERO))]
        self.body.pretend(pretence, [*start, *origin, nodes.Stop(origin[0].span, name)])
        recall = out.output.helper("recall", "secret", *inputs)
        with recall.block("if secret_lost[secret]"):
            words = [word for it in inputs for word in recall.words_of(it)]
            recall.line(f"set_secret(secret, {pretence.name}({', '.join([*words, '0'])}))")
        recall.line("return secret_value[secret]")

        words = [row, *(word for it in inputs for word in out.words_of(it))]
        value = f"{recall.name}({', '.join(words)})"
        out.cleanups.append(f"Game.secret_top = {row}")
        if name not in map(bound_by, within):
            out.cleanups.append(self.assignment(name, value))
        self.earlier.append((name, out.names[name], self.rows.get(name)))
        self.rows[name], out.names[name] = row, [value]


def _is_chosen(statements: list[nodes.Statement]) -> bool:
    """Whether they make a choice and leave nothing to chance, so the chooser knows the result."""
    verbs: list[Verb] = []
    for statement in statements:
        if isinstance(statement, nodes.Perform) and statement.into and statement.verb not in verbs:
            verbs.append(statement.verb)
            statements += (it for each in statement.verb.body for it in statements_in(each))
    parts = (part for statement in statements for part in statement.descendants())
    return any(isinstance(it, _CHOICES) for it in statements) and not any(map(is_random, parts))


def pretended(statements: list[nodes.Statement], chance: Stream) -> list[nodes.Statement]:
    return [kept for statement in statements for kept in _pretended(statement, chance)]


def _pretended(statement: nodes.Statement, chance: Stream) -> list[nodes.Statement]:
    span = statement.span
    value: Expression = _ZERO
    match statement:
        case nodes.Let() | nodes.Stop() | nodes.StopRepeating():
            return [statement]
        case nodes.SetVariable() if statement.variable.slot is None:
            return [statement]
        case nodes.Perform(into=Variable()):
            return [statement]
        case nodes.ForEach() | nodes.Repeat():
            return [replace(statement, body=pretended(statement.body, chance))]
        case nodes.If():
            branches = [replace(it, body=pretended(it.body, chance)) for it in statement.branches]
            return [nodes.If(span, branches)]
        case nodes.ChooseBranch():
            last = Literal(Type.NUMBER, len(statement.branches) - 1)
            roll = Variable(Type.NUMBER, "roll")
            branches = [
                nodes.Branch(
                    Operation(Type.TRUTH, "==", roll, Literal(Type.NUMBER, number)),
                    pretended(it.body, chance),
                )
                for number, it in enumerate(statement.branches)
            ]
            rolled = RandomNumber(Type.NUMBER, _ZERO, last, chance, span)
            return [nodes.Let(span, roll, rolled), nodes.If(span, branches)]
        case nodes.ChooseNumber():
            value = RandomNumber(Type.NUMBER, statement.lowest, statement.highest, chance, span)
        case nodes.ChooseMembers():
            terms = (statement.most, statement.group, chance, span)
            value = Taken(statement.into.type, "random", *terms)
    name = bound_by(statement)
    return [nodes.Let(span, name, value)] if name else []
