"""Wagic's clicks, menus and pauses, on the cards that `magic` ships with."""

import pytest
from support import command, write

from cardwright.importers.wagic.testing.cases import read_case
from cardwright.importers.wagic.testing.runner import run_cases
from cardwright.language.sources import Source

CARDS = """
use magic

archetype Lodger from Creature(cost {1}, power 1, toughness 1)
  after Upkeep of holder
    may asking "Pay its upkeep?"
      cost pay {1}
    else
      sacrifice self

archetype Tollgate from Artifact(cost {1})
  after SpellCast
    may asking "Pay?"
      cost pay {1}
      gain 1 life

archetype Doldrums from Artifact(cost {1})
  before UntapStep
    cancel

archetype Flicker from Creature(cost {1}, power 1, toughness 1)
  has Phasing

archetype Scatter from Instant(cost {R})
  on effect
    target up to 2 Creature
    deal 2 to target
"""

# Each is the start, the commands and the end. A position is its phase and each player's lines.
CASES = {
    "a spell is paid for once it has its target": (
        "firstmain | hand:lightning bolt; manapool:{R}{2} |",
        "lightning bolt; p2",
        "firstmain | graveyard:lightning bolt; manapool:{2} | life:17",
    ),
    "with no target yet nothing is paid, and next is ignored": (
        "firstmain | hand:lightning bolt; manapool:{R} |",
        "lightning bolt; next",
        "firstmain | hand:lightning bolt; manapool:{R} |",
    ),
    "lands are not tapped unasked": (
        "firstmain | hand:lightning bolt; inplay:mountain |",
        "lightning bolt; p2; mountain",
        "firstmain | hand:lightning bolt; inplay:mountain; manapool:{R} |",
    ),
    "a land of two types has a menu in the order WUBRG": (
        "firstmain | inplay:taiga |",
        "taiga; choice 1",
        "firstmain | inplay:taiga; manapool:{G} |",
    ),
    "pools empty with each phase": (
        "firstmain | manapool:{G} | manapool:{1}",
        "next",
        "combatbegins | |",
    ),
    "a cost's object is clicked before the target": (
        "firstmain | hand:fling; inplay:grizzly bears,craw wurm; manapool:{R}{R} |",
        "fling; craw wurm; grizzly bears",
        "firstmain | graveyard:fling,grizzly bears,craw wurm |",
    ),
    "X takes all that is left": (
        "firstmain | hand:blaze; manapool:{R}{G}{3} |",
        "blaze; p2",
        "firstmain | graveyard:blaze | life:16",
    ),
    "kicker is paid if it can be": (
        "firstmain | hand:burst lightning; manapool:{R}{4} |",
        "burst lightning; p2",
        "firstmain | graveyard:burst lightning | life:16",
    ),
    "a mode is a menu, before or after the target": (
        "firstmain | hand:healing salve; manapool:{W} |",
        "healing salve; choice 0; p1",
        "firstmain | graveyard:healing salve; life:23 |",
    ),
    "a second click deselects, and the source ends the selection": (
        "firstmain | hand:scatter; manapool:{R} | inplay:grizzly bears,goblin piker",
        "scatter; grizzly bears; grizzly bears; goblin piker; scatter",
        "firstmain | graveyard:scatter | inplay:grizzly bears; graveyard:goblin piker",
    ),
    "the opponent answers after no and yes": (
        "firstmain | hand:grizzly bears; manapool:{G}{G} | hand:counterspell; manapool:{U}{U}",
        "grizzly bears; no; yes; counterspell; grizzly bears; endinterruption",
        "firstmain | graveyard:grizzly bears | graveyard:counterspell",
    ),
    "any other command declines the offers": (
        "firstmain | hand:grizzly bears; manapool:{G}{G} | hand:counterspell; manapool:{U}{U}",
        "grizzly bears; counterspell; grizzly bears",
        "firstmain | inplay:grizzly bears | hand:counterspell; manapool:{U}{U}",
    ),
    "next and yes let the other act in the phase that is left": (
        "firstmain | | hand:lightning bolt; manapool:{R}",
        "next; yes; lightning bolt; p1",
        "combatbegins | life:17 | graveyard:lightning bolt",
    ),
    "an interrupter cannot act at sorcery speed": (
        "firstmain | hand:forest |",
        "yes; forest",
        "firstmain | hand:forest |",
    ),
    "a trigger with a target has a menu": (
        "firstmain | hand:gravedigger; graveyard:craw wurm; manapool:{B}{3} |",
        "gravedigger; choice 0; craw wurm",
        "firstmain | inplay:gravedigger; hand:craw wurm |",
    ),
    "its second entry declines": (
        "firstmain | hand:gravedigger; graveyard:craw wurm; manapool:{B}{3} |",
        "gravedigger; choice 1; craw wurm",
        "firstmain | inplay:gravedigger; graveyard:craw wurm |",
    ),
    "lands are tapped after agreeing to pay": (
        "firstmain | hand:raging goblin; manapool:{R} | inplay:tollgate,swamp",
        "raging goblin; choice 0; swamp",
        "firstmain | inplay:raging goblin | inplay:tollgate,swamp; life:21",
    ),
    "and nothing happens until they are": (
        "firstmain | hand:raging goblin; manapool:{R} | inplay:tollgate,swamp",
        "raging goblin; choice 0; next",
        "combatbegins | inplay:raging goblin | inplay:tollgate,swamp",
    ),
    "an upkeep cost is paid by a click": (
        "untap | inplay:lodger,forest |",
        "next; forest; lodger; next",
        "draw | inplay:lodger,forest |",
    ),
    "and not otherwise": (
        "untap | inplay:lodger,forest |",
        "next; forest; next",
        "draw | inplay:forest; graveyard:lodger |",
    ),
    "starting permanents enter, and the starting phase begins": (
        "draw | inplay:elvish visionary; library:forest,island,swamp |",
        "",
        "draw | inplay:elvish visionary; hand:island,swamp; library:forest |",
    ),
    "an empty library does not lose": ("upkeep | |", "eot; eot; goto myupkeep", "upkeep | |"),
    "starting creatures can be sick": (
        "summoningsickness; combatattackers | inplay:grizzly bears |",
        "grizzly bears; next",
        "combatend | inplay:grizzly bears |",
    ),
    "a second click calls an attacker back": (
        "combatattackers | inplay:grizzly bears,craw wurm |",
        "grizzly bears; craw wurm; craw wurm; next; next; next",
        "combatend | inplay:grizzly bears,craw wurm | life:18",
    ),
    "attacking comes before abilities in the menu": (
        "combatattackers | inplay:shivan dragon; manapool:{R} |",
        "shivan dragon; choice 1; shivan dragon; next; next",
        "combatdamage | inplay:shivan dragon | life:14",
    ),
    "more clicks move a blocker on": (
        "combatattackers | inplay:craw wurm,goblin piker | inplay:steel wall",
        "craw wurm; goblin piker; next; steel wall; steel wall; next; next",
        "combatend | inplay:craw wurm,goblin piker | inplay:steel wall; life:14",
    ),
    "blockers are ordered, and then damage waits": (
        "combatattackers | inplay:grizzly bears | inplay:steel wall,savannah lions",
        "grizzly bears; next; steel wall; savannah lions; next; savannah lions; next; next; next",
        "combatend | graveyard:grizzly bears | inplay:steel wall; graveyard:savannah lions",
    ),
    "ordering is still the blockers' phase": (
        "combatattackers | inplay:grizzly bears | inplay:steel wall,savannah lions",
        "grizzly bears; next; steel wall; savannah lions; next",
        "combatblockers | inplay:grizzly bears | inplay:steel wall,savannah lions",
    ),
    "trample waits once more": (
        "combatattackers | inplay:stampeding rhino | inplay:savannah lions",
        "stampeding rhino; next; savannah lions; next; next",
        "combatdamage | inplay:stampeding rhino | graveyard:savannah lions; life:17",
    ),
    "play waits after first strike": (
        "combatattackers | inplay:skyhunter skirmisher |",
        "skyhunter skirmisher; next; next",
        "combatdamage | inplay:skyhunter skirmisher | life:19",
    ),
    "and skips regular damage if there is none": (
        "combatattackers | inplay:white knight |",
        "white knight; next; next; next",
        "combatend | inplay:white knight | life:18",
    ),
    "the attacker is offered a word after blocks": (
        "combatattackers | inplay:goblin piker,forest; hand:giant growth | inplay:grizzly bears",
        "goblin piker; next; grizzly bears; next; yes; forest; giant growth; goblin piker; next",
        "combatend | inplay:goblin piker,forest; graveyard:giant growth | graveyard:grizzly bears",
    ),
    "a click in cleanup discards, and then the oldest goes": (
        "cleanup | hand:forest,island,swamp,plains,plains,plains,plains,plains,plains |",
        "swamp; next",
        "untap | hand:island,plains,plains,plains,plains,plains,plains; graveyard:forest,swamp |",
    ),
    "a token is clicked by its name": (
        "firstmain | hand:raise the alarm,lightning bolt; manapool:{1}{W}{R} |",
        "raise the alarm; lightning bolt; soldier",
        "firstmain | inplay:*; graveyard:raise the alarm,lightning bolt |",
    ),
    "a skipped phase has no stop": (
        "firstmain | inplay:doldrums |",
        "eot",
        "upkeep | inplay:doldrums |",
    ),
    "what has phased out is still in play": (
        "untap | inplay:flicker |",
        "goto attackers; flicker; next",
        "combatend | inplay:flicker |",
    ),
    "a trigger whose menu is never answered does nothing": (
        "firstmain | hand:man-o'-war; manapool:{U}{2} |",
        "man-o'-war; eot",
        "untap | inplay:man-o'-war |",
    ),
    "a menu may be answered after next": (
        "firstmain | hand:gravedigger; graveyard:craw wurm; manapool:{B}{3} |",
        "gravedigger; next; choice 0; craw wurm",
        "combatbegins | inplay:gravedigger; hand:craw wurm |",
    ),
    "a spell that is left asking counts as gone": (
        "firstmain | hand:mind rot; manapool:{B}{2} | hand:forest,island,swamp",
        "mind rot; p2",
        "firstmain | graveyard:mind rot | hand:forest,island,swamp",
    ),
    "the defender is the first to act among blockers": (
        "combatattackers | inplay:grizzly bears | inplay:mountain; hand:lightning bolt",
        "grizzly bears; next; no; yes; mountain; lightning bolt; grizzly bears; endinterruption",
        "combatblockers | graveyard:grizzly bears | inplay:mountain; graveyard:lightning bolt",
    ),
    "a search ignores a card that does not fit": (
        "firstmain | inplay:terramorphic expanse; library:taiga,island |",
        "terramorphic expanse; taiga; island",
        "firstmain | inplay:island; library:taiga; graveyard:terramorphic expanse |",
    ),
    "Momir discards and summons": (
        "momir; firstmain | hand:forest; manapool:{3} |",
        "forest -momir- grizzly bears",
        "firstmain | graveyard:forest; inplay:grizzly bears; manapool:{1} |",
    ),
    "an expected loss ends the comparing": (
        "firstmain | hand:lightning bolt; manapool:{R} | life:3",
        "lightning bolt; p2; next",
        "cleanup | | life:0",
    ),
}

