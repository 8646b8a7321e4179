"""Wagic's offers to interrupt and its stops, in terms of who has priority.

Between commands Wagic rests with an empty stack and one acting player. Every other priority
decision is an offer to interrupt, which is declined by passing.
"""

from enum import Enum, IntEnum

from cardwright.importers.wagic.testing.bench import Bench, Choice
from cardwright.importers.wagic.testing.magic import phrases

#: A script that needs more passes than this for one command is in a loop.
_MOST_PASSES = 2000


class Step(IntEnum):
    """As the pack numbers them."""

    UPKEEP = 2
    ATTACKERS = 6
    BLOCKERS = 7
    DAMAGE = 8


class Pause(Enum):
    """A stop of Wagic's that only waits for `next`. The game waits for the last pass of a round."""

    ORDERING = 1
    ASSIGNING = 2


def labelled(choices: list[Choice], label: str) -> Choice | None:
    return next((it for it in choices if it.option.value == label), None)


def done_in(choices: list[Choice]) -> Choice | None:
    return next((it for it in choices if it.option.text == "done"), None)


def routine_answer(bench: Bench) -> Choice | None:
    """For the questions that Wagic never asks."""
    choices, prompt = bench.choices, bench.prompt
    if prompt == phrases.WHAT_IS_X:
        return choices[-1]
    if prompt in phrases.PAID_IF_POSSIBLE:
        return labelled(choices, "yes")
    if prompt == phrases.LEGEND:
        return max(choices, key=lambda it: bench.word("age", it.card))
    if prompt == phrases.WHICH_BLOCK:
        return next(it for it in choices if not it.target)
    if prompt in (phrases.WHOM_TO_ATTACK, phrases.HAND_SIZE, phrases.BLOCKER_ORDER):
        return choices[0]
    return None


