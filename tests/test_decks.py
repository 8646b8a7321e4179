import pytest

from cardwright import InputError, load

CARDS = ("Fireball", "Fireball", "SorcerersApprentice")


@pytest.fixture(scope="module")
def classic():
    return load("classic")


def faults(rules, text):
    with pytest.raises(InputError) as refusal:
        rules.read_deck(text.split("\n"))
    return refusal.value.diagnostics


@pytest.mark.parametrize(
    "text",
    [
        "2 Fireball\n1 Sorcerer's Apprentice",
        "2x Fireball\n1X Sorcerer's Apprentice",
        "2 x Fireball\n1\u00d7 Sorcerer\u2019s Apprentice",
        "2 FIREBALL\n1 sorcerers apprentice",
        "Fireball\nFireball\nSorcerersApprentice",
        "Fireball x2\nSorcerer's Apprentice",
        "My deck\nClass: Mage\nFireball;2\nSorcerer's Apprentice",
        "Fireball (2)\nSorcerer's Apprentice (1)",
        "  2\tFireball  # burn\n\n// early\n1\u00a0Sorcerer's  Apprentice\n0 Frostbolt",
        "Count;Name\n2;Fireball;\n;;\n1;Sorcerer's Apprentice;",
        'My deck,\n"Name","Count"\n"Fireball","2.0"\n"Sorcerer\'s Apprentice","1"',
        "Tempo 2024\n\nCLASS: mage\n2 Fireball\n1 Sorcerer's Apprentice",
        "\ufeff2 Fire\u200bball\r\n1 Sorcerer's Apprentice\r\n",
        "### Tempo\n# Class: Mage\n# Format: Wild\n#\n# 2x (4) Fireball\n"
        "# 1x (2) Sorcerer's Apprentice\n#\n# Copy it",
    ],
)
def test_lists_read_as_people_write_them(classic, text):
    deck = classic.read_deck(text.split("\n"))
    assert (deck.cards, deck.headings) == (CARDS, (("Class", "JainaProudmoore"),))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_any_usual_encoding(classic, tmp_path, encoding):
    path = tmp_path / "deck.txt"
    path.write_bytes("2 Fireball\r\n1 Sorcerer\u2019s Apprentice\r\n".encode(encoding))
    assert classic.read_deck(path).cards == CARDS


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("2 Zzyzx\n2 Fireball", 1),
        ("# 2x (3) Zzyzx\n# 2x (4) Fireball", 1),
        ("Zzyzx x2\n2 Fireball", 1),
        ("Zzyzx;2\nFireball;2", 1),
        ("Zzyzx\n2 Fireball\nPolymorph", 1),
        ("Firebal\n2 Frostbolt", 1),
        ("2 Fireball\nZzyzx", 2),
        ("2 Fireball\nSorcerersApprenticeOfOld", 2),
    ],
)
def test_an_unknown_card_is_not_taken_for_a_title_or_a_code(classic, text, line):
    assert [(it.code, it.span.line) for it in faults(classic, text)] == [("unknown-name", line)]


def test_titles_are_kept(classic):
    deck = classic.read_deck(["My deck;", "Count;Name", "2;Fireball"])
    assert deck.titles == ("My deck", "Count;Name")


def test_every_misspelling_gets_its_place_and_a_suggestion(classic):
    found = faults(classic, "2 Firebal\n2 Frostbolt\n2x polymorf")
    assert [(it.span.line, it.span.column, it.hint) for it in found] == [
        (1, 3, "did you mean `Fireball`?"),
        (3, 4, "did you mean `Polymorph`?"),
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("# nothing", "empty"),
        ("999999999 Fireball", "limit"),
        ("Fireball " * 100, "limit"),
        ("-2 Fireball", "wrong-type"),
        ("2 Loot Hoarder", "missing-heading"),
        ("Class: Mage\n2 Fireball\nClass: Warrior", "duplicate"),
    ],
)
def test_refusals(classic, text, code):
    assert [it.code for it in faults(classic, text)] == [code]
