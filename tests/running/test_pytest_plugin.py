import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support import ROOT, write

GAME = Path(__file__).parent / "game.ledger"
PLAYS = """
play "scores"
  gain Score 2
  expect Score = 2
play "is::wrong"
  raise Pinged
  expect Score = 5 from content: five
play "scores"
  expect Score = 0
"""


@pytest.fixture
def run(tmp_path):
    """With the plugin that our entry point names, and no other."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    plugin = project["entry-points"]["pytest11"]["cardwright"]

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "pytest", "-p", plugin, *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"},
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        ).stdout

    return run


def test_each_play_is_a_test_and_a_bad_file_is_a_collection_error(run, tmp_path):
    write(
        tmp_path, "pytest.ini", f"[pytest]\ncardwright_catalog = {os.path.relpath(GAME, tmp_path)}"
    )
    write(tmp_path, "a.play", PLAYS)
    write(tmp_path, "._a.play", "\0")
    write(tmp_path, "bad.play", 'play "x"\n  expect Scor = 1\n')
    legacy = ("--junitxml=out.xml", "-o", "junit_family=xunit1")
    printed = run("-v", "--continue-on-collection-errors", *legacy)
    assert "1 failed, 2 passed, 1 error" in printed
    assert "a.play::scores (line 7) PASSED" in printed
    assert "a.play::is:wrong FAILED" in printed
    assert "a.play:6:3: failed: expect Score = 5" in printed
    assert "1. Pinged" in printed
    assert "bad.play:2:10: error: unknown name `Scor`" in printed
    assert ".py" not in printed.partition("collected")[2]
    assert 'name="is:wrong" file="a.play" line="3"' in (tmp_path / "out.xml").read_text()


def test_workers_run_the_chosen_plays_on_the_given_rules(run, tmp_path):
    write(tmp_path, "a.play", f"catalog gone\n{PLAYS}")
    workers = ("-p", "xdist.plugin", "-n", "2")
    assert "= 2 passed" in run(*workers, "-k", "scores", f"--cardwright-catalog={GAME}")


def test_a_run_with_no_plays_imports_nothing_of_the_engine(run, tmp_path):
    write(
        tmp_path, "test_a.py", "import json, sys\ndef test():\n  print(json.dumps([*sys.modules]))"
    )
    [listed] = (it for it in run("-qs").splitlines() if it.startswith("["))
    ours = {it for it in json.loads(listed) if it.startswith(("cardwright", "wasmtime", "msgspec"))}
    assert ours == {"cardwright", "cardwright.tools", "cardwright.tools.pytest_plugin"}
