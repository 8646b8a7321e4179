"""A host that knows only docs/module.md can play the module, and gets the same games."""

import json
import re
import struct

import pytest
import wasmtime
from support import ROOT

import cardwright
from cardwright.compiler.build import build_wasm
from cardwright.language.checker import check
from cardwright.language.packs import bundle_of


@pytest.fixture(scope="module")
def binary():
    return build_wasm(check(bundle_of("course")).catalogue).module


@pytest.fixture
def host(binary):
    store = wasmtime.Store()
    exports = wasmtime.Instance(store, wasmtime.Module(store.engine, binary), []).exports(store)

    def call(name, *arguments):
        return exports[name](store, *arguments)

    def fetch(name, *arguments):
        words, start = call(name, *arguments), call("buffer_address")
        return struct.unpack(f"<{words}i", exports["memory"].read(store, start, start + 4 * words))

    return call, fetch


def test_the_interface_is_as_documented(binary):
    module = wasmtime.Module(wasmtime.Engine(), binary)
    page = (ROOT / "docs" / "module.md").read_text()
    documented = {
        name: len(re.findall(r"\w+", parameters))
        for name, parameters in re.findall(r"^\| `(\w+)\((.*?)\)`", page, re.MULTILINE)
    }
    exported = {it.name: len(it.type.params) for it in module.exports if it.name != "memory"}
    assert exported == documented
    assert module.imports == []


def test_the_module_carries_its_manifest_and_version(binary, host):
    manifest = json.loads(binary[binary.rindex(b"cardwright.manifest") + 19 :])
    assert manifest["interface"] == host[0]("interface_version") == 1
    assert manifest["fingerprint"] == cardwright.load("course").fingerprint


def test_a_plain_host_plays_the_same_game(host):
    call, fetch = host
    game = cardwright.load("course").new_game(seed=(5 << 32) + 9)
    call("new_game", 2, 9, 5)
    while not game.over:
        seat, over, _, turn, decisions, count, players, _ = fetch("save_state")[:8]
        assert (seat, over, turn, decisions) == (game.player, 0, game.turn, game.decisions)
        assert (count, players) == (len(fetch("list_options")) // 6, 2)
        assert call("apply_option", count) == call("apply_option", -1) == 1
        assert call("apply_option", decisions % count) == 0
        game.apply(game.options()[decisions % count])
    state = fetch("save_state")
    assert game.to_bytes().endswith(struct.pack(f"<{len(state)}i", *state))


def test_arguments_out_of_range_are_refused(host):
    call, _ = host
    call("new_game", 2, 0, 0)
    calls = [("new_game", 3, 0, 0), ("set_number", 10**6, 1), ("set_deck", 2, 0), ("view_for", 2)]
    assert [call(*it) for it in calls] == [-1] * 4
