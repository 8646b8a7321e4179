"""Words entities, kinds and selectors."""

from __future__ import annotations

from copy import copy

from cardwright.language import expression_nodes as nodes
from cardwright.language.expression_nodes import Expression, Node, Variable
from cardwright.language.model import Archetype, Pile, Type
from cardwright.language.titles import spaced
from cardwright.language.wording import conditions, marks, values
from cardwright.language.wording.english import joined, listed, plural
from cardwright.language.wording.nouns import Noun, Speaker
from cardwright.language.wording.templates import Amount, Filler, Wording, Words


def noun(speaker: Speaker, value: Expression) -> Noun:
    match value:
        case Variable():
            meaning = speaker.meanings.get(value)
            if not isinstance(meaning, Noun):
                named = Noun(speaker, f"the {spaced(value.name)}", plural=value.type.is_plural)
                meaning = speaker.meanings[value] = noun(speaker, meaning) if meaning else named
            return meaning
        case nodes.Only():
            return noun(speaker, value.member)
        case nodes.KindValue():
            return mention(speaker, value.archetype)
        case nodes.Attribute():
            return _attribute(speaker, value)
        case nodes.Use():
            last = speaker.last
            text = values.defined(speaker, value)
            speaker.last = last or speaker.last
            traits = {value.definition.name}
            if isinstance(value.definition.value, nodes.Attribute):
                traits.add("player")
            return Noun(speaker, text, plural=value.type.is_plural, extra=traits)
        case nodes.Filtered():
            whole = noun(speaker, value.group)
            if whole.known and _excepts_known(speaker, value):
                return Noun(speaker, "the others", plural=True)
            group = _fresh(whole)
            for test in narrow(speaker, group, value.member, value.condition):
                speaker.meanings[value.member] = Noun(speaker, "it")
                if text := conditions.operand(speaker, test):
                    group.qualifiers.append(f"where {text}")
            return group
        case nodes.Summary(
            group=nodes.Taken(which="random", count=nodes.Literal(value=1)) as taken
        ):
            return _some(noun(speaker, taken.group), None, "random")
        case nodes.Summary(group=nodes.Taken(which="bottom") as taken):
            return _some(noun(speaker, taken.group), None, "last")
        case nodes.Summary():
            group = noun(speaker, value.group)
            if group.quantity == "one":
                return group
            return _some(group, None, "top" if value.group.type is Type.PILE else "first")
        case nodes.Taken():
            count = values.amount(speaker, value.count)
            return _some(noun(speaker, value.group), count, value.which)
        case nodes.Sorted(key=nodes.Attribute(name="age"), only_best=False):
            return noun(speaker, value.group)
        case nodes.Sorted():
            group = _fresh(noun(speaker, value.group))
            group.qualifiers.append(_order(speaker, value))
            return group
        case nodes.PileOf():
            return _contents(speaker, noun(speaker, value.owner), value.pile)
        case nodes.PilesOf():
            return _contents(speaker, noun(speaker, value.owners), value.pile)
        case nodes.Everywhere() | nodes.EveryKind():
            return Noun(speaker)
        case nodes.Players():
            return Noun(speaker, name="player")
        case nodes.Joined():
            return _union(speaker, value)
        case nodes.Conditional() if value in speaker.ways:
            return noun(speaker, value.chosen if speaker.ways[value] else value.otherwise)
    return Noun(speaker, _other(speaker, value), plural=value.type.is_plural)


def _order(speaker: Speaker, value: nodes.Sorted) -> str:
    key, end = value.key, "lowest"
    match key:
        case nodes.Operation(
            operator="mod", left=nodes.Operation(right=nodes.Attribute(name="seat") as first)
        ) if isinstance(value.group, nodes.Players):
            return f"(starting with {noun(speaker, first.subject).say()})"
        case nodes.Operation(operator="-", left=nodes.Literal(value=-1)):
            key, end = key.right, "highest"
    speaker.meanings[value.member], last = Noun(speaker, "it", extra={"player"}), speaker.last
    measure = values.amount(speaker, key).whole()
    speaker.last = last
    if value.only_best:
        if isinstance(key, nodes.FieldValue) and key.field.role == "pool":
            end = "most" if end == "highest" else "least"
        return f"with the {end} {measure.removeprefix('its ').removeprefix('the ')}"
    return f"(by {measure}, {end} first)"


