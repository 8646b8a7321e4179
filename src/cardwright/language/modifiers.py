"""Modifiers: what they change, in which layer, and where they are in force."""

from cardwright.language.coercion import as_plural
from cardwright.language.diagnostics import Span, problem
from cardwright.language.expression_nodes import (
    Conditional,
    Expression,
    GameValue,
    Literal,
    Only,
    Variable,
    Within,
)
from cardwright.language.lexer import TokenKind
from cardwright.language.model import (
    EVERY_ZONE,
    Change,
    Effect,
    Field,
    Modifier,
    Tag,
    Trigger,
    Type,
)
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope, rule_scope
from cardwright.language.vocabulary import Vocabulary

GIVEN_LAYER, STANDING_LAYER = "Given", "Standing"
_AGAIN = "a modifier is worked out again and again"
_AFTER_ZONES = ("as", "at", "innate", "once")


def zones_of(reader: Reader, default: frozenset[int]) -> frozenset[int]:
    """`while in PILE...` or `anywhere`."""
    cursor, piles = reader.cursor, reader.catalogue.piles
    if cursor.accept("anywhere"):
        return EVERY_ZONE
    if not cursor.accept("while", "in"):
        return default
    zones = {reader.declared(piles, "pile").zone}
    while cursor.token.kind is TokenKind.WORD and cursor.token.text not in _AFTER_ZONES:
        zones.add(reader.declared(piles, "pile").zone)
    return frozenset(zones)


def read_changes(reader: Reader, about: Reader) -> list[Change]:
    """`STAT +1 and STAT = 3 and TAG and no TAG and every FAMILY and RELATION from GROUP`"""
    cursor, catalogue = reader.cursor, reader.catalogue
    known: dict[str, Field | Tag] = {**catalogue.tags, **catalogue.fields}
    changes: list[Change] = []
    while not changes or cursor.accept("and"):
        word = cursor.accept_one_of(("no", "every"))
        if word == "every" or (word and reader.upcoming() in catalogue.families):
            family = reader.declared(catalogue.families, "family")
            operator = "lose" if word == "no" else "gain"
            changes += [Change(tag, operator, family=family) for tag in family.tags]
        elif word:
            changes.append(Change(reader.declared(catalogue.tags, "tag"), "lose"))
        else:
            span = cursor.token.span
            changes.append(_change(reader, about, reader.declared(known, "stat or tag"), span))
    if cursor.at(","):
        raise cursor.expected("`and`", "join changes with `and`")
    return changes


def _change(reader: Reader, about: Reader, target: Field | Tag, span: Span) -> Change:
    cursor = reader.cursor
    if isinstance(target, Tag):
        return Change(target, "gain")
    if target.is_relation:
        cursor.expect("from")
        start = cursor.position
        group = reader.inside(reader.scope.without_chance(_AGAIN)).anything()
        group = as_plural(group, cursor.span_from(start))
        holds = Within(Type.TRUTH, GameValue(Type.ENTITY, "related"), group, anywhere=True)
        ways = (Literal(Type.NUMBER, it) for it in (1, 0))
        return Change(target, "+", Conditional(Type.NUMBER, holds, *ways))
    # Designers name a pool when they mean its maximum.
    stat = target.maximum if isinstance(target.maximum, Field) else target
    if stat.role != "stat":
        message = f"`{target.name}` is a {target.role}, and only a stat or tag can be modified"
        raise problem("wrong-type", message, span, "change it with `gain` or `set`")
    operator = "+" if cursor.at("-") else cursor.accept_one_of(("+", "=", "*"))
    if not operator:
        raise cursor.expected("`+`, `-`, `*` or `=`", f"write it as `{target.name} +1`")
    names = {"=": f"new_{target.name}", "*": f"{target.name}_factor", "+": f"{target.name}_bonus"}
    return Change(stat, operator, about.read(Type.NUMBER, names[operator]))


def layer_of(reader: Reader) -> str:
    """Empty if the line names none."""
    layers = {name: name for name in reader.catalogue.layers}
    return reader.declared(layers, "layer") if reader.cursor.accept("as") else ""


def by_modifier(
    vocabulary: Vocabulary, changes: list[Change], named: str, usual: str
) -> list[tuple[list[Change], str]]:
    """Each layer, and each live stat, is worked out on its own, so needs a modifier of its own."""
    sorted_out: dict[tuple[Field | None, str], list[Change]] = {}
    for change in changes:
        target = change.target
        how = change.operator if isinstance(target, Field) else ""
        layer = named or vocabulary.usual_layers.get((target, how), usual)
        live = target if isinstance(target, Field) and target.live else None
        sorted_out.setdefault((live, layer), []).append(change)
    return [(some, layer) for (_, layer), some in sorted_out.items()]


def read_reach(reader: Reader, word: str) -> tuple[Expression, Expression | None, frozenset[int]]:
    """`[WORD GROUP] [if CONDITION] [WHERE]`"""
    cursor, pure = reader.cursor, reader.inside(reader.scope.without_chance(_AGAIN))
    group = pure.read(Type.GROUP) if cursor.accept(word) else Only(Type.GROUP, reader.scope.me)
    condition = pure.read(Type.TRUTH) if cursor.accept("if") else None
    return group, condition, zones_of(reader, frozenset(reader.catalogue.active_zones()))


def read_modifiers(reader: Reader, giver: Variable, usual_layer: str) -> list[Modifier]:
    cursor, me = reader.cursor, reader.scope.me
    member = reader.scope.variable("it", Type.ENTITY)
    changes = read_changes(reader, reader.inside(reader.scope.about(member, _AGAIN)))
    group, condition, zones = read_reach(reader, "of")
    named = layer_of(reader)
    cursor.finish(["of", "if", "while", "anywhere", "as"])
    return [
        Modifier(cursor.line.span, zones, me, giver, member, group, condition, some, layer)
        for some, layer in by_modifier(reader.vocabulary, changes, named, usual_layer)
    ]


def bare_ending(vocabulary: Vocabulary, span: Span) -> Effect:
    """An ending that hears no event: the kernel itself looks for its records."""
    scope, giver = rule_scope(Scope.fresh())
    rule = Trigger(span, EVERY_ZONE, scope.me, giver, False, None, [], None, [], is_ending=True)
    vocabulary.catalogue.effects.append(Effect(rules=[rule]))
    return vocabulary.catalogue.effects[-1]


def loan_ending(vocabulary: Vocabulary, span: Span) -> Effect:
    ending = bare_ending(vocabulary, span)
    ending.captures = [Variable(Type.NUMBER, name) for name in ("renewed", "effect")]
    return ending
