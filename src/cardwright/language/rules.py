"""Rules: the triggers, modifiers, parts and grants that make up an effect."""

from collections.abc import Sequence

from cardwright.language import habits
from cardwright.language.abilities import inline_ability, read_aim
from cardwright.language.announcements import parts_of, read_requirement, read_terms
from cardwright.language.blocks import FORMS, read_block
from cardwright.language.coercion import NOBODY
from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.diagnostics import Problem, problem, suggestion
from cardwright.language.expression_nodes import Expression, Only, Variable
from cardwright.language.flow_statements import ordinary_event
from cardwright.language.lexer import Line
from cardwright.language.model import (
    EVERY_ZONE,
    Effect,
    Event,
    Grant,
    Modifier,
    Part,
    Rule,
    Trigger,
    Type,
)
from cardwright.language.modifiers import (
    GIVEN_LAYER,
    STANDING_LAYER,
    layer_of,
    loan_ending,
    read_modifiers,
    read_reach,
    zones_of,
)
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope, rule_scope
from cardwright.language.selectors import all_of, matches
from cardwright.language.statement_nodes import Expire, Let, Refresh
from cardwright.language.vocabulary import Vocabulary
from cardwright.language.waiting import given_effect, read_waiting

RULE_WORDS = ("after", "before", "on", "modify", "lend", "grants")


def read_rules(vocabulary: Vocabulary, lines: list[Line], outer: Scope, given: bool) -> list[Rule]:
    rules: list[Rule] = []
    for line in with_bodies(lines):
        with vocabulary.report:
            rules += read_rule(vocabulary, line, outer, given)
    return rules


def with_bodies(lines: list[Line]) -> list[Line]:
    """In an effect, a trigger's statements may also follow it unindented, as Ledger has them."""
    result: list[Line] = []
    adopting = False
    for line in lines:
        if line.first in RULE_WORDS:
            adopting = line.first in ("after", "before", "on") and not line.children
            result.append(Line(line.tokens, [], line.note, line.broken) if adopting else line)
        elif adopting:
            result[-1].children.append(line)
        else:
            result.append(line)
    return result


def read_rule(vocabulary: Vocabulary, line: Line, outer: Scope, given: bool) -> list[Rule]:
    scope, giver = rule_scope(outer)
    reader = Reader(vocabulary, scope, Cursor(line))
    cursor = reader.cursor
    if line.first in ("after", "before"):
        return [_trigger(reader, giver, line)]
    if cursor.accept("on"):
        return [*_parts(reader, giver)]
    if cursor.accept("modify"):
        refuse_children(line)
        return [*read_modifiers(reader, giver, GIVEN_LAYER if given else STANDING_LAYER)]
    if cursor.accept("lend"):
        return [_loan(reader, giver, GIVEN_LAYER if given else STANDING_LAYER)]
    if cursor.accept("grants"):
        if reader.upcoming() in vocabulary.ability_templates:
            ability = inline_ability(reader)
            return [Grant(line.span, ability.zones, ability)]
        refuse_children(line)
        abilities = [reader.declared(reader.catalogue.abilities, "ability")]
        while not cursor.done:
            abilities.append(reader.declared(reader.catalogue.abilities, "ability"))
        return [Grant(line.span, ability.zones, ability) for ability in abilities]
    raise not_a_rule(vocabulary, line, RULE_WORDS, "a rule")


def is_statement(vocabulary: Vocabulary, line: Line) -> bool:
    return line.first in FORMS or line.first in vocabulary.verbs or line.first in ("if", "else")


def not_a_rule(vocabulary: Vocabulary, line: Line, words: Sequence[str], what: str) -> Problem:
    word, span = line.first, line.tokens[0].span
    if is_statement(vocabulary, line):
        hint = "indent it under a line that says when: `on MOMENT`, `after EVENT` or `before EVENT`"
        return problem("misplaced", f"nothing says when this `{word}` happens", span, hint)
    hint = habits.for_first_word(word) or suggestion(word, words)
    if word in ("archetype", "template", "effect", "ability", "event", "verb", "define"):
        hint = "a declaration starts at the left edge; take out the indentation"
    elif word in vocabulary.catalogue.fields and "base" in words:
        hint = f"write `base {word} ...`"
    elif word in ("target", "require"):
        hint = "indent it under an `on ...` line"
    return problem("syntax", f"`{word}` does not start {what}", span, hint)


def bind_payload(scope: Scope, event: Event, changeable: bool) -> list[Variable]:
    scope.payload = [
        Variable(field.type, field.name, scope.body, changeable, slot)
        for slot, field in enumerate(event.payload)
    ]
    scope.can_change_event = changeable
    return scope.payload


def event_filter(
    reader: Reader, payload: list[Variable]
) -> tuple[Expression | None, Expression | None]:
    """`[of SELECTOR] [by SELECTOR] [if CONDITION]`: all of that, and the CONDITION alone."""
    cursor = reader.cursor
    pure = reader.inside(reader.scope.without_chance("it decides who hears an event"))
    tests: list[Expression] = []
    for word, variable in zip(("of", "by"), payload, strict=False):
        if cursor.accept(word):
            start = cursor.position
            tests.append(matches(variable, pure.anything(), cursor.span_from(start), anywhere=True))
    proviso = pure.read(Type.TRUTH) if cursor.accept("if") else None
    tests += [proviso] if proviso else []
    return all_of(tests) if tests else None, proviso


