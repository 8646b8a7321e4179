"""Deck codes, in both directions against the `hearthstone` package."""

import base64
import contextlib
import json
from collections import Counter

import pytest
from hearthstone.deckstrings import parse_deckstring, write_deckstring
from hypothesis import given
from hypothesis import strategies as st
from support import PACKS, ROOT, write

import cardwright
from cardwright.engine.deck_codes import Contents, decode, encode

JAINA, GARROSH = 637, 7
SAMPLES = sorted(path.stem for path in (PACKS / "classic" / "decks").glob("*.txt"))
numbers = st.integers(0, 2**31 - 1)


@pytest.fixture(scope="module")
def classic():
    return cardwright.load("classic")


@pytest.fixture(scope="module")
def fireball(classic):
    return parse_deckstring(classic.write_deck(["Fireball"], "code"))[0][0][0]


def refusal(rules, deck):
    with pytest.raises(cardwright.InputError) as raised:
        rules.read_deck(deck)
    (diagnostic,) = raised.value.diagnostics
    assert diagnostic.hint
    return diagnostic


def code_of(*content):
    return base64.b64encode(bytes(content)).decode()


@given(st.integers(0, 4), numbers, st.dictionaries(numbers, st.integers(1, 5), max_size=40))
def test_the_codec_agrees_with_the_package(format, hero, cards):
    contents = Contents(format, [hero], Counter(cards))
    theirs = write_deckstring(list(cards.items()), [hero], format)
    assert encode(contents) == theirs
    assert decode(theirs, cardwright.Span("code")) == contents
    assert parse_deckstring(encode(contents)) == (sorted(cards.items()), [hero], format, [])


def test_every_card_and_hero_has_its_number(classic, shared):
    facts = json.loads((shared / "classic" / "classic_cards.json").read_text(encoding="utf-8"))
    cards = {it["dbf_id"]: it["name"] for it in facts if it["collectible"]}
    heroes = [it for it in facts if it["type"] == "HERO" and it["id"].startswith("HERO_")]
    assert (len(cards), len(heroes)) == (382, 9)
    for hero in heroes:
        code = write_deckstring([(it, 1) for it in cards], [hero["dbf_id"]], 3)
        deck = classic.read_deck(code)
        assert classic.write_deck(deck, "code") == code
        assert classic.write_deck(deck).startswith(f"Class: {hero['class'].title()}\n")
        assert not {it.rule for it in classic.check_deck(deck)} - {"Size", "Classes"}
    for number, name in cards.items():
        deck = classic.read_deck(write_deckstring([(number, 1)], [JAINA], 3))
        assert deck.cards == classic.read_deck(["Class: Mage", name]).cards


@pytest.mark.parametrize("name", SAMPLES)
def test_every_form_reads_back(classic, name, tmp_path):
    deck = classic.read_deck(name)
    assert classic.read_deck(classic.write_deck(deck)).cards == deck.cards
    for form in ("code", "clipboard"):
        text = classic.write_deck(deck, form)
        for source in (text, text.splitlines(), write(tmp_path, "deck.txt", text)):
            read = classic.read_deck(source)
            assert (sorted(read.cards), read.headings) == (sorted(deck.cards), deck.headings)


@pytest.mark.parametrize("format", [0, 1, 2, 3, 77])
def test_any_format_is_read_and_classic_is_written(classic, fireball, format):
    code = write_deckstring([(fireball, 3)], [JAINA], format)
    assert parse_deckstring(classic.write_deck(code, "code")) == ([(fireball, 3)], [JAINA], 3, [])


def test_codes_as_people_pass_them_on(classic, fireball):
    code = write_deckstring([(fireball, 2)], [JAINA], 3)
    older = base64.b64encode(base64.b64decode(code)[:-1]).decode()
    clipboard = (
        f"### Burn\r\n# Class: Mage\r\n# Format: Classic\r\n#\r\n# 2x (4) Fireball\r\n# \r\n{code}"
        "\r\n# \r\n# To use this deck, copy it to your clipboard and create a new deck\r\n"
    )
    for text in (f" {code}\n", code.rstrip("="), older, f"Burn\n{code} # mine", clipboard):
        assert classic.read_deck(text).cards == ("Fireball", "Fireball")
    assert classic.read_deck(clipboard).title == "Burn"


