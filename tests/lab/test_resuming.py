"""An interrupted run keeps what it finished."""

import json
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from lotteries import LOTTERY, assert_same, rules_of, simulate
from support import write

from cardwright.cli import progress
from cardwright.lab import study

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")


def started(*arguments, **terms):
    words = [sys.executable, "-m", "cardwright", "simulate", *map(str, arguments)]
    return subprocess.Popen(words, stderr=subprocess.PIPE, text=True, **terms)


def kept(folder):
    """The games of the chunks that go on from game 0."""
    games = 0
    for path in folder.glob("*.checkpoint"):
        with closing(sqlite3.connect(path)) as database:
            if database.execute("PRAGMA user_version").fetchone()[0]:
                sizes = dict(database.execute("SELECT first, games FROM chunks"))
                while games in sizes:
                    games += sizes[games]
    return games


def totals(done):
    return {name: json.loads(done.stdout)[name] for name in ("games", "wins", "decisions")}


def test_an_interrupted_study_goes_on_to_the_same_result(tmp_path, monkeypatch):
    study(rules_of(LOTTERY), 1, players=2)
    monkeypatch.setenv("CARDWRIGHT_CACHE_DIR", str(tmp_path))
    terms = {"trials": 30_000, "players": 2, "settings": {"snare": 1}}

    def interrupt(games):
        if games > 12_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study(rules_of(LOTTERY), 10_000, jobs=2, on_progress=interrupt, **terms)
    assert len(list(tmp_path.glob("runs/*"))) == 2
    resumed = study(rules_of(LOTTERY), 10_000, jobs=1, **terms)
    assert not list(tmp_path.glob("runs/*"))
    assert_same(resumed, study(rules_of(LOTTERY), 10_000, jobs=1, **terms))


@posix
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_command_that_is_stopped_has_saved_its_games(tmp_path, how):
    arguments = (LOTTERY, "--checkpoint", tmp_path, "--jobs", 1, "--json")
    # A command that is started in the background inherits an order to ignore Ctrl-C.
    heed = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with started(*arguments, "--games", 10**9, **heed) as process:
        try:
            while not kept(tmp_path) and process.poll() is None:
                time.sleep(0.05)
            process.send_signal(getattr(signal, how))
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    if how == "SIGINT":
        assert process.returncode == 130
        assert re.search(r"interrupted; [\d,]+ finished games kept in .*same command", said)
    games = kept(tmp_path)
    resumed = simulate(*arguments, "--games", games + 100)
    assert resumed.stderr == f"{games:,} games came from an earlier run\n"
    assert totals(resumed) == totals(simulate(LOTTERY, "--json", "--games", games + 100))


@posix
def test_a_full_disk_stops_the_run_and_what_was_saved_stays(tmp_path):
    import resource

    arguments = (LOTTERY, "--checkpoint", tmp_path, "--jobs", 1, "--json", "--games")
    simulate(*arguments, 500)
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))}
    with started(*arguments, 1_000, stdout=subprocess.PIPE, **full) as process:
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert "cannot write" in said
    assert "check that the disk has room" in said
    assert simulate(*arguments, 1_000).stderr == "500 games came from an earlier run\n"


def test_no_edit_is_answered_with_old_games(tmp_path):
    arguments = (LOTTERY, "--checkpoint", tmp_path / "kept", "--games", 3, "--jobs", 1)
    bot = write(
        tmp_path, "kept_bot.py", "class Bot:\n  def choose(_, view): return view.options[0]"
    )
    own = ("--bot", f"{bot}:Bot")
    for change in (
        (),
        ("--seed", 1),
        ("--set", "edge=1"),
        ("--players", 3),
        ("--swap-seats",),
        own,
    ):
        assert simulate(*arguments, *change).stderr == ""
        assert "3 games came from" in simulate(*arguments, *change).stderr
    bot.write_text(bot.read_text().replace("[0]", "[-1]"))
    assert simulate(*arguments, *own).stderr == ""


def test_an_edit_to_what_a_bot_imports_while_it_plays_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    text = (
        "class Bot:\n  def choose(_, view):\n    from late.a import b\n    return view.options[b.N]"
    )
    bot = write(tmp_path, "late_bot.py", text)
    write(tmp_path / "late" / "a", "b.py", "from ..c import N")
    arguments = (LOTTERY, "--checkpoint", tmp_path / "kept", "--games", 2, "--bot", f"{bot}:Bot")
    for pick, said in ((0, ""), (0, "2 games came from an earlier run\n"), (-1, "")):
        write(tmp_path / "late", "c.py", f"N = {pick}")
        assert simulate(*arguments).stderr == said
        # As in a new process.
        for name in ("late", "late.a", "late.a.b", "late.c"):
            sys.modules.pop(name, None)


def test_damaged_chunks_are_played_again_and_other_formats_are_refused(tmp_path):
    arguments = (LOTTERY, "--checkpoint", tmp_path, "--games", 200, "--json")
    whole = totals(simulate(*arguments))
    (path,) = tmp_path.iterdir()
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("UPDATE chunks SET result = substr(result, 1, 9) WHERE first > 0")
        assert totals(simulate(*arguments)) == whole
        database.execute("PRAGMA user_version = 2")
    assert "version 2, from a newer Cardwright" in simulate(*arguments).stderr
    path.write_text("something else" * 100)
    assert "delete that file" in simulate(*arguments).stderr


def test_progress_tells_the_time_left_by_the_new_games_alone(monkeypatch, capsys):
    clock = iter([0, 1, 2, 12])
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock, 12))
    with progress.Progress(10_000) as shown:
        shown.advance(5_000, were_kept=True)
        shown.advance(100, were_kept=False)
        shown.advance(100, were_kept=False)
    assert capsys.readouterr().err.startswith("5,200 of 10,000 games, 0:08:00 left\n")
