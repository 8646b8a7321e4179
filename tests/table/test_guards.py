"""Tokens, origins, and messages that must be refused."""

import json
import re
import textwrap
from random import Random
from unittest import mock

import pytest
from serving import Client, Refused, Server, refused_start
from support import ROOT, write
from websockets.exceptions import ConnectionClosed, InvalidStatus

from cardwright.table import messages, sessions

DECKS = ["4 Jade", "4 Opal"]
HOSTS_OWN = {
    "create": {"seats": []},
    "games": {},
    "delete": {"game": "any"},
    "open_record": {"name": "a", "base64": ""},
    "tuning": {},
    "tune": {"set": {"rounds": 9}},
    "tuning_file": {},
}
DESIGNERS = {
    "spawn": {"at": 0, "card": "Ruby", "owner": 2, "pile": "Hand"},
    "set": {"at": 0, "entity": 2, "field": "Score", "value": 9},
    "run": {"at": 0, "text": "gain Score 9"},
    "undo": {"at": 0},
    "reload": {"at": 0},
    "log": {},
    "play_file": {},
}


def test_the_protocol_s_page_has_every_request():
    page = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")
    for request in messages.Request.__subclasses__():
        rows = "".join(re.findall(rf"^\| `{request.__struct_config__.tag}` \|.*", page, re.M))
        assert rows, request
        for key in request.__struct_fields__[1:]:
            assert re.search(rf"`{key}\b", page if request is messages.Create else rows), key


def test_tokens_are_long_and_all_differ(vault):
    listings = [vault.table(["here", "invite"], DECKS)[0] for _ in range(3)]
    tokens = [
        vault.token,
        *(it["token"] for one in listings for it in [*one["seats"], one["watch"]]),
    ]
    assert len(set(tokens)) == 10 and min(map(len, tokens)) >= 32


def test_each_token_allows_only_its_own_requests(vault):
    listing, host, guest = vault.table(decks=DECKS, sandbox=True)
    stranger, watcher = vault.client(), vault.sit(listing["watch"]["token"])
    for client in (stranger, watcher, guest):
        for verb, values in (HOSTS_OWN | DESIGNERS).items():
            assert client.refusal(verb, **values)["code"] == "forbidden", verb
    for client in (stranger, watcher):
        assert client.refusal("decide", at=0, option="pass")["code"] == "forbidden"
        assert client.refusal("concede")["code"] == "forbidden"
        assert client.refusal("hint", at=0)["code"] == "forbidden"
    assert stranger.refusal("catalogue")["code"] == "forbidden"
    for token in ("", "é", vault.token[:-1], listing["seats"][0]["token"]):
        assert stranger.refusal("hello", protocol=1, token=token)["code"] == "forbidden"
    for token in ("", "%", "' OR 1 --", vault.token, listing["table"]["game"]):
        assert stranger.refusal("sit", token=token)["code"] == "forbidden"
    joining = {"token": listing["watch"]["token"], "key": "k" * 16}
    assert stranger.refusal("join", **joining)["code"] == "forbidden"
    assert host.sit(listing["seats"][0]["token"])["at"] == 0


def test_even_the_host_has_no_tools_and_no_seed_outside_a_sandbox(vault):
    _, host, _ = vault.table(decks=DECKS)
    for verb, values in DESIGNERS.items():
        assert host.refusal(verb, **values)["code"] == "forbidden", verb
    seats = [{"kind": "here", "deck": "Jade"}] * 2
    assert host.refusal("create", seats=seats, seed=1)["code"] == "forbidden"


def test_a_client_cannot_name_a_file_or_a_class(vault, tmp_path):
    host, deck = vault.host(), write(tmp_path, "deck.txt", "4 Jade\n4 Private Words")
    assert "Private" not in str(host.refusal("check_deck", deck=str(deck)))
    for bot in ("cardwright:RandomBot", str(deck), "search:100000000"):
        seats = [{"kind": "bot", "bot": bot, "deck": "Jade"}] * 2
        assert "no such bot" in host.refusal("create", seats=seats)["message"]


def test_stale_repeated_illegal_and_out_of_turn_decisions_change_nothing(vault):
    listing, host, other = vault.table(decks=DECKS)
    twice = [host.send("decide", at=0, option="pass") for _ in range(2)]
    assert host.reply(twice[0]) == {"at": 1}
    assert json.loads(host.socket.recv(60))["error"]["code"] == "stale"
    before = host.state
    assert host.refusal("decide", at=2, option="pass")["code"] == "stale"
    assert host.refusal("decide", at=1, option="fly")["reason"] == "NotAnOption"
    assert other.refusal("decide", at=1, option="pass")["code"] == "not-your-turn"
    assert host.sit(listing["seats"][0]["token"]).items() <= before.items()


