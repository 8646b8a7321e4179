"""The plan gives every declared thing its number, and works out the sizes of the state."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import TypeVar

from cardwright.compiler.lowering.makings import Makings
from cardwright.compiler.lowering.reach import Reach, Reachable
from cardwright.compiler.lowering.reads import Reads
from cardwright.compiler.manifest import Site
from cardwright.kernel import codes
from cardwright.language.diagnostics import Span
from cardwright.language.model import (
    FIRST_PILE_ZONE,
    LOOSE_ZONE,
    Archetype,
    Catalogue,
    Effect,
    Event,
    Field,
    Grant,
    Modifier,
    Rule,
    Stream,
    Tag,
    Trigger,
    Verb,
)

Numbered = TypeVar("Numbered", bound=Hashable)


def numbered(things: Iterable[Numbered], first: int = 0) -> dict[Numbered, int]:
    return {thing: number for number, thing in enumerate(dict.fromkeys(things), first)}


def zone_mask(zones: Iterable[int]) -> int:
    return sum(1 << zone for zone in set(zones))


def tag_masks(tags: Iterable[Tag]) -> dict[int, int]:
    """The tags' bits, by the word that they are in."""
    masks: dict[int, int] = {}
    for tag in tags:
        word, bit = divmod(tag.index, 32)
        masks[word] = masks.get(word, 0) | 1 << bit
    return masks


