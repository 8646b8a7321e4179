"""Keeps finished chunks on disk, so that an interrupted run can go on. See docs/lab.md."""

import sqlite3
import time
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from cardwright.compiler.products import toolchain_digest
from cardwright.engine import cache
from cardwright.engine.errors import LimitError, input_error
from cardwright.engine.writing import unwritable
from cardwright.language.diagnostics import InputError, Span

VERSION = 1
#: "CWck", which tells these files from other programs' databases.
_APPLICATION = 0x4357636B
_ENDING = ".checkpoint"
#: A run that is shorter than this writes nothing, and a kill loses no more.
_SECONDS_UNSAVED = 1.0
#: Then the cache's checkpoint of a run that was never resumed is dropped.
_DAYS_KEPT = 30


class Checkpoints:
    """A folder with a file for each job. With none named, they are kept only until the end."""

    def __init__(self, folder: Path | None, warn: Callable[[str], object]) -> None:
        self.folder = folder or cache.folder() / "runs"
        self._is_named, self._warn = folder is not None, warn
        self._shelves: dict[str, FileShelf] = {}
        self._saved_at = time.monotonic()
        self._is_broken = False
        if self._is_named:
            with self.guarded(self.folder):
                self.folder.mkdir(parents=True, exist_ok=True)
                self._tell_of_outdated()

    def _tell_of_outdated(self) -> None:
        kept = self.folder.glob(f"*{_ENDING}")
        if outdated := sum(not it.name.endswith(_own_ending()) for it in kept):
            self._warn(
                f"`{self.folder}` has checkpoints from another version of Cardwright ({outdated}); "
                "they are left as they are, and their games are played again"
            )

    def shelf(self, key: str, result_type: type) -> "FileShelf":
        if key not in self._shelves:
            self._shelves[key] = FileShelf(self, self.folder / (key + _own_ending()), result_type)
        return self._shelves[key]

    @property
    def games_kept(self) -> int:
        return sum(it.games_kept for it in self._shelves.values())

    def save_if_due(self) -> None:
        if time.monotonic() - self._saved_at > _SECONDS_UNSAVED:
            self.save()

    def save(self) -> None:
        for shelf in self._shelves.values():
            unsaved, shelf.unsaved = shelf.unsaved, []
            if unsaved and not self._is_broken:
                with self.guarded(shelf.path):
                    shelf.write(unsaved)
        self._saved_at = time.monotonic()

    def finish(self) -> None:
        if self._is_named:
            self.save()
            return
        with suppress(OSError):
            for shelf in self._shelves.values():
                shelf.path.unlink(missing_ok=True)
            for path in self.folder.glob(f"*{_ENDING}"):
                if time.time() - path.stat().st_mtime > _DAYS_KEPT * 86_400:
                    path.unlink()

    @contextmanager
    def guarded(self, path: Path) -> Iterator[None]:
        """Trouble with a folder that the user did not ask for is no reason to stop their run."""
        try:
            yield
        except (OSError, ValueError, sqlite3.Error) as cause:
            error = _explained(path, cause)
            was_broken, self._is_broken = self._is_broken, True
            if self._is_named:
                raise error from None
            if not was_broken:
                self._warn(f"{error.diagnostics[0].message}; going on without saving the games")


def _own_ending() -> str:
    return f"-{toolchain_digest()[:8]}{_ENDING}"


def _explained(path: Path, error: Exception) -> InputError:
    cause = getattr(error, "strerror", None) or error
    name = getattr(error, "sqlite_errorname", "")
    if isinstance(error, _OtherFormat) or name in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
        hint = "delete that file to play its games again, or name another folder"
        code = "newer-version" if isinstance(error, _NewerFormat) else "bad-checkpoint"
        return input_error(code, f"cannot read `{path}`: {cause}", str(path), hint)
    hint = "check that the disk has room, and run the same command: what was saved is kept"
    return unwritable(path, error, hint)


class _OtherFormat(ValueError):
    pass


class _NewerFormat(_OtherFormat):
    pass


class FileShelf:
    def __init__(self, owner: Checkpoints, path: Path, result_type: type) -> None:
        self.path, self._owner = path, owner
        self._decoder: Any = msgspec.msgpack.Decoder(result_type, dec_hook=_decoded)
        self.unsaved: list[tuple[int, int, Any]] = []
        #: The size of each chunk in the file, by its first game.
        self._sizes: dict[int, int] = {}
        with owner.guarded(path):
            if path.is_file():
                with self._opened() as database:
                    self._sizes = dict(database.execute("SELECT first, games FROM chunks"))
        self._firsts = sorted(self._sizes)

    @property
    def games_kept(self) -> int:
        return sum(self._sizes.values())

    def take(self, first: int, stop: int) -> tuple[int, Any] | None:
        if first not in self._sizes or first + self._sizes[first] > stop:
            return None
        with self._owner.guarded(self.path), self._opened() as database:
            query = "SELECT games, result FROM chunks WHERE first = ? AND first + games <= ?"
            for games, packed in database.execute(query, (first, stop)):
                # A damaged chunk fails its checksum, and is played again.
                with suppress(zlib.error, msgspec.DecodeError):
                    return games, self._decoder.decode(zlib.decompress(packed))
        return None

    def next_after(self, first: int, stop: int) -> int:
        return min([stop, *self._firsts[bisect_right(self._firsts, first) :][:1]])

    def put(self, first: int, games: int, result: Any) -> None:
        self.unsaved.append((first, games, result))
        self._owner.save_if_due()

    def write(self, chunks: list[tuple[int, int, Any]]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        rows = [
            (first, games, zlib.compress(msgspec.msgpack.encode(result, enc_hook=_encoded), 1))
            for first, games, result in chunks
        ]
        with self._opened() as database:
            database.execute("BEGIN IMMEDIATE")
            database.executemany("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?)", rows)
            database.execute("COMMIT")
        self._sizes.update((first, games) for first, games, _ in chunks)
        self._firsts = sorted(self._sizes)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            (application,) = database.execute("PRAGMA application_id").fetchone()
            if (application, version) == (0, 0):
                database.executescript(
                    f"""BEGIN IMMEDIATE;
                    CREATE TABLE IF NOT EXISTS chunks (
                        first INTEGER PRIMARY KEY, games INTEGER NOT NULL, result BLOB NOT NULL);
                    PRAGMA application_id = {_APPLICATION};
                    PRAGMA user_version = {VERSION};
                    COMMIT;"""
                )
            elif application != _APPLICATION:
                raise _OtherFormat("it is not a checkpoint")
            elif version > VERSION:
                raise _NewerFormat(f"its format is version {version}, from a newer Cardwright")
            yield database


def _encoded(error: LimitError) -> object:
    return error.message, error.hint, error.lines


def _decoded(_wanted: type, stored: Any) -> LimitError:
    return LimitError(*msgspec.convert(stored, tuple[str, str, list[Span]]))
