"""Writes an import's or an export's folder, and never loses what a user has changed there.

The manifest holds a digest of each file as it was written. A file that still has it is the
writer's; any other is the user's.
"""

import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import msgspec

from cardwright.engine.errors import input_error, too_new
from cardwright.engine.versions import version_in
from cardwright.engine.writing import unwritable, write_all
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
    #: Edited files that were left alone, since there was nothing new for them.
    kept: list[str]


@dataclass(frozen=True, slots=True)
class Writer:
    #: For messages: "import" or "export".
    verb: str
    manifest_file: str
    digest: Callable[[bytes], str]


def _text_digest(content: bytes) -> str:
    # Git may change line endings on its own, and that is no edit.
    text = decode(content).replace("\r\n", "\n")
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


_IMPORT = Writer("import", MANIFEST_FILE, _text_digest)


def write_folder(
    folder: Path, files: Mapping[str, str | bytes], force: bool = False, writer: Writer = _IMPORT
) -> Written:
    """With an edit in the way, nothing at all is written, unless `force` says so."""
    try:
        encoded = {name: it.encode() if isinstance(it, str) else it for name, it in files.items()}
        return _write(folder, encoded, force, writer)
    except (OSError, ValueError) as error:
        where = str(getattr(error, "filename", None) or folder)
        hint = "name a folder that has room, and may be written to"
        raise unwritable(where, error, hint) from None


def _write(folder: Path, files: Mapping[str, bytes], force: bool, writer: Writer) -> Written:
    before = _read_manifest(folder, force, writer)
    wanted = {name: writer.digest(content) for name, content in files.items()}
    paths = {name: _inside(folder, name, writer) for name in {**before, **wanted}}
    found = {it: writer.digest(path.read_bytes()) for it, path in paths.items() if path.exists()}
    edited = [it for it in found if found[it] not in (wanted.get(it), *before.get(it, ()))]
    kept = [] if force else [it for it in edited if [wanted.get(it)] == before.get(it)]
    if not force and (in_the_way := [name for name in edited if name not in kept]):
        raise InputError([_edit(paths[name], name in before, writer.verb) for name in in_the_way])

    changed = [name for name in wanted if found.get(name) != wanted[name] and name not in kept]
    removed = [name for name in found if name not in wanted]
    folder.mkdir(parents=True, exist_ok=True)
    for name in changed:
        paths[name].parent.mkdir(parents=True, exist_ok=True)
    either = {it: sorted({*before.get(it, ()), wanted[it]}) for it in changed}
    _write_manifest(folder, before | either, writer)
    write_all({paths[name]: files[name] for name in changed})
    for name in removed:
        paths[name].unlink()
    _write_manifest(folder, {name: [digest] for name, digest in wanted.items()}, writer)
    return Written(changed, removed, kept)


def _inside(folder: Path, name: str, writer: Writer) -> Path:
    path = folder / PurePosixPath(name)
    if Path(os.path.realpath(folder)) not in Path(os.path.realpath(path)).parents:
        hint = f"remove that link or entry, or {writer.verb} into another folder"
        raise input_error("unwritable-file", f"`{name}` leads out of `{folder}`", str(folder), hint)
    return path


def _edit(path: Path, was_written: bool, verb: str) -> Diagnostic:
    why = f"has been edited since it was {verb}ed" if was_written else f"is not from an {verb}"
    hint = f"{verb} into another folder, or pass --force to lose what it holds"
    return Diagnostic(
        "edited-file", f"this file {why}, so nothing was written", Span(str(path)), hint
    )


def _read_manifest(folder: Path, force: bool, writer: Writer) -> dict[str, list[str]]:
    path, verb = folder / writer.manifest_file, writer.verb
    if not path.exists():
        return {}
    text = decode(path.read_bytes())
    if (version := version_in(text)) > _VERSION and not force:
        raise too_new(str(path), "format", version, _VERSION, f"this {verb}")
    try:
        return msgspec.json.decode(text, type=_Manifest).files if version == _VERSION else {}
    except msgspec.DecodeError:
        # Without it, every file that differs counts as the user's.
        return {}


def _write_manifest(folder: Path, files: dict[str, list[str]], writer: Writer) -> None:
    content = msgspec.json.encode(_Manifest(_VERSION, dict(sorted(files.items()))))
    path = _inside(folder, writer.manifest_file, writer)
    write_all({path: msgspec.json.format(content, indent=1) + b"\n"})
