"""Sets up a test's position and carries out its commands, in any game.

A click is matched with the options of the pending decision. A game whose tests expect more of an
interface has a subclass.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import ClassVar

from cardwright.engine.options import normalised
from cardwright.importers.wagic.testing.bench import Bench, Choice, Order, Phrase, Query
from cardwright.importers.wagic.testing.cases import SEATS, Case, Words
from cardwright.importers.wagic.testing.glossary import GLOSSARY_FILE, Glossary
from cardwright.importers.wagic.testing.names import CardNames, Named, Seen
from cardwright.importers.wagic.testing.positions import Meaning, Side, phase_called
from cardwright.language.diagnostics import Diagnostic
from cardwright.language.packs import Bundle, pack_folders
from cardwright.language.sources import Source, is_file
from cardwright.language.titles import folded

CHOICE = re.compile(r"choice\s*(\d{1,9})")
GO_TO = re.compile(r"goto\s+(.*)")
PLAYERS = {f"p{seat + 1}": seat for seat in range(SEATS)}
#: A `goto` gives up after this many times `next`, which is several turns of any game.
MOST_ADVANCES = 100

_PLAY_ON = Order("""
repeat forever
  act by (if active then active else player0) as acted
  if not acted
    stop repeating
""")


def _query(text: str) -> Query:
    return Query(text, GLOSSARY_FILE)


def _order(text: str) -> Order:
    return Order(text, GLOSSARY_FILE)


def _contents(pile: str) -> Query:
    return _query(f"player.{pile}")


def _making(pile: str) -> Order:
    return _order(f"make made_card printed_card in player.{pile}\nset card to made_card")


def _setting(place: str) -> Order:
    return _order(f"set {place} to number_given")


class Adapter:
    """One serves one test."""

    #: Keys that are neither zones nor numbers.
    OTHER_KEYS: ClassVar[tuple[str, ...]] = ()
    #: Where a test starts if it does not say. The default is the glossary's last phase.
    USUAL_PHASE: ClassVar[str | None] = None
    #: The lines of a trace that would only be in the way.
    UNTRACED: ClassVar[re.Pattern[str] | None] = None

    def __init__(self, bench: Bench, glossary: Glossary, names: CardNames, case: Case) -> None:
        self.bench, self.glossary, self.names, self.case = bench, glossary, names, case
        #: What each card of the starting position was listed as, by its number of birth.
        self._listed: dict[int, Named] = {}
        #: The options that the clicks so far have left: a menu, or one action's targets.
        self._open: list[Choice] = []
        self.warnings: list[Diagnostic] = []

    @classmethod
    def glossary_path(cls, bundle: Bundle) -> Path | None:
        """The game's own, or that of a pack which it uses."""
        return next(filter(is_file, (it / GLOSSARY_FILE for it in pack_folders(bundle))), None)

    @classmethod
    def own_rules(cls) -> tuple[Source, ...]:
        """They are read after the game's."""
        return ()

    @classmethod
    def phrases(cls, glossary: Glossary) -> Iterator[Phrase]:
        yield from (_PLAY_ON, _query(glossary.figure))
        for zone in glossary.zones.values():
            yield from (_contents(zone.pile), _making(zone.pile))
        for number in glossary.numbers.values():
            yield from (_query(number.place), _setting(number.place))
        for phase in glossary.phases.values():
            yield from (_order(phase.start), _query(phase.holds))

    # The position

    def set_up(self, start: Meaning) -> None:
        for seat, side in enumerate(start.sides):
            for zone in self.glossary.zones:
                self.fill(seat, zone, self._starting_cards(seat, side, zone))
        self.begin(start)
        self.set_numbers(start)

    def begin(self, start: Meaning) -> None:
        phases = self.glossary.phases
        phase = start.phase or self.USUAL_PHASE or next(reversed(phases), None)
        self.bench.do(_order(phases[phase].start) if phase else _PLAY_ON)

    def _starting_cards(self, seat: int, side: Side, zone: str) -> Iterable[object]:
        usual = self.glossary.zones[zone].unlisted
        if zone in side.zones or seat >= len(usual):
            return side.zones.get(zone, [])
        return map(self.names.find, usual[seat])

    def fill(self, seat: int, zone: str, cards: Iterable[object]) -> None:
        pile = self.glossary.zones[zone].pile
        named = [card for card in cards if isinstance(card, Named)]
        for card in reversed(named) if self._is_top_last(pile) else named:
            self.make(_making(pile), seat, card)

    def make(self, order: Order, seat: int, card: Named) -> int:
        """The order leaves what it makes in `card`."""
        bench = self.bench
        bench.do(order, player=bench.player(seat), card=0, printed_card=bench.kind(card.archetype))
        self._listed[bench.word("born", bench.slot("card"))] = card
        return bench.slot("card")

    def _is_top_last(self, pile: str) -> bool:
        manifest = self.bench.manifest
        return manifest.pile_sights[manifest.piles.index(pile)] == "hidden"

    def set_numbers(self, start: Meaning) -> None:
        for seat, side in enumerate(start.sides):
            for key, number in self.glossary.numbers.items():
                if (value := side.numbers.get(key, number.default)) is not None:
                    player = self.bench.player(seat)
                    self.bench.do(_setting(number.place), player=player, number_given=value)

    def phase(self) -> str | None:
        phases = self.glossary.phases.items()
        return next((name for name, it in phases if self.bench.value(_query(it.holds))), None)

    def number(self, seat: int, key: str) -> int:
        place = self.glossary.numbers[key].place
        return self.bench.value(_query(place), player=self.bench.player(seat))

    def other_values(self, seat: int, side: Side) -> Iterator[tuple[str, str, str]]:
        """Each of `OTHER_KEYS` that is compared, with what is expected and what is so."""
        return iter(())

    def ends_unchecked(self, end: Meaning) -> bool:
        return False

    def cards_in(self, seat: int, zone: str) -> list[Seen]:
        """In the order that a test lists them."""
        pile = self.glossary.zones[zone].pile
        entities = self.bench.group(_contents(pile), player=self.bench.player(seat))
        return [self.seen(it) for it in (entities[::-1] if self._is_top_last(pile) else entities)]

    def seen(self, entity: int) -> Seen:
        bench = self.bench
        listed, known = self._listed.get(bench.word("born", entity)), bench.reference(entity)
        title = listed.title if listed else (known and known.name) or ""
        return Seen(entity, title, bench.archetype_of(entity), listed)

    def copies(self, text: str) -> list[int]:
        """The cards that a line may mean, seat by seat and zone by zone."""
        zones = self.glossary.zones
        cards = [it for seat in range(SEATS) for zone in zones for it in self.cards_in(seat, zone)]
        return self.meant_by(text, cards)

    def meant_by(self, text: str, cards: list[Seen]) -> list[int]:
        if not (wanted := self.names.find(text)):
            return [it.entity for it in cards if folded(it.title) == folded(text)]
        exact = [it for it in cards if it.is_exactly(wanted)]
        if exact or not isinstance(wanted, Named):
            return [it.entity for it in exact]
        return [it.entity for it in cards if not it.listed_as and it.resembles(wanted)]

    def figure(self, seat: int) -> int:
        return self.bench.value(_query(self.glossary.figure), player=self.bench.player(seat))

    # The commands

    def carry_out(self, command: Words) -> bool:
        """Whether it had any effect."""
        text = command.text
        if match := CHOICE.fullmatch(text):
            return self._choose(int(match[1]))
        if (match := GO_TO.fullmatch(text)) and (phase := phase_called(self.glossary, match[1])):
            return self._go_to(phase)
        if text in PLAYERS:
            return self._click([self.figure(PLAYERS[text])])
        return self._say(text) or self._click(self.copies(text) + self._on_offer(text))

    def finish(self) -> None:
        """The commands have run out."""

    def _take(self, choice: Choice) -> bool:
        self._open = []
        self.bench.take(choice)
        return True

    def _say(self, text: str) -> bool:
        offered = {normalised(it.option.text): it for it in self.bench.choices}
        meant = map(normalised, self.glossary.commands.get(text, [text, f"choose {text}"]))
        return any(it in offered and self._take(offered[it]) for it in meant)

    def _go_to(self, phase: str) -> bool:
        advances = 0
        while self.phase() != phase and advances < MOST_ADVANCES and self._say("next"):
            advances += 1
        return advances > 0

    def _on_offer(self, text: str) -> list[int]:
        """A decision may offer cards that lie in no zone."""
        choices = [it for it in self.bench.choices if it.option.card]
        return [it.card for it in choices if folded(self.seen(it.card).title) == folded(text)]

    def _menu(self) -> list[list[Choice]]:
        """The entries: a clicked card's abilities, or else the answers to a question."""
        if not self._open:
            return [[it] for it in self.bench.choices if not it.option.ability]
        abilities = dict.fromkeys(it.option.ability for it in self._open)
        entries = [[it for it in self._open if it.option.ability == name] for name in abilities]
        return entries if len(entries) > 1 else []

    def _choose(self, entry: int) -> bool:
        menu = self._menu()
        return entry < len(menu) and self._narrow_to(menu[entry])

    def _narrow_to(self, choices: list[Choice]) -> bool:
        if len(choices) == 1 and not choices[0].target:
            return self._take(choices[0])
        self._open = choices
        return True

    def _click(self, entities: list[int]) -> bool:
        """Of several copies, the first that the click can do something with."""
        for entity in filter(None, entities):
            if self._open:
                if aimed := [it for it in self._open if it.target == entity]:
                    return self._take(aimed[0])
            elif own := [it for it in self.bench.choices if it.card == entity]:
                return self._narrow_to(own)
        return False
