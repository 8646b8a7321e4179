"""What the names in a line mean, and what may be done there."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from cardwright.language.diagnostics import problem
from cardwright.language.expression_nodes import Attribute, Expression, Variable
from cardwright.language.lexer import Token
from cardwright.language.model import Type

#: Words that a name would make ambiguous.
RESERVED = frozenset(
    "self holder it event game none yes no not and or is in of to from by at as with if then else "
    "where having without plus except sorted while until using has sees mod for".split()
)

#: A template's argument that is a name stays a token. None stands for a name whose line failed.
Binding = Expression | Token | None


@dataclass
class Scope:
    me: Variable
    names: dict[str, Binding] = field(default_factory=dict)
    #: The card, effect or ability whose numbers these are; rules of the game have none.
    numbers_of: str = ""
    #: Why nothing may be left to chance here, if so.
    pure: str = ""
    #: What a bare field belongs to, inside `where` and the like.
    implied: Variable | None = None
    payload: list[Variable] = field(default_factory=list)
    can_change_event: bool = False
    can_expire: bool = False
    in_loop: bool = False
    #: In a strategy, `with highest` ends the line, and is no part of a selector.
    ranks_options: bool = False
    result: Type | None = None
    #: In a play, how many names are kept in the state so far; shared by all its steps.
    pins: list[Variable] | None = None
    in_play: bool = False
    #: What `holder` means, where that is not whoever holds `self` now.
    keeper: Expression | None = None
    #: Identifies the body that is being read, which owns the variables made in it.
    body: object = field(default_factory=object)

    @classmethod
    def fresh(cls, outer: Scope | None = None, numbers_of: str = "") -> Scope:
        """The scope of a new body, with its own `self`."""
        body = object()
        me = Variable(Type.ENTITY, "self", body)
        names = {**(outer.names if outer else {}), "self": me}
        return cls(me, names, outer.numbers_of if outer else numbers_of, body=body)

    @property
    def holder(self) -> Expression:
        return self.keeper or Attribute(Type.ENTITY, "holder", self.me)

    def inner(self) -> Scope:
        return replace(self, names=dict(self.names), pins=None)

    def about(self, member: Variable, why_pure: str) -> Scope:
        """The scope of a test or value that is worked out for each member of a group."""
        return replace(self, names={**self.names, "it": member}, implied=member, pure=why_pure)

    def without_chance(self, why: str) -> Scope:
        return replace(self, pure=why)

    def variable(self, name: str, type: Type) -> Variable:
        """A variable of this body that no name refers to yet."""
        return Variable(type, name, self.body)

    def bind(self, name: str, type: Type) -> Variable:
        self.names[name] = variable = self.variable(name, type)
        return variable

    def declare(self, name: Token, type: Type) -> Variable:
        refuse_reserved(name)
        variable = self.bind(name.text, type)
        variable.assignable = not type.is_plural
        if self.pins is not None:
            if type.is_plural:
                hint = "name one entity or a number, such as `count of ...` or `first of ...`"
                raise problem("wrong-type", "a play cannot name a group", name.span, hint)
            variable.pin = len(self.pins)
            self.pins.append(variable)
        return variable


def rule_scope(outer: Scope) -> tuple[Scope, Variable]:
    """A rule's scope, and its `source`: whoever gave the effect, or else `self`."""
    scope = Scope.fresh(outer)
    return scope, scope.bind("source", Type.ENTITY)


def refuse_reserved(name: Token) -> None:
    if name.text in RESERVED:
        message = f"`{name.text}` is a word of the language"
        raise problem("reserved-word", message, name.span, "pick another name")
