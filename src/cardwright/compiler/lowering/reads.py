"""What each stored modifier reads, so that a refresh is skipped when none of that has changed.

Piles, fields and tags each get a bit of one word; when the bits run out they are shared, which
costs needless refreshes and never a missed one.
"""

from collections.abc import Iterable

from cardwright.compiler.lowering.searches import Searches, Watched
from cardwright.kernel import codes
from cardwright.language.expression_nodes import (
    Aggregate,
    Attribute,
    CanAnnounce,
    Everywhere,
    Expression,
    FieldValue,
    Filtered,
    GameValue,
    HasFamily,
    HasRule,
    HasTag,
    Kept,
    Only,
    PileOf,
    PilesOf,
    Related,
    Sees,
    Sorted,
    Targets,
    Use,
    Variable,
)
from cardwright.language.model import EVERY_ZONE, Catalogue, Definition, Field, Modifier, Rule, Tag

_FIRST_FREE_BIT = 3


class Reads:
    def __init__(self, catalogue: Catalogue, rules: Iterable[Rule]) -> None:
        self._catalogue = catalogue
        self.searches = Searches(catalogue)
        self._free_bits = 32 - _FIRST_FREE_BIT - self.searches.count
        #: The stats that are some pool's maximum.
        self.bounds = {it.maximum for it in catalogue.fields.values()}
        self._bits: dict[Watched, int] = {}
        self._definitions: dict[tuple[Definition, tuple[bool, ...]], tuple[int, bool, bool]] = {}
        self._mask = 0
        self._reads_places = False
        self._watch(catalogue.tags["Muted"])
        self.masks = {
            rule: self._mask_of(rule)
            for rule in rules
            if isinstance(rule, Modifier) and not rule.live_stat
        }

    def bit(self, watched: Watched) -> int:
        """0 for what no modifier or search reads, whose changes need not be noted at all."""
        return self._bits.get(watched, 0) | self.searches.readers.get(watched, 0)

    def _watch(self, *things: Watched) -> None:
        for thing in things:
            position = _FIRST_FREE_BIT + len(self._bits) % self._free_bits
            self._mask |= self._bits.setdefault(thing, 1 << position)

    def _mask_of(self, rule: Modifier) -> int:
        """What it reads; and in the searches' bits, the searches that read a tag that it sets."""
        self._mask, self._reads_places = 0, False
        anchored = {rule.me, rule.member}
        for value in (rule.group, rule.condition, *(it.amount for it in rule.changes)):
            if value:
                self._visit(value, anchored)
        tags = [it.target for it in rule.changes if isinstance(it.target, Tag)]
        self._watch(*tags)
        if self._reads_places or rule.zones != EVERY_ZONE:
            last_zone = 1 + len(self._catalogue.piles)
            self._watch(*sorted(zone for zone in rule.zones if zone <= last_zone))
        for tag in tags:
            self._mask |= self.searches.readers.get(tag, 0)
        return self._mask

    def _visit(self, value: Expression, anchored: set[Variable]) -> bool:
        """Returns whether the value is anchored: any move of it is a change to a watched zone."""
        if isinstance(value, Variable):
            return value in anchored or not value.type.is_reference
        if isinstance(value, Filtered | Sorted | Aggregate):
            anchored = anchored | {value.member}
        inner = [self._visit(it, anchored) for it in value.children() if isinstance(it, Expression)]
        unpredictable = False
        match value:
            case FieldValue(field=field):
                unpredictable = field.live
                if field.role != "stat":
                    self._watch(field)
                if field in self.bounds or isinstance(field.maximum, Field):
                    self._mask |= codes.POOL_BOUND_CHANGED
            case HasTag():
                self._watch(value.tag)
            case HasFamily():
                self._watch(*value.family.tags)
            case PileOf() | PilesOf():
                self._watch(value.pile.zone)
            case Everywhere():
                self._watch(*value.zones)
            case GameValue(name="turn" | "active"):
                self._watch("turn")
            case Attribute(name=name) if name != "kind":
                self._reads_places = True
                unpredictable = not all(inner) or name == "container"
                if name == "side" and self._catalogue.allegiance:
                    self._watch(self._catalogue.allegiance)
            case Only():
                unpredictable = not all(inner)
            case HasRule() | Sees() | Targets() | Kept() | Related() | CanAnnounce():
                unpredictable = True
            case Use():
                return self._visit_definition(value.definition, tuple(inner))
        if unpredictable:
            self._mask |= codes.ANYTHING_CHANGED
        if isinstance(value, FieldValue | GameValue) and value.type.is_reference:
            return False
        return all(inner) or not value.type.is_reference

    def _visit_definition(self, definition: Definition, arguments: tuple[bool, ...]) -> bool:
        if (definition, arguments) not in self._definitions:
            outer = self._mask, self._reads_places
            self._mask, self._reads_places = 0, False
            parameters = zip([definition.me, *definition.parameters], arguments, strict=True)
            result = self._visit(definition.value, {it for it, known in parameters if known})
            self._definitions[definition, arguments] = self._mask, self._reads_places, result
            self._mask, self._reads_places = outer
        mask, reads_places, result = self._definitions[definition, arguments]
        self._mask |= mask
        self._reads_places |= reads_places
        return result