class Flow:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        #: The player who has accepted an offer, and not yet put anything on the stack.
        self.interrupter = 0
        self.pause: Pause | None = None
        #: A change of phase has been asked for.
        self._leaving = False
        self._pauses_made: set[Pause] = set()
        #: Whether Wagic goes through this round of priority without stopping.
        self._is_passage = False
        self._is_second_strike = False
        self._attackers: list[int] = []
        #: The upkeep cost that is being paid.
        self._paying = 0

    @property
    def step(self) -> int:
        return self.bench.value(phrases.STEP)

    @property
    def has_priority(self) -> bool:
        choices = self.bench.choices
        return bool(choices and choices[0].option.ability)

    @property
    def is_asking(self) -> bool:
        return bool(self.bench.choices) and not self.has_priority

    @property
    def decider(self) -> int:
        return self.bench.cell("decider")

    def is_declaring(self, step: Step) -> bool:
        return self.step == step and bool(self.bench.value(phrases.IS_DECLARING))

    @property
    def is_offering(self) -> bool:
        bench = self.bench
        if self.pause or self.interrupter or not self.has_priority:
            return False
        if self._leaving or self._is_passage or bench.group(phrases.STACK):
            return True
        acting = phrases.DEFENDER if self.is_declaring(Step.BLOCKERS) else phrases.ACTIVE
        return self.decider != bench.value(acting)

    def let_lands_pay(self, allowed: bool) -> None:
        """Wagic pays from the pool alone, but lets lands be tapped when an effect asks for mana."""
        self.bench.set_option(phrases.PAYS_BY_ITSELF, "on" if allowed else "off")

    def take(self, choice: Choice) -> None:
        self.bench.take(choice)
        self.answer_routine()

    def answer_routine(self) -> None:
        bench = self.bench
        while choice := self._routine_answer():
            bench.take(choice)
        if self.has_priority:
            self.let_lands_pay(False)

    def _routine_answer(self) -> Choice | None:
        bench, prompt = self.bench, self.bench.prompt
        if prompt == phrases.WHICH_ATTACK:
            picked = (it for it in bench.choices if it.card in self._attackers)
            return next(picked, None) or done_in(bench.choices)
        if prompt == phrases.UPKEEP_COST:
            pays = self._paying in bench.group(phrases.STACK)
            return labelled(bench.choices, "yes" if pays else "no")
        return routine_answer(bench) if prompt else None

    def skip_to_offer(self) -> None:
        """Past the priority that Wagic offers nobody: with an empty stack, on the way to a stop."""
        while self.is_offering and not (self._leaving or self.bench.group(phrases.STACK)):
            if self._is_passage and self.step == Step.BLOCKERS:
                return
            self.decline()

    def decline_offers(self) -> None:
        for _ in range(_MOST_PASSES):
            if not self.is_offering:
                return
            self.decline()
        raise Endless

    def decline(self) -> None:
        bench = self.bench
        if bench.value(phrases.IS_CLOSING):
            if not self._leaving and not self._is_passage:
                self._forget_passes()
            elif not self._close_round():
                return
        elif self._is_upkeep_cost_next():
            bench.do(phrases.POSTPONE)
            self._forget_passes()
            return
        self._pass(with_lands=not self._paying)
        self.answer_routine()
        if self._paying not in bench.group(phrases.STACK):
            self._paying = 0

    def _pass(self, with_lands: bool) -> None:
        self.let_lands_pay(with_lands and bool(self.bench.value(phrases.IS_RESOLVING)))
        self.bench.perform("Pass", self.decider, self.decider, 0)

    def _forget_passes(self) -> None:
        if self.bench.value(phrases.PASSES):
            self.bench.perform("TestWait", self.decider, self.decider, 0)

    def go_on(self) -> None:
        """The command `next`, when nothing is being asked."""
        self.interrupter = 0
        if self.pause:
            self.pause = None
        else:
            self._leaving = True
            self._forget_passes()
            for entry in self.bench.group(phrases.POSTPONED):
                self.bench.do(phrases.TAKE_UP, card=entry)
        self.decline()

    def _close_round(self) -> bool:
        """Before the last pass of a round of priority. False if Wagic pauses here first."""
        bench, step = self.bench, self.step
        is_declaring = bool(bench.value(phrases.IS_DECLARING))
        is_first_strike = step == Step.DAMAGE and not self._is_second_strike
        before_damage = (step == Step.BLOCKERS and not is_declaring) or (
            is_first_strike and bool(bench.value(phrases.STRUCK_FIRST))
        )
        if before_damage and (pause := self._pause_due(step)):
            self._pauses_made.add(pause)
            self.pause = pause
            return False
        if is_declaring and step == Step.ATTACKERS:
            self._attackers = bench.group(phrases.ATTACKERS)
            bench.do(phrases.FORGET_ATTACKERS)
        self._is_passage = is_declaring or (
            before_damage and not bench.group(phrases.WILL_DEAL_DAMAGE)
        )
        self._is_second_strike = before_damage and step == Step.DAMAGE
        self._leaving, self._pauses_made = False, set()
        return True

    def _pause_due(self, step: int) -> Pause | None:
        due = [Pause.ASSIGNING] if self.bench.group(phrases.WILL_DIVIDE_DAMAGE) else []
        if step == Step.BLOCKERS and self.bench.group(phrases.NEEDS_ORDERING):
            due.insert(0, Pause.ORDERING)
        return next((it for it in due if it not in self._pauses_made), None)

    # Upkeep costs

    def _is_upkeep_cost_next(self) -> bool:
        bench = self.bench
        if self._leaving or self._paying or self.step != Step.UPKEEP:
            return False
        if not bench.value(phrases.IS_RESOLVING):
            return False
        with bench.trial():
            bench.do(phrases.FLOOD_POOLS)
            self._pass(with_lands=False)
            return bench.prompt == phrases.UPKEEP_COST

    def payable_upkeep(self, card: int) -> list[int]:
        bench, payable = self.bench, []
        for entry in bench.group(phrases.POSTPONED):
            if bench.value(phrases.SOURCE, card=entry) == card:
                with bench.trial():
                    self._take_up(entry)
                    self._pass(with_lands=False)
                    self._pass(with_lands=False)
                    payable += [entry] if bench.prompt == phrases.UPKEEP_COST else []
        return payable

    def pay_upkeep(self, entry: int) -> None:
        self._paying = entry
        self._take_up(entry)

    def _take_up(self, entry: int) -> None:
        self._forget_passes()
        self.bench.do(phrases.TAKE_UP, card=entry)


class Endless(Exception):
    """Triggers set one another off, and the stack never empties."""
