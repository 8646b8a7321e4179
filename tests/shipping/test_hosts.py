"""Node and the C host replay exported games to the same hashes as Python."""

import ctypes
import json
import re
import shutil
import struct
import zlib

import pytest
from exporting import VAULT, contents_of, export, need, run, unpack
from support import ROOT

import cardwright
from cardwright.kernel import codes
from cardwright.language.packs import shipped_packs
from cardwright.shipping import checks
from cardwright.shipping.module import module_files

MANUAL = (ROOT / "docs" / "shipping.md").read_text(encoding="utf-8")
REFUSED, LIMIT, BAD_SAVE = -1, -2, -3


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    """It has decks, settings, two or three seats, and a card that runs away."""
    folder = tmp_path_factory.mktemp("vault") / "a folder"
    assert export(VAULT, "--module", folder).exit_code == 0
    return folder


@pytest.fixture(scope="module")
def built(vault):
    need("wasm2c", "cc", "make")
    done = run("make", "-C", vault / "c", "all", "build/check", "CFLAGS=-O0")
    assert done.returncode == 0, done.stderr
    return vault / "c" / "build"


@pytest.fixture(params=["node", "c"])
def checker(request, vault):
    if request.param == "c":
        return [request.getfixturevalue("built") / "check"]
    need("node")
    return ["node", vault / "js" / "check.js"]


def last_hashes(files):
    return [
        re.findall(r"^(?:take \d+|new \d+ \d+ \d+) (\d+)", it.read_text(), re.M)[-1] for it in files
    ]


def test_a_host_agrees_with_every_recorded_game(checker, vault):
    files = sorted((vault / "checks").iterdir())
    commands = {line.split()[0] for it in files for line in it.read_text().splitlines()}
    assert commands == {
        "cardwright-check",
        "number",
        "deck",
        "new",
        "take",
        "bot",
        "save",
        "limit",
        "end",
    }
    done = run(*checker, *files)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.findall(r"agree, up to (\d+)", done.stdout) == last_hashes(files)


@pytest.mark.parametrize("game", shipped_packs())
def test_node_agrees_on_each_pack(game, tmp_path, monkeypatch):
    need("node")
    monkeypatch.setattr(checks, "GAMES", 1)
    monkeypatch.setattr(checks, "MOST_DECISIONS", 120)
    folder = unpack(module_files(contents_of(game)), tmp_path)
    done = run("node", folder / "js" / "check.js")
    assert (done.returncode, done.stderr) == (0, "")
    files = sorted((folder / "checks").iterdir())
    assert re.findall(r"agree, up to (\d+)", done.stdout) == last_hashes(files)


def test_the_recorded_hashes_are_those_of_pythons_states(vault):
    lines = [it.split() for it in (vault / "checks" / "1.txt").read_text().splitlines()]
    names = [it["title"] for it in json.loads((vault / "manifest.json").read_text())["cards"]]
    decks = [[names[int(it)] for it in line[5::2]] for line in lines if line[0] == "deck"]
    low, high = next(map(int, line[2:4]) for line in lines if line[0] == "new")
    game = cardwright.load(VAULT, executor="python").new_game(decks, seed=low + (high << 32))
    taken = [line for line in lines if line[0] == "take"]
    for _, index, state, _ in taken:
        game.apply(game.options()[int(index)])
        assert zlib.crc32(game._state) == int(state)
    assert taken


def test_a_check_that_does_not_fit_fails_at_its_line(checker, vault, tmp_path):
    texts = [it.read_text() for it in sorted((vault / "checks").iterdir())]
    faults = {}
    for command, word, fault in [
        ("take", 2, "the state's hash is"),
        ("take", 3, "the hash of what is shown is"),
        ("bot", 4, "the bot's choice is"),
        ("save", 1, "the save's checksum is"),
        ("deck", 3, "the deck's legality is"),
        ("cardwright-check", 1, "this is not a recorded game of version 1"),
    ]:
        lines = next(it for it in texts if f"{command} " in it).splitlines()
        number = next(n for n, it in enumerate(lines) if it.startswith(command))
        words = lines[number].split()
        words[word] = str(int(words[word]) ^ 1)
        lines[number] = " ".join(words)
        (path := tmp_path / f"{len(faults)}.txt").write_text("\r\n".join(lines))
        faults[path] = f"{path}:{number + 1}: {fault}"
    (short := tmp_path / "short.txt").write_text(texts[0].removesuffix("end\n"))
    done = run(*checker, *faults, short)
    assert (done.returncode, done.stdout) == (1, "")
    assert [it for it in [*faults.values(), "the file is cut short"] if it not in done.stderr] == []


