"""Spellsource's community cards: importing, compiling and playing them."""

import json
import os
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cardwright
from benchmarks.measures import SETTINGS, Figure, measured
from benchmarks.sprints import both_rates, shown
from cardwright.bots.random_games import RandomGames

SHARED = Path(__file__).parents[2] / "shared" / "spellsource"
FOLDERS = (SHARED / "cards", SHARED / "test_cards")
_LOADING = (
    "import sys, cardwright; cardwright.load(sys.argv[1]).new_game(sys.argv[2:], any_deck=True)"
)


def _measured(*arguments: object, cache: Path) -> tuple[float, float, str]:
    environment = os.environ | {"CARDWRIGHT_CACHE_DIR": str(cache)}
    return measured([sys.executable, *map(str, arguments)], environment)


def _import(folders: Sequence[Path], out: Path) -> tuple[float, dict[str, int]]:
    arguments = ("-m", "cardwright", "import", "spellsource", *folders, "--out", out, "--json")
    seconds, _, output = _measured(*arguments, cache=out.with_name("cache"))
    return seconds, json.loads(output)


def _sample(share: float, folder: Path) -> Path:
    """That share of the files, with all the cards that they name and one class."""
    files = {it.stem: it for parent in FOLDERS for it in sorted(parent.rglob("*.json"))}
    waiting = [*random.Random(0).sample(sorted(files), int(share * len(files))), "class_navy"]
    folder.mkdir()
    for id in waiting:
        if not (copy := folder / f"{id}.json").exists():
            text = files[id].read_text("utf-8")
            copy.write_text(text, "utf-8")
            waiting += (word for word in text.split('"') if word in files)
    return folder


def compiling() -> Iterator[Figure]:
    deck = "Class: Navy\nHeroBaronAldus\n"
    with TemporaryDirectory() as scratch:
        for share in (0.25, 0.5, 1):
            out, cache = Path(scratch, f"pack{share}"), Path(scratch, f"cache{share}")
            folders = FOLDERS if share == 1 else [_sample(share, Path(scratch, f"cards{share}"))]
            seconds, report = _import(folders, out)
            cards = report["imported"]
            yield f"import of {report['cards']:,} cards", f"{seconds:.1f} s; {cards:,} imported"
            seconds, megabytes, _ = _measured("-c", _LOADING, out, deck, deck, cache=cache)
            each = f"{1000 * seconds / cards:.1f} ms a card"
            yield f"cold compile of {cards:,} cards", f"{seconds:.1f} s, {each}; {megabytes:.0f} MB"
        starts = [_measured("-c", _LOADING, out, deck, deck, cache=cache)[0] for _ in range(5)]
        yield "cached start of the whole catalogue", f"{median(starts):.2f} s"


def _rate(
    rules: cardwright.Rules, pairs: Sequence[Sequence[cardwright.Deck]], games: int
) -> tuple[float, float]:
    """Games and decisions per CPU-second, in the ordinary module."""
    batches = [RandomGames(rules, rules._table(it, None, SETTINGS, False), 1) for it in pairs]
    started = time.process_time()
    results = [it.play_ordinarily(0, games) for it in batches]
    seconds = time.process_time() - started
    return games * len(pairs) / seconds, sum(it.decisions for it in results) / seconds


def playable_decks(rules: cardwright.Rules) -> list[cardwright.Deck]:
    decks = []
    for path in sorted((SHARED / "decks").glob("*.txt")):
        try:
            decks += [] if rules.check_deck(path) else [rules.read_deck(path)]
        except cardwright.InputError:
            continue
    return decks


def speed(pack: Path, games: int) -> Iterator[Figure]:
    """Each deck against the next, beside Classic's random duel and with its settings."""
    rules, classic = cardwright.load(pack), cardwright.load("classic")
    decks = playable_decks(rules)
    yield "legal decks", f"{len(decks)} of {len(list((SHARED / 'decks').glob('*.txt')))}"
    ours = list(zip(decks, [*decks[1:], decks[0]], strict=True))
    theirs = [[classic.read_deck("mage"), classic.read_deck("warrior")]]
    runs = [
        (_rate(rules, ours, games // 100), _rate(classic, theirs, games // 5)) for _ in range(5)
    ]
    for number, unit in enumerate(("games", "decisions")):
        here, there = (median(it[side][number] for it in runs) for side in (0, 1))
        ratio = median(a[number] / b[number] for a, b in runs)
        yield f"{unit} per CPU-second", f"{here:,.0f}; Classic {there:,.0f}; ratio {ratio:.2f}"
    yield "three of the pairs", shown([both_rates(rules, it, SETTINGS) for it in ours[::11]])


def playing(measure: Callable[[Path, int], Iterator[Figure]], games: int) -> Iterator[Figure]:
    with TemporaryDirectory() as scratch:
        pack = Path(scratch, "pack")
        _import(FOLDERS, pack)
        yield from measure(pack, games)
