import datetime
import re
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardwright import InputError


def test_each_row_is_a_card(desk):
    cards, numbers = desk.cards()
    assert {name: it[:3] for name, it in cards.items()} == {
        "SmithsApprentice": ("Smith's Apprentice", ["Unit", "Fire"], "Hot, heavy work."),
        "CaféGriffin": (
            "Café Griffin",
            ["Unit", "Fire", "Flying", "FirstStrike"],
            "It never pays.",
        ),
        "Tithe": ("Tithe", ["Spell"], '"Pay up," she said.'),
        "Sentry": ("Sentry", ["Unit", "Fire", "Guard"], ""),
    }
    assert {key: it for key, it in numbers.items() if key.startswith(("Café", "Sentry"))} == {
        "CaféGriffin.cost": 5,
        "CaféGriffin.attack": 4,
        "CaféGriffin.quantity": 2,
        "CaféGriffin.gold": 2,
        "CaféGriffin.armor_bonus": 1,
        "Sentry.cost": 3,
        "Sentry.attack": 1,
        "Sentry.quantity": 1,
    }


def each_cell(change):
    return lambda desk: desk.written([[change(it) for it in row] for row in desk.rows])


def numbers_as(form):
    return each_cell(lambda it: form.format(it) if it.isdigit() else it)


def with_rows(change):
    return lambda desk: desk.written(change(desk.rows))


SAVED = {
    "semicolons": lambda desk: desk.written(delimiter=";"),
    "tabs": lambda desk: desk.written(delimiter="\t"),
    "named separator": lambda desk: "sep=|\r\n" + desk.written(delimiter="|"),
    "all quoted": lambda desk: desk.written(quoting=1),
    "spaces around quotes": lambda desk: desk.written(quoting=1).replace('","', '" , "'),
    "old Mac line ends": lambda desk: desk.text.replace("\n", "\r"),
    "no last line end": lambda desk: desk.text.rstrip(),
    "short rows": lambda desk: desk.text.replace("Guard,,,", "Guard"),
    "decomposed accents": lambda desk: desk.text.replace("é", "e\u0301"),
    "colour codes": lambda desk: desk.text.replace("Sentry", "\x1b[32mSentry\x1b[0m"),
    "stray spaces": each_cell(lambda it: f" \u00a0{it}\u200b "),
    "dashes for nothing": each_cell(lambda it: it or "\u2014"),
    "3.0": numbers_as("{}.0"),
    "3,00": numbers_as("{},00"),
    "+3": numbers_as("+{}"),
    "3.00E+00": numbers_as("{}.00E+00"),
    "guarded": numbers_as('="{}"'),
    "titles": with_rows(lambda rows: [["My game; v2, Mana"], [], ["", ""], *rows]),
    "blank rows": with_rows(lambda rows: [it for row in rows for it in (row, [], [""] * 9)]),
    "notes": with_rows(lambda rows: [rows[0], ["# Units"], *rows[1:], ["// cut", "Unit", "x"]]),
    "header again": with_rows(lambda rows: [*rows[:3], rows[0], *rows[3:]]),
    "header case": with_rows(
        lambda rows: [[it.upper().replace(" ", "_") for it in rows[0]], *rows[1:]]
    ),
    "columns moved": with_rows(lambda rows: [["", "Mine", *row[::-1]] for row in rows]),
    "totals": with_rows(lambda rows: [*rows, ["Total", "", "6", "11"]]),
    "subtotals": with_rows(
        lambda rows: [
            *(*rows[:2], ["Subtotal", "", "", "2"]),
            *(*rows[2:], ["Subtotal", "", "", "9"]),
            ["Grand total:", "", "", "11"],
        ]
    ),
    "filled down": with_rows(lambda rows: [*rows, ["", "", "0", "0"]]),
    "case of names": lambda desk: desk.text.replace(",Spell", ",SPELL").replace(
        "Flying, First Strike", "flying firststrike"
    ),
    "unindented rule": lambda desk: desk.text.replace("\n  gain Gold 2", "\ngain Gold 2"),
}


@pytest.mark.parametrize("form", SAVED)
def test_sheets_as_people_save_them_give_the_same_cards(desk, form):
    clean = desk.cards()
    desk.save(SAVED[form](desk))
    assert desk.cards() == clean


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(desk, encoding):
    clean = desk.cards()
    desk.save(desk.text, encoding)
    assert desk.cards() == clean


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Грифон", "cp1251"), ("Miecz złoty", "cp1250"), ("Café", "mac-roman"), ("ドラゴン", "cp932")],
)
def test_another_code_page_must_be_named(desk, name, encoding):
    desk.save(desk.text.replace("Café Griffin", name), encoding)
    assert desk.errors() == [
        "cards.csv, row 3, column A: this is not UTF-8, and does not look like Windows-1252 either"
    ]
    desk.rules([f'  encoding "{encoding}"'])
    assert name in [it[0] for it in desk.cards()[0].values()]


