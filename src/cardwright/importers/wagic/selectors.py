"""Wagic's selectors, such as `<2>other creature[-black]|mybattlefield`, as groups and tests."""

import re
from dataclasses import dataclass, field, replace

from cardwright.importers.wagic import amounts
from cardwright.importers.wagic.context import Context, Thing, atom, refuse
from cardwright.importers.wagic.terms import COLORS, FLAG_EFFECTS, FLAGS, PILES
from cardwright.importers.wagic.words import split_outside_brackets

#: Stands in a test for the entity that is tested.
MEMBER = "\0"
ANY_NUMBER = "any number of"

_COUNT = re.compile(r"(other )?<(upto:)?(.*?)(?<![<>=])>(?!=)")
_PART = re.compile(r"([^\[\]]*)(?:\[(.*)\])?")
_COMPARED = re.compile(r"(power|toughness|manacost) ?([<>]?=)(.+)")
_ZONE = re.compile(f"(.*?)({'|'.join(PILES)})")
_STATS = {"power": "Power", "toughness": "Toughness", "manacost": "Cost"}
_OPPOSITES = {"=": "!=", "<=": ">", ">=": "<"}
_STATUS = {it: it.title() for it in ("attacking", "blocking", "tapped", "token", "blocked")}
_ADJECTIVES = {
    "multicolor": "multicolored",
    "colorless": "colorless",
    "enchanted": "enchanted",
    "fresh": "newly_arrived",
    "damaged": "hurt",
    "damager": "harmful",
    "counter{any}": "marked",
    "iscolorless": "colorless",
}
_SHARED = {"share!color!": "Color", "share!types!": "CreatureType"}
_OFF_THE_BATTLEFIELD = ("Hand", "Library", "Graveyard", "Exile")


@dataclass(slots=True)
class Selector:
    context: Context
    #: The one entity that it names, if it does.
    fixed: Thing | None = None
    #: The players that it takes in, and whether it takes in cards.
    players: str = ""
    cards: bool = True
    tags: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    #: Each pile, with its player if it is only one's.
    zones: list[tuple[str, str]] = field(default_factory=list)
    other: bool = False
    #: As a `target` line has it: empty for one, `2`, `up to 2` or `any number of`.
    count: str = ""

    @property
    def pile(self) -> str:
        piles = {pile for _, pile in self.zones}
        return piles.pop() if len(piles) == 1 else ""

    def thing(self, text: str, many: bool = False) -> Thing:
        if not self.cards:
            return Thing(text, "player", many=many)
        return Thing(text, "any" if self.players else "card", self.pile, many)

    def members(self) -> Thing:
        if self.fixed:
            return self.fixed
        return self.thing(self.group("each "), many=self.cards or self.players == "players")

    def group(self, determiner: str = "") -> str:
        if self.fixed:
            return self.fixed.text
        if not self.cards:
            return self.players
        text = self._base(determiner)
        if self.without:
            text += f" without {' '.join(self.without)}"
        if self.tests:
            text += f" where {all_of(self.tests).replace(MEMBER, 'it')}"
        if self.players:
            text = f"{atom(text) if self.tests else text} plus {self.players}"
        return text

    def _base(self, determiner: str) -> str:
        other = self.other and self.context.me.text == "self"
        tail = f" except {self.context.me.text}" if self.other else ""
        side = self._side()
        if side is not None and self.pile in ("Battlefield", "Stack"):
            typed = any(tag not in _NOT_TYPES for tag in self.tags)
            noun = ["Spell"] if self.pile == "Stack" else [] if typed else ["Permanent"]
            where = " in Stack" if self.pile == "Stack" and typed else ""
            words = filter(None, ["other" if other else "", side, *self.tags, *noun])
            return determiner + " ".join(words) + where + ("" if other else tail)
        piles = atom(" plus ".join(_pile(*zone) for zone in self.zones))
        return (f"{determiner}{' '.join(self.tags)} in {piles}" if self.tags else piles) + tail

    def _side(self) -> str | None:
        owners = {owner for owner, _ in self.zones}
        if "" in owners or owners == {"holder", "opponent"}:
            return ""
        sides = {"holder": "friendly", "opponent": "enemy"}
        return sides.get(owners.pop()) if len(owners) == 1 else None

    def pattern(self, entity: str) -> tuple[str, list[str]]:
        """What follows a trigger's `of` or `by`, and what else must hold. Piles are not tested."""
        if self.fixed and re.fullmatch(r"\w+", self.fixed.text) and not self.tests:
            return self.fixed.text, []
        if self.fixed or self.players or not self.tags or self._side() is None:
            return "", self.conditions(entity)
        other = self.other and self.context.me.text == "self"
        words = filter(None, ["any", "other" if other else "", self._side(), *self.tags])
        rest = replace(self, tags=[], zones=[("", "")], other=self.other and not other)
        return " ".join(words), rest.conditions(entity)

    def conditions(self, entity: str) -> list[str]:
        """What must hold of an entity, wherever it lies."""
        if not self.cards:
            return [f"{entity} {'in' if self.players == 'players' else '=='} {self.players}"]
        found = [f"{entity} == {self.fixed.text}"] if self.fixed else []
        found += [f"{entity} is {' '.join(self.tags)}"] if self.tags else []
        found += [f"{entity} is not {tag}" for tag in self.without]
        found += [test.replace(MEMBER, entity) for test in self.tests]
        found += [f"{entity} != {self.context.me.text}"] if self.other else []
        if not self.fixed and self._side() != "":
            owners = dict.fromkeys(owner for owner, _ in self.zones)
            found.append(" or ".join(f"{entity}.holder == {owner}" for owner in owners))
        if self.players:
            return [f"{entity} in {self.players} or {all_of(found)}"] if found else []
        return found


