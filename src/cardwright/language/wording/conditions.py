"""Words conditions."""

from __future__ import annotations

from cardwright.language import expression_nodes as nodes
from cardwright.language.expression_nodes import Expression, Variable
from cardwright.language.model import Ability, Type
from cardwright.language.titles import spaced
from cardwright.language.wording import groups, marks, values
from cardwright.language.wording.english import joined, listed
from cardwright.language.wording.nouns import Noun, Speaker

BOUNDS = {"<=": "{} or less", ">=": "{} or more", "<": "less than {}", ">": "more than {}"}
BOUNDS |= {"==": "exactly {}", "!=": "other than {}"}
_LONG_BOUNDS = {"<=": "at most", ">=": "at least", "<": "less than", ">": "more than"}
_LONG_BOUNDS |= {"==": "equal to", "!=": "different from"}
_CONTROL = "you control"
_OPPOSITES = {"<=": ">", ">": "<=", ">=": "<", "<": ">=", "==": "!=", "!=": "=="}


def condition(speaker: Speaker, test: Expression, holds: bool = True) -> str:
    """Empty if the pack has made it silent."""
    match test := values.resolved(speaker, test):
        case nodes.Not():
            return condition(speaker, test.operand, not holds)
        case nodes.Connective():
            parts = [operand(speaker, it, holds) for it in test.operands]
            if (test.operator == "or") == holds and not all(parts):
                # One way for it to hold is taken for granted, and so the whole is.
                return ""
            parts = list(filter(None, parts))
            if all(it.startswith(_CONTROL) for it in parts):
                parts[1:] = [it.removeprefix(_CONTROL).strip() for it in parts[1:]]
            return listed(parts, "and" if (test.operator == "and") == holds else "or")
        case nodes.Summary() if holds and test.group in speaker.acted_on:
            return ""
        case nodes.Summary():
            return _existence(speaker, groups.noun(speaker, test.group), holds)
        case nodes.Operation():
            operator = test.operator if holds else _OPPOSITES[test.operator]
            return _comparison(speaker, test, operator)
        case nodes.Within(group=nodes.Filtered(group=nodes.Everywhere()) as group):
            speaker.meanings[group.member] = groups.noun(speaker, test.subject)
            return _description(speaker, group, holds)
        case nodes.Within():
            pile = test.group.pile.name if isinstance(test.group, nodes.PileOf) else ""
            if speaker.lexicon.is_silent("pile", pile) or (holds and _arrived(speaker, test, pile)):
                return ""
            subject = _being(speaker, test.subject, holds)
            return f"{subject} {'in' if pile else 'among'} {groups.pile_name(speaker, test.group)}"
        case nodes.HasTag():
            return _quality(speaker, test.subject, test.tag.name, holds)
        case nodes.Use() if values.is_about_it(test):
            return _quality(speaker, test.arguments[1], test.definition.name, holds)
        case nodes.HasRule():
            owner = groups.noun(speaker, test.subject)
            has = owner.say("has|have" if holds else "lacks|lack")
            return f"{owner.say('subject')} {has} {spaced(test.rule.name)}"
        case nodes.HasFamily() | nodes.Related() | nodes.CanAnnounce():
            return _relation(speaker, test, holds)
        case nodes.Sees():
            viewer, seen = (groups.noun(speaker, it).say() for it in (test.viewer, test.subject))
            return f"{viewer} {'can' if holds else 'cannot'} see {seen}"
        case nodes.AbilityIs():
            what = "" if isinstance(test.wanted, Ability) else marks.ARTICLE
            return joined("the action is", "" if holds else "not", what, spaced(test.wanted.name))
        case Variable() if not holds and "|" in speaker.results.get(test, ""):
            return speaker.results[test].partition("|")[2]
        case nodes.Literal():
            return "yes" if bool(test.value) == holds else "no"
        case nodes.SettingValue():
            if speaker.lexicon.is_silent("option", test.setting.name):
                return ""
            return (
                f"{speaker.lexicon.name('option', test.setting.name)} is {'on' if holds else 'off'}"
            )
    text = values.computed(speaker, test)
    if holds or not text:
        return text
    return f"{text[:-1]} does not apply" if text.endswith(":") else f"not {text}"


