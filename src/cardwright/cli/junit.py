"""Results as JUnit XML, which CI servers read."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from cardwright.cli.test_run import Entry
from cardwright.engine.errors import input_error
from cardwright.engine.writing import write_all
from cardwright.language.sources import is_file

#: XML has no way to write these, even as references.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REPORT = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*<[?!][^>]*>)*\s*<testsuite")


def check_place(path: Path) -> None:
    """`--junit a.play b.play` must not cost anyone `a.play`."""
    start = b""
    if is_file(path):
        with suppress(OSError), path.open("rb") as file:
            start = file.read(400)
    if path.suffix.lower() in (".play", ".ledger") or (start.strip() and not _REPORT.match(start)):
        message = f"`{path}` is no place for a JUnit report: what it holds would be lost"
        raise input_error("unwritable-file", message, "--junit", "write `--junit results.xml`")


def write(path: Path, entries: list[Entry]) -> None:
    root = Element("testsuites", {"name": "cardwright", **_totals(entries)})
    by_file: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_file[entry.file].append(entry)
    for file, some in by_file.items():
        suite = SubElement(root, "testsuite", {"name": _text(file), **_totals(some)})
        seen: Counter[str] = Counter()
        for entry in some:
            # Servers show only one of the tests that have the same name.
            seen[entry.name] += 1
            _add(suite, entry, f" ({seen[entry.name]})" if seen[entry.name] > 1 else "")
    ElementTree.indent(root)
    content = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True) + b"\n"
    with suppress(OSError, ValueError):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_all({path: content})


def _add(suite: Element, entry: Entry, suffix: str) -> None:
    file = _text(entry.file)
    place = {
        "classname": file,
        "file": file,
        "line": str(entry.line),
        "time": f"{entry.seconds:.3f}",
    }
    element = SubElement(suite, "testcase", {"name": _text(entry.name) + suffix, **place})
    if entry.outcome:
        details = _text(entry.details)
        SubElement(element, entry.outcome, message=details.partition("\n")[0]).text = details


def _totals(entries: list[Entry]) -> dict[str, str]:
    outcomes = Counter(it.outcome for it in entries)
    counts = {
        "tests": outcomes.total(),
        "failures": outcomes["failure"],
        "errors": outcomes["error"],
    }
    return {key: str(it) for key, it in counts.items()} | {
        "time": f"{sum(it.seconds for it in entries):.3f}"
    }


def _text(text: str) -> str:
    return _FORBIDDEN.sub(lambda it: ascii(it[0])[1:-1], text)
