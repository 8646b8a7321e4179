"""Decisions in the middle of an effect, as Wagic's menus and selections.

Wagic opens a menu for a trigger as it resolves: `choice 0` accepts, and its target is clicked
after that. The pack asks for the target first, and only later whether to use it.
"""

from cardwright.importers.wagic.testing.bench import Choice
from cardwright.importers.wagic.testing.cases import SEATS
from cardwright.importers.wagic.testing.magic import phrases
from cardwright.importers.wagic.testing.magic.flow import Flow, done_in, labelled


class Questions:
    def __init__(self, flow: Flow) -> None:
        self.flow, self.bench = flow, flow.bench
        #: The menu has been answered, and a card is awaited.
        self.is_selecting = False
        #: The menu has been answered, and mana is awaited.
        self._is_paying = False
        #: The triggers whose menus have been accepted ahead of time, by their numbers of birth.
        self._accepted: set[int] = set()

    @property
    def _top(self) -> int:
        return next(reversed(self.bench.group(phrases.STACK)), 0)

    @property
    def is_menu(self) -> bool:
        return not any(it.card for it in self.bench.choices)

    @property
    def has_open_menu(self) -> bool:
        return not self.is_selecting and not self._is_paying

    def _take(self, choice: Choice) -> bool:
        if self.bench.prompt == phrases.TARGET:
            self._accepted.add(self.bench.word("born", self._top))
        site = self.bench.status.prompt
        self._is_paying = False
        self.flow.take(choice)
        is_same = self.flow.is_asking and self.bench.status.prompt == site
        leads_on = self.flow.is_asking and not choice.card and not self.is_menu
        self.is_selecting = (is_same and bool(choice.card)) or leads_on
        return True

    def answer_as_promised(self) -> bool:
        """Whether the decision was one that an earlier menu stood for."""
        choices, born = self.bench.choices, self.bench.word("born", self._top)
        if born not in self._accepted or not labelled(choices, "yes"):
            return False
        self._accepted.remove(born)
        return self.choose(0)

    def choose(self, entry: int) -> bool:
        choices, prompt = self.bench.choices, self.bench.prompt
        if not self.has_open_menu:
            return False
        if prompt.startswith(phrases.FIRST_ENTRY_ONLY):
            entry = 0
        if yes := labelled(choices, "yes"):
            if entry:
                return self._take(choices[-1])
            self._is_paying = not self._pool_suffices()
            return self._is_paying or self._take(yes)
        if self.is_menu:
            return entry < len(choices) and self._take(choices[entry])
        if entry:
            return prompt == phrases.TARGET and self.dismiss()
        self.is_selecting = True
        return True

    def _pool_suffices(self) -> bool:
        site = self.bench.status.prompt
        with self.bench.trial():
            self.flow.let_lands_pay(False)
            return bool(labelled(self.bench.choices, "yes")) and self.bench.status.prompt == site

    def click(self, entities: list[int]) -> bool:
        choices = self.bench.choices
        if self._is_paying:
            return any(map(self._tap_to_pay, entities))
        is_source = self.is_source(entities)
        if is_source and self.is_selecting and self.end_selection():
            return True
        picks = [it for entity in entities for it in choices if it.card == entity]
        return bool(picks) and self._take(picks[0])

    def is_source(self, entities: list[int]) -> bool:
        return self._top in entities or self.bench.value(phrases.SOURCE, card=self._top) in entities

    def _tap_to_pay(self, card: int) -> bool:
        if not self.bench.value(phrases.IS_UNTAPPED_SOURCE, card=card, player=self.flow.decider):
            return False
        self.bench.do(phrases.TAP_SOURCE, card=card)
        if self._pool_suffices():
            self._take(self.bench.choices[0])
        return True

    def end_selection(self) -> bool:
        done = done_in(self.bench.choices)
        return bool(done and self._take(done))

    def dismiss(self) -> bool:
        """Play goes on in Wagic with the question unanswered. The nearest answer is the least."""
        bench, entry = self.bench, self._top
        if bench.prompt != phrases.TARGET or self._has_obvious_target():
            self._take(self._refusal() or bench.choices[0])
        else:
            while bench.prompt == phrases.TARGET and self._top == entry:
                self.flow.take(bench.choices[0])
            bench.do(phrases.DROP_TRIGGER, card=entry)
        self.is_selecting = False
        return True

    @property
    def can_be_declined(self) -> bool:
        return self.bench.prompt == phrases.TARGET or bool(self._refusal())

    def _refusal(self) -> Choice | None:
        choices = self.bench.choices
        return labelled(choices, "no") or labelled(choices, "Neither") or done_in(choices)

    def _has_obvious_target(self) -> bool:
        """Wagic does not ask for `target opponent`."""
        cards = [it.card for it in self.bench.choices]
        return len(cards) == 1 and cards[0] in map(self.bench.player, range(SEATS))
