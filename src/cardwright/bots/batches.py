"""Many games between bots, on all cores. The result is the same for any number of them."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor

from cardwright.bots.matches import Match
from cardwright.bots.protocol import Bot, BotError
from cardwright.bots.results import Results, no_games
from cardwright.bots.specs import Spec, read_spec
from cardwright.engine.errors import input_error
from cardwright.engine.game import Game
from cardwright.engine.rules import DeckLike, Rules
from cardwright.engine.settings import SettingValue

MOST_GAMES = 2**31 - 1
MOST_SEED = 2**32 - 1
MOST_JOBS = 1024
#: A call cannot be interrupted, so short ones keep Ctrl-C prompt, and progress smooth.
_CHUNK_SECONDS = 0.1
#: Even at the most decisions a game, their total fits the module's 32-bit counter.
_LARGEST_CHUNK = 10_000
#: If this many games fail from the start, the rules are broken and the rest would only take time.
_TRIAL_GAMES = 5
#: Starting processes is not worth it for less work than this.
_SECONDS_FOR_PROCESSES = 4


def simulate(
    rules: Rules,
    games: int,
    decks: Sequence[DeckLike] = (),
    *,
    bots: Sequence[str | Bot] = ("random",),
    swap_seats: bool = True,
    seed: int = 0,
    players: int | None = None,
    settings: Mapping[str, SettingValue] | None = None,
    any_deck: bool = False,
    start: Game | None = None,
    jobs: int | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Results:
    """Play games between bots. Game number n has the seed `seed * 2**32 + n`.

    `bots` has one for all seats, or one for each deck or seat: a bot, or what `load_bot` takes.
    Different bots move one seat on after each game, with their decks, unless `swap_seats` is off.
    Bots written in Python play on one core, and a fault of theirs is a `BotError`.

    `jobs` defaults to all cores. `on_progress` is told how many games are done. A game that passes
    a limit is counted as failed; only if the first few all do is the `LimitError` raised.

    With `start`, each goes on from that game, which brings its own decks, seats and settings.
    Chance to come is seeded anew for each; cards that are shuffled already keep their order.
    """
    match = arrange(rules, decks, bots, swap_seats, seed, players, settings, any_deck, start)
    return run(match, games, jobs, on_progress)


def arrange(
    rules: Rules,
    decks: Sequence[DeckLike],
    bots: Sequence[str | Bot],
    swap_seats: bool,
    seed: int,
    players: int | None,
    settings: Mapping[str, SettingValue] | None,
    any_deck: bool,
    start: Game | None,
) -> Match:
    _check_range("seed", seed, 0, MOST_SEED)
    if isinstance(bots, str):
        raise TypeError("`bots` is a list, with one bot for all seats or one for each")
    if start is not None:
        _check_start(rules, start, bool(decks or players or settings))
        rules = start.rules
    elif players is None and not decks and len(bots) > 1:
        players = len(bots)
    table = start or rules._table(decks, players, settings, any_deck)
    if len(bots) not in (1, table.players):
        raise ValueError(f"give one bot, or one for each of {table.players} seats")
    seated = tuple(read_spec(it) if isinstance(it, str) else it for it in bots)
    minds = [
        (it.mindset or it.text, it.seconds) if isinstance(it, Spec) else id(it) for it in seated
    ]
    swapping = swap_seats and start is None and len(set(minds)) > 1
    match = Match(rules, table, seated * (table.players // len(bots)), seed, swapping)
    match.check()
    return match


def run(
    match: Match,
    games: int,
    jobs: int | None,
    on_progress: Callable[[int], object] | None,
    may_spawn: bool = False,
) -> Results:
    """Spawning runs the main module again, which only our own command is known to be ready for."""
    jobs = available_cores() if jobs is None else jobs
    _check_range("games", games, 1, MOST_GAMES)
    _check_range("jobs", jobs, 1, MOST_JOBS)
    total = no_games(len(match.players))
    try:
        for result in _runs(match, games, jobs, may_spawn):
            total += result
            if total.failed == total.games == _TRIAL_GAMES:
                raise total.failures[0].error
            if on_progress:
                on_progress(total.games)
    except BotError as error:
        error.results = total + error.results if error.results else total
        raise
    except BrokenExecutor as error:
        names = {it.text for it in match.players if isinstance(it, Spec) and not it.mindset}
        if not names:
            raise
        fault = "ended its process, here or soon after"
        seed, game = (match.seed << 32) + total.games, match.opening(total.games)
        raise BotError("` or `".join(sorted(names)), fault, game, seed, total) from error
    return total


def _runs(match: Match, games: int, jobs: int, may_spawn: bool) -> Iterator[Results]:
    done, seconds_a_game = 0, 0.0
    while done < min(games, _TRIAL_GAMES):
        started = time.perf_counter()
        result = match.play(done, 1)
        seconds_a_game = time.perf_counter() - started
        done += 1
        yield result
        # Slow games are not worth keeping the other cores waiting for.
        if done > 1 and not result.failed and seconds_a_game > _CHUNK_SECONDS:
            break
    in_time = int(_CHUNK_SECONDS / max(seconds_a_game, 1e-6))
    size = max(1, min(in_time, _LARGEST_CHUNK, games // (4 * jobs)))
    chunks = ((first, min(size, games - first)) for first in range(done, games, size))
    is_long = seconds_a_game * (games - done) > _SECONDS_FOR_PROCESSES
    if pool := _pool(match, jobs, may_spawn and is_long):
        yield from _in_order(pool, match.play, chunks, 2 * jobs)
    else:
        yield from (match.play(*chunk) for chunk in chunks)


def _check_range(name: str, value: int, lowest: int, highest: int) -> None:
    if not lowest <= value <= highest:
        raise ValueError(f"`{name}` goes from {lowest} to {highest:,}, and cannot be {value}")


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


def _pool(match: Match, jobs: int, may_spawn: bool) -> Executor | None:
    """A call into WebAssembly releases the GIL, so threads will do; Python needs processes."""
    is_built_in = all(isinstance(it, Spec) and it.mindset for it in match.players)
    if jobs == 1 or not (is_built_in or may_spawn):
        return None
    if is_built_in and match.rules._executor == "wasm":
        return ThreadPoolExecutor(jobs)
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    context = None if is_built_in else get_context("spawn")
    return ProcessPoolExecutor(min(jobs, available_cores()), context, _print_to_stderr)


def _print_to_stderr() -> None:
    """What a bot prints must not get into the command's report."""
    sys.stdout = sys.stderr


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