WRONG = {
    "phase": ("firstmain | |", "", "upkeep | |"),
    "life": ("firstmain | life:5 |", "", "firstmain | |"),
    "poisoncount": ("firstmain | | poisoncount:2", "", "firstmain | |"),
    "manapool": ("firstmain | manapool:{G} |", "", "firstmain | manapool:{1} |"),
    "exile": ("firstmain | removedfromgame:forest |", "", "firstmain | exile:island |"),
    "library": ("firstmain | library:forest |", "", "firstmain | library:forest,forest |"),
    "graveyard": (
        "firstmain | hand:lightning bolt; manapool:{R} | life:3",
        "lightning bolt; p2",
        "firstmain | | life:3",
    ),
}


def case(name, start, commands, end):
    def position(text):
        return text.replace("|", ";[PLAYER1];", 1).replace("|", ";[PLAYER2];")

    text = f"[INIT];{position(start)};[DO];{commands};[ASSERT];{position(end)}"
    return read_case(Source(name, text.replace(";", "\n")))


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    game = write(tmp_path_factory.mktemp("cards"), "cards.ledger", CARDS)
    cases = [case(name, *parts) for name, parts in (CASES | WRONG).items()]
    cases.append(case("ai", "firstmain | |", "ai", "firstmain | |"))
    cases.append(case("mana", "firstmain | manapool:GG |", "", "firstmain | |"))
    cases.append(case("no mana", "firstmain | |", "", "firstmain | manapool:GG |"))
    return {it.case.file: it for it in run_cases(game, cases)}


