"""Works out the changes between two views. It sees nothing else, so it can leak nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from cardwright.compiler.manifest import Manifest
from cardwright.engine.changes import Change, Place, apply_change
from cardwright.engine.options import Ref
from cardwright.engine.views import Entity, Row, entities_of, loose_in

Rows = Mapping[int, Row]
#: Its owner's handle, and its name.
Pile = tuple[int, str]


def differences(
    manifest: Manifest, before: Rows, after: Rows, shuffled: Pile | None = None
) -> Iterator[Change]:
    """Changes that lead from one view to the other, if they are applied in order."""
    if shuffled:
        before = dict(before)
        yield from _shuffle(before, after, *shuffled)
    lasting = _lasting(before, after)
    altered = [it for it, row in after.items() if it in lasting and row is not before[it]]
    owners = [it for it in altered if after[it].piles != before[it].piles]
    if owners or len(lasting) < max(len(before), len(after)):
        yield from _Moves(manifest, before, after, lasting).changes(owners)
    for handle in altered:
        yield from _alterations(handle, before[handle], after[handle])


def _ref(rows: Rows, handle: int) -> Ref:
    return Ref(rows[handle].name, handle) if handle else Ref(None)


def _shuffle(rows: dict[int, Row], after: Rows, owner: int, name: str) -> Iterator[Change]:
    subject, order = _ref(rows, owner), after[owner].piles[name]
    changes = [
        Change("forgotten", _ref(rows, handle), place=Place(subject, name, position))
        for position, handle in enumerate(rows[owner].piles[name])
        if handle and handle not in after
    ]
    changes.append(Change("shuffled", subject, name, new=tuple(it or None for it in order)))
    for change in changes:
        apply_change(rows, change)
        yield change


def _containers(rows: Rows) -> dict[int, int]:
    holders = [(key, row.piles) for key, row in rows.items() if row.piles]
    return {it: key for key, piles in holders for pile in piles.values() for it in pile if it}


def _lasting(before: Rows, after: Rows) -> set[int]:
    """Those in both views. A card comes and goes with whatever it lies in."""
    lasting = before.keys() & after.keys()
    if any(rows[it].piles for rows in (before, after) for it in rows.keys() - lasting):
        inside = [*_containers(before).items(), *_containers(after).items()]
        while lost := {it for it, outer in inside if it in lasting and outer not in lasting}:
            lasting -= lost
    return lasting


def _alterations(handle: int, old: Row, new: Row) -> Iterator[Change]:
    if old.name != new.name:
        yield Change("became", Ref(old.name, handle), old=old.name, new=new.name)
    subject = Ref(new.name, handle)
    if old.seat != new.seat:
        yield Change("seat", subject, old=old.seat, new=new.seat)
    if old.effects != new.effects:
        yield Change("effects", subject, old=old.effects, new=new.effects)
    for tag in sorted(old.tags ^ new.tags) if old.tags != new.tags else ():
        yield Change("tag", subject, tag, tag in old.tags, tag in new.tags)
    if old.fields == new.fields:
        return
    for name, value in new.fields.items():
        if name not in old.fields or old.fields[name] != value:
            yield Change("field", subject, name, old.fields.get(name), value)
    for name, value in old.fields.items():
        if name not in new.fields:
            yield Change("field_hidden", subject, name, value)


@dataclass(eq=False)
class _Card:
    """Its pile and its handle, before and after. The handle is 0 while it is unseen."""

    origin: Pile | None = None
    old: int = 0
    pile: Pile | None = None
    new: int = 0
    #: Whether it keeps its place among the others of its pile.
    stays: bool = False


class _Moves:
    """Matches the cards that left piles with those that entered them."""

    def __init__(self, manifest: Manifest, before: Rows, after: Rows, lasting: set[int]) -> None:
        self.manifest, self.before, self.after, self.lasting = manifest, before, after, lasting
        #: The piles that change, as they stand after the changes so far, and as they end.
        self.now: dict[Pile, list[_Card]] = defaultdict(list)
        self.final: dict[Pile, list[_Card]] = defaultdict(list)

    def entity(self, handle: int) -> Entity:
        """It is built from the game and its own contents alone, which is far less than the view."""
        after, handles = self.after, [handle]
        rows = {it: after[it] for it in (next(iter(after)), handle)}
        for outer in handles:
            inside = [it for pile in after[outer].piles.values() for it in pile if it]
            handles += [it for it in inside if it not in rows]
            rows |= {it: after[it] for it in inside}
        return entities_of(self.manifest, rows, self.loose)[handle]

    @cached_property
    def loose(self) -> list[int]:
        return loose_in(self.after)

    def changes(self, owners: list[int]) -> Iterator[Change]:
        for owner in owners:
            were, are = self.before[owner].piles, self.after[owner].piles
            for name in self.manifest.piles:
                if were.get(name) != are.get(name):
                    self.align((owner, name), were.get(name, ()), are.get(name, ()))
        self.pair_up()
        yield from self.departures()
        yield from self.arrivals()

    def align(self, pile: Pile, old: Sequence[int], new: Sequence[int]) -> None:
        self.now[pile] = cards = [_Card(pile, handle) for handle in old]
        self.final[pile] = final = [_Card(pile=pile, new=handle) for handle in new]
        for was, now in self.kept_positions(old, new):
            final[now] = card = cards[was]
            card.pile, card.new, card.stays = pile, new[now], True

    def kept_positions(self, old: Sequence[int], new: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Where a view cannot tell, unseen cards leave from the top and enter at the bottom."""
        shorter = min(len(old), len(new))
        head = next((it for it in range(shorter) if old[it] != new[it]), shorter)
        tail = next((it for it in range(shorter) if old[~it] != new[~it]), shorter)
        if len(new) < len(old):
            head = min(head, shorter - tail)
        tail = min(tail, shorter - head)
        yield from ((it, it) for it in range(head))
        yield from ((len(old) + ~it, len(new) + ~it) for it in range(tail))
        if head + tail == shorter:
            return
        # A card that is revealed or forgotten where it lies matches an unseen one.
        was, now = (
            [it if it in self.lasting else 0 for it in cards[head : len(cards) - tail]]
            for cards in (old, new)
        )
        for block in SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks():
            yield from ((head + block.a + it, head + block.b + it) for it in range(block.size))

    def pair_up(self) -> None:
        left = [card for cards in self.now.values() for card in cards if not card.stays]
        known = {card.old: card for card in left if card.old in self.lasting}
        unseen = [card for card in left if not card.old]
        for cards in self.final.values():
            for position, card in enumerate(cards):
                if card.stays:
                    continue
                if card.new in self.lasting:
                    mover = known.get(card.new) or _Card(old=card.new)
                elif unseen:
                    mover = unseen.pop(0)
                else:
                    continue
                cards[position], mover.pile, mover.new = mover, card.pile, card.new

    def place_of(self, card: _Card, pile: Pile) -> Place:
        return Place(_ref(self.before, pile[0]), pile[1], self.now[pile].index(card))

    def lift(self, card: _Card) -> Place | None:
        if not card.origin:
            return None
        place = self.place_of(card, card.origin)
        del self.now[card.origin][place.position]
        return place

    def loose_only_in(self, rows: Rows) -> list[int]:
        handles = [handle for handle in rows if handle not in self.lasting]
        inside = _containers(rows) if handles else {}
        return [handle for handle in handles if handle not in inside]

    def departures(self) -> Iterator[Change]:
        for handle in self.loose_only_in(self.before):
            yield Change("removed", _ref(self.before, handle))
        for pile, cards in self.now.items():
            for card in list(cards):
                if card.old in self.lasting and card.pile:
                    continue
                subject = _ref(self.before, card.old)
                if card.old in self.lasting:
                    # Only going back in time takes a card out of its pile and leaves it in view.
                    yield Change("moved", subject, origin=self.lift(card))
                elif not card.pile:
                    yield Change("removed", subject, origin=self.lift(card))
                elif card.old:
                    yield Change("forgotten", subject, place=self.place_of(card, pile))

    def arrivals(self) -> Iterator[Change]:
        for handle in self.loose_only_in(self.after):
            yield Change("made", _ref(self.after, handle), new=self.entity(handle))
        for pile, cards in self.final.items():
            for position, card in enumerate(cards):
                is_new = card.new != 0 and card.new not in self.lasting
                if card.stays and not is_new:
                    continue
                subject = _ref(self.after if is_new else self.before, card.new)
                entity = self.entity(card.new) if is_new else None
                if is_new and card.origin:
                    place = self.place_of(card, card.origin)
                    yield Change("revealed", subject, new=entity, place=place)
                if card.stays:
                    continue
                origin, now = self.lift(card), self.now[pile]
                now.insert(now.index(cards[position - 1]) + 1 if position else 0, card)
                if card.origin or card.old:
                    yield Change("moved", subject, origin=origin, place=self.place_of(card, pile))
                else:
                    yield Change("made", subject, new=entity, place=self.place_of(card, pile))
