"""The course's four scenarios, through the Python API."""

from cardwright import Sandbox


def named(log, name):
    return [event for event in log if event.name == name]


def cast_whirlwind(game):
    game.run("""
        make whirlwind Whirlwind in player0.Hand
        clear log
        act player0 cast whirlwind
    """)


def test_02_aoe_damage_then_triggers():
    game = Sandbox("course")
    game.run("""
        make 5 TestFiller in player0.Deck
        make 5 TestFiller in player1.Deck
        make smith Armorsmith in player0.Board
        make acolyte AcolyteOfPain in player0.Board
    """)
    cast_whirlwind(game)

    log, smith, acolyte = game.log(), game.value("smith"), game.value("acolyte")
    assert [(it.subject, it["amount"]) for it in named(log, "Damaged")] == [
        (smith, 1),
        (acolyte, 1),
    ]
    names = [event.name for event in log]
    assert "Damaged" not in names[names.index("Triggered") :]
    sources = [event.source for event in named(log, "Triggered")]
    assert (sources.count(smith), sources.count(acolyte)) == (2, 1)
    assert game.value("player0.Armor") == 2
    assert len(game.value("player0.Hand")) == 1


def test_02_mortally_wounded_still_triggers():
    game = Sandbox("course")
    game.run("""
        make 5 TestFiller in player0.Deck
        make acolyte AcolyteOfPain in player0.Board
        deal 3 to acolyte
    """)
    held = len(game.value("player0.Hand"))
    assert (game.value("acolyte.Health"), held) == (1, 1)
    cast_whirlwind(game)

    triggered = [(it.source, it["trigger"]) for it in named(game.log(), "Triggered")]
    assert (game.value("acolyte"), "Damaged") in triggered
    assert game.value("player0") in [event.subject for event in named(game.log(), "Drew")]
    assert len(game.value("player0.Hand")) == held + 1
    assert game.value("acolyte.Health") == 0


def test_02_depth_first_nesting():
    game = Sandbox("course")
    game.run("""
        make echo TestEcho in player0.Board
        make smith Armorsmith in player0.Board
        make reactor TestReactor in player0.Board
        clear log
        deal 1 to smith
    """)

    log = game.log()
    echo, smith, reactor = game.value("player0.Board")
    assert [event.source for event in named(log, "Triggered")] == [echo, reactor, smith]
    (changed,) = named(log, "StatsChanged")
    (armored,) = named(log, "ArmorGained")
    assert changed.subject == reactor
    assert log.index(changed) < log.index(armored)
    assert game.value("reactor.Attack") == 2
    assert game.value("player0.Armor") == 1
    assert game.value("player1.Health") == 29


def test_02_empty_deck_draw_is_fatigue():
    game = Sandbox("course")
    game.run("""
        make acolyte AcolyteOfPain in player0.Board
        clear log
        deal 1 to acolyte
    """)

    acolyte = game.value("acolyte")
    damaged, triggered, fatigue = game.log()
    assert (damaged.name, damaged.subject, damaged["amount"]) == ("Damaged", acolyte, 1)
    assert (triggered.name, triggered.source) == ("Triggered", acolyte)
    assert triggered["trigger"] == "Damaged"
    assert (fatigue.name, fatigue.subject) == ("Fatigue", game.value("player0"))
    assert game.value("player0.Hand") == []
    assert game.value("player0.Health") == 30
