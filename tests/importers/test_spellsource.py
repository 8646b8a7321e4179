"""The Spellsource importer, on cards written for these tests."""

import json

import pytest
from support import command, write

import cardwright
from cardwright.importers import report
from cardwright.importers.spellsource.catalogue import translate
from cardwright.language.checker import check
from cardwright.language.packs import gather


def spell(effect, selection="NONE", **more):
    return {
        "type": "SPELL",
        "baseManaCost": 1,
        "targetSelection": selection,
        "spell": effect,
    } | more


def minion(attack=2, health=3, **more):
    return {"type": "MINION", "baseManaCost": 2, "baseAttack": attack, "baseHp": health} | more


def do(name, /, **fields):
    return {"class": name, **fields}


def on(event, effect, **more):
    return {"eventTrigger": event, "spell": effect} | more


ARMOR = do("BuffSpell", target="FRIENDLY_HERO", armorBonus=1)
MY_TURN_ENDS = do("TurnEndTrigger", targetPlayer="SELF")
CARDS = {
    "class_kelp": {"type": "CLASS", "name": "Diver", "heroClass": "KELP", "hero": "hero_diver"},
    "hero_diver": {
        "type": "HERO",
        "heroClass": "KELP",
        "heroPower": "power_dive",
        "collectible": False,
        "attributes": {"HP": 30, "MAX_HP": 30},
    },
    "power_dive": {"type": "HERO_POWER", "baseManaCost": 2, "spell": ARMOR},
    "crab": minion(
        name="Crab", race="BEAST", author="A. Diver", description="<b>Snaps</b> for $2."
    ),
    "token_crab": minion(1, 1, name="Crab", collectible=False),
    "eel": minion(name="Eel", heroClass="KELP"),
    "eel_of_fire": minion(name="Eel", heroClass="CINDER"),
    "ray": minion(name="Ray"),
    "big_ray": minion(name="Ray", baseManaCost=7),
    "shark": minion(name="Shark", baseManaCost=5),
    "lost_shark": minion(name="Shark", baseManaCost=6, deathrattle=do("FlySpell")),
    "harpoon": spell(do("DamageSpell", value=2, filter=do("RaceFilter", race="BEAST")), "MINIONS"),
    "school": spell(
        do(
            "SummonSpell",
            cards=["token_crab", "token_crab"],
            spell=do(
                "BuffSpell",
                target="OUTPUT",
                attackBonus=do("EntityCountValueProvider", target="FRIENDLY_MINIONS"),
            ),
        )
    ),
    "tide_clock": minion(trigger=on(MY_TURN_ENDS, ARMOR, countUntilCast=2, maxFires=3)),
    "tithe": spell(do("AddEnchantmentSpell", trigger=on(MY_TURN_ENDS, ARMOR)), "MINIONS"),
    "fog": spell(
        do("AddAttributeSpell", attribute="STEALTH", revertTrigger=do("TurnEndTrigger")), "MINIONS"
    ),
    "toll": minion(
        cardCostModifier=do(
            "CardCostModifier",
            value=2,
            targetPlayer="BOTH",
            condition=do("CardCountCondition", value=1),
        )
    ),
    "menu": spell(do("DiscoverSpell", cards=["crab", "eel"], spell=do("SummonSpell"))),
    "reef": minion(
        aura=do("AttributeAura", target="OTHER_FRIENDLY_MINIONS", attribute="AURA_TAUNT")
    ),
    "cull": spell(
        do("DestroySpell", target="ALL_MINIONS", filter=do("AttributeFilter", attribute="TAUNT"))
    ),
    "echoes": spell(
        do(
            "MetaSpell",
            target="FRIENDLY_MINIONS",
            spell=do(
                "FromDeckToHandSpell",
                cardFilter=do("SpecificCardFilter", secondaryTarget="SPELL_TARGET"),
            ),
        )
    ),
    "molt": spell(do("custom.TransformInHandSpell", target="FRIENDLY_HAND", card="crab")),
    "molt_again": spell(do("TransformInHandSpell", target="FRIENDLY_HAND", card="crab")),
    "lamp": minion(attributes={"SPELL_DAMAGE": 1}),
    "sting": spell(
        do(
            "AddEnchantmentSpell",
            trigger=on(
                MY_TURN_ENDS,
                do("DamageSpell", target="SELF", value=do("SpellDamageValueProvider", value=1)),
            ),
        ),
        "MINIONS",
    ),
    "chill": spell(
        do(
            "AddAttributeSpell",
            target="ALL_MINIONS",
            attribute="FROZEN",
            filter=do("EntityEqualsFilter", secondaryTarget="TARGET", invert=True),
        ),
        "MINIONS",
    ),
    "frenzy": spell(
        do(
            "FinalFeastSpell",
            target="FRIENDLY_MINIONS",
            secondaryTarget="OPPOSITE_CHARACTERS",
            value=2,
        )
    ),
    "odd_shell": spell(
        ARMOR | {"armorBonus": do("AlgebraicValueProvider", operation="MODULO", value1=7, value2=4)}
    ),
    "dive_deep": spell(
        do(
            "InvokeSpell",
            spell1=do("InvokeOptionSpell", name="Stay", mana=0),
            spell2=do("InvokeOptionSpell", name="Dive", mana=3),
        ),
        attributes={"INVOKE": 3},
    ),
    "pearl": minion(trigger=on(do("InvokedTrigger"), ARMOR, countUntilCast=3, countByValue=True)),
    "gift_shop": spell(do("ReceiveCardSpell", cardFilter=do("CardFilter", race="BEAST"))),
}
PLAYS = """
setup
  tune placement = right
  make diver HeroDiver in player0.Throne
  make rival HeroDiver in player1.Throne
  resolve arrival of diver plus rival
  mark Tireless on players
  raise TurnStarted of player0
  set player0.Mana to 10

play "a spell's filter limits its targets"
  summon Crab as crab
  summon Eel as eel
  add Harpoon to hand as harpoon
  act player0 play harpoon at eel
  expect refused
  act player0 play harpoon at crab
  expect crab.Health = 1

play "all are summoned before any gets its spell"
  cast School on none
  expect player0.Board = 2 and total Attack of player0.Board = 6

play "a trigger counts its firings"
  summon TideClock
  repeat 5
    act player0 EndTurn
    act player1 EndTurn
  expect diver.Armor = 2

play "a given trigger is its caster's"
  summon Crab for player1 as crab
  cast Tithe on crab
  act player0 EndTurn
  act player1 EndTurn
  expect diver.Armor = 1 and rival.Armor = 0

play "a keyword is taken back"
  summon Crab as crab
  cast Fog on crab
  expect crab is Stealth
  act player0 EndTurn
  expect crab is not Stealth

play "a cost modifier's condition is about the card's own player"
  summon Toll
  add Crab to hand as ours
  add Crab to hand for player1 as theirs
  add Crab to hand for player1
  expect ours.Cost = 4 and theirs.Cost = 2

play "a sourced card is handed to the spell"
  cast Menu on none
  expect 2 options
  answer Eel
  expect first of player0.Board is Eel

play "a filter on a keyword does not see an aura's"
  summon Reef
  summon Crab as crab
  summon Eel as eel
  mark Taunt on eel
  cast Cull on none
  expect crab is Taunt and crab is living and eel is dying

play "a filter can speak of the spell's target"
  summon Crab
  stack Crab
  stack Eel
  cast Echoes on none
  expect first of player0.Hand is Crab

play "a given trigger has its caster's Spellpower"
  summon Lamp
  summon Crab for player1 as crab
  cast Sting on crab
  act player0 EndTurn
  expect crab.Health = 1

play "what the last card was aimed at has no bearing on the next"
  summon Crab as crab
  summon Eel as eel
  add Harpoon to hand as harpoon
  add Chill to hand as chill
  act player0 play harpoon at crab
  act player0 play chill at crab
  expect eel is Frozen and crab is not Frozen

play "each unit drains what faces it"
  summon Eel as eel
  summon Crab for player1 as crab
  cast Frenzy on none
  expect crab.Health = 1 and eel.Health = 5 and rival.Health = 30

play "a remainder"
  cast OddShell on none
  expect diver.Armor = 3

play "an Invoke counts as the mana that it took"
  summon Pearl
  cast DiveDeep on none
  answer "Dive"
  expect diver.Armor = 1

play "a random pool has only collectible cards"
  cast GiftShop on none
  expect first of player0.Hand is Crab
"""