_NOT_TYPES = {*COLORS.values(), *FLAGS.values(), *_STATUS.values(), "Basic", "Legendary", "Snow"}


def all_of(conditions: list[str] | tuple[str, ...]) -> str:
    several = len(conditions) > 1
    return " and ".join(f"({it})" if several and " or " in it else it for it in conditions)


def _pile(owner: str, pile: str) -> str:
    if pile == "Stack":
        return f"(each Spell where it.holder == {owner})" if owner else "each Spell"
    return f"{owner or 'players'}.{pile}"


def select(text: str, context: Context, default_zone: str = "battlefield") -> Selector:
    text = text.strip()
    selector = Selector(context)
    if count := _COUNT.match(text):
        number = "" if count[3] == "anyamount" else amounts.amount(count[3], context)
        selector.count = f"up to {atom(number)}" if count[2] else atom(number) or ANY_NUMBER
        selector.count = "" if selector.count == "1" else selector.count
        text = (count[1] or "") + text[count.end() :]
    selector.other = text.startswith("other ")
    text = text.removeprefix("other ")
    # Wagic does not miss a closing bracket.
    if text.count("[") == 1 and "]" not in text:
        text = re.sub(r"\||$", r"]\g<0>", text, count=1)
    kinds, *zones = split_outside_brackets(text, "|")
    selector.zones = zones_of(",".join(zones) or default_zone, context)
    parts = split_outside_brackets(kinds.replace("*[creature;player]", "creature,player"))
    if named := _named(parts[0], context) if len(parts) == 1 else None:
        selector.fixed, selector.cards = named, named.sort != "player"
        selector.players = "" if selector.cards else named.text
        return selector
    people = {"player": "players", "opponent": context.opponent, "controller": context.you}
    selector.players = " plus ".join(people[part] for part in parts if part in people)
    parts = [part for part in parts if part not in people]
    selector.cards = bool(parts)
    if len(parts) == 1:
        _add_part(selector, parts[0])
    elif parts:
        options = [Selector(context, zones=[("", "")]) for _ in parts]
        for option, part in zip(options, parts, strict=True):
            _add_part(option, part)
        selector.tests.append(" or ".join(all_of(it.conditions(MEMBER)) or "yes" for it in options))
    return selector


def _named(word: str, context: Context) -> Thing | None:
    if word.startswith("trigger"):
        role = "from" if word.startswith("trigger[from]") else "to"
        if not re.fullmatch(r"trigger(\[(to|from)\])?(<1>)?", word) or role not in context.event:
            refuse("selector `trigger`", f"this event has no `{word}`")
        return context.event[role]
    if word == "targetedplayer":
        return Thing(player_named(word, context), "player")
    if word == "mystored":
        return context.stored or refuse("selector `mystored`", "no card is stored here")
    if word == "mytgt":
        return context.aim or context.subject
    return context.me if word in ("this", "sourcecard") else None


def player_named(word: str, context: Context) -> str:
    match word:
        case "my" | "controller":
            return context.you
        case "opponent":
            return context.opponent
        case "owner":
            return f"{context.me.text}.owner"
        case "targetowner":
            return f"{(context.aim or context.subject).text}.owner"
        case "targetcontroller":
            return (context.aim or context.subject).player
        case "targetedpersons" | "targetedplayer" if context.targeted_player:
            return context.targeted_player
    return refuse(f"player `{word}`")


