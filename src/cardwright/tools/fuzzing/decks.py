"""Random legal decks, for any deck-building rules: the module is asked, and the deck mended."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, cycle, islice

from cardwright.engine.deck_faults import verdict
from cardwright.engine.machine import Tuning
from cardwright.tools.fuzzing.variant import Variant

#: Each card's kind and zone, with those that headings picked first.
Placed = list[tuple[int, int]]

_USUAL_SIZE, _LARGEST_SIZE = 30, 200
_MOST_FROM_SCRATCH = 40
_REPAIRS = 400
#: How many changes are tried on a deck, for each of its cards.
_SHARES = (0.1, 0.25, 0.7)


class DeckMaker:
    """It varies the decks that it is given, and some that it builds, by legal changes."""

    def __init__(self, variant: Variant, tuning: Tuning, known: list[Placed], seed: int) -> None:
        manifest = variant.manifest
        assert manifest.deck_zone is not None
        self._variant, self._tuning, self._zone = variant, tuning, manifest.deck_zone
        self._picked = len(manifest.headings)
        declared = [(kind, it) for kind, it in enumerate(manifest.cards) if it.declared]
        self._headings = [
            [(kind, heading.zone) for kind, card in declared if heading.tag in card.tags]
            for heading in manifest.headings
        ]
        picked = {kind for choices in self._headings for kind, _ in choices}
        self._cards = [kind for kind, card in declared if card.listed and kind not in picked]
        self._listed = {kind for deck in known for kind, _ in deck}
        self._pools: dict[tuple[tuple[int, int], ...], list[int]] = {}
        generator = random.Random(seed)
        self.bases = list(known)
        if self._cards and all(self._headings):
            count = min(_MOST_FROM_SCRATCH, max([3, *map(len, self._headings)]))
            built = (self._built(generator, number, known) for number in range(count))
            self.bases += filter(None, built)
        pools = {tuple(it[: self._picked]): self._pool(it) for it in self.bases}
        #: Each card that some deck may hold, and how many choices of headings allow it.
        self.allowed = Counter(kind for pool in pools.values() for kind in pool)
        # A card that few decks may hold is put in those more often.
        self._weights = {
            headings: list(accumulate(1 / self.allowed[it] for it in pool))
            for headings, pool in pools.items()
        }

    def varied(self, generator: random.Random, wanted: Sequence[int]) -> Placed:
        """It has some of the `wanted` kinds, if any deck may."""
        favourite = generator.choice(wanted) if wanted else None
        fitting = [it for it in self.bases if favourite in self._pool(it)] if wanted else []
        deck = list(generator.choice(fitting or self.bases))
        pool, places = self._pool(deck), range(self._picked, len(deck))
        if not pool or not places:
            return deck
        weights = self._weights[tuple(deck[: self._picked])]
        count = int(len(places) * generator.choice(_SHARES)) + 1
        newcomers = generator.choices(pool, cum_weights=weights, k=count)
        if fitting and favourite is not None:
            others = [it for it in wanted if it in pool]
            newcomers = [*newcomers[:3], *generator.choices(others, k=6), favourite]
        for kind in newcomers:
            for copies in dict.fromkeys((generator.randint(1, 4), 1)):
                changed = list(deck)
                for place in generator.choices(places, k=copies):
                    changed[place] = (kind, self._zone)
                if not self._faults(changed):
                    deck = changed
                    break
        return deck

    def _faults(self, deck: Placed) -> list[int]:
        """The kind that each is about, or -1 for the whole deck."""
        entries = self._variant.manifest.deck_rules
        if not entries:
            return []
        words = iter(verdict(self._variant.machine, self._picked, tuple(deck), self._tuning))
        faults = []
        for entry in (entries[number] for number in words):
            kind, *_ = islice(words, 1 + len(entry.values))
            faults += [] if entry.is_preference else [kind]
        return faults

    def _pool(self, deck: Placed) -> list[int]:
        """The cards that may go with its headings."""
        headings = tuple(deck[: self._picked])
        if headings not in self._pools:
            alone = ((it, self._faults([*headings, (it, self._zone)])) for it in self._cards)
            pool = [kind for kind, faults in alone if kind not in faults] or self._cards
            if pool == self._cards:
                # No rule tells tokens from cards, so what the rules make is left to them.
                tokens = set(self._variant.chart.made) - self._listed
                pool = [it for it in pool if it not in tokens] or pool
            self._pools[headings] = pool
        return self._pools[headings]

    def _built(self, generator: random.Random, number: int, known: list[Placed]) -> Placed | None:
        headings = [choices[number % len(choices)] for choices in self._headings]
        pool = self._pool(headings)
        shuffled = cycle(generator.sample(pool, len(pool)))
        stock = [(it, self._zone) for it in islice(shuffled, _LARGEST_SIZE)]
        manifest = self._variant.manifest
        room = manifest.capacities["entities"] // (2 * manifest.players[1])
        usual = len(known[0]) - self._picked if known else min(_USUAL_SIZE, room)
        sizes = sorted(range(1, _LARGEST_SIZE + 1), key=lambda it: abs(it - usual))
        size = min(sizes, key=lambda it: self._faults(headings + stock[:it]).count(-1))
        return self._repaired(generator, headings + stock[:size], pool)

    def _repaired(self, generator: random.Random, deck: Placed, pool: list[int]) -> Placed | None:
        faults, places = self._faults(deck), range(self._picked, len(deck))
        for _ in range(_REPAIRS):
            if not faults:
                return deck
            blamed = [it for it in places if deck[it][0] in faults]
            count = generator.choice((1, 2, 4, len(places) // 2 + 1))
            changed, kinds = list(deck), generator.choices(pool, k=generator.randint(1, count))
            for place in generator.choices(blamed or places, k=count):
                changed[place] = (generator.choice(kinds), self._zone)
            if len(now := self._faults(changed)) <= len(faults):
                deck, faults = changed, now
        return None
