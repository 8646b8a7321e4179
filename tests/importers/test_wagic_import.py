"""`import wagic`, on invented cards."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest
from support import command

from cardwright import InputError
from cardwright.engine.card_index import read_index
from cardwright.importers import report
from cardwright.importers.checking import REFUSED
from cardwright.importers.folder import write_folder
from cardwright.importers.wagic.importing import import_wagic, lexicon_of, translate
from cardwright.importers.wagic.sets import read_sets

HERE = Path(__file__).with_name("wagic")
ROWS = [it for it in (HERE / "cards.txt").read_text().splitlines() if it and it[0] != "#"]
MACRO = "#AUTO_DEFINE __CYCLE__($cost) $cost{cycle}:name(cycling) draw:1\n"


def block(row):
    name, types, mana, size, *rest = (it.strip() for it in re.split(r"(?<= )~(?= |$)", row))
    fields = dict(zip(("type", "subtype"), types.split(" - "), strict=False)) | {"mana": mana}
    fields |= dict(zip(("power", "toughness"), size.split("/"), strict=False))
    lines = [f"{key}={value}" for key, value in fields.items() if value]
    lines += [it if re.match(r"[a-z]+(\(\d\))?=", it) else f"auto={it}" for it in rest]
    return "\n".join(["[card]", f"name={name}", *lines, "[/card]\n"])


def sets_folder(folder, *rows):
    (folder / "primitives").mkdir(parents=True)
    (folder / "primitives" / "cards.txt").write_text(MACRO + "".join(map(block, rows)), "utf-8")
    return folder


def test_each_card_does_what_its_script_says(tmp_path):
    outcome = import_wagic(sets_folder(tmp_path / "sets", *ROWS))
    assert report.counts(outcome) == (len(ROWS), len(ROWS)), report.report_text(outcome)
    write_folder(tmp_path / "pack", outcome.files())
    done = command("test", *HERE.glob("*.play"), "--catalog", tmp_path / "pack")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "lines",
    [
        "foreach(land|mybattlefield) hmodifer:1",
        "text=Whenever a Djinn enters the battlefield, destroy it. ~ lord(djinn) destroy",
        "@each my upkeep turnlimited:life:1 ~ {1}:life:1 limit:1",
        "{1}:life:1 limit:\u00b2",
        "transforms((,newability[" * 13 + "flying" + "]))" * 13,
        "life:" + "twice" * 61 + "1",
    ],
)
def test_a_word_that_would_be_lost_or_a_limit_stops_the_card(tmp_path, lines):
    sets = read_sets(sets_folder(tmp_path, f"Lamp ~ Creature - Djinn ~ {{1}} ~ 1/1 ~ {lines}"))
    outcome, _ = translate(sets, lexicon_of(sets))
    assert [it.name for it in outcome.failures] == ["Lamp"]


BROKEN = """\
grade=borderline
a stray line
[card]
name=J\u00f6tun Fine
type=Creature
mana={G}
power=1
toughness=1
another stray line
[/card]
[card]
name=Unknown Word
type=Instant
mana={G}
auto=draw:1
auto=life:1 twice
[/card]
[card]
name=Unclosed
type=Land
[card]
name=Maker
type=Sorcery
mana={G}
auto=token(-7)
[/card]
[card]
name=Odd Token
type=Creature
abilities=banding
[/card]
[card]
type=Land
[/card]
[card]
name=Coded
type=Instant
mana={G}
alias=5
[/card]
[card]
name=grizzly bears
type=Creature
mana={9}
[/card]
[card]
name=../"\u201d{x}#
text=" use elsewhere {T} {
type=Sorcery
mana={G}
auto=may name(" by opponent) token(../up,Creature Bear,1/1,green)
[/card]
"""
PRINTINGS = "[meta]\nname=A set\n[/meta]\n" + "".join(
    f"[card]\nprimitive={name}\nid={number}\nrarity=C\n[/card]\n"
    for name, number in [("J\u00f6tun Fine", 1), ("Odd Token", -7), ("Left Out", 3)]
)


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("import")
    for name, text in {
        "primitives/cards.txt": BROKEN,
        "primitives/worse.txt": "grade=crappy\n[card]\nname=Left Out\ntype=Land\n[/card]\n",
        "ABC/_cards.dat": PRINTINGS,
    }.items():
        (folder / "sets" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "sets" / name).write_text(text, encoding="utf-8")
    done = command("import", "wagic", "sets", "--out", "pack", "--json", cwd=folder)
    assert done.returncode == 0
    return folder, json.loads(done.stdout)


def test_a_broken_card_is_listed_with_its_line_and_the_rest_import(imported):
    folder, data = imported
    assert (data["imported"], data["cards"]) == (3, 9)
    assert {it["name"]: (it["line"], it["construct"]) for it in data["failures"]} == {
        "Unknown Word": (16, "`twice` with `life`"),
        "Unclosed": (18, "a broken card"),
        "Maker": (21, "flag `banding`"),
        "Odd Token": (30, "flag `banding`"),
        "a card with no name": (32, "a broken card"),
        "Coded": (39, "a card that Wagic hard-codes"),
    }
    assert [it["line"] for it in data["warnings"]] == [2, 9]
    listed = (folder / "pack" / report.REPORT_FILE).read_text(encoding="utf-8")
    assert "primitives/cards.txt:21: Maker: flag `banding`: it needs Odd Token\n" in listed


def test_the_index_has_every_card_that_wagic_loads(imported):
    entries = {it.name: it for it in read_index(imported[0] / "pack").cards}
    assert "Left Out" not in entries
    assert entries["J\u00f6tun Fine"].printings == [(1, "ABC")]
    assert (entries["Odd Token"].archetype, entries["Odd Token"].is_token) == (None, True)
    assert entries["grizzly bears"].archetype == "GrizzlyBears"


def test_a_cards_words_never_become_rules_or_paths(imported):
    folder = imported[0]
    assert {it.name for it in folder.iterdir()} == {"sets", "pack"}
    written = (folder / "pack" / "cards" / "x.ledger").read_text(encoding="utf-8")
    assert written.splitlines() == [
        "archetype XCard from Sorcery(cost {G})",
        "  name \"../''[x]#\"",
        '  text "\' use elsewhere {{T}} ["',
        "  on effect",
        '    may asking "\' by opponent?"',
        "      create UpToken",
    ]


def test_importing_again_loses_no_edit_unasked(imported, tmp_path):
    shutil.copytree(imported[0], tmp_path, dirs_exist_ok=True)
    edited = tmp_path / "pack" / "cards" / "j.ledger"
    edited.write_text("# mine\n")
    source = tmp_path / "sets" / "primitives" / "cards.txt"
    source.write_text(BROKEN.replace("power=1", "power=2"), encoding="utf-8")
    done = command("import", "wagic", "sets", "--out", "pack", cwd=tmp_path)
    assert done.returncode == 1
    assert "j.ledger:1:1: error: this file has been edited" in done.stderr
    assert edited.read_text() == "# mine\n"
    done = command("import", "wagic", "sets", "--out", "pack", "--force", cwd=tmp_path)
    assert "imported 3 of 9 cards (33.3%)" in done.stdout
    assert "power 2" in edited.read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_files_read_alike_however_they_were_saved(imported, tmp_path, encoding):
    shutil.copytree(imported[0] / "sets", tmp_path, dirs_exist_ok=True)
    for path in (tmp_path / "primitives" / "cards.txt", tmp_path / "ABC" / "_cards.dat"):
        path.write_text(path.read_text("utf-8"), encoding=encoding, newline="\r\n")
    assert repr(read_sets(tmp_path).cards) == repr(read_sets(imported[0] / "sets").cards)


@pytest.mark.parametrize(
    ("make", "message"),
    [("", "there is no folder"), ("other", "has no `primitives`"), ("primitives", "has no cards")],
)
def test_a_wrong_folder_is_refused(tmp_path, make, message):
    if make:
        (tmp_path / "sets" / make).mkdir(parents=True)
    with pytest.raises(InputError, match=message):
        read_sets(tmp_path / "sets")


def test_a_mangled_script_is_translated_into_sound_rules_or_refused(tmp_path):
    generator = random.Random(1)
    pieces = re.findall(r"\w+|\W", " ".join(it for row in ROWS for it in row.split(" ~ ")[4:]))
    mangled = []
    for number in range(1500):
        name, *fixed, script = generator.choice(ROWS).split(" ~ ")
        words = re.findall(r"\w+|\W", script)
        place = generator.randrange(len(words))
        words[place : place + generator.randrange(3)] = generator.choices(pieces, k=number % 3)
        mangled.append(" ~ ".join([f"{name} {number}", *fixed, "".join(words).replace("~", "")]))
    outcome = import_wagic(sets_folder(tmp_path, *mangled))
    assert [it for it in outcome.failures if it.construct == REFUSED] == []
    assert 100 < report.counts(outcome)[0] < 1000


def test_most_of_wagics_own_cards_import(shared, wagic_cards):
    sets = read_sets(shared / "wagic" / "sets")
    failed = {it.name for it in read_index(wagic_cards).cards if not it.archetype}
    assert len(sets.cards) == 11_960
    assert len(sets.cards) - len(failed) >= 11_500
    for code in ("M10", "10E"):
        scripted = {
            card.name
            for card in sets.cards.values()
            if card.get("auto") and any(code == printed for _, printed in card.printings)
        }
        assert len(scripted & failed) < 0.05 * len(scripted)
