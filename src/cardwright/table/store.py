"""The data folder's database. A write has reached the disk when its call returns."""

import contextlib
import sqlite3
import threading
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from cardwright.engine.errors import input_error, too_new
from cardwright.table.plans import Move, Plan, new_token

VERSION = 1
FILE = "table.sqlite"
#: "CWtb", which tells this database from another program's.
_APPLICATION = 0x43577462
_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE tunings (pack TEXT PRIMARY KEY, settings TEXT NOT NULL);
CREATE TABLE modules (key TEXT PRIMARY KEY, zlib BLOB NOT NULL);
CREATE TABLE games (
    id TEXT PRIMARY KEY, pack TEXT NOT NULL, edition TEXT NOT NULL REFERENCES modules,
    over INTEGER NOT NULL, at INTEGER NOT NULL, turn INTEGER NOT NULL, plan TEXT NOT NULL);
CREATE TABLE moves (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE, number INTEGER NOT NULL,
    move TEXT NOT NULL, PRIMARY KEY (game, number)) WITHOUT ROWID;
CREATE TABLE tokens (token TEXT PRIMARY KEY, game TEXT NOT NULL REFERENCES games ON DELETE CASCADE);
CREATE INDEX tokens_by_game ON tokens (game);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""
_DROP_UNUSED_MODULES = "DELETE FROM modules WHERE key NOT IN (SELECT edition FROM games)"

Statement = tuple[str, Sequence[Any]]


@dataclass(eq=False)
class _Write:
    statements: list[Statement]
    done: bool = False
    error: sqlite3.Error | None = None


