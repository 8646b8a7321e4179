"""What survives a kill, an edit of the rules, an upgrade and a full disk."""

import asyncio
import contextlib
import json
import shutil
import sqlite3
import textwrap
from pathlib import Path
from random import Random

import pytest
from serving import Server, play, refused_start, replace_in

import cardwright.table.app  # It registers the requests.
from cardwright.table.hub import Hub
from cardwright.table.sessions import Session

DECKS = ["Ruby\nOpal\nJade", "3 Opal"]
KEY = "a key of sixteen or more"
POSITION = ("at", "view", "decision")


def position(state):
    return [state[key] for key in POSITION]


def test_every_game_resumes_after_a_kill_in_mid_play(tmp_path):
    with Server("snakes", tmp_path) as server:
        tables = [server.table() for _ in range(6)]
        waiting, _ = server.table(["here", "invite"])
        for count, (_, *seats) in enumerate(tables):
            play(seats, Random(count), 3 + 4 * count)
        # These are on their way as the server dies, so each may be stored or not.
        for _, *seats in tables[:3]:
            asked = seats[seats[0].view["player"]]
            asked.send("decide", at=asked.at, option=asked.options[0])
        host_token = server.token
        server.restart()
        assert server.token == host_token
        for count, (listing, *seats) in enumerate(tables):
            again = [server.sit(it["token"]) for it in listing["seats"]]
            if count >= 3 or again[0].at != seats[0].at + 1:
                assert [position(it.state) for it in again] == [position(it.state) for it in seats]
            play(again, Random(count), 3)
        guest = server.client()
        guest.sit(guest.ask("join", token=waiting["seats"][1]["token"], key=KEY)["token"])
        assert guest.state["table"]["stage"] == "playing"


def test_a_bot_goes_on_after_a_kill(own_vault):
    bot = {"kind": "bot", "bot": "random"}
    listing, _ = own_vault.table([bot, "here"], DECKS, pace=1000)
    own_vault.restart()
    assert own_vault.sit(listing["seats"][1]["token"]).until(lambda it: it["at"])["view"]


#: As after an upgrade, the same text compiles to another module, and the cache has nothing.
UPGRADED = """
    from cardwright.compiler import products
    products.toolchain_digest = lambda: "a later compiler"
    from cardwright.cli import main
    main()
"""


@pytest.mark.parametrize("change", ["rules", "cardwright"])
def test_a_game_resumes_under_the_rules_that_it_began_with(change, rules_file, tmp_path):
    with Server(rules_file, tmp_path / "data") as server:
        listing, host, _ = server.table(decks=DECKS)
        host.decide("peek")
    program = ("-c", textwrap.dedent(UPGRADED)) if change == "cardwright" else ("-m", "cardwright")
    if change == "rules":
        replace_in(rules_file, "worth 3", "worth 30")
        replace_in(rules_file, "Peek Wager", "Wager")
    with Server(rules_file, tmp_path / "data", program=program) as server:
        seats = [server.sit(it["token"]) for it in listing["seats"]]
        assert position(seats[0].state) == position(host.state)
        assert seats[0].ask("catalogue")["cards"]["Ruby"]["fields"] == {"Worth": 3}
        seats[0].change("hint")
        seats[0].take("play Ruby")
        assert seats[0].player(0)["fields"]["Score"] == 3
        play(seats, Random(1))
        assert seats[0].ask("record")
        assert ("peek" in server.table(decks=DECKS)[1].options) == (change == "cardwright")
    with contextlib.closing(sqlite3.connect(tmp_path / "data" / "table.sqlite")) as database:
        assert database.execute("SELECT count(*) FROM modules").fetchone() == (2,)


#: The disk is full while a file of that name is there.
FILLING = """
    import pathlib, sqlite3
    from cardwright.cli import main

    class Filling(sqlite3.Connection):
        def execute(self, statement, *values):
            if statement == "COMMIT" and pathlib.Path("full").exists():
                raise sqlite3.OperationalError("database or disk is full")
            return super().execute(statement, *values)

    connect = sqlite3.connect
    sqlite3.connect = lambda *given, **named: connect(*given, **named, factory=Filling)
    main()
"""


def test_a_decision_that_cannot_be_stored_is_not_made(rules_file, tmp_path):
    program = ("-c", textwrap.dedent(FILLING))
    with Server(rules_file, "data", cwd=tmp_path, program=program) as server:
        listing, host, other = server.table(decks=DECKS)
        (tmp_path / "full").touch()
        for verb, values in (("decide", {"at": 0, "option": "peek"}), ("concede", {})):
            assert host.refusal(verb, **values)["code"] == "server"
        assert "disk is full" in server.errors()
        (tmp_path / "full").unlink()
        host.decide("pass")
        assert other.catch_up(host)["at"] == 1 and "Peeked" not in "".join(host.traffic)
        server.restart()
        assert position(server.sit(listing["seats"][0]["token"]).state) == position(host.state)