class Plan:
    def __init__(self, catalogue: Catalogue, reach: Reach | None = None) -> None:
        """With a `reach`, the numbers are the same, and the code is right only within it."""
        self.catalogue = catalogue
        self.reach = reach
        unnamed = [catalogue.player, catalogue.game, *catalogue.symbol_kinds.values()]
        self.kinds = numbered([*catalogue.archetypes.values(), *unnamed])
        self.settings = numbered(catalogue.settings)
        self.streams = numbered(catalogue.streams.values())
        self.moments = numbered(catalogue.moments.values())
        self.events = numbered(catalogue.events.values())
        self.abilities = numbered(catalogue.abilities.values())
        self.verbs = numbered(catalogue.verbs)
        self.definitions = numbered(catalogue.definitions)
        self.effects = numbered(catalogue.effects)
        self.effect_of = {rule: effect for effect in catalogue.effects for rule in effect.rules}
        #: 0 ends a list of rules.
        self.rules = numbered(self.effect_of, 1)

        fields = catalogue.fields.values()
        self.fields = numbered(fields)
        self.row_fields = numbered(it for it in fields if it.per == "entity" and not it.live)
        self.live_stats = numbered(it for it in fields if it.live)
        self.annex_fields = numbered(it for it in fields if it.per != "entity")
        self.pools = numbered(it for it in self.row_fields if it.role == "pool")
        granting = (pile.zone for pile in catalogue.piles.values() if pile.grants)
        self.granting_zones = numbered([LOOSE_ZONE, *granting])
        self.tag_words = (len(catalogue.tags) + 31) // 32

        #: Only what some rule listens for has a hook, and only that costs time when it happens.
        self.hooks: dict[tuple[Event, bool] | Field | Effect, int] = {}
        self.hook_of = {rule: self._hook(rule) for rule in self.rules}
        self._used_hooks = {hook for rule, hook in self.hook_of.items() if self.reaches(rule)}
        self.orders = numbered((it for it in self.events if it.order), 1)
        self.reads = Reads(catalogue, self.rules)

        self.sites = [Site("", 0, 0, "")]
        self._site_numbers: dict[tuple[Span, str], int] = {}
        self.labels: list[str] = []
        #: Lists of numbers that each end in 0, one after another.
        self.lists = [0]
        self._list_starts: dict[tuple[int, ...], int] = {(): 0}
        #: The `end game` lines, counted from 1.
        self.endings: dict[Span, int] = {}
        #: For `fuzz`, which is told as each statement starts and ends: their lines, from 1.
        self.traced: dict[Span, int] | None = None
        #: For each verb that has been looked at, whether its result may be a secret.
        self.secret_verbs: dict[Verb, bool] = {}

    @cached_property
    def makings(self) -> Makings:
        return Makings(self.catalogue)

    def reaches(self, thing: Reachable) -> bool:
        return self.reach is None or thing in self.reach

    def used_hook(self, key: tuple[Event, bool] | Field) -> int | None:
        hook = self.hooks.get(key)
        return hook if hook in self._used_hooks else None

    def _hook(self, rule: Rule) -> int:
        key: tuple[Event, bool] | Field | Effect
        match rule:
            case Trigger() if self.effect_of[rule] is self.catalogue.loan:
                key = self.effect_of[rule]
            case Trigger(event=None):
                return codes.THIS_TURN
            case Trigger(event=Event() as event):
                key = (event, rule.before)
            case Modifier(live_stat=None):
                return codes.STORED_STATS
            case Modifier(live_stat=Field() as stat):
                key = stat
            case _:
                return codes.UNLISTED
        return self.hooks.setdefault(key, codes.THIS_TURN + 1 + len(self.hooks))

    def site(self, span: Span, prompt: str = "") -> int:
        if (span, prompt) not in self._site_numbers:
            self._site_numbers[span, prompt] = len(self.sites)
            self.sites.append(Site(span.file, span.line, span.column, span.text, prompt))
        return self._site_numbers[span, prompt]

    def list_of(self, values: Iterable[int]) -> int:
        key = tuple(values)
        if key not in self._list_starts:
            self._list_starts[key] = len(self.lists)
            self.lists += [*key, 0]
        return self._list_starts[key]

    def label(self, text: str) -> int:
        self.labels.append(text)
        return len(self.labels) - 1

    def kind_address(self, archetype: Archetype) -> str:
        return f"(FIRST_KIND + {self.kinds[archetype]} * KIND_ROW)"

    def field_word(self, field: Field, entity: str) -> str:
        """Where a field is stored, as a core subscript."""
        if field.live:
            return f"live_stats[kind[{entity}] + {self.live_stats[field]}]"
        if field.per == "entity":
            return f"row_fields[{entity} + {self.row_fields[field]}]"
        block = "GAME_ANNEX" if field.per == "game" else f"annex[{entity}]"
        return f"annex_fields[{block} + {self.annex_fields[field]}]"

    def modified_word(self, stat: Field, entity: str) -> str:
        """Where a refresh builds a stat up. A pool's maximum stays true to it in the meantime."""
        column = "pending" if stat in self.reads.bounds else "row_fields"
        return f"{column}[{entity} + {self.row_fields[stat]}]"

    def stream_address(self, stream: Stream) -> str:
        return f"streams.address + {4 * self.streams[stream]}"

    def sizes(self) -> dict[str, int]:
        """The constants that the kernel lays out its memory with."""
        catalogue = self.catalogue
        piles = catalogue.piles.values()
        searches = 2**32 - 2 ** (32 - self.reads.searches.count)
        printed = {effect for archetype in self.kinds for effect in archetype.effects}
        given = {effect for effect in self.effects if effect.name or effect not in printed}
        grants = (it for it in self.rules if isinstance(it, Grant) and self.reaches(it))
        return {
            "ENTITY_LIMIT": catalogue.capacities["entities"],
            "EFFECT_LIMIT": catalogue.capacities["effects"],
            "HOLDER_LIMIT": catalogue.capacities["holders"],
            "SEATS": max(1, catalogue.most_players),
            "ZONES": FIRST_PILE_ZONE + len(piles),
            "GRANTING_ZONES": len(self.granting_zones),
            "TAG_WORDS": self.tag_words,
            "ROW_FIELDS": len(self.row_fields),
            "LIVE_STATS": len(self.live_stats),
            "ANNEX_FIELDS": len(self.annex_fields),
            "FIELDS": len(self.fields),
            "KINDS": len(self.kinds),
            "MOMENTS": len(self.moments),
            "CAPTURES": max(len(effect.captures) for effect in self.effects),
            "EVENT_VALUES": max(len(event.payload) for event in self.events),
            "HOOKS": codes.THIS_TURN + 1 + len(self.hooks),
            "LOAN_HOOK": self.hooks[catalogue.loan] if catalogue.loan else -1,
            "STREAMS": len(self.streams),
            "NUMBERS": len(self.settings),
            "ABILITIES": len(self.abilities),
            "HIDDEN_ZONES": zone_mask(it.zone for it in piles if it.visibility == "hidden"),
            "PRIVATE_ZONES": zone_mask(it.zone for it in piles if it.visibility == "private"),
            "SHARED_ZONES": zone_mask(it.zone for it in piles if it.shared),
            "GATHERS": False,
            "MUTED": 1 << catalogue.tags["Muted"].index,
            "MUTED_WATCH": self.reads.bit(catalogue.tags["Muted"]) & ~searches,
            "SEARCHES": searches,
            "TURN_WATCH": self.reads.bit("turn"),
            "HAS_GIVEN_ABILITIES": any(
                not grant.ability.innate or self.effect_of[grant] in given for grant in grants
            ),
        }