def _text(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Store:
    """Any thread may use it. `pack` is the game being served, which has its own list and tuning."""

    def __init__(self, folder: Path, pack: str) -> None:
        self._pack = pack
        self._lock = threading.Lock()
        self._waiting: list[_Write] = []
        self._connection = _opened(folder)
        self._write([("INSERT OR IGNORE INTO facts VALUES ('host', ?)", [new_token()])])
        self.host_token: str = self._rows("SELECT value FROM facts WHERE name = 'host'")[0][0]

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def tuning(self) -> dict[str, int | str]:
        rows = self._rows("SELECT settings FROM tunings WHERE pack = ?", self._pack)
        return msgspec.json.decode(rows[0][0], type=dict[str, int | str]) if rows else {}

    def keep_tuning(self, settings: dict[str, int | str]) -> None:
        self._write([("REPLACE INTO tunings VALUES (?, ?)", [self._pack, _text(settings)])])

    def module(self, key: str) -> bytes:
        return zlib.decompress(self._rows("SELECT zlib FROM modules WHERE key = ?", key)[0][0])

    def game_with(self, token: str) -> str | None:
        rows = self._rows("SELECT game FROM tokens WHERE token = ?", token)
        return rows[0][0] if rows else None

    def unfinished(self) -> int:
        return int(self._rows("SELECT count(*) FROM games WHERE NOT over")[0][0])

    def newest(self, most: int) -> list[tuple[Plan, int]]:
        """Each with its turn."""
        query = "SELECT plan, turn FROM games WHERE pack = ? ORDER BY rowid DESC LIMIT ?"
        rows = self._rows(query, self._pack, most)
        return [(msgspec.json.decode(plan, type=Plan), turn) for plan, turn in rows]

    def game(self, game: str) -> tuple[Plan, int, list[Move]] | None:
        rows = self._rows("SELECT plan, at FROM games WHERE id = ?", game)
        if not rows:
            return None
        moves = self._rows("SELECT move FROM moves WHERE game = ? ORDER BY number", game)
        plan = msgspec.json.decode(rows[0][0], type=Plan)
        return plan, rows[0][1], [msgspec.json.decode(it, type=Move) for (it,) in moves]

    def keep(
        self,
        game: str,
        at: int,
        turn: int,
        *,
        plan: Plan | None = None,
        zipped_module: bytes | None = None,
        first: int | None = None,
        moves: Sequence[Move] = (),
    ) -> None:
        """In one step: the plan and module, if they changed, and the moves from `first` on."""
        statements: list[Statement] = []
        if plan and zipped_module:
            adding = "INSERT OR IGNORE INTO modules VALUES (?, ?)"
            statements.append((adding, [plan.edition, zipped_module]))
        if plan:
            upsert = (
                "INSERT INTO games VALUES (?, ?, ?, ?, 0, 0, ?) ON CONFLICT (id) DO UPDATE "
                "SET edition = excluded.edition, over = excluded.over, plan = excluded.plan"
            )
            row = [game, self._pack, plan.edition, bool(plan.result), _text(plan)]
            statements.append((upsert, row))
            adding = "INSERT OR IGNORE INTO tokens VALUES (?, ?)"
            statements += [(adding, [token, game]) for token in plan.tokens()]
        if zipped_module and first is not None:
            statements.append((_DROP_UNUSED_MODULES, []))
        statements.append(("UPDATE games SET at = ?, turn = ? WHERE id = ?", [at, turn, game]))
        if first is not None:
            statements.append(("DELETE FROM moves WHERE game = ? AND number >= ?", [game, first]))
        for number, move in enumerate(moves, first or 0):
            statements.append(("INSERT INTO moves VALUES (?, ?, ?)", [game, number, _text(move)]))
        self._write(statements)

    def delete(self, game: str) -> None:
        self._write([("DELETE FROM games WHERE id = ?", [game]), (_DROP_UNUSED_MODULES, [])])

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()

    def _write(self, statements: list[Statement]) -> None:
        """Writes that pile up behind a slow disk share the next commit."""
        write = _Write(statements)
        self._waiting.append(write)
        with self._lock:
            if not write.done:
                batch = [self._waiting.pop(0) for _ in range(len(self._waiting))]
                if self._commit(batch) and len(batch) > 1:
                    for alone in batch:
                        self._commit([alone])
        if write.error:
            raise write.error

    def _commit(self, batch: list[_Write]) -> sqlite3.Error | None:
        failure = None
        try:
            self._connection.execute("BEGIN")
            for write in batch:
                for statement in write.statements:
                    self._connection.execute(*statement)
            self._connection.execute("COMMIT")
        except sqlite3.Error as error:
            failure = error
            with contextlib.suppress(sqlite3.Error):
                self._connection.rollback()
        for write in batch:
            write.done, write.error = True, failure
        return failure


def _opened(folder: Path) -> sqlite3.Connection:
    path, elsewhere = folder / FILE, "name another folder with `--data`"
    with contextlib.ExitStack() as on_failure:
        try:
            # It holds tokens and seeds.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
            connection = sqlite3.connect(
                path, timeout=1, isolation_level=None, check_same_thread=False
            )
            on_failure.callback(connection.close)
            # The lock keeps a second server out, and ends with the process however that ends.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            is_new = _is_new(connection, path)
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
                connection.execute(f"PRAGMA {pragma}")
            if is_new:
                connection.executescript(_SCHEMA)
        except OSError as error:
            message = f"cannot keep games in `{folder}`: {error.strerror}"
            raise input_error("unwritable-file", message, str(folder), elsewhere) from None
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                message = "another `cardwright serve` is using this folder"
                raise input_error(
                    "in-use", message, str(folder), f"stop it, or {elsewhere}"
                ) from None
            message = f"this database cannot be used: {error}"
            raise input_error("bad-database", message, str(path), elsewhere) from None
        on_failure.pop_all()
    return connection


def _is_new(connection: sqlite3.Connection, path: Path) -> bool:
    """One that is not ours to read is refused before anything is written to it."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION:
        message = "this database is not Cardwright's"
        raise input_error("bad-database", message, str(path), "name another folder with `--data`")
    if version > VERSION:
        raise too_new(str(path), "format", version, VERSION, "this database")
    return not tables
