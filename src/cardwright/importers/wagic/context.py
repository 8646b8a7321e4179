"""What a script's words refer to, at one point of a card's translation."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, NoReturn

from cardwright.importers.outcome import Untranslatable
from cardwright.importers.rules_text import Lines
from cardwright.importers.wagic.lexicon import Lexicon
from cardwright.importers.wagic.sets import Card, Field

THIS_TURN = " this turn"


def refuse(construct: str, detail: str = "") -> NoReturn:
    raise Untranslatable(construct, detail)


@contextmanager
def at(line: Field) -> Iterator[None]:
    """Whatever stops the card in this block is the fault of this line."""
    try:
        yield
    except Untranslatable as error:
        error.place = error.place or line.place
        raise


def atom(expression: str) -> str:
    """In brackets, unless nothing around it could take a part of it."""
    bare = expression
    while (shorter := re.sub(r"\([^()]*\)", "", bare)) != bare:
        bare = shorter
    return f"({expression})" if " " in bare else expression


def slot(group: str) -> str:
    """A group, where other words follow it."""
    return atom(group) if re.search(" (where|plus|except|without) ", group) else group


def opponent_of(player: str) -> str:
    return {"holder": "opponent", "opponent": "holder"}.get(player, f"{player}.next")


@dataclass(frozen=True, slots=True)
class Thing:
    """An expression for an entity or a group, with what is known of it."""

    text: str
    sort: Literal["card", "player", "any"] = "card"
    #: The pile that it lies in, if that is known.
    pile: str = ""
    many: bool = False
    #: It has just left the battlefield.
    has_left: bool = False

    @property
    def player(self) -> str:
        if self.sort == "player":
            return self.text
        if self.text == "self":
            return "holder"
        return f"{self.text}.{'last_holder' if self.has_left else 'holder'}"


@dataclass(slots=True)
class Draft:
    """What the translation of one card has gathered."""

    card: Card
    lexicon: Lexicon
    #: The keys of the cards and tokens that it names.
    needs: set[str] = field(default_factory=set)
    #: The archetypes of the tokens that it makes.
    tokens: list[str] = field(default_factory=list)
    #: Its activated abilities, in line order.
    menu: list[str] = field(default_factory=list)
    #: How many of them may be used only so often in a turn.
    limited: int = 0
    #: One of them is for a step in which players are not usually asked.
    is_watchful: bool = False

    def says(self, words: str) -> bool:
        """The printed text settles what a script leaves open."""
        return words.lower() in self.card.get("text").lower()

    def is_a(self, *types: str) -> bool:
        printed = f"{self.card.get('type')} {self.card.get('subtype')}".lower().split()
        return any(it in printed for it in types)


@dataclass(frozen=True, slots=True)
class Context:
    draft: Draft
    #: The card whose script this is: Wagic's `this`.
    me: Thing
    #: What an effect happens to.
    subject: Thing
    #: What the card targets or is attached to: Wagic's `mytgt`.
    aim: Thing | None = None
    you: str = "holder"
    targeted_player: str = ""
    #: The card that paid a cost, or that handed this script on.
    stored: Thing | None = None
    #: What `trigger[to]`, `trigger[from]` and `thatmuch` stand for.
    event: dict[str, Thing] = field(default_factory=dict)
    x: str = "X"
    #: How long a change lasts if the script does not say.
    lasting: str = THIS_TURN
    #: Where a `target` line can still be added.
    heading: Lines | None = None
    #: The names that this body has given to values.
    names: set[str] = field(default_factory=set)

    @property
    def lexicon(self) -> Lexicon:
        return self.draft.lexicon

    @property
    def opponent(self) -> str:
        return opponent_of(self.you)

    def measuring(self, card: Thing) -> "Context":
        """For amounts such as `power` that are to be this card's."""
        return replace(self, me=card, aim=None)

    @property
    def recipient(self) -> str:
        """Who draws or gains life, if the script does not say. Wagic takes the controller of a
        target, which scripts forget where that is usually the same player."""
        is_meant = any(map(self.draft.says, ("controller", "owner", "that player")))
        is_aim = self.subject.sort == "card" and re.match("bearer|target", self.subject.text)
        return self.you if is_aim and not is_meant else self.subject.player

    def lasting_for(self, host: Thing) -> str:
        return "" if self.lasting == f" until Left of {host.text}" else self.lasting

    def about(self, subject: Thing) -> "Context":
        return replace(self, subject=subject)

    def paying(self) -> "Context":
        """Under `may`, a cost's `holder` is whoever decides."""
        return replace(self, you="holder")

    def late(self) -> "Context":
        """For what may not happen, or happens many times, and so cannot be aimed in advance."""
        return replace(self, heading=None)

    def body(self, lasting: str) -> "Context":
        return replace(self, heading=[], names=set(self.names), lasting=lasting)

    def of_own(self, host: Thing, stored: Thing | None = None) -> "Context":
        """For rules that another entity is given, and has as its own."""
        me = replace(host, text="self", many=False)
        return Context(self.draft, me, me, stored=stored, x="", names=set(self.names))

    def name(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self.names:
            number += 1
            name = f"{wanted}{number}"
        self.names.add(name)
        return name