def test_the_other_roles_and_filters(desk):
    more = [
        ["Key", "Armour", "Flies?", "Element", "Power", "Text", "Picture", "Hit", "Status"],
        ["smith", "2", "x", "water", "7", "Gain {power}.", "art/a.png", "gain Gold power", "Final"],
        ["", "", "FALSE", "", "", "", "", "", ""],
        [*[""] * 8, "CUT"],
        [*[""] * 8, "idea"],
    ]
    desk.save(desk.written([[*a, *b] for a, b in zip(desk.rows, more, strict=True)]))
    roles = "id,base Armor,tag Flying,element,let power,text,art,after Hit of self".split(",")
    lines = [f'  column "{a}" is {b}' for a, b in zip(more[0], roles, strict=False)]
    desk.rules([*lines, '  rows where "Status" is not "cut" or "Idea"'])
    cards, numbers = desk.cards()
    assert list(cards) == ["Smith", "CaféGriffin"]
    assert cards["Smith"][:2] == ("Smith's Apprentice", ["Unit", "Water", "Flying"])
    assert (numbers["Smith.armor"], numbers["Smith.power"]) == (2, 7)
    assert desk.catalogue().archetypes["Smith"].art == "art/a.png"


@pytest.mark.parametrize(
    ("name", "identifier"),
    [("Game", "Game"), ("7 of cups", "Card7OfCups"), ("Jo\u2019s axe (old)", "JosAxeOld")],
)
def test_identifiers(desk, name, identifier):
    desk.put(5, "Card name", name)
    assert desk.cards()[0][identifier][0] == name


def test_rules_may_override_a_row_and_its_template(desk):
    desk.rules(["override archetype Sentry from Spell(9)"])
    assert desk.cards()[1]["Sentry.cost"] == 9
    desk.rules(
        [
            "override template archetype Spell(cost, attack = 6)",
            "  base Cost cost",
            "  base Attack attack",
        ]
    )
    assert desk.cards()[1]["Tithe.attack"] == 6


HOSTILE = [
    "archetype Evil",
    "gain Gold 1\noverride game\n  players 1",
    '"\narchetype Evil\n  name "x',
    "1)\nuse classic\narchetype Evil from Unit(1",
    'sheet "cards.csv"',
    "1, attack 9",
]


@settings(max_examples=120)
@given(
    column=st.integers(0, 8),
    text=st.sampled_from(HOSTILE) | st.text('"\n\r ,(){}#\\1aé\u2028\ue000\x0c', max_size=8),
)
def test_a_cell_changes_only_its_own_card(desk, column, text):
    desk.save(desk.text)
    clean, _ = desk.cards()
    rows = [list(it) for it in desk.rows]
    rows[4][column] = text
    desk.save(desk.written(rows))
    try:
        catalogue, (cards, numbers) = desk.catalogue(), desk.cards()
    except InputError as error:
        assert all(it.span.file.startswith("cards.csv, row 5, ") for it in error.diagnostics)
        return
    assert len(cards) <= 4 and "Evil" not in cards and catalogue.most_players == 2
    assert list(cards)[:3] == list(clean)[:3] and numbers.get("Sentry.attack") != 9
    assert all(cards[it] == clean[it] for it in list(clean)[:3])


def test_workbooks_give_the_same_cards(desk):
    clean = desk.cards()
    desk.xlsx({"Read me": [["Hello"]], "Cards": [["My game"], [], *desk.rows]})
    assert desk.cards() == clean
    desk.ods(desk.rows)
    assert desk.cards() == clean


def test_tabs_and_line_breaks_in_an_open_document_are_kept(desk):
    column = next(n for n, it in enumerate(desk.rows[3]) if "gain Gold" in it)
    desk.put(4, desk.rows[0][column], "if Gold < 3\n  gain Gold 2\ngain Gold 5")
    clean = desk.cards()
    desk.rows[3][column] = (
        '<table:table-cell office:value-type="string"><text:p>if Gold<text:s/>&lt; 3'
        "<text:line-break/><text:tab/><text:span>gain</text:span> Gold 2</text:p>"
        "<text:p>gain Gold 5</text:p></table:table-cell>"
    )
    desk.ods(desk.rows)
    assert desk.cards() == clean


