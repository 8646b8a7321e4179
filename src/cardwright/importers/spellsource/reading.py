"""Finds the cards' files, and reads their JSON."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from cardwright.engine.errors import input_error
from cardwright.importers.outcome import Place, Untranslatable
from cardwright.importers.spellsource.nodes import Node
from cardwright.language.packs import in_order
from cardwright.language.sources import decode

#: Over a hundred times the largest card there is.
_MOST_BYTES = 1_000_000
_MOST_FILES = 50_000


def card_files(folders: Sequence[str]) -> list[Path]:
    """Each file once, though the folders may overlap. A file stands for itself."""
    found: dict[str, Path] = {}
    for folder in folders:
        if not folder.strip() or not Path(folder).exists():
            hint = "name a folder of Spellsource's .json cards"
            raise input_error("missing-file", f"there is no folder `{folder}`", folder, hint)
        files = in_order(_walk(folder)) if Path(folder).is_dir() else [Path(folder)]
        if not files:
            hint = "name the folder that holds the cards, or one above it"
            raise input_error("empty", f"`{folder}` has no .json files", folder, hint)
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _walk(folder: str) -> Iterator[Path]:
    count = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [it for it in folders if not it.startswith((".", "__MACOSX"))]
        for name in names:
            if name.lower().endswith(".json") and not name.startswith("."):
                count += 1
                if count > _MOST_FILES:
                    message = f"`{folder}` has more than {_MOST_FILES:,} .json files"
                    raise input_error("limit", message, folder, "name a folder further down")
                yield Path(parent, name)


def read_card(path: Path) -> Node:
    file = str(path)
    try:
        if not path.is_file():
            raise Untranslatable("an unreadable file", "it is not an ordinary file", Place(file))
        if path.stat().st_size > _MOST_BYTES:
            raise Untranslatable(
                "an unreadable file", f"it is over {_MOST_BYTES:,} bytes", Place(file)
            )
        fields = json.loads(decode(path.read_bytes()), strict=False)
    except OSError as error:
        raise Untranslatable("an unreadable file", error.strerror or "", Place(file)) from None
    except json.JSONDecodeError as error:
        detail = f"{error.msg}, at column {error.colno}"
        raise Untranslatable("malformed JSON", detail, Place(file, error.lineno)) from None
    except (RecursionError, ValueError):
        raise Untranslatable(
            "malformed JSON", "it is nested too deeply, or has a huge number", Place(file)
        ) from None
    if not isinstance(fields, dict):
        raise Untranslatable("malformed JSON", "a card is an object, in braces", Place(file))
    return Node(fields, file)
