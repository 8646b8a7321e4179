"""Writes files so that a kill at any moment leaves each one old or new, and whole."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from cardwright.engine.errors import input_error
from cardwright.language.diagnostics import InputError

_WAITS = (0.01, 0.05, 0.2, 0.5)
_ANOTHER_FILE = "name a file in a folder that exists, has room, and may be written to"


def unwritable(path: Path | str, cause: Exception | str, hint: str = _ANOTHER_FILE) -> InputError:
    message = f"cannot write `{path}`: {getattr(cause, 'strerror', None) or cause}"
    return input_error("unwritable-file", message, str(path), hint)


def replaceable(path: str | os.PathLike[str]) -> Path:
    """Its real path. Raises an `OSError` or a `ValueError` if what is there must stay."""
    real = Path(os.path.realpath(path))
    if real.exists():
        if not real.is_file():
            raise ValueError("it is not an ordinary file")
        # A rename would replace even a folder's read-only file.
        real.open("r+b").close()
    return real


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Each is written beside its place, and none is renamed into it until all have been."""
    ready: dict[Path, Path] = {}
    path = Path()
    try:
        for path, content in contents.items():
            real = replaceable(path)
            ready[real] = real.parent / f".{secrets.token_hex(8)}.partial"
            with ready[real].open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, ready[real])
        for path, partial in ready.items():
            rename(partial, path)
    except (OSError, ValueError) as error:
        raise unwritable(path, error) from None
    finally:
        for partial in ready.values():
            if partial.exists():
                partial.unlink()


def rename(partial: Path, path: Path) -> None:
    """Windows refuses while either is open, as a virus scanner or a watcher has it for a moment."""
    for seconds in _WAITS if sys.platform == "win32" else ():
        try:
            partial.replace(path)
            return
        except PermissionError:
            time.sleep(seconds)
    partial.replace(path)
