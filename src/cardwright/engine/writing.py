"""Writes files so that a kill at any moment leaves each one old or new, and whole."""

import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path

from cardwright.engine.errors import input_error


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Each is written beside its place, and none is renamed into it until all have been."""
    ready: dict[Path, Path] = {}
    path = Path()
    try:
        for path, content in contents.items():
            real = Path(os.path.realpath(path))
            if real.exists():
                if not real.is_file():
                    raise ValueError("it is not an ordinary file")
                # A rename would replace even a folder's read-only file.
                real.open("r+b").close()
            ready[real] = real.parent / f".{secrets.token_hex(8)}.partial"
            with ready[real].open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, ready[real])
        for path, partial in ready.items():
            partial.replace(path)
    except (OSError, ValueError) as error:
        message = f"cannot write `{path}`: {getattr(error, 'strerror', None) or error}"
        hint = "name a file in a folder that exists, has room, and may be written to"
        raise input_error("unwritable-file", message, str(path), hint) from None
    finally:
        for partial in ready.values():
            if partial.exists():
                partial.unlink()
