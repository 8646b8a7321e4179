"""The words of core that are not plain Python.

A core module's top level runs once, at compile time, and lays out memory with these classes. Its
functions are compiled, never run as they stand. Every value is a 32-bit integer that wraps, and
every address counts 32-bit words.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Generic, NewType, NoReturn, TypeVar

#: The offset of an entity's row. Locals of this type are roots for the sweep while paused.
Entity = NewType("Entity", int)
#: A reading of the clock that orders rules, and an event's number in the log. Both count hidden
#: things too, so a paused local that holds one says so, and a sample numbers it afresh.
Stamp = int
Serial = int

Value = TypeVar("Value", bound=int)
Function = TypeVar("Function", bound=Callable[..., object])
Holder = TypeVar("Holder", bound=type)


def _compiled_only() -> NoReturn:
    raise TypeError("core runs only after it has been compiled")


@dataclass
class Record:
    """The shape of a row. Rows are named by their offset, so a field costs one addition."""

    width: int = 0
    base: int = 0

    def number(self, words: int = 1) -> "Column[int]":
        self.width += words
        return Column(self, self.width - words)

    def entity(self, words: int = 1) -> "Column[Entity]":
        self.width += words
        return Column(self, self.width - words)


@dataclass(frozen=True)
class Column(Generic[Value]):
    """One field of every row, or a plain array."""

    record: Record
    offset: int

    @property
    def address(self) -> int:
        return self.record.base + self.offset

    def __getitem__(self, index: int) -> Value:
        _compiled_only()

    def __setitem__(self, index: int, value: Value) -> None:
        _compiled_only()


@dataclass
class Memory:
    """Hands out addresses, and collects the words that are not zero at the start."""

    top: int = 0
    initial: dict[int, int] = field(default_factory=dict)

    def place(self, record: Record, words: int) -> None:
        record.base = self.top
        self.top += words

    def numbers(self, words: int) -> Column[int]:
        record = Record()
        self.place(record, words)
        return record.number()

    def entities(self, words: int) -> Column[Entity]:
        record = Record()
        self.place(record, words)
        return record.entity()

    def table(self, values: Iterable[int]) -> Column[int]:
        listed = list(values)
        column = self.numbers(len(listed))
        self.initial.update(enumerate(listed, column.address))
        return column

    def cells(self, holder: Holder) -> Holder:
        """Give each annotated attribute of a class one word."""
        for name in holder.__annotations__:
            setattr(holder, name, Cell(self.numbers(1).address))
        return holder


@dataclass(frozen=True)
class Cell:
    address: int


class Fixed(int):
    """In the place of a cell, in a variant: it always reads as this, and forgets what is stored."""


@dataclass
class Dispatch(Generic[Function]):
    """A table of functions with one signature, called as `table[index](...)`."""

    members: list[str]

    def __getitem__(self, index: int) -> Function:
        _compiled_only()


def export(function: Function) -> Function:
    """Make a function part of the module's interface."""
    return function


def driver(function: Function) -> Function:
    """Let a function call code that pauses, without pausing itself."""
    return function


def cold(function: Function) -> Function:
    """Keep a function out of line: it is rarely called."""
    return function


def below(left: int, right: int) -> bool:
    """Unsigned less-than."""
    _compiled_only()


def shift_down(value: int, bits: int) -> int:
    """Unsigned right shift."""
    _compiled_only()


def multiply_high(left: int, right: int) -> int:
    """The upper half of the unsigned 64-bit product."""
    _compiled_only()


def unsigned_remainder(left: int, right: int) -> int:
    """The divisor must not be 0."""
    _compiled_only()


def quotient(left: int, right: int) -> int:
    """Division that rounds toward zero. The divisor must be neither 0 nor -1."""
    _compiled_only()


def copy_words(destination: int, origin: int, count: int) -> None:
    """The two ranges must not overlap."""
    _compiled_only()


def clear_words(destination: int, count: int) -> None:
    _compiled_only()


def store_half(half: int, value: int) -> None:
    """Store a value's low 16 bits. Halves are counted like words, and a word's low one is first."""
    _compiled_only()


def trap() -> NoReturn:
    """Abandon the call. Memory stays as it is, for the host to read."""
    _compiled_only()
