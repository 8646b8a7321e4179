"""The ways of making a move, and what the table says around them."""

import re

import pytest
from browsing import PHONE
from playwright.sync_api import expect


def duel(visitor, mana=10, **options):
    """The first turn, with an empty hand. Gives a client in the same seat."""
    settings = {"first": "0", "mulligan": "off", "opening_hand": 0} | options.pop("settings", {})
    visitor.server.host().ask("tune", set=settings)
    client = visitor.sandbox(decks=["mage", "warrior"], **options)
    visitor.server.host().ask("tune", reset=True)
    if mana is not None:
        client.change("run", text="remove player0.Hand")
        client.change("set", entity=client.view["players"][0], field="Mana", value=mana)
    return client


def spawn(client, visitor, seat, pile, *cards):
    for card in cards:
        client.change("spawn", card=card, owner=client.view["players"][seat], pile=pile)
    visitor.rest(client.at - 1)


def drag(visitor, card, x, y):
    card.hover(position={"x": 14, "y": 30})
    visitor.page.mouse.down()
    visitor.page.mouse.move(x, y, steps=3)
    visitor.page.mouse.up()


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_mulligan_is_marked_and_then_confirmed(servers, visit):
    player = visit(servers("classic"), PHONE)
    client = duel(player, mana=None, settings={"mulligan": "on", "opening_hand": 3})
    before = [it["handle"] for it in client.pile(0, "Hand")]
    cards = player.page.locator(".tray .spot")
    for place in (0, 1, 2, 1):
        cards.nth(place).tap()
    expect(player.page.locator(".tray [aria-pressed=true]")).to_have_count(2)
    assert player.at == client.at
    player.push("Replace")
    client.until(lambda state: state["view"]["turn"] == 1)
    assert {it["handle"] for it in client.pile(0, "Hand")} & set(before) == {before[1]}


def test_cards_are_dragged_to_places_and_targets(servers, visit):
    player = visit(servers("classic"))
    client = duel(player)
    spawn(client, player, 0, "Board", "Wisp", "RiverCrocolisk")
    spawn(client, player, 1, "Board", "BoulderfistOgre")
    spawn(client, player, 0, "Hand", "ChillwindYeti", "Fireball")
    (left, y), (right, _) = middle(player.card("Wisp")), middle(player.card("River"))
    drag(player, player.card("Chillwind"), (left + right) / 2, y)
    client.until(lambda _: len(client.pile(0, "Board")) == 3)
    board = [it["card"] for it in client.pile(0, "Board")]
    assert board == ["Wisp", "ChillwindYeti", "RiverCrocolisk"]
    player.rest(client.at - 1)
    drag(player, player.card("Fireball"), *middle(player.card("Boulderfist")))
    expect(player.card("Boulderfist")).to_have_accessible_name(re.compile("Health 1 of 7"))
    expect(player.table).to_have_attribute("data-state", "deciding")
    drag(player, player.card("Wisp"), *middle(player.card("Boulderfist")))
    expect(player.page.locator(".journal")).to_contain_text("Boulderfist Ogre dies")


