"""Noun phrases, and the state that turns a second mention into `it`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache

from cardwright.language.expression_nodes import Conditional, Expression, Node, Variable
from cardwright.language.model import Ability, Archetype, Catalogue, Setting, Tag
from cardwright.language.titles import spaced
from cardwright.language.wording import marks
from cardwright.language.wording.english import joined, plural
from cardwright.language.wording.templates import Amount, Wording

_spaced = lru_cache(maxsize=1024)(spaced)


class Lexicon:
    """What is the same for every card of a game."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.silent = {
            key
            for key, wording in catalogue.wordings.items()
            if not any(case.text for case in wording.cases)
        }
        self.indices = {setting: index for index, setting in enumerate(catalogue.settings)}
        #: The piles that are the one home of a noun, and so stand for it.
        self.residents: dict[int, Tag] = {}
        self.abilities: dict[Ability, str] = {}
        #: The family that each tag belongs to.
        self.families = {tag.name: it.name for it in catalogue.families.values() for tag in it.tags}
        for tag in catalogue.tags.values():
            if len(tag.home) == 1 and self.get("noun", tag.name) and tag.name not in self.families:
                self.residents.setdefault(tag.home[0], tag)

    def get(self, sort: str, name: str) -> Wording | None:
        wordings = self.catalogue.wordings
        if sort == "tag" and (sort, name) not in wordings:
            name = self.families.get(name, name)
        return wordings.get((sort, name))

    def phrase(self, name: str) -> str:
        """The pack's own way to put one of the generator's stock phrases, or else nothing."""
        wording = self.get("phrase", name)
        return wording.text if wording else ""

    def name(self, sort: str, name: str) -> str:
        wording = self.get(sort, name)
        return wording.text if wording and wording.text else _spaced(name)

    def adjective(self, name: str, user: Noun) -> str:
        """Empty if it is silent."""
        wording = self.get("adjective", name)
        return wording.fill({"self": user}) if wording else _spaced(name)

    def is_silent(self, sort: str, name: str) -> bool:
        return (sort, name) in self.silent

    def reference(self, value: int | Setting) -> str:
        return str(value) if isinstance(value, int) else f"#{self.indices[value]}"

    def head(self, tags: list[Tag]) -> Tag | None:
        """The narrowest of the nouns: one that fewer piles are home to says more."""
        nouns = [tag for tag in tags if self.get("noun", tag.name)]
        return min(nouns, key=lambda tag: (len(tag.home), tag.home and tag.index), default=None)


class Speaker:
    """Words the rules of one card."""

    def __init__(self, lexicon: Lexicon, tags: list[Tag]) -> None:
        self.lexicon = lexicon
        self.meanings: dict[Variable, Noun | Expression] = {}
        #: For an `if ... then ... else` in a statement, which way is being worded.
        self.ways: dict[Conditional, bool] = {}
        self.last: Noun | None = None
        self.pronouns = 0
        self.event: str = ""
        self.payload: list[Variable] = []
        #: Names that change as the body runs, and so cannot be replaced by their values.
        self.changing: set[Variable] = set()
        #: The effects and abilities being worded, which may give themselves again.
        self.explaining: set[object] = set()
        #: How many nodes each name stands for.
        self.sizes: dict[Node, int] = {}
        self.said: set[str] = set()
        #: Names of a stat's value from before it was changed.
        self.stale: set[Variable] = set()
        #: Names that the block being worded acts on. A test that they exist goes without saying.
        self.acted_on: set[Node] = set()
        #: What a verb's result is called, by the name that it was given.
        self.results: dict[Node, str] = {}
        #: The clause before the statement being worded, and what that clause made.
        self.previous = ""
        self.made: Noun | None = None
        #: The moment of the part being worded.
        self.moment = ""
        #: A `stop` here skips something that no rewording accounts for.
        self.says_stop = False
        #: The card itself, and whether a trigger of its has been worded as a tally.
        self.card: Archetype | None = None
        self.tallied = False
        self.you = Noun(self, fixed="you", plural=True, extra={"holder", "friendly", "player"})
        homed = lexicon.head([tag for tag in tags if tag.home])
        name = lexicon.name("noun", homed.name).split("|")[0] if homed else ""
        name = name or (lexicon.head(tags) and lexicon.phrase("self")) or "card"
        traits = {"self", *(tag.name for tag in tags)}
        self.me = Noun(self, fixed=f"this {name}", extra=traits, owner=self.you)

    def begin(self) -> None:
        """Each rule is read on its own, so none refers back to another."""
        self.last, self.me.known = None, False
        self.meanings.clear()
        self.said.clear()


