"""Steps a second of the environments. Choosing the actions is not timed."""

import statistics
import time
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from benchmarks.measures import DECKS, Figure
from cardwright.envs import AecEnv, BatchEnv

GAMES = {"snakes": [], "classic": DECKS, "hearts": []}
SIZE = 256
#: Steps before the clock starts, so that the games are at all stages.
WARM_UP = 300


def _at_random(masks: NDArray[np.bool_], generator: np.random.Generator) -> NDArray[np.intp]:
    rows, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
    counts = np.bincount(rows)
    chosen: NDArray[np.intp] = actions[counts.cumsum() - 1 - generator.integers(counts)]
    return chosen


def _batch_rates(env: BatchEnv, steps: int, runs: int) -> str:
    step, generator = env.reset(seed=1), np.random.default_rng(1)
    rates = []
    for calls in (WARM_UP, *[max(1, steps // env.size)] * runs):
        seconds = 0.0
        for _ in range(calls):
            actions = _at_random(step.masks, generator)
            started = time.thread_time()
            step = env.step(actions)
            seconds += time.thread_time() - started
        rates.append(calls * env.size / seconds)
    rates = sorted(rates[1:])
    spread = f"{rates[0]:,.0f} to {rates[-1]:,.0f}"
    return f"{statistics.median(rates):,.0f} steps per CPU-second ({spread})"


def _single_rate(env: AecEnv, steps: int) -> str:
    generator, started = np.random.default_rng(1), time.thread_time()
    env.reset(seed=1)
    for _ in range(steps):
        observation, _, terminated, _, _ = env.last()
        if terminated:
            env.reset()
        else:
            legal = np.flatnonzero(observation["action_mask"])
            env.step(legal[generator.integers(len(legal))])
    return f"{steps / (time.thread_time() - started):,.0f} steps per CPU-second"


def environments(steps: int, runs: int) -> Iterator[Figure]:
    for name, decks in GAMES.items():
        env = BatchEnv(name, SIZE, decks)
        encoding = env.encoding
        yield name, f"{len(encoding.actions):,} actions, {len(encoding.features):,} features"
        yield f"  self-play, {SIZE} games", _batch_rates(env, steps, runs)
        for label, other in {
            "not copying": BatchEnv(encoding, SIZE, decks, copy=False),
            f"{SIZE // 4} games": BatchEnv(encoding, SIZE // 4, decks),
            f"{4 * SIZE} games": BatchEnv(encoding, 4 * SIZE, decks),
            "against random": BatchEnv(encoding, SIZE, decks, opponent="random"),
        }.items():
            yield f"  {label}", _batch_rates(other, steps, runs)
        yield "  PettingZoo", _single_rate(AecEnv(encoding, decks), steps // 10)
