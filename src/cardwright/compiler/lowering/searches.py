"""Searches that need not be made again while nothing that they read has changed.

Rules may ask `any GROUP` after every step, and mostly nothing is found. Each such search has
a bit of `Game.changed`, which finding nothing clears, and a change to what it reads sets.
"""

from collections.abc import Hashable

from cardwright.language import expression_nodes as values
from cardwright.language.expression_nodes import Expression, Node, Summary, Variable
from cardwright.language.model import (
    LOOSE_ZONE,
    Ability,
    Catalogue,
    Definition,
    Event,
    Field,
    Tag,
    Type,
    Verb,
)

#: A field, a tag, a zone's number, or "turn".
Watched = Field | Tag | int | str
#: They have the word's top bits, and modifiers share the rest.
MOST_SEARCHES = 8

_READ_NOTHING = (
    *(values.Literal, values.SettingValue, values.KindValue, values.Operation),
    *(values.Connective, values.Not, values.Conditional, values.Summary, values.Within),
)


class Searches:
    def __init__(self, catalogue: Catalogue) -> None:
        self.bits: dict[Summary, int] = {}
        #: For each thing that is read, the bits of the searches that read it.
        self.readers: dict[Watched, int] = {}
        self._definitions: dict[tuple[Definition, frozenset[Variable]], set[Watched] | None] = {}
        by_shape: dict[Hashable, int] = {}
        # None of these bodies runs inside a refresh, where stats are only half made.
        owners: list[Verb | Ability | Event] = [*catalogue.verbs]
        owners += [*catalogue.abilities.values(), *catalogue.events.values()]
        lines = (line for owner in owners for line in owner.body)
        for node in (it for line in lines for it in line.descendants()):
            if not isinstance(node, Summary) or node.operator != "any":
                continue
            if node.group.type is Type.PILE or (read := self._read(node, frozenset())) is None:
                continue
            shape = shape_of(node, [])
            if shape in by_shape or len(by_shape) < MOST_SEARCHES:
                bit = by_shape.setdefault(shape, 1 << 31 - len(by_shape))
                self.bits[node] = bit
                for thing in read:
                    self.readers[thing] = self.readers.get(thing, 0) | bit

    @property
    def count(self) -> int:
        return len(set(self.bits.values()))

    def _read(self, value: Node, members: frozenset[Variable]) -> set[Watched] | None:
        """None if it depends on more than the search's own members, or on what is not watched."""
        own: set[Watched] = set()
        match value:
            case Variable():
                return own if value in members else None
            case values.Use():
                return self._read_by_definition(value, members)
            case values.Filtered():
                members |= {value.member}
            case values.HasTag():
                own = {value.tag}
            case values.HasFamily():
                own = {*value.family.tags}
            case values.FieldValue(field=Field(live=False) as field) if field.role != "link":
                own = {field}
            case values.Players():
                own = {LOOSE_ZONE}
            case values.Everywhere(holder=None):
                own = {*value.zones}
            case _ if not isinstance(value, _READ_NOTHING):
                return None
        for child in value.children():
            if (read := self._read(child, members)) is None:
                return None
            own |= read
        return own

    def _read_by_definition(
        self, use: values.Use, members: frozenset[Variable]
    ) -> set[Watched] | None:
        """An argument may be anything if it is not used, as `self` often is not."""
        definition = use.definition
        given: dict[Variable, set[Watched]] = {}
        for name, it in zip([definition.me, *definition.parameters], use.arguments, strict=True):
            if (read := self._read(it, members)) is not None:
                given[name] = read
            elif not isinstance(it, Variable):
                return None
        key = definition, frozenset(given)
        if key not in self._definitions:
            self._definitions[key] = self._read(definition.value, key[1])
        inside = self._definitions[key]
        return None if inside is None else inside.union(*given.values())


def shape_of(value: object, variables: list[Variable]) -> Hashable:
    """Equal for expressions that differ only in the names of their variables."""
    match value:
        case Variable():
            variables += [] if value in variables else [value]
            return variables.index(value)
        case Expression():
            return type(value), *(shape_of(it, variables) for it in vars(value).values())
        case list():
            return tuple(shape_of(it, variables) for it in value)
    return value
