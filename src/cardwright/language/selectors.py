"""Selectors: the noun phrases that name groups, and the words that narrow and sum them up."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardwright.language import phrases
from cardwright.language.coercion import (
    NOBODY,
    as_plural,
    as_reference,
    coerce,
    group_type,
    member_type,
)
from cardwright.language.diagnostics import Span, problem, suggestion
from cardwright.language.expression_nodes import (
    AbilityIs,
    Aggregate,
    Attribute,
    Connective,
    EveryKind,
    Everywhere,
    Expression,
    Filtered,
    GameValue,
    HasFamily,
    HasTag,
    Joined,
    Kept,
    KindValue,
    Literal,
    Not,
    Operation,
    PileOf,
    Players,
    RandomNumber,
    SettingValue,
    Sorted,
    Summary,
    Taken,
    Targets,
    Variable,
    Within,
)
from cardwright.language.model import LOOSE_ZONE, Ability, Moment, Tag, Type

if TYPE_CHECKING:
    from cardwright.language.reader import Reader

DETERMINERS = ("each", "every", "all", "any", "one")
ADJECTIVES = ("friendly", "enemy", "other")
WORDS = (
    *DETERMINERS,
    *ADJECTIVES,
    *"players catalogue count first last top bottom random total highest lowest".split(),
    *"smaller larger targets".split(),
)
_SUFFIXES = ("plus", "except", "having", "without", "where", "sorted")
_ONE = Literal(Type.NUMBER, 1)
_EACH_MEMBER = "this is worked out for each member of a group"


def operand(reader: Reader) -> Expression:
    start = reader.cursor.position
    return as_plural(selection(reader.deeper()), reader.cursor.span_from(start))


def selection(reader: Reader) -> Expression:
    cursor = reader.cursor
    start = cursor.position
    group = reader.postfix()
    while _is_at_suffix(reader):
        span = cursor.span_from(start)
        group = as_plural(group, span)
        word = cursor.take().text
        result = group_type(group)
        member = reader.scope.variable("it", member_type(group))
        about = reader.inside(reader.scope.about(member, _EACH_MEMBER))
        if word == "plus":
            group = Joined(result, group, reader.typed(result, "postfix"))
        elif word == "sorted":
            cursor.expect("by")
            key = _measure(about, member)
            key = highest_first(key) if cursor.accept("descending") else key
            group = Sorted(result, group, member, key, span)
        elif word == "with":
            is_highest = cursor.take().text == "highest"
            key = _measure(about, member)
            key = highest_first(key) if is_highest else key
            group = Sorted(result, group, member, key, span, only_best=True)
        else:
            group = Filtered(result, group, member, _narrowing(word, reader, about, member))
    return group


def _is_at_suffix(reader: Reader) -> bool:
    cursor = reader.cursor
    if cursor.at("with"):
        return cursor.peek().text in ("highest", "lowest") and not reader.scope.ranks_options
    return cursor.token.text in _SUFFIXES


def highest_first(key: Expression) -> Expression:
    """It subtracts from -1, since the lowest number has no negative."""
    return Operation(Type.NUMBER, "-", Literal(Type.NUMBER, -1), key)


def _measure(about: Reader, member: Variable) -> Expression:
    """A number for each member. A lone field or pile is the member's, or all would be equal."""
    cursor, catalogue, name = about.cursor, about.catalogue, about.upcoming()
    if member.type is Type.ENTITY and cursor.peek().text not in (".", "+", "-", "*", "/", "mod"):
        if (field := catalogue.fields.get(name)) and field.per == "player":
            return coerce(about.field_of(field, member), Type.NUMBER, cursor.take().span)
        if (pile := catalogue.piles.get(name)) and not pile.shared:
            return coerce(PileOf(Type.PILE, member, pile), Type.NUMBER, cursor.take().span)
    return about.typed(Type.NUMBER, "value")


def _narrowing(word: str, reader: Reader, about: Reader, member: Variable) -> Expression:
    if word == "where":
        return about.typed(Type.TRUTH, "condition")
    if word == "except":
        start = reader.cursor.position
        excepted = reader.inside(reader.scope.without_chance(_EACH_MEMBER)).postfix()
        return Not(Type.TRUTH, matches(member, excepted, reader.cursor.span_from(start), False))
    tests = [_tagged(reader, member)]
    while _is_at_tag(reader):
        tests.append(_tagged(reader, member))
    return all_of(tests if word == "having" else [Not(Type.TRUTH, test) for test in tests])


def _is_at_tag(reader: Reader) -> bool:
    word = reader.upcoming()
    return word in reader.catalogue.tags or word in reader.catalogue.families


def _tagged(reader: Reader, member: Variable) -> Expression:
    """A family's name is a test for any of its tags."""
    if family := reader.catalogue.families.get(reader.upcoming()):
        reader.cursor.take()
        return HasFamily(Type.TRUTH, [member], family)
    return HasTag(Type.TRUTH, member, reader.declared(reader.catalogue.tags, "tag"))


