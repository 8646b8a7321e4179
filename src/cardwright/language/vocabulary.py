"""The names that a catalogue declares, for looking up while its bodies are read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from cardwright.language import habits
from cardwright.language.diagnostics import Diagnostic, Problem, Report, Span, suggestion
from cardwright.language.lexer import Line, Token
from cardwright.language.model import (
    Archetype,
    Catalogue,
    Definition,
    Effect,
    Event,
    Field,
    Moment,
    Setting,
    Slot,
    Tag,
    Verb,
)
from cardwright.language.titles import folded

if TYPE_CHECKING:
    from cardwright.language.sheets.rows import Grid

Declared = TypeVar("Declared")


@dataclass(eq=False)
class Phrase:
    """A `define`. Its type is that of its value, so it is read when it is first needed."""

    slots: list[Slot]
    read: Callable[[Span], Definition]


@dataclass(eq=False)
class Template:
    line: Line
    #: Each parameter, with its default if it has one.
    parameters: dict[str, Token | None]
    #: Where its `from` would be.
    position: int
    used: bool = False


@dataclass(eq=False)
class Vocabulary:
    catalogue: Catalogue
    report: Report
    options: dict[str, Setting] = field(default_factory=dict)
    effects: dict[str, Effect] = field(default_factory=dict)
    templates: dict[str, Template] = field(default_factory=dict)
    #: An archetype can be extended too, as a template without parameters.
    parents: dict[str, Template] = field(default_factory=dict)
    ability_templates: dict[str, Template] = field(default_factory=dict)
    #: What each symbol adds: so much of a field, or a tag.
    symbols: dict[str, dict[Field | Tag, int]] = field(default_factory=dict)
    #: The layer of a change that names none, by what it changes and, for a stat, how.
    usual_layers: dict[tuple[Field | Tag, str], str] = field(default_factory=dict)
    #: For an announced moment, what every target must be.
    target_filters: dict[Moment, Phrase] = field(default_factory=dict)
    kept_slots: int = 0
    titles: dict[str, Archetype] = field(default_factory=dict)
    #: Verbs and phrases go by their first word.
    verbs: dict[str, list[Verb]] = field(default_factory=dict)
    phrases: dict[str, list[Phrase]] = field(default_factory=dict)
    adjectives: dict[str, Phrase] = field(default_factory=dict)
    properties: dict[str, Phrase] = field(default_factory=dict)
    #: For each optional slot, the line and the place where its default is written.
    defaults: dict[Slot, tuple[Line, int]] = field(default_factory=dict)
    #: Events whose reactions wait on a pile: the line that says how, and the place of its `as`.
    waiting: dict[Event, tuple[Line, int]] = field(default_factory=dict)
    #: For each stat, the effect that `set` gives.
    setters: dict[Field, Effect] = field(default_factory=dict)
    this_turn: Effect = field(default_factory=Effect)
    #: Names whose declaration failed. Using one is not a further error.
    broken: set[str] = field(default_factory=set)
    #: Only the game's `on start` runs by itself. These are the cards'.
    card_starts: list[Line] = field(default_factory=list)
    resolves_start: bool = False
    #: Whether any statement could bring stored stats up to date.
    refreshes: bool = False
    #: The texts of the options of every `choose one`.
    labels: set[str] = field(default_factory=set)
    #: Checked last, when the numbers that they may name have their names.
    own_texts: dict[Archetype, Token] = field(default_factory=dict)
    #: The text after each `asking`, with what it asks for: "action", "number", "group" or "one".
    prompts: dict[str, set[str]] = field(default_factory=dict)
    #: Templates in a cycle or a chain that has been refused, which is one error.
    tangled: set[Template] = field(default_factory=set)
    #: The tabs that cards were read from.
    grids: list[Grid] = field(default_factory=list)

    def find(self, table: Mapping[str, Declared], name: Token, what: str) -> Declared:
        if name.text in table:
            return table[name.text]
        raise self.unknown(name, what, table)

    def unknown(self, name: Token, what: str, known: Iterable[str]) -> Problem:
        if name.text in self.broken:
            return Problem()
        return Problem(lambda: self._why_unknown(name, what, known))

    def _why_unknown(self, name: Token, what: str, known: Iterable[str]) -> Diagnostic:
        if actual := self.describe(name.text):
            message = f"`{name.text}` is {actual}, but {_with_article(what)} is needed here"
            hint = suggestion(name.text, known) or f"no {what} has been declared"
            if (actual, what) == ("a moment", "event"):
                hint = f"a moment's rule starts `on {name.text}`"
            return Diagnostic("wrong-type", message, name.span, hint)
        hint = suggestion(name.unquoted, known) or f"no {what} has been declared"
        if what == "name":
            otherwise = "declare it, or name a value first with `let`"
            hint = habits.for_value(name.text) or suggestion(name.text, known, otherwise)
        return Diagnostic("unknown-name", f"unknown {what} `{name.unquoted}`", name.span, hint)

    def describe(self, name: str) -> str:
        catalogue = self.catalogue
        if name in catalogue.fields:
            return _with_article(catalogue.fields[name].role)
        tables: dict[str, Mapping[str, object]] = {
            "tag": catalogue.tags,
            "family": catalogue.families,
            "pile": catalogue.piles,
            "event": catalogue.events,
            "ability": catalogue.abilities,
            "effect": self.effects,
            "card": catalogue.archetypes,
            "template": self.templates,
            "stream": catalogue.streams,
            "moment": catalogue.moments,
        }
        return next((_with_article(what) for what, table in tables.items() if name in table), "")

    def card(self, name: Token) -> Archetype | None:
        """By its identifier, or by its printed name in any letter case."""
        archetypes = self.catalogue.archetypes
        return archetypes.get(name.text) or self.titles.get(folded(name.unquoted))

    def fields_of(self, *roles: str) -> dict[str, Field]:
        return {name: it for name, it in self.catalogue.fields.items() if it.role in roles}


def _with_article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"
