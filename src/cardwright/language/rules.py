"""Rules: the triggers, modifiers, parts and grants that make up an effect."""

from collections.abc import Sequence

from cardwright.language import habits, limits
from cardwright.language.blocks import FORMS, read_block
from cardwright.language.coercion import NOBODY, coerce
from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.diagnostics import Problem, Span, problem, suggestion
from cardwright.language.expression_nodes import Expression, Node, Only, Variable
from cardwright.language.flow_statements import ordinary_event
from cardwright.language.lexer import Line, TokenKind
from cardwright.language.model import (
    EVERY_ZONE,
    LOOSE_ZONE,
    Change,
    Effect,
    Event,
    Field,
    Grant,
    Modifier,
    Moment,
    Part,
    Requirement,
    Rule,
    Tag,
    Trigger,
    Type,
)
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope
from cardwright.language.selectors import all_of, matches
from cardwright.language.statement_nodes import Give, Make, Statement
from cardwright.language.vocabulary import Vocabulary

RULE_WORDS = ("after", "before", "on", "modify", "grants")
GIVEN_LAYER, STANDING_LAYER = "Given", "Standing"
_LISTING = "this is worked out whenever options are listed"


def rule_scope(outer: Scope) -> tuple[Scope, Variable]:
    """A rule's scope, and its `source`: whoever gave the effect, or else `self`."""
    scope = Scope.fresh(outer)
    return scope, scope.bind("source", Type.ENTITY)


def read_rules(vocabulary: Vocabulary, lines: list[Line], outer: Scope, given: bool) -> list[Rule]:
    rules: list[Rule] = []
    for line in _with_bodies(lines):
        with vocabulary.report:
            rules += read_rule(vocabulary, line, outer, given)
    return rules


def _with_bodies(lines: list[Line]) -> list[Line]:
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
        if alias := vocabulary.trigger_moments.get(cursor.token.text):
            cursor.take()
            cursor.finish()
            return [_trigger(Reader(vocabulary, scope, Cursor(*alias)), giver, line)]
        return [_part(reader, giver)]
    if cursor.accept("modify"):
        refuse_children(line)
        return [*_modifiers(reader, giver, GIVEN_LAYER if given else STANDING_LAYER)]
    if cursor.accept("grants"):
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


def zones_of(reader: Reader, default: frozenset[int]) -> frozenset[int]:
    """`while in PILE...` or `anywhere`."""
    cursor, piles = reader.cursor, reader.catalogue.piles
    if cursor.accept("anywhere"):
        return EVERY_ZONE
    if not cursor.accept("while", "in"):
        return default
    zones = {reader.declared(piles, "pile").zone}
    while cursor.token.kind is TokenKind.WORD and cursor.token.text not in ("as", "at", "innate"):
        zones.add(reader.declared(piles, "pile").zone)
    return frozenset(zones)


def granting_zones(reader: Reader) -> frozenset[int]:
    piles = reader.catalogue.piles.values()
    return frozenset({LOOSE_ZONE, *(pile.zone for pile in piles if pile.grants)})


def bind_payload(scope: Scope, event: Event, changeable: bool) -> list[Variable]:
    scope.payload = [
        Variable(field.type, field.name, scope.body, changeable, slot)
        for slot, field in enumerate(event.payload)
    ]
    scope.can_change_event = changeable
    return scope.payload


