"""A game that a test is run on. It is reached through phrases of the rules language.

The phrases are compiled once for a whole batch of tests, with the names of `_SLOTS` left open.
"""

import marshal
import pickle
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cardwright.compiler.products import Links, Script
from cardwright.engine import cache
from cardwright.engine.log import LogReader
from cardwright.engine.options import Option
from cardwright.engine.settings import changed_setting
from cardwright.importers.wagic.testing.cases import SEATS
from cardwright.language.diagnostics import Span
from cardwright.language.model import Type
from cardwright.scenarios.stage import Stage, install
from cardwright.scenarios.workshop import Workshop

_SLOTS = {
    "player": Type.ENTITY,
    "card": Type.ENTITY,
    "other_card": Type.ENTITY,
    "printed_card": Type.KIND,
    "number_given": Type.NUMBER,
}
#: After `self` and the players.
_PINS = {name: 1 + SEATS + index for index, name in enumerate(_SLOTS)}


@dataclass(frozen=True)
class Query:
    """An expression."""

    text: str
    #: What an error in it is said to be in.
    origin: str = "the test adapter"


@dataclass(frozen=True)
class Order:
    """Statements."""

    text: str
    origin: str = "the test adapter"


Phrase = Query | Order


@dataclass(frozen=True)
class Choice:
    """An option of the pending decision, with the entities that it is about."""

    index: int
    option: Option
    card: int
    target: int


def _compiled(workshop: Workshop, phrases: list[Phrase]) -> tuple[Links, list[Script]]:
    from cardwright.language.blocks import read_block
    from cardwright.language.diagnostics import Report
    from cardwright.language.expression_nodes import Variable
    from cardwright.language.lexer import lex
    from cardwright.language.sources import Source
    from cardwright.scenarios.plays import checked_players
    from cardwright.scenarios.step_reader import play_scope, read_expression

    vocabulary = workshop.vocabulary
    report = vocabulary.report = Report()
    with report:
        checked_players(workshop, SEATS, Span(workshop.bundle.name))
    scripts = []
    for phrase in phrases:
        scope = play_scope(SEATS)
        assert scope.pins is not None
        for name, type in _SLOTS.items():
            scope.names[name] = slot = Variable(type, name, scope.body, True, pin=_PINS[name])
            scope.pins.append(slot)
        lines = lex(Source(phrase.origin, phrase.text), report)
        with report:
            if isinstance(phrase, Query):
                expression = read_expression(vocabulary, scope, lines, phrase.origin)
                scripts.append(workshop.compiler.expression(expression))
            else:
                statements = read_block(vocabulary, lines, scope)
                if not report.diagnostics:
                    scripts.append(workshop.compiler.statements(statements))
    report.raise_if_any()
    return workshop.compiler.links, scripts


def _scripts(workshop: Workshop, phrases: list[Phrase]) -> tuple[Links, list[Script]]:
    parts = [workshop.key, "phrases", sys.version, repr(_SLOTS), repr(phrases)]
    key = cache.key_for(parts)
    if not (stored := cache.read(key)):
        stored = pickle.dumps(_compiled(workshop, phrases))
        cache.write(key, stored)
    # The cache is as trusted as the native code in it, and is checksummed.
    links, scripts = pickle.loads(stored)
    return links, scripts


class Bench(Stage):
    def __init__(self, workshop: Workshop, phrases: Iterable[Phrase]) -> None:
        """Raises an `InputError` if the rules or the phrases are at fault."""
        listed = sorted(set(phrases), key=repr)
        links, scripts = _scripts(workshop, listed)
        super().__init__(workshop, links, SEATS)
        self._scripts = dict(zip(listed, scripts, strict=True))
        self._orders: dict[Phrase, int] = {}
        for phrase, script in self._scripts.items():
            if isinstance(phrase, Order):
                self._orders[phrase] = install(self.machine, script)
            else:
                exec(marshal.loads(script.code), self.machine.namespace)
        self._kinds = {card.name: number for number, card in enumerate(self.manifest.cards)}
        self._choices: list[Choice] | None = None
        self._trying = False
        self._settings: dict[tuple[str, str], tuple[int, int]] = {}

    def clear(self, seed: int) -> None:
        """An empty table, for the next test."""
        self._seed, self._choices = seed, None
        self.log = LogReader(None, self.links.sites)
        self.set_the_table()

    def set_option(self, name: str, value: str) -> None:
        """At once, even while a decision is pending."""
        if (name, value) not in self._settings:
            known = self.manifest.settings
            self._settings[name, value] = changed_setting(known, name, value, Span(name))
        index, number = self._settings[name, value]
        if dict(self.tuning).get(index, self.manifest.settings[index].value) != number:
            self._retune({index: number})
            self._choices = None

    def player(self, seat: int) -> int:
        return self.word("seats", seat)

    def kind(self, archetype: str) -> int:
        return self._names["FIRST_KIND"] + self._kinds[archetype] * self._names["KIND_ROW"]

    def archetype_of(self, entity: int) -> str:
        return self.manifest.cards[self.word("kind_number", self.word("kind", entity))].name

    def own_abilities(self, entity: int) -> list[str]:
        """Those that are written out on its card, in the order of their lines."""
        stem = self.archetype_of(entity)
        named = (it.name for it in self.manifest.abilities if it.name.startswith(stem))
        return [name for name in named if self.is_printed_on(name, entity)]

    def slot(self, name: str) -> int:
        return self.word("pins", 2 * _PINS[name] + 1)

    def _fill(self, slots: dict[str, int]) -> None:
        for name, value in slots.items():
            self.call("pin", _PINS[name], _SLOTS[name].is_reference, value)

    def do(self, order: Order, **slots: int) -> None:
        """On top of any pending decision."""
        self._fill(slots)
        self.advance("interject", self._orders[order])

    def value(self, query: Query, **slots: int) -> int:
        self._fill(slots)
        self.call("begin_call")
        return int(self.call(self._scripts[query].name))

    def group(self, query: Query, **slots: int) -> list[int]:
        start = self.cell("list_top")
        self.value(query, **slots)
        members = [self.word("listed", it) for it in range(start, self.cell("list_top"))]
        self.call("keep_first", start, 0)
        return members

    @property
    def choices(self) -> list[Choice]:
        if self._choices is None:
            width = self._names["OPTION"]
            self._choices = [
                Choice(index, option, card, self.word("option_target", index * width))
                for index, (option, card) in enumerate(self.options())
            ]
        return self._choices

    @property
    def prompt(self) -> str:
        status = self.status
        return self.links.sites[status.prompt].prompt if status.option_count else ""

    def take(self, choice: Choice) -> None:
        self.advance("apply_option", choice.index)

    def advance(self, function: str, *arguments: int) -> None:
        self._choices = None
        if self._trying:
            self.call(function, *arguments)
        else:
            super().advance(function, *arguments)

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever is done inside is undone afterwards, and leaves nothing in the log."""
        before, choices, was_trying = self.machine.save(), self._choices, self._trying
        tuning, self._trying = self.tuning, True
        try:
            yield
        finally:
            self.machine.resident, self.tuning = None, tuning
            self.machine.load(before, self.tuning)
            self._choices, self._trying = choices, was_trying
