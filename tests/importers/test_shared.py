import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardwright import InputError
from cardwright.importers import report
from cardwright.importers.checking import REFUSED, drop_refused
from cardwright.importers.folder import MANIFEST_FILE, write_folder
from cardwright.importers.outcome import Outcome, Place, Translated, Untranslatable
from cardwright.importers.rules_text import (
    Names,
    block,
    comment,
    file_name,
    identifier,
    printed_text,
    quoted,
)
from cardwright.language.checker import check
from cardwright.language.packs import Bundle
from cardwright.language.sources import Source

HOSTILE = st.text(st.sampled_from('a9 "\u201c\u201d\n\r\x85\u2028{}#/\\.:\0\u00e9\u4e2d'))


@given(HOSTILE | st.text())
def test_any_text_stays_text(text):
    lines = block(
        f"archetype {identifier(text)}",
        comment(text),
        f"text {printed_text(text)}",
        f"flavour {quoted(text)}",
    )
    catalogue = check(Bundle("game", (Source("game", "\n".join(lines)),))).catalogue
    assert list(catalogue.archetypes) == [identifier(text)]
    assert file_name(text).replace("_", "a").isalnum()


def test_names_are_readable_and_never_repeat():
    names = Names(["Flying"])
    wanted = ["Ancestor\u2019s Chosen", "\u00c6ther Vial", "J\u00f6tun", "flying", "Fly-ing", "9"]
    given = ["AncestorsChosen", "AetherVial", "Jotun", "Flying_2", "FlyIng_3", "Card9"]
    assert [names.new(name) for name in wanted] == given
    assert [file_name(it) for it in ("../../etc", "NUL", "")] == ["etc", "nul_", "other"]


def card(key, *needs, body='name "A card"'):
    return Translated(
        key, key, Place("cards", 1), "cards", block(f"archetype {key}", body), {*needs}
    )


def test_a_failure_spreads_to_all_that_need_it_and_is_ranked_by_them():
    cards = [card("A", "B"), card("B", "C", "A"), card("D", "E"), card("E", "D"), card("F", "Lost")]
    outcome = Outcome("test", "hearts", cards)
    outcome.fail("C", "C", Place("cards", 7), Untranslatable("warp", "warp:3"))
    outcome.drop_dependents()
    assert [it.key for it in outcome.cards] == ["D", "E"]
    assert report.report_data(outcome)["constructs"] == [
        {"construct": "warp", "cards": 3},
        {"construct": "unknown card", "cards": 1},
    ]
    assert "cards:7: C: warp: warp:3\n" in report.report_text(outcome)
    assert "cards:1: A: warp: it needs B\n" in report.report_text(outcome)


def test_a_card_that_does_not_check_is_dropped_alone():
    cards = [card("Aa"), card("Bb", body="tags Nothing"), card("Cc"), card("Dd", "Bb")]
    outcome = Outcome("test", "hearts", cards)
    drop_refused(outcome)
    assert [it.key for it in outcome.cards] == ["Aa", "Cc"]
    assert [(it.key, it.construct) for it in outcome.failures] == [("Bb", REFUSED), ("Dd", REFUSED)]


def test_untouched_files_are_replaced_or_removed(tmp_path):
    write_folder(tmp_path, {"a": "1\n", "in/b": "1\n"})
    (tmp_path / "a").write_bytes(b"1\r\n")
    (tmp_path / "mine").write_text("mine")
    written = write_folder(tmp_path, {"a": "2\n"})
    assert (written.changed, written.removed) == (["a"], ["in/b"])
    assert (tmp_path / "mine").exists()


@pytest.mark.parametrize("again", [{"a": "2", "b": "2"}, {"b": "2"}])
def test_an_edit_in_the_way_stops_everything_until_forced(tmp_path, again):
    write_folder(tmp_path, {"a": "1", "b": "1"})
    (tmp_path / "a").write_text("edited")
    with pytest.raises(InputError, match="has been edited"):
        write_folder(tmp_path, again)
    assert [(tmp_path / it).read_text() for it in "ab"] == ["edited", "1"]
    write_folder(tmp_path, again, force=True)
    assert {it.name: it.read_text() for it in tmp_path.glob("[ab]")} == again


def test_an_edit_is_kept_while_the_import_has_nothing_new_for_its_file(tmp_path):
    write_folder(tmp_path, {"a": "1", "b": "1"})
    (tmp_path / "a").write_text("edited")
    for _ in range(2):
        assert write_folder(tmp_path, {"a": "1", "b": "2"}).kept == ["a"]
    assert [(tmp_path / it).read_text() for it in "ab"] == ["edited", "2"]


@pytest.mark.parametrize("manifest", ["", "{broken", '{"version": 2}'])
def test_without_a_usable_manifest_nothing_is_overwritten(tmp_path, manifest):
    (tmp_path / "a").write_text("mine")
    (tmp_path / MANIFEST_FILE).write_text(manifest)
    with pytest.raises(InputError, match=r"not from an import|version 2"):
        write_folder(tmp_path, {"a": "1"})
    assert (tmp_path / "a").read_text() == "mine"


def test_nothing_outside_the_folder_is_touched(tmp_path):
    out = tmp_path / "out"
    write_folder(out, {"a": "1"})
    (tmp_path / "beside").write_text("1")
    manifest = json.loads((out / MANIFEST_FILE).read_text())
    manifest["files"]["../beside"] = manifest["files"]["a"]
    (out / MANIFEST_FILE).write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="leads out of"):
        write_folder(out, {"a": "1"}, force=True)
    assert (tmp_path / "beside").exists()
