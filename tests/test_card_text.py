"""Card text that is generated from the rules, and the `cards` verb."""

import json
import os
import re
import subprocess
import sys
from textwrap import indent

import pytest
from support import PACKS, ROOT, command, write

import cardwright
from cardwright.language.checker import check
from cardwright.language.packs import bundle_of
from cardwright.language.wording.cards import Printer
from cardwright.language.wording.marks import filled

BASE = """
pile Deck hidden
pile Hand private grants
pile Field active
tags Unit in Field
tags Flying
stat Power
pool Life
counter Gold per player
damage Life
moment play
event Rested(hours: number)
event TurnStarted
turn TurnStarted
verb banish (unit: entity) for (player: entity = holder)
  remove unit
define it is mighty = Power > 4
archetype Owl
"""
GAMES = [
    *sorted(
        it.parent for it in [*PACKS.glob("*/pack.ledger"), *ROOT.glob("examples/*/pack.ledger")]
    ),
    *sorted(ROOT.glob("examples/sketches/*.ledger")),
]


def texts(game):
    catalogue = check(bundle_of(str(game))).catalogue
    printer, values = Printer(catalogue), [it.value for it in catalogue.settings]
    return {name: filled(printer.text(it), values) for name, it in catalogue.archetypes.items()}


def rules_with(folder, lines, more=""):
    body = "".join(f"  {line}\n" for line in lines.split("\n"))
    return write(folder, "game.ledger", f"{BASE}{more}\narchetype Card\n{body}")


def played(lines):
    return "on play\n  " + lines.replace("\n", "\n  ")


@pytest.fixture(scope="module")
def classic():
    return texts("classic")


@pytest.mark.parametrize(
    ("card", "text"),
    [
        ("ChillwindYeti", ""),
        ("DefenderOfArgus", "Battlecry: Give adjacent minions +1/+1 and Taunt."),
        ("Consecration", "Deal 2 damage to all enemies."),
        ("Armorsmith", "Whenever a friendly minion takes damage, gain 1 Armor."),
        ("IceBarrier", "Secret: When your hero is attacked, gain 8 Armor."),
        ("SavannahHighmane", "Deathrattle: Summon two 2/2 Hyenas."),
        ("Blizzard", "Deal 2 damage to all enemy minions and Freeze them."),
        ("ColdBlood", "Give a minion +2 Attack. Combo: Give it +4 Attack instead."),
        ("Nourish", "Choose One: Gain 2 Mana Crystals; or draw 3 cards."),
        ("TaurenWarrior", "Taunt. Enrage: +3 Attack."),
        ("SeaGiant", "Costs (1) less for each other minion."),
        ("Tracking", "Choose one of the top 3 cards of your deck and draw it. Discard the others."),
        ("Misdirection",
         "Secret: When an enemy attacks your hero, "
         "redirect the attack to another random character."),
        ("Betrayal",
         "Choose an enemy minion. Deal damage equal to its Attack to all minions next to it."),
        ("Preparation", "The next spell you cast this turn costs (3) less."),
        ("KirinTorMage", "Battlecry: The next Secret you play this turn costs (0)."),
        ("Redemption", "Secret: When a friendly minion dies, return it to life with 1 Health."),
        ("Shadowstep", "Return a friendly minion to your hand. It costs (2) less."),
        ("AncestralHealing", "Restore a minion to full Health and give it Taunt."),
        ("AncestralSpirit", 'Give a minion "Deathrattle: Resummon this minion."'),
        ("DivineSpirit", "Double a minion's Health."),
        ("NatPagle", "At the start of your turn, you have a 50% chance to draw a card."),
        ("NobleSacrifice",
         "Secret: When an enemy attacks, summon a 2/1 Defender as the new target."),
        ("SummoningPortal", "Your minions cost (2) less, to a minimum of (1)."),
    ],
)  # fmt: skip
def test_classic(classic, card, text):
    assert classic[card] == text


