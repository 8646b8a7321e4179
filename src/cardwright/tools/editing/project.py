"""The games that an editor's files belong to, as they stand in its buffers."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from cardwright.language import limits
from cardwright.language.cells import Cell
from cardwright.language.diagnostics import Diagnostic, InputError, Report, Span, problem
from cardwright.language.packs import SHIPPED, Bundle, enclosing_pack, gather, sheets_named_in
from cardwright.language.sources import Source, is_file, read_source
from cardwright.language.vocabulary import Vocabulary
from cardwright.scenarios.play_files import catalogue_of, lines_of
from cardwright.scenarios.plays import plays_in
from cardwright.scenarios.workshop import Workshop
from cardwright.tools.editing.formatting import is_play
from cardwright.tools.editing.names import Name, Outline

#: In a folder with more loose files than this, each is taken to stand alone.
_MOST_NEIGHBOURS = 200
#: A game with more lines and rows than this takes long enough to check that a typist would notice.
_LARGE = 3000


def path_of(file: str | Path) -> Path:
    """Where a span's file is. Only shipped files have names that are not absolute."""
    return Path(os.path.realpath(SHIPPED / file))


@dataclass(frozen=True)
class CheckedGame:
    workshop: Workshop
    errors: tuple[Diagnostic, ...]
    #: From the last time that the rules had no errors. Half-typed rules seldom check.
    sound: Vocabulary | None
    #: The names in each file, the last first.
    declared: dict[Source, list[Name]]
    rows: list[Name]

    @classmethod
    def checked(cls, bundle: Bundle, earlier: "CheckedGame | None") -> "CheckedGame":
        if earlier and earlier.workshop.bundle == bundle:
            return earlier
        workshop, known = Workshop(bundle), earlier.declared if earlier else {}
        errors: tuple[Diagnostic, ...] = ()
        try:
            sound: Vocabulary | None = workshop.vocabulary
        except InputError as error:
            sound, errors = earlier.sound if earlier else None, error.diagnostics
        declared = {it: known.get(it) or Outline(it).names for it in reversed(bundle.sources)}
        cards = sound.catalogue.archetypes.values() if sound else ()
        rows = [
            Name(it.name, "card", it.span, title=it.title) for it in cards if Cell.at(it.span.file)
        ]
        return cls(workshop, errors, sound, declared, rows)

    @property
    def is_large(self) -> bool:
        bundle = self.workshop.bundle
        lines = sum(it.text.count("\n") for it in bundle.sources)
        return lines + sum(it.rough_rows for it in bundle.sheets) > _LARGE

    def names(self, typed: Outline) -> list[Name]:
        """Those in force come first: overrides, and of those the last.

        `typed` is an open file, which may have changed since the check.
        """
        path = path_of(typed.source.name)
        names = [
            name
            for source, checked in self.declared.items()
            for name in (typed.names if path_of(source.name) == path else checked)
        ]
        return sorted([*names, *self.rows], key=lambda name: not name.overrides)


class Project:
    """One check of all that is open. It is not changed afterwards, so any thread may read it."""

    def __init__(self, buffers: Mapping[Path, str], earlier: "Project | None" = None) -> None:
        #: The text of each open file, by its real path.
        self.buffers = buffers
        #: By open file. A play whose rules cannot be found has none.
        self.games: dict[Path, CheckedGame] = {}
        self._by_root: dict[Path, CheckedGame] = {}
        found = (self._errors_of(it, earlier._by_root if earlier else {}) for it in buffers)
        #: Those of every open file, and of all the files of their games.
        self.errors = list(dict.fromkeys(error for errors in found for error in errors))

    def source(self, path: Path, asked_at: Span | None = None, name: str | None = None) -> Source:
        text = self.buffers.get(path_of(path))
        if text is None:
            return read_source(path, asked_at, name)
        if len(text) > limits.FILE_BYTES:
            message = f"the file passes the limit of {limits.FILE_BYTES:,} bytes"
            raise problem("limit", message, Span(str(path)), "split it into several files")
        return Source(name or str(path), text)

    def _errors_of(self, path: Path, earlier: Mapping[Path, CheckedGame]) -> list[Diagnostic]:
        errors: list[Diagnostic] = []
        report = Report()
        try:
            with report:
                source = self.source(path)
                lines = lines_of(source, report) if is_play(path) else []
                root = self._root_of(path)
                if root not in self._by_root:
                    bundle = self._bundle_at(root)
                    self._by_root[root] = CheckedGame.checked(bundle, earlier.get(root))
                    errors += (_in_rules(it, bundle) for it in self._by_root[root].errors)
                game = self.games[path] = self._by_root[root]
                if is_play(path) and not game.errors:
                    plays_in(source, lines, game.workshop, report)
            report.raise_if_any()
        except InputError as error:
            errors += error.diagnostics
        return errors

    def _root_of(self, path: Path) -> Path:
        if is_play(path):
            return path_of(catalogue_of(lines_of(self.source(path), Report()), path, None))
        return enclosing_pack(path) or self._outermost_user(path)

    def _outermost_user(self, path: Path) -> Path:
        """A loose file that another one uses is a part of that game, and need not stand alone."""
        if any(text.split()[:1] == ["game"] for text in self.source(path).lines()):
            return path
        nearby = sorted({*path.parent.glob("*.ledger"), *path.parent.parent.glob("*.ledger")})
        root, size = path, 0
        for other in nearby if len(nearby) <= _MOST_NEIGHBOURS else ():
            if is_file(other) and not enclosing_pack(other):
                files = [path_of(it.name) for it in gather(other, self.source).sources]
                if path in files and len(files) > size:
                    root, size = path_of(other), len(files)
        return root

    def _bundle_at(self, root: Path) -> Bundle:
        bundle = gather(root, self.source)
        for path in self.buffers:
            if not is_play(path) and not is_file(path) and enclosing_pack(path) == root:
                # It has never been saved, so the pack's folder does not list it.
                added = gather(path, self.source)
                sources = tuple(dict.fromkeys([*bundle.sources, *added.sources]))
                sheets = (*bundle.sheets, *(it for it in added.sheets if it not in bundle.sheets))
                faults = (*bundle.faults, *added.faults)
                bundle = replace(bundle, sources=sources, sheets=sheets, faults=faults)
        return bundle


def _in_rules(error: Diagnostic, bundle: Bundle) -> Diagnostic:
    """An editor cannot show a place in a workbook, so that goes on the line that names it."""
    cell = Cell.at(error.span.file)
    sheet = cell.sheet if cell else error.span.file
    if not cell and sheet.lower().endswith(".ledger"):
        return error
    for source in bundle.sources:
        for name, _, span in sheets_named_in(source, Path()):
            if name == sheet:
                place = str(error.span).replace(sheet, Path(sheet).name, 1)
                return replace(error, span=span, message=f"{place}: {error.message}")
    return error
