"""Deck-building rules: in the language, in the shipped packs, and through the `deck` verb."""

import json

import pytest
from support import PACKS, command, write

import cardwright
from cardwright.language.checker import check
from cardwright.language.packs import bundle_of

BASE = """\
pile Deck hidden
pile Seat active
stat Weight
tags Captain Red Blue
option most = 2
archetype Ruby
  tags Captain Red
  base Weight 5
archetype Brick
  tags Red
  base Weight 3
archetype Wave
  tags Blue
  base Weight 1
game
  players 1
  decks into Deck
  heading Leader picks Captain into Seat
  capacity entities 20
  on start
    choose n from 1 to 2
"""
RULES = """\
deck rule Load
  require total Weight of deck <= Leader.Weight * 2
  else "{Leader} cannot carry {total Weight of deck}; blue: {Blue in deck}, {no Blue in deck}"
deck rule Few for each card where it is Red or Weight > 1
  require copies <= most else "{copies} of {card}"
  require count of deck where it is card < 4
"""
ILLEGAL = ["Class: Mage", "3 Fireball", "2 Ysera", "# a note", "Execute", "The Coin", "Fireball"]


@pytest.fixture(scope="module")
def classic():
    return cardwright.load("classic")


def game_with(folder, rules, executor="python"):
    return cardwright.load(write(folder, "game.ledger", BASE + rules), executor=executor)


@pytest.mark.parametrize("executor", ["wasm", "python"])
def test_every_requirement_is_asked_with_its_values(tmp_path, executor):
    rules = game_with(tmp_path, RULES, executor)
    # More cards than a state of this game has room for.
    faults = rules.check_deck(["2 Brick", "50 Wave", "2 Brick"])
    assert [(it.rule, it.card, it.span.line, it.message) for it in faults] == [
        ("Load", None, 1, "Ruby cannot carry 62; blue: 50, no"),
        ("Few", "Brick", 1, "4 of Brick"),
        ("Few", "Brick", 1, "Brick does not meet `count of deck where it is card < 4`"),
    ]
    assert faults[0].rule_span.text.strip().startswith("require total Weight")
    assert rules.check_deck(["2 Brick", "4 Wave"]) == ()


def test_options_and_tuned_numbers_apply(tmp_path):
    rules, deck = game_with(tmp_path, RULES), ["3 Brick"]
    assert [it.rule for it in rules.check_deck(deck)] == ["Few"]
    assert rules.check_deck(deck, settings={"most": 3}) == ()
    assert [it.rule for it in rules.check_deck(deck, settings={"most": 3, "Ruby.weight": 1})] == [
        "Load"
    ]


def test_an_override_replaces_a_rule(tmp_path):
    rules = game_with(tmp_path, RULES + "override deck rule Few\n  require yes\n")
    assert rules.check_deck(["3 Brick"]) == ()


def test_a_rule_that_runs_away_is_named(tmp_path):
    costly = "deck rule Slow\n  require no deck where (deck where Weight > 1)\n"
    with pytest.raises(cardwright.LimitError, match="require no deck"):
        game_with(tmp_path, costly, "wasm").check_deck(["1500 Wave"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("deck rules A\n  require yes", "expected `rule`, `format` or `codes`"),
        ("deck rule A", "needs a block"),
        ("deck rule A\n  requir yes", "did you mean `require`?"),
        ("deck rule A\n  require copies < 2", "unknown name `copies`"),
        ("deck rule A\n  require count of Deck > 1", "write `deck`"),
        ("deck rule A\n  require random deck", "nothing can be random"),
        ("deck rule A\n  require no else TooBig", "in double quotes"),
        ('deck rule A\n  require no else "{mots}"', "23:21: error: unknown name `mots`"),
        ('deck rule A\n  require no else "{most"', "braces hold no value"),
        ('deck rule A\n  require no else "{}"', "braces hold no value"),
        ("deck rule A\n  require yes\ndeck rule A\n  require no", "already declared"),
        ("override deck rule A\n  require yes", "no `A` to override"),
        ("deck codes\n  Brick 1", "need a `deck format`"),
        ('deck format "A" number 1\ndeck codes\n  Brik 1', "did you mean `Brick`?"),
        ('deck format "A" number 1\ndeck codes\n  1 Brick', "the card first"),
        ('deck format "A" number 1\ndeck codes\n  Brick 1, Wave 1', "number of `Brick` already"),
        ('deck format "A" number 1\ndeck codes\n  Brick 1, Brick 2', "has a number already"),
        ('deck format "A" number -1', "no negative numbers"),
    ],
)
def test_a_mistake_in_the_rules_is_one_error(tmp_path, text, message):
    with pytest.raises(cardwright.InputError) as refusal:
        check(bundle_of(write(tmp_path, "game.ledger", f"{BASE}{text}\n")))
    (diagnostic,) = refusal.value.diagnostics
    assert message in str(diagnostic)