@dataclass(eq=False)
class Noun:
    speaker: Speaker
    #: The whole phrase, for what is not a selector.
    fixed: str = ""
    tags: list[Tag] = field(default_factory=list)
    #: Takes the place of the word that its tags would give.
    name: str = ""
    adjectives: list[str] = field(default_factory=list)
    side: str = ""
    other: bool = False
    qualifiers: list[str] = field(default_factory=list)
    place: str = ""
    owner: Noun | None = None
    #: "all", "one", or "the" for some from the top or the like.
    quantity: str = "all"
    count: Amount | None = None
    random: bool = False
    plural: bool = False
    extra: set[str] = field(default_factory=set)
    known: bool = False
    first_said: str = ""

    @property
    def traits(self) -> set[str]:
        flags = {"other": self.other, "random": self.random}
        flags |= {"plural": self.is_plural, "made": self.speaker.made is self}
        named = {self.side, *self.extra, *(tag.name for tag in self.tags)}
        traits = named | {name for name, holds in flags.items() if holds}
        return traits - {"unrestricted"} if self.known else traits

    @property
    def is_plural(self) -> bool:
        if self.fixed:
            return self.plural
        return self.count is not None or (self.quantity == "all" and not self._is_unique())

    def say(self, form: str = "", implied: frozenset[str] = frozenset()) -> str:
        if "|" in form:
            one, many = form.split("|", 1)
            return self.count.say(form) if self.count else many if self.is_plural else one
        speaker = self.speaker
        if self is speaker.you:
            return "your" if form == "possessive" else "you"
        if self.known and form != "bare":
            text = self.said_again(form)
        else:
            text = self.first_said = self.phrase(form, implied)
            if speaker.last and speaker.last.known and self._repeats(speaker.last, text):
                self.known, speaker.last = True, self
                text = self.said_again(form)
        if form != "bare":
            self.known, speaker.last = True, self
            speaker.said.add(self.fixed)
        if form != "possessive":
            return text
        special = {"it": "its", "them": "their", "they": "their"}
        return special.get(text) or text + ("'" if text.endswith("s") else "'s")

    def _repeats(self, other: Noun, text: str) -> bool:
        """Whether two selectors name the same group. Two picks from it may well differ."""
        definite = self.quantity == other.quantity == "all" and not (self.random or other.random)
        return definite and text == other.first_said

    def said_again(self, form: str) -> str:
        speaker = self.speaker
        if self.fixed and (speaker.last is not self or "player" in self.extra):
            return self.fixed
        speaker.pronouns += 1
        if speaker.last is self and (self.name != "player" or self.is_plural):
            return ("they" if form == "subject" else "them") if self.is_plural else "it"
        one, many = self.heads("")
        return one if self._is_unique() else f"those {many}" if self.is_plural else f"that {one}"

    def _is_narrowed(self) -> bool:
        return bool(self.tags or self.adjectives or self.qualifiers or self.other or self.count)

    def _is_away(self) -> bool:
        """Whether it lies in a pile where its rules are not in force."""
        piles = self.speaker.lexicon.catalogue.piles
        return any(not (piles[it].active or piles[it].shared) for it in self.extra & piles.keys())

    def _is_unique(self) -> bool:
        return bool(self.side) and self.heads(self.side)[0].startswith(("the ", "your "))

    def heads(self, side: str) -> tuple[str, str]:
        lexicon = self.speaker.lexicon
        head = lexicon.head(self.tags) or next(iter(self._unworded()), None)
        special = head and side and lexicon.get("noun", f"{side} {head.name}")
        text = self.name or (
            special.text if special else lexicon.name("noun", head.name) if head else "card"
        )
        one, _, many = text.partition("|")
        if side and not special:
            return f"{side} {one}", f"{side} {many or plural(one)}"
        return one, many or plural(one)

    def _unworded(self) -> list[Tag]:
        """Tags that are neither nouns nor keywords, last first: the last written is the head."""
        get = self.speaker.lexicon.get
        return [
            it for it in self.tags[::-1] if not (get("noun", it.name) or get("keyword", it.name))
        ]

    def phrase(self, form: str = "", implied: frozenset[str] = frozenset()) -> str:
        if self.fixed:
            return self.fixed
        lexicon = self.speaker.lexicon
        implied = frozenset() if form == "whole" else implied
        place = (
            "" if any(it in lexicon.catalogue.piles for it in self.extra & implied) else self.place
        )
        side = "" if self.side in implied or place else self.side
        # As in `a creature you control`.
        belonging = side and lexicon.phrase(side)
        side = "" if belonging else side
        if form == "from":
            place = re.sub("^in ", "from ", place)
        if self.quantity == "one" and place.startswith("among ") and not self._is_narrowed():
            return joined("a random" if self.random else "", "one of", place.removeprefix("among "))
        if self._is_unique() and side and not (self.adjectives or self.qualifiers):
            return self.heads(side)[0]
        whole = self.quantity == "all" and not self.count and form not in ("bare", "many", "one")
        yours = whole and side == "friendly" and not self.adjectives and form != "all"
        one, many = self.heads("" if yours else side)
        described = self._unworded()[0 if self.name or lexicon.head(self.tags) else 1 :]
        # Of two nouns that no pile is home to, neither implies the other.
        kinds = [it for it in self.tags if not it.home and lexicon.get("noun", it.name)]
        head = lexicon.head(self.tags)
        if lexicon.phrase("elsewhere") and head and head.home:
            # Nouns that share a home may share a card, too.
            others = [it for it in self.tags if it is not head and it.home]
            others = [it for it in others if it not in lexicon.residents.values()]
            kinds = [head, *kinds, *(it for it in others if lexicon.get("noun", it.name))]
        if (elsewhere := lexicon.phrase("elsewhere")) and self.tags and self._is_away():
            one, many = f"{one} {elsewhere}", f"{one} {plural(elsewhere)}"
        keywords = [
            lexicon.name("keyword", it.name) for it in self.tags if lexicon.get("keyword", it.name)
        ]
        other = self.other and "other" not in implied
        before = joined(
            "random" if self.random else "",
            *self.adjectives,
            *(lexicon.adjective(tag.name, self.speaker.me) for tag in described[::-1]),
            *(lexicon.name("noun", tag.name).split("|")[0] for tag in kinds[1:]),
        )
        after = joined(
            belonging,
            "with " + " and ".join(keywords) if keywords else "",
            *self.qualifiers,
            place,
        )
        if form in ("bare", "many"):
            return joined("other" if other else "", before, one if form == "bare" else many, after)
        if self.quantity == "the":
            number = self.count.say("|" + self.count.say() + " ") if self.count else ""
            word = self.count.say(f"{one}|{many}") if self.count else one
            return joined("the", before, number + word, after)
        if self.count:
            words = self.count.say("words"), "other" if other else ""
            return joined(*words, before, self.count.say(f"{one}|{many}"), after)
        if whole:
            determiner = "your" if yours else "all"
            # An adjective such as one for neighbours narrows it enough, as does being a subject.
            is_plain = belonging or (form == "subject" and lexicon.phrase("friendly"))
            if is_plain or (self.adjectives and not side) or (form, side) == ("subject", "enemy"):
                determiner = ""
            return joined(determiner, "other" if other else "", before, many, after)
        return joined("another" if other else marks.ARTICLE, before, one, after)