def test_a_finger_drags_a_card_and_a_long_press_reads_one(servers, visit):
    player = visit(servers("snakes"), PHONE)
    client = player.sandbox()
    spawn(client, player, 0, "Hand", "RingNeckedSnake")
    screen = player.context.new_cdp_session(player.page)

    def touch(sort, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": sort, "touchPoints": touches})

    touch("touchStart", (start := middle(player.card("Ring-necked", ".hands"))))
    expect(player.page.locator(".inspector .card-flavour")).to_contain_text("Diadophis")
    expect(player.page.locator(".inspector img")).to_have_js_property("naturalWidth", 400)
    touch("touchEnd")
    touch("touchStart", start)
    touch("touchMove", (start[0], start[1] - 60))
    touch("touchMove", middle(player.button("River")))
    touch("touchEnd")
    expect(player.page.get_by_label("Player 1: River").locator(".spot")).to_contain_text("Ring")


def test_the_table_lights_what_is_legal_and_says_why_not(servers, visit):
    player = visit(servers("classic"), PHONE)
    client = duel(player, mana=3)
    spawn(client, player, 0, "Board", "RiverCrocolisk")
    spawn(client, player, 1, "Board", "SenjinShieldmasta", "Wisp")
    spawn(client, player, 0, "Hand", "Flamestrike", "KillCommand", "Frostbolt")
    page, bar = player.page, player.page.locator(".bar")
    expect(page.locator(".hands .ready")).to_contain_text(["Kill Command", "Frostbolt"])
    expect(page.locator(".hands .ready")).to_have_count(2)
    player.press(player.card("Flamestrike"))
    expect(bar).to_contain_text("You need more Mana.")
    player.press(page.locator(".inspector .card"))
    player.press(player.card("River"))
    expect(page.locator(".target")).to_contain_text(["Shieldmasta"])
    expect(page.locator(".target")).to_have_count(1)
    player.press(player.card("Wisp"))
    expect(bar).to_contain_text("A minion with Taunt is in the way.")
    player.push("Cancel")

    spawn(client, player, 0, "Hand", "Eviscerate")
    expect(player.card("Eviscerate")).not_to_have_class(re.compile("glowing"))
    client.change("set", entity=client.view["players"][0], field="CardsPlayed", value=1)
    expect(player.card("Eviscerate")).to_have_class(re.compile("glowing"))


def test_a_turn_is_played_by_keyboard(servers, visit):
    player = visit(servers("classic"))
    client = duel(player)
    spawn(client, player, 0, "Board", "Wisp")
    spawn(client, player, 1, "Board", "BoulderfistOgre")
    spawn(client, player, 0, "Hand", "ChillwindYeti", "Fireball")
    page, keys = player.page, player.page.keyboard
    focused = page.locator(":focus")

    def reach(name, key):
        for _ in range(12):
            keys.press(key)
            if focused.count() and (focused.get_attribute("aria-label") or "").startswith(name):
                return
        pytest.fail(f"{key} never reached {name}")

    reach("Chillwind Yeti, Cost 4, Attack 4, Health 5", "Tab")
    keys.press("ArrowRight")
    expect(focused).to_contain_text("Fireball")
    keys.press("ArrowLeft")
    keys.press("Enter")
    expect(focused).to_have_accessible_name("Place it before Wisp")
    keys.press("Enter")
    expect(focused).to_contain_text("Fireball")
    keys.press("Enter")
    expect(focused).to_have_class(re.compile("target"))
    keys.press("Escape")
    expect(page.locator(".target")).to_have_count(0)
    expect(focused).to_contain_text("Fireball")
    keys.press("Enter")
    reach("Boulderfist", "ArrowDown")
    keys.press("Space")
    expect(page.get_by_role("log")).to_contain_text("Boulderfist Ogre takes 6 damage")
    expect(player.table).to_have_attribute("data-state", "deciding")
    keys.press("e")
    expect(page.locator(".journal")).to_contain_text("Player 1: End turn")


def test_a_hint_is_shown_and_taken_and_a_game_conceded(servers, visit):
    player = visit(servers("snakes"))
    player.sandbox()
    player.rest()
    player.push("Hint")
    expect(player.button("Do it")).to_be_visible()
    advice = player.page.locator(".bar-words span").inner_text()
    player.push("Do it")
    expect(player.page.locator(".journal .action").first).to_have_text(f"Player 1: {advice}")
    player.push("Menu")
    player.push("Concede")
    player.push("Concede")
    expect(player.page.locator(".result")).to_contain_text("By concessionDefeat")


def test_a_clock_shows_and_ends_the_turn(servers, visit):
    player = visit(servers("classic"))
    duel(player, clocks=True, settings={"turn_seconds": 3000})
    expect(player.page.get_by_role("timer")).to_have_text(re.compile(r"^(50:00|4\d:\d\d)$"))
    duel(player, mana=None, clocks=True, settings={"turn_seconds": 1})
    expect(player.page.locator(".journal")).to_contain_text("Player 1 ran out of time")


def test_a_deck_is_pasted_mended_and_played(servers, visit):
    player = visit(servers("classic"), PHONE).host()
    page, verdict = player.page, player.page.locator(".verdict")
    code = player.server.host().ask("check_deck", deck="hunter")["code"]
    player.press(page.locator(".field .deck").first)
    player.push("Build or paste a deck")
    player.push("Paste")
    page.get_by_label("A deck list or code").fill("2 Fireball\n2 Firebal")
    player.push("Read deck")
    expect(page.locator(".diagnostics")).to_contain_text(re.compile("line 2.*Fireball"))
    # Neutral cards say nothing of the class, so it stays as it is chosen.
    page.get_by_label("A deck list or code").fill("2 Wisp")
    player.push("Read deck")
    expect(verdict).to_contain_text("2 cards")
    player.push("Paste")
    page.get_by_label("A deck list or code").fill(code)
    player.push("Read deck")
    expect(verdict).to_have_text("30 cards Legal")

    page.get_by_label("Search cards").fill("fireball")
    expect(page.get_by_text("No card matches.")).to_be_visible()
    page.get_by_label("Search cards").fill("wisp")
    for _ in range(3):
        player.press(page.get_by_role("button", name="Add Wisp"))
    expect(verdict).to_contain_text("3 copies of Wisp")
    player.press(page.get_by_role("radio", name="Deck"))
    for _ in range(3):
        player.push("One less Wisp")
    page.get_by_label("Deck name").fill("Beasts")
    player.push("Save deck")
    expect(page.locator(".field .deck").first).to_contain_text("BeastsRexxar")
    page.reload()
    player.push("Start game")
    expect(player.card("Rexxar", ".home")).to_be_attached()


def test_choices_in_mid_effect_come_up_over_the_table(servers, visit):
    player = visit(servers("snakes"), PHONE)
    client = player.sandbox()
    client.change("set", entity=client.view["players"][0], field="Food", value=9)
    spawn(client, player, 0, "Discard", "Boomslang", "KingCobra")
    spawn(client, player, 0, "Hand", "ScentTrail", "EyelashViper")
    tray = player.page.locator(".tray")
    player.press(player.card("Eyelash", ".hands"))
    player.push("Desert")
    expect(tray).to_contain_text("Which colour is it?")
    expect(player.page.locator(".bar")).to_contain_text("Eyelash Viper: Ambush.")
    player.push("Gold")
    expect(player.card("Eyelash", ".lane")).to_have_accessible_name(re.compile("Strength 3"))
    player.press(player.card("Scent Trail", ".hands"))
    player.push("Play")
    expect(tray.locator(".spot")).to_contain_text(["Boomslang", "King Cobra"])
    player.press(player.card("King Cobra", ".tray"))
    player.push("Choose")
    expect(player.card("King Cobra", ".hands")).to_be_visible()


def test_an_attack_is_animated(servers, visit):
    player = visit(servers("classic"), pace="fast")
    client = duel(player)
    spawn(client, player, 0, "Board", "RiverCrocolisk")
    spawn(client, player, 1, "Board", "Wisp")
    player.page.evaluate("""() => {
      window.effects = [];
      const note = ({ addedNodes }) => effects.push(...[...addedNodes].map((it) => it.textContent));
      const observer = new MutationObserver((changes) => changes.forEach(note));
      observer.observe(document.querySelector('.effects'), { childList: true });
    }""")
    player.press(player.card("River"))
    player.press(player.card("Wisp"))
    player.rest(client.at)
    on_the_wisp, on_the_attacker, dying = player.page.evaluate("effects")
    assert (on_the_wisp, on_the_attacker) == ("\N{MINUS SIGN}2", "\N{MINUS SIGN}1")
    assert dying.startswith("Wisp")
