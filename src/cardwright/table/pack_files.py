"""The files around a game's rules: its pictures and decks, and whether any has been saved."""

import contextlib
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from cardwright.language.diagnostics import Report
from cardwright.language.packs import SHIPPED, Bundle, enclosing_pack, files_below, in_order
from cardwright.language.sources import is_file, read_source

PICTURES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
}
_MOST_AWAITED = 200
Stamp = tuple[tuple[Path, int, int], ...]


class PackFiles:
    def __init__(self) -> None:
        self.decks: dict[str, str] = {}
        #: By the path that the rules give. Only these are ever served.
        self.pictures: dict[str, Path] = {}
        self.stamp = 0
        self._sources: list[Path] = []
        self._sheets: list[Path] = []
        self._packs: list[Path] = []
        #: Where pictures that the rules name would be, if they were there.
        self._awaited: list[Path] = []
        self._decks_folder: Path | None = None

    def follow(self, bundle: Bundle) -> None:
        """Watch these rules' files. A bundle that has faults may lack some that still matter."""
        named = [Path(it.name) for it in bundle.sources]
        paths = [it if is_file(it) or not is_file(SHIPPED / it) else SHIPPED / it for it in named]
        self._sources = list(dict.fromkeys([*paths, *(self._sources if bundle.faults else ())]))
        self._sheets = [Path(it.name) for it in bundle.sheets]
        self._packs = list(dict.fromkeys(filter(None, map(enclosing_pack, self._sources))))
        self._decks_folder = bundle.folder / "decks" if bundle.folder else self._decks_folder

    def look(self) -> Stamp:
        """It changes whenever a rules file, a sheet or a deck is saved, added or removed."""
        found = []
        with contextlib.suppress(OSError):
            added = [it for pack in self._packs for it in files_below(pack, ".ledger")]
            for path in sorted(
                {*self._sources, *self._sheets, *added, *self._deck_files(), *self._awaited}
            ):
                with contextlib.suppress(OSError, ValueError):
                    status = path.stat()
                    found.append((path, status.st_mtime_ns, status.st_size))
        return tuple(found)

    def read(self, art: Iterable[str]) -> None:
        decks = {}
        for path in self._deck_files():
            with Report():
                decks[path.stem] = read_source(path).text
        # The game's own folder comes first, then those of what it uses.
        roots = [enclosing_pack(it) or it.parent for it in reversed(self._sources)]
        roots = list(dict.fromkeys(it.resolve() for it in roots))
        found = {_plain(name): _picture(_plain(name), roots) for name in set(art) if name}
        self.decks, self.pictures = decks, {name: it for name, it in found.items() if it}
        missing = sorted(found.keys() - self.pictures.keys())[:_MOST_AWAITED]
        self._awaited = [root / name for name in missing for root in roots]
        self.stamp += 1

    def picture(self, art: str) -> Path | None:
        return self.pictures.get(_plain(art))

    def art_address(self, art: str) -> str | None:
        return f"art/{quote(_plain(art))}" if _plain(art) in self.pictures else None

    def _deck_files(self) -> list[Path]:
        return in_order(self._decks_folder.glob("*.txt")) if self._decks_folder else []


def _plain(art: str) -> str:
    return art.replace("\\", "/").removeprefix("./")


def _picture(name: str, roots: list[Path]) -> Path | None:
    """A pack from a stranger must not publish files from outside its own folder."""
    for root in roots:
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            path = (root / name).resolve()
            if path.is_relative_to(root) and path.suffix.lower() in PICTURES and path.is_file():
                return path
    return None
