"""Wagic's events, such as `@movedto(creature|graveyard) from(battlefield)`, as triggers' heads."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from cardwright.importers.wagic.amounts import amount
from cardwright.importers.wagic.conditions import restriction
from cardwright.importers.wagic.context import Context, Thing, refuse
from cardwright.importers.wagic.phrases import shown
from cardwright.importers.wagic.selectors import Selector, all_of, player_named, select
from cardwright.importers.wagic.terms import STEPS
from cardwright.importers.wagic.words import Word, split_outside_brackets

_SUBJECT, _SOURCE = "event.subject", "event.source"
_AMOUNT = {"thatmuch": Thing("event.amount")}
_WHOSE = ("my", "opponent", "targetcontroller", "targetedplayer")
_STEP = re.compile(f"({'|'.join(_WHOSE)})? ?({'|'.join(STEPS)})")
_SIMPLE = {
    "tapped(": "BecameTapped",
    "untapped(": "BecameUntapped",
    "tappedformana(": "TappedForMana",
    "sacrificed(": "Sacrificed",
    "discarded(": "Discarded",
    "cycled(": "Cycled",
}
_OF_PLAYER = re.compile(r"(draw|life|lifelost)(of|foeof|n|d)?\(")
_PLAYER_EVENTS = {"draw": "Drew", "life": "LifeGained", "lifelost": "LifeLost"}
_DAMAGE = re.compile(r"(combat|noncombat)?damage(d|of|foeof)\(")
_GUARDS = {"sourcetap": "{} is Tapped", "sourcenottap": "{} is not Tapped"}
_GUARDS["sourcenottapped"] = _GUARDS["sourcenottap"]


@dataclass(slots=True)
class Head:
    event: str
    subject: str = ""
    source: str = ""
    conditions: list[str] = field(default_factory=list)
    #: What `trigger[to]`, `trigger[from]` and `thatmuch` stand for in its body.
    things: dict[str, Thing] = field(default_factory=dict)
    #: What must hold as it resolves.
    later: list[str] = field(default_factory=list)
    once: bool = False
    once_a_turn: bool = False
    #: Where its card must be, if that is not where the script line is in force.
    where: str = ""

    def of(self, selector: Selector) -> "Head":
        self.subject, more = selector.pattern("it")
        self.conditions += more
        self.things["to"] = selector.thing(_SUBJECT)
        return self

    def by(self, selector: Selector | None) -> "Head":
        if selector:
            self.source, more = selector.pattern(_SOURCE)
            self.conditions += more
        self.things["from"] = Thing(_SOURCE)
        return self

    def line(self, when: str = "after", conditions: tuple[str, ...] = (), where: str = "") -> str:
        words = [when, self.event]
        words += ["of", self.subject] if self.subject else []
        words += ["by", self.source] if self.source else []
        tests = [*self.conditions, *conditions]
        words += ["if", all_of(tests)] if tests else []
        return " ".join(words) + (self.where or where) + " once" * self.once


class _Event:
    def __init__(self, words: tuple[Word, ...], context: Context) -> None:
        self.words = list(words)
        self.context = context

    def take(self, name: str) -> Word | None:
        word = next((it for it in self.words if it.name == name), None)
        if word:
            self.words.remove(word)
        return word

    def selector(self, name: str) -> Selector | None:
        word = self.take(name)
        return select(word.inner, self.context) if word else None


def step_event(text: str, context: Context) -> str:
    words = re.sub("sourceinplay|checkex|once|next|,", " ", text).split()
    found = _STEP.fullmatch(" ".join(words)) or refuse("an unknown step", text)
    return STEPS[found[2]][0] + (f" of {player_named(found[1], context)}" if found[1] else "")


def skipped_step(word: Word, context: Context) -> Head:
    """`phasealter(remove,draw,controller)`"""
    match word.inner.split(","):
        case ["remove", "untap" | "upkeep" | "draw" | "combatattackers" as step, player]:
            return Head(STEPS[step.removeprefix("combat")][0], player_named(player, context))
    return refuse(f"effect {shown(word)}", word.text)


def heads_of(words: tuple[Word, ...], context: Context) -> list[Head]:
    if not words:
        refuse("a broken script", "an event is missing")
    event = _Event(words[1:], context)
    guards = [form.format(context.me.text) for it, form in _GUARDS.items() if event.take(it)]
    if limit := event.take("restriction{"):
        # `thatmuch` is the only value of the event that a condition can have.
        guards += restriction(
            limit.inner, replace(context, event=_AMOUNT if "damage" in words[0].name else {})
        )
    once = bool(event.take("once")) or words[0].name == "next"
    event.take("dontremove")
    once_a_turn = bool(event.take("turnlimited"))
    if event.take("suspended"):
        guards.append(f"{context.me.text}.TimeCounters > 0")
    if lost := event.take("foelost("):
        guards.append(f"{context.opponent}.LifeLostThisTurn >= {amount(lost.inner, context)}")
    heads = _reader(words[0])(words[0], event)
    for word in event.words:
        refuse(f"{shown(word)} with trigger {shown(words[0])}", word.text)
    for head in heads:
        # These are raised while the card is still there, but Wagic counts once it has gone.
        is_early = head.event in ("Died", "Left")
        head.later = [it for it in guards if is_early and re.search(r"\b(count of|no|any) ", it)]
        head.conditions += [it for it in guards if it not in head.later]
        head.once, head.once_a_turn = once, once_a_turn
    return heads


def _reader(word: Word) -> Callable[[Word, _Event], list[Head]]:
    if word.name in _SIMPLE:
        return _simple
    if _DAMAGE.fullmatch(word.name):
        return _damaged
    if _OF_PLAYER.fullmatch(word.name):
        return _of_player
    return _READERS.get(word.name) or refuse(f"trigger {shown(word)}", word.text)


def _step(_word: Word, event: _Event) -> list[Head]:
    named, event.words = event.words, []
    head = Head(step_event(" ".join(word.text for word in named), event.context))
    head.things["to"] = Thing(_SUBJECT, "player")
    return [head]


def _simple(word: Word, event: _Event) -> list[Head]:
    head = Head(_SIMPLE[word.name]).of(select(word.inner, event.context))
    head.things["to"] = Thing(_SUBJECT, pile="Battlefield" if "tap" in word.name else "Graveyard")
    return [head]


def _player(word: Word, suffix: str, context: Context) -> Selector:
    """`...of(player)` is about you, and `...foeof(player)` about your opponent."""
    sides = {"of": "controller", "foeof": "opponent"}
    if suffix in sides and word.inner != "player":
        refuse(f"trigger {shown(word)} of a card", word.text)
    return select(sides.get(suffix, word.inner), context)


def _of_player(word: Word, event: _Event) -> list[Head]:
    found = _OF_PLAYER.fullmatch(word.name) or refuse("a broken script", word.text)
    head = Head(_PLAYER_EVENTS[found[1]]).of(_player(word, found[2], event.context))
    if found[1] != "draw":
        head.things["thatmuch"] = Thing("event.amount")
    return [head]


def _damaged(word: Word, event: _Event) -> list[Head]:
    found = _DAMAGE.fullmatch(word.name) or refuse("a broken script", word.text)
    head = Head("Damaged").of(_player(word, found[2], event.context)).by(event.selector("from("))
    head.conditions += {"combat": ["combat_damage"], "noncombat": ["not combat_damage"]}.get(
        found[1], []
    )
    head.things["thatmuch"] = Thing("event.amount")
    return [head]


def _combat(word: Word, event: _Event) -> list[Head]:
    kinds = split_outside_brackets(word.inner)
    once_a_turn = "turnlimited" in kinds
    own = event.selector("source(") or refuse("a broken script", "`combat` needs a `source`")
    other = event.selector("from(")
    heads = []
    for kind in (it for it in kinds if it != "turnlimited"):
        if kind in ("attacking", "attackedalone", "notblocked") and not other:
            head = Head("Unblocked" if kind == "notblocked" else "Attacked").of(own)
            head.conditions += ["count of Attacking Creature == 1"] * (kind == "attackedalone")
        elif kind == "blocking":
            head = Head("Blocks").of(own).by(other)
        elif kind == "blocked" and once_a_turn:
            head = Head("BecameBlocked").of(own)
            if other:
                tests = all_of(other.conditions("it")) or "yes"
                blockers = f"(blockers of {_SUBJECT}) where {tests}"
                head.conditions.append(f"count of ({blockers}) > 0")
        elif kind == "blocked":
            head = Head("BlockedBy").of(own).by(other)
        else:
            refuse(f"trigger `combat({kind[:20]})`", word.text)
        head.things = {role: replace(it, pile="Battlefield") for role, it in head.things.items()}
        heads.append(head)
    return heads


def _targeted(word: Word, event: _Event) -> list[Head]:
    head = Head("Targeted").of(select(word.inner, event.context))
    if origin := event.take("from("):
        # Wagic aims a spell while its card is still where it is cast from.
        source = select(origin.inner, event.context, "*")
        piles = {pile for _, pile in source.zones}
        head.by(source)
        if "Battlefield" not in piles:
            head.conditions.append(f"{_SOURCE} is Spell")
        elif piles == {"Battlefield"}:
            head.conditions.append(f"{_SOURCE} is not Spell")
    head.things.setdefault("from", Thing(_SOURCE))
    return [head]


def _slain(word: Word, event: _Event) -> list[Head]:
    head = Head("Slain").of(select(word.inner, event.context)).by(event.selector("from("))
    head.things["to"] = Thing(_SUBJECT, pile="Graveyard")
    return [head]


def _in_zone(text: str, context: Context) -> Selector:
    return select(text if "|" in text else f"*|{text}", context)


def _moved(word: Word, event: _Event) -> list[Head]:
    context = event.context
    to = _in_zone(word.inner, context)
    origin = event.take("from(")
    source = _in_zone(origin.inner, context) if origin else None
    if source and (source.fixed or source.tags or source.without or source.tests or source.other):
        to.fixed = to.fixed or source.fixed
        to.tags = list(dict.fromkeys(to.tags + source.tags))
        to.without, to.tests = to.without + source.without, to.tests + source.tests
        to.other |= source.other
    goals = {pile for _, pile in to.zones}
    origins = {pile for _, pile in source.zones} if source else set()
    if not source and to.fixed and to.fixed.pile == "Battlefield" and "Battlefield" not in goals:
        origins = {"Battlefield"}
    leaves = origins == {"Battlefield"}
    if goals == {"Battlefield"} and not to.fixed and context.me.pile == "Battlefield":
        # In Wagic a card's triggers start only once it has entered.
        to.other = context.me.sort == "card"
    conditions = []
    if goals.isdisjoint(("Battlefield", "Stack")):
        conditions += _belonging(to.zones, "it.owner")
        to.zones = [("", "")]
    if source and leaves:
        to.zones = source.zones
    elif source:
        conditions += _belonging(source.zones, "it.owner")
    if goals == {"Stack"} and not source:
        name = "SpellCast"
    elif goals == {"Battlefield"} and not source:
        name = "Entered"
    elif leaves and goals == {"Graveyard"}:
        name = "Died"
    elif leaves and goals >= {"Graveyard", "Hand", "Exile"}:
        name = "Left"
    elif leaves:
        name = "Left"
        conditions.append(_among("it.Destination", goals))
    else:
        name = "Moved"
        conditions += [_among("event.destination", goals)]
        conditions += [_among("event.origin", origins)] if origins else []
    head = Head(name, conditions=conditions).of(to)
    card = Thing(_SUBJECT, pile=next(iter(goals)) if len(goals) == 1 else "", has_left=leaves)
    head.things = {"to": card, "from": card}
    if to.fixed and to.fixed.text == context.me.text:
        head.things["me"] = replace(context.me, pile=card.pile)
        head.where = " while in Battlefield" * (leaves and context.me.pile != "Battlefield")
        head.where += " anywhere" * (not leaves)
    return [head]


def _belonging(zones: list[tuple[str, str]], player: str) -> list[str]:
    owners = {owner for owner, _ in zones}
    if "" in owners or len(owners) > 1 or owners == {"self.owner"}:
        return []
    return [f"{player} == {owners.pop()}"]


def _among(place: str, piles: set[str]) -> str:
    names = [it for pile in sorted(piles) for it in _PLACES.get(pile, [pile.lower()])]
    return " or ".join(f"{place} == {name}" for name in names)


_PLACES = {"Library": ["library_top", "library_bottom"]}
_READERS = {
    "each": _step,
    "next": _step,
    "movedto(": _moved,
    "combat(": _combat,
    "targeted(": _targeted,
    "vampired(": _slain,
}
