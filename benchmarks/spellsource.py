"""Spellsource's community cards: importing, compiling and playing them."""

import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cardwright
from benchmarks.measures import SETTINGS, Figure

SHARED = Path(__file__).parents[2] / "shared" / "spellsource"
FOLDERS = (SHARED / "cards", SHARED / "test_cards")
AUDIT = Path(__file__).with_name("audited_spellsource.ledger")
GAMES_A_PAIR = 25
#: Endless deaths are a draw in these rules, which would hide a loop.
ENDLESS = {"death_round_limit": 1000}
_PLAYABLE = {"Minion", "Spell", "Weapon", "Hero"}
_LOADING = (
    "import sys, cardwright; cardwright.load(sys.argv[1]).new_game(sys.argv[2:], any_deck=True)"
)


def _measured(*arguments: object, cache: Path) -> tuple[float, float, str]:
    """A fresh Python's CPU-seconds, its peak megabytes and its output."""
    environment = os.environ | {"CARDWRIGHT_CACHE_DIR": str(cache)}
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed: {output}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output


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
    """Games and decisions per CPU-second."""
    started = time.process_time()
    results = [
        cardwright.simulate(rules, games, it, seed=1, settings=SETTINGS, jobs=1) for it in pairs
    ]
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
    runs = [(_rate(rules, ours, games // 100), _rate(classic, theirs, games)) for _ in range(5)]
    for number, unit in enumerate(("games", "decisions")):
        here, there = (median(it[side][number] for it in runs) for side in (0, 1))
        ratio = median(a[number] / b[number] for a, b in runs)
        yield f"{unit} per CPU-second", f"{here:,.0f}; Classic {there:,.0f}; ratio {ratio:.2f}"


class Decks:
    """Decks of any cards that can be played, tokens too, each with a hero of its own choosing."""

    def __init__(self, cards: Mapping[str, cardwright.Card]) -> None:
        self.heroes = [name for name, it in cards.items() if "Starter" in it.tags]
        self.cards = [
            name
            for name, it in cards.items()
            if _PLAYABLE & set(it.tags) and name not in self.heroes
        ]

    def pair(self, seed: int) -> list[cardwright.Deck]:
        generator = random.Random(seed)
        return [
            cardwright.Deck(
                "random",
                tuple(generator.sample(self.cards, min(30, len(self.cards)))),
                (("Class", generator.choice(self.heroes)),),
                exempt=True,
            )
            for _ in range(2)
        ]


def audited(pack: Path, folder: Path) -> cardwright.Rules:
    path = folder / "audited.ledger"
    path.write_text(f'use "{pack.resolve().as_posix()}"\n{AUDIT.read_text("utf-8")}', "utf-8")
    return cardwright.load(path)


def keeps_the_laws(rules: cardwright.Rules, decks: list[cardwright.Deck], seed: int) -> bool:
    """A game goes on alike from its bytes, and a sample of a view shows its player the same."""
    game, generator = rules.new_game(decks, seed=seed, log=False), random.Random(seed)
    while not game.over:
        assert game.player is not None
        twin, view = rules.restore(game.to_bytes(), log=False), game.view(game.player)
        if view.sample(seed).view(game.player).key != view.key:
            return False
        option = generator.choice(game.options()).text
        game.apply(option)
        twin.apply(option)
        if twin != game:
            return False
    return True


def soak(pack: Path, games: int) -> Iterator[Figure]:
    rules = audited(pack, pack.parent)
    decks, used = Decks(rules.cards), Counter[str]()
    total, causes = cardwright.Results(0, (0, 0), 0, 0), Counter[str]()
    for seed in range(games // GAMES_A_PAIR):
        pair = decks.pair(seed)
        results = cardwright.simulate(
            rules, GAMES_A_PAIR, pair, seed=seed, settings=ENDLESS, jobs=1
        )
        total += results
        used.update(card for deck in pair for card in deck.cards)
        causes.update(_cause(it.error) for it in results.failures)
    yield (
        "random decks",
        (
            f"{total.games:,} games, {total.failed} failed, {total.draws:,} drawn;"
            f" {len(used):,} of {len(decks.cards):,} cards, each in {min(used.values())}+ decks"
        ),
    )
    yield from ((f"{count} failed", cause) for cause, count in causes.most_common())
    watched = range(games // 1000)
    broken = [it for it in watched if not keeps_the_laws(rules, decks.pair(it), it)]
    yield (
        "restored and sampled at every decision",
        f"{len(watched)} games; seeds that differ: {broken}",
    )


def _cause(error: cardwright.LimitError) -> str:
    places = dict.fromkeys(f"{Path(it.file).name}:{it.line}" for it in error.lines)
    audit = any(it.startswith("audited") for it in places)
    return f"{'a broken law' if audit else 'a limit'} at {', '.join(list(places)[:6])}"


def playing(measure: Callable[[Path, int], Iterator[Figure]], games: int) -> Iterator[Figure]:
    with TemporaryDirectory() as scratch:
        pack = Path(scratch, "pack")
        _import(FOLDERS, pack)
        yield from measure(pack, games)
