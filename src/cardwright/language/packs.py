"""Finds the files of a game: a file or a pack folder, and all that it uses."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TypeVar

from cardwright.language import limits
from cardwright.language.diagnostics import Diagnostic, Report, Span, problem, suggestion
from cardwright.language.sheets.files import Sheet, read_sheet, sheet_name
from cardwright.language.sources import Source, is_file, is_folder, read_source, similar_file

SHIPPED = Path(__file__).resolve().parent.parent / "packs"
PACK_FILE = "pack.ledger"
PathT = TypeVar("PathT", bound=PurePath)
ReadSource = Callable[[Path, Span | None, str | None], Source]

# Found without the lexer, so that a cached game starts without reading its rules.
_USE = re.compile(
    r'\s*use\s+(?P<name>\w+|["\u201c\u201d\u201e][^"\u201c\u201d]*["\u201c\u201d])'
    r"\s*(?:[:;{]\s*)?(?:#.*|from\s+content:.*)?$"
)
_SHEET = re.compile(r'\s*sheet\s+(?P<name>["\u201c\u201d\u201e][^"\u201c\u201d]+["\u201c\u201d])')
#: A line under one of these may start with `use`, if a game's options do.
_STRATEGY = re.compile(r"(override\s+)?strategy\b")


@dataclass(frozen=True, slots=True)
class Bundle:
    """All the text of a game. Files that are used come before those that use them."""

    name: str
    sources: tuple[Source, ...]
    #: Where the game's own files are, if it came from files.
    folder: Path | None = None
    #: Files that could not be read. The rest is still checked.
    faults: tuple[Diagnostic, ...] = ()
    #: Files that each hold one more strategy for bots.
    strategies: tuple[Source, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    #: The identifiers of the sheets' cards that narrowing has found no need for.
    rows_left_out: tuple[str, ...] = ()


def shipped_packs() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{PACK_FILE}"))


def locate(game: str | Path, beside: Path | None = None, asked_at: Span | None = None) -> Path:
    """The file or pack folder that a name stands for. A shipped name is the last resort."""
    path = (beside or Path()) / game
    span = asked_at or Span(str(game))
    if is_file(path):
        return enclosing_pack(path) or path
    if is_file(path / PACK_FILE):
        return path
    if str(game) in shipped_packs():
        return SHIPPED / game
    if is_folder(path):
        files = sorted(path.glob("*.ledger"))
        if len(files) == 1:
            return files[0]
        hint = f"name one rules file, or add a `{PACK_FILE}` to make all its files one game"
        raise problem("missing-file", f"the folder `{path}` has no `{PACK_FILE}`", span, hint)
    if is_file(path.parent / f"{path.name}.ledger"):
        return locate(f"{game}.ledger", beside, asked_at)
    if Path(game).suffix or len(Path(game).parts) > 1:
        raise problem("missing-file", f"there is no file `{path}`", span, similar_file(path))
    nearby = [file.stem for file in path.parent.glob("*.ledger")]
    hint = suggestion(str(game), [*shipped_packs(), *nearby])
    raise problem("missing-file", f"there is no game or file `{game}`", span, hint)


def in_order(paths: Iterable[PathT]) -> list[PathT]:
    """Paths sort without regard to case on Windows, and the order of files is that of rules."""
    return sorted(paths, key=lambda it: it.parts)


def files_below(folder: Path, suffix: str) -> list[Path]:
    """Hidden ones are left alone: editors, archives and virtual environments keep copies there."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() == suffix)
    return in_order(
        path
        for path in found
        if not is_folder(path)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def enclosing_pack(file: Path) -> Path | None:
    real = Path(os.path.realpath(file)).parents
    for folder in (*file.parents, *real):
        if is_file(folder / PACK_FILE) and folder.resolve() in real:
            return folder
    return None


def gather(root: Path, read: ReadSource = read_source) -> Bundle:
    """An editor passes its own `read`, for files that have changes which are not saved."""
    sources: list[Source] = []
    sheets: dict[str, Sheet] = {}
    report = Report()
    seen: set[Path] = set()
    # Depth first without recursion: a source waits on the stack until what it uses is done.
    pending: list[Source | tuple[Path, Span | None]] = [(root, None)]
    while pending:
        item = pending.pop()
        if isinstance(item, Source):
            sources.append(item)
            continue
        path, asked_at = item
        # Unlike `Path.resolve`, this takes a link that leads in a circle.
        real = Path(os.path.realpath(path))
        if real in seen:
            continue
        seen.add(real)
        if len(seen) > limits.FILES:
            message = f"a game may have {limits.FILES:,} files at most"
            report.add(Diagnostic("limit", message, asked_at or Span(str(path)), "join some"))
            break
        with report:
            found = _expand(path, asked_at, report, read)
            pending += reversed(found)
            if found and isinstance(found[-1], Source):
                _read_sheets(found[-1], path.parent, sheets, report)
    folder = root if is_folder(root) else root.parent
    name = root.resolve().name if is_folder(root) else root.stem
    return Bundle(name, tuple(sources), folder, report.diagnostics, sheets=tuple(sheets.values()))


def bundle_of(game: str | Path) -> Bundle:
    report = Report()
    with report:
        return gather(locate(game))
    return Bundle(str(game), (), None, report.diagnostics)


def pack_folders(bundle: Bundle) -> list[Path]:
    """The game's own folder, and then those of the packs that it uses."""
    files = [Path(it.name) for it in reversed(bundle.sources) if Path(it.name).name == PACK_FILE]
    # A shipped file's name is its path among the shipped packs.
    used = [it.parent if is_file(it) else SHIPPED / it.parent for it in files]
    return list(dict.fromkeys([bundle.folder, *used] if bundle.folder else used))


def sheets_named_in(source: Source, folder: Path) -> Iterator[tuple[str, Path, Span]]:
    """What each is called, where it is, and the words that name it."""
    for number, text in enumerate(source.lines() if "sheet" in source.text else (), 1):
        if match := _SHEET.match(text):
            written = match["name"][1:-1].replace("\\", "/")
            span = Span(source.name, number, match.start("name") + 1, len(match["name"]), text)
            yield sheet_name(source.name, written), folder / written, span


def _read_sheets(source: Source, folder: Path, sheets: dict[str, Sheet], report: Report) -> None:
    for name, path, span in sheets_named_in(source, folder):
        if name not in sheets:
            with report:
                sheets[name] = read_sheet(path, name, span)


def _expand(
    path: Path, asked_at: Span | None, report: Report, read: ReadSource = read_source
) -> list[Source | tuple[Path, Span | None]]:
    if is_folder(path):
        found = files_below(path, ".ledger")
        files = sorted(found, key=lambda file: file != path / PACK_FILE)
        return [(file, asked_at) for file in files]
    # A shipped file has the same name on every machine, and so has its compiled module.
    real = Path(os.path.realpath(path))
    name = real.relative_to(SHIPPED).as_posix() if real.is_relative_to(SHIPPED) else None
    source = read(path, asked_at, name)
    used: list[Source | tuple[Path, Span | None]] = []
    in_strategy = False
    for number, text in enumerate(source.lines(), 1):
        if text[:1].isalpha():
            in_strategy = bool(_STRATEGY.match(text))
        if "use" in text and not in_strategy and (match := _USE.match(text)):
            name = match["name"]
            span = Span(source.name, number, match.start("name") + 1, len(name), text)
            with report:
                written = name.strip('"\u201c\u201d\u201e').replace("\\", "/")
                used.append((locate(written, path.parent, span), span))
    return [*used, source]