def _other(speaker: Speaker, value: Expression) -> str:
    match value:
        case nodes.GameValue():
            return "the game" if value.name == "game" else "the active player"
        case nodes.FieldValue():
            return values.field_of(speaker, value)
        case nodes.Targets():
            return f"the possible targets of {noun(speaker, value.card).say()}"
        case nodes.Kept():
            whose = noun(speaker, value.host).say("possessive")
            return f"{whose} {'remaining ' * value.unmoved}targets"
        case nodes.Conditional():
            chosen, otherwise = (noun(speaker, it).say() for it in (value.chosen, value.otherwise))
            return (
                f"{chosen} if {conditions.operand(speaker, value.condition)}, or else {otherwise}"
            )
    return "nobody"


def _union(speaker: Speaker, value: nodes.Joined) -> Noun:
    if isinstance(speaker.last, Union) and speaker.last.shape == _shape(value):
        return speaker.last
    union = Union(speaker, plural=True)
    union.members, union.shape = _members(value), _shape(value)
    return union


def _members(value: Expression) -> list[Expression]:
    if isinstance(value, nodes.Joined):
        return _members(value.first) + _members(value.second)
    return [value.member if isinstance(value, nodes.Only) else value]


def _shape(value: Node) -> list[object]:
    """Equal for two writings of one expression."""
    parts = [it for it in vars(value).values() if not isinstance(it, Node | list)]
    return [value] if isinstance(value, Variable) else [*parts, *map(_shape, value.children())]


class Union(Noun):
    """Its members are worded only when it is, since that counts as mentioning them."""

    members: list[Expression]
    shape: list[object]

    @property
    def is_plural(self) -> bool:
        return self.quantity != "one" or self.count is not None

    def phrase(self, form: str = "", implied: frozenset[str] = frozenset()) -> str:
        if form == "many":
            return listed([noun(self.speaker, it).phrase(form) for it in self.members], "or")
        if not self.fixed:
            said = [self._member(it, form) for it in self.members]
            self.fixed = listed(said, "and" if self.is_plural and form != "bare" else "or")
            if self.count:
                self.fixed = f"{self.count.say()} of {self.fixed}"
            elif self.random and len(said) > 2:
                self.fixed = f"one of {self.fixed}"
            self.fixed = joined(self.fixed, "at random" if self.random else "")
        return self.fixed

    def _member(self, value: Expression, form: str) -> str:
        if isinstance(value, nodes.KindValue) and len(self.members) > 2:
            return marks.plain(value.archetype.title)
        member = noun(self.speaker, value)
        return (member if self.is_plural else one_of(member)).say("bare" if form == "bare" else "")


def _fresh(group: Noun) -> Noun:
    """A noun that can be narrowed without changing the one that a name stands for."""
    is_picked = group.count or group.quantity == "the"
    if group.fixed or group.known or is_picked or isinstance(group, Union):
        return Noun(group.speaker, place=f"among {group.say()}")
    copied = copy(group)
    copied.tags, copied.extra = [*group.tags], {*group.extra}
    copied.adjectives, copied.qualifiers = [*group.adjectives], [*group.qualifiers]
    return copied


def one_of(group: Noun) -> Noun:
    """Some one member, as a target or an event's subject is."""
    if group.fixed and not group.plural:
        return group
    group = copy(group) if isinstance(group, Union) and not group.known else _fresh(group)
    group.quantity = "one"
    return group


def _some(group: Noun, count: Amount | None, which: str) -> Noun:
    picked = one_of(group) if not count else group if isinstance(group, Union) else _fresh(group)
    picked.count, picked.random = count, which == "random"
    if which != "random":
        picked.quantity = "the"
        picked.adjectives.insert(0, which)
        if which in ("top", "bottom"):
            picked.place = picked.place.replace("in ", "of ", 1)
    return picked


def pile_name(speaker: Speaker, value: Expression) -> str:
    if isinstance(value, Variable) and isinstance(it := speaker.meanings.get(value), Expression):
        return pile_name(speaker, it)
    if not isinstance(value, nodes.PileOf):
        return noun(speaker, value).say()
    return _owned_pile(speaker, noun(speaker, value.owner), value.pile)


