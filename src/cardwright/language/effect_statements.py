"""Statements that attach effects at run time, and that end them."""

from dataclasses import replace

from cardwright.language.blocks import for_each_of, form, once, span_of, subjects
from cardwright.language.cursor import children_of, refuse_children
from cardwright.language.diagnostics import Span, problem
from cardwright.language.expression_nodes import Expression, Only
from cardwright.language.flow_statements import ordinary_event
from cardwright.language.model import (
    EVERY_ZONE,
    Change,
    Effect,
    Grant,
    Modifier,
    Rule,
    Trigger,
    Type,
)
from cardwright.language.reader import Reader
from cardwright.language.rules import (
    GIVEN_LAYER,
    bind_payload,
    by_hook,
    event_filter,
    given_effect,
    layer_of,
    read_changes,
    read_rules,
    rule_scope,
)
from cardwright.language.scope import Scope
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


@form("give")
def give(reader: Reader) -> list[Statement]:
    """`give [EFFECT | CHANGES] to GROUP [DURATION] [as LAYER]`; with neither, a block of rules."""
    cursor, scope, vocabulary = reader.cursor, reader.scope, reader.vocabulary
    span, line = span_of(reader), cursor.line
    if cursor.at("rules", "of") or cursor.at("effects", "of"):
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
    layer = layer_of(reader, GIVEN_LAYER) if changes else GIVEN_LAYER
    cursor.finish(["until", "this turn"])
    if effect or changes:
        refuse_children(line)

    statements: list[Statement] = []
    captured: list[Expression] = []
    if changes:
        effect = changing_effect(vocabulary, changes, layer, span)
        captured = [once(reader, it.amount, statements) for it in changes if it.amount]
    elif not effect:
        rules = read_rules(vocabulary, children_of(line), scope, given=True)
        own = {rule.me.owner for rule in rules if not isinstance(rule, Grant)}
        effect = given_effect(vocabulary, rules, own, span)
        captured = [*effect.captures]
    captured += ending.captures if ending else []
    adds_up = len(effect.rules) == 1 and not ending and all(it.operator == "+" for it in changes)
    prototype = Give(span, effect, hosts, scope.me, captured, ending, adds_up and bool(changes))
    statements += for_each_of(reader, hosts, lambda host: replace(prototype, host=host))
    return [*statements, Refresh(span, automatic=True)]


def _give_copies(reader: Reader) -> list[Statement]:
    cursor, span, me = reader.cursor, span_of(reader), reader.scope.me
    printed = cursor.take().text == "rules"
    cursor.expect("of")
    original = reader.read(Type.KIND if printed else Type.ENTITY)
    cursor.expect("to")
    gifts = for_each_of(
        reader, subjects(reader), lambda host: GiveCopies(span, original, host, me, printed)
    )
    refuse_children(cursor.line)
    return [*gifts, Refresh(span, automatic=True)]


def changing_effect(
    vocabulary: Vocabulary, changes: list[Change], layer: str, span: Span
) -> Effect:
    """An effect that changes its host by amounts that are fixed when it is given."""
    scope, giver = rule_scope(Scope.fresh())
    amounts = Scope.fresh()
    fixed = [
        Change(it.target, it.operator, it.amount and amounts.variable("amount", Type.NUMBER))
        for it in changes
    ]
    member, group = scope.variable("it", Type.ENTITY), Only(Type.GROUP, scope.me)
    rules: list[Rule] = [
        Modifier(span, EVERY_ZONE, scope.me, giver, member, group, None, some, layer)
        for some in by_hook(fixed)
    ]
    effect = given_effect(vocabulary, rules, {scope.body}, span)
    effect.captures.sort(key=[it.amount for it in fixed].index)
    return effect


def ending_this_turn(vocabulary: Vocabulary, span: Span) -> Effect:
    scope, giver = rule_scope(Scope.fresh())
    rule = Trigger(span, EVERY_ZONE, scope.me, giver, False, None, [], None, [], is_ending=True)
    return given_effect(vocabulary, [rule], {scope.body}, span)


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
    condition = event_filter(reader.inside(scope), payload)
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
