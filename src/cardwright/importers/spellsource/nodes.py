"""A card's JSON, read so that every field is accounted for."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from cardwright.importers.outcome import Place, Untranslatable
from cardwright.language import limits

T = TypeVar("T")
#: Spellsource takes a number or a truth in quotes too, and a number for a truth.
_QUOTED = re.compile(r"true|false|0|-?[1-9][0-9]{0,8}")
_NAMES = {str: "a text", int: "a whole number", bool: "true or false", list: "a list"}


@dataclass(frozen=True)
class Node:
    """One JSON object. Asking for a field's value counts as having translated it."""

    fields: Mapping[str, object]
    file: str
    path: str = ""
    #: Every object of this card that has been opened, by path, with the fields that were read.
    opened: dict[str, tuple["Node", set[str]]] = field(default_factory=dict)
    #: The places of this card's fields that Spellsource does not read where they stand.
    ignored: set[Place] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.opened.setdefault(self.path, (self, set()))

    @property
    def kind(self) -> str:
        """Its class. Some are spelt both with and without their package."""
        return self.text("class").removeprefix("custom.")

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def place(self, key: str = "") -> Place:
        return Place(self.file, path=".".join(filter(None, (self.path, key))))

    def refusal(self, construct: str, key: str = "", detail: str = "") -> Untranslatable:
        return Untranslatable(construct, detail, self.place(key))

    def skip(self, *keys: str) -> None:
        """These have no bearing on play."""
        self.opened[self.path][1].update(keys)

    def ignore(self, *keys: str) -> None:
        """Their author meant something by these, so the card gets a note if nothing reads them."""
        self.ignored.update(self.place(key) for key in keys)

    def raw(self, key: str) -> object:
        self.skip(key)
        return self.fields.get(key)

    def given(self, **more: object) -> "Node":
        """With fields that an enclosing effect passes down."""
        self.skip(*more)
        return replace(self, fields={**self.fields, **more})

    def _typed(self, key: str, wanted: type[T], default: T | None) -> T:
        value = self.raw(key)
        if isinstance(value, str) and wanted in (int, bool) and _QUOTED.fullmatch(value):
            value = json.loads(value)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if wanted is bool and type(value) is int:
            value = value != 0
        if value is None and default is not None:
            return default
        if value is None:
            raise self.refusal("a missing field", key)
        if not isinstance(value, wanted) or isinstance(value, bool) != (wanted is bool):
            raise self.refusal("a malformed field", key, f"expected {_NAMES[wanted]}")
        return value

    def text(self, key: str, default: str | None = None) -> str:
        return self._typed(key, str, default)

    def flag(self, key: str, default: bool = False) -> bool:
        return self._typed(key, bool, default)

    def integer(self, key: str, default: int | None = None) -> int:
        value = self._typed(key, int, default)
        if abs(value) > limits.LARGEST_NUMBER:
            raise self.refusal("a malformed field", key, "the number is too large")
        return value

    def texts(self, key: str) -> list[str]:
        items = self._typed(key, list, [])
        if not all(isinstance(it, str) for it in items):
            raise self.refusal("a malformed field", key, "expected a list of texts")
        return items

    def choice(self, key: str, table: Mapping[str, T], default: str | None = None) -> T:
        value = self.text(key, default)
        if value not in table:
            raise self.refusal(f"{key} {value}", key)
        return table[value]

    def _open(self, value: object, key: str) -> "Node":
        if not isinstance(value, dict):
            raise self.refusal("a malformed field", key, "expected an object")
        return Node(value, self.file, self.place(key).path, self.opened, self.ignored)

    def child(self, key: str) -> "Node":
        if not self.has(key):
            raise self.refusal("a missing field", key)
        return self._open(self.raw(key), key)

    def children(self, *keys: str) -> list["Node"]:
        """The objects under these keys, whether each holds one, a list or nothing."""
        return [it for key in keys for it in self._children(key)]

    def _children(self, key: str) -> Iterator["Node"]:
        value = self.raw(key)
        if isinstance(value, list):
            yield from (self._open(it, f"{key}[{n}]") for n, it in enumerate(value))
        elif value is not None:
            yield self._open(value, key)

    def descendants(self) -> Iterator[Mapping[str, object]]:
        """Every object in it, none of which counts as read."""
        waiting: list[object] = [self.fields]
        while waiting:
            value = waiting.pop()
            if isinstance(value, dict):
                yield value
                waiting += value.values()
            elif isinstance(value, list):
                waiting += value

    def unread(self) -> Iterator[tuple["Node", str]]:
        for node, read in list(self.opened.values()):
            yield from ((node, key) for key in node.fields if key not in read and node.has(key))
