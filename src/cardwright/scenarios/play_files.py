"""Finds a `.play` file's rules, and its compiled plays in the cache if neither has changed."""

import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cardwright.engine import cache
from cardwright.language.cursor import Cursor, refuse_children
from cardwright.language.diagnostics import Report, Span, nearest, problem
from cardwright.language.lexer import Line, Token, TokenKind, lex, with_strays_adopted
from cardwright.language.packs import enclosing_pack, locate
from cardwright.language.sources import Source, read_source
from cardwright.scenarios.steps import Play
from cardwright.scenarios.workshop import Workshop, Workshops

HEADINGS = ("catalog", "setup", "play")


@dataclass
class PlayFile:
    name: str
    workshop: Workshop
    plays: list[Play]


def ready_to_run(path: Path, workshops: Workshops, game: str | None = None) -> PlayFile:
    """Raises an `InputError` with every error in the file and in its rules."""
    return _ready(path, lambda lines: workshops.at(catalogue_of(lines, path, game)))


def ready_with(path: Path, workshop: Workshop) -> PlayFile:
    """The same, for these rules in place of the file's own."""
    return _ready(path, lambda _: workshop)


def _ready(path: Path, workshop_for: Callable[[list[Line]], Workshop]) -> PlayFile:
    report = Report()
    with report:
        source = read_source(path)
        lines = lines_of(source, report)
        workshop = workshop_for(lines)
        parts = [workshop.key, "plays", sys.version, source.name, source.text]
        key = cache.key_for(parts)
        if stored := cache.read(key):
            # The cache is as trusted as the native code in it, and is checksummed.
            return PlayFile(source.name, workshop, pickle.loads(stored))

        from cardwright.scenarios.compiling import compile_play
        from cardwright.scenarios.plays import plays_in

        file = plays_in(source, lines, workshop, report)
        for play in file.plays:
            compile_play(workshop.compiler, play)
        cache.write(key, pickle.dumps(file.plays))
        return file
    raise report.error()


def lines_of(source: Source, report: Report) -> list[Line]:
    return with_strays_adopted(
        lex(source, report, raw_after="catalog"),
        lambda line: line.first in ("setup", "play"),
        lambda line: line.first not in HEADINGS,
        report,
    )


def catalogue_of(lines: list[Line], path: Path, game: str | None) -> Path:
    """`--catalog` wins over the file's own line; a file in a pack needs neither."""
    named = [line for line in lines if line.first == "catalog"]
    if len(named) > 1:
        hint = "join the rules in one file, with `use`"
        raise problem("duplicate", "this file has a catalog already", named[1].span, hint)
    if game:
        return locate(game)
    if not named:
        if pack := enclosing_pack(path):
            return pack
        for line in lines:
            if nearest(line.first, ["catalog"]) or line.first == "use":
                message = f"`{line.first}` does not name the rules to test"
                raise problem("syntax", message, line.tokens[0].span, "write `catalog GAME`")
        hint = "start it with `catalog GAME`, or pass `--catalog GAME`"
        raise problem("missing-file", "this file names no rules to test", Span(str(path)), hint)
    refuse_children(named[0])
    cursor = Cursor(named[0], 1)
    token: Token = cursor.token
    if token.kind is not TokenKind.STRING or not token.unquoted:
        raise cursor.expected("a game's name or a path")
    return locate(token.unquoted.replace("\\", "/"), path.parent, token.span)