@pytest.fixture
def library(built):
    """As Unity's P/Invoke would call it."""
    loaded = ctypes.CDLL(str(built / "libcardwright.so"))
    loaded.cw_open.restype, loaded.cw_words.restype = (
        ctypes.c_void_p,
        ctypes.POINTER(ctypes.c_int32),
    )
    loaded.cw_hash.restype = ctypes.c_uint32
    assert loaded.cw_open(2) is None
    game = ctypes.c_void_p(loaded.cw_open(1))

    def call(name, *values):
        arrays = [(ctypes.c_int32 * len(it))(*it) if isinstance(it, list) else it for it in values]
        return getattr(loaded, f"cw_{name}")(game, *arrays)

    yield call
    call("close")


def started(library, cards):
    """The same game in C and in Python."""
    rules = cardwright.load(VAULT)
    placed = rules._card_names.placed(rules.read_deck(cards))
    for seat in range(2):
        assert library("set_deck", seat, [it for card in placed for it in card], len(placed)) == 0
    assert library("new_game", 2, ctypes.c_uint64(2**63 + 5)) == 0
    return rules.new_game([cards] * 2, seed=2**63 + 5)


def test_the_c_host_refuses_bad_calls_and_loses_nothing(library):
    calls = [("apply", 0), ("options",), ("status",), ("save",), ("view", 0), ("log", 0)]
    assert [library(*it) for it in calls] == [REFUSED] * len(calls)
    game = started(library, ["Ouroboros"])
    seed = ctypes.c_uint64(1)
    calls = [("apply", 99), ("view", 2), ("log", 2), ("set_number", -1, 0), ("advise", 99, 1, seed)]
    calls += [("new_game", 1, seed), ("new_game", 4, seed), ("set_deck", 0, [999, 2], 1)]
    assert [library(*it) for it in calls] == [REFUSED] * len(calls)
    texts = [it.text for it in game.options()]
    assert library("apply", next(n for n, it in enumerate(texts) if it.startswith("play"))) == LIMIT
    assert library("words")[0] in (codes.TOO_DEEP, codes.TOO_MANY_STEPS, codes.TOO_MUCH_PENDING)
    size = library("save")
    saved = library("words")[:size]
    spoilt = [saved[:-1], [*saved[:20], saved[20] ^ 1, *saved[21:]], []]
    assert [library("load", it, len(it)) for it in spoilt] == [BAD_SAVE] * 3
    assert library("why_not", 0, 9999, 0) == codes.NOT_GRANTED
    assert library("apply", texts.index("pass")) == 0
    game.apply("pass")
    assert library("hash") == zlib.crc32(game._state)


def test_a_save_of_the_c_hosts_opens_in_javascript(library, vault, tmp_path):
    need("node")
    assert library("set_number", 2, 7) == 0
    started(library, ["Ruby", "Jade"])
    size = library("save")
    (tmp_path / "saved").write_bytes(struct.pack(f"<{size}i", *library("words")[:size]))
    script = """
      import { readFileSync } from "node:fs";
      import { Rules } from "./js/game.js";
      const rules = await Rules.load(readFileSync("game.wasm"));
      const saved = readFileSync(process.argv[1]);
      const game = rules.restore(saved);
      const hash = game.hash();
      const refusals = [
        () => rules.restore(saved.subarray(4)), () => game.apply(99), () => game.apply("fly"),
        () => game.view(5), () => rules.newGame(), () => game.advise({ bot: "oracle" }),
      ].map((call) => { try { call(); } catch (error) { return error.name; } });
      game.apply("peek");
      const peeked = [0, 1].map((seat) => game.log(seat).find((it) => it.name === "Peeked"));
      console.log(JSON.stringify([hash, game.settings, refusals, peeked.map((it) => it?.values)]));
    """
    done = run("node", "--input-type=module", "-e", script, tmp_path / "saved", cwd=vault)
    peeked = [{"card": {"card": "Jade", "handle": None}}, None]
    assert json.loads(done.stdout) == [library("hash"), {"rounds": 7}, ["RangeError"] * 6, peeked]


def test_the_manual_has_every_call(built, vault):
    declared = set(
        re.findall(r"^CW_API .*?(cw_\w+)\(", (vault / "c" / "cardwright.h").read_text(), re.M)
    )
    assert set(re.findall(r"`(cw_\w+)\(", MANUAL)) == declared


def test_the_manuals_examples_run(built, vault, tmp_path):
    need("node")
    folder = unpack(module_files(contents_of("course")), tmp_path)
    (folder / "play.mjs").write_text(re.findall(r"```js\n(.*?)```", MANUAL, re.S)[0])
    assert re.fullmatch(r"won by \[.*\]\n", run("node", "play.mjs", cwd=folder).stdout)
    (folder / "play.c").write_text(re.findall(r"```c\n(.*?)```", MANUAL, re.S)[0])
    shutil.copy(built / "libcardwright.so", folder)
    flags = ["-Wall", "-Werror", "-Ic", "-L.", "-lcardwright", "-Wl,-rpath,."]
    assert run("cc", "play.c", *flags, "-o", "play", cwd=folder).stderr == ""
    assert re.fullmatch(r"winners: \d+\n", run("./play", cwd=folder).stdout)
