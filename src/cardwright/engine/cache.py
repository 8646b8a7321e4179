"""The compile cache. It is only ever a shortcut: whatever is wrong with it, the game is rebuilt."""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

Product = TypeVar("Product")

FORMAT = b"cardwright cache 1\n"
#: Every edit of a card leaves an entry behind, so the least recently used are dropped.
MOST_BYTES = 500_000_000


def folder() -> Path:
    chosen = os.environ.get("CARDWRIGHT_CACHE_DIR")
    return Path(chosen) if chosen else platformdirs.user_cache_path("cardwright")


def key_for(parts: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        encoded = part.encode(errors="surrogatepass")
        digest.update(len(encoded).to_bytes(8, "little") + encoded)
    return digest.hexdigest()[:40]


def _seal(key: str, content: bytes) -> bytes:
    """wasmtime runs cached native code unchecked, so a flipped bit must never reach it."""
    return FORMAT + hashlib.sha256(key.encode() + content).digest()


def read(key: str) -> bytes | None:
    path = folder() / f"{key}.entry"
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    content = stored[len(FORMAT) + 32 :]
    if not stored.startswith(_seal(key, content)):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return content


def write(key: str, content: bytes) -> None:
    """A rename is atomic, so another process sees the whole entry or none."""
    with contextlib.suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(suffix=".partial", dir=folder())
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(_seal(key, content) + content)
            Path(name).replace(folder() / f"{key}.entry")
        finally:
            Path(name).unlink(missing_ok=True)
        _prune()


def kept(parts: Iterable[str], kind: type[Product], build: Callable[[], Product]) -> Product:
    """What `build` gives, unless it has been run before for the same `parts`."""
    key = key_for(parts)
    if stored := read(key):
        return msgspec.msgpack.decode(stored, type=kind)
    product = build()
    write(key, msgspec.msgpack.encode(product))
    return product


def _prune() -> None:
    ours = [*folder().glob("*.entry"), *folder().glob("*.partial")]
    newest_first = sorted(((it.stat(), it) for it in ours), key=lambda pair: -pair[0].st_mtime)
    total = 0
    for status, path in newest_first:
        total += status.st_size
        if total > MOST_BYTES:
            # Windows will not delete one that another process is reading.
            with contextlib.suppress(OSError):
                path.unlink()
