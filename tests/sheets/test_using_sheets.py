import json
import pickle
from pathlib import Path

import pytest
from typer.testing import CliRunner

import cardwright
from cardwright.cli import app
from cardwright.engine.loading import content_key
from cardwright.language.checker import check
from cardwright.language.narrowing import Outline
from cardwright.language.packs import bundle_of
from cardwright.table.pack_files import PackFiles


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_a_game_from_a_sheet_plays_logs_and_travels(desk):
    desk.put(2, "Card name", 'Jo "Smith"')
    desk.put(2, "When played", "gain Gold 1\nraise Hit of self")
    rules = cardwright.load("game.ledger", executor="python")
    game = rules.new_game(seed=1, settings={"JoSmith.gold": 5})
    assert len(game.view(0).players[0].piles["Hand"]) == 7
    game.apply(next(it for it in game.options() if 'Jo "Smith"' in it.text))
    assert game.view(0).players[0].fields["Gold"] == 5
    lines = [it.line for it in game.log() if it.name == "Hit"]
    assert lines == ["cards.csv, row 2, column G (When played):2"]
    cardwright.export_play(game, "moment.play")
    assert cardwright.open_position(rules, "moment.play").view(0) == game.view(0)
    Path("cards.csv").unlink()
    assert pickle.loads(pickle.dumps(rules)).cards == rules.cards


def test_an_edit_changes_the_cache_key_and_is_seen_by_the_server(desk):
    files, before = PackFiles(), bundle_of("game.ledger")
    files.follow(before)
    stamp = files.look()
    desk.put(2, "Mana", "12")
    assert files.look() != stamp
    assert content_key(bundle_of("game.ledger")) != content_key(before)


def test_narrowing_leaves_rows_out_and_keeps_what_they_name(desk):
    desk.put(4, "Type", "spell")
    desk.put(4, "When played", 'make "café griffin" in Field\nmake Wolf in Field')
    desk.rules(["archetype Wolf", "archetype Bear", "override game", "  players 2"])
    path = Path("game.ledger")
    path.write_text(path.read_text("utf-8").replace("catalogue", "Field"), "utf-8")
    whole = bundle_of("game.ledger")
    narrowed = Outline(whole).narrowed(["tithe"])
    assert set(check(narrowed).catalogue.archetypes) == {"Tithe", "CaféGriffin", "Wolf"}
    assert content_key(narrowed) != content_key(Outline(whole).narrowed(["tithe", "sentry"]))


@pytest.mark.parametrize(
    ("encoding", "dialect"),
    [
        ("utf-8", {"lineterminator": "\n"}),
        ("cp1252", {"delimiter": ";"}),
        ("utf-8-sig", {"quoting": 1}),
        ("utf-16", {"delimiter": "\t"}),
    ],
)
def test_writing_back_keeps_the_dialect_and_encoding(desk, encoding, dialect):
    desk.rows[3][6] = "  " + desk.rows[3][6]
    desk.save(desk.written([["Title"], *desk.rows], **dialect), encoding)
    tuning = "CaféGriffin.cost=10 CaféGriffin.armor_bonus=-2 Tithe.number=9 Sentry.attack=4"
    done = run("tuning", "game.ledger", "--write", *(f"--set={it}" for it in tuning.split()))
    assert "cards.csv, row 4, column D (Mana)\n- 5\n+ 10\n" in done.stdout
    assert done.stdout.endswith("changed 4 cells in 1 file\n")
    desk.rows[2][3], desk.rows[4][4] = "10", "4"
    desk.rows[2][7] = desk.rows[2][7].replace("+1", "-2")
    desk.rows[3][6] = desk.rows[3][6].replace("< 3", "< 9")
    expected = desk.written([["Title"], *desk.rows], **dialect).encode(encoding)
    assert Path("cards.csv").read_bytes() == expected


def test_writing_back_lengthens_a_short_row(desk):
    desk.save("Card name,Mana,Type,Copies,Keywords,Atk,When played,Other rules,Flavour\nImp, 1.0 ")
    settings = ("--set=Imp.attack=3", "--set=Imp.quantity=2", "--set=Imp.cost=7")
    assert run("tuning", "game.ledger", "--write", *settings).exit_code == 0
    assert Path("cards.csv").read_text().endswith("\nImp, 7 ,,2,,3")


def test_a_workbook_gets_a_list_of_cells(desk):
    desk.xlsx({"Cards": desk.rows[:4]})
    saved = Path("cards.xlsx").read_bytes()
    done = run("tuning", "game.ledger", "--write", "--set", "Tithe.gold=4")
    assert done.stdout == (
        "workbooks are never written to, so change 1 cell by hand:\n"
        'cards.xlsx, tab "Cards", row 4, column G (When played)\n- gain Gold 3\n+ gain Gold 4\n'
    )
    assert Path("cards.xlsx").read_bytes() == saved
    desk.rows[4][4] = (
        '<table:table-cell table:formula="of:=1+1" office:value-type="float" office:value="2"/>'
    )
    desk.ods(desk.rows)
    done = run("tuning", "game.ledger", "--json", "--set", "Sentry.attack=4")
    place = {"file": "cards.ods", "tab": "Cards", "row": 5, "column": "E", "header": "Atk"}
    change = {"before": "2", "after": "4", "by_hand": True, "formula": True}
    assert json.loads(done.stdout)["cells"] == [place | change]


def test_json_errors_name_the_cell(desk):
    desk.put(3, "Other rules", "after Hit\n  gain Gol 1")
    [error] = json.loads(run("check", "game.ledger", "--json").stdout)["errors"]
    assert (error["file"], error["line"], error["column"]) == ("cards.csv", 2, 8)
    assert error["cell"] == {"tab": None, "row": 3, "column": "H", "header": "Other rules"}


def test_writing_back_keeps_totals_true(desk):
    def sheet(mana, *sums):
        header, first, *rest = desk.rows
        rest[0][3] = mana
        one, two, both = (
            [it, "", "", n] for it, n in zip(("Subtotal", "Subtotal", "Total"), sums, strict=True)
        )
        return desk.written([header, first, one, *rest, two, both])

    desk.save(sheet("5", "2", "9", "11"))
    done = run("tuning", "game.ledger", "--write", "--set=CaféGriffin.cost=7")
    assert done.stdout.endswith("changed 3 cells in 1 file\n")
    assert Path("cards.csv").read_bytes() == sheet("7", "2", "11", "13").encode()
