"""Random games between random legal decks, over all of Classic's cards."""

import json
import random
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import cardwright
from benchmarks.measures import CARDWRIGHT, Figure

CLASSES = "Druid Hunter Mage Paladin Priest Rogue Shaman Warlock Warrior".split()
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


def fuzzed(game: str | Path, games: int) -> Iterator[Figure]:
    settings = [f"--set={name}={value}" for name, value in SETTINGS.items()]
    with TemporaryDirectory() as folder:
        arguments = [str(game), "--games", str(games), *settings, "--out", folder, "--json"]
        done = subprocess.run(
            [*CARDWRIGHT, "fuzz", *arguments], stdout=subprocess.PIPE, check=False
        )
    report = json.loads(done.stdout)
    yield (
        "random legal decks",
        f"{report['games']:,} games, {report['law_games']:,} under the engine's laws;"
        f" {report['cards']['playable']:,} cards playable; {len(report['faults'])} faults",
    )
    for fault in report["faults"]:
        places = (f"{Path(it['file']).name}:{it['line']}" for it in fault["lines"][:6])
        yield f"{fault['kind']} in {fault['games']:,}", f"{fault['message']} at {', '.join(places)}"


def random_decks(games: int) -> Iterator[Figure]:
    yield from fuzzed("classic", games)
    rules = cardwright.load("classic")
    pool = pools(rules.cards)
    largest = 0
    for seed in range(games // 100):
        game = rules.new_game(random_pair(pool, seed), seed=seed, log=False)
        game.play_out(seed)
        largest = max(largest, len(game.to_bytes()))
    yield "their largest final state", f"{largest:,} bytes, of {games // 100:,} games"