def test_mechanics_that_classic_lacks():
    expected = {
        "Challenger": "Battlecry: Reveal a minion in each deck. "
        "If yours costs more, gain +2 Attack.",
        "Siphon": "Deal 2 damage to a minion. Give your hero Health equal to the damage dealt.",
        "Pilgrimage": "Quest: Summon 2 minions. Reward: Gain 8 Armor.",
        "Bargain": "Pact: Take 5 damage. Reward: Summon a 3/5 Boulder.",
        "Crossroads": "Your Choose One cards have both effects combined.",
        "Needle": "Deal exactly 3 damage to the enemy hero, ignoring Armor.",
        "Squall": "Cast a random spell that costs less than 4 (targets chosen randomly).",
        "Canyon": "Your Battlecries trigger twice. Your Deathrattles trigger twice.",
        "Geyser": "Enrage: +3 Attack.",
        "Damper": "All Hero Powers are disabled.",
    }
    found = texts(ROOT / "examples" / "duel_mechanics")
    assert {name: found[name] for name in expected} == expected


def test_text_leaves_out_nothing_that_matters(tmp_path):
    spells = {
        "if Hand > 3\n  stop\ndraw 2": "If there are 3 or fewer cards in your hand, draw 2 cards.",
        "if Hand > 3\n  draw 1\n  stop\ngain 2 Armor":
            "If there are more than 3 cards in your hand, draw a card. Otherwise, gain 2 Armor.",
        "repeat 2\n  draw 1\n  if Hand > 3\n    stop\ngain 2 Armor":
            "Do this twice: Draw a card. If there are more than 3 cards in your hand, stop. "
            "Gain 2 Armor.",
        "if Board >= board_limit\n  draw 1": "If you control 7 or more minions, draw a card.",
        "target one Minion\nif target is not living\n  draw 1":
            "If a minion is not living, draw a card.",
        "summon Pup\nsummon Pup as last\ngive Taunt to last":
            "Summon a 1/1 Pup. Summon a 1/1 Pup and give it Taunt.",
        "gain (hero.Attack + 1) * hero.Attack Armor":
            "Gain Armor equal to (your hero's Attack plus 1) times its Attack.",
        "pick from each Spell in catalogue as found\ncast found on hero":
            "Choose one of three random spells and cast it on your hero.",
        "target one Minion\nreturn target to hand\nif target in Hand\n  give Cost -2 to target":
            "Return a minion to its owner's hand. If it is in your hand, it costs (2) less.",
        "target one friendly Minion\nreturn target to hand\nif target in Hand\n  discard target":
            "Return a friendly minion to your hand and discard it.",
        "destroy each Beast Mech": "Destroy all Mech Beasts.",
    }  # fmt: skip
    lines = ["use duel", "tags Beast", "wording noun Beast"]
    lines += ["archetype Pup from Minion(cost 1, attack 1, health 1)"]
    for number, body in enumerate(spells):
        lines += [f"archetype S{number} from Spell(cost 1)", indent(played(body), "  ")]
    lines += ["archetype Trial from Quest(cost 1, goal 4)"]
    lines += ["  after Drew of holder if Hand > 3\n    advance\n  on reward\n    draw 1"]
    found = texts(write(tmp_path, "game.ledger", "\n".join(lines)))
    assert [found[f"S{number}"] for number in range(len(spells))] == list(spells.values())
    assert found["Trial"].startswith("Quest (4 progress): Whenever you draw a card, if there are")


