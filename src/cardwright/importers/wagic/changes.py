"""Effects that last: boosts, flags, `transforms` and the like. They are given, or always apply."""

import re
from dataclasses import dataclass, field

from cardwright.importers.wagic.amounts import amount, is_constant, negated, product
from cardwright.importers.wagic.context import Context, atom, refuse
from cardwright.importers.wagic.phrases import Phrase
from cardwright.importers.wagic.script import Node, parse
from cardwright.importers.wagic.selectors import select
from cardwright.importers.wagic.terms import COLORS, FLAG_CHANGES, FLAG_EFFECTS, FLAGS
from cardwright.importers.wagic.words import split_outside_brackets

_RELATIONS = {
    "protection from(": "Protection",
    "cantbeblockedby(": "Evasion",
    "cantbeblockerof(": "Restraint",
    "cantbetargetof(": "Cover",
}
_PLAIN = {"loseabilities": "Muted and no Keyword"}
_TYPE_CHANGES = {
    "removetypes": "no CardType",
    "removealltypes": "no CardType and no CreatureType and no LandType",
    "removecreaturesubtypes": "no CreatureType",
    "allsubtypes": "every CreatureType",
}
_SHAPING = ("transforms(", "becomes(", "altercost(", "losesubtypesof(", "attackcost:")
_KNOWN_WORDS = sorted({*COLORS, *FLAGS, *FLAG_CHANGES, *FLAG_EFFECTS}, key=len, reverse=True)
_WORD = re.compile(f"{'|'.join(_KNOWN_WORDS)}|\\S+")


@dataclass(slots=True)
class Alteration:
    #: As `modify` and `give` take them.
    changes: list[str] = field(default_factory=list)
    #: Effects of the pack.
    effects: list[str] = field(default_factory=list)
    #: Script lines that become the subject's own.
    scripts: list[Node] = field(default_factory=list)


def is_alteration(phrase: Phrase) -> bool:
    name = phrase.head.name
    tables = (FLAGS, FLAG_CHANGES, FLAG_EFFECTS, _RELATIONS, _PLAIN, _SHAPING)
    return is_boost(phrase) or any(name.removeprefix("-") in table for table in tables)


def is_boost(phrase: Phrase) -> bool:
    return len(split_outside_brackets(phrase.head.name, "/")) == 2


def is_fixed_boost(phrase: Phrase) -> bool:
    """One whose amounts are worked out once, and so cannot be a standing modifier."""
    if not is_boost(phrase) or phrase.has("nonstatic", "cdaactive"):
        return False
    return not all(map(is_constant, split_outside_brackets(phrase.head.name, "/")))


def alteration(phrase: Phrase, context: Context, times: str = "1") -> Alteration:
    head = phrase.head
    result = Alteration()
    if is_boost(phrase):
        phrase.take("nonstatic")
        sizes = [amount(it, context) for it in split_outside_brackets(head.name, "/")]
        if phrase.take("cdaactive"):
            result.changes += _setting(*sizes)
        else:
            result.changes += boost(*(product(size, times) for size in sizes))
    elif head.name == "altercost(":
        color, _, size = head.inner.replace(" ", "").partition(",")
        if color != "colorless":
            refuse("`altercost` of a colour", head.text)
        result.changes.append(f"Surcharge {signed(product(amount(size, context), times))}")
    elif head.name == "attackcost:":
        result.changes.append(f"AttackCost {signed(product(amount(head.inner, context), times))}")
        result.effects.append("TaxedAttack")
    elif times != "1":
        refuse("`foreach` of a flag", head.text)
    elif head.name in _RELATIONS:
        result.changes.append(f"{_RELATIONS[head.name]} from {anywhere(head.inner, context)}")
    elif head.name in _PLAIN:
        result.changes.append(_PLAIN[head.name])
    elif head.name == "losesubtypesof(" and head.inner in ("land", "creature"):
        result.changes.append(f"no {head.inner.title()}Type")
    elif head.name in ("transforms(", "becomes("):
        _reshape(result, head.inner, context)
    elif head.name.startswith("-") and head.name[1:] in FLAGS:
        result.changes.append(f"no {FLAGS[head.name[1:]]}")
    else:
        add_flag(result, head.name)
    return result


def anywhere(text: str, context: Context) -> str:
    selector = select(text, context)
    group = selector.group("each ")
    if selector.pile == "Battlefield" and " Permanent" in group:
        # It is asked of spells and of cards too.
        group = group.replace(" Permanent", "" if selector.tags else " impersonal", 1)
    return atom(group) if selector.tests or selector.without else group


def signed(size: str) -> str:
    return f"-{atom(negated(size))}" if size.startswith("-") else f"+{atom(size)}"


def boost(power: str, toughness: str) -> list[str]:
    sizes = {"Power": power, "Toughness": toughness}
    return [f"{stat} {signed(size)}" for stat, size in sizes.items() if size != "0"]


def _setting(power: str, toughness: str) -> list[str]:
    return [f"Power = {atom(power)}", f"Toughness = {atom(toughness)}"]


def add_flag(result: Alteration, flag: str) -> None:
    if flag in FLAG_EFFECTS:
        result.effects.append(FLAG_EFFECTS[flag])
    else:
        change = FLAGS.get(flag) or FLAG_CHANGES.get(flag)
        result.changes.append(change or refuse(f"flag `{flag[:30]}`"))


def words_in(text: str) -> list[str]:
    """Colours and flags, which may be separated by nothing more than spaces."""
    return _WORD.findall(text.replace(",", " "))


def type_tags(text: str, context: Context) -> list[str]:
    return [context.lexicon.tag(word) or refuse(f"type `{word[:30]}`") for word in text.split()]


def _reshape(result: Alteration, text: str, context: Context) -> None:
    types, *parameters = split_outside_brackets(
        re.sub(r"newcolors\[(\w+)\]", r"newcolors,\1", text)
    )
    for word in types.split():
        result.changes += (
            [_TYPE_CHANGES[word]] if word in _TYPE_CHANGES else type_tags(word, context)
        )
    colors: list[str] = []
    for parameter in filter(None, parameters):
        if script := re.fullmatch(r"newability\[(.*)\]\)?", parameter):
            result.scripts.append(parse(script[1]))
        elif size := re.fullmatch("set(power|toughness)=(.*)", parameter):
            result.changes.append(f"{size[1].title()} = {atom(amount(size[2], context))}")
        elif len(sizes := split_outside_brackets(parameter, "/")) == 2:
            result.changes += _setting(*(amount(it, context) for it in sizes))
        else:
            for word in words_in(parameter):
                if word in COLORS:
                    colors.append(COLORS[word])
                elif word == "artifact":
                    result.changes.append("no Color")
                elif word != "newcolors":
                    add_flag(result, word)
    if colors:
        result.changes += colors if "newcolors" in parameters else ["no Color", *colors]
