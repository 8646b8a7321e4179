import json
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader
from typer.testing import CliRunner

from cardwright.cli import app
from cardwright.language.layout_clauses import ICONS
from cardwright.printing.faces import Face, _without_common_text
from cardwright.printing.pictures import outlines

MM = 72 / 25.4
RULES = """\
pile Deck
stat Cost
template archetype Card(cost)
  base Cost cost
game
  players 1
  decks into Deck
sheet "cards.csv" from Card
  column "Name" is name
  column "Copies" is quantity
  column "Cost" is cost
  column "Text" is text
  column "Art" is art
layout
  face Ghost as pips
"""
CARDS = f"""\
Name,Copies,Cost,Text,Art
Żółw <b>Щит,7,2,Pay {{cost}} & go.,red.svg
Windbag,2,1,{"blah " * 700}end,blue.png
Cut,0,1,Gone,
Ghost,1,3,竜 \U0010fffd,lost.png
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("print")
    (folder / "game.ledger").write_text(RULES)
    (folder / "cards.csv").write_text(CARDS, encoding="utf-8")
    (folder / "red.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="4cm" height="3cm">'
        '<rect width="100%" height="100%" fill="#f00"/></svg>'
    )
    Image.new("RGB", (30, 90), "#0000ff").save(folder / "blue.png")
    return folder


@pytest.fixture
def export(folder, monkeypatch):
    monkeypatch.chdir(folder)

    def run(*options):
        arguments = ["export", "game.ledger", "--print", "out.pdf", "--json", *options]
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        return json.loads(done.stdout)

    return run


def placed(page):
    """Each card's design, and its bottom left corner in millimetres."""
    cards = []
    for values, operator in page.get_contents().operations:
        if operator == b"cm":
            corner = (float(values[4]) / MM, float(values[5]) / MM)
        elif operator == b"Do":
            cards.append((page["/Resources"]["/XObject"][values[0]].get_object(), *corner))
    return cards


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_each_back_lies_behind_a_front(export, paper, size):
    report = export("--paper", paper)
    assert (report["cards"], report["designs"], report["pages"]) == (10, 3, 4)
    pages = PdfReader("out.pdf").pages
    assert [it / MM for it in pages[0].mediabox.upper_right] == pytest.approx(size, abs=0.1)
    assert [len(placed(it)) for it in pages] == [9, 9, 1, 1]
    for front, back in (pages[:2], pages[2:]):
        for (_, x, y), (_, back_x, back_y) in zip(placed(front), placed(back), strict=True):
            assert (size[0] - x - 63, y) == pytest.approx((back_x, back_y), abs=0.1)
            assert 5 < x < size[0] - 68 and 5 < y < size[1] - 93
    assert Counter(it for _, it in pages[0].get_contents().operations)[b"l"] == 8


def test_text_and_art(export):
    notes = export("--back", "none", "--set", "ŻółwBЩит.cost=9")["notes"]
    first, last = PdfReader("out.pdf").pages
    text = first.extract_text()
    assert "Pay 9 & go." in text and "<b>Щит" in text and "Gone" not in text
    assert text.count("blah") == 2 * 700 and "竜" in last.extract_text()
    middles = [it.image.getpixel((99, 99)) for it in first.images]
    assert {tuple(round(it / 255) for it in pixel) for pixel in middles} == {(1, 0, 0), (0, 0, 1)}
    for part in (
        "Windbag is too small",
        "Ghost is printed without `lost.png`",
        "U+10FFFD",
        "blanks or boxes",
    ):
        assert any(part in it for it in notes)


def test_a_playing_card_has_only_the_text_that_is_its_own():
    face = Face("", ("Red",), "", "", "", "", "", "", "", True, ())
    texts = {"a": "Red. Follow suit.", "b": "Follow suit. Draw a card.", "c": "Red. Follow suit."}
    faces = _without_common_text({name: replace(face, text=it) for name, it in texts.items()})
    assert [it.text for it in faces.values()] == ["", "Draw a card.", ""]


def test_a_deck_gives_its_own_quantities(export):
    Path("mine.txt").write_text("3 Cut\n1 Ghost\n")
    report = export("--deck", "mine.txt", "--back", "red.svg")
    assert (report["cards"], report["designs"], report["pages"]) == (4, 2, 2)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        (("--back", "cards.csv"), "unreadable-file"),
        (("--back", "lost.svg"), "unreadable-file"),
        (("--font", "red.svg"), "unreadable-file"),
        (("--set", "Cut.quantity=2000000000"), "limit"),
    ],
)
def test_bad_input_leaves_the_old_file(export, options, code):
    Path("out.pdf").write_text("old")
    assert [it["code"] for it in export(*options)["errors"]] == [code]
    assert Path("out.pdf").read_text() == "old"


def test_a_missing_extra_is_named(export, monkeypatch):
    monkeypatch.setitem(sys.modules, "resvg_py", None)
    assert "cardwright[print]" in export()["errors"][0]["hint"]


def test_every_icon_of_a_layout_can_be_drawn():
    assert set(ICONS) <= outlines().keys()
