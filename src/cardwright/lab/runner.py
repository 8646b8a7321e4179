"""Plays jobs on this machine or on a cluster, and keeps what is finished."""

import os
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakSet

from cardwright.bots.batches import MOST_GAMES, summed
from cardwright.bots.chunks import Chunk, Crew, Request, Result, check_range
from cardwright.bots.matches import Match
from cardwright.bots.own_code import own_code
from cardwright.bots.results import Results
from cardwright.bots.specs import Spec
from cardwright.engine import cache
from cardwright.engine.game import Game
from cardwright.engine.loading import content_key
from cardwright.engine.rules import Rules
from cardwright.extras import need_to_import
from cardwright.lab.checkpoints import VERSION, Checkpoints
from cardwright.language.diagnostics import InputError

if TYPE_CHECKING:
    from cardwright.lab.jobs import Job
    from cardwright.lab.outcomes import Outcomes, Played


class Watcher:
    """Is told how a run is going."""

    def expect(self, games: int | None) -> None:
        """How many games there are likely to be in all."""

    def advance(self, games: int, were_kept: bool) -> None:
        """So many more are done, perhaps by an earlier run."""

    def rest(self) -> None:
        """No more games will be played."""

    def warn(self, message: str) -> None:
        warnings.warn(message, stacklevel=2)


class _Caller(Watcher):
    def __init__(self, on_progress: Callable[[int], object]) -> None:
        self._on_progress, self._done = on_progress, 0

    def advance(self, games: int, were_kept: bool) -> None:
        self._done += games
        self._on_progress(self._done)


class Runner:
    """Use one in a `with` block. If that ends with an error, the games played so far are kept."""

    def __init__(
        self,
        jobs: int | None = None,
        cluster: str | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        on_progress: Callable[[int], object] | Watcher | None = None,
        may_spawn: bool = False,
    ) -> None:
        watcher = on_progress or Watcher()
        self._watcher = watcher if isinstance(watcher, Watcher) else _Caller(watcher)
        folder = None if checkpoint is None else Path(checkpoint)
        self.checkpoints = Checkpoints(folder, self._watcher.warn)
        self._underway: WeakSet[Generator[Chunk[Any]]] = WeakSet()
        self._is_local = cluster is None
        if cluster is None:
            self._crew = Crew(jobs, may_spawn)
        else:
            need_to_import("cluster", "a cluster")
            from cardwright.lab.cluster import Cluster

            self._crew = Cluster(cluster, self._watcher.warn)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with ExitStack() as stack:
            stack.callback(self._crew.close)
            if failure:
                # The first error is the one to report.
                stack.enter_context(suppress(InputError))
            stack.callback(self.checkpoints.save if failure else self.checkpoints.finish)
            for chunks in list(self._underway):
                chunks.close()

    def expect(self, games: int | None) -> None:
        self._watcher.expect(games)

    def rest(self) -> None:
        """Call it when the games are done and the slow work of reporting them begins."""
        self._watcher.rest()

    def results(self, match: Match, games: int) -> Results:
        """A plain batch, which needs neither the lab's module nor its extra."""
        start = match.start
        table = start.to_bytes() if isinstance(start, Game) else (start.decks, start.tuning)
        specs = [it for it in match.players if isinstance(it, Spec)]
        key = _key(match.rules, specs, "totals", table, match.seed, match.swapping)
        request = Request(match, range(games), self.checkpoints.shelf(key, Results))
        return summed(match, (it.result for it in self._chunks([request])))

    def outcomes(self, job: "Job", numbers: range) -> "Outcomes":
        return self.outcomes_of([(job, numbers)])[0]

    def outcomes_of(self, wanted: Sequence[tuple["Job", range]]) -> list["Outcomes"]:
        """Several jobs at once, which keeps the workers busy from one to the next."""
        from cardwright.lab.outcomes import Outcomes

        parts: list[list[Outcomes]] = [[] for _ in wanted]
        for index, outcomes, _ in self.play_all(wanted):
            parts[index].append(outcomes)
        return [Outcomes.joined(it) for it in parts]

    def play_all(
        self, wanted: Sequence[tuple["Job", range]]
    ) -> Iterator[tuple[int, "Outcomes", "Played"]]:
        """Each chunk of each job in turn, after the job's place in the list."""
        import numpy as np

        from cardwright.lab.outcomes import Outcomes, Played

        requests = []
        for job, numbers in wanted:
            check_range("games", numbers.stop, numbers.start + 1, MOST_GAMES)
            if self._is_local:
                job.expect(len(numbers))
            decks = [it.placed for it in job.entrants]
            terms = (
                decks,
                job.seatings,
                job.seed,
                job.tuning,
                job.gathering,
                job.block,
                job.spared,
            )
            key = _key(job.rules, [it.bot for it in job.entrants], "rows", *terms)
            requests.append(Request(job, numbers, self.checkpoints.shelf(key, Played)))
        seatings = [np.array(job.seatings) for job, _ in wanted]
        job, number = wanted[0][0], wanted[0][1].start
        try:
            for chunk in self._chunks(requests):
                job, number = wanted[chunk.request][0], chunk.result.first
                yield (
                    chunk.request,
                    Outcomes.of(chunk.result, seatings[chunk.request]),
                    chunk.result,
                )
        except BrokenExecutor as error:
            games = range(number, number + len(job.seatings))
            for it in (it for it in games if job.match(it).has_own_bots):
                raise job.match(it).lost_process(it) from error
            raise

    def _chunks(self, requests: Sequence[Request[Result]]) -> Iterator[Chunk[Result]]:
        chunks = self._crew.play(requests)
        self._underway.add(chunks)
        for chunk in chunks:
            self._watcher.advance(chunk.games, chunk.was_kept)
            yield chunk


def _key(rules: Rules, bots: Sequence[Spec], *terms: object) -> str:
    """Of all that a game's result depends on, so that no edit is ever answered with old games."""
    code = sorted({text for bot in set(bots) for text in own_code(bot)})
    minds = [(it.mindset or it.text, it.seconds) for it in bots]
    return cache.key_for([content_key(rules._bundle), repr((VERSION, minds, code, terms))])
