"""Importing Wagic's cards, and random games over decks drawn from all of them."""

import random
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import cardwright
from benchmarks.measures import Figure
from cardwright.engine.card_index import read_index
from cardwright.importers import report
from cardwright.importers.folder import write_folder
from cardwright.importers.wagic.importing import import_wagic

SETS = Path(__file__).resolve().parents[2] / "shared" / "wagic" / "sets"
BASICS = {
    "White": "Plains",
    "Blue": "Island",
    "Black": "Swamp",
    "Red": "Mountain",
    "Green": "Forest",
}
CARDS_A_MODULE = 600
CARDS_A_DECK = 12
COPIES = 3
LANDS = 24


def wagic_cards(games: int) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        started = time.perf_counter()
        outcome = import_wagic(SETS)
        write_folder(Path(name), outcome.files())
        imported, total = report.counts(outcome)
        seconds = time.perf_counter() - started
        yield "import", f"{imported:,} of {total:,} cards in {seconds:.0f} s"
        yield from random_games(Path(name), games)


def decks_of(names: Sequence[str], cards: Mapping[str, cardwright.Card]) -> Iterator[list[str]]:
    """Each card is in one deck, with others of its colours and the lands to cast them."""

    def colors(name: str) -> list[str]:
        return [color for color in BASICS if color in cards[name].tags]

    ordered = sorted(names, key=colors)
    for start in range(0, len(ordered), CARDS_A_DECK):
        spells = ordered[max(0, min(start, len(ordered) - CARDS_A_DECK)) :][:CARDS_A_DECK]
        lands = [BASICS[it] for name in spells for it in colors(name)] or [*BASICS.values()]
        yield spells * COPIES + [lands[place % len(lands)] for place in range(LANDS)]


def random_games(folder: Path, games: int, seed: int = 0) -> Iterator[Figure]:
    index = read_index(folder)
    assert index
    names = [it.archetype for it in index.cards if it.archetype and not it.is_token]
    generator = random.Random(seed)
    generator.shuffle(names)
    games_a_pair = -(-games * CARDS_A_DECK // len(names))
    started = time.perf_counter()
    total = cardwright.Results(0, (0, 0), 0, 0)
    for start in range(0, len(names), CARDS_A_MODULE):
        some = names[start : start + CARDS_A_MODULE]
        rules = cardwright.load(folder, cards=[*some, *BASICS.values()])
        decks = list(decks_of(some, rules.cards))
        generator.shuffle(decks)
        for pair in zip(decks, decks[1:] + decks[:1], strict=True):
            try:
                results = cardwright.simulate(rules, games_a_pair, pair, seed=seed, any_deck=True)
                errors = [failure.error for failure in results.failures]
            except cardwright.LimitError as error:
                results = cardwright.Results(games_a_pair, (0, 0), 0, 0, failed=games_a_pair)
                errors = [error]
            total += results
            if errors:
                yield f"{results.failed} games reached a limit", str(errors[0])
    yield (
        "random games",
        f"{total.games:,} games over {len(names):,} cards: {total.failed} reached a limit,"
        f" {total.draws} were drawn; {time.perf_counter() - started:.0f} s",
    )