def test_several_tabs(desk):
    clean, (header, *rows) = desk.cards(), desk.rows
    tabs = {"Units": [header, *rows[:2]], "Rest": [it[::-1] for it in (header, *rows[2:])]}
    desk.xlsx(tabs)
    assert desk.errors() == ["game.ledger:35:7: 2 tabs of `cards.xlsx` have these columns"]
    desk.xlsx(tabs, after='tabs "units", "Rest"')
    assert desk.cards() == clean
    desk.xlsx(tabs, after='tab "Unit"')
    assert desk.errors() == ["game.ledger:35:24: `cards.xlsx` has no tab `Unit`"]
    desk.xlsx(tabs, lambda book: setattr(book["Rest"], "sheet_state", "hidden"))
    assert list(desk.cards()[0]) == ["SmithsApprentice", "CaféGriffin"]


def test_a_cell_that_is_merged_downwards_is_in_each_row(desk):
    desk.xlsx({"Cards": desk.rows}, lambda book: book["Cards"].merge_cells("D2:D4"))
    numbers = desk.cards()[1]
    assert [numbers[f"{it}.cost"] for it in ("CaféGriffin", "Tithe", "Sentry")] == [2, 2, 3]


def test_formulas_give_their_saved_results(desk):
    desk.rows[1][4] = "=0.1*30"
    desk.xlsx({"Cards": desk.rows})
    place = 'cards.xlsx, tab "Cards", row 2, column E (Atk)'
    assert desk.errors() == [f"{place}: this cell's formula has no saved result"]
    with zipfile.ZipFile("cards.xlsx") as archive:
        parts = {it: archive.read(it) for it in archive.namelist()}
    with zipfile.ZipFile("cards.xlsx", "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>3.0000000000000004</v>", part))
    assert desk.cards()[1]["SmithsApprentice.attack"] == 3


def test_an_error_or_a_date_never_passes_for_a_default(desk):
    desk.rows[1][4] = "#DIV/0!"
    desk.xlsx({"Cards": desk.rows}, lambda it: it["Cards"].cell(3, 5, datetime.date(2020, 1, 2)))
    assert desk.errors() == [
        'cards.xlsx, tab "Cards", row 2, column E (Atk): this cell shows the error `#DIV/0!`',
        'cards.xlsx, tab "Cards", row 3, column E (Atk): `2020-01-02` is not a number',
    ]
    desk.rows[1][4] = (
        '<table:table-cell table:formula="of:=1/0" office:value-type="string"'
        ' office:string-value="" calcext:value-type="error">'
        "<text:p>#DIV/0!</text:p></table:table-cell>"
    )
    desk.ods(desk.rows)
    assert desk.errors() == [
        'cards.ods, tab "Cards", row 2, column E (Atk): this cell shows the error `#DIV/0!`'
    ]


def test_a_percentage_is_no_number_in_any_format(desk):
    def show_as(code):
        return lambda book: setattr(book["Cards"]["E2"], "number_format", code)

    desk.put(2, "Atk", "1")
    desk.xlsx({"Cards": desk.rows}, show_as('0"%"'))
    assert desk.cards()[1]["SmithsApprentice.attack"] == 1
    refusal = ", row 2, column E (Atk): `100%` is not a number"
    for code in ("0%", "0.0 %"):
        desk.xlsx({"Cards": desk.rows}, show_as(code))
        assert desk.errors() == [f'cards.xlsx, tab "Cards"{refusal}']
    desk.rows[1][4] = '<table:table-cell office:value-type="percentage" office:value="1"/>'
    desk.ods(desk.rows)
    assert desk.errors() == [f'cards.ods, tab "Cards"{refusal}']


def test_a_total_that_does_not_add_up_must_be_worked_out(desk):
    clean = desk.cards()
    desk.ods([*desk.rows, ["Total", "", "", "7"]])
    assert "totals that do not add up" in desk.errors()[0]
    mean = '<table:table-cell table:formula="of:=1" office:value-type="float" office:value="2.75"/>'
    desk.ods([*desk.rows, ["Total", "", "", mean]])
    assert desk.cards() == clean


def test_bad_workbooks_are_refused(desk):
    Path("cards.csv").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    assert "it is in the old `.xls` format, or has a password" in desk.errors()[0]
    desk.xlsx({"Cards": desk.rows}, lambda book: book["Cards"].cell(900_000, 16_000, 1))
    assert "is too large: a tab reaches to row 900,000" in desk.errors()[0]
    desk.xlsx({"Cards": desk.rows})
    Path("cards.xlsx").write_bytes(Path("cards.xlsx").read_bytes()[:900])
    assert "cannot read the workbook `cards.xlsx`" in desk.errors()[0]


def test_only_workbooks_need_the_extra(desk, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    assert len(desk.cards()[0]) == 4
    desk.xlsx({"Cards": desk.rows})
    assert desk.errors() == ["game.ledger:35:7: reading `cards.xlsx` needs the `sheets` extra"]
