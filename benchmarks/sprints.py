"""Random games in the ordinary module and in a sprint, which it picks by private means."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import cardwright
from benchmarks.measures import DECKS, SETTINGS, Figure
from benchmarks.soak import pools, random_pair
from cardwright.bots.random_games import RandomGames
from cardwright.engine.rules import DeckLike

_ROUNDS = 15
_SECONDS_A_ROUND = 0.05


def both_rates(
    rules: cardwright.Rules, decks: Sequence[DeckLike], settings: Mapping[str, str]
) -> tuple[float, float, float]:
    """Games per CPU-second without a sprint and with one, and the seconds to compile that."""
    batch = RandomGames(rules, rules._table(decks, None, settings, False), 1)
    assert batch.sprint
    with TemporaryDirectory() as cache, patch.dict(os.environ, CARDWRIGHT_CACHE_DIR=cache):
        started = time.process_time()
        batch.sprint.compile()
        compiling = time.process_time() - started
    started = time.process_time()
    batch.play_ordinarily(0, 100)
    games = int(100 * _SECONDS_A_ROUND / (time.process_time() - started))
    plain, quick = [], []
    for first in range(0, _ROUNDS * games, games):
        started = time.process_time()
        expected = batch.play_ordinarily(first, games)
        between = time.process_time()
        results = batch.play(first, games)
        plain.append(games / (between - started))
        quick.append(games / (time.process_time() - between))
        if (results.wins, results.decisions) != (expected.wins, expected.decisions):
            raise RuntimeError(f"a sprint of {rules.name} played other games")
    return median(plain), median(quick), compiling


def shown(rates: Sequence[tuple[float, float, float]]) -> str:
    plain, quick, compiling = map(median, zip(*rates, strict=True))
    return (
        f"{plain:,.0f} games per CPU-second; a sprint {quick:,.0f}, compiled in {compiling:.1f} s"
    )


def sprints(pairs: int) -> Iterator[Figure]:
    classic = cardwright.load("classic")
    yield "the random duel", shown([both_rates(classic, DECKS, SETTINGS)])
    drawn = (random_pair(pools(classic.cards), seed) for seed in range(pairs))
    yield "random Classic decks", shown([both_rates(classic, it, {}) for it in drawn])
    for name, decks in (("snakes", []), ("hearts", []), ("magic", ["red_burn", "green_beasts"])):
        yield name, shown([both_rates(cardwright.load(name), decks, {})])