def event_filter(reader: Reader, payload: list[Variable]) -> Expression | None:
    """`[of SELECTOR] [by SELECTOR] [if CONDITION]`"""
    cursor = reader.cursor
    pure = reader.inside(reader.scope.without_chance("it decides who hears an event"))
    tests: list[Expression] = []
    for word, variable in zip(("of", "by"), payload, strict=False):
        if cursor.accept(word):
            start = cursor.position
            tests.append(matches(variable, pure.anything(), cursor.span_from(start), anywhere=True))
    if cursor.accept("if"):
        tests.append(pure.read(Type.TRUTH))
    return all_of(tests) if tests else None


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
    condition, zones, waits = None, EVERY_ZONE, False
    with vocabulary.report:
        condition = event_filter(reader, payload)
        zones = zones_of(reader, frozenset(reader.catalogue.active_zones()))
        waits = not cursor.accept("at", "once") and not before and event in vocabulary.waiting
        cursor.finish(["of", "by", "if", "while", "anywhere"])
    lines = children_of(line)
    body = (
        _waiting(reader, event, lines, line.span) if waits else read_block(vocabulary, lines, scope)
    )
    return Trigger(line.span, zones, scope.me, giver, before, event, payload, condition, body)


def read_waiting(how: Reader) -> tuple[Expression, Expression, Moment]:
    """`reactions wait as CARD in PILE for MOMENT`"""
    how.cursor.expect("reactions", "wait", "as")
    card = how.read(Type.KIND)
    how.cursor.expect("in")
    pile = how.read(Type.PILE)
    how.cursor.expect("for")
    moment = how.declared(how.catalogue.moments, "moment")
    how.cursor.finish()
    refuse_children(how.cursor.line)
    return card, pile, moment


def _waiting(reader: Reader, event: Event, lines: list[Line], span: Span) -> list[Statement]:
    """The body becomes a part of a new entity."""
    vocabulary, scope = reader.vocabulary, reader.scope
    card, pile, moment = read_waiting(Reader(vocabulary, scope, Cursor(vocabulary.waiting[event])))
    later = scope.inner()
    later.body, later.can_expire = object(), False
    own = [later.variable(name, Type.ENTITY) for name in ("entry", "giver", "target")]
    part = Part(span, EVERY_ZONE, own[0], own[1], moment, own[2])
    part.body = read_block(vocabulary, lines, later)
    effect = given_effect(vocabulary, [part], {later.body}, span)
    entry = scope.variable("entry", Type.ENTITY)
    return [
        Make(span, card, False, pile, None, entry),
        Give(span, effect, entry, scope.me, [*effect.captures]),
    ]


def nodes_of(rule: Rule) -> list[Node]:
    nodes: list[Node | None] = []
    match rule:
        case Trigger():
            nodes = [rule.condition, *rule.body]
        case Modifier():
            nodes = [rule.group, rule.condition, *(change.amount for change in rule.changes)]
        case Part():
            nodes = [rule.aim, *(it.condition for it in rule.requirements), *rule.body]
    return [node for node in nodes if node]


def given_effect(
    vocabulary: Vocabulary, rules: list[Rule], own_bodies: set[object], span: Span
) -> Effect:
    """An effect written inside a body. It captures the variables that it reads from outside."""
    read = [part for rule in rules for node in nodes_of(rule) for part in node.descendants()]
    captures = list(
        dict.fromkeys(it for it in read if isinstance(it, Variable) and it.owner not in own_bodies)
    )
    if groups := [variable for variable in captures if variable.type.is_plural]:
        message = f"an effect cannot remember the group `{groups[0].name}`"
        raise problem("wrong-type", message, span, "give an effect to each member instead")
    if len(captures) > limits.CAPTURES:
        message = f"an effect can remember {limits.CAPTURES} values at most"
        raise problem("limit", message, span, "keep some in counters or links")
    effect = Effect(rules=rules, captures=captures)
    vocabulary.catalogue.effects.append(effect)
    return effect