def test_classic_gives_every_reason_with_its_line(classic):
    assert [(it.rule, it.card, it.span.line) for it in classic.check_deck(ILLEGAL)] == [
        ("Size", None, 1),
        ("Copies", "Fireball", 2),
        ("Legendaries", "Ysera", 3),
        ("Classes", "Execute", 5),
        ("Format", "TheCoin", 6),
    ]


def test_an_illegal_deck_is_refused_unless_asked_for(classic):
    for start in (classic.new_game, lambda decks: cardwright.simulate(classic, 5, decks)):
        with pytest.raises(cardwright.InputError) as refusal:
            start(["mage", ILLEGAL])
        assert [it.code for it in refusal.value.diagnostics] == ["illegal-deck"] * 5
        start(["mage", classic.read_deck(ILLEGAL, any_deck=True)])
    assert not classic.new_game(["mage", ILLEGAL], any_deck=True).over


def test_checking_a_deck_disturbs_no_game(classic):
    game, twin = (classic.new_game(["mage", "warrior"], seed=1) for _ in range(2))
    twin.apply(twin.options()[0])
    option = game.options()[0]
    classic.check_deck(["17 Fireball"], settings={"Fireball.cost": 1})
    game.apply(option)
    assert game == twin


def test_each_class_has_a_legal_deck_that_plays(classic):
    decks = [classic.read_deck(path) for path in sorted((PACKS / "classic/decks").glob("*.txt"))]
    assert len({deck.headings for deck in decks}) == 9
    for pair in zip(decks, [*decks[1:], decks[0]], strict=True):
        assert cardwright.simulate(classic, 50, pair, jobs=1).failed == 0


def test_the_verb_reports_every_deck(tmp_path):
    bad = write(tmp_path, "bad.txt", "\n".join(ILLEGAL))
    done = command("deck", "classic", "druid", bad, "nowhere.txt", "--json")
    good, illegal, missing = json.loads(done.stdout)["decks"]
    assert (done.returncode, good["legal"], illegal["legal"]) == (1, True, False)
    assert [it["line"] for it in illegal["reasons"]] == [1, 2, 3, 5, 6]
    assert (illegal["cards"]["Fireball"], illegal["code"]) == (4, None)
    assert [it["code"] for it in missing["errors"]] == ["missing-file"]

    done = command("deck", "classic", "druid", "--as", "code")
    assert (done.returncode, done.stdout) == (0, good["code"] + "\n")
    assert "cardwright deck classic" in command("deck", "--help").stdout


def test_simulate_takes_a_code_and_refuses_an_illegal_deck(classic, tmp_path):
    bad = write(tmp_path, "bad.txt", "\n".join(ILLEGAL))
    code = classic.write_deck("rogue", "code")
    arguments = ("simulate", "classic", "--deck", code, "--deck", bad, "--games", 5)
    done = command(*arguments)
    assert (done.returncode, done.stderr.count("[illegal-deck]")) == (1, 5)
    assert "--any-deck" in done.stderr
    assert command(*arguments, "--any-deck").returncode == 0