@pytest.mark.parametrize("game", GAMES, ids=lambda path: path.name)
def test_every_card_gets_finished_text(game):
    for name, text in texts(game).items():
        without_symbols = re.sub(r"\{(\d+|[A-Z](/[A-Z])?)\}", "@", text)
        assert not re.search(r"[{}|\ue000-\uf8ff]|  | [.,]", without_symbols), name
        assert text == "" or (not text[0].islower() and text[-1] in '.!?"'), name


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        ("tags Flying", "Flying."),
        (played("banish random enemy Unit"), "Banish a random enemy Unit."),
        (played("target one mighty Unit\ndeal 2 to target\nmark Flying on target"),
         "Deal 2 damage to a mighty Unit and give it Flying."),
        (played("target one Unit\ngain Gold 1"), "Choose a Unit. Gain 1 Gold."),
        (played("require Gold >= 2\ndraw 1 from Deck to Hand"),
         "Draw a card from your Deck to your Hand. Only if you have 2 or more Gold."),
        (played("if no enemy Unit\n  stop\ngain Gold 1"),
         "If there are no enemy Units, stop. Gain 1 Gold."),
        (played("make 2 Owl in Field"), "Create two Owls in your Field."),
        (played("gain Gold count of friendly Unit"), "Gain 1 Gold for each friendly Unit."),
        (played("gain Gold if Hand > 3 then 1 else 2"),
         "Gain 2 Gold. If there are more than 3 cards in your Hand, gain 1 Gold instead."),
        (played("choose up to 2 cards from Hand\nmove cards to top of Deck"),
         "Choose up to two cards in your Hand and put them on top of your Deck."),
        (played('choose one\n  option "a"\n    gain Gold 1\n  option "b"\n    shuffle Deck'),
         "Choose one: Gain 1 Gold; or shuffle your Deck."),
        (played("give Power +1 to each friendly Unit until TurnStarted of holder"),
         "Give your Units +1 Power until your next turn."),
        ("modify Power -1 of each enemy Flying Unit", "Flying enemy Units have -1 Power."),
        ("after Rested of self while in Hand\n  gain Gold event.hours",
         "After Rested for this card while this is in your Hand, gain that much Gold."),
    ],
)  # fmt: skip
def test_rules_with_no_wording_are_described_in_their_own_words(tmp_path, lines, text):
    assert texts(rules_with(tmp_path, lines))["Card"] == text


def test_cases_silence_and_overrides(tmp_path):
    more = """
wording noun Unit "knight"
wording stop silent
wording verb banish (who) for (player) "exile {who}"
override wording verb banish (who) for (player) "send {who} away"
  when who is enemy "rout {who}"
"""
    lines = played("if Gold > 1\n  stop\nbanish each enemy Unit\nbanish random friendly Unit")
    expected = (
        "If you have 1 or less Gold, rout all knights and send a random friendly knight away."
    )
    assert texts(rules_with(tmp_path, lines, more))["Card"] == expected


def test_a_silent_mention_leaves_the_name(tmp_path):
    more = "wording mention Flying silent\narchetype Bat\n  tags Flying"
    assert texts(rules_with(tmp_path, played("make Bat"), more))["Card"] == "Create a Bat."


def test_what_a_triggers_wording_leaves_out_is_added(tmp_path):
    lines = "after Rested of self by any enemy Unit if event.hours > 2\n  gain Gold 1"
    game = rules_with(tmp_path, lines, 'wording after Rested "whenever {it} rests"')
    assert texts(game)["Card"] == (
        "Whenever this card rests from an enemy Unit, if the hours is more than 2, gain 1 Gold."
    )


def test_text_stays_short_when_rules_multiply(tmp_path):
    doubling = "".join(f"let n{n + 1} = n{n} + n{n}\n" for n in range(40))
    more = "effect Again\n  after Rested\n    give Again to self\n    give Again to holder"
    game = rules_with(
        tmp_path, played(f"let n0 = Gold\n{doubling}gain Gold n40\ngive Again to self"), more
    )
    assert len(texts(game)["Card"]) < 20_000


def test_text_follows_settings(tmp_path):
    more = 'wording mention Flying "{Power}-point {name}"\n'
    more += "archetype Wolf\n  tags Flying\n  base Power 2"
    rules = cardwright.load(rules_with(tmp_path, played("make 2 Wolf"), more), executor="python")
    assert rules.cards["Card"].text == "Create two 2-point Wolves."
    tuned = rules.cards_with({"Card.count": 1, "Wolf.power": 8})
    assert tuned["Card"].text == "Create an 8-point Wolf."
    assert (tuned["Wolf"].numbers, rules.cards["Wolf"].numbers) == ({"power": 8}, {"power": 2})
    with pytest.raises(cardwright.InputError, match=r"Card\.count"):
        rules.cards_with({"Card.cuont": 1})


def test_own_words(tmp_path):
    lines = 'text "Find {gold:words} {gold:egg|eggs}."\nflavour "Hm."\nart "a.png"\n'
    rules = cardwright.load(rules_with(tmp_path, lines + played("gain Gold 2")), executor="python")
    assert rules.cards["Card"] == cardwright.Card(
        "Card", (), {}, "Find two eggs.", "Hm.", "a.png", True
    )
    assert rules.cards_with({"Card.gold": 1})["Card"].text == "Find an egg."


