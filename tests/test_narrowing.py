"""Loading only the cards that are wanted."""

import json

import pytest
from support import command, write

import cardwright
from cardwright.engine.rules import LARGE_CATALOGUE
from cardwright.language.narrowing import Outline
from cardwright.language.packs import bundle_of

RULES = """
pile Deck hidden
pile Hand private grants
pile Throne
tags Leader Red Blue Fear
counter Points per player
moment play

ability Play while in Hand
  resolve self
  remove self

template archetype Trick(points)
  grants Play
  on play
    gain Points points

template archetype Chief
  tags Leader

archetype RedChief from Chief
  tags Red

archetype BlueChief from Chief
  tags Blue

game
  players 2
  decks into Deck
  heading Side picks Leader into Throne
  on start
    for each player in players
      shuffle player.Deck
      draw 3 from player.Deck to player.Hand
      act by player
    end game won by players where it.Points == highest it.Points of players
"""

CARDS = """
# Giant is only mentioned here.
archetype Wizard from Trick(1)
  name "Élan, the Wizard"
  flavour "A Giant once read the catalogue."
  tags Fear
  has Lucky
  on play
    make "small imp" in Hand

archetype Imp from Trick(2)
  name "Small Imp"

effect Lucky
  on play
    gain Points random number from 1 to 6

effect Heavy
  on play
    lose Points 1

wording effect Heavy "it is heavy"

archetype Giant from Trick(5)
  has Heavy

archetype FearCard from Trick(0)
  name "Fear"

archetype Lottery from Trick(0)
  on play
    make random catalogue in Hand

deck format "Open" number 1
deck codes
  Giant 10 or 11, Wizard 20,
    Imp 30, Lottery 40  # Four in all.
  RedChief 1, BlueChief 2
"""
ALWAYS = {"RedChief", "BlueChief"}


@pytest.fixture
def pack(tmp_path):
    write(tmp_path, "game/pack.ledger", RULES)
    write(tmp_path, "game/cards.ledger", CARDS)
    return tmp_path / "game"


def loaded(pack, **wanted):
    return set(cardwright.load(pack, executor="python", **wanted).cards) - {"Player"}


def test_a_card_brings_what_it_mentions_and_nothing_that_only_prose_does(pack):
    assert loaded(pack, cards=["elan the wizard"]) == {"Wizard", "Imp", *ALWAYS}


def test_a_card_that_picks_from_the_catalogue_brings_all_of_it(pack):
    bundle = bundle_of(pack)
    assert Outline(bundle).narrowed(["Lottery"]) is bundle


@pytest.mark.parametrize(
    "deck", ["Side: Red\n2x Giant\n", "\ufeffCard;Count\r\ngiant;2\r\n", "AAEBAQEAAQoAAA=="]
)
def test_a_deck_brings_its_cards_however_it_is_written(pack, deck):
    assert loaded(pack, decks=[deck]) == {"Giant", *ALWAYS}


def test_a_misspelt_card_is_still_suggested(pack):
    deck = "Side: Red\n2 Gaint\n"
    rules = cardwright.load(pack, executor="python", decks=[deck])
    with pytest.raises(cardwright.InputError, match="did you mean `Giant`"):
        rules.read_deck(deck)


def test_errors_keep_their_lines(pack):
    cards = pack / "cards.ledger"
    cards.write_text(cards.read_text("utf-8").replace("has Heavy", "has Hevy"), "utf-8")
    with pytest.raises(cardwright.InputError) as whole:
        cardwright.load(pack)
    with pytest.raises(cardwright.InputError) as narrowed:
        cardwright.load(pack, cards=["Giant"])
    assert narrowed.value.diagnostics[0].span == whole.value.diagnostics[0].span


def test_a_name_that_words_alone_miss_is_found_in_the_whole(pack):
    write(pack, "more.ledger", "verb summon giant\n  make giant in Hand\n")
    assert "Giant" in loaded(pack, cards=["Imp"])


def test_classic_games_are_the_same_with_few_cards_as_with_all():
    decks = ["mage", "warrior"]
    whole, few = cardwright.load("classic"), cardwright.load("classic", decks=decks)
    assert len(few.cards) < len(whole.cards) / 4
    results = [cardwright.simulate(it, 300, decks=decks, seed=3) for it in (whole, few)]
    assert results[0] == results[1]


def test_the_command_reads_a_large_catalogue_only_as_far_as_its_decks_reach(pack):
    many = "".join(f"archetype Card{n} from Trick({n})\n" for n in range(LARGE_CATALOGUE))
    write(pack, "many.ledger", f"{many}archetype Broken from Nowhere\n")
    low, high = (write(pack, f"{n}.txt", f"Side: Red\n5 Card{n}\n") for n in (1, 900))
    arguments = ["--deck", low, "--deck", high, "--games", 5, "--json", "--executor", "python"]
    done = command("simulate", pack, *arguments, "--set", "Card7.points=1")
    assert json.loads(done.stdout)["wins"] == [0, 5]