def zones_of(text: str, context: Context) -> list[tuple[str, str]]:
    zones: list[tuple[str, str]] = []
    for name in map(str.strip, text.split(",")):
        if name in ("*", "nonbattlezone"):
            piles = [*_OFF_THE_BATTLEFIELD, *(["Battlefield", "Stack"] if name == "*" else [])]
            zones += [("", pile) for pile in piles]
        elif found := _ZONE.fullmatch(name):
            zones.append((player_named(found[1], context) if found[1] else "", PILES[found[2]]))
        else:
            refuse(f"zone `{name}`")
    return list(dict.fromkeys(zones))


def _add_part(selector: Selector, text: str) -> None:
    part = _PART.fullmatch(text) or refuse("a broken script", f"`{text}` is no selector")
    filters = [it for it in split_outside_brackets(part[2] or "", ";&") if it]
    # `;` means "or" among colours, among types, and between attacking and blocking.
    alike: dict[str, list[str]] = {}
    is_or = "&" not in text and not any(it.startswith("-") for it in filters)
    for word in dict.fromkeys(filters):
        kind = "color" if word in COLORS else "type" if selector.context.lexicon.tag(word) else word
        kind = "combat" if word in ("attacking", "blocking") else kind
        alike.setdefault(kind if is_or else word, []).append(word)
    for words in alike.values():
        if len(words) == 1:
            _add_filter(selector, words[0])
        else:
            tags = (_tag(word, selector.context) for word in words)
            selector.tests.append(" or ".join(f"{MEMBER} is {tag}" for tag in tags))
    if (noun := part[1].strip()) not in ("*", ""):
        _add_filter(selector, noun)


def _tag(word: str, context: Context) -> str | None:
    return COLORS.get(word) or _STATUS.get(word) or FLAGS.get(word) or context.lexicon.tag(word)


def _add_filter(selector: Selector, text: str) -> None:
    word = text.removeprefix("-").strip()
    denied = text.startswith("-")
    context = selector.context
    if tag := _tag(word, context):
        (selector.without if denied else selector.tags).append(tag)
    elif compared := _COMPARED.fullmatch(word):
        operator = _OPPOSITES[compared[2]] if denied else compared[2]
        limit = amounts.amount(compared[3], context)
        operator = "==" if operator == "=" else operator
        selector.tests.append(f"{MEMBER}.{_STATS[compared[1]]} {operator} {limit}")
    elif word == "multicolor" and denied:
        selector.tests.append(f"{MEMBER} is monocolored")
    else:
        test = _test(word, context)
        selector.tests.append(f"not ({test})" if denied else test)


def _test(word: str, context: Context) -> str:
    model = context.aim if context.aim and context.aim.sort == "card" else context.me
    if word in _ADJECTIVES:
        return f"{MEMBER} is {_ADJECTIVES[word]}"
    if word in _SHARED:
        return f"{MEMBER} shares {_SHARED[word]} with {model.text}"
    if word in ("controllerdamager", "opponentdamager"):
        return f"{MEMBER}.victim == {player_named(word.removesuffix('damager'), context)}"
    if word == "children":
        return f"{MEMBER}.bearer == {model.text} and {MEMBER} is Equipment"
    if word == "parents":
        return f"{MEMBER} == {context.me.text}.bearer"
    if word in ("nolifegain", "nolifegainopponent"):
        return f"{MEMBER}.holder{'.next' * word.endswith('opponent')} is CannotGainLife"
    if word == "share!name!":
        return f"{MEMBER}.kind == {model.text}.kind"
    if word in FLAG_EFFECTS:
        return f"{MEMBER} has {FLAG_EFFECTS[word]}"
    if counted := re.fullmatch(r"counter\{(.*/.*)\}", word):
        counter = amounts.counter(counted[1], context)
        return f"{MEMBER}.{counter.field} >= {counter.number}"
    if card := context.lexicon.card(word):
        context.draft.needs.add(card.name)
        return f"{MEMBER}.kind == {context.lexicon.archetypes[card.name]}"
    if tokens := context.lexicon.tokens_called(word):
        context.draft.needs.update(it.key for it in tokens)
        names = (it.key.removeprefix("token ") for it in tokens)
        return " or ".join(f"{MEMBER}.kind == {name}" for name in names)
    if word.endswith("s") and (tag := context.lexicon.tag(word[:-1])):
        return f"{MEMBER} is {tag}"
    return refuse(f"filter `{re.sub(r'[{=<>].*', '', word)}`", word)