def tag_list(reader: Reader) -> list[Tag]:
    """A family's name stands for all of its tags."""
    tags: list[Tag] = []
    while not tags or _is_at_tag(reader):
        if family := reader.catalogue.families.get(reader.upcoming()):
            reader.cursor.take()
            tags += family.tags
        else:
            tags.append(reader.declared(reader.catalogue.tags, "tag"))
    return tags


def announced_moment(reader: Reader) -> Moment:
    span = reader.cursor.token.span
    moment = reader.declared(reader.catalogue.moments, "moment")
    if not moment.announcing:
        hint = f"declare it as `moment {moment.name} announced`"
        raise problem("wrong-type", f"`{moment.name}` is not announced", span, hint)
    return moment


def all_of(tests: list[Expression]) -> Expression:
    return tests[0] if len(tests) == 1 else Connective(Type.TRUTH, "and", tests)


def matches(subject: Expression, pattern: Expression, span: Span, anywhere: bool) -> Expression:
    """Whether the subject is that entity, is of that kind, or is in that group."""
    if pattern.type.is_reference:
        subject = coerce(subject, Type.KIND, span) if pattern.type is Type.KIND else subject
        return Operation(Type.TRUTH, "==", subject, pattern)
    return Within(Type.TRUTH, subject, as_plural(pattern, span), anywhere)


def membership(reader: Reader, subject: Expression, span: Span) -> Expression:
    """What follows `in`. A kind is among entities if one of them is of that kind."""
    group = operand(reader)
    if subject.type is member_type(group):
        return Within(Type.TRUTH, subject, group)
    if subject.type is Type.ENTITY:
        return Within(Type.TRUTH, coerce(subject, Type.KIND, span), group)
    member = reader.scope.variable("it", Type.ENTITY)
    of_that_kind = Filtered(Type.GROUP, group, member, matches(member, subject, span, False))
    return Summary(Type.TRUTH, "any", of_that_kind)


def predicate(reader: Reader, subject: Expression, span: Span) -> Expression:
    """What follows `is`."""
    cursor = reader.cursor
    if isinstance(subject, SettingValue) and (choices := subject.setting.choices):
        token = cursor.take()
        if token.text not in choices:
            message = f"`{token.text}` is not a value of `{subject.setting.name}`"
            raise problem("unknown-name", message, token.span, suggestion(token.text, choices))
        return Operation(Type.TRUTH, "==", subject, Literal(Type.NUMBER, choices.index(token.text)))
    if subject.type is Type.ABILITY:
        known: dict[str, Ability | Tag] = {**reader.catalogue.tags, **reader.catalogue.abilities}
        return AbilityIs(Type.TRUTH, subject, reader.declared(known, "ability"))
    if subject.type in (Type.NUMBER, Type.TRUTH):
        return reader.compared(subject, "==", span)
    subject = as_reference(subject, span)
    start = cursor.position
    return matches(subject, selection(reader.deeper()), cursor.span_from(start), anywhere=True)


def noun_phrase(reader: Reader) -> Expression | None:
    """Adjectives and tags, as in `each other friendly Beast`, and perhaps where to look."""
    cursor, catalogue, scope = reader.cursor, reader.catalogue, reader.scope
    start = cursor.position
    determined = cursor.accept_one_of(DETERMINERS)
    member = scope.variable("it", Type.ENTITY)
    tests: list[Expression] = []
    homes: list[tuple[int, ...]] = []
    friendly: Expression | None = None
    others: list[Operation] = []
    while word := reader.upcoming():
        if word in catalogue.tags:
            tag = reader.declared(catalogue.tags, "tag")
            tests.append(HasTag(Type.TRUTH, member, tag))
            homes += [tag.home] if tag.home else []
        elif word in catalogue.families:
            tests.append(_tagged(reader, member))
        elif word == "marked" and cursor.peek().text in catalogue.tags:
            cursor.take()
            tests.append(HasTag(Type.TRUTH, member, reader.declared(catalogue.tags, "tag"), True))
        elif word in reader.vocabulary.adjectives:
            adjective = reader.vocabulary.adjectives[word]
            tests.append(phrases.used_on(reader, adjective, member, cursor.take().span))
        elif word == "other":
            cursor.take()
            others.append(Operation(Type.TRUTH, "!=", member, scope.me))
            tests.append(others[-1])
        elif word in ADJECTIVES:
            tests.append(_on_side(cursor.take().text, member, scope.keeper or scope.me))
            friendly = tests[-1] if word == "friendly" else friendly
        elif word in catalogue.archetypes and (determined or tests) and cursor.peek().text != ".":
            card = reader.declared(catalogue.archetypes, "card")
            tests.append(matches(member, KindValue(Type.KIND, card), card.span, False))
        else:
            break
    if determined and not tests and _is_at_suffix(reader):
        return Everywhere(Type.GROUP, catalogue.active_zones())
    if not tests:
        return reader.deeper().postfix() if determined else None
    following = cursor.token
    if following.text[:1].isupper() and not reader.is_known(following.text):
        raise reader.vocabulary.unknown(following, "tag", catalogue.tags)
    if cursor.accept("players"):
        base = _players(reader)
        # A card is no player, so the others are those besides its holder.
        for test in others:
            test.right = scope.holder
    elif cursor.accept("in"):
        start = cursor.position
        base = as_plural(reader.deeper().postfix(), cursor.span_from(start))
    else:
        zones = min(homes, key=len, default=catalogue.active_zones())
        # Friends are all in one holder's piles, unless teams or shared piles say otherwise.
        elsewhere = {LOOSE_ZONE, *(pile.zone for pile in catalogue.piles.values() if pile.shared)}
        nearby = friendly and not catalogue.allegiance and elsewhere.isdisjoint(zones)
        base = Everywhere(Type.GROUP, zones, scope.holder if nearby else None)
    member.type = member_type(base)
    return Filtered(group_type(base), base, member, all_of(tests))


