"""Words numbers, and the phrases that a pack defines."""

from __future__ import annotations

import re
from dataclasses import replace

from cardwright.language import expression_nodes as nodes
from cardwright.language.expression_nodes import Expression, Variable
from cardwright.language.model import Type
from cardwright.language.titles import spaced
from cardwright.language.wording import conditions, groups
from cardwright.language.wording.english import joined
from cardwright.language.wording.nouns import Noun, Speaker
from cardwright.language.wording.templates import Amount, Filler, Words

_ARITHMETIC = {
    "+": "{} plus {}",
    "-": "{} minus {}",
    "*": "{} times {}",
    "/": "{} divided by {}",
    "mod": "the remainder of {} divided by {}",
    "smaller": "the smaller of {} and {}",
    "larger": "the larger of {} and {}",
}


def filler(speaker: Speaker, value: Expression) -> Filler:
    if value.type is Type.NUMBER:
        return amount(speaker, value)
    if value.type is Type.TRUTH:
        return Words(conditions.condition(speaker, value))
    return groups.noun(speaker, value)


def resolved(speaker: Speaker, value: Expression) -> Expression:
    """What a name, or the way of an `if` that is being worded, comes to."""
    if isinstance(value, Variable) and isinstance(it := speaker.meanings.get(value), Expression):
        return resolved(speaker, it)
    if isinstance(value, nodes.Conditional) and value in speaker.ways:
        return resolved(speaker, value.chosen if speaker.ways[value] else value.otherwise)
    return value


def is_zero(value: Expression) -> bool:
    return isinstance(value, nodes.Literal) and value.value == 0


def is_about_it(use: nodes.Use) -> bool:
    return [it.name for it in use.definition.parameters] == ["it"]


class Computed(Amount):
    """It is worded when it is used, so that what it mentions is mentioned in order."""

    def __init__(self, speaker: Speaker, value: Expression) -> None:
        super().__init__(
            traits={"computed", "reported"} if value in speaker.payload else {"computed"}
        )
        if isinstance(value, nodes.Use):
            self.traits.add(value.definition.name)
        self.speaker, self.value = speaker, value

    def say(self, form: str = "", implied: frozenset[str] = frozenset()) -> str:
        self.text = self.text or computed(self.speaker, self.value)
        return super().say(form, implied)


def amount(speaker: Speaker, value: Expression) -> Amount:
    lexicon = speaker.lexicon
    if value in speaker.stale and isinstance(old := resolved(speaker, value), nodes.FieldValue):
        return Amount(text=field_of(speaker, old, "former"), traits={"computed"})
    match value := resolved(speaker, value):
        case nodes.Literal():
            return Amount(str(value.value), traits={"one"} if value.value == 1 else set())
        case nodes.SettingValue():
            return Amount(lexicon.reference(value.setting))
        case nodes.RandomNumber():
            ends = (amount(speaker, it).whole() for it in (value.lowest, value.highest))
            return Amount(text="-".join(ends))
        case nodes.Summary():
            group = groups.noun(speaker, value.group)
            each = group.say("bare")
            many = group.phrase().removeprefix("all ")
            return Amount("1", f"the number of {many}", each)
        case nodes.FieldValue() if wording := lexicon.get("each", value.field.name):
            each = wording.fill({"it": groups.noun(speaker, value.subject)})
            return Amount("1", field_of(speaker, value), each)
        case nodes.Operation(operator="-") if is_zero(value.left):
            inner = _per_point(amount(speaker, value.right))
            return replace(inner, reference=f"~{inner.reference}")
        case nodes.Operation(operator="*"):
            left, right = amount(speaker, value.left), amount(speaker, value.right)
            for factor, counted in ((left, right), (right, left)):
                if factor.reference and not factor.each:
                    counted = _per_point(counted)
                    if counted.each and counted.reference in ("1", "~1"):
                        return Amount(counted.reference[:-1] + factor.reference, each=counted.each)
    return Computed(speaker, value)


