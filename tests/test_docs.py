"""The docs' examples run. A page's `ledger` blocks are one game, and its `play` blocks one file."""

import doctest
import re
import shlex

import pytest
from support import ROOT, command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
#: Only a slow machine prints these lines.
PROGRESS = re.compile(r"^[\d,]+ (of [\d,]+ )?games?(, [\d:]+ left)?\n", re.MULTILINE)


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def pages_with(*languages):
    chosen = [page for page in PAGES if any(blocks(page, it) for it in languages)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


def files_of(page, folder):
    for language in ("ledger", "play", "txt", "csv"):
        if texts := blocks(page, language):
            (folder / f"my.{language}").write_text("\n".join(texts), encoding="utf-8")
    return folder


@pages_with("ledger", "play")
def test_rules_check_and_plays_pass(page, tmp_path):
    done = command("test" if blocks(page, "play") else "check", files_of(page, tmp_path))
    assert done.returncode == 0, done.stdout + done.stderr


@pages_with("console")
def test_commands_print_what_is_shown(page, tmp_path):
    folder = files_of(page, tmp_path)
    for session in blocks(page, "console"):
        for typed, shown in re.findall(r"^\$ cardwright (.*)\n((?:[^$].*\n|\n)*)", session, re.M):
            done = command(*shlex.split(typed), cwd=folder)
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            printed = PROGRESS.sub("", done.stderr) + done.stdout
            assert doctest.OutputChecker().check_output(f"{shown.strip()}...", printed, flags), (
                printed
            )


@pages_with("pycon")
def test_python_sessions(page, tmp_path, monkeypatch):
    monkeypatch.chdir(files_of(page, tmp_path))
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings
            ]