def test_a_list_and_its_code_must_agree(classic, fireball):
    code = write_deckstring([(fireball, 2)], [JAINA], 3)
    found = refusal(classic, ["# 1x (4) Fireball", "# 1x (0) Wisp", code])
    assert found.span.line == 3
    assert "Fireball (1 listed, 2 in the code), Wisp (1 listed, 0 in the code)" in found.message
    assert "Garrosh Hellscream in the list" in refusal(classic, ["Class: Warrior", code]).message
    assert refusal(classic, [code, code]).code == "duplicate"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("AAEDAf0E", "cut short"),
        ("AAEDAf0EA", "a character is missing"),
        ("AAEDAf0E!AAA", "character 9 is '!'"),
        ("BAEDAf0EAA9NuwKVA6sEtATm", "does not start as one does"),
        (code_of(0, 2, *[1] * 20) + "=", "version 2"),
        (code_of(0, 1, 3, *[255] * 9), "too large"),
        (code_of(0, 1, 3, 255, 255, 255, 255, 7), "cut short"),
        (code_of(0, 1, 3, 1, 7, 0, 0, 1, 5, 0), "no copies"),
        (code_of(0, 1, 3, 1, 7, 0, 0, 0, 0, 9), "goes on after"),
        (code_of(0, 1, 3, 1, 7, 0, 0, 0, 0), "has no cards"),
        (write_deckstring([(5, 10**9)], [GARROSH], 3), "2,000 at most"),
        (write_deckstring([(5, 1), (6, 2)], [GARROSH], 3), "no card numbered 5, 6"),
        (write_deckstring([(68298, 1)], [8], 3), "no card numbered 8"),
        (write_deckstring([(68298, 1)], [68298], 3), "no heading can pick"),
        (write_deckstring([(68298, 1)], [GARROSH], 3, [(5, 1, 68298)]), "side deck"),
        pytest.param("AAED" * 500_000, "longer than", id="huge"),
    ],
)
def test_a_bad_code_gets_a_clear_error(classic, code, message):
    assert message in refusal(classic, code).message


def test_a_code_cut_anywhere_is_refused(classic):
    code = classic.write_deck("druid", "code").rstrip("=")
    # The last byte is optional.
    for length in range(3, len(code) - 2):
        assert refusal(classic, code[:length]).code == "deck-code"


@given(st.binary(max_size=60))
def test_no_bytes_give_any_other_exception(classic, content):
    with contextlib.suppress(cardwright.InputError):
        classic.check_deck(code_of(0, 1, *content))


def test_what_has_no_number_cannot_be_written(classic):
    with pytest.raises(cardwright.InputError, match=r"deck:2:1: .*`The Coin` has no number"):
        classic.write_deck(["Fireball", "The Coin"], "code")
    plain = cardwright.load(ROOT / "examples" / "duel_mechanics", executor="python")
    assert "has no deck codes" in refusal(plain, classic.write_deck("mage", "code")).message
    with pytest.raises(cardwright.InputError, match="has no deck codes"):
        plain.write_deck("stone", "code")


def test_a_card_may_have_several_numbers(tmp_path):
    text = """
        pile Deck
        archetype Pawn
        game
          decks into Deck
        deck format "Plain" number 1
        deck codes
          "pawn" 5 or 6
        """
    rules = cardwright.load(write(tmp_path, "game.ledger", text), executor="python")
    code = encode(Contents(1, [], Counter([5, 6])))
    assert rules.write_deck(code, "code") == encode(Contents(1, [], Counter([5, 5])))


def test_colours_in_text_saved_from_a_terminal():
    rules = cardwright.load("classic")
    lines = rules.write_deck("druid", "clipboard").splitlines()
    coloured = [f"\x1b[1;32m{line}\x1b[0m" for line in lines]
    assert rules.read_deck(coloured).cards == rules.read_deck(lines).cards
