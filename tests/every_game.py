"""Every game that the project has, for the laws that hold for all of them."""

import random
import re
from functools import cache

import pytest
from hypothesis import strategies as st
from support import PACKS, ROOT

import cardwright
from benchmarks.soak import pools, random_pair
from cardwright.language.packs import shipped_packs

DECKS = {
    "classic": ["mage", "warrior"],
    "magic": ["blue_merfolk", "red_burn"],
    "examples/duel_mechanics": ["stone", "storm"],
    "examples/expansion": ["beacon", "harbor"],
}
MAGIC_DECKS = sorted(path.stem for path in (PACKS / "magic" / "decks").iterdir())
# Whole games would take most of the laws' time, so these are short, and rich in mana.
BRISK_MAGIC = {"turn_limit": 7, "opening_hand": 10, "Duelist.landdrops": 4}
FILES = [
    path.relative_to(ROOT).as_posix()
    for folder in ("examples", "tests/language")
    for path in sorted((ROOT / folder).rglob("*.ledger"))
    if re.search(r"^  on start", path.read_text(encoding="utf-8"), re.MULTILINE)
]
# These have no cards of their own. `duel` is played with those of its example, and `spellsource`
# in tests/importers, since all of these laws would take a minute more.
CARDLESS = ("duel", "spellsource")
GAMES = list(dict.fromkeys([*(it for it in shipped_packs() if it not in CARDLESS), *DECKS, *FILES]))

seeds = st.integers(0, 2**64 - 1)
every_game = pytest.mark.parametrize("name", GAMES)


@cache
def rules_of(name, executor="wasm"):
    return cardwright.load(name if (PACKS / name).is_dir() else ROOT / name, executor=executor)


def start(name, seed, executor="wasm", **more):
    rules = rules_of(name, executor)
    players = rules.players[seed % len(rules.players)]
    # Half of Classic's games are between random decks, so that the laws meet all its cards.
    at_random = name == "classic" and seed % 2 == 0
    decks = random_pair(pools(rules.cards), seed) if at_random else DECKS.get(name, ())
    if name == "magic":
        decks = random.Random(seed).sample(MAGIC_DECKS, 2)
        more["settings"] = BRISK_MAGIC | more.get("settings", {})
    if "flotsam" in name:
        more["settings"] = {"tides": 3} | more.get("settings", {})
    return rules.new_game(decks, seed=seed, players=players, any_deck=True, **more)


def decisions(game, seed, most=400):
    """Yields at each decision the option that will be taken there, and then takes it."""
    generator = random.Random(seed)
    while not game.over and game.decisions < most:
        option = generator.choice(game.options())
        yield option
        game.apply(option)
