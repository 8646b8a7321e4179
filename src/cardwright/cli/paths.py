"""From the paths on a command line to the games and play files that they stand for."""

from pathlib import Path

from cardwright.language.diagnostics import Report, Span, problem
from cardwright.language.packs import enclosing_pack, gather, locate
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


def _below(folder: Path, suffix: str) -> list[Path]:
    """Hidden folders are left alone: a virtual environment has the shipped packs in it."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() == suffix)
    return sorted(
        path
        for path in found
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def play_files(arguments: list[str], report: Report) -> list[Path]:
    files: list[Path] = []
    for argument in arguments:
        with report:
            path = _resolved(argument)
            found = _below(path, ".play") if is_folder(path) else [path]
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
            inside, rules = _below(path, ".play"), _below(path, ".ledger")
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
    uses = {root: {source.name for source in gather(root).sources} for root in roots}
    return [
        root
        for root in roots
        if is_folder(root) or not any(uses[root] < others for others in uses.values())
    ]
