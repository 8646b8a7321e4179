"""Takes the designer's own folders out of a module, whose manifest names files."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path, PureWindowsPath

import msgspec
from msgspec import structs

from cardwright.compiler.core.wasm_format import custom_section
from cardwright.compiler.manifest import SECTION, Manifest, Site
from cardwright.engine.machine import Executable
from cardwright.language.cells import Cell
from cardwright.language.packs import PACK_FILE, SHIPPED, Bundle
from cardwright.language.sources import is_file


def published(
    executable: Executable, bundle: Bundle, art: Mapping[str, str] | None = None
) -> Executable:
    """The same game, in the same bytes however its path was typed. `art` renames pictures."""
    manifest = public_manifest(executable.manifest, bundle, art)
    if manifest == executable.manifest:
        return executable
    old, new = (
        custom_section(SECTION, msgspec.json.encode(it)) for it in (executable.manifest, manifest)
    )
    module = executable.portable()
    if not module.endswith(old):
        # It came from a file, whose manifest may have keys that this version does not know.
        return executable
    module = module.removesuffix(old) + new
    return replace(executable, manifest=manifest, portable=lambda: module)


def public_art(art: str, address: str | None = None) -> str:
    """A path from the game's folder stays, since saved games find their pictures by it."""
    written = PureWindowsPath(art)
    if not written.anchor and not {"..", "~"} & {*written.parts}:
        return art
    return address or written.name


def public_manifest(
    manifest: Manifest, bundle: Bundle, art: Mapping[str, str] | None = None
) -> Manifest:
    named, art = _place_namer(bundle), art or {}

    def moved(site: Site) -> Site:
        return structs.replace(site, file=named(site.file))

    return structs.replace(
        manifest,
        sites=list(map(moved, manifest.sites)),
        deck_rules=[structs.replace(it, site=moved(it.site)) for it in manifest.deck_rules],
        invariants=[structs.replace(it, site=moved(it.site)) for it in manifest.invariants],
        cards=[
            structs.replace(it, art=art.get(it.art) or public_art(it.art)) if it.art else it
            for it in manifest.cards
        ],
    )


def _place_namer(bundle: Bundle) -> Callable[[str], str]:
    """It goes by the names alone: the files may have gone since they were read."""
    typed = {it.name for it in (*bundle.sources, *bundle.strategies)}
    typed |= {it.name for it in bundle.sheets}
    packs = {_tidied(it).parent for it in typed if Path(it).name == PACK_FILE}

    @cache
    def file_name(name: str) -> str:
        """From its pack's own folder on. A file that is in no pack has only its name."""
        file = _tidied(name)
        if name not in typed or (not file.anchor and ".." not in name and is_file(SHIPPED / file)):
            return name
        for pack in file.parents:
            if pack in packs and ".." not in (inner := file.relative_to(pack)).parts:
                is_own = bundle.folder is not None and pack == _tidied(bundle.folder)
                return Path(bundle.name if is_own else pack.resolve().name, inner).as_posix()
        return file.name

    @cache
    def place_name(place: str) -> str:
        cell = Cell.at(place)
        return str(replace(cell, sheet=file_name(cell.sheet))) if cell else file_name(place)

    return place_name


def _tidied(path: str | Path) -> Path:
    return Path(os.path.normpath(path))
