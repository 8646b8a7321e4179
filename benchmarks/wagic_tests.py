"""Wagic's own test files and decks, on an import of its cards."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measures import CARDWRIGHT, Figure, measured


def _children_seconds() -> float:
    if sys.platform == "win32":
        raise NotImplementedError("Windows does not tell what a child has used")
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def suite(wagic: Path) -> Iterator[Figure]:
    """With a cache of its own, from the command's start to its exit."""
    if not (wagic / "tests").is_dir():
        yield "Wagic's tests", f"skipped: `{wagic}` has no `tests` folder"
        return
    with tempfile.TemporaryDirectory() as name:
        cards = str(Path(name) / "cards")
        importing = ["import", "wagic", str(wagic / "sets"), "--out", cards]
        started = time.perf_counter()
        subprocess.run([*CARDWRIGHT, *importing], check=True, capture_output=True)
        yield "the import", f"{time.perf_counter() - started:.1f} s"
        environment = {**os.environ, "CARDWRIGHT_CACHE_DIR": str(Path(name) / "cache")}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        one = min((wagic / "tests").rglob("*.txt"))
        for label, path in (("Wagic's tests", wagic / "tests"), ("one of them", one)):
            for when in ("cold", "cached"):
                started, spent = time.perf_counter(), _children_seconds()
                testing = [*CARDWRIGHT, "test", str(path), "--catalog", cards]
                done = subprocess.run(testing, env=environment, capture_output=True, text=True)
                wall, cpu = time.perf_counter() - started, _children_seconds() - spent
                verdict = done.stdout.splitlines()[-1]
                yield f"{label}, {when}", f"{wall:.1f} s ({cpu:.1f} CPU-seconds); {verdict}"
        decks = [f"--deck={it}" for it in sorted((wagic / "decks").glob("*.txt"))[:2]]
        playing = [*CARDWRIGHT, "simulate", cards, *decks, "--games", "1", "--any-deck"]
        for when in ("cold", "cached"):
            started = time.perf_counter()
            _, peak, _ = measured(playing, environment)
            wall = time.perf_counter() - started
            yield f"a game of two of its decks, {when}", f"{wall:.1f} s, {peak:.0f} MB"
