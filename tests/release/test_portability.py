"""What other systems and installs do, as far as it can be acted out here."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import pytest
from support import PACKS, ROOT
from typer.testing import CliRunner

import cardwright
from cardwright import cli, extras
from cardwright.bots import chunks
from cardwright.engine import cache, writing
from cardwright.engine.record_file import read_record
from cardwright.language.packs import in_order
from cardwright.table.editions import Edition
from cardwright.table.pack_files import PackFiles

WINDOWS = SimpleNamespace(platform="win32")
DECKS = "--deck iron --deck brass"


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        ("serve forge --port 0", "table"),
        ("lsp", "lsp"),
        ("export forge --print cards.pdf", "print"),
        (f"simulate forge {DECKS} --report report.html", "lab"),
        (f"simulate forge {DECKS} --rows rows.csv", "lab"),
        (f"simulate forge {DECKS} --trials 10", "lab"),
        ("simulate forge --deck forge/decks", "lab"),
        (f"simulate forge {DECKS} --cluster tcp://127.0.0.1:PORT", "cluster"),
        (f"compare forge {DECKS} --set rounds=2", "lab"),
        (f"tune forge {DECKS} --vary rounds=1..2 --target turns=..3", "lab"),
    ],
)
def test_a_missing_extra_is_named(arguments, extra, frozen, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with socket.create_server(("127.0.0.1", 0)) as scheduler:
        words = arguments.replace("PORT", str(scheduler.getsockname()[1])).split()
        done = CliRunner().invoke(cli.app, words, catch_exceptions=False)
    assert done.exit_code == 1 and f'pip install "cardwright[{extra}]"' in done.stderr


def test_each_extra_installs_the_packages_that_are_looked_for():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = declared["optional-dependencies"]
    assert set(extras.PACKAGES) == set(wanted) - {"dev"}
    homes = packages_distributions() | {"distributed": ["dask"], "cloudpickle": ["dask"]}
    for extra, packages in extras.PACKAGES.items():
        names = {re.match(r"[\w-]+", it)[0].replace("_", "-") for it in wanted[extra]}
        assert {homes[it][0].lower().replace("_", "-") for it in packages} <= names


def test_the_main_job_needs_no_extra_and_nothing_that_windows_lacks(frozen):
    lacking = ["fcntl", "resource", "termios", "pwd", "grp"]
    lacking += [it for packages in extras.PACKAGES.values() for it in packages]
    script = f"""if 1:
        import os, signal, sys
        sys.modules.update(dict.fromkeys({lacking}))
        for name in "fork wait4 getuid setpriority sched_getaffinity".split():
            vars(os).pop(name, None)
        from cardwright.cli import app
        for line in ["check forge", "test forge", "simulate forge {DECKS} --games 9", "new mine",
                     "export forge --web site"]:
            assert not app(line.split(), standalone_mode=False), line
    """
    # The flag makes an error of any text file that is opened in the system's own encoding.
    flags = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
    done = subprocess.run([sys.executable, *flags, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_no_text_file_is_opened_in_the_system_s_encoding():
    for path in PACKS.parent.rglob("*.py"):
        text = path.read_text("utf-8")
        for call in re.findall(r'\.(?:read_text|write_text)\(.*|\.open\("[rwxa]t?".*', text):
            assert "utf-8" in call, path
        assert not re.search(r"(?<![\w.])(?<!def )open\(", text), path


@pytest.mark.parametrize(
    ("chosen", "written"), [("", "Żmija".encode()), ("cp1252", rb"\u017bmija")]
)
def test_a_pipe_gets_utf_8_unless_another_is_asked_for(chosen, written, monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setenv("PYTHONIOENCODING", chosen)
    monkeypatch.setattr(cli, "sys", SimpleNamespace(stdout=pipe, stderr=pipe))
    monkeypatch.setattr(cli, "gc", SimpleNamespace(set_threshold=lambda *_: None))
    monkeypatch.setattr(cli, "app", lambda **_: print("Żmija", end="", file=pipe, flush=True))
    cli.main()
    assert pipe.buffer.getvalue() == written


def test_files_come_in_one_order_on_every_system():
    names = ["Zoo.ledger", "a/b.ledger", "a-b.ledger", "ant.ledger"]
    for sort in (PurePosixPath, PureWindowsPath):
        assert [it.as_posix() for it in in_order(map(sort, reversed(names)))] == names


@pytest.mark.parametrize("held", [2, 99])
def test_a_file_that_is_held_open_is_waited_for(held, tmp_path, monkeypatch):
    path, refusals, rename = tmp_path / "file", iter(range(held)), Path.replace
    path.write_bytes(b"old")

    def replace(partial, target):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        return rename(partial, target)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(writing, "sys", WINDOWS)
    monkeypatch.setattr(writing, "_WAITS", (0, 0, 0))
    if held == 2:
        writing.write_all({path: b"new"})
    else:
        with pytest.raises(cardwright.InputError, match="Access is denied"):
            writing.write_all({path: b"new"})
    assert path.read_bytes() == (b"new" if held == 2 else b"old")
    assert os.listdir(tmp_path) == ["file"]  # noqa: PTH208


def test_the_cache_is_pruned_past_an_entry_that_is_held_open(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDWRIGHT_CACHE_DIR", str(tmp_path))
    for age, key in enumerate(["old", "held"], 1):
        cache.write(key, b"content")
        os.utime(tmp_path / f"{key}.entry", (age, age))
    unlink = Path.unlink

    def refusing(path, missing_ok=False):
        if path.stem == "held":
            raise PermissionError
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", refusing)
    monkeypatch.setattr(cache, "MOST_BYTES", 100)
    cache.write("new", b"content")
    assert sorted(it.stem for it in tmp_path.iterdir()) == ["held", "new"]


@pytest.mark.parametrize(("may_spawn", "workers"), [(False, 1), (True, 61)])
def test_only_the_command_starts_processes_where_there_is_no_fork(may_spawn, workers, monkeypatch):
    """A spawned process would run the user's script again."""
    monkeypatch.setattr(chunks, "sys", WINDOWS)
    monkeypatch.setattr(chunks, "available_cores", lambda: 128)
    crew, work = chunks.Crew(None, may_spawn, True), SimpleNamespace(is_native=False, pace_key=0)
    crew._paces[0] = (10.0, 10, 10)
    assert crew._workers(work, 1000) == workers


def test_a_save_has_none_of_the_designer_s_folders(frozen, tmp_path, monkeypatch):
    def module_saved(rules):
        rules.new_game(["iron", "brass"] if rules is plain else decks, seed=1).save(tmp_path / "a")
        story, module = read_record(tmp_path / "a")
        assert [it.label for it in story.setup.decks] == ["iron", "Brass"]
        return module

    plain, typed = cardwright.load("forge"), cardwright.load(frozen / "forge")
    decks = [typed.read_deck(frozen / "forge/decks" / it) for it in ("iron.txt", "brass.txt")]
    expected = module_saved(plain)
    assert str(frozen).encode() in typed._executable.portable()
    # By the time of a save, the files may have gone.
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(frozen)
    assert module_saved(typed) == expected == Edition(typed, PackFiles(), True).module
    assert b'"forge/golems.csv' in expected and b"frozen" not in expected
