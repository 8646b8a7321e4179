"""Tells Wagic's test files from other text files, and reads its lists of tests."""

from pathlib import Path

from cardwright.importers.wagic.testing.cases import looks_like_case
from cardwright.language.diagnostics import Problem, Span, problem
from cardwright.language.sources import is_file, read_source, similar_file

LIST_FILE = "_tests.txt"


def is_case(path: Path) -> bool:
    """A text file that cannot be read counts as one, so that it is reported."""
    try:
        return looks_like_case(read_source(path))
    except Problem:
        return path.suffix.lower() == ".txt"


def listed_in(path: Path) -> list[Path]:
    """A line that starts with `+` names a check that is built into Wagic, and no file."""
    source, files = read_source(path), []
    is_comment = False
    for number, text in enumerate(source.lines(), 1):
        name = text.strip()
        if name.startswith(("/*", "*/")):
            is_comment = name.startswith("/*") and not name.endswith("*/")
        elif name and name[0] not in "#+" and not is_comment:
            files.append(file := path.parent / name.replace("\\", "/"))
            if not is_file(file):
                span = Span(source.name, number, text.index(name) + 1, len(name), text)
                raise problem(
                    "missing-file", f"there is no file `{file}`", span, similar_file(file)
                )
    return files
