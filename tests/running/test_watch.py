import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support import write

from cardwright.cli.watching import watched_for

SHEET = 'sheet "../data/cards.csv"\n  column "Name" is name\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "base/pack.ledger", "pool Score per player\ngame\n  players 1\n")
    write(tmp_path, "mine/pack.ledger", f'use "../base"\nuse "../later/more"\n{SHEET}')
    write(tmp_path, "data/cards.csv", "Name\nAce\n")
    write(tmp_path, "mine/decks/a.txt", "Ace\n")
    write(tmp_path, "plays/a.play", 'catalog ../mine\nplay "a"\n  make Ace\n')
    write(tmp_path, "plays/b.play", 'catalog ../soon.ledger\nplay "a"\n  make Ace\n')
    write(tmp_path, "plays/output.txt", "")
    return tmp_path


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        *((it, True) for it in ("plays/a.play", "plays/new/c.play", "mine/pack.ledger")),
        *((it, True) for it in ("mine/new.ledger", "base/pack.ledger", "base/sub/new.ledger")),
        *((it, True) for it in ("data/cards.csv", "mine/decks/a.txt", "mine/decks/new.txt")),
        *((it, True) for it in ("later/more.ledger", "soon.ledger", "next.play")),
        *((it, False) for it in ("plays/output.txt", "plays/results.xml", "plays/.#a.play")),
        *((it, False) for it in ("mine/.git/a.ledger", "data/other.csv", "other.ledger")),
    ],
)
def test_what_is_watched(folder, name, matters):
    watched = watched_for(["plays", "next.play"], None)
    before = watched.look()
    write(folder, name, "# saved\n")
    assert (watched.look() != before) == matters


def test_it_runs_at_each_save_outlives_errors_and_stops_at_ctrl_c(folder):
    write(folder, "later/more.ledger", "tags Fish\n")
    with subprocess.Popen(
        [sys.executable, "-m", "cardwright", "test", "plays/a.play", "--watch"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A job in the background inherits deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        guard = threading.Timer(120, process.kill)
        guard.start()

        def next_run():
            return "".join(iter(lambda: _line(process), "watching for changes; Ctrl-C stops\n"))

        try:
            assert next_run().endswith("1 passed, 0 failed\n")
            Path("data/cards.csv").write_bytes(b"PK\x03\x04 half a workbook")
            printed = next_run()
            assert "cards.csv changed" in printed
            assert printed.endswith("0 passed, 1 failed\n")
            Path("plays/a.play").unlink()
            assert "there is no file" in next_run()
            write(folder, "data/cards.csv", "Name\nAce\n")
            write(folder, "plays/a.play", "catalog ../mine\n" + 'play "a"\n  make Ace\n' * 2)
            assert next_run().endswith("2 passed, 0 failed\n")
            process.send_signal(signal.SIGINT)
            assert (process.stdout.read(), process.wait()) == ("", 0)
        finally:
            guard.cancel()
            process.kill()


def _line(process):
    line = process.stdout.readline()
    assert line, "it has stopped"
    return line
