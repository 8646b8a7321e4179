"""Cards that can never be played: within a player's reach in game after game, and never legal."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from cardwright.engine.machine import words_of
from cardwright.language.model import FIRST_PILE_ZONE
from cardwright.tools.fuzzing.variant import Variant

#: With fewer games than this, that a card was never legal says little.
ENOUGH_GAMES = 100


@dataclass
class Sighting:
    """Of one kind, in one zone."""

    kind: int
    zone: int
    was_legal: bool = False
    games: int = 0
    first_game: int = 2**31
    #: Why it was refused. With none, it has no ability there.
    reasons: set[str] = field(default_factory=set)


class Reach:
    """What all the games so far have shown."""

    def __init__(self, variant: Variant, ignored: Collection[int]) -> None:
        self._variant = variant
        self.usable = [it for it in variant.chart.usable if it not in ignored]
        ran = [machine.exports["has_run"] for machine in variant.machines]
        #: Cards with something to do when they are resolved, which has never been done.
        self._unresolved = {
            kind
            for kind, lines in variant.chart.parts.items()
            if kind not in ignored and not any(has_run(it) for has_run in ran for it in lines)
        }
        self._kinds = sorted({*self.usable, *self._unresolved})
        self._sightings: dict[int, dict[int, Sighting]] = defaultdict(dict)
        reasons = variant.manifest.reasons
        width = 5 + len(reasons) // 32 + 1
        for machine in variant.machines:
            for kind in self._kinds:
                words = words_of(machine.fetch("reach_report", kind))
                for start in range(0, len(words), width):
                    zone, was_legal, games, first, _, *bits = words[start : start + width]
                    met = self._sightings[kind].setdefault(zone, Sighting(kind, zone))
                    met.was_legal |= bool(was_legal)
                    if not met.was_legal:
                        met.games += games
                        met.first_game = min(met.first_game, first - 1)
                        numbered = enumerate(reasons, 1)
                        met.reasons |= {it for n, it in numbered if bits[n // 32] >> n % 32 & 1}

    def played(self) -> list[int]:
        return [it for it in self.usable if self._was_legal(it)]

    def never_seen(self) -> list[int]:
        return [it for it in self.usable if not self._sightings[it]]

    def missed(self) -> list[int]:
        """Those of the never seen that a designer would want to hear of, which are no tokens."""
        made, cards = set(self._variant.chart.made), self._variant.manifest.cards
        return [it for it in self.never_seen() if cards[it].listed and it not in made]

    def never_legal(self) -> list[Sighting]:
        """A card in play need have nothing to do, and one that is dealt need not be for sale."""
        manifest, found = self._variant.manifest, []
        for kind in self._kinds:
            from_hands = [
                it
                for zone, it in sorted(self._sightings[kind].items())
                if zone in self._variant.chart.hands
                if it.was_legal or it.reasons or kind in self._unresolved
            ]
            own = [
                it
                for it in from_hands
                if manifest.piles[it.zone - FIRST_PILE_ZONE] not in manifest.shared_piles
            ]
            judged = own or from_hands
            if judged and not any(it.was_legal for it in judged):
                found.append(max(judged, key=lambda it: it.games))
        return found

    def _was_legal(self, kind: int) -> bool:
        return any(it.was_legal for it in self._sightings[kind].values())