def folder_of(folder, cards):
    for id, card in cards.items():
        named = card if isinstance(card, str) else json.dumps({"name": id} | card)
        write(folder, f"{id}.json", named)
    return folder


def failures(folder, **cards):
    outcome = translate([str(folder_of(folder, {"sound": minion(), **cards}))])
    assert [it.key for it in outcome.cards] == ["sound"]
    return {it.key: report.failure_line(it).removeprefix(f"{folder}/") for it in outcome.failures}


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    root = tmp_path_factory.mktemp("spellsource")
    cards = folder_of(root / "cards", CARDS)
    done = command("import", "spellsource", cards, "--out", root / "pack", "--json")
    assert [it["id"] for it in json.loads(done.stdout)["failures"]] == ["lost_shark"]
    return root / "pack"


@pytest.fixture(scope="module")
def rules(pack):
    return cardwright.load(pack, executor="python")


def test_imported_cards_do_what_their_json_says(pack, tmp_path):
    done = command("test", write(tmp_path, "cards.play", PLAYS), "--catalog", pack)
    assert done.stdout.endswith("15 passed, 0 failed\n"), done.stdout + done.stderr


def test_names_descriptions_and_authors_are_kept(rules):
    crab = rules.cards["Crab"]
    assert (crab.name, crab.text, crab.flavour) == ("Crab", "Snaps for 2.", "By A. Diver.")


