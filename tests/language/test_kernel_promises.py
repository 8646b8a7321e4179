"""What a play cannot say: what one seat is told, and what happens at a limit."""

import struct
from textwrap import dedent

import pytest
from support import write

import cardwright
from cardwright.kernel.codes import LOOSE

REFUSED = -1
SECRETS = """
    pile Hand private
    stat Plan private raises PlanChanged
    event Drew(card: kind, worth: number)
    event Whispered private
    archetype Stone
    game
      players 2
      on start
        as first of players
          make stone Stone in Hand
          raise Drew of stone with card = stone.kind, worth = 3
          raise Whispered of self
          give Plan +4 to self
"""


@pytest.fixture(params=["wasm", "python"])
def load(request, tmp_path):
    def loaded(text):
        path = tmp_path / "rules.ledger"
        path.write_text(dedent(text), encoding="utf-8")
        return cardwright.load(path, executor=request.param)

    return loaded


def test_a_log_keeps_another_seats_secrets(load):
    game = load(SECRETS).new_game(seed=0)
    assert [event.name for event in game.log(0)[1:]] == ["Drew", "Whispered", "PlanChanged"]
    assert "Stone" in str(game.log(0)[1]["card"])
    _start, drew = game.log(1)
    assert "Stone" not in repr(drew)
    assert drew["worth"] is None
    assert "Plan" not in game.view(1).players[0].fields


def test_targets_that_depend_on_themselves_pass_the_nesting_limit(load):
    rules = load("""
        moment play
        archetype Mirror
          on play
            target targets for play of self
            remove target
        game
          players 1
          on start
            make mirror Mirror
            remove targets for play of mirror
    """)
    with pytest.raises(cardwright.LimitError, match="on play"):
        rules.new_game(seed=0)


@pytest.mark.parametrize("card", [(-1, LOOSE + 1), (99, LOOSE + 1), (0, 0), (0, LOOSE + 2)])
def test_a_deck_with_no_such_card_or_pile_is_refused(load, card):
    machine = load(SECRETS)._machine()
    machine.write(struct.pack("<2i", *card))
    assert machine.exports["set_deck"](0, 1) == REFUSED


def test_a_remembered_card_shows_no_change_made_out_of_sight(tmp_path):
    rules = """
        pile Table
        pile Hand private
        stat Rank
        counter Charge
        archetype Card
          base Rank 1
        game
          players 2
          on start
            let owner = first of players
            make card Card in owner.Table
            move card to owner.Hand
            gain card.Charge 7
            give Rank +5 to card
            choose n from 1 to 2
    """
    game = cardwright.load(write(tmp_path, "remembered.ledger", rules)).new_game()
    cards = [game.view(seat).players[0].piles["Hand"][0] for seat in (0, 1)]
    assert [(it.name, it["Rank"], it["Charge"]) for it in cards] == [("Card", 6, 7), ("Card", 1, 0)]