def _relation(
    speaker: Speaker, test: nodes.HasFamily | nodes.Related | nodes.CanAnnounce, holds: bool
) -> str:
    subject, *others = (
        groups.noun(speaker, it) for it in test.children() if isinstance(it, Expression)
    )
    opening, has = subject.say("subject"), subject.say("has|have")
    if isinstance(test, nodes.CanAnnounce):
        return f"{opening} {'can' if holds else 'cannot'} announce {spaced(test.moment.name)}"
    if isinstance(test, nodes.Related):
        name = values.field_name(speaker, test.relation.name)
        return joined(opening, has, "" if holds else "no", name, "from", others[0].say())
    what = f"{marks.ARTICLE if holds else 'no'} {spaced(test.family.name).lower()}"
    if others:
        return f"{opening} {subject.say('shares|share')} {what} with {others[0].say()}"
    return f"{opening} {has} {what}"


def _arrived(speaker: Speaker, test: nodes.Within, pile: str) -> bool:
    """Whether it only asks if the clause before did what it says, and sent something there."""
    if not isinstance(test.group, nodes.PileOf) or test.subject not in speaker.acted_on:
        return False
    subject, owner = (groups.noun(speaker, it) for it in (test.subject, test.group.owner))
    side = "friendly" if owner is speaker.you else "enemy"
    return (
        subject is speaker.last
        and subject.side == side
        and speaker.previous.endswith(f" {speaker.lexicon.name('pile', pile)}")
    )


def operand(speaker: Speaker, test: Expression, holds: bool = True) -> str:
    """A condition that is only part of a sentence's opening, and so cannot be a label."""
    text = condition(speaker, test, holds)
    if text.endswith(":"):
        return f"{text[:-1]} applies"
    if isinstance(test, nodes.Connective) and (" and " in text or " or " in text):
        return f"({text})"
    return text


def _being(speaker: Speaker, subject: Expression, holds: bool) -> str:
    noun = groups.noun(speaker, subject)
    return joined(noun.say("subject"), noun.say("is|are"), "" if holds else "not")


def _description(speaker: Speaker, group: nodes.Filtered, holds: bool) -> str:
    if isinstance(group.condition, nodes.HasTag | nodes.Use):
        return condition(speaker, group.condition, holds)
    subject = _being(speaker, group.member, holds)
    last = speaker.last
    description = groups.one_of(groups.noun(speaker, group))
    speaker.last = last
    if not description.tags:
        return joined(subject, *description.adjectives, description.side)
    return f"{subject} {description.phrase()}"


def _quality(speaker: Speaker, subject: Expression, name: str, holds: bool) -> str:
    lexicon = speaker.lexicon
    if holds and (wording := lexicon.get("is", name)):
        return wording.fill({"self": speaker.me, "it": groups.noun(speaker, subject)})
    if lexicon.get("keyword", name):
        noun = groups.noun(speaker, subject)
        has = noun.say("has|have" if holds else "lacks|lack")
        return f"{noun.say('subject')} {has} {lexicon.name('keyword', name)}"
    if lexicon.get("noun", name):
        word = lexicon.name("noun", name).split("|")[0]
        return f"{_being(speaker, subject, holds)} {marks.ARTICLE} {word}"
    word = lexicon.adjective(name, speaker.me) or spaced(name)
    return f"{_being(speaker, subject, holds)} {word}"