@pytest.mark.parametrize(
    ("line", "meant"),
    [("Crab", "Crab"), ("eel", "Eel"), ("# 1x (7) Ray", "BigRay"), ("1x (2) Ray", "Ray")],
)
def test_a_shared_name_is_settled_by_collectibility_class_and_cost(rules, line, meant):
    assert rules.read_deck(["Class: KELP", "Format: Spellsource", line]).cards == (meant,)


def test_a_name_that_nothing_settles_is_refused(rules):
    with pytest.raises(cardwright.InputError, match="write `BigRay` or `Ray` in"):
        rules.read_deck(["Class: Kelp", "1 Ray"])


def test_a_card_that_was_not_imported_is_not_taken_for_its_namesake(rules):
    faults = rules.check_deck(["Class: Kelp", "1x (6) Shark"], settings={"deck_size": 1})
    assert [str(it) for it in faults] == ["Shark could not be imported; import-report.txt says why"]


def test_random_games_keep_the_invariants_and_the_laws(pack, tmp_path):
    done = command("fuzz", pack, "--games", 300, "--laws", 3, "--json", cwd=tmp_path)
    report = json.loads(done.stdout)
    assert report["faults"] == []
    assert report["cards"]["playable"] > 0


def test_each_fault_is_reported_with_its_file_and_path(tmp_path):
    found = failures(
        tmp_path,
        cut='{"name": "Cut",\n "type": ',
        listed="[1]",
        odd_class=spell(do("MetaSpell", spells=[ARMOR, do("FlySpell")])),
        odd_field=spell(ARMOR | {"wings": 2}),
        unknown_attribute=minion(attributes={"FLYING": True}),
        dangling=minion(deathrattle=do("SummonSpell", card="nowhere")),
        mistyped=minion(baseHp="lots"),
        dependent=spell(do("SummonSpell", card="cut")),
        aimless=spell(do("DamageSpell", value=1)),
    )
    assert found == {
        "cut": "cut.json:2: cut: malformed JSON: Expecting value, at column 10",
        "listed": "listed.json: listed: malformed JSON: a card is an object, in braces",
        "odd_class": "odd_class.json: spell.spells[1].class: odd_class: the spell FlySpell",
        "odd_field": "odd_field.json: spell.wings: odd_field: the field wings of BuffSpell",
        "unknown_attribute": (
            "unknown_attribute.json: attributes.FLYING: unknown_attribute: the attribute FLYING"
        ),
        "dangling": "dangling.json: deathrattle.card: dangling: a dangling card id: nowhere",
        "mistyped": "mistyped.json: baseHp: mistyped: a malformed field: expected a whole number",
        "dependent": "dependent.json: dependent: malformed JSON: it needs cut",
        "aimless": "aimless.json: spell: aimless: an effect with no target: DamageSpell",
    }


