"""The files that a run is to write are checked before its first game, not after its last."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl

from cardwright.engine.errors import input_error
from cardwright.engine.writing import replaceable, unwritable
from cardwright.lab.jobs import Job


@contextmanager
def writing(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise unwritable(name, error) from None
    except pl.exceptions.ComputeError as error:
        # Polars blames the format for a write that falls short.
        raise unwritable(name, f"the disk may be full ({error})") from None


def check_output(path: str | os.PathLike[str], job: Job, also_read: Iterable[str] = ()) -> None:
    """It must be writable, and none of the files that the games are made from."""
    name = os.fspath(path)
    with writing(name):
        real = replaceable(path)
        tempfile.TemporaryFile(dir=real.parent).close()
        # `gone/../out` has a real path, though nothing can be made beside it.
        Path(path).parent.stat()
    if any(_is_same(real, it) for it in (*_inputs(job), *also_read)):
        message = f"`{name}` is one of this run's own inputs, and would be lost"
        raise input_error("unwritable-file", message, name, "name another file")


def _inputs(job: Job) -> Iterator[str]:
    """Not all of these name files."""
    bundle = job.rules._bundle
    yield from (it.name for it in bundle.sources)
    yield from (it.name for it in bundle.sheets)
    for entrant in job.entrants:
        yield from (entrant.bot.text, entrant.bot.text.rpartition(":")[0])
        if entrant.deck:
            yield entrant.deck.name


def _is_same(path: Path, other: str) -> bool:
    with suppress(OSError, ValueError):
        return path.samefile(other)
    return False
