"""The size of replays, and how long it takes to save, open and seek."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cardwright
from benchmarks.measures import DECKS, Figure

GAMES = 20


def _milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def _spread(values: list[float], unit: str) -> str:
    return f"{statistics.median(values):,.1f} {unit} (at most {max(values):,.1f})"


def replays() -> Iterator[Figure]:
    """Random games. The first save and the first opening, which pack and compile, are apart."""
    for name, decks in (("snakes", []), ("classic", DECKS)):
        with tempfile.TemporaryDirectory() as folder:
            yield from _replays_of(cardwright.load(name), decks, Path(folder) / "game.cwr")


def _replays_of(rules: cardwright.Rules, decks: list[str], path: Path) -> Iterator[Figure]:
    sizes, saves, openings, seeks, last_turns = [], [], [], [], []
    for seed in range(GAMES + 1):
        game = rules.new_game(decks, seed=seed)
        game.play_out(seed)
        saves.append(_milliseconds(partial(game.save, path)))
        openings.append(_milliseconds(partial(cardwright.Replay, path)))
        sizes.append(path.stat().st_size / 1000)
        replay = cardwright.Replay(path)
        seeks += [_milliseconds(partial(replay.seek, it)) for it in range(game.decisions + 1)]
        seeks += [_milliseconds(partial(replay.seek, turn=it)) for it in replay.turns]
        last_turns.append(_milliseconds(partial(replay.last_turn, 0)))
    yield f"{rules.name}: replay size", _spread(sizes, "KB")
    yield f"{rules.name}: seek", _spread(seeks, "ms")
    yield f"{rules.name}: last turn", _spread(last_turns, "ms")
    yield f"{rules.name}: save", f"{_spread(saves[1:], 'ms')}, the first {saves[0]:,.0f}"
    yield f"{rules.name}: open", f"{_spread(openings[1:], 'ms')}, the first {openings[0]:,.0f}"