def test_only_a_game_that_nobody_is_at_leaves_memory_and_it_comes_back(rules_file, monkeypatch):
    async def visit(hub):
        session = Session(hub)

        async def ask(verb, **values):
            await session.receive(json.dumps({"id": 1, "do": verb, **values}).encode())
            while "re" not in (message := json.loads(await session.next_message())):
                pass
            return message["ok"]

        await ask("hello", protocol=1, token=hub.store.host_token)
        listing = await ask("create", seats=[{"kind": "here", "deck": "Jade"}] * 2)
        await ask("sit", token=listing["seats"][0]["token"])
        await ask("decide", at=0, option="pass")
        for verb, rooms in (("games", 1), ("leave", 0)):
            await ask(verb)
            hub._let_idle_rooms_go()
            assert len(hub.rooms()) == rooms
        assert (await ask("sit", token=listing["seats"][0]["token"]))["at"] == 1

    monkeypatch.chdir(rules_file.parent)
    monkeypatch.setattr("cardwright.table.hub._IDLE_SECONDS", -1)
    # In a thread, since a browser test may have left a loop running in this one.
    with contextlib.closing(Hub(rules_file.name, lambda _: Path("data"))) as hub:
        hub.threads.errands.submit(asyncio.run, visit(hub)).result()


def test_a_tuning_holds_from_the_next_game_on_and_survives_a_restart(own_vault, tmp_path):
    _, host, guest = own_vault.table(decks=DECKS)
    tuned = host.ask("tune", set={"ruby.worth": 7, "cursed": True, "rounds": 3})["settings"]
    assert {it["name"]: it["value"] for it in tuned if it["value"] != it["default"]} == {
        "Ruby.worth": 7,
        "cursed": "on",
    }
    assert guest.push("catalogue")
    worths = [host.ask("catalogue", current=it)["cards"]["Ruby"]["fields"] for it in (False, True)]
    assert worths == [{"Worth": 3}, {"Worth": 7}]
    wrong = host.refusal("tune", set={"Opal.worth": 9, "rounds": 0, "Rubi.worth": 1})
    assert len(wrong["diagnostics"]) == 2
    host.ask("tune", reset=["cursed"])

    own_vault.restart()
    _, host, _ = own_vault.table(decks=DECKS)
    assert host.pile(0, "Hand")[0]["fields"] == {"Worth": 7}
    file = host.ask("tuning_file")
    (tmp_path / file["name"]).write_text(file["text"], encoding="utf-8")
    assert cardwright.read_tuning(tmp_path / file["name"]) == {"Ruby.worth": 7}
    assert all(it["value"] == it["default"] for it in host.ask("tune", reset=True)["settings"])


def test_a_tuned_card_that_leaves_the_rules_keeps_its_tuning(own_vault, rules_file):
    host = own_vault.host()
    host.ask("tune", set={"Onyx.worth": 7})
    replace_in(rules_file, "Onyx", "Pearl")
    host.push("problems")
    assert host.ask("tuning")["unused"] == {"Onyx.worth": 7}
    assert own_vault.table(decks=DECKS)
    replace_in(rules_file, "Pearl", "Onyx")
    host.push("problems")
    assert host.ask("catalogue")["cards"]["Onyx"]["fields"] == {"Worth": 7}


def test_a_database_from_the_first_release_opens(rules_file, tmp_path):
    """Never rewrite the file. It has a finished game, a sandbox, one under way and one waiting."""
    (tmp_path / "data").mkdir()
    shutil.copy(Path(__file__).with_name("version-1.sqlite"), tmp_path / "data" / "table.sqlite")
    with Server(rules_file, tmp_path / "data") as server:
        host = server.host()
        waiting, under_way, sandbox, finished = host.ask("games")["games"]
        assert "worth = 7" in host.ask("tuning_file")["text"]

        host.sit(finished["watch"]["token"])
        assert host.result == {"winners": [0], "why": "rules"}
        assert len(host.ask("timeline")["points"]) == 13

        host.sit(sandbox["seats"][0]["token"])
        assert [it["card"] for it in host.pile(0, "Hand")] == ["Ruby", "Onyx"]

        host.sit(under_way["seats"][0]["token"])
        assert [it["name"] for it in host.state["table"]["seats"]] == ["Ada", "Random bot"]
        assert host.player(0)["fields"]["Score"] == 7 and host.state["clock"]["limit"] == 60
        play([host], Random(1))

        joined = host.ask("join", token=waiting["seats"][1]["token"], key=KEY, deck="3 Jade")
        assert host.sit(joined["token"])["table"]["stage"] == "playing"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("PRAGMA user_version = 2", "from a newer Cardwright"),
        ("PRAGMA application_id = 0", "not Cardwright's"),
        (None, "cannot be used"),
    ],
)
def test_a_database_that_cannot_be_read_is_left_alone(script, message, rules_file, tmp_path):
    path = Path(
        shutil.copy(Path(__file__).with_name("version-1.sqlite"), tmp_path / "table.sqlite")
    )
    if script:
        with contextlib.closing(sqlite3.connect(path)) as database:
            database.execute(script)
    else:
        path.write_bytes(b"a shopping list" * 100)
    before = path.read_bytes()
    assert message in refused_start(rules_file, tmp_path)
    assert path.read_bytes() == before


def test_two_servers_cannot_share_a_folder(own_vault, rules_file):
    assert "another `cardwright serve`" in refused_start(rules_file, rules_file.with_name("data"))
