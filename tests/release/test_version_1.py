"""What the first release wrote, and what was written for it, goes on working.

The table's database and a site's saves are opened in tests/table and tests/shipping.
"""

import hashlib
import json
import pickle
import runpy
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest
from exporting import need, run
from support import PACKS, ROOT
from typer.testing import CliRunner

import cardwright
from cardwright.cli import app
from cardwright.engine.card_index import read_index
from cardwright.engine.game import pack_state
from cardwright.engine.record_file import read_record
from cardwright.importers.folder import write_folder
from cardwright.importers.wagic.testing.glossary import read_glossary
from cardwright.lab.checkpoints import Checkpoints, FileShelf
from cardwright.shipping.contents import deliver

BATCH = "simulate forge --deck iron --deck brass --seed 1 --jobs 1"
SOURCE = PACKS.parent

pytestmark = pytest.mark.usefixtures("frozen")


def invoke(arguments):
    done = CliRunner().invoke(app, arguments.split(), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def test_no_fixture_has_been_edited():
    sums = Path(__file__).with_name("version-1.sha256").read_text("utf-8").splitlines()
    for digest, name in map(str.split, sums):
        found = hashlib.sha256((ROOT / "tests" / name).read_bytes()).hexdigest()
        assert found == digest, f"{name} stands for users' files: mend the code, and not the file"


def test_the_rules_plays_and_strategy_mean_what_they_did():
    assert invoke("test forge").stdout.endswith("\n8 passed, 0 failed\n")
    assert invoke("test strike.txt --catalog forge").stdout.endswith("\n1 passed, 0 failed\n")
    rules = cardwright.load("forge", executor="python")
    game = rules.new_game(["iron", "brass"], seed=1)
    assert cardwright.load_bot("strategy.txt").choose(game.view(0)).text == "choose 2"


def test_the_program_prints_what_it_did(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["program.py", str(tmp_path)])
    runpy.run_path("program.py")
    assert capsys.readouterr().out == Path("program.txt").read_text("utf-8")


def test_a_save_is_the_game_that_its_play_and_tuning_give_today():
    saved, rules = cardwright.open_save("stored/game.cwr"), cardwright.load("forge")
    position = cardwright.open_position(rules, "position.play")
    assert saved.options() == position.options() and len(saved.history) == 13
    assert saved.settings["weather"] == cardwright.read_tuning("tuning.toml")["weather"] == "stormy"
    assert cardwright.Replay("stored/game.cwr").verify(rules) is None
    for game in (saved, position):
        game.play_out(seed=1)
    assert (saved.winners, saved.decisions) == (position.winners, position.decisions)


@pytest.mark.parametrize("name", ["state.bin", "game.pickle"])
def test_a_bare_state_is_the_same_game_or_is_refused(name):
    """Which of the two depends on whether the compiler has changed since."""
    rules, content = cardwright.load("forge"), Path("stored", name).read_bytes()
    is_same_compiler = rules.fingerprint.encode() in content
    opening = rules.restore if name == "state.bin" else pickle.loads
    if is_same_compiler:
        assert opening(content) == cardwright.open_position(rules, "position.play")
    else:
        with pytest.raises(cardwright.InputError, match=r"(?s)another version.*Game\.save"):
            opening(content)


def test_another_compiler_s_state_is_refused():
    with pytest.raises(cardwright.InputError, match=r"(?s)another version.*Game\.save"):
        cardwright.load("forge").restore(pack_state("older", (), b""))


def test_results_have_the_columns_keys_and_values_that_they_had():
    for name, read in (("rows.csv", pl.read_csv), ("rows.parquet", pl.read_parquet)):
        invoke(f"{BATCH} --games 8 --rows {name}")
        then = read(f"stored/{name}")
        assert read(name).select(then.columns).equals(then) and then.height == 8
    then = json.loads(Path("stored/simulate.json").read_text("utf-8"))
    now = json.loads(invoke(f"{BATCH} --games 50 --json").stdout)
    assert all(now[key] == then[key] for key in then if "seconds" not in key)


def test_an_old_checkpoint_is_told_of_and_left_alone():
    path = Path("stored/run.checkpoint")
    before = path.read_bytes()
    done = invoke(f"{BATCH} --games 50 --checkpoint stored")
    assert "from another version of Cardwright (1)" in done.stderr
    assert path.read_bytes() == before

    shelf, first, decisions = FileShelf(Checkpoints(None, print), path, cardwright.Results), 0, 0
    while first < 50:
        games, results = shelf.take(first, 50)
        first, decisions = first + games, decisions + results.decisions
    assert decisions == json.loads(Path("stored/simulate.json").read_text("utf-8"))["decisions"]


@pytest.mark.parametrize("source", ["wagic", "spellsource"])
def test_an_imported_pack_is_sound_and_its_manifest_tells_edits(source):
    folder = Path("stored", source)
    invoke(f"check {folder}")
    if source == "wagic":
        assert [it.printings for it in read_index(folder).cards] == [[(901, "OLD")], [(902, "OLD")]]
    (folder / "pack.ledger").write_text("edited")
    with pytest.raises(cardwright.InputError, match="edited since") as refused:
        write_folder(folder, {"pack.ledger": "new"})
    assert len(refused.value.diagnostics) == 1


def test_an_export_s_manifest_tells_its_files_from_the_user_s():
    folder = Path("stored/export")
    (folder / "game.wasm").write_bytes(read_record("stored/game.cwr")[1])
    assert deliver(folder, "module", {}, force=False).removed == ["game.wasm"]
    assert (folder / "host-save.bin").exists()


def test_today_s_javascript_takes_the_module_a_host_s_save_a_check_and_a_browser_s_memory():
    need("node")
    shutil.copytree(SOURCE / "shipping/js", "js")
    shutil.copy(SOURCE / "table/static/link/memory.js", "js")
    Path("game.wasm").write_bytes(read_record("stored/game.cwr")[1])
    checked = run("node", "js/check.js", "stored/export/check.txt")
    assert (checked.returncode, checked.stderr) == (0, "")
    script = """
      import { readFileSync as read } from "node:fs";
      import { Rules } from "./js/game.js";
      import { recall } from "./js/memory.js";
      const rules = await Rules.load(read("game.wasm"));
      const game = rules.restore(read("stored/export/host-save.bin"));
      const stored = JSON.parse(read("stored/browser.json"));
      Object.defineProperty(globalThis, "localStorage", { value: { getItem: (it) => stored[it] } });
      const recalled = Object.keys(stored).map((it) => recall(it.split(":")[1]));
      console.log(JSON.stringify([game.hash(), game.settings, recalled]));
    """
    stored = json.loads(Path("stored/browser.json").read_text("utf-8")).values()
    done = run("node", "--input-type=module", "-e", script)
    assert json.loads(done.stdout) == [2487773052, {"rounds": 4}, list(map(json.loads, stored))]


def later_checkpoint(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    return path.read_bytes()


def restored(path):
    return cardwright.load("forge").restore(path.read_bytes())


def shelved(path):
    return FileShelf(Checkpoints(path.parent, lambda _: None), path, cardwright.Results)


#: A later version may lay the rest out in any way, so these have keys that are unknown today.
LATER_JSON = b'{"version": 2, "files": 0, "cards": 0}'
LATER = {
    "stored/game.cwr": (b"cardwright record 2\nanything", cardwright.open_save),
    "stored/state.bin": (b"cardwright state 2\nanything", restored),
    "tuning.toml": (b"tuning-format = 2\nnew = [1]", cardwright.read_tuning),
    "forge/test-words.toml": (b"version = 2\nnew = [1]", read_glossary),
    "stored/wagic/wagic.json": (LATER_JSON, lambda it: read_index(it.parent)),
    "stored/wagic/.import.json": (LATER_JSON, lambda it: write_folder(it.parent, {})),
    "stored/export/.export-module.json": (
        LATER_JSON,
        lambda it: deliver(it.parent, "module", {}, False),
    ),
    "stored/run.checkpoint": (None, shelved),
}


@pytest.mark.parametrize("name", LATER)
def test_a_later_version_is_refused_and_left_alone(name):
    path, (content, opening) = Path(name), LATER[name]
    path.write_bytes(content := content or later_checkpoint(path))
    with pytest.raises(cardwright.InputError, match="from a newer Cardwright") as refused:
        opening(path)
    assert [it.code for it in refused.value.diagnostics] == ["newer-version"]
    assert path.read_bytes() == content
