"""Carries out Wagic's commands on `magic`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from cardwright.importers.wagic.testing.adapter import (
    CHOICE,
    GO_TO,
    MOST_ADVANCES,
    PLAYERS,
    Adapter,
)
from cardwright.importers.wagic.testing.bench import Bench, Phrase
from cardwright.importers.wagic.testing.cases import Case, Words
from cardwright.importers.wagic.testing.glossary import GLOSSARY_FILE, Glossary
from cardwright.importers.wagic.testing.magic import phrases, pools
from cardwright.importers.wagic.testing.magic.drafts import Draft
from cardwright.importers.wagic.testing.magic.flow import Endless, Flow, Pause
from cardwright.importers.wagic.testing.magic.menus import Entry, entries_for, move_up
from cardwright.importers.wagic.testing.magic.questions import Questions
from cardwright.importers.wagic.testing.names import CardNames, Named, Seen
from cardwright.importers.wagic.testing.positions import Meaning, Side
from cardwright.language.diagnostics import problem
from cardwright.language.packs import PACK_FILE, Bundle
from cardwright.language.sources import Source, read_source

_HERE = Path(__file__).parent
_ADVANCE = re.compile(r"next|eot|goto .*")
_MOMIR = re.compile(r"(.*) -momir- (.*)")
#: The names that `goto` looks for, in the order of the phases.
_SCRIPT_PHASES = (
    "untap upkeep draw firstmain combatbegins attackers blockers combatdamage combatends "
    "secondmain end cleanup"
).split()
#: How many commands are looked at, to tell what an earlier one meant.
_LOOK_AHEAD = 12
_POOL_KEY = "manapool"


class MagicAdapter(Adapter):
    OTHER_KEYS = (_POOL_KEY, "rvalues")
    USUAL_PHASE = "firstmain"
    UNTRACED = re.compile(
        r"ability = (Pass|TestWait)\b|\. (StateChecked|Triggered by game#|Moving )"
    )

    def __init__(self, bench: Bench, glossary: Glossary, names: CardNames, case: Case) -> None:
        super().__init__(bench, glossary, names, case)
        self._flow = Flow(bench)
        self._questions = Questions(self._flow)
        #: The entries of a clicked card's menu, while it is open.
        self._entries: list[Entry] = []
        self._draft: Draft | None = None
        #: The commands that have yet to be carried out.
        self._to_come = list(case.commands)

    @classmethod
    def suits(cls, bundle: Bundle) -> bool:
        return any(Path(it.name).parts[-2:] == ("magic", PACK_FILE) for it in bundle.sources)

    @classmethod
    def glossary_path(cls, bundle: Bundle) -> Path | None:
        return _HERE / GLOSSARY_FILE

    @classmethod
    def own_rules(cls) -> tuple[Source, ...]:
        return (read_source(_HERE / "interface.ledger", name="wagic/interface.ledger"),)

    @classmethod
    def phrases(cls, glossary: Glossary) -> Iterator[Phrase]:
        yield from super().phrases(glossary)
        yield from phrases.PHRASES

    # The position

    def set_up(self, start: Meaning) -> None:
        bench, flow = self.bench, self._flow
        for name, value in phrases.SETTINGS.items():
            bench.set_option(name, value)
        flow.let_lands_pay(False)
        bench.do(phrases.INSTALL)
        self.set_numbers(start)
        for seat, side in enumerate(start.sides):
            for zone in (it for it in side.zones if it != "inplay"):
                self.fill(seat, zone, side.zones[zone])
        for seat, side in enumerate(start.sides):
            for card in side.zones.get("inplay", []):
                assert isinstance(card, Named)
                self._enter(seat, card)
        bench.do(phrases.CURE_SICKNESS)
        self.begin(start)
        flow.answer_routine()
        if "summoningsickness" in self.case.switches:
            bench.do(phrases.KEEP_SICKNESS)
        for seat, side in enumerate(start.sides):
            pools.fill(bench, seat, pools.read(side.others.get(_POOL_KEY), self.warnings))

    def _enter(self, seat: int, card: Named) -> None:
        """What it does on entering is done before the next card enters, unless it has a menu."""
        bench = self.bench
        entity = self.make(phrases.MAKE_PERMANENT, seat, card)
        self._flow.answer_routine()
        self._answer_from_ahead()
        with bench.trial():
            bench.do(phrases.RESOLVE_ENTERING, card=entity)
            asks = bool(bench.choices)
        if not asks:
            bench.do(phrases.RESOLVE_ENTERING, card=entity)

    def phase(self) -> str | None:
        return "combatdamage" if self._flow.pause is Pause.ASSIGNING else super().phase()

    def other_values(self, seat: int, side: Side) -> Iterator[tuple[str, str, str]]:
        expected = pools.read(side.others.get(_POOL_KEY))
        yield _POOL_KEY, pools.written(expected), pools.written(pools.held(self.bench, seat))

    def ends_unchecked(self, end: Meaning) -> bool:
        """Wagic compares nothing once a player has lost. Here the test must expect that loss."""
        bench = self.bench
        losers = bench.group(phrases.LOSERS) if bench.status.over else []
        expected = [
            bench.player(seat)
            for seat, side in enumerate(end.sides)
            if side.numbers.get("life", 1) <= 0 or side.numbers.get("poisoncount", 0) >= 10
        ]
        return bool(losers) and losers == expected

    def cards_in(self, seat: int, zone: str) -> list[Seen]:
        """In Wagic, what has phased out is still on the battlefield."""
        cards, player = super().cards_in(seat, zone), self.bench.player(seat)
        if zone == "inplay":
            cards += map(self.seen, self.bench.group(phrases.PHASED_OUT, player=player))
        return cards

    def seen(self, entity: int) -> Seen:
        maker = self.bench.value(phrases.SOURCE, card=entity)
        return replace(super().seen(entity), maker=self.bench.archetype_of(maker) if maker else "")

    # The commands

    def carry_out(self, command: Words) -> bool:
        if command not in self._to_come:
            return True
        self._to_come.remove(command)
        try:
            return not self.bench.status.over and self._obey(command)
        except Endless:
            raise problem("limit", "the stack never empties", command.span) from None

    def finish(self) -> None:
        """Wagic has put a spell away by the time that it asks about it."""
        try:
            self._settle()
            while self._flow.is_asking and self._questions.can_be_declined:
                self._questions.dismiss()
                self._settle()
            if self._flow.is_asking:
                self.bench.do(phrases.FINISH_SPELL)
        except Endless:
            raise problem("limit", "the stack never empties", self.case.end.marker) from None

    def _obey(self, command: Words) -> bool:
        flow, text = self._flow, command.text
        if text in ("yes", "no"):
            flow.skip_to_offer()
            return self._accept() if text == "yes" else self._refuse()
        self._settle()
        if text in ("ai", "human"):
            hint = "Wagic's own player is no part of its rules; write out the clicks"
            raise problem("unsupported", f"`{text}` is not supported", command.span, hint)
        if text == "next":
            return self._next()
        if text == "eot":
            return self._end_turn()
        if match := GO_TO.fullmatch(text):
            return self._go_to(match[1])
        if text == "endinterruption":
            interrupter, flow.interrupter = flow.interrupter, 0
            if interrupter and flow.is_offering:
                self._draft, self._entries = None, []
                flow.decline()
            return bool(interrupter)
        if match := CHOICE.fullmatch(text):
            return self._choose(int(match[1]))
        if match := _MOMIR.fullmatch(text):
            return self._summon(match[1], match[2])
        return self._click(self._clicked(text))

    def _settle(self) -> None:
        self._flow.decline_offers()
        while self._flow.is_asking and self._questions.answer_as_promised():
            self._flow.decline_offers()

    def _accept(self) -> bool:
        flow = self._flow
        if flow.interrupter or not flow.has_priority:
            return False
        flow.interrupter = flow.decider
        return True

    def _refuse(self) -> bool:
        if not self._flow.is_offering:
            return False
        self._flow.decline()
        return True

    def _close_questions(self) -> None:
        while self._flow.is_asking:
            self._questions.dismiss()
            self._settle()

    def _answer_from_ahead(self) -> None:
        """Wagic plays on past an open menu, so its `choice` may come a few phases later."""
        while self._flow.is_asking:
            later = next((it for it in self._to_come if it.text != "next"), None)
            if not later or not self._answers(later.text):
                break
            self._to_come.remove(later)
            self._settle()
        self._close_questions()

    def _answers(self, text: str) -> bool:
        if match := CHOICE.fullmatch(text):
            return self._questions.choose(int(match[1]))
        return self._questions.is_selecting and self._questions.click(self._clicked(text))

    def _next(self) -> bool:
        if self._draft:
            return self._draft.end_selection() and self._proceed()
        if self._flow.is_asking and self._questions.is_selecting:
            return self._questions.end_selection()
        self._answer_from_ahead()
        self._entries = []
        if self._flow.has_priority:
            self._flow.go_on()
        return True

    def _advance(self) -> None:
        """As `next`, but what would hold Wagic up for ever is given up."""
        self._draft = None
        self._close_questions()
        self._next()

    def _end_turn(self) -> bool:
        turn = self.bench.status.turn
        for _ in range(MOST_ADVANCES):
            if self.bench.status.over or self.bench.status.turn != turn:
                break
            self._advance()
            self._settle()
        return True

    def _go_to(self, text: str) -> bool:
        wanted = max((n for n, name in enumerate(_SCRIPT_PHASES) if name in text), default=0)
        phase, advances = list(self.glossary.phases)[wanted], 0
        while self.phase() != phase and advances < MOST_ADVANCES and not self.bench.status.over:
            self._advance()
            self._settle()
            advances += 1
        return advances > 0

    def _choose(self, entry: int) -> bool:
        if self._entries:
            entries, self._entries = self._entries, []
            return entry >= len(entries) or self._begin(entries[entry])
        if self._draft:
            gap = self._draft.menu
            if not gap or entry >= len(gap.choices):
                return False
            return self._draft.answer(gap, gap.choices[entry]) and self._proceed()
        return self._flow.is_asking and self._questions.choose(entry)

    def _clicked(self, text: str) -> list[int]:
        """Objects on the stack from that card, lowest first, and then its first copy elsewhere."""
        if seats := [seat for name, seat in PLAYERS.items() if name in text]:
            return [self.figure(seats[0])]
        stacked = []
        for entity in self.bench.group(phrases.STACK):
            source = self.bench.value(phrases.SOURCE, card=entity) or entity
            stacked += [entity] if self.meant_by(text, [self.seen(source)]) else []
        return stacked + self.copies(text)[:1]

    def _click(self, entities: list[int]) -> bool:
        flow, questions = self._flow, self._questions
        if not entities:
            return False
        if self._draft:
            return self._draft.click(entities) and self._proceed()
        if flow.is_asking:
            if questions.click(entities):
                return True
            if (
                not questions.has_open_menu
                or questions.is_source(entities)
                or self._is_picked_soon()
            ):
                return False
            self._close_questions()
        if flow.pause or not flow.has_priority:
            return flow.pause is Pause.ORDERING and move_up(self.bench, entities[-1])
        if entities[-1] in map(self.figure, PLAYERS.values()):
            return False
        entries = entries_for(
            flow, entities[-1], self.names.menu_of(self.bench.archetype_of(entities[-1]))
        )
        if len(entries) == 1:
            self._entries = []
            return self._begin(entries[0])
        self._entries = entries or self._entries
        return bool(entries)

    def _is_picked_soon(self) -> bool:
        """Some of Wagic's selections open with no menu, and ignore the clicks that do not fit."""
        candidates = {it.card for it in self.bench.choices}
        soon = takewhile(lambda it: not _ADVANCE.fullmatch(it.text), self._to_come[:_LOOK_AHEAD])
        return any(candidates.intersection(self._clicked(it.text)) for it in soon)

    def _begin(self, entry: Entry) -> bool:
        self._draft = entry()
        return self._proceed()

    def _proceed(self) -> bool:
        """Take the action, if it needs nothing more, or only a `choice` that is not coming."""
        is_chosen = self._to_come and CHOICE.fullmatch(self._to_come[0].text)
        while self._draft and self._draft.menu and not (self._draft.selection or is_chosen):
            self._draft.answer(self._draft.menu, self._draft.menu.choices[0])
        if self._draft and not self._draft.gaps:
            draft, self._draft = self._draft, None
            stack = self.bench.group(phrases.STACK)
            draft.carry_out()
            if self.bench.group(phrases.STACK) != stack:
                self._flow.interrupter = 0
        self._flow.answer_routine()
        return True

    def _summon(self, discarded: str, creature: str) -> bool:
        cards, named = self.copies(discarded), self.names.find(creature)
        if "momir" not in self.case.switches or not cards or not isinstance(named, Named):
            return False
        slots = {"card": cards[0], "printed_card": self.bench.kind(named.archetype)}
        if not self.bench.value(phrases.MAY_SUMMON, **slots):
            return False
        self.bench.do(phrases.SUMMON, **slots)
        return self._proceed()
