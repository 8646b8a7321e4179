"""Wagic's numbers, such as `twicetype:creature:mybattlefield`, and its counters."""

import re
from dataclasses import dataclass, replace

from cardwright.importers.wagic import selectors
from cardwright.importers.wagic.context import Context, atom, refuse
from cardwright.importers.wagic.terms import BASIC_LANDS, CARD_TYPES

_LONGEST = 300
_NUMBER = re.compile(r"[-+]?\d{1,6}")
_SCALES = {
    "halfup": "({} + 1) / 2",
    "halfdown": "{} / 2",
    "twice": "2 * {}",
    "thrice": "3 * {}",
    "plusone": "{} + 1",
    "plustwo": "{} + 2",
    "plusthree": "{} + 3",
}
_TREES = ("Forest", "Treefolk")
_URZA = [f"type:urza's {land}:mybattlefield" for land in ("mine", "power plant", "tower")]
_GUILDS = {
    "azorius": "{W}{U}",
    "boros": "{R}{W}",
    "dimir": "{U}{B}",
    "golgari": "{B}{G}",
    "gruul": "{R}{G}",
    "izzet": "{U}{R}",
    "orzhov": "{W}{B}",
    "rakdos": "{B}{R}",
    "selesnya": "{G}{W}",
    "simic": "{G}{U}",
}
_EXTREME = re.compile(r"(other)?(power|toughness|convertedcost):(highest|lowest):(.*)")
_STATS = {"power": "Power", "toughness": "Toughness", "convertedcost": "Cost"}


def _one_for_each(tags: tuple[str, ...] | list[str], pile: str) -> str:
    return " + ".join(f"smaller of 1 and (count of {tag.title()} in {pile})" for tag in tags)


#: `card` is what the script's card is aimed at, or else that card; `player` is its controller.
_NAMED = {
    "power": "{card}.Power",
    "p": "{card}.Power",
    "toughness": "{card}.Toughness",
    "t": "{card}.Toughness",
    "manacost": "{card}.Cost",
    "colors": "{card}.color_count",
    "gear": "count of (each Equipment where it.bearer == {card})",
    "auras": "count of (each Aura where it.bearer == {card})",
    "lifetotal": "{player}.Life",
    "opponentlifetotal": "{player}.next.Life",
    "highestlifetotal": "highest Life of players",
    "lowestlifetotal": "lowest Life of players",
    "phandcount": "count of {player}.Hand",
    "ohandcount": "count of {player}.next.Hand",
    "plibrarycount": "count of {player}.Library",
    "olibrarycount": "count of {player}.next.Library",
    "poisoncount": "{player}.Poison",
    "opponentpoisoncount": "{player}.next.Poison",
    "controllerturn": "if active == {you} then 1 else 0",
    "opponentturn": "if active == {you} then 0 else 1",
    "kicked": "{me}.Kicks",
    "sunburst": "count of (colors spent on {me})",
    "converge": "count of (colors spent on {me})",
    "lifelost": "{player}.LifeLostThisTurn",
    "oplifelost": "{player}.next.LifeLostThisTurn",
    "pdrewcount": "{player}.DrawsThisTurn",
    "odrewcount": "{player}.next.DrawsThisTurn",
    "worshipped": "if Creature in {you}.Battlefield then {you}.Life else 0",
    "startinglife": "starting_life",
    "pgbzombie": "(count of Zombie) + (count of Zombie in players.Graveyard)",
    "pginstantsorcery": "count of ({you}.Graveyard where it is Instant or it is Sorcery)",
    "blockers": "count of (blockers of {me})",
    "odcount": "{you}.next.DamageThisTurn",
    "pdcount": "{you}.DamageThisTurn",
    "opponentdamagecount": "{you}.next.DamageThisTurn",
    "myname": "count of ({you}.Battlefield where it.kind == {me}.kind)",
    "allmyname": "count of (each Permanent where it.kind == {me}.kind)",
    "powertotalinplay": "total Power of (each Creature in {you}.Battlefield)",
    "pancientooze": "total Cost of (each Creature in {you}.Battlefield except {me})",
    "pdauntless": " + ".join(f"(count of {it} in {{you}}.Battlefield)" for it in _TREES),
    "pbasiclandtypes": _one_for_each(BASIC_LANDS, "{you}.Battlefield"),
    "gravecardtypes": _one_for_each(CARD_TYPES, "players.Graveyard"),
    "morethanfourcards": "larger of 0 and ((count of {chosen}.Hand) - 4)",
}


