import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import command, write

import cardwright
from cardwright.compiler import build
from cardwright.engine import cache

RULES = "game\n  players 1\n  on start\n    choose n from 1 to 3\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDWRIGHT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def builds(monkeypatch):
    counted = []
    for name in ("build_wasm", "build_python"):
        real = getattr(build, name)
        monkeypatch.setattr(build, name, lambda *it, real=real: counted.append(it) or real(*it))
    return counted


def options(path, executor="wasm"):
    return len(cardwright.load(path, executor=executor).new_game().options())


@pytest.mark.parametrize("executor", ["wasm", "python"])
def test_rules_are_built_once_and_again_when_any_file_changes(executor, folder, builds, tmp_path):
    used, main = write(tmp_path, "used.ledger", RULES), write(tmp_path, "main.ledger", "use used\n")
    assert (options(main, executor), options(main, executor), len(builds)) == (3, 3, 1)
    used.write_text(RULES.replace("3", "5"))
    assert (options(main, executor), len(builds)) == (5, 2)


@pytest.mark.parametrize("executor", ["wasm", "python"])
def test_a_damaged_entry_is_rebuilt(executor, folder, builds, tmp_path):
    path = write(tmp_path, "game.ledger", RULES)
    options(path, executor)
    (entry,) = folder.iterdir()
    generator, whole = random.Random(1), entry.read_bytes()
    damaged = [b"", whole[: len(whole) // 2]]
    for position in (3, 30, *generator.sample(range(len(whole)), 2)):
        damaged.append(whole[:position] + bytes([whole[position] ^ 4]) + whole[position + 1 :])
    for content in damaged:
        entry.write_bytes(content)
        assert options(path, executor) == 3
    assert len(builds) == 1 + len(damaged)
    options(path, executor)
    assert len(builds) == 1 + len(damaged)


def test_an_entry_under_another_name_is_not_trusted(folder):
    cache.write("one", b"content")
    (folder / "one.entry").rename(folder / "two.entry")
    assert cache.read("two") is None


def test_a_cache_that_cannot_be_written_is_done_without(folder, tmp_path):
    folder.write_text("a file is in the way")
    assert options(write(tmp_path, "game.ledger", RULES)) == 3


def test_old_entries_make_room(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    for number in range(10):
        cache.write(f"entry{number}", bytes(1000))
    assert len(list(folder.iterdir())) == 2


def test_processes_share_one_cache(folder):
    def simulate(_):
        done = command("simulate", "course", "--games", 200, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["wins"]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(simulate, range(6))
    assert others == [first] * 5
    assert [entry.suffix for entry in folder.iterdir()] == [".entry"]


def test_cached_plays_follow_edits_to_the_play_and_to_the_rules(folder, tmp_path):
    rules = write(tmp_path, "game.ledger", "stat Size\narchetype Box\n  base Size 1\n")
    plays = 'catalog game.ledger\nplay "size"\n  make box Box\n  expect box.Size = 1\n'
    play = write(tmp_path, "game.play", plays)
    assert [command("test", play).returncode for _ in range(2)] == [0, 0]
    rules.write_text(rules.read_text().replace("1", "2"))
    first, cached = command("test", play), command("test", play)
    assert first.stdout == cached.stdout
    assert "actual:   box.Size = 2" in cached.stdout
    play.write_text(plays.replace("1", "2"))
    assert command("test", play).returncode == 0
