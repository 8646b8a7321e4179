"""The public surface only grows. `surface/` lists it, and docs/compatibility.md is the promise."""

import os
import re
from itertools import chain
from pathlib import Path

import pytest
from release import declared, observed
from support import ROOT

from cardwright.kernel import codes
from cardwright.language import limits

SNAPSHOTS = Path(__file__).with_name("surface")
PARTS = {
    "python": [declared.python],
    "commands": [declared.commands],
    "reports": [observed.reports],
    "language": [declared.language],
    "protocol": [declared.requests, observed.replies],
    "module": [observed.exports, declared.hosts],
}


def complaint(file, promised, found):
    def listed(lines):
        return "".join(f"\n  {it}" for it in sorted(lines))

    if broken := promised - found:
        return (
            f"This breaks what {file} promises to programs that are already written:"
            f"{listed(broken)}\nPut it back. A new parameter must be an optional keyword."
            + (f" These are new:{listed(found - promised)}" if found - promised else "")
        )
    if added := found - promised:
        return (
            f"This adds to {file}, and will be promised for good:{listed(added)}\n"
            "Make it private, or document it and run this test with UPDATE_SNAPSHOTS=1."
        )
    return None


@pytest.mark.parametrize("part", PARTS)
def test_the_surface_is_as_promised(part, frozen):
    path = SNAPSHOTS / f"{part}.txt"
    promised = set(path.read_text("utf-8").splitlines())
    found = set(chain.from_iterable(it() for it in PARTS[part]))
    if os.environ.get("UPDATE_SNAPSHOTS"):
        # Updating never takes a promise back.
        promised |= found
        path.write_bytes("".join(f"{it}\n" for it in sorted(promised)).encode())
    if fault := complaint(f"surface/{path.name}", promised, found):
        pytest.fail(fault, pytrace=False)


def test_a_change_is_a_break_and_an_addition_is_not():
    def lines(function):
        return set(declared._call("f", function))

    promised = lines(lambda a, *, b=1: 0)
    assert complaint("it", promised, promised) is None
    assert "This adds" in complaint("it", promised, lines(lambda a, *, b=1, c=2: 0))
    for changed in (lambda a, *, b=2: 0, lambda z, *, b=1: 0, lambda a, *, c, b=1: 0, lambda a: 0):
        assert "This breaks" in complaint("it", promised, lines(changed))


def test_no_limit_is_lower_than_it_was():
    promised = {
        limits: """FILE_BYTES 4000000, FILES 5000, SHEET_BYTES 50000000, SHEET_CELLS 2000000,
            LINE_TOKENS 400, READINGS 2000, BLOCK_DEPTH 16, EXPRESSION_DEPTH 32, CHAIN_DEPTH 16,
            SEATS 8, PILES 30, POOLS 32, EVENT_FIELDS 8, CAPTURES 8, CAPACITY 20000""",
        codes: """STEP_LIMIT 1000000, NESTING_LIMIT 500, DECISION_LIMIT 100000, OPTION_LIMIT 20000,
            PENDING_LIMIT 8000, DECK_LIMIT 2000""",
    }
    for module, listed in promised.items():
        for name, least in map(str.split, listed.split(",")):
            assert getattr(module, name) >= int(least), name


def test_what_people_copy_uses_only_public_names():
    files = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    files += [it for folder in ("examples", "conformance") for it in (ROOT / folder).rglob("*.py")]
    promised = (SNAPSHOTS / "python.txt").read_text("utf-8")
    public = {*declared.MODULES, *re.findall(r"^cardwright(?:\.lab|\.envs)?\.\w+", promised, re.M)}
    # A C header and source, a grammar, the manifest's section, and the group of entry points.
    public |= {
        f"cardwright.{it}" for it in "h c tmLanguage manifest bots __all__ __version__".split()
    }
    for path in files:
        text = path.read_text("utf-8")
        used = set(re.findall(r"(?<![\w/.-])cardwright(?:\.lab|\.envs)?\.\w+", text))
        for module, names in re.findall(r"from (cardwright[\w.]*) import ([\w, ]+)", text):
            used |= {f"{module}.{it.strip()}" for it in names.split(",")}
        assert used <= public, path
        assert not re.findall(r"\w*(?<!self)(?<!cls)(?<=[\w)\]])\._[a-z]\w*", text), path
