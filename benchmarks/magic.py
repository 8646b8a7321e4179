"""Random games of `magic`, and how its bots fare against one another."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import cardwright
from benchmarks.measures import Figure

DECKS = ["white_knights", "blue_merfolk", "black_removal", "red_burn", "green_beasts"]
DUELS = [("playout", "random"), ("greedy", "playout")]


def magic(games: int) -> Iterator[Figure]:
    rules, pairs = cardwright.load("magic"), list(combinations_with_replacement(DECKS, 2))
    each = -(-games // len(pairs))
    first, *rest = (cardwright.simulate(rules, each, pair, seed=1, jobs=1) for pair in pairs)
    results = sum(rest, first)
    yield "decisions a game", f"{results.decisions / results.games:.1f}"
    yield "failed games", f"{results.failed:,} of {results.games:,}"
    each = 2 * -(-games // 3000)
    for bots in DUELS:
        first, *rest = (
            cardwright.simulate(rules, each, [deck, deck], bots=bots, seed=1, jobs=1)
            for deck in DECKS
        )
        results = sum(rest, first)
        low, high = results.intervals[0]
        share = f"{results.wins[0] / results.games:.1%} ({low:.1%} to {high:.1%})"
        yield " against ".join(bots), f"{share} of {results.games:,}"
