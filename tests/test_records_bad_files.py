"""Files that are damaged, from the future, or carry a module that misbehaves."""

import hashlib
import json
import lzma
import struct

import pytest
import wasmtime
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, command

from cardwright import InputError, Replay, open_save
from cardwright.compiler.core.wasm_format import custom_section
from cardwright.compiler.manifest import SECTION
from cardwright.engine import record_file
from cardwright.records import guarded, saves

GOOD = (ROOT / "tests" / "records" / "version-1.cwr").read_bytes()
# Read as docs/replays.md describes it.
SPLIT = 60 + int.from_bytes(GOOD[20:24], "little")
STORY, MODULE = json.loads(lzma.decompress(GOOD[60:SPLIT])), lzma.decompress(GOOD[SPLIT:])
MANIFEST = json.loads(guarded.section_named(MODULE, SECTION.encode()))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.cwr"


def sealed(story=STORY, module=MODULE):
    first, second = (lzma.compress(it, preset=0) for it in (json.dumps(story).encode(), module))
    head = struct.pack("<II", len(first), len(second)) + hashlib.sha256(first + second).digest()
    return b"cardwright record 1\n" + head + first + second


def with_manifest(module=MODULE, **changes):
    """The first section of that name is the one that counts."""
    section = custom_section(SECTION, json.dumps(MANIFEST | changes).encode())
    return module[:8] + section + module[8:]


def made_up(memory="1 1", extra="", **bodies):
    bodies = {"interface_version": "i32.const 1", **bodies}
    functions = (
        f'(func (export "{name}") (param {"i32 " * count}) (result i32) '
        f"{bodies.get(name, 'i32.const 0')})"
        for name, count in guarded._INTERFACE.items()
        if bodies.get(name) != ""
    )
    text = f'(module {extra} (memory (export "memory") {memory}) {" ".join(functions)})'
    return with_manifest(bytes(wasmtime.wat2wasm(text)))


def refusal(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError) as raised:
        open_save(path)
    (diagnostic,) = raised.value.diagnostics
    assert (diagnostic.span.file, bool(diagnostic.hint)) == (str(path), True)
    return diagnostic.message


@given(size=st.integers(1, 70) | st.integers(1, len(GOOD) - 1))
def test_a_file_that_is_cut_short(path, size):
    assert "cut short" in refusal(path, GOOD[:size])


@given(place=st.integers(0, 70) | st.integers(0, len(GOOD) - 1), bit=st.integers(0, 7))
def test_any_flipped_bit_is_found(path, place, bit):
    refusal(path, GOOD[:place] + bytes([GOOD[place] ^ 1 << bit]) + GOOD[place + 1 :])


FILES = {
    "is empty": lambda: b"",
    "not a save": lambda: b"2 Fireball\n",
    "has been altered since": lambda: GOOD + b"\n",
    "first line has been altered": lambda: GOOD.replace(b"\n", b"\r\n"),
    "format is version 2": lambda: GOOD.replace(b"record 1", b"record 2", 1),
    "interface is version 99": lambda: sealed(module=with_manifest(interface=99, cards=0)),
    "cannot be read": lambda: sealed(STORY | {"decisions": 3}),
    "incomplete": lambda: sealed(STORY | {"sights": []}),
    "at decision 1, `fly` is refused": lambda: sealed(STORY | {"decisions": ["fly"] * 4}),
    "not the game that was saved": lambda: sealed(STORY | {"sights": [0] * 5}),
    "no option or number `luck`": lambda: sealed(STORY | {"settings": {"luck": 1}}),
    "out of range for `goal`": lambda: sealed(STORY | {"settings": {"goal": 100}}),
    "not 9": lambda: sealed(STORY | {"setup": STORY["setup"] | {"players": 9}}),
    "not WebAssembly": lambda: sealed(module=b"\x7fELF" + MODULE),
    "not valid WebAssembly": lambda: sealed(module=with_manifest(MODULE[:500])),
    "do not fit its manifest": lambda: sealed(module=with_manifest(abilities=[])),
    "impossible number of players": lambda: sealed(module=with_manifest(players=[1, 10**9])),
}


@pytest.mark.parametrize("said", FILES)
def test_a_bad_file(path, said):
    assert said in refusal(path, FILES[said]())


FILL = "(memory.fill (i32.const 0) (i32.const 0) (i32.const 60000000))"
MODULES = [
    ("asks for imports", {"extra": '(import "host" "call" (func))'}),
    ("fixed size", {"memory": "1"}),
    ("for more than", {"memory": "60000 60000"}),
    ("cannot start", {"extra": "(table 100000000 funcref)"}),
    ("cannot start", {"extra": "(func $spin (loop br 0)) (start $spin)"}),
    ("wrong type", {"extra": '(func (export "wide") (result i64) i64.const 0)'}),
    ("has no `view_for`", {"view_for": ""}),
    ("another version", {"interface_version": "i32.const 7"}),
    ("outside its memory", {"buffer_address": "i32.const -4"}),
    ("too small a buffer", {"buffer_address": "i32.const 65532"}),
    ("runs for too long", {"new_game": "(loop br 0) i32.const 0"}),
    ("runs for too long", {"memory": "1000 1000", "new_game": f"(loop {FILL} br 0) i32.const 0"}),
    ("claims to have written -1 words", {"save_state": "i32.const -1"}),
    ("claims to have written 20,000 words", {"take_log": "i32.const 20000"}),
    ("fails in `set_deck`", {"set_deck": "unreachable"}),
    ("do not fit", {"new_game": "unreachable"}),
    ("do not fit", {}),
    ("no game can have", {"save_state": "i32.const 8"}),
]


@pytest.mark.parametrize(("said", "shape"), MODULES)
def test_a_bad_module(path, said, shape, monkeypatch):
    monkeypatch.setattr(guarded, "CALL_FUEL", 10_000_000)
    assert said in refusal(path, sealed(module=made_up(**shape)))


def test_unpacking_is_bounded(path, monkeypatch):
    monkeypatch.setattr(record_file, "MOST_BYTES", 1_000_000)
    assert "unpacks to more than" in refusal(path, sealed(module=bytes(2_000_000)))


@pytest.mark.parametrize("limit", ["OPENING_FUEL", "MOST_KEPT_BYTES"])
def test_opening_is_bounded(path, limit, monkeypatch):
    monkeypatch.setattr(saves, limit, 100)
    assert "too much time or memory" in refusal(path, GOOD)


def test_what_later_versions_may_add_is_passed_over(path):
    path.write_bytes(sealed(STORY | {"clock": [1]}, with_manifest(sounds=["bell"])))
    assert open_save(path).decisions == 4


@settings(max_examples=40)
@given(key=st.sampled_from([name for name, it in MANIFEST.items() if isinstance(it, list)]))
def test_a_manifest_that_lacks_names_gives_only_input_errors(path, key):
    path.write_bytes(sealed(module=with_manifest(**{key: []})))
    try:
        replay = Replay(path)
        replay.last_turn(0)
        replay.seek().log()
    except InputError as error:
        assert error.diagnostics[0].span.file == str(path)


def test_the_command_reports_a_bad_file(path):
    done = command("replay", path)
    assert (done.returncode, "there is no file" in done.stderr) == (1, True)
    path.write_bytes(GOOD[:100])
    done = command("replay", path, "--json")
    assert (done.returncode, json.loads(done.stdout)["errors"][0]["code"]) == (1, "bad-record")


def test_names_in_a_file_cannot_steer_the_terminal(path):
    path.write_bytes(sealed(module=with_manifest(name="red\x1b[31m")))
    assert command("replay", path).stdout.startswith("red [31m: 2 players")
