"""What the lab costs: in time on one core and on two, and in memory."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cardwright
from benchmarks.measures import CARDWRIGHT, DECKS, Figure, _report, measured

GAMES = {"classic": DECKS, "snakes": [], "hearts": []}


def _simulating(game: str, games: int, *more: str) -> list[str]:
    decks = [part for deck in GAMES[game] for part in ("--deck", deck)]
    return [*CARDWRIGHT, "simulate", game, *decks, "--games", str(games), "--json", *more]


def _spread(ratios: list[float], form: str) -> str:
    return f"{statistics.median(ratios):{form}} ({min(ratios):{form}} to {max(ratios):{form}})"


def gathering(games: int, runs: int) -> Iterator[Figure]:
    """Random games, since with any other bot thinking is nearly all of the time."""
    from cardwright.lab import study

    for game, decks in GAMES.items():
        rules, extras = cardwright.load(game), []
        yield f"{game}: gathering in the sprint", _spread(_in_sprints(rules, decks), "+.0%")
        study(rules, games, decks, trials=0)
        for _ in range(runs):
            started = time.process_time()
            cardwright.simulate(rules, games, decks, jobs=1)
            between = time.process_time()
            study(rules, games, decks, trials=0, jobs=1)
            extras.append((time.process_time() - between) / (between - started) - 1)
        yield f"{game}: a whole study", _spread(extras, "+.0%")


def _in_sprints(rules: cardwright.Rules, decks: list[str]) -> list[float]:
    """Many short runs in turn, so that the machine's drift affects both alike."""
    from cardwright.kernel.lab.codes import OFFERS
    from cardwright.lab.jobs import job_for

    job = replace(job_for(rules, decks, seats="fixed"), gathering=OFFERS)
    job.expect(10**9)
    job.match(0).expect(10**9)
    extras = []
    for _ in range(25):
        started = time.thread_time()
        job.match(0).play(0, 1000)
        between = time.thread_time()
        job.play(0, 1000)
        extras.append((time.thread_time() - between) / (between - started) - 1)
    return extras


def cores(games: int, runs: int) -> Iterator[Figure]:
    _report(_simulating("classic", games, "--trials", "0"))
    ratios = []
    for _ in range(runs):
        one, two = (
            _report(_simulating("classic", games, "--trials", "0", "--jobs", jobs))["seconds"]
            for jobs in "12"
        )
        ratios.append(one / two)
    yield "two cores against one", _spread(ratios, ".2f")


def long_run(games: int) -> Iterator[Figure]:
    """All that a study can write, and its checkpoint."""
    _report(_simulating("hearts", 100, "--trials", "0"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {"--report": "page.html", "--rows": "rows.parquet", "--checkpoint": "kept"}
        more = (part for option, file in files.items() for part in (option, str(folder / file)))
        _, peak, _ = measured(_simulating("hearts", games, *more))
        yield f"{games:,} games: peak memory", f"{peak:,.0f} MB"
        yield "rows as Parquet", f"{(folder / 'rows.parquet').stat().st_size / 1e6:,.0f} MB"
        kept = sum(it.stat().st_size for it in (folder / "kept").iterdir())
        yield "checkpoint", f"{kept / 1e6:,.0f} MB"
