"""Whole games, played only by pressing what the page shows."""

import random
import re

import pytest
from browsing import DESKTOP, PHONE
from playwright.sync_api import expect
from support import ROOT

import cardwright

SKETCHES = ROOT / "examples" / "sketches"


def start(visitor, *kinds):
    """From the lobby, against bots that think quickly and end a game soon."""
    page = visitor.host().page
    expect(visitor.button("Start game")).to_be_visible()
    for seat, kind in enumerate(kinds, 1):
        visitor.press(page.get_by_label(f"Player {seat} is").get_by_label(kind))
    for strength in page.get_by_label("Strength").all():
        strength.select_option("greedy")
    visitor.push("Start game")
    expect(visitor.table).to_be_visible()


def latest(server):
    return server.host().ask("games")["games"][0]["table"]


def expect_result(visitor, seat):
    winners = latest(visitor.server)["result"]["winners"]
    title = "Nobody wins" if not winners else "Victory" if seat in winners else "Defeat"
    expect(visitor.page.locator(".result h2")).to_have_text(title)


@pytest.mark.parametrize(
    ("game", "device"),
    [("snakes", PHONE), ("classic", DESKTOP), ("hearts", PHONE)],
    ids=["snakes", "classic", "hearts"],
)
def test_a_whole_game(servers, visit, game, device):
    player = visit(servers(game), device)
    start(player)
    assert player.play_out(random.Random(1)) >= 4
    assert latest(player.server)["result"]["why"] == "rules"
    expect_result(player, 0)
    assert (
        player.page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]
    )


def test_two_browsers_play_while_a_third_watches(servers, visit):
    server = servers("course")
    server.host().ask("tune", set={"rounds": 4})
    host, guest, watcher = visit(server), visit(server, PHONE), visit(server)
    start(host, "This device", "Invite")
    link = host.page.get_by_role("textbox", name="Link")
    expect(host.page.get_by_role("img", name="QR code of the link")).to_be_visible()
    invitation = link.input_value()
    host.page.get_by_label("Watchers").click()
    expect(link).to_have_value(re.compile("#watch="))
    watcher.page.goto(link.input_value())
    expect(watcher.page.get_by_text("Waiting for players")).to_be_visible()

    guest.page.goto(invitation)
    guest.page.get_by_label("Your name").fill("Grace")
    guest.push("Take your seat")
    expect(host.page.locator(".rival .plate")).to_contain_text("Grace")
    expect(watcher.page.locator(".hands .back").first).to_be_visible()
    expect(watcher.page.locator(".hands [data-handle]")).to_have_count(0)

    # The invitation leads its first user back to the seat, and nobody else.
    guest.page.goto(invitation)
    expect(guest.page.locator(".home .plate")).to_contain_text("Grace")
    latecomer = visit(server)
    latecomer.page.goto(invitation)
    expect(latecomer.page.get_by_text("This seat is taken")).to_be_visible()

    chance, at = random.Random(2), -1
    while host.rest(at, or_waiting=True) != "over":
        mover = host if host.state == "deciding" else guest
        mover.rest(at)
        at = mover.move(chance)
    expect_result(host, 0)
    expect_result(guest, 1)
    expect(watcher.page.locator(".result")).to_be_visible()


def test_a_shared_device_hides_each_hand_until_it_is_taken_up(servers, visit):
    player = visit(servers("snakes"), PHONE)
    start(player, "This device", "This device")
    for name in ("Player 1", "Player 2"):
        expect(player.button(f"I am {name}")).to_be_visible()
        expect(player.page.locator("[data-handle], .journal li, [role=log] p")).to_have_count(0)
        player.push(f"I am {name}")
        expect(player.page.locator(".home .plate")).to_contain_text(name)
        expect(player.page.locator(".hands [data-handle]")).to_have_count(5)
        player.push("Attack")
        player.push("End turn")


def test_a_finished_game_is_scrubbed_downloaded_and_opened(servers, visit, tmp_path):
    player = visit(servers(SKETCHES / "trick.ledger"))
    page = player.page
    start(player)
    player.play_out(random.Random(3))
    with page.expect_download() as download:
        player.push("Download")
    download.value.save_as(record := tmp_path / download.value.suggested_filename)
    assert cardwright.open_save(record).over

    player.host()
    with page.expect_file_chooser() as chooser:
        player.push("Open a record")
    chooser.value.set_files(record)
    player.push("Review")
    hand, trick = page.locator(".hands .spot"), page.locator(".common .spot")
    expect(hand).to_have_count(2)
    first_hand = hand.all_inner_texts()
    page.get_by_label("Timeline").fill("3")
    expect(trick).to_have_count(3)
    player.push("Previous decision")
    expect(trick).to_have_count(2)
    page.get_by_label("Timeline").fill("0")
    page.get_by_label("Seen by").select_option("2")
    expect(page.locator(".home .plate")).not_to_contain_text("Player 1")
    expect(hand).to_have_count(2)
    assert not set(hand.all_inner_texts()) & set(first_hand)
    player.push("Play")
    expect(player.table).to_have_attribute("data-point", "8")
    expect(hand).to_have_count(0)
