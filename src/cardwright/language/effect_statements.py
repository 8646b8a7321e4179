"""Statements that attach effects at run time, and that end them."""

from dataclasses import replace

from cardwright.language.blocks import for_each_of, form, once, span_of, subjects
from cardwright.language.coercion import as_reference
from cardwright.language.cursor import refuse_children
from cardwright.language.diagnostics import Span, problem
from cardwright.language.expression_nodes import Expression, Only, Variable
from cardwright.language.flow_statements import ordinary_event
from cardwright.language.model import (
    EVERY_ZONE,
    Change,
    Effect,
    Field,
    Modifier,
    Rule,
    Trigger,
    Type,
)
from cardwright.language.modifiers import GIVEN_LAYER, by_modifier, layer_of, read_changes
from cardwright.language.reader import Reader
from cardwright.language.rules import bind_payload, event_filter, read_given
from cardwright.language.scope import Scope, rule_scope
from cardwright.language.statement_nodes import (
    Expire,
    ExpireThisTurn,
    Give,
    GiveCopies,
    Refresh,
    Statement,
    Strip,
)
from cardwright.language.vocabulary import Vocabulary
from cardwright.language.waiting import given_effect


@form("give")
def give(reader: Reader) -> list[Statement]:
    """`give [EFFECT | CHANGES] to GROUP [DURATION] [as LAYER]`; with neither, a block of rules."""
    cursor, scope, vocabulary = reader.cursor, reader.scope, reader.vocabulary
    span, line = span_of(reader), cursor.line
    vocabulary.refreshes = True
    if cursor.token.text in ("rules", "effects", *reader.catalogue.moments) and (
        cursor.peek().text == "of"
    ):
        return _give_copies(reader)
    effect, changes = None, []
    if reader.upcoming() in vocabulary.effects:
        effect = reader.declared(vocabulary.effects, "effect")
    elif scope.in_play:
        raise _only_in_rules(span, "a new effect")
    elif not cursor.at("to"):
        changes = read_changes(reader, reader)
    cursor.expect("to")
    hosts = subjects(reader)
    ending = _duration(reader)
    layer = layer_of(reader) if changes else ""
    cursor.finish(["until", "this turn"])
    if effect or changes:
        refuse_children(line)

    statements: list[Statement] = []
    captured: list[Expression] = []
    if changes:
        effect, amounts = changing_effect(vocabulary, changes, layer, span)
        captured = [once(reader, amounts.get(it, it), statements) for it in effect.captures]
    elif not effect:
        effect = read_given(vocabulary, line, scope)
        captured = [*effect.captures]
    captured += ending.captures if ending else []
    adds_up = len(effect.rules) == 1 and not ending and all(map(_adds, changes))
    prototype = Give(span, effect, hosts, scope.me, captured, ending, adds_up and bool(changes))
    statements += for_each_of(reader, hosts, lambda host: replace(prototype, host=host))
    return [*statements, Refresh(span, automatic=True)]


def _give_copies(reader: Reader) -> list[Statement]:
    cursor, span, me = reader.cursor, span_of(reader), reader.scope.me
    word = cursor.token.text
    printed, moment = word == "rules", None
    if word in ("rules", "effects"):
        cursor.expect(word, "of")
        original = reader.read(Type.KIND if printed else Type.ENTITY)
    else:
        moment = reader.declared(reader.catalogue.moments, "moment")
        cursor.expect("of")
        original = as_reference(reader.anything(), span)
    cursor.expect("to")
    gifts = for_each_of(
        reader, subjects(reader), lambda host: GiveCopies(span, original, host, me, printed, moment)
    )
    refuse_children(cursor.line)
    return [*gifts, Refresh(span, automatic=True)]


def _is_fixed(change: Change) -> bool:
    """A relation's group is asked anew each time."""
    return isinstance(change.target, Field) and not change.target.is_relation


def _adds(change: Change) -> bool:
    return _is_fixed(change) and change.operator == "+"


def changing_effect(
    vocabulary: Vocabulary, changes: list[Change], layer: str, span: Span
) -> tuple[Effect, dict[Variable, Expression]]:
    """An effect that changes its host by amounts that are fixed when it is given, and those."""
    scope, giver = rule_scope(Scope.fresh())
    amounts: dict[Variable, Expression] = {}
    fixed = [replace(it) for it in changes]
    for change in filter(_is_fixed, fixed):
        assert change.amount
        variable = Variable(Type.NUMBER, "amount")
        amounts[variable], change.amount = change.amount, variable
    member, group = scope.variable("it", Type.ENTITY), Only(Type.GROUP, scope.me)
    rules: list[Rule] = [
        Modifier(span, EVERY_ZONE, scope.me, giver, member, group, None, some, its_layer)
        for some, its_layer in by_modifier(vocabulary, fixed, layer, GIVEN_LAYER)
    ]
    effect = given_effect(vocabulary, rules, {scope.body}, span)
    effect.captures[:] = dict.fromkeys([*amounts, *effect.captures])
    return effect, amounts


def _duration(reader: Reader) -> Effect | None:
    cursor, vocabulary, span = reader.cursor, reader.vocabulary, span_of(reader)
    if cursor.accept("this", "turn"):
        if not reader.catalogue.turn_event:
            hint = "name the event that starts one, as in `turn TurnStarted`"
            raise problem("misplaced", "these rules have no turns", span, hint)
        return vocabulary.this_turn
    if not cursor.accept("until"):
        return None
    if reader.scope.in_play:
        raise _only_in_rules(span, "`until`")
    # The words of the ending are the giver's, so `self` in them stays the giver.
    scope = replace(reader.scope.inner(), body=object())
    event = ordinary_event(reader)
    payload = bind_payload(scope, event, changeable=False)
    condition, _ = event_filter(reader.inside(scope), payload)
    host, giver = scope.variable("host", Type.ENTITY), scope.variable("giver", Type.ENTITY)
    rule = Trigger(
        span, EVERY_ZONE, host, giver, False, event, payload, condition, [Expire(span)], True
    )
    return given_effect(vocabulary, [rule], {scope.body}, span)


def _only_in_rules(span: Span, what: str) -> Exception:
    hint = "declare an `effect` or a verb in the rules, or `set` the stat"
    return problem("misplaced", f"a play cannot write {what}", span, hint)


@form("strip")
def strip(reader: Reader) -> list[Statement]:
    effects, span = reader.vocabulary.effects, span_of(reader)
    effect = None
    if reader.cursor.peek().text == "from":
        effect = reader.declared(effects, "effect")
        reader.cursor.expect("from")
    strips = for_each_of(reader, subjects(reader), lambda host: Strip(span, host, effect))
    return [*strips, Refresh(span, automatic=True)]


@form("expire")
def expire(reader: Reader) -> list[Statement]:
    if reader.cursor.accept("this", "turn"):
        return [ExpireThisTurn(span_of(reader)), Refresh(span_of(reader), automatic=True)]
    if not reader.scope.can_expire:
        hint = "`expire` ends the rule or effect that it is written in; elsewhere, use `strip`"
        raise problem("misplaced", "there is no effect to end here", span_of(reader), hint)
    return [Expire(span_of(reader)), Refresh(span_of(reader), automatic=True)]
