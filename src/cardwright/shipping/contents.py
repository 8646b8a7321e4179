"""What both exports are made from, and how they reach their folder."""

import contextlib
import hashlib
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import msgspec

from cardwright.engine.decks import Deck
from cardwright.engine.errors import input_error
from cardwright.engine.publishing import public_art, published
from cardwright.engine.rules import Rules
from cardwright.importers.folder import Writer, Written, write_folder
from cardwright.language.diagnostics import InputError
from cardwright.language.packs import bundle_of, in_order
from cardwright.language.sources import Source
from cardwright.table.editions import Edition
from cardwright.table.hub import playable
from cardwright.table.messages import Json
from cardwright.table.pack_files import PackFiles

HERE = Path(__file__).parent
Files = dict[str, bytes]
_KINDS = ("web", "module")


class Contents:
    def __init__(self, game: str) -> None:
        """Raises an `InputError` if the rules are at fault."""
        self.bundle, files = bundle_of(game), PackFiles()
        rules = playable(self.bundle)
        written = sorted({it.art for it in rules._manifest.cards if it.art})
        files.follow(self.bundle)
        files.read(written)
        #: What the export does without, for the command to tell.
        self.notes: list[str] = []
        self.pictures: Files = {}
        found = {it: self._add_picture(it, files.picture(it)) for it in written}
        names = {it: public_art(it, address) for it, address in found.items()}
        #: By the path that the manifest gives.
        self.addresses = {names[it]: address for it, address in found.items() if address}
        public = Rules(self.bundle, "wasm", published(rules._executable, self.bundle, names))
        self.edition = Edition(public, files, has_text=True)
        self.rules, self.manifest = self.edition.rules, self.edition.manifest
        self.decks: dict[str, Deck] = {}
        for name, text in files.decks.items() if self.edition.takes_decks else ():
            try:
                self.decks[name] = self.rules.read_deck(Source("deck", text).lines())
            except InputError as error:
                self.notes.append(f"left out the deck `{name}`: {error.diagnostics[0].message}")

    def _add_picture(self, art: str, path: Path | None) -> str | None:
        """It is named by its content, which suits any server, and lets devices keep it."""
        try:
            content = path.read_bytes() if path else None
        except OSError:
            content = None
        if path is None or content is None:
            self.notes.append(f"found no picture `{art}` to read in the game's folder")
            return None
        address = f"art/{digest(content)[:16]}{path.suffix.lower()}"
        self.pictures[address] = content
        return address

    @cached_property
    def catalogue(self) -> Json:
        """The protocol's, untuned, with this export's pictures and decks."""
        catalogue: Json = msgspec.json.decode(self.edition.catalogue({}))
        for card in sorted(self.manifest.cards, key=lambda it: it.declared):
            catalogue["cards"][card.name]["art"] = self.addresses.get(card.art)
        catalogue["decks"] = [it for it in catalogue["decks"] if it["name"] in self.decks]
        return catalogue


def digest(content: bytes) -> str:
    """Git may change a text's line endings on its own, and that is no edit."""
    is_text = b"\0" not in content
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if is_text else content).hexdigest()


def copied(folder: Path, prefix: str) -> Files:
    """One of Cardwright's own folders."""
    paths = in_order(it for it in folder.rglob("*") if it.is_file())
    return {f"{prefix}/{it.relative_to(folder).as_posix()}": it.read_bytes() for it in paths}


def deliver(folder: Path, kind: str, files: Mapping[str, bytes], force: bool) -> Written:
    for other in _KINDS:
        # They have pictures in common, which either would remove from under the other.
        if other != kind and os.path.lexists(folder / _manifest_file(other)):
            message = f"this folder holds a --{other} export"
            raise input_error("unwritable-file", message, str(folder), "export into another folder")
    written = write_folder(folder, files, force, Writer("export", _manifest_file(kind), digest))
    emptied = {parent for name in written.removed for parent in Path(name).parents[:-1]}
    for parent in sorted(emptied, reverse=True):
        with contextlib.suppress(OSError):
            (folder / parent).rmdir()
    return written


def _manifest_file(kind: str) -> str:
    return f".export-{kind}.json"