def _players(reader: Reader) -> Expression:
    """What follows `players`."""
    everyone, span = Players(Type.GROUP), reader.cursor.token.span
    if not reader.cursor.accept("starting", "with"):
        return everyone
    member = reader.scope.variable("it", Type.ENTITY)
    first = reader.inside(reader.scope.without_chance(_EACH_MEMBER)).deeper()
    seats = (
        Attribute(Type.NUMBER, "seat", it) for it in (member, first.typed(Type.ENTITY, "postfix"))
    )
    apart, count = Operation(Type.NUMBER, "-", *seats), Summary(Type.NUMBER, "count", everyone)
    return Sorted(Type.GROUP, everyone, member, Operation(Type.NUMBER, "mod", apart, count), span)


def _on_side(word: str, member: Variable, me: Expression) -> Expression:
    side, own_side = (Attribute(Type.ENTITY, "side", subject) for subject in (member, me))
    if word == "friendly":
        return Operation(Type.TRUTH, "==", side, own_side)
    not_these = (own_side, GameValue(Type.ENTITY, "game"), NOBODY)
    return all_of([Operation(Type.TRUTH, "!=", side, other) for other in not_these])


def built_in(reader: Reader) -> Expression | None:
    cursor = reader.cursor
    word, span = cursor.token.text, cursor.token.span
    default_stream = reader.catalogue.streams["Chance"]
    if cursor.accept("players"):
        return _players(reader)
    if cursor.accept("catalogue"):
        return EveryKind(Type.KINDS)
    if cursor.accept("count", "of"):
        return Summary(Type.NUMBER, "count", operand(reader))
    if cursor.accept("first", "of"):
        return _first(operand(reader))
    if cursor.accept("last", "of"):
        group = operand(reader)
        return _first(Taken(group_type(group), "bottom", _ONE, group, default_stream, span))
    if cursor.accept("targets", "for"):
        moment = reader.declared(reader.catalogue.moments, "moment")
        cursor.expect("of")
        return Targets(Type.GROUP, reader.typed(Type.ENTITY, "unary"), moment)
    if reader.catalogue.keeping and cursor.accept("chosen", "targets", "of"):
        return Kept(Type.GROUP, reader.typed(Type.ENTITY, "unary"), 0)
    if reader.catalogue.keeping and cursor.accept("remaining", "targets", "of"):
        return Kept(Type.GROUP, reader.typed(Type.ENTITY, "unary"), 0, unmoved=True)
    if cursor.accept("smaller", "of") or cursor.accept("larger", "of"):
        left = reader.typed(Type.NUMBER, "value")
        cursor.expect("and")
        return Operation(Type.NUMBER, word, left, reader.typed(Type.NUMBER, "value"))
    if cursor.accept_one_of(("top", "bottom")):
        count = reader.typed(Type.NUMBER, "value")
        cursor.expect("of")
        group = operand(reader)
        return Taken(group_type(group), word, count, group, default_stream, span)
    if cursor.accept_one_of(("total", "highest", "lowest")):
        member = reader.scope.variable("it", Type.ENTITY)
        value = _measure(reader.inside(reader.scope.about(member, _EACH_MEMBER)), member)
        cursor.expect("of")
        return Aggregate(Type.NUMBER, word, operand(reader), member, value)
    return _random(reader, span) if cursor.accept("random") else None


def _first(group: Expression) -> Expression:
    return Summary(member_type(group), "first", group)


def _random(reader: Reader, span: Span) -> Expression:
    cursor = reader.cursor
    if reader.scope.pure:
        hint = "pick it beforehand, with `let`, in a body"
        raise problem("impure", f"nothing can be random here: {reader.scope.pure}", span, hint)
    if cursor.accept("number", "from"):
        lowest = reader.typed(Type.NUMBER, "value")
        cursor.expect("to")
        highest = reader.typed(Type.NUMBER, "value")
        return RandomNumber(Type.NUMBER, lowest, highest, reader.stream(), span)
    cursor.accept("of")
    start = cursor.position
    first = selection(reader.deeper())
    if first.type is Type.NUMBER:
        cursor.expect("of")
        group = operand(reader)
        return Taken(group_type(group), "random", first, group, reader.stream(), span)
    group = as_plural(first, cursor.span_from(start))
    return _first(Taken(group_type(group), "random", _ONE, group, reader.stream(), span))