def test_effects_nested_past_all_reason_fail_quickly(tmp_path):
    deep, wide = ARMOR, ARMOR
    for _ in range(300):
        deep = do("MetaSpell", howMany=2, spell=deep)
    for _ in range(40):
        wide = do("AdjacentEffectSpell", spell=wide)
    assert (
        len(failures(tmp_path, deep=spell(deep), wide=spell(wide, "MINIONS"), open="[" * 99_999))
        == 3
    )


def test_values_nested_past_all_reason_fail_quickly(tmp_path):
    doubled, repeated = 1, 1
    for _ in range(40):
        doubled = do("SpellDamageValueProvider", targetPlayer="BOTH", value=doubled)
        cheap = do("ManaCostFilter", operation="LESS", value=repeated)
        repeated = do("ReduceValueProvider", target="ALL_MINIONS", filter=cheap, value1=1, value2=0)
    found = failures(
        tmp_path,
        doubled=spell(do("DrawCardSpell", value=doubled)),
        repeated=spell(do("DrawCardSpell", value=repeated)),
    )
    assert [it.rpartition(": ")[2] for it in found.values()] == ["too many effects"] * 2


def test_a_field_that_spellsource_would_not_read_is_noted(tmp_path):
    cards = {
        "untargeted": spell(do("RecruitSpell", filter=do("RaceFilter", race="BEAST"))),
        "overruled": spell(do("AddDeathrattleSpell", cards=[], card="untargeted"), "MINIONS"),
    }
    text = translate([str(folder_of(tmp_path, cards))]).files()["cards/any.ledger"]
    assert "# Spellsource ignores spell.filter." in text
    assert "# Spellsource ignores spell.card." in text


def test_odd_cards_leave_a_pack_that_checks(tmp_path):
    option = do("ChooseOneOptionSpell", name="<hidden>", spell=ARMOR)
    cards = {
        "blank": minion(name="\u200b", attributes={"TAUNT": "true"}),
        "blank_and_lost": spell(do("FlySpell"), name="\u200b"),
        "choice": spell(do("ChooseOneSpell", spell1=option, spell2=option | {"name": "Other"})),
        "format": {"type": "FORMAT", "name": "Spellsource", "secondPlayerBonusCards": ["coin"]},
    }
    outcome = translate([str(folder_of(tmp_path / "cards", cards))])
    assert [it.key for it in outcome.cards] == ["blank", "choice"]
    assert [(place.path, "without coin" in why) for place, why in outcome.warnings] == [
        ("secondPlayerBonusCards", True)
    ]
    for path, text in outcome.files().items():
        write(tmp_path / "pack", path, text)
    check(gather(tmp_path / "pack"))


def test_a_cards_text_becomes_neither_code_nor_a_path(tmp_path):
    text = '../../x"\narchetype Planted {cost} #'
    option = do("ChooseOneOptionSpell", name=text, spell=ARMOR)
    card = spell(do("ChooseOneSpell", spell1=option, spell2=option | {"name": "Other"}))
    card |= dict.fromkeys(("name", "description", "author", "heroClass", "race"), text)
    outcome = translate([str(folder_of(tmp_path, {"Spell": card}))])
    assert not outcome.failures
    files = outcome.files()
    assert not any(".." in path for path in files)
    heads = [
        it for text in files.values() for it in text.splitlines() if it.startswith("archetype")
    ]
    assert heads == ["archetype Spell_2 from Spell(cost 1)"]


def test_a_missing_folder_is_refused_and_nothing_is_written(tmp_path):
    done = command("import", "spellsource", tmp_path / "none", "--out", tmp_path / "pack")
    assert done.returncode == 1
    assert "there is no folder" in done.stderr
    assert not (tmp_path / "pack").exists()
