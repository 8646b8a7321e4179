"""A real Dask scheduler and two workers, which listen on 127.0.0.1 alone."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from lotteries import LOTTERY, assert_same, rules_of, simulate
from support import write

import cardwright
from cardwright.lab import cluster, study

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask(folder, *arguments, **variables):
    words = [sys.executable, "-m", "dask", *map(str, arguments), *LOCAL]
    with (folder / f"{arguments[0]}.log").open("a") as log:
        process = subprocess.Popen(words, cwd=folder, stderr=log, env=os.environ | variables)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_cluster_gives_the_local_result_whatever_becomes_of_it(tmp_path, monkeypatch):
    """One test, since starting a cluster is most of the cost."""
    (there := tmp_path / "there").mkdir()
    monkeypatch.setattr(sys, "path", [*sys.path])
    with ExitStack() as stack:
        file, log = there / "scheduler.json", there / "scheduler.log"
        terms = ("--port", 0, "--scheduler-file", file, "--idle-timeout", "300s")
        scheduler = stack.enter_context(dask(there, "scheduler", *terms))
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]

        monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 0.1)
        assert "start some with `dask worker" in simulate(LOTTERY, "--cluster", address).stderr
        monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 60)

        terms = ("worker", address, "--nthreads", 1, "--no-nanny", "--death-timeout", 60)
        doomed = stack.enter_context(dask(there, *terms))
        # The other has never seen the game, and must compile it from what it is sent.
        stack.enter_context(dask(there, *terms, CARDWRIGHT_CACHE_DIR=str(there / "cache")))
        wait_for(lambda: log.read_text().count("Register worker") == 2)
        for process in (scheduler, doomed):
            sockets = psutil.Process(process.pid).net_connections()
            assert {it.laddr.ip for it in sockets} == {"127.0.0.1"}

        check_a_worker_that_is_killed(address, doomed)
        check_a_users_bot_and_its_faults(address, tmp_path / "here", monkeypatch)
        check_a_scheduler_that_is_killed(address, scheduler, tmp_path / "kept", monkeypatch)


def check_a_worker_that_is_killed(address, doomed):
    terms = {"trials": 20_000, "players": 2, "settings": {"cut_off": 1}}
    was_killed_at = []

    def kill_in_mid_run(games):
        if games > 30_000 and not was_killed_at:
            was_killed_at.append(games)
            doomed.kill()

    found = study(rules_of(LOTTERY), 100_000, cluster=address, on_progress=kill_in_mid_run, **terms)
    assert was_killed_at[0] < 50_000
    assert_same(found, study(rules_of(LOTTERY), 100_000, jobs=1, **terms))


def check_a_users_bot_and_its_faults(address, folder, monkeypatch):
    write(folder, "far_helper.py", "def pick(options): return options[0]")
    bots = """
        import far_helper

        class First:
            def choose(self, view):
                return far_helper.pick(view.options)

        class Broken:
            def choose(self, view):
                return 1 / 0
    """
    write(folder, "far_bots.py", bots)
    monkeypatch.chdir(folder)
    arguments = (LOTTERY, "--games", 20, "--json", "--bot", "random", "--bot")
    local, far = (
        json.loads(simulate(*arguments, "far_bots:First", *more).stdout)
        for more in (("--jobs", 1), ("--cluster", address))
    )
    assert (far["wins"], far["decisions"]) == (local["wins"], local["decisions"])
    done = simulate(*arguments, "far_bots:Broken", "--cluster", address)
    assert "the bot `far_bots:Broken` raised ZeroDivisionError" in done.stderr
    assert cardwright.open_save("bot-error-0.cwr").player == 1


def check_a_scheduler_that_is_killed(address, scheduler, folder, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    terms = {"trials": 0, "players": 2, "cluster": address, "checkpoint": folder}
    with pytest.raises(cardwright.InputError, match="lost the connection"):
        study(rules_of(LOTTERY), 10**8, on_progress=lambda _: scheduler.kill(), **terms)
    assert list(folder.glob("*.checkpoint"))


def test_a_cluster_that_cannot_be_reached_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        closed = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        for address in (closed, "", "carrier-pigeon://127.0.0.1:1", "127.0.0.1:port"):
            done = simulate(LOTTERY, "--cluster", address)
            assert done.exit_code == 1
            assert f"cannot reach a Dask scheduler at `{address}`" in done.stderr
