"""From the paths on a command line to the games and test files that they stand for."""

import os
from dataclasses import dataclass, field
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


@dataclass
class TestFiles:
    plays: list[Path] = field(default_factory=list)
    #: In Wagic's format.
    cases: list[Path] = field(default_factory=list)
    #: Text files that lie among such tests, and have none of their markers.
    passed_over: list[Path] = field(default_factory=list)


def test_files(arguments: list[str], report: Report) -> TestFiles:
    found = TestFiles()
    for argument in arguments:
        with report:
            path = _resolved(argument)
            plays, cases = _tests_at(path, found.passed_over)
            if not (plays or cases) or path.suffix.lower() == ".ledger":
                hint = "plays go in `.play` files, and Wagic's tests in `.txt` files"
                raise problem("missing-file", f"`{argument}` has no plays", Span(argument), hint)
            found.plays += plays
            found.cases += cases
    return TestFiles(*(list(dict.fromkeys(it)) for it in vars(found).values()))


def _tests_at(path: Path, passed_over: list[Path]) -> tuple[list[Path], list[Path]]:
    if path.suffix.lower() == ".play" and not is_folder(path):
        return [path], []
    from cardwright.importers.wagic.testing.finding import LIST_FILE, is_case, listed_in

    if is_folder(path):
        texts = {it: is_case(it) for it in files_below(path, ".txt") if it.name != LIST_FILE}
        cases = [it for it, is_test in texts.items() if is_test]
        folders = {it.parent for it in cases}
        passed_over += (it for it, is_test in texts.items() if not is_test and it.parent in folders)
        return files_below(path, ".play"), cases
    if path.name == LIST_FILE:
        return [], listed_in(path)
    return ([], [path]) if path.suffix.lower() == ".txt" or is_case(path) else ([path], [])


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
