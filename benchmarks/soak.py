"""Random games between random legal decks, over all of Classic's cards."""

import random
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cardwright
from benchmarks.measures import Figure

CLASSES = "Druid Hunter Mage Paladin Priest Rogue Shaman Warlock Warrior".split()
GAMES_A_PAIR = 50
AUDITED = Path(__file__).with_name("audited.ledger")
#: Endless deaths are a draw in these rules, which would hide a loop.
SETTINGS = {"death_round_limit": 1000}


def pools(cards: Mapping[str, cardwright.Card]) -> dict[str, list[str]]:
    """For each class, every copy that a deck of it may hold."""
    return {
        hero: [
            name
            for name, card in cards.items()
            if card.listed
            and not {"Token", "Starter", "HeroPower"} & set(card.tags)
            and (hero in card.tags or not set(CLASSES) & set(card.tags))
            for _ in range(1 if "Legendary" in card.tags else 2)
        ]
        for hero in CLASSES
    }


def random_pair(pool: Mapping[str, list[str]], seed: int) -> list[list[str]]:
    generator = random.Random(seed)
    heroes = generator.choices(CLASSES, k=2)
    return [[f"Class: {hero}", *generator.sample(pool[hero], 30)] for hero in heroes]


def random_decks(games: int) -> Iterator[Figure]:
    rules = cardwright.load(AUDITED)
    pool = pools(rules.cards)

    def play(seed: int) -> tuple[cardwright.Results, list[list[str]]]:
        decks = random_pair(pool, seed)
        results = cardwright.simulate(
            rules, GAMES_A_PAIR, decks, seed=seed, settings=SETTINGS, jobs=1
        )
        return results, decks

    started = time.perf_counter()
    total, used = cardwright.Results(0, (0, 0), 0, 0), Counter[str]()
    with ThreadPoolExecutor(2) as workers:
        for results, decks in workers.map(play, range(games // GAMES_A_PAIR)):
            total += results
            used.update(card for deck in decks for card in set(deck[1:]))
    yield (
        "random legal decks",
        f"{total.games:,} games, {total.failed} failed, {total.draws:,} drawn;"
        f" {len(used)} cards, each in {min(used.values())} decks or more;"
        f" {time.perf_counter() - started:.0f} s",
    )
    for failure in total.failures:
        yield f"seed {failure.seed}", str(failure.error)

    largest = 0
    for seed in range(games // 100):
        game = rules.new_game(random_pair(pool, seed), seed=seed, log=False)
        game.play_out(seed)
        largest = max(largest, len(game.to_bytes()))
    yield "their largest final state", f"{largest:,} bytes, of {games // 100:,} games"