def _trigger(reader: Reader, giver: Variable, line: Line) -> Trigger:
    cursor, scope, vocabulary = reader.cursor, reader.scope, reader.vocabulary
    before = cursor.take().text == "before"
    scope.can_expire = True
    try:
        event = ordinary_event(reader)
    except Problem:
        # The body can still be checked, apart from what it says of the event.
        scope.names.update({"it": None, "event": None})
        scope.can_change_event = True
        read_block(vocabulary, line.children, scope)
        raise
    if before and event.reports_change:
        message = f"`{event.name}` reports a change that has already happened"
        raise problem("misplaced", message, line.span, "use `after`")
    payload = bind_payload(scope, event, changeable=before)
    scope.names["it"] = payload[0]
    condition, proviso, zones, waits, once = None, None, EVERY_ZONE, False, False
    with vocabulary.report:
        condition, proviso = event_filter(reader, payload)
        zones = zones_of(reader, frozenset(reader.catalogue.active_zones()))
        once = cursor.accept("once")
        waits = not cursor.accept("at", "once") and not before and event in vocabulary.waiting
        cursor.finish(["of", "by", "if", "while", "anywhere"])
    lines, span = children_of(line), line.span
    trigger = Trigger(span, zones, scope.me, giver, before, event, payload, condition, [])
    trigger.proviso = proviso
    trigger.body += [Expire(span), Refresh(span, automatic=True)] if once else []
    if waits:
        # The card may change hands before its reaction resolves.
        keeper = scope.variable("keeper", Type.ENTITY)
        how = Reader(vocabulary, scope, Cursor(*vocabulary.waiting[event]))
        making, trigger.terms = read_waiting(how, lines, keeper, span)
        trigger.body += [Let(span, keeper, scope.holder), *making]
    else:
        trigger.body += read_block(vocabulary, lines, scope)
    return trigger


def read_given(vocabulary: Vocabulary, line: Line, outer: Scope) -> Effect:
    """The block of rules under a `give` or a `lend`."""
    rules = read_rules(vocabulary, children_of(line), outer, given=True)
    own = {rule.me.owner for rule in rules if not isinstance(rule, Grant)}
    return given_effect(vocabulary, rules, own, line.span)


def _loan(reader: Reader, giver: Variable, usual_layer: str) -> Modifier:
    """`lend [EFFECT] to GROUP [if CONDITION] [WHERE] [as LAYER]`; with no effect, a block."""
    cursor, scope, vocabulary = reader.cursor, reader.scope, reader.vocabulary
    effect = None if cursor.at("to") else reader.declared(vocabulary.effects, "effect")
    if not cursor.at("to"):
        cursor.expect("to")
    group, condition, zones = read_reach(reader, "to")
    layer = layer_of(reader) or usual_layer
    cursor.finish(["if", "while", "anywhere", "as"])
    if effect:
        refuse_children(cursor.line)
    effect = effect or read_given(vocabulary, cursor.line, scope)
    span, member = cursor.line.span, scope.variable("it", Type.ENTITY)
    reader.catalogue.loan = reader.catalogue.loan or loan_ending(vocabulary, span)
    return Modifier(span, zones, scope.me, giver, member, group, condition, [], layer, effect)


def _parts(reader: Reader, giver: Variable) -> list[Part]:
    vocabulary, scope, line = reader.vocabulary, reader.scope, reader.cursor.line
    moments = reader.catalogue.moments
    part = Part(
        line.span,
        EVERY_ZONE,
        scope.me,
        giver,
        moments["start"],
        scope.variable("target", Type.ENTITY),
    )
    with vocabulary.report:
        name = reader.name("a moment")
        if name.text not in moments and name.text not in vocabulary.broken:
            hint = suggestion(name.text, moments, f"declare it with `moment {name.text}`")
            if name.text in reader.catalogue.events:
                message = f"`{name.text}` is an event, but `on` takes a moment"
                raise problem("wrong-type", message, name.span, f"write `after {name.text}`")
            raise problem("unknown-name", f"unknown moment `{name.text}`", name.span, hint)
        part.moment = vocabulary.find(moments, name, "moment")
        reader.cursor.finish()
    scope.can_expire = True
    lines = children_of(line)
    if part.moment.announcing:
        return parts_of(vocabulary, read_terms(vocabulary, lines, scope, part.moment), part)
    for heading in (it for it in lines if it.first in ("target", "require")):
        with vocabulary.report:
            refuse_children(heading)
            above = Reader(vocabulary, scope, Cursor(heading, 1))
            if heading.first == "require":
                part.requirements.append(read_requirement(above))
            elif part.aim:
                hint = "ask for further ones with `choose`"
                raise problem("duplicate", "there is a target already", heading.span, hint)
            else:
                part.aim = Only(Type.GROUP, NOBODY)
                part.aim = read_aim(above)
                above.cursor.finish()
    if part.aim:
        scope.names["target"] = part.target
    statements = [it for it in lines if it.first not in ("target", "require")]
    part.body = read_block(vocabulary, statements, scope)
    return [part]