def test_two_devices_at_one_seat_make_one_decision(vault):
    listing, host, _ = vault.table(decks=DECKS)
    devices = [vault.sit(listing["seats"][0]["token"]) for _ in range(4)]
    asked = [it.send("decide", at=0, option="pass") for it in devices]
    replies = []
    for device, number in zip(devices, asked, strict=True):
        while (message := device.read()).get("re") != number:
            pass
        replies.append(message.get("error", {}).get("code", "ok"))
    assert sorted(replies) == ["ok", "stale", "stale", "stale"]
    assert host.sit(listing["seats"][0]["token"])["at"] == 1


@pytest.mark.parametrize(
    ("message", "asked", "code"),
    [
        ("", None, "malformed"),
        ("[1]", None, "malformed"),
        (b"\xff\xfe", None, "malformed"),
        ('{"id": 9, "do": "decide", "at": 0', None, "malformed"),
        ('{"id": 9, "do": "cheat"}', 9, "malformed"),
        ('{"id": 9, "do": "decide", "at": "0", "option": "pass"}', 9, "malformed"),
        ('{"id": 9, "do": "decide", "at": 0, "option": "pass", "seat": 1}', 9, "malformed"),
        ('{"id": 9, "do": "why", "card": 99999999999}', 9, "malformed"),
        ('{"id": 9, "do": "sit", "token": "\\ud800"}', None, "malformed"),
        ('{"x": ' + "[" * 30_000 + "]" * 30_000 + "}", None, "malformed"),
        (
            '{"id": 9, "do": "decide", "at": 0, "option": "pass' + " " * 70_000 + '"}',
            9,
            "too-large",
        ),
    ],
    ids=lambda it: str(it)[:40],
)
def test_a_bad_message_is_refused_and_the_connection_goes_on(vault, message, asked, code):
    _, host, _ = vault.table(decks=DECKS)
    host.socket.send(message)
    while "re" not in (reply := host.read()):
        pass
    assert (reply["re"], reply["error"]["code"]) == (asked, code)
    assert host.decide("pass") == {"at": 1}


def test_no_request_with_odd_values_is_a_fault_of_the_server(vault):
    _, host, _ = vault.table(decks=DECKS, sandbox=True)
    texts = [
        "Ruby",
        "Hand",
        "Score",
        "rounds",
        "pass",
        "play #4 at #0",
        "\0",
        "/",
        "",
        '"',
        "(",
        "𓆙",
    ]
    numbers = [*range(-1, 7), 2**31 - 1, -(2**31)]
    seats = [[{"kind": "here", "deck": it}] * count for it in texts for count in range(5)]
    pairs = [{name: it} for name in texts for it in (*texts, *numbers, True)]
    shapes = {
        "create": {"seats": seats},
        "check_deck": {"deck": texts},
        "deck_pool": {"headings": pairs},
        "qr": {"text": texts},
        "invitation": {"token": texts},
        "decide": {"option": texts},
        "why": {"card": numbers, "target": numbers},
        "moment": {"point": numbers, "seat": numbers},
        "tune": {"set": pairs},
        "spawn": {"card": texts[:3], "owner": numbers, "pile": texts[:3]},
        "set": {"entity": numbers, "field": texts[:3], "value": numbers},
        "run": {"text": texts},
        "undo": {},
        "log": {"start": numbers},
    }
    chance, outcomes = Random(1), set()
    for verb, shape in chance.choices(list(shapes.items()), k=600):
        at = {"at": host.at} if verb in ("decide", "spawn", "set", "run", "undo") else {}
        try:
            host.ask(verb, **at, **{key: chance.choice(it) for key, it in shape.items()})
        except Refused as refused:
            outcomes.add(refused.code)
    assert "input" in outcomes and "server" not in outcomes, vault.errors()


def test_a_frame_past_the_limit_closes_only_that_socket(vault):
    _, host, other = vault.table(decks=DECKS)
    with pytest.raises(ConnectionClosed):
        other.socket.send("x" * (messages.MOST_UPLOAD_BYTES + 1))
        other.reply(None)
    assert host.decide("pass") == {"at": 1}


def test_a_flood_of_requests_is_slowed_down(vault):
    client, codes = vault.client(), set()
    for _ in range(40):
        for _ in range(500):
            client.send("leave")
        codes |= {client.read().get("error", {}).get("code") for _ in range(500)}
        if "too-fast" in codes:
            break
    assert codes == {None, "too-fast"}


def test_a_client_that_does_not_read_is_dropped_before_its_messages_fill_memory():
    session = sessions.Session(hub=None)
    for count in (sessions.MOST_UNREAD, 1):
        assert not session.flooded.is_set()
        for _ in range(count):
            session.send(b"{}")
    assert session.flooded.is_set()


def test_hello_comes_first_and_names_a_known_version(vault):
    with vault.socket() as socket:
        assert Client(socket).refusal("games")["code"] == "version"
        assert Client(socket).refusal("hello", protocol=2)["code"] == "version"
    assert json.loads(vault.get("/protocol")[2]) == {"name": "cardwright", "versions": [1]}


