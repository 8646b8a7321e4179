"""Many random games, on all cores. The result is the same for any number of them."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from cardwright.engine.errors import LimitError, input_error, limit_error
from cardwright.engine.game import Game
from cardwright.engine.machine import Trapped, Tuning, as_signed, seed_words, status_of, words_of
from cardwright.engine.rules import DeckLike, Rules, Table
from cardwright.engine.settings import SettingValue
from cardwright.engine.views import seats_in

MOST_GAMES = 2**31 - 1
MOST_SEED = 2**32 - 1
MOST_JOBS = 1024
#: A call cannot be interrupted, so short ones keep Ctrl-C prompt, and progress smooth.
_CHUNK_SECONDS = 0.1
#: Even at the most decisions a game, their total fits the module's 32-bit counter.
_LARGEST_CHUNK = 10_000
#: If this many games fail from the start, the rules are broken and the rest would only take time.
_TRIAL_GAMES = 5
_FAILURES_KEPT = 10


@dataclass(frozen=True)
class Failure:
    """`new_game(seed=seed)` and then `play_out(seed)` raise the same error again.

    From a position, end its play with the step `seed "N"`, open it, and call `play_out(seed)`.
    """

    seed: int
    error: LimitError


@dataclass(frozen=True)
class Results:
    """`games` counts those that failed too; the other figures leave them out."""

    games: int
    #: By seat, which is the order of the decks.
    wins: tuple[int, ...]
    draws: int
    decisions: int
    #: Games that passed one of the engine's limits, and the first few of them.
    failed: int = 0
    failures: tuple[Failure, ...] = ()

    def __add__(self, other: "Results") -> "Results":
        return Results(
            self.games + other.games,
            tuple(ours + theirs for ours, theirs in zip(self.wins, other.wins, strict=True)),
            self.draws + other.draws,
            self.decisions + other.decisions,
            self.failed + other.failed,
            (self.failures + other.failures)[:_FAILURES_KEPT],
        )


def simulate(
    rules: Rules,
    games: int,
    decks: Sequence[DeckLike] = (),
    *,
    seed: int = 0,
    players: int | None = None,
    settings: Mapping[str, SettingValue] | None = None,
    any_deck: bool = False,
    start: Game | None = None,
    jobs: int | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Results:
    """Play games between random bots. Game number n has the seed `seed * 2**32 + n`.

    `jobs` defaults to all cores. `on_progress` is told how many games are done. A game that passes
    a limit is counted as failed; only if the first few all do is the `LimitError` raised.

    With `start`, each goes on from that game, which brings its own decks and settings. Chance to
    come is seeded anew for each; cards that are shuffled already keep their order.
    """
    jobs = available_cores() if jobs is None else jobs
    for name, value, lowest, highest in (
        ("games", games, 1, MOST_GAMES),
        ("seed", seed, 0, MOST_SEED),
        ("jobs", jobs, 1, MOST_JOBS),
    ):
        if not lowest <= value <= highest:
            raise ValueError(f"`{name}` goes from {lowest} to {highest:,}, and cannot be {value}")
    if start is None:
        play = partial(_play, rules, rules._table(decks, players, settings, any_deck), seed)
    else:
        _check_start(rules, start, bool(decks or players or settings))
        rules = start.rules
        play = partial(_play_on, rules, start._tuning, start._state, seed)
    total = play(0, 1)
    started = time.perf_counter()
    while total.games < min(games, _TRIAL_GAMES):
        total += play(total.games, 1)
    seconds_a_game = (time.perf_counter() - started) / (_TRIAL_GAMES - 1)
    if total.failed == _TRIAL_GAMES:
        raise total.failures[0].error
    in_time = int(_CHUNK_SECONDS / max(seconds_a_game, 1e-6))
    size = max(1, min(in_time, _LARGEST_CHUNK, games // (4 * jobs)))
    chunks = ((first, min(size, games - first)) for first in range(total.games, games, size))
    if jobs == 1:
        results: Iterator[Results] = (play(*chunk) for chunk in chunks)
    else:
        results = _in_order(_pool(rules, jobs), play, chunks, 2 * jobs)
    for result in results:
        total += result
        if on_progress:
            on_progress(total.games)
    return total


def _check_start(rules: Rules, start: Game, has_set_up: bool) -> None:
    if has_set_up:
        raise ValueError("`start` brings its own decks, players and settings: give no others")
    if start.rules.fingerprint != rules.fingerprint:
        raise ValueError("`start` is a game of other rules: pass `start.rules`")
    if start.over:
        hint = "start from an earlier decision"
        raise input_error("set-up", "this game is over, so cannot be played on", "position", hint)


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _pool(rules: Rules, jobs: int) -> Executor:
    """A call into WebAssembly releases the GIL, so threads will do; CPython needs processes."""
    if rules._executor == "wasm":
        return ThreadPoolExecutor(jobs)
    from concurrent.futures import ProcessPoolExecutor

    return ProcessPoolExecutor(min(jobs, available_cores()))


def _in_order(
    pool: Executor,
    play: Callable[[int, int], Results],
    chunks: Iterator[tuple[int, int]],
    ahead: int,
) -> Iterator[Results]:
    """Unlike `Executor.map`, it queues only a few chunks at a time, so memory stays flat."""
    pending: deque[Future[Results]] = deque()
    try:
        for chunk in chunks:
            pending.append(pool.submit(play, *chunk))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _play(rules: Rules, table: Table, seed: int, first: int, games: int) -> Results:
    machine = rules._machine()
    table.set_on(machine, logging=False)
    total = Results(0, (0,) * table.players, 0, 0)
    while total.games < games:
        error = None
        try:
            start, left = first + total.games, games - total.games
            machine.exports["play_batch"](table.players, start, as_signed(seed), left)
        except Trapped as trap:
            error = limit_error(machine, trap)
        played, decisions, draws, *wins = words_of(machine.fetch("batch_totals"))
        total += Results(played, tuple(wins[: table.players]), draws, decisions)
        if error:
            failure = Failure((seed << 32) + first + total.games, error)
            total += Results(1, (0,) * table.players, 0, 0, 1, (failure,))
    return total


def _play_on(
    rules: Rules, tuning: Tuning, state: bytes, seed: int, first: int, games: int
) -> Results:
    machine, before = rules._machine(), status_of(state)
    wins, draws, decisions = [0] * before.players, 0, 0
    failures: list[Failure] = []
    failed = 0
    for own_seed in range((seed << 32) + first, (seed << 32) + first + games):
        machine.load(state, tuning)
        machine.resident = None
        machine.exports["reseed"](*seed_words(own_seed))
        try:
            machine.exports["play_out"](*seed_words(own_seed))
        except Trapped as trap:
            failures = [*failures, Failure(own_seed, limit_error(machine, trap))][:_FAILURES_KEPT]
            failed += 1
            continue
        after = status_of(machine.fetch("save_state"))
        decisions += after.decisions - before.decisions
        draws += not after.winners
        for seat in seats_in(after.winners):
            wins[seat] += 1
    return Results(games, tuple(wins), draws, decisions, failed, tuple(failures))