def test_each_command_does_what_it_does_in_wagic(verdicts):
    failures = {
        name: [*verdicts[name].faults, *(it for it in verdicts[name].rows if not it.agrees)]
        for name in CASES
    }
    assert {name: found for name, found in failures.items() if found} == {}


def test_everything_is_compared(verdicts):
    for key in WRONG:
        assert next(it.key for it in verdicts[key].rows if not it.agrees) == key


def test_what_cannot_be_carried_out_is_said(verdicts):
    idle = verdicts["lands are not tapped unasked"].idle
    assert [it.text for it in idle] == ["lightning bolt", "p2"]
    assert "`ai` is not supported" in verdicts["ai"].faults[0].message
    assert "`GG` is read as {0}" in verdicts["mana"].warnings[0].message
    assert "`GG` is not mana" in verdicts["no mana"].faults[0].message


def test_the_first_example_needs_no_import_and_can_fail(shared, tmp_path):
    example = shared / "examples" / "ancestors_chosen.txt"
    changed = tmp_path / "changed.txt"
    changed.write_bytes(example.read_bytes().replace(b"23", b"24"))
    done = command("test", example, changed)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "1 passed, 1 failed")
    assert f"FAILED {changed}" in done.stdout
    assert "player 1 life\n  expected: 24\n  actual:   23\n" in done.stdout
