"""Puts each example in a `.play` file, with a comment for the designer. Nothing is overwritten."""

import re
from itertools import count
from pathlib import Path
from textwrap import wrap

from cardwright.compiler.manifest import Site
from cardwright.engine.errors import input_error, span_of
from cardwright.tools.fuzzing.findings import Example, Finding
from cardwright.tools.fuzzing.writing import quotable

_WIDTH = 98
_SHORTCUT = "# The same in fewer decisions, from a position that a mend may put out of reach:"


def quoted(site: Site) -> str:
    span = span_of(site)
    where = str(span).removesuffix(f":{site.column}")
    return f"{where}: {' '.join(site.text.split())}"


def play_text(finding: Finding, example: Example, catalog: str) -> str:
    said = [f"Found by `cardwright fuzz`. {finding.kind.capitalize()}: {example.message}"]
    said += [f"  {quoted(it)}" for it in finding.lines]
    if example.culprit:
        said.append(f"  broken by {quoted(example.culprit)}")
    if example.is_set_up:
        said.append("The steps that arrange cards and numbers stand for a longer game.")
    if not example.fails:
        said.append("This play leads to the fault, but may not fail for it.")
    elif example.is_set_up:
        said.append("If it still fails after a mend, they hold the fault's result: fuzz again.")
    elif any(it.lstrip().startswith("try ") for it in example.lines):
        said.append("It passes once the fault is mended, or once a `try` is no longer an option.")
    comment = [f"# {line}" for it in said for line in wrap(it, _WIDTH, subsequent_indent="    ")]
    title = f'play "{quotable(finding.kind + ": " + example.message)}"'
    steps = [f"  {line}" for line in example.lines]
    if example.shortcut:
        steps += ["", _SHORTCUT, *(f"#   {line}" for line in example.shortcut)]
    return "\n".join([*comment, "", f"catalog {catalog}", "", title, *steps]) + "\n"


def keep(folder: Path, finding: Finding, text: str) -> Path:
    """A file that has this very text already is left as it is; any other keeps its name."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Za-z0-9][a-z0-9]*", finding.name)[:6]
    stem, content = "-".join([finding.kind, *words]).lower()[:80], text.encode()
    paths = (folder / f"{stem}{f'-{n}' * (n > 1)}.play" for n in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        while True:
            try:
                with (path := next(paths)).open("xb") as file:
                    file.write(content)
                return path
            except FileExistsError:
                if path.is_file() and path.read_bytes() == content:
                    return path
    except OSError as error:
        message = f"cannot write plays in `{folder}`: {error.strerror}"
        raise input_error("unwritable-file", message, "--out", "name another folder") from None
