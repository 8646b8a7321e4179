"""Who sits where, in each of a job's games."""

import random
from itertools import permutations, product
from math import perm
from typing import Literal, TypeVar

Seats = Literal["all", "rotate", "fixed"]
Seating = tuple[int, ...]
Item = TypeVar("Item")

#: With more orders than this, a sample of them stands for all.
_MOST_SEATINGS = 70_000
_SAMPLED_GROUPS = 2_000


def seatings_of(entrants: int, players: int, seats: Seats) -> tuple[Seating, ...]:
    """With "rotate" and "fixed" there is an entrant for each seat, or one for them all."""
    if entrants == 1:
        return ((0,) * players,)
    if seats != "all":
        return _rotations(tuple(range(players)))[: players if seats == "rotate" else 1]
    shuffler = random.Random(0)
    if entrants >= players and perm(entrants, players) <= _MOST_SEATINGS:
        orders = list(permutations(range(entrants), players))
    elif entrants < players and entrants**players <= _MOST_SEATINGS:
        orders = [it for it in product(range(entrants), repeat=players) if len(set(it)) > 1]
    else:
        pool = list(range(entrants)) * -(-players // entrants)
        orders = [tuple(_shuffled(pool, shuffler)[:players]) for _ in range(_SAMPLED_GROUPS)]
    # Each order comes with its rotations, and groups in no pattern, so a part is a fair sample.
    groups = list(dict.fromkeys(min(_rotations(it)) for it in orders))
    return tuple(
        it for group in _shuffled(groups, shuffler) for it in dict.fromkeys(_rotations(group))
    )


def _shuffled(items: list[Item], shuffler: random.Random) -> list[Item]:
    """Of Python's generator, only `random` is promised never to change."""
    return sorted(items, key=lambda _: shuffler.random())


def _rotations(order: Seating) -> tuple[Seating, ...]:
    return tuple(order[-turned:] + order[:-turned] for turned in range(len(order)))
