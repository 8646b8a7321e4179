"""Plays chunks on a Dask cluster. Its workers need Cardwright, and none of the user's files."""

import io
import logging
import pickle
import secrets
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import distributed
from distributed import Client, KilledWorker, WorkerPlugin, get_worker

from cardwright.bots.chunks import Crew, Result, Work, timed
from cardwright.bots.own_code import own_modules
from cardwright.bots.specs import Spec
from cardwright.compiler.products import toolchain_digest
from cardwright.engine.errors import input_error
from cardwright.language.diagnostics import InputError

CONNECT_SECONDS = 10
#: How long a cluster may have no workers. They may be starting, or being replaced.
WORKERLESS_SECONDS = 60
_LOOK_SECONDS = 2
#: Jobs that the workers hold at one time, besides those with chunks under way.
_JOBS_HELD = 4
_KEPT = "finished games are kept, so the same command goes on from them"


class _Parcel(WorkerPlugin):
    """A job, which Dask hands once to each worker: even to one that joins later."""

    def __init__(self, pickled: bytes, release: str) -> None:
        self.pickled, self.release = pickled, release
        self.work: Work[object] | None = None


@cache
def _release() -> str:
    with suppress(PackageNotFoundError):
        return f"{version('cardwright')} {toolchain_digest()[:8]}"
    return toolchain_digest()[:8]


def _play_there(name: str, first: int, games: int) -> tuple[object, float]:
    worker = get_worker()
    parcel: Any = worker.plugins[name]
    if parcel.release != _release():
        message = f"this worker has Cardwright {_release()}, and you have {parcel.release}"
        raise input_error("cluster", message, worker.address, "install the same one on all")
    parcel.work = parcel.work or pickle.loads(parcel.pickled)
    return timed(parcel.work, first, games)


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """A user's bot goes as its code, with whatever it imports from beside it."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Spec) and not value.mindset:
            for module in own_modules(value):
                cloudpickle.register_pickle_by_value(module)
            return Spec, (value.text, None, None, value.with_maker().maker)
        return super().reducer_override(value)


class Cluster(Crew):
    #: Each chunk costs a few messages.
    chunk_seconds = 0.5

    def __init__(self, address: str, warn: Callable[[str], object]) -> None:
        super().__init__(1)
        self._address, self._warn = address, warn
        #: By the identity of its work, which is held so that no other can come by that.
        self._parcels: dict[int, tuple[Work[object], str, list[Any]]] = {}
        self._threads_there, self._looked_at = 0, -float("inf")
        if not address.strip():
            raise self._unreachable("the address is empty")
        # Dask logs a lost connection with a traceback, besides raising it.
        self._log = logging.getLogger("distributed")
        self._log_level = self._log.level
        self._log.setLevel(logging.CRITICAL + 1)
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, RuntimeError, AssertionError, TypeError) as error:
            self._log.setLevel(self._log_level)
            is_silent = isinstance(error, OSError)
            cause = f"no answer in {CONNECT_SECONDS} s" if is_silent else str(error)
            raise self._unreachable(cause) from None

    def close(self) -> None:
        with suppress(InputError), self._explained():
            for _, name, _ in self._parcels.values() if self._client.status == "running" else ():
                self._client.unregister_worker_plugin(name)
        with suppress(InputError), self._explained():
            self._client.close(timeout=CONNECT_SECONDS)
        self._log.setLevel(self._log_level)

    def _unreachable(self, cause: str) -> InputError:
        hint = "give the address that `dask scheduler` prints, such as `tcp://127.0.0.1:8786`"
        message = f"cannot reach a Dask scheduler at `{self._address}`: {cause}"
        return input_error("cluster", message, "--cluster", hint)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker:
            message = "the same games ended one worker after another"
            hint = f"see the workers' logs; {_KEPT}"
            raise input_error("cluster", message, self._address, hint) from None
        except ImportError as error:
            message = f"the cluster lacks a package: {error}"
            hint = 'run `pip install "cardwright[cluster]"` there, and install what your bot needs'
            raise input_error("cluster", message, self._address, hint) from None
        except Exception as error:
            is_lost = isinstance(error, OSError | CancelledError | distributed.CancelledError)
            if not is_lost and self._client.status == "running" and self._client.scheduler:
                raise
            message = "lost the connection to the Dask scheduler"
            raise input_error("cluster", message, self._address, _KEPT) from None

    def _look(self) -> None:
        """Count the workers' threads, and wait for some if there are none."""
        started, has_said = time.monotonic(), False
        while True:
            with self._explained():
                self._threads_there = sum(self._client.nthreads().values())
            self._looked_at = time.monotonic()
            if self._threads_there:
                return
            if self._looked_at - started > WORKERLESS_SECONDS:
                message = f"the cluster has had no workers for {WORKERLESS_SECONDS} s"
                hint = f"start some with `dask worker {self._address}`; {_KEPT}"
                raise input_error("cluster", message, self._address, hint)
            if not has_said:
                self._warn(f"waiting for workers to join {self._address}")
                has_said = True
            time.sleep(0.5)

    def _workers(self, work: Work[object], games_left: int) -> int:
        if time.monotonic() - self._looked_at > _LOOK_SECONDS:
            self._look()
        # With one, the next chunk would not be sent until the last had come back.
        return max(2, self._threads_there)

    def _submit(
        self, work: Work[Result], first: int, games: int, workers: int
    ) -> Future[tuple[Result, float]]:
        with self._explained():
            _, name, futures = self._parcels.get(id(work)) or self._sent(work)
            # Earlier chunks go first, since results are taken in order.
            future: Future[tuple[Result, float]] = self._client.submit(
                _play_there, name, first, games, pure=False, fifo_timeout="0ms"
            )
        futures[:] = [*(it for it in futures if not it.done()), future]
        return future

    def _sent(self, work: Work[object]) -> tuple[Work[object], str, list[Any]]:
        for key, (_, name, futures) in list(self._parcels.items())[:-_JOBS_HELD]:
            if all(it.done() for it in futures):
                self._client.unregister_worker_plugin(name)
                del self._parcels[key]
        packed, name = io.BytesIO(), f"cardwright-{secrets.token_hex(8)}"
        try:
            _Packer(packed).dump(work)
        except (pickle.PicklingError, TypeError) as error:
            hint = "open files and connections inside its methods, or install it on the workers"
            message = f"your bot cannot be sent to the workers: {error}"
            raise input_error("bad-bot", message, "--bot", hint) from None
        self._client.register_plugin(_Parcel(packed.getvalue(), _release()), name)
        self._parcels[id(work)] = (work, name, [])
        return self._parcels[id(work)]

    def _wait(self, future: Future[tuple[Result, float]]) -> tuple[Result, float]:
        while True:
            with self._explained(), suppress(TimeoutError):
                return future.result(_LOOK_SECONDS)
            self._look()

    def _abandon(self, future: Future[tuple[Result, float]]) -> tuple[Result, float] | None:
        with suppress(Exception):
            try:
                return future.result(_LOOK_SECONDS) if self._is_up and future.done() else None
            finally:
                if self._is_up:
                    future.cancel()
        return None

    @property
    def _is_up(self) -> bool:
        return bool(self._client.status == "running")
