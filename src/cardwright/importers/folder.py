"""Writes an import's folder, and never overwrites or deletes what a user has changed there.

The manifest holds a digest of each file as it was written. A file that still has it is the
importer's; any other is the user's.
"""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import msgspec

from cardwright.engine.errors import input_error
from cardwright.engine.writing import write_all
from cardwright.language.diagnostics import Diagnostic, InputError, Span
from cardwright.language.sources import decode

MANIFEST_FILE = ".import.json"
_VERSION = 1


class _Manifest(msgspec.Struct):
    version: int
    #: More than one digest while a file is being replaced, so that a kill leaves no false edit.
    files: dict[str, list[str]] = {}


@dataclass(frozen=True, slots=True)
class Written:
    changed: list[str]
    removed: list[str]
    #: Edited files that were left alone, since the import had nothing new for them.
    kept: list[str]


def write_folder(folder: Path, files: Mapping[str, str], force: bool = False) -> Written:
    """With an edit in the way, nothing at all is written, unless `force` says so."""
    try:
        return _write(folder, files, force)
    except (OSError, ValueError) as error:
        where = str(getattr(error, "filename", None) or folder)
        message = f"cannot write `{where}`: {getattr(error, 'strerror', None) or error}"
        hint = "name a folder that has room, and may be written to"
        raise input_error("unwritable-file", message, where, hint) from None


def _write(folder: Path, files: Mapping[str, str], force: bool) -> Written:
    before = _read_manifest(folder, force)
    wanted = {name: _digest(text) for name, text in files.items()}
    paths = {name: _inside(folder, name) for name in {**before, **wanted}}
    found = {it: _digest(decode(path.read_bytes())) for it, path in paths.items() if path.exists()}
    edited = [it for it in found if found[it] not in (wanted.get(it), *before.get(it, ()))]
    kept = [] if force else [it for it in edited if [wanted.get(it)] == before.get(it)]
    if not force and (in_the_way := [name for name in edited if name not in kept]):
        raise InputError([_edit(paths[name], name in before) for name in in_the_way])

    changed = [name for name in wanted if found.get(name) != wanted[name] and name not in kept]
    removed = [name for name in found if name not in wanted]
    folder.mkdir(parents=True, exist_ok=True)
    for name in changed:
        paths[name].parent.mkdir(parents=True, exist_ok=True)
    either = {it: sorted({*before.get(it, ()), wanted[it]}) for it in changed}
    _write_manifest(folder, before | either)
    write_all({paths[name]: files[name].encode() for name in changed})
    for name in removed:
        paths[name].unlink()
    _write_manifest(folder, {name: [digest] for name, digest in wanted.items()})
    return Written(changed, removed, kept)


def _digest(text: str) -> str:
    # Git may change line endings on its own, and that is no edit.
    return hashlib.sha256(text.replace("\r\n", "\n").encode(errors="replace")).hexdigest()


def _inside(folder: Path, name: str) -> Path:
    path = folder / PurePosixPath(name)
    if Path(os.path.realpath(folder)) not in Path(os.path.realpath(path)).parents:
        hint = "remove that link or entry, or import into another folder"
        raise input_error("unwritable-file", f"`{name}` leads out of `{folder}`", str(folder), hint)
    return path


def _edit(path: Path, was_imported: bool) -> Diagnostic:
    why = "has been edited since it was imported" if was_imported else "is not from an import"
    hint = "import into another folder, or pass --force to lose what it holds"
    return Diagnostic(
        "edited-file", f"this file {why}, so nothing was written", Span(str(path)), hint
    )


def _read_manifest(folder: Path, force: bool) -> dict[str, list[str]]:
    path = folder / MANIFEST_FILE
    if not path.exists():
        return {}
    try:
        manifest = msgspec.json.decode(decode(path.read_bytes()), type=_Manifest)
    except msgspec.DecodeError:
        # Without it, every file that differs counts as the user's.
        return {}
    if manifest.version == _VERSION:
        return manifest.files
    if force:
        return {}
    message = f"this folder has version {manifest.version} of the import format, not {_VERSION}"
    hint = "upgrade Cardwright, or import into another folder"
    raise input_error("version", message, str(path), hint)


def _write_manifest(folder: Path, files: dict[str, list[str]]) -> None:
    content = msgspec.json.encode(_Manifest(_VERSION, dict(sorted(files.items()))))
    write_all({_inside(folder, MANIFEST_FILE): msgspec.json.format(content, indent=1) + b"\n"})
