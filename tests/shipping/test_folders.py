"""What the command writes, and what it leaves alone."""

import json
import struct
import zlib
from html.parser import HTMLParser

import pytest
from exporting import export
from support import write

from cardwright.shipping.icons import drawn_icon

TITLE = "</title><script>alert(1)</script> & 'static/x' */ $& é"
RULES = f"""
    pile Hand private
    archetype Imp
      art "art/imp #1.svg"
    archetype Ogre
      art "../secret.png"
    game
      players 1
      on start
        choose it_is from 1 to 2
        end game drawn
    layout
      title "{TITLE}"
      about "<b> & </b>"
    """


@pytest.fixture
def pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "secret.png", "outside the pack")
    write(tmp_path, "tiny/art/imp #1.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>")
    return write(tmp_path, "tiny/pack.ledger", RULES).parent


def files_in(folder):
    paths = (it for it in folder.rglob("*") if it.is_file())
    return {it.relative_to(folder).as_posix(): it.read_bytes() for it in paths}


def test_snakes_is_under_a_megabyte_compressed(tmp_path):
    report = json.loads(export("snakes", "--web", tmp_path, "--json").stdout)
    files = files_in(tmp_path)
    assert sum(it.startswith("art/") and it.endswith(".svg") for it in files) >= 32
    assert (
        report["compressed_bytes"]
        < sum(len(zlib.compress(it, wbits=31)) for it in files.values())
        < 10**6
    )


def test_users_text_stays_text_and_nothing_outside_the_pack_is_published(pack, tmp_path):
    done = export("tiny", "--web", "site")
    assert "note: found no picture `../secret.png`" in done.stdout
    files, tags, texts = files_in(tmp_path / "site"), [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(files["index.html"].decode())
    assert TITLE in texts and json.loads(files["manifest.webmanifest"])["name"] == TITLE
    assert ("meta", {"name": "description", "content": "<b> & </b>"}) in tags
    assert [tag for tag, _ in tags].count("script") == 1
    linked = [it.get("href") or it.get("src") for tag, it in tags if tag in ("link", "script")]
    assert set(linked) <= files.keys()
    assert not any(
        b"outside the pack" in it or str(tmp_path).encode() in it for it in files.values()
    )


@pytest.mark.parametrize("form", ["--web", "--module"])
def test_no_export_tells_of_the_designers_folders(pack, tmp_path, monkeypatch, form):
    home = tmp_path / "private_home"
    pack = pack.rename(write(home, "more.ledger", "event Rang\n  stop").parent / "tiny")
    picture = write(pack, "art/elf.svg", "<svg/>")
    rows = f"Name,Art,Rule\nElf,{picture},raise Rang\nOrc,C:\\private_home\\orc.png,stop\n"
    sheet = write(home, "cards.csv", rows)
    columns = ('"Name" is name', '"Art" is art', '"Rule" is after Rang')
    lines = [f'use "{home}/more.ledger"', f'sheet "{sheet}"', *(f"  column {it}" for it in columns)]
    write(pack, "pack.ledger", RULES.replace("players 1", "players 1\n      decks into Hand"))
    lines += ["deck rule Any", "  require yes", "invariant count of players == 1"]
    write(pack, "cards.ledger", "\n".join(lines))
    assert export(pack, form, tmp_path / "typed_in_full").stderr == ""
    files = files_in(tmp_path / "typed_in_full")
    assert [name for name, it in files.items() if b"private_home" in it] == []
    (module,) = (it for name, it in files.items() if name.endswith("game.wasm"))
    assert b'"tiny/pack.ledger"' in module and b'"cards.csv, row 2, column C (Rule)"' in module
    (address,) = (name for name, it in files.items() if it == b"<svg/>")
    assert any(
        address.encode() in it
        for name, it in files.items()
        if name.endswith(("art.json", "catalogue.json"))
    )
    monkeypatch.chdir(pack)
    assert export(".", form, tmp_path / "from_inside").exit_code == 0
    assert files_in(tmp_path / "from_inside") == files


def test_exporting_again_replaces_only_its_own_files(pack, tmp_path):
    site = tmp_path / "site"
    write(site, "CNAME", "mine")
    assert export("tiny", "--web", site).exit_code == 0
    first = files_in(site)
    assert export("tiny", "--web", site).exit_code == 0 and files_in(site) == first
    (old,) = site.glob("app-*")
    write(site, "art/mine.svg", "mine")
    write(pack, "art/imp #1.svg", "<svg/>")
    assert export("tiny", "--web", site).exit_code == 0
    after = files_in(site)
    assert after["CNAME"] == after["art/mine.svg"] == b"mine"
    assert not old.exists() and len(after) == len(first) + 1
    assert after["service_worker.js"] != first["service_worker.js"]


@pytest.mark.parametrize(("form", "name"), [("--web", "index.html"), ("--module", "README.md")])
def test_a_users_file_in_the_way_stops_the_export(pack, tmp_path, form, name):
    write(tmp_path, f"out/{name}", "mine")
    done = export("tiny", form, "out")
    assert done.exit_code == 1 and name in done.stderr and "--force" in done.stderr
    assert files_in(tmp_path / "out") == {name: b"mine"}
    assert export("tiny", form, "out", "--force").exit_code == 0
    write(tmp_path, f"out/{name}", "edited")
    assert f"kept your edited `{name}`" in export("tiny", form, "out").stdout
    assert (tmp_path / "out" / name).read_text() == "edited"
    other = export("tiny", "--web" if form == "--module" else "--module", "out")
    assert other.exit_code == 1 and f"holds a {form} export" in other.stderr


def test_a_folder_that_cannot_be_written_is_an_error(pack, tmp_path):
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked" / "art").symlink_to(pack)
    before = files_in(pack)
    for folder in ("secret.png", "secret.png/site", "linked"):
        done = export("tiny", "--web", folder)
        assert done.exit_code == 1 and "[unwritable-file]" in done.stderr
    assert files_in(pack) == before


def test_a_packs_own_icon_is_used_if_phones_can_take_it(pack, tmp_path):
    icon = drawn_icon(200, "#102030")
    rows = zlib.decompress(icon[41 : 41 + struct.unpack_from(">I", icon, 33)[0]])
    assert len(rows) == 200 * 601 and rows[1:4] == b"\x10\x20\x30" != rows[100 * 601 + 301 :][:3]
    for content, fault in [(b"GIF89a", "not a whole PNG"), (drawn_icon(64, "#000000"), "64 by 64")]:
        (pack / "icon.png").write_bytes(content)
        assert fault in export("tiny", "--web", "site").stderr
    (pack / "icon.png").write_bytes(icon)
    export("tiny", "--web", "site")
    (listed,) = json.loads((tmp_path / "site" / "manifest.webmanifest").read_text())["icons"]
    assert (listed["sizes"], (tmp_path / "site" / listed["src"]).read_bytes()) == ("200x200", icon)


def test_wrong_usage_and_faulty_rules_write_nothing(pack, tmp_path):
    wrong = [[], ["--web", "a", "--module", "b"], ["--web", ""], ["--web", "a", "--decision", "3"]]
    assert [export("tiny", *it).exit_code for it in wrong] == [2] * 4
    write(pack, "pack.ledger", "pile Hand")
    done = export("tiny", "--web", "a", "--json")
    assert done.exit_code == 1 and json.loads(done.stdout)["errors"][0]["code"] == "no-game"
    assert not (tmp_path / "a").exists()