def read_changes(reader: Reader, about: Reader) -> list[Change]:
    """`STAT +1 and STAT = 3 and TAG and no TAG`"""
    cursor, catalogue = reader.cursor, reader.catalogue
    known: dict[str, Field | Tag] = {**catalogue.tags, **catalogue.fields}
    changes: list[Change] = []
    while not changes or cursor.accept_one_of(("and", ",")):
        if cursor.accept("no"):
            changes.append(Change(reader.declared(catalogue.tags, "tag"), "lose"))
            continue
        token = cursor.token
        target = reader.declared(known, "stat or tag")
        if isinstance(target, Tag):
            changes.append(Change(target, "gain"))
            continue
        number_name = f"{target.name}_bonus"
        # Designers name a pool when they mean its maximum.
        stat = target.maximum if isinstance(target.maximum, Field) else target
        if stat.role != "stat":
            message = f"`{target.name}` is a {target.role}, and only a stat or tag can be modified"
            raise problem("wrong-type", message, token.span, "change it with `gain` or `set`")
        if cursor.at("-"):
            operator = "+"
        elif not (operator := cursor.accept_one_of(("+", "=", "*")) or ""):
            raise cursor.expected("`+`, `-`, `*` or `=`", f"write it as `{target.name} +1`")
        number_name = {"=": f"new_{target.name}", "*": f"{target.name}_factor"}.get(
            operator, number_name
        )
        changes.append(Change(stat, operator, about.read(Type.NUMBER, number_name)))
    return changes


def layer_of(reader: Reader, default: str) -> str:
    layers = {name: name for name in reader.catalogue.layers}
    return reader.declared(layers, "layer") if reader.cursor.accept("as") else default


def by_hook(changes: list[Change]) -> list[list[Change]]:
    """Each live stat is worked out on its own, so it needs a modifier of its own."""
    hooks: dict[Field | None, list[Change]] = {}
    for change in changes:
        target = change.target
        live = target if isinstance(target, Field) and target.live else None
        hooks.setdefault(live, []).append(change)
    return list(hooks.values())


def _modifiers(reader: Reader, giver: Variable, default_layer: str) -> list[Modifier]:
    cursor, me = reader.cursor, reader.scope.me
    why = "a modifier is worked out again and again"
    pure = reader.inside(reader.scope.without_chance(why))
    member = reader.scope.variable("it", Type.ENTITY)
    changes = read_changes(reader, reader.inside(reader.scope.about(member, why)))
    group = pure.read(Type.GROUP) if cursor.accept("of") else Only(Type.GROUP, me)
    condition = pure.read(Type.TRUTH) if cursor.accept("if") else None
    zones = zones_of(reader, frozenset(reader.catalogue.active_zones()))
    layer = layer_of(reader, default_layer)
    cursor.finish(["of", "if", "while", "anywhere", "as"])
    return [
        Modifier(cursor.line.span, zones, me, giver, member, group, condition, some, layer)
        for some in by_hook(changes)
    ]


def read_aim(reader: Reader) -> Expression:
    start = reader.cursor.position
    value = reader.inside(reader.scope.without_chance(_LISTING)).anything()
    return coerce(value, Type.GROUP, reader.cursor.span_from(start))


def read_cost(reader: Reader, pool: Field) -> Expression:
    return reader.inside(reader.scope.without_chance(_LISTING)).read(Type.NUMBER, pool.name)


def read_requirement(reader: Reader) -> Requirement:
    """`require CONDITION [else REASON]`"""
    condition = reader.inside(reader.scope.without_chance(_LISTING)).read(Type.TRUTH)
    reason = reader.cursor.word("a reason").text if reader.cursor.accept("else") else "NotAllowed"
    reader.cursor.finish(["else"])
    if reason not in reader.catalogue.reasons:
        reader.catalogue.reasons.append(reason)
    return Requirement(condition, reason)


def _part(reader: Reader, giver: Variable) -> Part:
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
            known = [*moments, *vocabulary.trigger_moments]
            hint = suggestion(name.text, known, f"declare it with `moment {name.text}`")
            if name.text in reader.catalogue.events:
                message = f"`{name.text}` is an event, but `on` takes a moment"
                raise problem("wrong-type", message, name.span, f"write `after {name.text}`")
            raise problem("unknown-name", f"unknown moment `{name.text}`", name.span, hint)
        part.moment = vocabulary.find(moments, name, "moment")
        reader.cursor.finish()
    scope.can_expire = True
    lines = children_of(line)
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
    return part
