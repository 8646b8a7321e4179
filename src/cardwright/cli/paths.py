"""From the paths on a command line to the games and play files that they stand for."""

import os
from pathlib import Path

from cardwright.language.diagnostics import Report, Span, problem
from cardwright.language.packs import enclosing_pack, files_below, gather, locate
from cardwright.language.sources import is_file, is_folder, similar_file


def _resolved(argument: str) -> Path:
    path = Path(argument)
    if is_folder(path) or is_file(path):
        return path
    if path.suffix:
        raise problem(
            "missing-file", f"there is no file `{path}`", Span(argument), similar_file(path)
        )
    return locate(argument)


def play_files(arguments: list[str], report: Report) -> list[Path]:
    files: list[Path] = []
    for argument in arguments:
        with report:
            path = _resolved(argument)
            found = files_below(path, ".play") if is_folder(path) else [path]
            if not found or path.suffix.lower() == ".ledger":
                hint = "plays go in files whose names end in `.play`"
                raise problem("missing-file", f"`{argument}` has no plays", Span(argument), hint)
            files += found
    return list(dict.fromkeys(files))


def games_and_plays(arguments: list[str], report: Report) -> tuple[list[Path], list[Path]]:
    games: list[Path] = []
    plays: list[Path] = []
    for argument in arguments:
        with report:
            path = _resolved(argument)
            if not is_folder(path):
                is_play = path.suffix.lower() == ".play"
                (plays if is_play else games).append(path if is_play else locate(path))
                continue
            inside, rules = files_below(path, ".play"), files_below(path, ".ledger")
            if not inside and not rules:
                hint = "rules go in `.ledger` files, and tests in `.play` files"
                raise problem(
                    "missing-file", f"`{argument}` has nothing to check", Span(argument), hint
                )
            plays += inside
            games += _outermost(list(dict.fromkeys(enclosing_pack(it) or it for it in rules)))
    return list(dict.fromkeys(games)), list(dict.fromkeys(plays))


def _outermost(roots: list[Path]) -> list[Path]:
    """A loose file that another one uses is a part of that game, and need not stand alone."""
    outermost: list[Path] = []
    used: set[Path] = set()
    for root in roots:
        if is_folder(root) or _real(root) not in used:
            inside = {_real(Path(source.name)) for source in gather(root).sources}
            outermost = [it for it in outermost if is_folder(it) or _real(it) not in inside]
            outermost.append(root)
            used |= inside
    return outermost


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
