"""An action that has been begun by a click, and waits for more.

Wagic asks for costs before targets, and pays nothing until it has both. The pack asks in the
order of Magic's rules, and takes nothing back. So the action is tried out after each click, and
is taken only once the clicks answer all that it asks.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

from cardwright.engine.options import Option
from cardwright.importers.wagic.testing.bench import Bench, Choice
from cardwright.importers.wagic.testing.magic import phrases
from cardwright.importers.wagic.testing.magic.flow import done_in, routine_answer

_ANY_NUMBER = "target any number of"
_DONE = Choice(0, Option("done"), 0, 0)


@dataclass(frozen=True)
class Gap:
    """A decision of the action's that has no answer yet."""

    site: int
    prompt: str
    choices: list[Choice]

    @property
    def is_menu(self) -> bool:
        return self.choices[0].option.value is not None


def _key(choice: Choice) -> int | str:
    return choice.card or choice.option.text


class Draft:
    def __init__(self, bench: Bench, action: Choice) -> None:
        self.bench, self.action = bench, action
        self._answers: dict[int, list[int | str]] = defaultdict(list)
        self.gaps: list[Gap] = []
        self._try_out()

    def _try_out(self) -> None:
        with self.bench.trial():
            self.gaps = self.carry_out()

    def carry_out(self) -> list[Gap]:
        """A decision with no answer gets any, so that those after it come to light."""
        bench, used, gaps = self.bench, Counter[int](), dict[int, Gap]()
        bench.take(self.action)
        endless: set[int] = set()
        while bench.choices and bench.value(phrases.IS_ACTING):
            site, choices = bench.status.prompt, bench.choices
            given = self._answers[site][used[site] :][:1]
            used[site] += 1
            if _ANY_NUMBER in bench.links.sites[site].text:
                endless.add(site)
            answer = next((it for it in choices if [_key(it)] == given), routine_answer(bench))
            if not answer:
                del self._answers[site][used[site] - 1 :]
                gaps.setdefault(site, Gap(site, bench.prompt, choices))
            bench.take(answer or done_in(choices) or choices[0])
        # Wagic waits to be told, even when there is nothing left to pick.
        for site in endless:
            if _key(_DONE) not in self._answers[site]:
                gaps.setdefault(site, Gap(site, phrases.TARGET, [_DONE]))
        return list(gaps.values())

    def answer(self, gap: Gap, choice: Choice) -> bool:
        self._answers[gap.site].append(_key(choice))
        self._try_out()
        return True

    @property
    def menu(self) -> Gap | None:
        return next((it for it in self.gaps if it.is_menu), None)

    @property
    def selection(self) -> Gap | None:
        gaps = [it for it in self.gaps if not it.is_menu]
        return min(gaps, key=lambda it: it.prompt == phrases.TARGET, default=None)

    def click(self, entities: list[int]) -> bool:
        """A click that comes before the choice of a mode picks the first mode that it fits."""
        if self._select(entities):
            return True
        menu = self.menu
        for mode in menu.choices[1:] if menu else []:
            assert menu
            self.answer(menu, mode)
            if self._select(entities):
                return True
            self._answers[menu.site].pop()
            self._try_out()
        return False

    def _select(self, entities: list[int]) -> bool:
        if not (gap := self.selection):
            return False
        picks = self._answers[gap.site]
        if self.action.card in entities and self.end_selection():
            return True
        for entity in entities:
            if choice := next((it for it in gap.choices if it.card == entity), None):
                return self.answer(gap, choice)
            if entity in picks:
                picks.remove(entity)
                self._try_out()
                return True
        return False

    def end_selection(self) -> bool:
        gap = self.selection
        done = done_in(gap.choices) if gap else None
        return bool(gap and done and self.answer(gap, done))
