"""A `simultaneous` question is put to everyone at once, and the answers wait, sealed."""

import json
import re

import pytest
from serving import Server
from support import ROOT

import cardwright
from cardwright.table import simultaneous
from cardwright.table.editions import Edition


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(str(ROOT / "examples" / "flotsam"), tmp_path_factory.mktemp("data")) as running:
        yield running


def seated(server):
    """Three people, each at a device, and their tokens."""
    listing = server.host().ask("create", seats=[{"kind": "invite"}] * 3, sandbox=True, seed=1)
    tokens = [
        server.client().ask("join", token=it["token"], key="k" * 16)["token"]
        for it in listing["seats"]
    ]
    return [*map(server.sit, tokens)], tokens, listing


def bids(client):
    client.until(lambda _: client.player(2)["fields"].get("Bid"))
    return [client.player(seat)["fields"].get("Bid") for seat in range(3)]


def test_all_are_asked_at_once_and_answer_in_any_order(server):
    (first, second, third), tokens, _ = seated(server)
    assert first.options == second.options == third.options != []
    assert third.change("hint")["advice"]
    assert third.refusal("decide", at=third.at, option="choose 11")["reason"] == "NotAnOption"
    asked_at = third.at
    third.decide("choose 3")
    assert third.state["decision"] is None
    assert third.refusal("decide", at=asked_at, option="choose 4")["code"] == "stale"
    assert third.refusal("decide", at=third.at, option="choose 4")["code"] == "not-your-turn"
    # It has not heard of the third seat's answer, and need not have.
    assert first.at == asked_at
    first.decide("choose 1")

    server.restart()
    first, second, third = map(server.sit, tokens)
    assert [bool(it.state["decision"]) for it in (first, second, third)] == [False, True, False]
    second.decide("choose 2")
    assert bids(first) == bids(third) == [1, 2, 3]
    assert third.state["decision"]["prompt"] == "Which find do you take?"


def test_nobody_is_sent_anything_that_depends_on_a_sealed_bid(server):
    def traffic(bid):
        (first, second, third), _, listing = seated(server)
        watcher = server.sit(listing["watch"]["token"])
        third.decide(f"choose {bid}")
        first.decide(f"choose {bid}")
        sent = []
        for client in (second, watcher):
            client.catch_up(first)
            client.ask("replay")
            assert client.refusal("timeline")["code"] == "not-now"
            sent += client.traffic[1:]
        return re.sub(listing["table"]["game"], "", json.dumps(sent))

    assert traffic(0) == traffic(9)


def test_several_cards_are_picked_ahead_and_then_no_more():
    rules = cardwright.load("hearts")
    edition, game = Edition(rules, None, True), rules.new_game(seed=1, settings={"passing": "left"})
    picks = ()
    while ahead := simultaneous.asked_ahead(edition, game, 2, picks):
        picks += (ahead.options()[-1].text,)
    assert len(picks) == 3
    while game.player != 2:
        game.apply(game.options()[0])
    for pick in picks:
        game.apply(pick)
    assert game.player == 3
    assert not any(simultaneous.asked_ahead(edition, game, seat, ()) for seat in range(3))
