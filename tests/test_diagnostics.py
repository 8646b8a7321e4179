"""Each file in `diagnostics/` has its messages beside it, so that their wording gets read.

Run with `UPDATE_SNAPSHOTS=1` to write them again, and read the difference before committing it.
"""

import os
from pathlib import Path

import pytest
from support import command, write
from typer.testing import CliRunner

from cardwright import InputError, load
from cardwright.cli import app

FOLDER = Path(__file__).parent / "diagnostics"
CASES = sorted(
    it.name for it in FOLDER.glob("*.*") if it.suffix != ".expected" and it.name != "base.ledger"
)


def messages(name):
    if name.endswith(".txt"):
        with pytest.raises(InputError) as refusal:
            load("classic").read_deck(name)
        return f"{refusal.value}\n"
    result = CliRunner().invoke(app, ["check", name], catch_exceptions=False)
    assert result.exit_code == 1
    return result.stderr + result.stdout


@pytest.mark.parametrize("name", CASES)
def test_messages_are_as_recorded(name, monkeypatch):
    monkeypatch.chdir(FOLDER)
    found, snapshot = messages(name).replace("\\", "/"), FOLDER / f"{name}.expected"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(found, encoding="utf-8", newline="\n")
    assert found == snapshot.read_text(encoding="utf-8")
    assert found.count(": error: ") == found.count("\n  hint: ")


def test_one_run_reports_every_file(tmp_path):
    write(tmp_path, "a.ledger", "pile Deck hiden")
    write(tmp_path, "b.ledger", "stat Speed mni 0")
    done = command("check", "a.ledger", "b.ledger", "c.ledger", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "3 errors\n")
    for place in ("a.ledger:1:11:", "b.ledger:1:12:", "c.ledger:1:1:"):
        assert place in done.stderr


def test_a_folder_of_files_that_use_one_another_is_one_game(tmp_path):
    write(tmp_path, "a.ledger", "archetype Wolf\n  tags Beast")
    write(tmp_path, "b.ledger", "use a\nuse c\ntags Beast")
    write(tmp_path, "c.ledger", "archetype Bear\n  tags Beast")
    assert command("check", ".", cwd=tmp_path).stdout == "ok: 2 archetypes, 0 plays\n"
