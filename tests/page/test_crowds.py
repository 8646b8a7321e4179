"""A game with no layout, at a full table, on a phone."""

from itertools import combinations

import pytest
from browsing import PHONE
from playwright.sync_api import expect
from serving import Server

STORY = "It does one thing, and then another. " * 14 + "That is all."
RULES = f"""\
pile Hand private grants
pile Board active
counter Score Treasure Reputation per player
counter Bid per player private
tags Unit
pile Market shared

ability Poke while in Hand
  target one Unit

archetype Imp
  text "{STORY}"
  tags Unit
  grants Poke

game
  players 2 to 6
  on start
    if count of players == 4
      make 10 Imp in Market
    for each player in players
      set player.Bid to 7
      make Imp in player.Hand
      make Imp in player.Board
    for each player in players
      act by player
    end game won by first of players
"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowd")
    (rules := folder / "crowd.ledger").write_text(RULES)
    with Server(rules, folder / "data") as server:
        yield server


def test_each_seat_keeps_to_its_place_and_its_secrets_and_namesakes_differ(server, visit):
    player = visit(server, PHONE)
    page = player.page
    player.sandbox(["here", *({"kind": "bot", "name": it} for it in "ABCDE")])
    player.rest()
    expect(page.locator(".home").get_by_role("img", name="Bid 7")).to_be_visible()
    expect(page.locator(".rival [data-field=Bid] b")).to_have_text(["?"] * 5)
    spilt = """parts => parts.filter((it) => {
      const [own, seat] = [it, it.closest('.rival')].map((it) => it.getBoundingClientRect());
      return own.left < seat.left - 1 || own.right > seat.right + 1;
    }).map((it) => it.ariaLabel)"""
    assert page.locator(".rival :is(.meter, .stack)").evaluate_all(spilt) == []
    player.push("Menu")
    player.push("All moves")
    moves = page.locator("dialog .menu button").all_inner_texts()
    assert len(set(moves)) == 6
    assert "Poke Imp (Player 1, Hand 1) → Imp (C, Board 1)" in moves


def test_it_is_no_draw_if_the_seat_that_comes_first_has_conceded(server, visit):
    listing, first, second = server.table(["here", "here", "bot"])
    player = visit(server, PHONE).open(f"seat={listing['seats'][1]['token']}")
    first.ask("concede")
    second.until(lambda it: it["decision"])
    second.take("poke")
    expect(player.page.locator(".result h2")).to_have_text("No winner")


def test_a_game_that_was_deleted_while_one_was_cut_off_says_so(server, visit):
    listing, host, _ = server.table()
    player, lines = visit(server, PHONE), []
    player.page.route_web_socket("**/socket", lambda it: lines.append((it, it.connect_to_server())))
    player.open(f"seat={listing['seats'][0]['token']}").rest()
    lines[0][1].on_message(lambda _: None)
    host.ask("delete", game=listing["table"]["game"])
    lines[0][0].close()
    expect(player.page.get_by_role("heading", name="This link does not work")).to_be_visible()


def test_a_text_that_is_too_long_for_its_card_stands_beside_the_close_up(server, visit):
    player = visit(server, PHONE)
    player.sandbox()
    player.rest()
    player.press(player.card("Imp", ".middle").first)
    expect(player.page.locator(".inspector .glossary")).to_have_text(STORY)


def test_ten_cards_of_a_market_do_not_overlap(server, visit):
    player = visit(server, PHONE)
    player.sandbox(["here", "bot", "bot", "bot"])
    player.rest()
    cards = player.page.locator(".common .spot")
    boxes = cards.evaluate_all("all => all.map((it) => it.getBoundingClientRect().toJSON())")
    assert len(boxes) == 10 and all(it["width"] > 50 and it["right"] <= 390 for it in boxes)
    assert all(
        a["right"] <= b["left"] or a["bottom"] <= b["top"] for a, b in combinations(boxes, 2)
    )
