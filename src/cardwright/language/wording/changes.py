"""Words changes to stats and tags, whether given once or kept up by a modifier."""

from __future__ import annotations

from dataclasses import dataclass

from cardwright.language.expression_nodes import FieldValue, Variable
from cardwright.language.model import Change, Tag
from cardwright.language.wording import marks, values
from cardwright.language.wording.english import joined, listed
from cardwright.language.wording.nouns import Noun, Speaker
from cardwright.language.wording.templates import Amount


@dataclass
class _Sorted:
    """One line's changes, by the shape of the clause that they go in."""

    gains: list[tuple[str, Amount]]
    keywords: list[str]
    losses: list[str]
    others: list[tuple[Change, Amount]]


def changed(speaker: Speaker, sort: str, host: Noun, changes: list[Change]) -> str:
    """`sort` is `give` or `modify`."""
    lexicon, found = speaker.lexicon, _Sorted([], [], [], [])
    clauses: list[str] = []
    for change in changes:
        name, is_tag = change.target.name, isinstance(change.target, Tag)
        key = f"{name} {change.operator}"
        if is_tag:
            key = name if change.operator == "gain" else f"no {name}"
        if lexicon.is_silent(sort, key):
            continue
        if sort == "give" and _doubles(speaker, host, change):
            stat = values.field_name(speaker, name, host)
            clauses.append(f"double {host.say('possessive')} {stat}")
            continue
        amount = values.amount(speaker, change.amount) if change.amount else Amount("0")
        if wording := lexicon.get(sort, key):
            text = wording.fill({"self": speaker.me, "it": host, "amount": amount})
            clauses.append(text and joined(text, amount.tail))
        elif is_tag:
            words = found.keywords if change.operator == "gain" else found.losses
            words.append(lexicon.name("keyword", name))
        elif change.operator == "+":
            found.gains.append((name, amount))
        else:
            found.others.append((change, amount))
    if found.gains or found.keywords:
        clauses.insert(0, _gaining(speaker, sort, host, found))
    if found.losses:
        lose = "loses|lose" if sort == "give" else "lacks|lack"
        clauses.append(f"{host.say('subject')} {host.say(lose)} {listed(found.losses)}")
    clauses += [_replacing(speaker, sort, host, *other) for other in found.others]
    return listed(list(filter(None, clauses)))


def _doubles(speaker: Speaker, host: Noun, change: Change) -> bool:
    amount = change.amount and values.resolved(speaker, change.amount)
    return (
        change.operator == "+"
        and isinstance(amount, FieldValue)
        and change.target in (amount.field, amount.field.maximum)
        and isinstance(owner := values.resolved(speaker, amount.subject), Variable)
        and speaker.meanings.get(owner) is host
    )


def _gaining(speaker: Speaker, sort: str, host: Noun, found: _Sorted) -> str:
    if host is speaker.me and sort == "give" and len(found.gains) == 1 and not found.keywords:
        name, amount = found.gains[0]
        if amount.reference:
            loss = joined(
                "lose", amount.say("size"), values.field_name(speaker, name, host), amount.tail
            )
            gain = f"gain {_bonuses(speaker, host, found.gains)[0]}"
            return marks.number(amount.reference, "sign", loss, gain)
    if host is speaker.me:
        opening = "gain" if sort == "give" else "has"
    elif sort == "give":
        opening = f"give {host.say()}"
    else:
        opening = f"{host.say('subject')} {host.say('has|have')}"
    return f"{opening} {listed([*_bonuses(speaker, host, found.gains), *found.keywords])}"


def _bonuses(speaker: Speaker, host: Noun, gains: list[tuple[str, Amount]]) -> list[str]:
    lexicon, amounts = speaker.lexicon, dict(gains)
    if len(gains) == 2 and not any("computed" in it.traits for it in amounts.values()):
        (first, one), (second, other) = gains
        pair = lexicon.get("change", f"{first} and {second}")
        pair = pair or lexicon.get("change", f"{second} and {first}")
        if pair and one.each == other.each:
            return [joined(pair.fill({**amounts, "amount": one}), one.tail)]
    bonuses = []
    for name, amount in gains:
        word = values.field_name(speaker, name, host)
        if "computed" in amount.traits:
            bonuses.append(f"{word} equal to {amount.say()}")
        elif wording := lexicon.get("change", name):
            bonuses.append(joined(wording.fill({"amount": amount}), amount.tail))
        else:
            bonuses.append(joined(amount.say("signed"), word, amount.tail))
    return bonuses


def _replacing(speaker: Speaker, sort: str, host: Noun, change: Change, amount: Amount) -> str:
    name = values.field_name(speaker, change.target.name, host)
    stat = (
        f"the {name} of {host.say()}"
        if host.is_plural and host is not speaker.you
        else f"{host.say('possessive')} {name}"
    )
    equal = "equal to " if "computed" in amount.traits else ""
    if change.operator == "*":
        double, general = f"double {stat}", f"multiply {stat} by {amount.whole()}"
        if sort == "modify":
            double, general = f"{stat} is doubled", f"{stat} is multiplied by {amount.whole()}"
        if amount.reference and not amount.each:
            return marks.number(amount.reference, "two", double, general)
        return general
    if sort == "modify":
        return f"{stat} is {equal and 'always '}{equal}{amount.whole()}"
    return f"change {stat} to {equal and 'be '}{equal}{amount.whole()}"