@dataclass(frozen=True, slots=True)
class Counter:
    field: str
    number: str
    power: int
    toughness: int


def is_constant(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def negated(expression: str) -> str:
    if expression.startswith("-") and atom(expression) == expression:
        return expression[1:]
    return expression if expression == "0" else f"-{atom(expression)}"


def product(left: str, right: str) -> str:
    if left == "0" or right == "1":
        return left
    if left.startswith("-"):
        return negated(product(negated(left), right))
    return right if left == "1" else f"{atom(left)} * {atom(right)}"


def amount(text: str, context: Context) -> str:
    if len(text) > _LONGEST:
        refuse("a limit", f"a value has over {_LONGEST} characters")
    text = text.strip()
    if is_constant(text):
        return str(int(text))
    if text[:1] in ("-", "+"):
        size = amount(text[1:], context)
        return negated(size) if text[0] == "-" else size
    if text == "storedx" and context.x:
        return context.x
    if text.startswith("stored"):
        stored = context.stored or refuse("value `stored`", "no card is stored here")
        return amount(text.removeprefix("stored"), replace(context, me=stored, aim=None))
    for word, form in _SCALES.items():
        if text.startswith(word):
            return form.format(atom(amount(text.removeprefix(word), context)))
    return _plain(text, context)


def _plain(text: str, context: Context) -> str:
    card = context.aim if context.aim and context.aim.sort == "card" else context.me
    if text in ("x", "xx", "castx", "prex") and context.x:
        # Wagic's `x` is all the mana paid for `{X}{X}`.
        twice = text == "x" and "{x}{x}" in context.draft.card.get("mana").lower()
        return f"2 * {context.x}" if twice else context.x
    if text == "thatmuch" and text in context.event:
        return context.event[text].text
    if text in _NAMED:
        player = context.you if card is context.me else card.player
        chosen = context.targeted_player or context.opponent
        words = {"card": card.text, "me": context.me.text, "player": player, "chosen": chosen}
        return re.sub(
            r"(?<!\.)\bholder\.next", "opponent", _NAMED[text].format(you=context.you, **words)
        )
    if counted := re.fullmatch(r"counter\{(.*)\}", text):
        return f"{card.text}.{counter(counted[1], context).field}"
    if text == "urzatron":
        return f"smaller of 1 and {atom(' * '.join(atom(_plain(it, context)) for it in _URZA))}"
    if devotion := re.fullmatch(r"type:mana([wubrg])(?::mybattlefield)?", text):
        return f"devotion of {context.you} to {{{devotion[1].upper()}}}"
    if text in _GUILDS:
        return f"devotion of {context.you} to {_GUILDS[text]}"
    if counted := re.fullmatch(r"(other)?type:(?!mana[wubrg])(.+)", text):
        return f"count of {_group(counted[2], bool(counted[1]), context)}"
    if extreme := _EXTREME.fullmatch(text):
        group = _group(extreme[4], bool(extreme[1]), context)
        return f"{extreme[3]} {_STATS[extreme[2]]} of {group}"
    return refuse(f"value `{re.sub(r'(?<=type:mana).*|[{].*', '', text)[:30]}`", text)


def _group(text: str, other: bool, context: Context) -> str:
    text = ("other " if other else "") + re.sub(r":(?![^\[]*\])", "|", text)
    return size_slot(selectors.select(text, context, "mybattlefield").group())


def size_slot(group: str) -> str:
    return atom(group) if re.search(" (where|plus|except) ", group) else group


def counter(text: str, context: Context) -> Counter:
    """`1/1,2`, or `0/0.-1.charge`."""
    size, *rest = max(text.split(","), text.split("."), key=len)
    found = re.fullmatch(r" *([-+]?\d{1,3})[/%]([-+]?\d{1,3}) *", size)
    if not found or len(rest) > 2:
        refuse("a counter with a limit" if found else "a broken script", f"`{text}` is no counter")
    power, toughness = int(found[1]), int(found[2])
    number, name = (*rest, *("1", "")[len(rest) :])
    field = context.lexicon.counter(power, toughness, name.strip())
    return Counter(field, amount(number, context), power, toughness)