def _owned_pile(speaker: Speaker, owner: Noun, pile: Pile) -> str:
    last = speaker.last
    whose = "the" if pile.shared else owner.say("possessive")
    speaker.last = last
    return f"{whose} {speaker.lexicon.name('pile', pile.name)}"


def _contents(speaker: Speaker, owner: Noun, pile: Pile) -> Noun:
    resident = speaker.lexicon.residents.get(pile.zone)
    group = Noun(speaker, owner=owner, extra={pile.name})
    two_sides = speaker.lexicon.catalogue.most_players == 2
    if owner is speaker.you:
        group.side = "friendly"
    elif two_sides and "player" in owner.extra and owner.fixed.startswith("your "):
        group.side = "enemy"
    if resident:
        group.tags.append(resident)
    if not (resident and group.side):
        group.place = f"in {_owned_pile(speaker, owner, pile)}"
    return group


def _attribute(speaker: Speaker, value: nodes.Attribute) -> Noun:
    subject = noun(speaker, value.subject)
    if value.name == "kind":
        traits = {"fresh"}
        if speaker.payload and subject is speaker.meanings.get(speaker.payload[0]):
            traits.add(speaker.event)
        elif subject is speaker.me:
            traits.add(speaker.moment)
        return Owned(speaker, "a fresh copy of {}", owner=subject, extra=traits)
    if value.name in ("holder", "side"):
        if subject is speaker.you or "player" in subject.extra or subject.name == "player":
            return subject
        if subject.side == "friendly":
            return speaker.you
        word = speaker.lexicon.phrase("holder") or "owner"
        return subject.owner or Owned(speaker, "{'s} " + word, owner=subject, extra={"player"})
    names = {"left": "left neighbour", "right": "right neighbour"}
    names |= {"next": "next player", "previous": "previous player"}
    if value.name in ("next", "previous") and subject is speaker.you:
        return Noun(speaker, f"the {value.name} player", extra={"player"})
    if value.name == "next" and speaker.lexicon.catalogue.most_players == 2:
        if isinstance(subject, Owned) and speaker.event:
            return Noun(speaker, "the other player", extra={"player"})
        names["next"] = "opponent"
    return Owned(speaker, "{'s} " + names.get(value.name, value.name), owner=subject)


class Owned(Noun):
    """Something of another noun's, which goes in its gap, and is not mentioned until this is."""

    def phrase(self, form: str = "", implied: frozenset[str] = frozenset()) -> str:
        return self.say()

    def say(self, form: str = "", implied: frozenset[str] = frozenset()) -> str:
        if "|" in form or not self.owner:
            return super().say(form, implied)
        if form == "original":
            return self.owner.say()
        gap, owner_form = ("{}", "") if "{}" in self.fixed else ("{'s}", "possessive")
        text = self.fixed.replace(gap, self.owner.say(owner_form))
        return f"{text}'s" if form == "possessive" else text


def mention(speaker: Speaker, card: Archetype) -> Noun:
    """A printed card, with its numbers and keywords if the pack words them."""
    lexicon, title = speaker.lexicon, marks.plain(card.title)
    if card.name in lexicon.catalogue.symbol_kinds:
        return Noun(speaker, title)
    result = Noun(speaker, name=title, quantity="one", extra={tag.name for tag in card.tags})
    for tag in card.tags:
        if (wording := lexicon.get("mention", tag.name)) and wording.text:
            fillers = printed(speaker, card, wording)
            worded = (it.name for it in card.tags if lexicon.get("adjective", it.name))
            fillers["adjectives"] = Words(listed([lexicon.name("adjective", it) for it in worded]))
            one, many = (
                wording.fill({**fillers, "name": Words(name), "title": Words(title), "s": Words(s)})
                for name, s in ((title, ""), (plural(title), "s"))
            )
            result.name = f"{one}|{many}"
            result.tags = [it for it in card.tags if lexicon.get("keyword", it.name)]
            break
    return result


def printed(speaker: Speaker, card: Archetype, wording: Wording) -> dict[str, Filler]:
    lexicon = speaker.lexicon
    return {
        name: Amount(lexicon.reference(card.bases.get(field, 0)))
        for name, field in lexicon.catalogue.fields.items()
        if name in wording.placeholders
    }


