"""Reactions and abilities that wait: the body becomes a part of a new entity, to resolve later."""

from cardwright.language import limits
from cardwright.language.announcements import parts_of, read_terms
from cardwright.language.blocks import read_block
from cardwright.language.diagnostics import Span, problem
from cardwright.language.expression_nodes import (
    Aggregate,
    Expression,
    Filtered,
    Node,
    Sorted,
    Variable,
)
from cardwright.language.lexer import Line
from cardwright.language.model import (
    EVERY_ZONE,
    Effect,
    Modifier,
    Moment,
    Part,
    Rule,
    Trigger,
    Type,
)
from cardwright.language.reader import Reader
from cardwright.language.statement_nodes import Give, Make, Statement
from cardwright.language.terms import Terms
from cardwright.language.vocabulary import Vocabulary


def nodes_of(rule: Rule) -> list[Node]:
    nodes: list[Node | None] = []
    match rule:
        case Trigger():
            nodes = [rule.condition, *rule.body]
        case Modifier():
            nodes = [rule.group, rule.condition, *(change.amount for change in rule.changes)]
            nodes += rule.lends.captures if rule.lends else []
        case Part():
            nodes = [rule.aim, *(it.condition for it in rule.requirements), *rule.body]
    return [node for node in nodes if node]


def given_effect(
    vocabulary: Vocabulary, rules: list[Rule], own_bodies: set[object], span: Span
) -> Effect:
    """An effect written inside a body. It captures the variables that it reads from outside."""
    read = [part for rule in rules for node in nodes_of(rule) for part in node.descendants()]
    members = {it.member for it in read if isinstance(it, Filtered | Sorted | Aggregate)}
    outer = (it for it in read if isinstance(it, Variable) and it.owner not in own_bodies)
    captures = list(dict.fromkeys(it for it in outer if it not in members))
    if groups := [variable for variable in captures if variable.type.is_plural]:
        message = f"an effect cannot remember the group `{groups[0].name}`"
        raise problem("wrong-type", message, span, "give an effect to each member instead")
    if len(captures) > limits.CAPTURES:
        message = f"an effect can remember {limits.CAPTURES} values at most"
        raise problem("limit", message, span, "keep some in counters or links")
    effect = Effect(rules=rules, captures=captures)
    vocabulary.catalogue.effects.append(effect)
    return effect


def read_place(how: Reader) -> tuple[Expression, Expression, Moment]:
    """`as CARD in PILE for MOMENT`"""
    how.cursor.expect("as")
    card = how.read(Type.KIND)
    how.cursor.expect("in")
    pile = how.read(Type.PILE)
    how.cursor.expect("for")
    moment = how.declared(how.catalogue.moments, "moment")
    how.cursor.finish()
    return card, pile, moment


def read_waiting(
    how: Reader, lines: list[Line], keeper: Variable, span: Span
) -> tuple[list[Statement], Terms]:
    """What makes the entity, and the body as it is written. `keeper` is the body's `holder`."""
    vocabulary, scope = how.vocabulary, how.scope
    card, pile, moment = read_place(how)
    later = scope.inner()
    later.body, later.can_expire, later.keeper = object(), False, keeper
    own = [later.variable(name, Type.ENTITY) for name in ("entry", "giver", "target")]
    part = Part(span, EVERY_ZONE, own[0], own[1], moment, own[2])
    rules: list[Rule] = [part]
    if moment.announcing:
        terms = read_terms(vocabulary, lines, later, moment)
        rules = [*parts_of(vocabulary, terms, part)]
    else:
        part.body = read_block(vocabulary, lines, later)
        terms = Terms(keeper, body=part.body)
    effect = given_effect(vocabulary, rules, {later.body}, span)
    entry = scope.variable("entry", Type.ENTITY)
    making = [
        Make(span, card, False, pile, None, entry),
        Give(span, effect, entry, scope.me, [*effect.captures]),
    ]
    return making + read_sequel(how, entry), terms


def read_sequel(how: Reader, entry: Variable) -> list[Statement]:
    """The block that runs as soon as the entity is made, and knows it as `it`."""
    scope = how.scope.inner()
    scope.names["it"] = entry
    return read_block(how.vocabulary, how.cursor.line.children, scope)
