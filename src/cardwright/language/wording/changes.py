"""Words changes to stats and tags, whether given once or kept up by a modifier."""

from __future__ import annotations

import re
from dataclasses import dataclass

from cardwright.language.expression_nodes import Conditional, FieldValue, Variable, Within
from cardwright.language.model import Change, Field, Tag
from cardwright.language.titles import spaced
from cardwright.language.wording import groups, marks, values
from cardwright.language.wording.english import joined, listed
from cardwright.language.wording.nouns import Noun, Speaker
from cardwright.language.wording.templates import Amount, Words


@dataclass
class _Sorted:
    """One line's changes, by the shape of the clause that they go in."""

    gains: list[tuple[str, Amount]]
    keywords: list[str]
    losses: list[str]
    others: list[tuple[Change, Amount]]
    types: list[Tag]


def changed(speaker: Speaker, sort: str, host: Noun, changes: list[Change]) -> str:
    """`sort` is `give` or `modify`."""
    lexicon, found = speaker.lexicon, _Sorted([], [], [], [], [])
    clauses: list[str] = []
    for change in changes:
        name, is_tag = change.target.name, isinstance(change.target, Tag)
        if change.family and change.target is not change.family.tags[0]:
            continue
        if isinstance(change.target, Field) and change.target.is_relation:
            clauses += _related(speaker, sort, host, change, found)
            continue
        name = change.family.name if change.family else name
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
        elif isinstance(change.target, Tag):
            words = found.keywords if change.operator == "gain" else found.losses
            is_type = lexicon.phrase("being") and not lexicon.get("keyword", name)
            if change.family:
                words.append(f"every {spaced(name).lower()}")
            elif is_type and change.operator == "gain":
                found.types.append(change.target)
            else:
                words.append(lexicon.name("keyword", name))
        elif change.operator == "+":
            found.gains.append((name, amount))
        else:
            found.others.append((change, amount))
    if found.types:
        clauses.append(_becoming(speaker, sort, host, found.types))
    if found.gains or found.keywords:
        place = len(clauses) if lexicon.phrase("bonus") else 0
        clauses.insert(place, _gaining(speaker, sort, host, found))
    if found.losses:
        lose = "loses|lose" if sort == "give" else "lacks|lack"
        clauses.append(f"{host.say('subject')} {host.say(lose)} {listed(found.losses)}")
    if pair := _set_pair(speaker, host, found.others):
        clauses.append(pair)
    else:
        clauses += [_replacing(speaker, sort, host, *other) for other in found.others]
    clauses = list(filter(None, clauses))
    if lexicon.phrase("bonus"):
        # Every clause has the same subject, which is said once.
        clauses[1:] = [re.sub("^(it|they) ", "", it) for it in clauses[1:]]
    return listed(clauses)


def _related(speaker: Speaker, sort: str, host: Noun, change: Change, found: _Sorted) -> list[str]:
    """A clause in the pack's words, or else one more keyword."""
    assert isinstance(change.amount, Conditional) and isinstance(change.amount.condition, Within)
    lexicon, name = speaker.lexicon, change.target.name
    group = groups.noun(speaker, change.amount.condition.group)
    is_quality = len(group.tags) == 1 and lexicon.get("adjective", group.tags[0].name)
    others = lexicon.name("adjective", group.tags[0].name) if is_quality else group.phrase("many")
    if wording := lexicon.get(sort, name):
        return [wording.fill({"self": speaker.me, "it": host, "amount": Words(others)})]
    found.keywords.append(f"{values.field_name(speaker, name)} from {others}")
    return []


def _becoming(speaker: Speaker, sort: str, host: Noun, tags: list[Tag]) -> str:
    lexicon = speaker.lexicon
    verb = lexicon.phrase("being") if sort == "give" else "is|are"
    if all(lexicon.get("adjective", it.name) for it in tags):
        what = listed([lexicon.name("adjective", it.name) for it in tags])
    else:
        what = Noun(speaker, tags=tags, quantity="one").phrase("many" if host.is_plural else "")
    return f"{host.say('subject')} {host.say(verb)} {what}"


def _set_pair(speaker: Speaker, host: Noun, others: list[tuple[Change, Amount]]) -> str:
    amounts = {it.target.name: amount for it, amount in others if it.operator == "="}
    wording = speaker.lexicon.get("change", f"{' and '.join(amounts)} =")
    if not wording or len(others) != 2 or any(it.each or it.text for it in amounts.values()):
        return ""
    return wording.fill({**amounts, "it": host, "amount": others[0][1]})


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
    if gets := speaker.lexicon.phrase("bonus"):
        has = speaker.lexicon.phrase("gaining" if sort == "give" else "having") or "has|have"
        subject, bonuses = host.say("subject"), listed(_bonuses(speaker, host, found.gains))
        halves = ((gets, bonuses), (has, listed(found.keywords)))
        return f"{subject} {listed([f'{host.say(verb)} {it}' for verb, it in halves if it])}"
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
            return [joined(pair.fill({**amounts, "it": host, "amount": one}), one.tail)]
    bonuses = []
    for name, amount in gains:
        word = values.field_name(speaker, name, host)
        if "computed" in amount.traits:
            bonuses.append(f"{word} equal to {amount.say()}")
        elif wording := lexicon.get("change", name):
            bonuses.append(joined(wording.fill({"it": host, "amount": amount}), amount.tail))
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
