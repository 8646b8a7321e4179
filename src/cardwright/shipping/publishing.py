"""Takes the designer's own folders out of a module, whose manifest names files."""

from dataclasses import replace
from functools import cache
from pathlib import Path, PureWindowsPath

import msgspec
from msgspec import structs

from cardwright.compiler.core.wasm_format import custom_section
from cardwright.compiler.manifest import SECTION, Site
from cardwright.engine.rules import Rules
from cardwright.language.cells import Cell
from cardwright.language.packs import enclosing_pack
from cardwright.language.sources import is_file
from cardwright.records.guarded import section_named


def published(rules: Rules, art: dict[str, str]) -> Rules:
    """The same game, in the same bytes however its path was typed. `art` renames pictures."""
    manifest, module, named = rules._manifest, rules._executable.portable(), cache(_public_place)

    def moved(site: Site) -> Site:
        return structs.replace(site, file=named(site.file))

    manifest = structs.replace(
        manifest,
        sites=list(map(moved, manifest.sites)),
        deck_rules=[structs.replace(it, site=moved(it.site)) for it in manifest.deck_rules],
        cards=[structs.replace(it, art=art.get(it.art, it.art)) for it in manifest.cards],
    )
    old = custom_section(SECTION, section_named(module, SECTION.encode()))
    assert module.endswith(old)
    module = module.removesuffix(old) + custom_section(SECTION, msgspec.json.encode(manifest))
    executable = replace(rules._executable, manifest=manifest, portable=lambda: module)
    return Rules(rules._bundle, rules._executor, executable)


def public_art(art: str, address: str | None) -> str:
    """A path from the game's folder stays, since saved games find their pictures by it."""
    written = PureWindowsPath(art)
    if not written.anchor and not {"..", "~"} & {*written.parts}:
        return art
    return address or written.name


def _public_place(place: str) -> str:
    cell = Cell.at(place)
    file = cell.sheet if cell else place
    # A shipped file's name is no path of this machine.
    name = _public_name(Path(file)) if is_file(Path(file)) else file
    return str(replace(cell, sheet=name)) if cell else name


def _public_name(file: Path) -> str:
    """From its pack's own folder on. A file that is in no pack has only its name."""
    real, pack = file.resolve(), enclosing_pack(file)
    return real.relative_to(pack.resolve().parent).as_posix() if pack else file.name
