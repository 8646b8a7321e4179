"""Two tiny games whose true win rates can be worked out by hand."""

import pytest
from support import write

import cardwright

#: The starter wins `edge` games in 100, and `bonus` more if it takes the hint. The rest go to the
#: last other seat. `salt` changes the luck, and not the chances. It has `rounds` turns or one more.
COIN = """
    option edge = 50 from 0 to 100
    option bonus = 0 from -100 to 100
    option salt = 0 from 0 to 9
    option rounds = 3 from 1 to 20
    option stalls = 0 from 0 to 100
    option drawing = off
    option unused = 5
    option toss = off

    event Turn
    turn Turn

    archetype Gambler

    game
      players 2 to 3 from Gambler
      on start
        repeat salt
          let wasted = random number from 1 to 100
        let roll = random number from 1 to 100
        let chance = edge
        let starter = first of players
        if toss
          set starter to random players
        raise Turn of starter
        choose one by starter
          option "Take the hint"
            set chance to edge + bonus
          option "Leave it"
            set chance to edge - bonus
        repeat rounds - (random number from 0 to 1)
          raise Turn of first of players
        if (random number from 1 to 100) <= stalls
          repeat forever
            raise Turn of first of players
        if roll <= chance
          end game won by starter
        if drawing or players == 1
          end game drawn
        end game won by last of (players except starter)
"""

#: Each player turns up one card, and wins in proportion to its Power.
LOTTERY = """
    option most_power = 99 from 0 to 99
    pile Deck hidden
    stat Power min 0

    template archetype Unit(power)
      base Power power

    archetype Imp from Unit(power 2)
    archetype Elf from Unit(power 2)
    archetype RedDragon from Unit(power 8)
    archetype Titan from Unit(power 100)
    archetype Player

    deck rule Tame for each card
      require Power <= most_power else "{card} is too strong"

    define it.luck = (first of it.Deck).Power

    game
      players 2 from Player
      decks into Deck
      on start
        for each player in players
          shuffle player.Deck
        if (random number from 1 to total it.luck of players) <= (first of players).luck
          end game won by first of players
        end game won by last of players
"""


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("balance")
    write(folder, "coin.ledger", COIN)
    write(folder, "bent.ledger", COIN.replace("roll <= chance", "roll <= chance + 10"))
    write(folder, "solo.ledger", COIN.replace("2 to 3", "1"))
    write(folder, "lottery.ledger", LOTTERY)
    for name, cards in (("elves", "2 Elf"), ("imps", "2 Imp"), ("wyrms", "1 Imp\n1 Red Dragon")):
        write(folder, f"decks/{name}.txt", cards)
    return folder


@pytest.fixture(scope="session")
def coin(folder):
    return cardwright.load(folder / "coin.ledger")


@pytest.fixture(scope="session")
def lottery(folder):
    return cardwright.load(folder / "lottery.ledger")


@pytest.fixture(scope="session")
def decks(folder):
    return {path.stem: path for path in (folder / "decks").iterdir()}
