"""Games at the table, through the protocol."""

import base64
from random import Random

import pytest
from serving import Server, assert_leads_to, play
from support import ROOT

import cardwright

DECKS = ("mage", "warrior")
KEY = "a key of sixteen or more"


@pytest.mark.parametrize("pack", ["classic", "snakes"])
def test_a_whole_game_is_the_engine_s_own_for_both_seats_and_a_watcher(pack, request, tmp_path):
    server = request.getfixturevalue(pack)
    listing, *seats = server.table(decks=DECKS * (pack == "classic"), sandbox=True, seed=3)
    watcher = server.sit(listing["watch"]["token"])
    play(seats, Random(1))
    watcher.catch_up(seats[0])
    game = cardwright.load(pack).new_game(DECKS * (pack == "classic"), seed=3)
    points = watcher.ask("timeline")["points"]
    for point in points[1:]:
        assert point["by"] == game.player
        game.apply(point["text"])
    assert game.over
    assert watcher.result == {"winners": list(game.winners), "why": "rules"}

    (tmp_path / "game.cwr").write_bytes(base64.b64decode(seats[1].ask("record")["base64"]))
    assert cardwright.open_save(tmp_path / "game.cwr").history == game.history


def test_every_bot_on_offer_answers(snakes):
    catalogue = snakes.host().ask("catalogue")
    assert catalogue["default_bot"] in [it["id"] for it in catalogue["bots"]]
    for bot in catalogue["bots"]:
        _, host = snakes.table([{"kind": "bot", "bot": bot["id"]}, "here"])
        assert host.until(lambda it: it["at"] > 0)["by"] == 0
        host.ask("concede")
    assert "failed" not in snakes.errors()


def test_bots_play_one_another_while_the_host_watches(snakes):
    _, host = snakes.table([{"kind": "bot", "bot": "random"}] * 2, pace=0)
    assert host.until(lambda it: it["table"]["result"])["view"]["over"]


def test_hearts_with_three_bots_replays_the_cards_since_one_s_own(tmp_path):
    with Server("hearts", tmp_path) as server:
        listing, host = server.table(["here", *[{"kind": "bot", "bot": "greedy"}] * 3])
        watcher, replays = server.sit(listing["watch"]["token"]), []
        play([host], Random(1), between=lambda: replays.append(host.ask("replay")["frames"]))
        assert watcher.catch_up(host)["view"]["over"]
        for frames in replays[-10:]:
            deciders = [it["by"] for it in frames]
            assert 0 in deciders and deciders[-1] != 0 and len(deciders) <= 7


def test_a_hot_seat_changes_seats_on_one_connection(snakes):
    host = snakes.host()
    listing = host.ask("create", seats=[{"kind": "here"}] * 2)
    for seat, way_in in enumerate(listing["seats"]):
        assert host.sit(way_in["token"])["seat"] == seat
        assert all(host.pile(seat, "Hand")) and not any(host.pile(1 - seat, "Hand"))
        assert [it["online"] for it in host.state["table"]["seats"]] == [seat == 0, seat == 1]
        host.decide("attack")
        host.decide("end turn")


def test_an_invitation_is_traded_once_for_a_seat_that_the_host_cannot_take(classic):
    listing, host = classic.table(["here", "invite"], ["mage"])
    invitation = listing["seats"][1]["token"]
    assert listing["seats"][1]["link"] == f"http://127.0.0.1:{classic.port}/#join={invitation}"
    assert host.view is None and host.refusal("concede")["code"] == "not-now"

    guest = classic.client()
    assert guest.ask("invitation", token=invitation)["needs_deck"]
    assert guest.ask("check_deck", deck="warrior")["legal"]
    assert guest.refusal("sit", token=invitation)["code"] == "forbidden"
    assert guest.refusal("join", token=invitation, key=KEY)["code"] == "input"
    short = guest.refusal("join", token=invitation, key=KEY, deck="Class: Mage\n2 Fireball")
    assert "30 cards" in short["message"]
    name = "<b>Bo</b>\u202e'); DROP TABLE games;--"
    joined = guest.ask("join", token=invitation, key=KEY, name=name, deck="warrior")
    assert guest.ask("join", token=invitation, key=KEY) == joined
    assert host.refusal("join", token=invitation, key=KEY + "!")["code"] == "forbidden"

    assert guest.sit(joined["token"])["seat"] == 1
    assert host.until(lambda it: it["view"])["why"] == "start"
    assert host.state["table"]["seats"][1]["name"] == name.replace("\u202e", "")
    assert host.ask("games")["games"][0]["seats"][1] == {}
    play([host, guest], Random(2), 20)
    assert joined["token"] not in "".join(host.traffic)


def test_a_seat_reconnects_to_the_same_position(classic):
    listing, first, second = classic.table(decks=DECKS)
    play([first, second], Random(3), 15)
    first.pushes.clear()
    second.close()
    assert not first.push("table")["table"]["seats"][1]["online"]
    again = classic.sit(listing["seats"][1]["token"])
    for key in ("at", "view", "decision"):
        assert again.state[key] == second.state[key]
    play([first, again], Random(3), 5)


def test_the_replay_goes_from_before_the_opponent_s_turn_to_now(snakes):
    _, host = snakes.table(["here", {"kind": "bot", "bot": "random"}])
    assert host.ask("replay")["frames"] == []
    for _ in range(2):
        host.decide("attack")
        before = host.view
        host.pushes.clear()
        host.decide("end turn")
        host.until(lambda it: it["decision"])
    live = [it for it in host.pushes if it["push"] == "update"]
    replay = host.ask("replay")
    assert replay["before"] == before
    assert [(it["by"], it["view"]) for it in replay["frames"]] == [
        (it["by"], it["view"]) for it in live
    ]
    for frame in replay["frames"]:
        assert_leads_to(before, frame["steps"], frame["view"])
        before = frame["view"]
    host.decide("attack")
    assert host.ask("replay") == replay