@pytest.mark.parametrize(
    "origin", ["http://elsewhere.test", "null", "http://127.0.0.1:1", "http://127.0.0.1.test"]
)
def test_another_site_s_page_is_refused(vault, origin):
    with pytest.raises(InvalidStatus, match="403"):
        vault.socket(origin=origin).__enter__()
    assert vault.get("/protocol", Origin=origin)[0] == 403
    with vault.socket(origin=f"http://127.0.0.1:{vault.port}") as socket:
        assert Client(socket).ask("hello", protocol=1)


def test_a_name_that_is_not_the_server_s_own_is_refused(vault):
    for host in ("elsewhere.test", "localhost.test", "192.168.1.20", "", "localhost; x"):
        assert vault.get("/protocol", Host=host, Origin=f"http://{host}")[0] == 403
    for host in (f"localhost:{vault.port}", "LOCALHOST.", "[::1]:80"):
        status, headers, _ = vault.get("/protocol", Host=host)
        assert status == 200 and "default-src 'self'" in headers["content-security-policy"]


def test_only_pictures_that_the_rules_name_inside_their_folder_are_served(tmp_path):
    write(tmp_path, "outside.svg", "<svg/>")
    write(tmp_path, "game/unnamed.svg", "<svg/>")
    write(tmp_path, "game/my art/a#1.svg", "<svg/>")
    arts = ["my art/a#1.svg", "../outside.svg", "game.ledger", "missing.png"]
    cards = "".join(f'archetype Card{n}\n  art "{it}"\n' for n, it in enumerate(arts))
    rules = write(tmp_path, "game/game.ledger", cards + "game\n  players 1\n  on start\n    stop")
    with Server(rules, tmp_path / "game" / "data") as server:
        host = server.host()
        cards = host.ask("catalogue")["cards"]
        addresses = [cards[f"Card{n}"]["art"] for n in range(4)]
        assert addresses[1:] == [None] * 3 and server.get("/" + addresses[0])[0] == 200
        for path in ("unnamed.svg", "../outside.svg", "game.ledger", "data/table.sqlite"):
            assert server.get(f"/art/{path}")[0] == 404
        write(tmp_path, "game/missing.png", "added later")
        while not (added := host.ask("catalogue")["cards"]["Card3"]["art"]):
            host.push("catalogue")
        assert server.get("/" + added)[2] == b"added later"
        for path in ("/static/../store.py", "/static/%2e%2e/store.py", "/docs", "/openapi.json"):
            assert server.get(path)[0] == 404


#: Runs the command, but notes the interface that it asks for and binds loopback in its place.
ON_A_PRETEND_NETWORK = """
    import socket, ifaddr
    from cardwright.cli import main

    def adapter(name, *ips):
        return ifaddr.Adapter(name, name, [ifaddr.IP(it, 24, name) for it in ips])

    ifaddr.get_adapters = lambda: [
        adapter("lo", "127.0.0.1"),
        adapter("docker0", "172.17.0.1"),
        adapter("wlan0", ("fe80::1", 0, 2), "192.168.1.20"),
    ]
    create_server = socket.create_server

    def on_loopback(address, **options):
        print("asked for", address[0])
        return create_server(("127.0.0.1", address[1]), **options)

    socket.create_server = on_loopback
    main()
"""


@pytest.mark.parametrize("lan", [False, True])
def test_it_listens_on_loopback_unless_told_otherwise(lan, rules_file, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    program = ("-c", textwrap.dedent(ON_A_PRETEND_NETWORK))
    with Server(rules_file, tmp_path / "data", *["--lan"] * lan, program=program) as server:
        assert f"asked for {'0.0.0.0' if lan else '127.0.0.1'}\n" in server.printed
        near = f"192.168.1.20:{server.port}"
        assert (f"http://{near}/#host={server.token}" in server.printed) == lan
        assert ("█" in server.printed) == lan
        assert server.get("/protocol", Host=near, Origin=f"http://{near}")[0] == (
            200 if lan else 403
        )
        assert server.get("/protocol", Host="elsewhere.test")[0] == 403
        assert server.get("/protocol", Host=near, Origin="http://192.168.1.66")[0] == 403
        assert (near in server.table(decks=DECKS)[0]["watch"]["link"]) == lan


def test_a_start_that_cannot_work_says_why(vault, rules_file, tmp_path):
    def refusal(game, *arguments):
        return refused_start(game, tmp_path / "data", *arguments)

    with mock.patch("cardwright.extras.find_spec", return_value=None):
        assert 'pip install "cardwright[table]"' in refusal(rules_file)
    assert "it is in use" in refusal(rules_file, "--port", vault.port)
    assert "did you mean `snakes`" in refusal("snaks")
    assert "how a game goes" in refusal(write(tmp_path, "bare.ledger", "pile Deck"))
    assert "there is no file" in refusal(rules_file, "--from", tmp_path / "none.cwr")
    assert "cannot keep games" in refusal(rules_file, "--data", rules_file)
