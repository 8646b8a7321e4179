"""Tuning, the designer's tools, and text from strangers."""

import random

from browsing import PHONE
from playwright.sync_api import expect
from serving import Server
from support import command

import cardwright

RULES = """\
pile Hand private grants
pile Board active
stat Power
counter Score per player
tags Unit

event Landed
  gain Score it.Power

ability Play while in Hand
  move self to Board
  raise Landed of self

archetype Imp
  tags Unit
  base Power 2
  grants Play

game
  players 2
  on start
    for each player in players
      make 3 Imp in player.Hand
    repeat 3
      for each player in players
        act by player
    end game drawn
"""
HOSTILE = "<img src=x onerror=alert(1)><b id=bold>"


def test_a_tuning_made_on_a_phone_survives_a_restart(visit, tmp_path):
    with Server("snakes", tmp_path / "data") as server:
        host = visit(server, PHONE).host()
        page = host.page
        host.press(page.get_by_role("link", name="Tuning"))
        page.get_by_label("Search").fill("corn")
        host.press(page.get_by_role("button", name="Corn Snake Price"))
        for _ in range(3):
            host.push("Raise Strength")
        expect(page.locator(".tuned-card [data-field=Strength]")).to_have_text("5")
        host.push("Close")
        page.get_by_label("Search").fill("starting life")
        life = page.get_by_label("Starting life", exact=True)
        life.fill("500")
        life.press("Enter")
        expect(page.get_by_role("alert").last).to_contain_text("100")
        expect(life).to_have_value("20")
        life.fill("33")
        life.press("Enter")
        expect(page.get_by_text("2 changes")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        server.restart()
        host.host("tuning")
        with page.expect_download() as download:
            host.push("Download the tuning file")
        tuning = cardwright.read_tuning(download.value.path())
        assert tuning == {"starting_life": 33, "CornSnake.strength": 5}
        host.press(page.get_by_role("link", name="Back to the lobby"))
        host.push("Start game")
        expect(page.locator(".home .plate").get_by_role("img", name="Health 33")).to_be_visible()

        host.push("Menu")
        host.push("Tuning")
        host.push("Reset all")
        host.push("Reset")
        expect(page.get_by_text("Changes hold from the next game on")).to_be_visible()
        assert all(it["value"] == it["default"] for it in server.host().ask("tuning")["settings"])


def test_the_designers_tools_and_reloading(visit, tmp_path):
    (rules := tmp_path / "imps.ledger").write_text(RULES)
    with Server(rules, tmp_path / "data") as server:
        host = visit(server)
        page, hand = host.page, host.page.locator(".hands .spot")
        host.sandbox()
        host.rest()
        host.rest(host.move(random.Random(1)))
        host.push("Designer's tools")
        host.push("Spawn card")
        expect(hand).to_have_count(3)
        host.push("Undo")
        expect(hand).to_have_count(2)
        page.get_by_role("radio", name="Set").click()
        page.get_by_label("Field").select_option("Score")
        page.get_by_label("Value").fill("40")
        host.push("Set value")
        expect(page.locator(".home .plate")).to_contain_text("40")
        host.push("Undo")
        page.get_by_role("radio", name="Log").click()
        landed = page.locator(".causes li li", has_text="Landed").first
        expect(landed).to_contain_text("imps.ledger:12 raise Landed of self")
        with page.expect_download() as download:
            host.push("Save as a test")
        download.value.save_as(test := tmp_path / download.value.suggested_filename)
        done = command("test", test, "--catalog", rules)
        assert "1 passed, 0 failed" in done.stdout, done.stdout + done.stderr
        host.push("Close")

        rules.write_text(RULES.replace("it.Power", "it.Powr"))
        expect(page.get_by_text("The old rules play on.")).to_be_visible()
        host.push("Show")
        expect(page.locator(".diagnostics mark")).to_contain_text("Powr")
        host.push("Close")
        rules.write_text(RULES.replace("Power 2", "Power 7"))
        expect(page.get_by_role("img", name="Score 7")).to_have_count(2)
        expect(page.get_by_text("The old rules play on.")).to_be_hidden()

        rules.write_text(
            RULES.replace("ability Play", "ability Cast").replace("ts Play", "ts Cast")
        )
        expect(page.get_by_text("this game stops at decision 1 of 2")).to_be_visible()
        host.push("Go on from there")
        expect(hand).to_have_count(3)


def test_names_and_card_text_stay_text(visit, tmp_path):
    quoted = "".join(f'  {word} "{HOSTILE}"\n' for word in ("name", "text", "flavour"))
    layout = f'layout\n  title "{HOSTILE}"\n  event Landed saying "{HOSTILE} {{subject}}"\n'
    (rules := tmp_path / "imps.ledger").write_text(
        RULES.replace("archetype Imp\n", f"archetype Imp\n{quoted}") + layout
    )
    with Server(rules, tmp_path / "data") as server:
        host = visit(server, PHONE).host()
        page = host.page

        def expect_as_text(*selectors):
            for selector in selectors:
                expect(page.locator(selector).first).to_contain_text(HOSTILE)
            expect(page.locator("img, #bold")).to_have_count(0)
            assert page.evaluate("document.documentElement.scrollWidth") == 390

        page.get_by_label("Name").fill(HOSTILE)
        expect_as_text("h1", ".card-name", ".card-text")
        host.push("Start game")
        host.rest()
        host.press(page.locator(".hands .spot").first)
        expect_as_text(".home .plate", ".bar", ".inspector .card-flavour")
        host.play_out(random.Random(1))
        expect_as_text(".standings", ".journal .action", ".journal .effect", ".timeline")
        host.host()
        expect_as_text(".game-list")
        host.host("tuning")
        expect_as_text(".tile")