def _per_point(value: Amount) -> Amount:
    return value if value.reference else Amount("1", each=f"point of {value.say()}")


def computed(speaker: Speaker, value: Expression) -> str:
    match value:
        case Variable():
            if value in speaker.results:
                return speaker.results[value].partition("|")[0]
            if value.type is Type.TRUTH:
                return spaced(value.name)
            return "that much" if value in speaker.payload else f"the {spaced(value.name)}"
        case nodes.FieldValue():
            return field_of(speaker, value)
        case nodes.Use():
            return defined(speaker, value)
        case nodes.Operation(
            operator="-", left=nodes.FieldValue() as most, right=nodes.FieldValue() as pool
        ) if pool.field.maximum is most.field:
            name = field_name(speaker, pool.field.name)
            return f"{groups.noun(speaker, pool.subject).say('possessive')} missing {name}"
        case nodes.Operation():
            sides = (_term(speaker, it, value) for it in (value.left, value.right))
            return _ARITHMETIC[value.operator].format(*sides)
        case nodes.Aggregate():
            speaker.meanings[value.member], last = Noun(speaker, "it"), speaker.last
            what = f"{value.operator} {amount(speaker, value.value).whole().removeprefix('its ')}"
            speaker.last = last
            whose = groups.noun(speaker, value.group).say()
            return f"their {what}" if whose == "them" else f"the {what} of {whose}"
        case nodes.Attribute():
            return f"{groups.noun(speaker, value.subject).say('possessive')} {value.name}"
        case nodes.Conditional():
            chosen, other = (amount(speaker, it).whole() for it in (value.chosen, value.otherwise))
            test = conditions.operand(speaker, value.condition)
            return f"{other} ({chosen} if {test})" if test else chosen
    return "the number of turns so far"


def _term(speaker: Speaker, value: Expression, whole: nodes.Operation) -> str:
    inner = resolved(speaker, value)
    if not isinstance(inner, nodes.Operation) or (inner.operator == "-" and is_zero(inner.left)):
        return amount(speaker, value).whole()
    text = computed(speaker, inner)
    is_loose = whole.operator in ("*", "/") or (whole.operator == "-" and value is whole.right)
    return f"({text})" if is_loose and inner.operator in ("+", "-") else text


def field_name(speaker: Speaker, name: str, owner: Noun | None = None) -> str:
    wording = speaker.lexicon.get("field", name)
    return (wording and wording.fill({"it": owner or Words("it")})) or spaced(name)


def without_kind(value: Expression) -> Expression:
    return value.subject if isinstance(value, nodes.Attribute) and value.name == "kind" else value


def field_of(speaker: Speaker, value: nodes.FieldValue, adjective: str = "") -> str:
    subject = without_kind(value.subject)
    owner = groups.noun(speaker, subject)
    name = field_name(speaker, value.field.name, owner)
    pools = speaker.lexicon.catalogue.fields.values()
    if any(
        it.maximum is value.field and field_name(speaker, it.name, owner) == name for it in pools
    ):
        name = f"maximum {name}"
    name = joined(adjective, "" if subject is value.subject else "printed", name)
    return f"the {name}" if value.field.per == "game" else f"{owner.say('possessive')} {name}"


def defined(speaker: Speaker, use: nodes.Use) -> str:
    name = use.definition.name
    me, *arguments = (filler(speaker, it) for it in use.arguments)
    if is_about_it(use):
        if wording := speaker.lexicon.get("property", name):
            return wording.fill({"self": me, "it": arguments[0]})
        return f"{arguments[0].say('possessive')} {spaced(name)}"
    pattern = re.sub(r"\(\w+\)", "()", name)
    if wording := speaker.lexicon.get("define", pattern):
        return wording.fill({"self": me, **dict(zip(wording.slots, arguments, strict=True))})
    return in_own_words(pattern, arguments)


def in_own_words(pattern: str, arguments: list[Filler]) -> str:
    said = iter(arguments)
    return re.sub(r"\(\)", lambda _: next(said).say(), pattern.replace("_", " "))
