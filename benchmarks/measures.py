"""The measurements. Each starts the real command, or uses the public API alone."""

import json
import os
import random
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import cardwright

DECKS = ["mage", "warrior"]
SETTINGS = {"first": "0", "mulligan": "off", "placement": "right"}
CARDWRIGHT = [sys.executable, "-m", "cardwright"]
Figure = tuple[str, str]
#: A child's peak memory starts from its parent's, so the parent is this small program.
_MEASURING = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)


def _duel(games: int, jobs: int = 1) -> list[str]:
    decks = [part for deck in DECKS for part in ("--deck", deck)]
    settings = [part for pair in SETTINGS.items() for part in ("--set", "=".join(pair))]
    counts = ["--games", str(games), "--seed", "1", "--jobs", str(jobs)]
    return [*CARDWRIGHT, "simulate", "classic", *decks, *settings, *counts, "--json"]


def _report(command: list[str]) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(subprocess.check_output(command))
    return report


def _summary(reports: list[dict[str, Any]]) -> str:
    rates = sorted(it["games"] / it["cpu_seconds"] for it in reports)
    games = sum(it["games"] for it in reports)
    decisions = sum(it["decisions"] for it in reports) / games
    wins = sum(it["wins"][0] for it in reports) / games
    return (
        f"{statistics.median(rates):,.0f} games per CPU-second"
        f" ({rates[0]:,.0f} to {rates[-1]:,.0f}), {decisions:.1f} decisions a game,"
        f" Mage wins {wins:.1%}"
    )


def speed(games: int, runs: int, peer: str | None) -> Iterator[Figure]:
    """The peer's runs alternate with ours, so that the machine's drift affects both alike."""
    _report(_duel(games))
    ours, theirs = [], []
    for _ in range(runs):
        ours.append(_report(_duel(games)))
        if peer:
            theirs.append(_report([*shlex.split(peer), str(max(1, games // 5))]))
    yield "random duel", _summary(ours)
    if peer:
        yield "the peer", _summary(theirs)
        ratios = [
            (a["games"] / a["cpu_seconds"]) / (b["games"] / b["cpu_seconds"])
            for a, b in zip(ours, theirs, strict=True)
        ]
        yield "ratio", f"{statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
    one, two = (_report(_duel(games, jobs))["seconds"] for jobs in (1, 2))
    yield "two cores", f"{one / two:.2f} times one"


def measured(
    command: Sequence[str], environment: Mapping[str, str] | None = None
) -> tuple[float, float, str]:
    """A command's CPU-seconds, its peak megabytes and its output. Windows does not tell these."""
    through = [sys.executable, "-c", _MEASURING, *command]
    *output, last = subprocess.check_output(through, env=environment, text=True).splitlines()
    seconds, peak = map(float, last.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), "\n".join(output)


def memory() -> Iterator[Figure]:
    """The first run compiles the game and its sprint, and the others find those in the cache."""
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "CARDWRIGHT_CACHE_DIR": cache}
        for games, state in ((100_000, "cold"), (10_000, "cached"), (1_000_000, "cached")):
            peak = measured(_duel(games), environment)[1]
            yield f"peak memory, {games:,} games, {state}", f"{peak:.0f} MB"


def states(games: int = 2000) -> Iterator[Figure]:
    rules, generator = cardwright.load("classic"), random.Random(1)
    decks = [rules.read_deck(deck) for deck in DECKS]
    sizes = []
    for seed in range(games):
        game = rules.new_game(decks, seed=seed, settings=SETTINGS, log=False)
        while not game.over:
            game.apply(generator.choice(game.options()))
            sizes.append(len(game.to_bytes()))
    yield "state", f"{statistics.median(sizes):,.0f} bytes at the median, {max(sizes):,} at most"

    started, decisions = time.process_time(), 0
    for seed in range(games // 4):
        game = rules.new_game(decks, seed=seed, settings=SETTINGS, log=False)
        while not game.over:
            game.apply(generator.choice(game.options()))
        decisions += game.decisions
    yield "options and apply", f"{decisions / (time.process_time() - started):,.0f} a second"


def latency(runs: int) -> Iterator[Figure]:
    """On a copy of `classic`, with a cache of its own, from the command's start to its exit."""
    with tempfile.TemporaryDirectory() as name:
        pack = Path(name) / "copy"
        shutil.copytree(Path(cardwright.__file__).parent / "packs" / "classic", pack)
        environment = {**os.environ, "CARDWRIGHT_CACHE_DIR": str(Path(name) / "cache")}
        # An installed package has its bytecode.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        cards = pack / "cards" / "mage.ledger"
        original = cards.read_text()
        test = ["test", str(pack / "plays" / "mage.play")]
        simulate = ["simulate", str(pack), "--deck", "mage", "--deck", "warrior", "--games", "1"]

        def seconds(arguments: list[str], edit: bool) -> float:
            if edit:
                card = f"archetype Edited{time.time_ns()} from Spell(cost 1)"
                cards.write_text(f"{original}\n{card}\n  on play\n    draw 1\n")
            started = time.perf_counter()
            subprocess.run(
                [*CARDWRIGHT, *arguments], env=environment, check=True, capture_output=True
            )
            return time.perf_counter() - started

        for label, arguments in (("test one file", test), ("simulate one game", simulate)):
            for edit, when in ((True, "after an edit"), (False, "cached")):
                median = statistics.median(seconds(arguments, edit) for _ in range(runs))
                yield f"{label}, {when}", f"{median:.2f} s"
