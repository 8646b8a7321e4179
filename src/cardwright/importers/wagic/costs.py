"""Wagic's costs, such as `{2}{W}{T}{S(creature|mybattlefield)}`, as `cost` lines."""

import re
from collections import Counter
from dataclasses import dataclass, field

from cardwright.importers.rules_text import Lines
from cardwright.importers.wagic.amounts import amount, counter, negated, product
from cardwright.importers.wagic.context import Context, Thing, atom, refuse, slot
from cardwright.importers.wagic.selectors import select
from cardwright.importers.wagic.terms import COLORS, SYMBOLS

_GROUP = re.compile(r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*")
_ON_SELF = {
    "s": "sacrifice {me}",
    "e": "exile {me}",
    "h": "return {me} to hand",
    "discard": "discard {me}",
    "cycle": "cycle {me}",
    "unattach": "unattach {me}",
}
_PLAIN = {"l": "pay {} life", "d": "pay {} cards at random", "m": "pay {} cards from the library"}
_CREATURE_COUNTERS = {"PlusCounters": "growth", "MinusCounters": "blight"}
_ON_CHOSEN = {
    "s": "sacrifice {} of {}",
    "t": "tap {} of {}",
    "q": "untap {} of {}",
    "e": "exile {} of {}",
    "h": "return {} of {} to hand",
    "discard": "discard {} of {}",
}


@dataclass(slots=True)
class Cost:
    #: Mana, and the tap and untap symbols.
    symbols: str = ""
    #: The statements that pay the rest.
    others: Lines = field(default_factory=list)
    #: The card that was given up, if there is just one.
    paid_with: Thing | None = None
    #: The colour of each Phyrexian symbol.
    phyrexian: list[str] = field(default_factory=list)
    #: It is a planeswalker's ability.
    loyalty: bool = False

    def lines(self) -> Lines:
        paying = [f"pay {self.symbols}"] if self.symbols not in ("", "{0}") else []
        return [f"cost {statement}" for statement in (*paying, *self.others)]

    def multiplied(self, times: str) -> Lines:
        """For cumulative upkeep."""
        lines = [f"cost pay {times} of {self.symbols}"] if self.symbols else []
        for statement in self.others:
            found = re.fullmatch(r"(pay|sacrifice|discard|exile|tap) (\d+) (.*)", statement)
            if not found or "/" in self.symbols:
                refuse("an unusual cumulative upkeep", statement)
            lines.append(f"cost {found[1]} {atom(product(found[2], times))} {found[3]}")
        return lines


def groups_of(text: str) -> list[str]:
    if _GROUP.sub("", text).strip("} "):
        refuse("a broken script", f"`{text}` is no cost")
    return [group.strip() for group in _GROUP.findall(text)]


def symbol(group: str) -> str | None:
    """The pack's way to write one brace group of mana."""
    if re.fullmatch(r"\d{1,2}|[wubrgx]", group):
        return f"{{{group.upper().lstrip('0') or 0}}}"
    if group in _PAIRS or group[::-1] in _PAIRS:
        pair = group if group in _PAIRS else group[::-1]
        return f"{{{pair[0]}/{pair[1]}}}".upper()
    return None


_PAIRS = "wu wb ub ur br bg rg rw gw gu".split()


def cost_of(text: str, context: Context, keeps_card: bool = False) -> Cost:
    cost = Cost()
    rest: Counter[str] = Counter()
    for group in groups_of(text):
        if mana := symbol(group):
            cost.symbols += mana
        else:
            rest[group] += 1
    if len(set(re.findall(r"./.", cost.symbols))) > 1:
        refuse("a cost with unlike hybrid symbols", text)
    for group, times in rest.items():
        _add(cost, group, times, context, keeps_card)
    return cost


def _add(cost: Cost, group: str, times: int, context: Context, keeps_card: bool) -> None:
    me = context.me
    call = re.fullmatch(r"(\w+) ?\((.*)\)", group)
    if group in ("t", "q") and me.text == "self":
        cost.symbols += f"{{{group.upper()}}}"
    elif group in _ON_SELF:
        cost.others.append(_ON_SELF[group].format(me=me.text))
        cost.paid_with = cost.paid_with or me
    elif group in _PLAIN or re.fullmatch(r"l:\d{1,3}", group):
        cost.others.append(_PLAIN[group[0]].format(times * int(group[2:] or 1)))
    elif call and call[1] == "p" and re.fullmatch("[wubrg]", call[2]):
        cost.others += [f"pay {symbol(call[2])} or life"] * times
        cost.phyrexian += [call[2]] * times
    elif group.startswith("x:") and group[2:] in COLORS and times == 1:
        letter = dict(zip(COLORS, SYMBOLS, strict=True))[group[2:]]
        cost.others.append(f"pay X in {symbol(letter)}")
    elif group.startswith("value:"):
        cost.others.append(f"pay {atom(amount(group[6:], context))} of {{1}}")
    elif moved := re.fullmatch(r"c\((.*)\),(.*)", group):
        _add_counters_of_other(cost, moved[1], moved[2], context)
    elif group == "n":
        cost.others.append("return 1 of unblocked friendly Attacking Creature to hand")
    elif group == "l2e":
        cost.others.append(f"exile the top {times} cards")
    elif call and call[1] in ("c", "counter"):
        _add_counters(cost, call[2], times, context)
    elif call and call[1] in _ON_CHOSEN:
        zone = "myhand" if call[1] == "discard" else "mybattlefield"
        chosen = select(call[2], context, zone)
        if chosen.count:
            refuse("a cost with a count", group)
        if call[1] in ("s", "t", "discard"):
            # Nobody can give up or tap what is another's.
            chosen.zones = [(owner or context.you, pile) for owner, pile in chosen.zones]
        statement = _ON_CHOSEN[call[1]].format(times, slot(chosen.group()))
        if keeps_card and times == 1 and not chosen.fixed:
            cost.paid_with = Thing(context.name("paid"))
            statement += f" as {cost.paid_with.text}"
        cost.others.append(statement)
    else:
        refuse(f"cost `{{{call[1] + '(...)' if call else group[:20]}}}`", group)


def _add_counters_of_other(cost: Cost, text: str, selector: str, context: Context) -> None:
    kind = counter(text, context)
    if kind.field not in _CREATURE_COUNTERS or not kind.number.lstrip("-").isdecimal():
        refuse("a cost in unusual counters", text)
    group = slot(select(selector, context, "mybattlefield").group())
    cost.others.append(
        f"shift {kind.number} {_CREATURE_COUNTERS[kind.field]} counters on one of {group}"
    )


def _add_counters(cost: Cost, text: str, times: int, context: Context) -> None:
    kind = counter(text, context)
    if times > 1 or (kind.power, kind.toughness) not in ((0, 0), (1, 1), (-1, -1)):
        refuse("a cost in unusual counters", text)
    place = f"{context.me.text}.{kind.field}"
    if kind.field == "Loyalty":
        cost.loyalty = True
        cost.others.append(f"shift loyalty by {kind.number}")
    elif kind.number.startswith("-"):
        cost.others.append(f"lose {place} {negated(kind.number)}")
    elif kind.number != "0":
        cost.others.append(f"gain {place} {kind.number}")
