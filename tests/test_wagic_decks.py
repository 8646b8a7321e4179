import json

import pytest
from support import command, write

import cardwright
from cardwright.engine.card_index import Entry, index_text

RULES = """
pile Deck hidden
archetype Otter
archetype RiverKing
  name "Brann, River King"
archetype Heron
game
  players 2
  decks into Deck
  on start
    end game drawn
"""
INDEX = [
    Entry("Otter", "Otter", [(11, "AA"), (12, "10B")]),
    Entry("Brann, River King", "RiverKing", [(21, "AA")]),
    Entry("Heron", "Heron", [(31, "AA")]),
    Entry("Kraken", None, [(41, "AA")], stopped_by="`engulf`"),
]


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("river")
    write(folder, "pack.ledger", RULES)
    write(folder, "wagic.json", index_text(INDEX))
    return folder


@pytest.fixture(scope="module")
def rules(imported):
    return cardwright.load(imported, executor="python")


@pytest.fixture(scope="module")
def unimported(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("plain"), "river.ledger", RULES)
    return cardwright.load(path, executor="python")


@pytest.mark.parametrize(
    ("line", "cards"),
    [
        ("11", ["Otter"]),
        ("12 *3", ["Otter"] * 3),
        ("21 # the king", ["RiverKing"]),
        ("otter (10b)     * 2 #", ["Otter"] * 2),
        ("Otter (*) *2 because they swim", ["Otter"] * 2),
        ("Otter (NOSET)", ["Otter"]),
        ("Brann, River King (AA) *2", ["RiverKing"] * 2),
        ("Otter *0", []),
        ("toggledifficulty:Otter|Kraken", ["Otter"]),
        ("toggledifficulty:21|11", ["RiverKing"]),
        ("2 Otter (AA)", ["Otter"] * 2),
        ("#2x Kraken (41)", []),
    ],
)
def test_each_form_of_entry(rules, line, cards):
    deck = rules.read_deck(f"#NAME:Banks\r\n#DESC:Wet\r\n{line}\r\n31\r\n")
    assert (list(deck.cards), deck.label, deck.skipped) == ([*cards, "Heron"], "Banks", ())


def test_what_wagic_does_not_define_is_skipped_with_a_note(imported, tmp_path):
    path = write(tmp_path, "deck.txt", "Ottre *2\n99\n11\n11\n")
    done = command("deck", imported, path)
    assert "skipped `Ottre`, which Wagic does not define" in done.stderr
    assert (done.returncode, done.stdout) == (0, "deck: 2 cards, legal\n")
    report = json.loads(command("deck", imported, path, "--json").stdout)
    assert report["decks"][0]["skipped"] == ["Ottre", "99"]


def test_a_misspelling_in_a_list_of_our_own_is_still_an_error(rules):
    with pytest.raises(cardwright.InputError, match="did you mean `Otter`"):
        rules.read_deck(["2 Heron", "2 Ottre"])


@pytest.mark.parametrize("line", ["41", "Kraken (AA) *2", "2 Kraken"])
def test_a_card_that_was_not_imported_is_an_error(rules, line):
    with pytest.raises(cardwright.InputError, match=r"deck:2:.*`Kraken` could not be imp") as error:
        rules.read_deck(["Otter", line])
    assert "`engulf`" in str(error.value)


def test_names_need_no_import_but_ids_do(unimported):
    assert unimported.read_deck(["Otter (AA) *2 # two"]).cards == ("Otter", "Otter")
    with pytest.raises(cardwright.InputError, match="cardwright import wagic"):
        unimported.read_deck(["#NAME:Banks", "11"])
    with pytest.raises(cardwright.InputError, match="unknown card `Kraken`"):
        unimported.read_deck(["Otter (AA) *2", "Kraken (AA) *2"])


def test_only_the_cards_that_ids_name_are_loaded(imported):
    deck = ["21 *2", "12"]
    rules = cardwright.load(imported, executor="python", decks=[deck])
    assert "Heron" not in rules.cards
    assert rules.read_deck(deck).cards == ("RiverKing", "RiverKing", "Otter")


def test_a_card_written_by_hand_answers_to_its_id(imported, tmp_path):
    mine = write(tmp_path, "mine.ledger", f'use "{imported.as_posix()}"\narchetype Kraken\n')
    rules = cardwright.load(mine, executor="python", decks=[["41", "11"]])
    assert rules.read_deck(["41", "11"]).cards == ("Kraken", "Otter")
