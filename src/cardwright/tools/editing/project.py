"""The games that an editor's files belong to, as they stand in its buffers."""

import os
from dataclasses import dataclass, field, replace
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


def path_of(file: str | Path) -> Path:
    """Where a span's file is. Only shipped files have names that are not absolute."""
    return Path(os.path.realpath(SHIPPED / file))


@dataclass
class Game:
    workshop: Workshop
    #: From the last time that the rules had no errors. Half-typed rules seldom check.
    sound: Vocabulary | None = None
    _outlines: dict[Source, Outline] = field(default_factory=dict)

    def check(self) -> tuple[Diagnostic, ...]:
        try:
            self.sound = self.workshop.vocabulary
        except InputError as error:
            return error.diagnostics
        return ()

    def names(self) -> list[Name]:
        """Those in force come first: overrides, and of those the last."""
        sources = self.workshop.bundle.sources
        self._outlines = {it: self._outlines.get(it) or Outline(it) for it in reversed(sources)}
        names = [name for outline in self._outlines.values() for name in outline.names]
        for card in self.sound.catalogue.archetypes.values() if self.sound else ():
            if Cell.at(card.span.file):
                names.append(Name(card.name, "card", card.span, title=card.title))
        return sorted(names, key=lambda name: not name.overrides)


class Project:
    def __init__(self) -> None:
        #: The text of each open file, by its real path.
        self.buffers: dict[Path, str] = {}
        self._games: dict[Path, Game] = {}

    def source(self, path: Path, asked_at: Span | None = None, name: str | None = None) -> Source:
        text = self.buffers.get(path_of(path))
        if text is None:
            return read_source(path, asked_at, name)
        if len(text) > limits.FILE_BYTES:
            message = f"the file passes the limit of {limits.FILE_BYTES:,} bytes"
            raise problem("limit", message, Span(str(path)), "split it into several files")
        return Source(name or str(path), text)

    def game_of(self, path: Path) -> Game | None:
        """None for a play file whose rules cannot be found."""
        try:
            with Report():
                return self._game_at(self._root_of(path))
        except InputError:
            pass
        return None

    def errors(self) -> list[Diagnostic]:
        """Those of every open file, and of all the files of their games."""
        errors: list[Diagnostic] = []
        games: dict[Path, Game] = {}
        for path in self.buffers:
            report = Report()
            try:
                with report:
                    source = self.source(path)
                    lines = lines_of(source, report) if is_play(path) else []
                    root = self._root_of(path)
                    if root not in games:
                        game = games[root] = self._game_at(root)
                        errors += (_in_rules(it, game.workshop.bundle) for it in game.check())
                    if is_play(path) and not games[root].check():
                        plays_in(source, lines, games[root].workshop, report)
                report.raise_if_any()
            except InputError as error:
                errors += error.diagnostics
        self._games = {root: game for root, game in self._games.items() if root in games}
        return list(dict.fromkeys(errors))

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

    def _game_at(self, root: Path) -> Game:
        bundle = gather(root, self.source)
        for path in self.buffers:
            if not is_play(path) and not is_file(path) and enclosing_pack(path) == root:
                # It has never been saved, so the pack's folder does not list it.
                added = gather(path, self.source)
                sources = tuple(dict.fromkeys([*bundle.sources, *added.sources]))
                sheets = (*bundle.sheets, *(it for it in added.sheets if it not in bundle.sheets))
                faults = (*bundle.faults, *added.faults)
                bundle = replace(bundle, sources=sources, sheets=sheets, faults=faults)
        game = self._games.setdefault(root, Game(Workshop(bundle)))
        if game.workshop.bundle != bundle:
            game.workshop = Workshop(bundle)
        return game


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
