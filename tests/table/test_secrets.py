"""Nothing hidden reaches a client, by any route."""

import contextlib
import json
import re
from random import Random

import pytest
from serving import Refused, play

import cardwright

KEY = "a key of sixteen or more"


def pry(client, names=()):
    """Every request that a seat or a watcher can make, but for those that change the game."""
    requests = [("replay", {}), ("timeline", {}), ("record", {}), ("log", {}), ("play_file", {})]
    requests += [("moment", {"point": 0, "seat": seat}) for seat in (0, 1)]
    requests += [("why", {"card": it}) for it in range(25)]
    requests += [("why", {"card": 4, "target": it}) for it in range(25)]
    requests += [("decide", {"at": client.at, "option": f"play {it}#999"}) for it in names]
    requests += [("games", {}), ("tuning", {}), ("undo", {"at": client.at})]
    for verb, values in requests:
        with contextlib.suppress(Refused):
            client.ask(verb, **values)


def traffic_of(client, listing):
    text = "\n".join(client.traffic).replace(listing["table"]["game"], "GAME")
    # Who is online depends on when the others' messages arrived.
    return re.sub(r'\{"push":"table".*\n|"online":\w+|"watchers":\d+', "", text)


def guests_at(server, decks):
    """The host makes the game, and takes no seat of it."""
    listing, _ = server.table(["invite"] * len(decks))
    clients = [server.client() for _ in decks]
    tokens = [
        it.ask("join", token=seat["token"], key=KEY, deck=deck)["token"]
        for it, seat, deck in zip(clients, listing["seats"], decks, strict=True)
    ]
    for client, token in zip(clients, tokens, strict=True):
        client.traffic.clear()
        client.sit(token)
    return listing, clients, server.sit(listing["watch"]["token"])


def test_a_seat_s_and_a_watcher_s_whole_traffic_has_no_hidden_card_of_classic(classic):
    """The opponent plays nothing but a Secret, so all of their cards stay hidden."""
    host = classic.host()
    host.ask("tune", set={"shuffling": "off", "first": "0"})
    mine = [it for it, copies in host.ask("check_deck", deck="warrior")["cards"]]
    pool = host.ask("deck_pool", headings={"Class": "JainaProudmoore"})["cards"]
    theirs = ["Counterspell", *(it for it in pool if it not in {*mine, "Counterspell"})][:30]
    listing, (me, opponent), watcher = guests_at(classic, ["warrior", "\n".join(theirs)])
    host.ask("tune", reset=True)
    me.decide("done")
    opponent.catch_up(me)
    opponent.decide(opponent.options[1])
    opponent.decide("done")
    for turn in range(4):
        me.catch_up(opponent)
        pry(me, ["Fireball"])
        me.change("hint")
        me.decide("end turn")
        opponent.catch_up(me)
        if turn == 2:
            opponent.take("play Counterspell")
        opponent.decide("end turn")
    watcher.catch_up(opponent)
    pry(watcher)

    cards = host.ask("catalogue")["cards"]

    def named(client, among):
        text = traffic_of(client, listing)
        return {it for it in among if f'"{it}"' in text or f"{cards[it]['name']}#" in text}

    assert me.pile(1, "Secrets") == [None]
    assert len(named(opponent, theirs)) >= 8
    assert named(me, theirs) == named(watcher, theirs + mine) == set()
    assert named(me, mine) == {it["card"] for it in me.pile(0, "Hand")}
    assert not re.search(r"\d{12}|\.ledger|seed", traffic_of(me, listing))


@pytest.mark.parametrize("keeper", [0, 1])
def test_traffic_is_the_same_to_the_byte_whatever_one_seat_s_secrets_are(vault, keeper):
    def heard(deck, bid):
        decks = ["4 Jade"] * 3
        decks[keeper] = f"Opal\n{deck}"
        listing, seats, watcher = guests_at(vault, decks)
        own = ["wager", f"choose {bid}", "peek", f"bury {deck.split()[0]}", "play Opal"]
        while own:
            asked = seats[seats[0].view["player"]]
            asked.take(own.pop(0) if asked is seats[keeper] else "pass")
            for client in (*seats, watcher):
                client.catch_up(asked)
        pry(seats[1 - keeper], ["Ruby", "Onyx"])
        pry(watcher)
        return [traffic_of(it, listing) for it in (*seats, watcher)]

    one, other = heard("Ruby\nOnyx\nRuby", 1), heard("Onyx\nHourglass\nJade", 3)
    assert [seat for seat in range(4) if one[seat] != other[seat]] == [keeper]
    assert '"Opal"' in one[3] and "Peeked" in one[keeper] and "Peeked" not in one[3]


def test_a_watcher_s_handles_do_not_tell_when_a_card_was_drawn(vault):
    def heard(which):
        listing, (first, second), watcher = guests_at(vault, ["4 Jade"] * 2)
        for client in (first, first, second, second):
            client.until(lambda it: it["decision"])
            client.decide("pass")
        first.catch_up(second)
        first.decide([it for it in first.options if it.startswith("play")][which])
        watcher.catch_up(first)
        return traffic_of(watcher, listing)

    assert heard(0) == heard(1)


def cards_in(state):
    return set(re.findall(r'"card": "(\w+)"', json.dumps([state["view"], state.get("steps")])))


@pytest.mark.parametrize("pack", ["classic", "snakes"])
def test_in_random_play_a_seat_has_its_own_view_and_a_watcher_what_all_have(pack, request):
    decks = ["freeze_mage", "rogue"] * (pack == "classic")
    listing, *seats = request.getfixturevalue(pack).table(decks=decks, sandbox=True, seed=5)
    watcher = request.getfixturevalue(pack).sit(listing["watch"]["token"])
    rules = cardwright.load(pack)
    game, known = rules.new_game(decks, seed=5), [set(), set()]

    def check():
        watcher.catch_up(seats[0])
        if seats[0].at:
            game.apply(seats[0].ask("timeline")["points"][-1]["text"])
        for seat, client in enumerate(seats):
            real = game.view(seat).entities
            assert {str(it): real[it].name for it in list(real)[1:]} == {
                handle: rules.cards[it["card"]].name
                for handle, it in client.view["entities"].items()
                if it["handle"] != client.view["game"]
            }
            known[seat] |= cards_in(client.state)
            assert not any(watcher.pile(seat, "Hand") + watcher.pile(seat, "Deck"))
        assert cards_in(watcher.state) <= known[0] & known[1]

    play(seats, Random(5), 70, check)


def test_the_lines_of_a_runaway_rule_are_for_a_sandbox_s_host_alone(vault):
    for sandbox in (False, True):
        _, host, other = vault.table(decks=["Jade", "Ouroboros"], sandbox=sandbox)
        for client, start in ((host, "pass"), (host, "pass"), (other, "bury"), (other, "pass")):
            client.until(lambda it: it["decision"])
            client.take(start)
        host.catch_up(other)
        error = host.refusal("decide", at=host.at, option="play Jade#4")
        assert error["code"] == "limit"
        assert ("raise Scored" in str(error)) == sandbox
        host.decide("pass")
