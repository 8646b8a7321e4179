"""The texts that a pack declares with `wording`, and how their placeholders are filled."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from cardwright.language.model import Slot
from cardwright.language.wording import marks
from cardwright.language.wording.english import joined

PLACEHOLDER = re.compile(r"\{([^{}:]*)(?::([^{}]*))?\}")


class Filler(Protocol):
    """What a placeholder stands for. It is worded only when used, since a mention makes it `it`."""

    @property
    def traits(self) -> set[str]: ...

    def say(self, form: str = "", implied: frozenset[str] = frozenset()) -> str:
        """`implied` holds the traits that the text around it conveys already."""


@dataclass(frozen=True)
class Case:
    #: Empty for what is silent.
    text: str
    #: The traits that each placeholder must have.
    needs: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def covers(self, name: str) -> bool:
        return name in self.needs or any(it[1] == name for it in PLACEHOLDER.finditer(self.text))


@dataclass(frozen=True)
class Wording:
    #: The first that fits is used. The last needs nothing.
    cases: tuple[Case, ...]
    #: What it calls the slots of a verb or phrase.
    slots: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.cases[-1].text

    @cached_property
    def placeholders(self) -> set[str]:
        named = {found[1] for case in self.cases for found in PLACEHOLDER.finditer(case.text)}
        return named.union(*(case.needs for case in self.cases))

    def case_for(self, fillers: Mapping[str, Filler]) -> Case:
        for case in self.cases[:-1]:
            if all(traits <= fillers[name].traits for name, traits in case.needs.items()):
                return case
        return self.cases[-1]

    def fill(self, fillers: Mapping[str, Filler]) -> str:
        case = self.case_for(fillers)

        def say(found: re.Match[str]) -> str:
            filler, implied = fillers[found[1]], case.needs.get(found[1], frozenset())
            if found[2] == "numbered":
                said = _numbered(filler, implied, fillers)
            else:
                said = filler.say(found[2] or "", implied)
            return (
                marks.CAPITAL + said if case.text.endswith((": ", ". "), 0, found.start()) else said
            )

        return PLACEHOLDER.sub(say, case.text).strip()


def _numbered(noun: Filler, implied: frozenset[str], fillers: Mapping[str, Filler]) -> str:
    """One or many, to agree with the first number among the placeholders."""
    one, many = (noun.say(form, implied) for form in ("bare", "many"))
    amounts = (it for it in fillers.values() if isinstance(it, Amount))
    return next(amounts, Amount("1")).say(f"{one}|{many}")


@dataclass
class Words:
    """Text that has been worded already."""

    text: str
    traits: set[str] = field(default_factory=set)
    forms: dict[str, str] = field(default_factory=dict)

    def say(self, form: str = "", implied: frozenset[str] = frozenset()) -> str:
        return self.forms.get(form, self.text)


@dataclass
class Amount:
    #: See `marks.number`. An amount that has to be worked out has `text` instead.
    reference: str = ""
    text: str = ""
    #: What it is counted once for each of.
    each: str = ""
    traits: set[str] = field(default_factory=set)

    def say(self, form: str = "", implied: frozenset[str] = frozenset()) -> str:
        for separator, choice in (("|", "one"), ("/", "sign")):
            if separator in form:
                choices = form.split(separator, 1)
                return (
                    marks.number(self.reference, choice, *choices) if self.reference else choices[1]
                )
        if self.reference:
            return marks.number(self.reference, form)
        return f"+{self.text}" if form == "signed" else self.text

    @property
    def tail(self) -> str:
        return self.each and f"for each {self.each}"

    def whole(self) -> str:
        """Where there is no end of a clause to put `for each` at."""
        if self.each and self.reference == "1" and self.text:
            return self.text
        return joined(self.say(), self.tail)


def pattern_of(slots: list[Slot]) -> str:
    """How a verb or phrase is looked up. Its slots' names are left out, as overrides may differ."""
    return " ".join(joined(*slot.words, "()" if slot.variable else "") for slot in slots)