def test_a_finished_game_is_scrubbed_downloaded_and_opened(snakes):
    _, host, other = snakes.table()
    play([host, other], Random(4), 40)
    for verb, values in (("timeline", {}), ("moment", {"point": 0}), ("record", {})):
        assert host.refusal(verb, **values)["code"] == "not-now"
    other.ask("concede")
    assert host.catch_up(other)["table"]["result"] == {"winners": [0], "why": "conceded"}
    assert host.state["decision"] is other.state["decision"] is None
    assert host.ask("moment", point=40, seat=1)["view"] == other.view
    assert host.refusal("moment", point=41)["code"] == "input"
    timeline, middle = host.ask("timeline"), host.ask("moment", point=17)
    assert_leads_to(host.ask("moment", point=16)["view"], middle["steps"], middle["view"])

    file = host.ask("record")
    opened = host.ask("open_record", **file)
    assert opened["table"]["result"] == {"winners": [], "why": "unfinished"}
    host.sit(opened["seats"][0]["token"])
    assert (host.ask("timeline"), host.ask("moment", point=17)) == (timeline, middle)
    cut = host.refusal("open_record", name="cut.cwr", base64=file["base64"][:4000])
    assert "cut short" in cut["message"] and cut["diagnostics"][0]["file"] == "cut.cwr"
    assert other.refusal("open_record", name="a", base64="")["code"] == "forbidden"


def test_a_record_from_the_first_release_opens(snakes):
    content = base64.b64encode((ROOT / "tests/records/version-1.cwr").read_bytes()).decode()
    host = snakes.host()
    opened = host.ask("open_record", name="old.cwr", base64=content)
    for token in (opened["seats"][0]["token"], opened["watch"]["token"]):
        host.sit(token)
        assert host.ask("catalogue")["layout"]["piles"]
        assert host.ask("moment", point=1)["by"] is not None


def test_an_unavailable_card_says_why(snakes):
    _, host, other = snakes.table(sandbox=True, seed=1)
    market = host.view["entities"][str(host.view["game"])]["piles"]["Market"]
    worded = host.ask("catalogue")["layout"]["reasons"]
    assert host.ask("why", card=market[0])["reasons"] == [
        {"ability": "Buy", "reason": "WrongPhase", "message": worded["WrongPhase"]}
    ]
    playable = next(it for it in host.state["decision"]["options"] if it["card"])
    assert host.ask("why", card=playable["card"]["handle"])["reasons"] == []
    assert other.ask("why", card=market[0])["reasons"][0]["reason"] == "NotYourDecision"
    name = host.ask("catalogue")["cards"][host.view["entities"][str(market[0])]["card"]]["name"]
    assert host.refusal("decide", at=0, option=f"buy {name}#{market[0]}")["reason"] == "WrongPhase"


def test_a_hint_is_one_of_the_options(snakes):
    _, host, other = snakes.table()
    assert host.change("hint")["advice"][0]["option"] in host.options
    assert other.refusal("hint", at=0)["code"] == "not-your-turn"


def test_decks_are_checked_from_lists_and_codes(classic):
    host = classic.host()
    mage = host.ask("check_deck", deck="mage")
    assert mage["legal"] and mage["headings"] == {"Class": "JainaProudmoore"}
    assert sorted(host.ask("check_deck", deck=mage["code"])["cards"]) == sorted(mage["cards"])
    pasted = host.ask("check_deck", deck="\ufeffclass: mage\r\n3x fireball\r\nExecute")
    assert [it["card"] for it in pasted["faults"]] == [None, "Fireball", "Execute"]
    typo = host.refusal("check_deck", deck="2 Fireball\n2 Frostbolr")["diagnostics"]
    assert (typo[0]["line"], typo[0]["hint"]) == (2, "did you mean `Frostbolt`?")
    pool = set(host.ask("deck_pool", headings=mage["headings"])["cards"])
    assert {"Fireball", "ChillwindYeti"} <= pool
    assert not pool & {"Execute", "TheCoin", "JainaProudmoore", "Fireblast"}


def test_the_catalogue_has_printed_fields_and_pictures(classic, snakes):
    yeti = classic.host().ask("catalogue")["cards"]["ChillwindYeti"]
    assert yeti["fields"] == {"Cost": 4, "Attack": 4, "MaxHealth": 5, "Health": 5}
    python = snakes.host().ask("catalogue")["cards"]["BallPython"]
    assert python["flavour"]
    status, headers, body = snakes.get("/" + python["art"])
    assert (status, headers["content-type"]) == (200, "image/svg+xml") and b"<svg" in body
    assert "sandbox" in headers["content-security-policy"]


def test_a_qr_code_has_its_finder_patterns(snakes):
    rows = snakes.host().ask("qr", text="http://127.0.0.1/#join=abc")["rows"]
    assert {len(it) for it in rows} == {len(rows)}
    assert rows[0][:8] == rows[-1][:8] == rows[0][:-9:-1] == "11111110"


def test_a_deleted_game_is_gone_for_everyone(snakes):
    listing, host, other = snakes.table()
    host.ask("delete", game=listing["table"]["game"])
    assert other.push("closed")
    assert host.refusal("decide", at=0, option="attack")["code"] == "not-now"
    assert other.refusal("sit", token=listing["seats"][1]["token"])["code"] == "forbidden"
    assert listing["table"]["game"] not in str(host.ask("games"))