@pytest.mark.parametrize(
    ("line", "message", "hint"),
    [
        ('wording verbs banish "x"', "`verbs` cannot be worded", "`verb`"),
        ('wording verb banish (a) "x"', "no verb is written", "`banish (unit) for (player)`"),
        ('wording after Restd "x"', "unknown event `Restd`", "`Rested`"),
        ('wording after Rested "{hour}"', "unknown placeholder `hour`", "`hours`"),
        ('wording after Rested "{it:posessive}"', "unknown form", "`possessive`"),
        ('wording after Rested "{it"', "has no partner", "{name}"),
        ('wording after Rested "x"\n  when it is enmy "y"', "unknown trait", "`enemy`"),
        ('wording set Rested.and "x"', "unknown field of this event", ""),
        ('wording change Power and no "x"', "unknown field `no`", ""),
        ('wording give Power "x"', "is not a change", "`+`"),
        ('wording tag Unit "x"', "expected `silent`", "wording noun"),
        ("wording on play", "expected `silent`, or a text", "write it as"),
        ("wording noun Unit\nwording noun Unit", "already declared", "override"),
        ('archetype Ox\n  base Power 1\n  text "{powr}"', "unknown placeholder", "`power`"),
    ],
)
def test_errors(tmp_path, line, message, hint):
    with pytest.raises(cardwright.InputError) as raised:
        texts(rules_with(tmp_path, "tags Unit", line))
    (error,) = raised.value.diagnostics
    assert message in error.message
    assert hint in error.hint


def test_a_cached_game_has_its_text_without_the_checker():
    cardwright.load("course")
    script = (
        "import sys, cardwright; print(cardwright.load('course').cards['Whirlwind'].text);"
        "print('cardwright.language.checker' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines() == ["Deal 1 damage to all minions.", "False"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--tag", "spell"], ["Whirlwind"]),
        (["--not-tag", "Minion"], ["Whirlwind"]),
        (["--not-tag", "Minion", "--all"], ["Hero", "Whirlwind"]),
        (["--where", "health>=4", "--where", "health<5"], ["Armorsmith", "AcolyteOfPain"]),
        (["DRAW", "pain"], ["AcolyteOfPain"]),
        (["gain 7", "--set", "Armorsmith.armor=7"], ["Armorsmith"]),
    ],
)
def test_filters(arguments, expected):
    done = command("cards", "course", *arguments, "--json")
    assert [card["id"] for card in json.loads(done.stdout)["cards"]] == expected


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["--tag", "Spel"], 1, "did you mean `Spell`?"),
        (["--where", "helth=1"], 1, "did you mean `health`?"),
        (["--where", "health"], 2, "cost<=3"),
        (["--set", "Whirlwind.damag=2"], 1, "`Whirlwind.damage`"),
    ],
)
def test_wrong_filters(arguments, status, said):
    done = command("cards", "course", *arguments)
    assert done.returncode == status
    assert said in done.stderr


def test_the_table_shows_markup_as_text(tmp_path):
    game = rules_with(tmp_path, 'name "[bold]Ox"\ntext "[/red] :smile:"')
    assert re.search(r"\[bold\]Ox +\[/red\] :smile:", command("cards", game).stdout)


def test_listing_cards_compiles_no_module(tmp_path):
    game = rules_with(tmp_path, 'text "Moos."')
    done = command("cards", game, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    assert "Moos." in done.stdout
    assert "cardwright.engine.cards" in done.stderr and "wasmtime" not in done.stderr


def test_a_piped_table_has_durability_and_no_padding():
    lines = command("cards", "classic").stdout.splitlines()
    assert lines[0].split() == ["name", "cost", "attack", "health/durability", "text"]
    assert any(re.fullmatch(r"Fiery War Axe +2 +3 +2  \[Weapon Warrior]", it) for it in lines)
    assert not any(it.endswith(" ") or re.search(r"\.  +\[", it) for it in lines)


def test_the_usage_line():
    assert command("cards", "--help").stdout.splitlines()[0].endswith(" [WORDS]...")


def test_a_closed_pipe_is_quiet():
    arguments = [sys.executable, "-m", "cardwright", "cards", "course"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
