"""Keeps track of who knows each secret name, and keeps it in the state if it outlasts a decision.

A sample for any other seat loses the value. At its next use, the statements that gave it are run
again as a pretence.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cardwright.compiler.lowering.secrets import (
    Secrets,
    any_hidden_among,
    bound_by,
    changed_by,
    is_random,
    outlasts_a_decision,
    parts_within,
    published_by,
    statements_in,
    steering_of,
)
from cardwright.language import statement_nodes as nodes
from cardwright.language.expression_nodes import (
    Expression,
    FieldValue,
    Node,
    PileOf,
    Use,
    Variable,
    free_variables,
)
from cardwright.language.model import Type, Verb

if TYPE_CHECKING:
    from cardwright.compiler.lowering.statements import Body

_CHOICES = (nodes.ChooseMembers, nodes.ChooseNumber, nodes.ChooseBranch)
_NOBODY = "0"


@dataclass
class SecretNames:
    """Those of one body. Seats are core expressions for bit masks."""

    body: Body
    #: Where each secret name's seats are kept, and the row of each that is kept in the state.
    knowers: dict[Variable, str] = field(default_factory=dict)
    rows: dict[Variable, str] = field(default_factory=dict)
    #: For each statement that is being lowered, the seats that can tell which way it goes.
    followers: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.out = self.body.out
        self.secrets = Secrets(self.out.plan.catalogue, self.out.plan.secret_verbs)

    def before(self, block: list[nodes.Statement], position: int) -> None:
        out, statement = self.out, block[position]
        if self.knowers:
            self.publish(statement)
        self.secrets.learn(statement)
        changed = [it for it in changed_by(statement) if self.is_secret(it)]
        # A name is dealt with where its block sets it, or the body's if it is a parameter.
        for name in changed:
            if not self.followers or name in map(bound_by, block):
                self.prepare_to_change(name, statement, block[position:])
        followers = "EVERY_SEAT"
        if changed and self.secrets.branches_in_secret(statement):
            followers = self.seats_that_know(steering_of(statement))
            if isinstance(statement, nodes.ChooseBranch):
                followers = f"1 << deciding_seat({self.body.value(statement.decider)})"
            followers = out.local("followers", followers)
            out.line(
                *(f"{self.knowers[it]} &= {followers}" for it in changed if it in self.knowers)
            )
        self.followers.append(followers)

    def after(self, block: list[nodes.Statement], position: int) -> None:
        self.followers.pop()
        statement, previous = block[position], block[position - 1]
        origin = [statement]
        if position and isinstance(previous, nodes.ChooseMembers) and previous.is_single:
            origin.insert(0, previous)
            self.out.line(f"Game.list_top = {self.out.names[previous.into][0]}")
        name = bound_by(statement)
        if not name or not self.is_secret(name) or isinstance(statement, nodes.ForEach):
            return
        if isinstance(origin[0], nodes.Let):
            knowers = self.seats_that_know([origin[0].value])
        else:
            knowers = "1 << Game.last_to_answer" if _is_one_choice(origin) else _NOBODY
        self.knowers[name] = self.out.local("knowers", knowers)
        if outlasts_a_decision(name, block[position + 1 :]):
            self.keep(name, origin)

    def assign(self, name: Variable, value: Expression) -> None:
        out, knowers = self.out, ""
        if name in self.knowers:
            seats = " & ".join([self.seats_that_know([value]), *self.followers])
            knowers = f"{self.knowers[name]} = {out.local('knowers', seats)}"
        word = self.body.value(value)
        row = self.rows.get(name)
        out.line(f"set_secret({row}, {word})" if row else f"{out.words_of(name)[0]} = {word}")
        out.line(*filter(None, [knowers]))

    def is_secret(self, name: Variable) -> bool:
        is_local = name.pin is None and name.slot is None and not name.type.is_plural
        return is_local and name in self.secrets.unknown

    def publish(self, statement: nodes.Statement) -> None:
        shown = published_by(statement)
        self.out.line(*(f"{it} = EVERY_SEAT" for name, it in self.knowers.items() if name in shown))
        match statement:
            case nodes.SetField(value=Variable() as name) if name in self.knowers.keys() - shown:
                self.out.line(
                    f"{self.knowers[name]} |= seat_bit({self.body.value(statement.subject)})"
                )

    def seats_that_know(self, values: list[Expression]) -> str:
        seats = [it for value in values for it in self._seats_for(value, free_variables(value))]
        return _NOBODY if _NOBODY in seats else " & ".join(dict.fromkeys(seats)) or "EVERY_SEAT"

    def _seats_for(self, value: Expression, named: list[Variable]) -> list[str]:
        seats = [self._seats_for_name(it) for it in named]
        parts, catalogue = list(value.descendants()), self.out.plan.catalogue
        owned: list[Node] = []
        for part in parts:
            owner = None
            if isinstance(part, PileOf) and part.pile.visibility == "private":
                owner = None if part.pile.shared else part.owner
            elif isinstance(part, FieldValue) and part.field.private:
                owner = part.subject
            if owner and set(free_variables(owner)) <= {*named} and not any(map(is_random, parts)):
                owned.append(part)
                is_read = isinstance(part, FieldValue) or any_hidden_among(parts, catalogue)
                seats += [f"seat_bit({self.body.value(owner)})"] * is_read
        others = [it for it in parts if it not in owned]
        others += (
            it for use in parts if isinstance(use, Use) for it in parts_within(use.definition.value)
        )
        is_private = any(isinstance(it, FieldValue) and it.field.private for it in others)
        if is_private or any(map(is_random, others)) or any_hidden_among(others, catalogue):
            seats.append(_NOBODY)
        return [it for it in seats if it]

    def _seats_for_name(self, name: Variable) -> str:
        seats = self.knowers.get(name, _NOBODY if name in self.secrets.unknown else "")
        if name not in self.secrets.unseen:
            return seats
        seeing = f"seen_by[{self.body.value(name)}]" if name.type is Type.ENTITY else _NOBODY
        return f"({seats} & {seeing})" if seats else seeing

    def prepare_to_change(
        self, name: Variable, statement: nodes.Statement, rest: list[nodes.Statement]
    ) -> None:
        out, (was,) = self.out, self.out.words_of(name)
        self.knowers[name] = out.local("knowers", self.knowers.get(name, "EVERY_SEAT"))
        if not outlasts_a_decision(name, rest) and name not in self.rows:
            return
        # An earlier row stays as it is, for the pretence to start from.
        earlier = Variable(name.type, name.name)
        out.names[earlier] = [was if name in self.rows else out.local("was", was, name.type)]
        self.keep(name, [nodes.Let(statement.span, name, earlier), statement])

    def keep(self, name: Variable, origin: list[nodes.Statement]) -> None:
        out = self.out
        kept = f"{out.words_of(name)[0]}, {name.type.is_reference}, {self.knowers[name]}"
        row = out.local("secret", f"keep_secret({kept})")
        out.cleanups.append(f"Game.secret_top = {row}")
        bound = {bound_by(it) for each in origin for it in statements_in(each)}
        read = dict.fromkeys(it for each in origin for it in free_variables(each))
        inputs = [it for it in read if it not in bound and it.pin is None]
        pretence = out.output.helper("pretence", *inputs, "depth")
        self.body.pretend(pretence, [*origin, nodes.Stop(origin[0].span, name)])
        recall = out.output.helper("recall", "secret", *inputs)
        with recall.block("if secret_lost[secret]"):
            words = [word for it in inputs for word in recall.words_of(it)]
            recall.line(f"set_secret(secret, {pretence.name}({', '.join([*words, '0'])}))")
        recall.line("return secret_value[secret]")
        words = [row, *(word for it in inputs for word in out.words_of(it))]
        out.names[name] = [f"{recall.name}({', '.join(words)})"]
        self.rows[name], self.knowers[name] = row, f"secret_knowers[{row}]"

    def leave_block(self, block: list[nodes.Statement]) -> None:
        for name in filter(None, map(bound_by, block) if self.knowers else ()):
            self.knowers.pop(name, None)


def _is_one_choice(origin: list[nodes.Statement]) -> bool:
    """Whether one choice and no chance decides what they give, so that its chooser knows it."""
    statements = [it for each in origin for it in statements_in(each)]
    verbs: list[Verb] = []
    for statement in statements:
        if isinstance(statement, nodes.Perform) and statement.into and statement.verb not in verbs:
            verbs.append(statement.verb)
            statements += (it for each in statement.verb.body for it in statements_in(each))
    loops = (it for it in statements if isinstance(it, nodes.While | nodes.Repeat | nodes.ForEach))
    looped = (it for loop in loops for it in statements_in(loop))
    choices = sum(isinstance(it, _CHOICES) for it in (*statements, *looped))
    parts = (part for statement in statements for part in statement.descendants())
    return choices == 1 and not any(map(is_random, parts))
