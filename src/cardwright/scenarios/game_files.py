"""Where on the disk a game's files are. A bundle only says what messages call them."""

import os
from dataclasses import dataclass
from pathlib import Path

from cardwright.language.diagnostics import Span
from cardwright.language.packs import Bundle, enclosing_pack, gather, sheets_named_in
from cardwright.language.sources import Source, read_source


@dataclass(frozen=True)
class GameFile:
    #: With links followed.
    path: Path
    #: That of the rules file, or of the one that names the sheet.
    pack: Path | None


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def game_files(root: Path) -> tuple[Bundle, dict[str, GameFile]]:
    """Rules and sheets by their names, with those that cannot be read."""
    files: dict[str, GameFile] = {}

    def read(path: Path, asked_at: Span | None, name: str | None) -> Source:
        pack = enclosing_pack(path)
        pack = pack and real(pack)
        files[name or str(path)] = GameFile(real(path), pack)
        source = read_source(path, asked_at, name)
        for sheet, place, _ in sheets_named_in(source, path.parent):
            files[sheet] = GameFile(real(place), pack)
        return source

    return gather(root, read), files