def narrow(speaker: Speaker, group: Noun, member: Variable, test: Expression) -> list[Expression]:
    """Make a test of a member part of the noun. Gives the parts that English has no place for."""
    lexicon = speaker.lexicon
    match test:
        case nodes.Connective(operator="and"):
            return [rest for it in test.operands for rest in narrow(speaker, group, member, it)]
        case nodes.HasTag() if test.subject is member:
            group.tags += [test.tag] if test.tag not in group.tags else []
        case nodes.Use(arguments=[_, subject]) if subject is member and values.is_about_it(test):
            if text := lexicon.adjective(test.definition.name, noun(speaker, test.arguments[0])):
                is_after = text.startswith(("with ", "without ", "that ", "in ", "next to "))
                (group.qualifiers if is_after else group.adjectives).append(text)
        case nodes.Operation(left=nodes.Attribute(name="side", subject=subject)) if (
            subject is member
        ):
            if isinstance(test.right, nodes.Attribute):
                group.side = "friendly" if test.operator == "==" else "enemy"
                if noun(speaker, test.right) is not speaker.you:
                    group.qualifiers.append(f"(to {noun(speaker, test.right).say()})")
        case nodes.Operation(operator="!=") if test.left is member and _is_known(
            speaker, test.right
        ):
            group.other = True
        case nodes.Not(operand=nodes.Operation(operator="==") as same) if same.left is member:
            if _is_known(speaker, same.right):
                group.other = True
            else:
                group.qualifiers.append(f"except {noun(speaker, same.right).say()}")
        case nodes.Operation(
            operator="==",
            left=nodes.Attribute(name="kind", subject=subject),
            right=nodes.KindValue() as kind,
        ) if subject is member:
            group.name = marks.plain(kind.archetype.title)
        case nodes.Operation(left=nodes.FieldValue(subject=subject, field=field)) if (
            subject is member and field.type is Type.NUMBER
        ):
            name = values.field_name(speaker, field.name)
            limit = values.amount(speaker, test.right)
            bound = conditions.BOUNDS[test.operator].format(limit.whole())
            text = f"with {bound} {name}"
            if wording := lexicon.get("with", field.name):
                text = wording.fill({"amount": Words(bound)})
            elif test.operator == ">" and limit.reference and not limit.each:
                text = marks.number(limit.reference, "zero", f"with {name}", text)
            group.qualifiers.append(text)
        case nodes.Within(group=nodes.Filtered() as inner) if test.subject is member and isinstance(
            inner.group, nodes.Everywhere
        ):
            speaker.meanings[inner.member] = group
            return narrow(speaker, group, inner.member, inner.condition)
        case nodes.Not(operand=nodes.HasTag(subject=subject, tag=tag)) if subject is member:
            if lexicon.get("keyword", tag.name):
                group.qualifiers.append(f"without {lexicon.name('keyword', tag.name)}")
            elif lexicon.get("adjective", tag.name):
                group.adjectives.append(f"non-{lexicon.name('adjective', tag.name)}")
            else:
                group.adjectives.append(f"non-{lexicon.name('noun', tag.name).split('|')[0]}")
        case nodes.Not(
            operand=nodes.Operation(
                operator="==",
                left=nodes.Attribute(name="kind", subject=subject),
                right=nodes.KindValue(archetype=card),
            )
        ) if subject is member:
            group.qualifiers.append(f"except {marks.plain(card.title)}")
        case nodes.Not(operand=nodes.Within() as within) if within.subject is member:
            group.qualifiers.append(f"except {noun(speaker, within.group).say()}")
        case _:
            return [test]
    return []


def _is_known(speaker: Speaker, value: Expression) -> bool:
    if isinstance(value, nodes.Use):
        return noun(speaker, value).fixed in speaker.said
    if isinstance(value, nodes.Attribute) and value.name == "holder":
        return noun(speaker, value) is speaker.you
    meaning = speaker.meanings.get(value) if isinstance(value, Variable) else None
    if isinstance(meaning, Variable):
        return _is_known(speaker, meaning)
    return isinstance(meaning, Noun) and (meaning.known or meaning is speaker.me)


def _excepts_known(speaker: Speaker, group: nodes.Filtered) -> bool:
    match group.condition:
        case nodes.Not(operand=nodes.Operation(operator="==", left=left, right=right)):
            return left is group.member and _is_known(speaker, right)
    return False
