"""Shares runs of numbered games among workers, and gives their results back in order."""

import os
import signal
import sys
import time
from collections import deque
from collections.abc import Generator, Hashable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

Result = TypeVar("Result", covariant=True)

MOST_JOBS = 1024
#: Even at the most decisions a game, their total fits the module's 32-bit counter.
_LARGEST_CHUNK = 10_000
#: Chunks queued for each worker. Results are taken in order, so one slow chunk holds up the rest.
_AHEAD = 6
#: Starting processes is not worth it for less work than this.
_SECONDS_FOR_PROCESSES = 4
#: `ProcessPoolExecutor` refuses more there.
_MOST_PROCESSES_ON_WINDOWS = 61


class Work(Protocol[Result]):
    """Games that depend on nothing but their numbers."""

    @property
    def pace_key(self) -> Hashable:
        """Equal for work whose games take about as long."""

    @property
    def is_native(self) -> bool:
        """A call into WebAssembly releases the GIL, so threads will do; Python needs processes."""

    def play(self, first: int, games: int) -> Result: ...


class Shelf(Protocol):
    """Where the finished chunks of one piece of work are kept."""

    def take(self, first: int, stop: int) -> tuple[int, Any] | None:
        """The size and result of one that starts at `first`, and ends by `stop`."""

    def next_after(self, first: int, stop: int) -> int:
        """Where the next one starts, or else `stop`."""

    def put(self, first: int, games: int, result: Any) -> None: ...


@dataclass(frozen=True)
class Request(Generic[Result]):
    work: Work[Result]
    numbers: range
    shelf: Shelf | None = None


@dataclass(frozen=True)
class Chunk(Generic[Result]):
    #: Which of the requests it belongs to.
    request: int
    games: int
    result: Result
    was_kept: bool


def timed(work: Work[Result], first: int, games: int) -> tuple[Result, float]:
    started = time.perf_counter()
    return work.play(first, games), time.perf_counter() - started


class Crew:
    """This machine's cores."""

    #: A call cannot be interrupted, so short ones keep Ctrl-C prompt, and progress smooth.
    chunk_seconds = 0.15

    def __init__(self, jobs: int | None, may_spawn: bool = False, may_fork: bool = False) -> None:
        """Spawning runs the main module again, which only our own command is ready for."""
        self._jobs = available_cores() if jobs is None else jobs
        check_range("jobs", self._jobs, 1, MOST_JOBS)
        # Windows cannot fork, and macOS's libraries do not survive it.
        self._may_spawn, self._may_fork = may_spawn, may_fork and sys.platform == "linux"
        self._threads: Executor | None = None
        self._processes: Executor | None = None
        #: Recent seconds and games, and all the games that have been timed.
        self._paces: dict[Hashable, tuple[float, float, int]] = {}

    def close(self) -> None:
        for pool in (self._threads, self._processes):
            if pool:
                pool.shutdown(cancel_futures=True)

    def play(self, requests: Sequence[Request[Result]]) -> Generator[Chunk[Result]]:
        """Only a few chunks are queued at a time, so memory stays flat."""
        pending: deque[tuple[int, int, int, Future[tuple[Result, float]]]] = deque()
        left = sum(len(it.numbers) for it in requests)
        try:
            for index, request in enumerate(requests):
                first, stop, shelf = request.numbers.start, request.numbers.stop, request.shelf
                while first < stop:
                    workers = self._workers(request.work, left)
                    if shelf and (kept := shelf.take(first, stop)):
                        games, future = kept[0], _finished((kept[1], -1.0))
                    else:
                        end = shelf.next_after(first, stop) if shelf else stop
                        games = min(self._size(request.work, left // (2 * workers)), end - first)
                        future = self._submit(request.work, first, games, workers)
                    pending.append((index, first, games, future))
                    first, left = first + games, left - games
                    yield from self._ready(pending, requests, _AHEAD * workers * (workers > 1))
            yield from self._ready(pending, requests, 0)
        finally:
            for index, first, games, future in pending:
                done, shelf = self._abandon(future), requests[index].shelf
                if shelf and done and done[1] >= 0:
                    shelf.put(first, games, done[0])

    def _ready(
        self,
        pending: deque[tuple[int, int, int, Future[tuple[Result, float]]]],
        requests: Sequence[Request[Result]],
        ahead: int,
    ) -> Iterator[Chunk[Result]]:
        while len(pending) > ahead or (pending and pending[0][3].done()):
            result, seconds = self._wait(pending[0][3])
            index, first, games, _ = pending.popleft()
            request = requests[index]
            if seconds >= 0:
                recent, played, timed_games = self._paces.get(request.work.pace_key, (0, 0, 0))
                # The first game pays for starting up.
                weight = 0.8 if timed_games > 1 else 0
                pace = (weight * recent + seconds, weight * played + games, timed_games + games)
                self._paces[request.work.pace_key] = pace
                if request.shelf:
                    request.shelf.put(first, games, result)
            yield Chunk(index, games, result, seconds < 0)

    def _seconds_a_game(self, work: Work[object]) -> float | None:
        seconds, games, timed_games = self._paces.get(work.pace_key, (0, 0, 0))
        return max(seconds / games, 1e-7) if timed_games > 1 else None

    def _size(self, work: Work[object], fair_share: int) -> int:
        seconds = self._seconds_a_game(work)
        in_time = int(self.chunk_seconds / seconds) if seconds else 1
        # The last chunks are smaller, so that all finish together; but none is tiny.
        return max(1, min(in_time, _LARGEST_CHUNK, max(fair_share, in_time // 16)))

    def _workers(self, work: Work[object], games_left: int) -> int:
        if work.is_native:
            return self._jobs
        is_long = (self._seconds_a_game(work) or -1) * games_left >= _SECONDS_FOR_PROCESSES
        if not ((self._may_spawn or self._may_fork) and (is_long or self._processes)):
            return 1
        most = _MOST_PROCESSES_ON_WINDOWS if sys.platform == "win32" else MOST_JOBS
        return min(self._jobs, available_cores(), most)

    def _submit(
        self, work: Work[Result], first: int, games: int, workers: int
    ) -> Future[tuple[Result, float]]:
        if workers == 1:
            try:
                return _finished(timed(work, first, games))
            except Exception as error:
                # Its turn to be raised comes after the chunks before it.
                failed: Future[tuple[Result, float]] = Future()
                failed.set_exception(error)
                return failed
        if work.is_native:
            self._threads = self._threads or ThreadPoolExecutor(workers)
            return self._threads.submit(timed, work, first, games)
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        if not self._processes:
            context = get_context("fork" if self._may_fork else "spawn")
            self._processes = ProcessPoolExecutor(workers, context, _start_process)
        return self._processes.submit(timed, work, first, games)

    def _wait(self, future: Future[tuple[Result, float]]) -> tuple[Result, float]:
        return future.result()

    def _abandon(self, future: Future[tuple[Result, float]]) -> tuple[Result, float] | None:
        """Its result, if it has one."""
        is_fine = not future.cancel() and future.done() and not future.exception()
        return future.result() if is_fine else None


def _finished(value: tuple[Result, float]) -> Future[tuple[Result, float]]:
    future: Future[tuple[Result, float]] = Future()
    future.set_result(value)
    return future


def _start_process() -> None:
    """What a bot prints must not get into the command's report, and Ctrl-C is the command's."""
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def check_range(name: str, value: int, lowest: int, highest: int) -> None:
    if not lowest <= value <= highest:
        raise ValueError(f"`{name}` goes from {lowest} to {highest:,}, and cannot be {value}")