def _existence(speaker: Speaker, group: Noun, holds: bool, bound: str = "") -> str:
    if group.fixed or group.known:
        return f"there are {bound or ('any' if holds else 'none')} of {group.say()}"
    yours = group.side == "friendly" and not group.place
    implied = frozenset({"friendly"} if yours else ())
    if group.side == "enemy" and not group.place and group.owner and bound:
        many = group.phrase("", frozenset({"enemy"})).removeprefix("all ")
        return f"{group.owner.say()} has {bound} {many}"
    if holds and not bound:
        return f"{_CONTROL if yours else 'there is'} {groups.one_of(group).say('', implied)}"
    many = group.phrase("", implied).removeprefix("all ")
    return f"{_CONTROL if yours else 'there are'} {bound or 'no'} {many}"


def _comparison(speaker: Speaker, test: nodes.Operation, operator: str) -> str:
    left, right = values.resolved(speaker, test.left), values.resolved(speaker, test.right)
    lexicon, are_same = speaker.lexicon, operator == "=="
    # That a limit is not reached goes without saying. That it is reached does not.
    for side, reached in ((left, ("<", "<=", "==")), (right, (">", ">=", "=="))):
        if (
            isinstance(side, nodes.SettingValue)
            and lexicon.is_silent("option", side.setting.name)
            and (side.setting.choices or operator not in reached)
        ):
            return ""
    if isinstance(left, nodes.SettingValue) and left.setting.choices:
        choice = left.setting.choices[right.value] if isinstance(right, nodes.Literal) else ""
        name = lexicon.name("option", left.setting.name)
        return joined(name, "is" if are_same else "is not", choice)
    if left.type.is_reference:
        return _identity(speaker, test, are_same)
    if left.type is not Type.NUMBER:
        sides = (values.filler(speaker, it).say() for it in (left, right))
        return ("{} exactly when {}" if are_same else "either {} or {}").format(*sides)
    limit = values.amount(speaker, right)
    if not limit.reference or limit.each:
        subject = _quantity(speaker, left)
        return f"{subject} is {_LONG_BOUNDS[operator]} {limit.whole()}"
    bound = BOUNDS[operator].format(limit.say())
    if isinstance(left, nodes.Summary):
        bound = bound.replace(" or less", " or fewer").replace("less than", "fewer than")
        return _existence(speaker, groups.noun(speaker, left.group), True, bound)
    if isinstance(left, nodes.FieldValue) and left.field.per != "game":
        owner = groups.noun(speaker, left.subject)
        name = values.field_name(speaker, left.field.name, owner)
        bound = marks.number(limit.reference, "zero", "no", bound) if are_same else bound
        return f"{owner.say('subject')} {owner.say('has|have')} {bound} {name}"
    return f"{_quantity(speaker, left)} is {bound}"


def _quantity(speaker: Speaker, value: Expression) -> str:
    if isinstance(value, Variable) and value in speaker.payload:
        return "the damage" if speaker.event == "Damaged" else f"the {spaced(value.name)}"
    roll = "a roll of" if isinstance(value, nodes.RandomNumber) else ""
    return joined(roll, values.amount(speaker, value).whole())


def _identity(speaker: Speaker, test: nodes.Operation, are_same: bool) -> str:
    left = groups.noun(speaker, values.without_kind(test.left))
    if values.is_zero(test.right):
        if test.left in speaker.acted_on and not are_same:
            # Nothing can be done to nobody, so a reader takes this for granted.
            return ""
        if left.fixed.startswith("your "):
            speaker.last, left.known, left.first_said = left, True, left.fixed
            return f"you have {'no' if are_same else marks.ARTICLE} {left.fixed[5:]}"
        return f"{left.say('subject')} {'does not exist' if are_same else 'exists'}"
    if isinstance(test.left, nodes.Attribute) and test.left.name == "side":
        if not isinstance(test.right, nodes.Attribute):
            return ""
        return f"{_being(speaker, test.left.subject, are_same)} friendly"
    right = groups.noun(speaker, values.without_kind(test.right))
    for one, other in ((left, test.right), (right, test.left)):
        if isinstance(other, nodes.GameValue) and other.name == "active":
            return joined("it is", "" if are_same else "not", one.say("possessive"), "turn")
    return f"{_being(speaker, values.without_kind(test.left), are_same)} {right.say()}"
