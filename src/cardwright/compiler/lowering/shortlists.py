"""Printed tags never change, so a walk over the catalogue can skip, unread, the cards that they
rule out. With thousands of cards, reading each one's row is most of what such a walk costs."""

from collections import defaultdict
from functools import reduce
from operator import and_, or_

from cardwright.language.expression_nodes import (
    Connective,
    EveryKind,
    Everywhere,
    Expression,
    Filtered,
    HasTag,
    Not,
    Use,
    Variable,
    Within,
)
from cardwright.language.model import Archetype, Tag

#: A condition, and the variable that is its card.
Test = tuple[Expression, Variable]


def conjuncts(condition: Expression) -> list[Expression]:
    if isinstance(condition, Connective) and condition.operator == "and":
        return [part for operand in condition.operands for part in conjuncts(operand)]
    return [condition]


def catalogue_tests(group: Expression) -> list[Test] | None:
    """What a part of the catalogue asks of its cards, in order. None for any other group."""
    tests: list[Test] = []
    while isinstance(group, Filtered):
        tests[:0] = ((test, group.member) for test in conjuncts(group.condition))
        group = group.group
    return tests if isinstance(group, EveryKind) else None


def _numbers_in(cards: int) -> list[int]:
    return [number for number, bit in enumerate(reversed(f"{cards:b}")) if bit == "1"]


class Shortlists:
    """A set of cards is a number, with a bit for each."""

    def __init__(self, cards: list[Archetype]) -> None:
        self.everyone = (1 << len(cards)) - 1
        self.tagged: dict[Tag, int] = defaultdict(int)
        for number, card in enumerate(cards):
            for tag in card.tags:
                self.tagged[tag] |= 1 << number
        #: The cards' numbers, one list after another.
        self.table: list[int] = []
        self._places: dict[int, range] = {}

    def bounds(self, test: Expression, member: Variable) -> tuple[int, int]:
        """The cards that are sure to pass a test, and those that may."""
        match test:
            case HasTag() if test.subject is member:
                return self.tagged[test.tag], self.tagged[test.tag]
            case Within(group=Filtered(group=Everywhere()) as group, anywhere=True) if (
                test.subject is member
            ):
                return self.bounds(group.condition, group.member)
            case Not():
                sure, possible = self.bounds(test.operand, member)
                return self.everyone ^ possible, self.everyone ^ sure
            case Connective():
                join = and_ if test.operator == "and" else or_
                parts = [self.bounds(it, member) for it in test.operands]
                return reduce(join, (it[0] for it in parts)), reduce(join, (it[1] for it in parts))
            case Use(arguments=[_, subject]) if subject is member:
                return self.bounds(test.definition.value, test.definition.parameters[0])
        return 0, self.everyone

    def passing(self, tests: list[Test]) -> list[int]:
        """The numbers of the cards that may pass all the tests."""
        return _numbers_in(self.possible(tests))

    def possible(self, tests: list[Test]) -> int:
        return reduce(and_, (self.bounds(*it)[1] for it in tests), self.everyone)

    def place_of(self, cards: int) -> range:
        if cards not in self._places:
            start = len(self.table)
            self.table += _numbers_in(cards)
            self._places[cards] = range(start, len(self.table))
        return self._places[cards]
