"""A web export's worker says what the server says, message for message."""

import asyncio
import base64
import json
import lzma
import random
from collections import defaultdict
from pathlib import Path

import pytest
from every_game import CARDLESS
from exporting import VAULT, contents_of, need, run, unpack

import cardwright
import cardwright.table.app
from cardwright.language.packs import shipped_packs
from cardwright.shipping.web import app_files
from cardwright.table.hub import Hub
from cardwright.table.sessions import Session

SEED = 2**63 + 12_345
WATCH = -1
HERE, BOT = {"kind": "here"}, {"kind": "bot", "bot": "random"}
#: Made up afresh by each side, or there for the page alone.
OWN = {"token", "link", "created", "address", "local", "left", "base64"}


class Talk:
    """Clients of the Python server, in this process, who note all that they say and hear."""

    def __init__(self, hub):
        self.hub, self.script, self.listing = hub, [], None
        self.sessions, self.heard, self.states = {}, defaultdict(list), {}

    async def ask(self, client, verb, **values):
        if client not in self.sessions:
            self.sessions[client] = session = Session(self.hub)
            session.send = lambda text: self._hear(client, json.loads(text))
            await self.ask(client, "hello", protocol=1, token=self.hub.store.host_token)
        request = {"id": len(self.script), "do": verb, **values}
        self.script.append((client, dict(request)))
        if verb == "sit":
            request["token"] = [*self.listing["seats"], self.listing["watch"]][client]["token"]
        if verb == "delete":
            request["game"] = self.listing["table"]["game"]
        await self.sessions[client].receive(json.dumps(request).encode())
        reply = next(it for it in reversed(self.heard[client]) if it.get("re") == request["id"])
        if verb == "create":
            self.listing = reply.get("ok", self.listing)
        if verb == "sit":
            self.states[client] = reply["ok"]
        while verb == "decide" and self._is_automatic():
            await asyncio.sleep(0.001)
        return reply.get("ok") or reply.get("error")

    def _hear(self, client, message):
        self.heard[client].append(message)
        if message.get("push") == "update":
            self.states[client] = message

    def _is_automatic(self):
        asked = [it["decision"]["options"] for it in self.states.values() if it["decision"]]
        return any(len(it) == 1 and it[0]["ability"] in self.hub.edition.automatic for it in asked)


def app_of(game, folder):
    need("node")
    return unpack(app_files(contents_of(game)), folder / "app")


def told_by_worker(game, folder, script, stored=(), has_tabs=False):
    script = json.dumps(
        {"seed": str(SEED), "script": script, "stored": stored, "hasTabs": has_tabs}
    )
    done = run("node", Path(__file__).with_name("converse.mjs"), app_of(game, folder), input=script)
    assert done.returncode == 0, done.stderr
    return {int(client): messages for client, messages in json.loads(done.stdout).items()}


def comparable(data, key=""):
    if isinstance(data, list):
        return [comparable(it) for it in data]
    if isinstance(data, dict):
        return {name: comparable(it, name) for name, it in data.items() if name not in OWN}
    if key == "game" and isinstance(data, str):
        return "an id"
    return bool(data) if key == "art" else data


@pytest.fixture
def agreed(tmp_path, monkeypatch):
    """Has a conversation with the server, then with the worker, and gives what the worker said."""
    monkeypatch.setattr("secrets.randbits", lambda _: SEED)

    def converse(game, conversation, shown=comparable):
        async def with_server():
            talk = Talk(Hub(str(game), lambda _: tmp_path / "data"))
            try:
                await conversation(talk)
            finally:
                for room in talk.hub.rooms().values():
                    room.stop()
                talk.hub.close()
            return talk

        talk = asyncio.run(with_server())
        heard = told_by_worker(game, tmp_path, talk.script)
        assert heard.keys() == talk.heard.keys()
        for client, messages in talk.heard.items():
            for ours, theirs in zip(heard[client], messages, strict=True):
                assert shown(ours) == shown(theirs)
        return heard

    return converse


async def whole_game(talk, decks, chance, most):
    """Every seat and a watcher sit at a random game, and ask all that they can along the way."""
    catalogue = await talk.ask(0, "catalogue")
    players = catalogue["players"][1]
    decks = decks or [it["name"] for it in catalogue["decks"]]
    seats = [HERE | ({"deck": chance.choice(decks)} if decks else {}) for _ in range(players)]
    await talk.ask(0, "create", seats=seats, clocks=True)
    viewers = [*range(players), WATCH]
    for viewer in viewers:
        await talk.ask(viewer, "sit", token=viewer)
    await talk.ask(0, "timeline")
    for number in range(most):
        if (seat := talk.states[0]["view"]["player"]) is None:
            break
        state = talk.states[seat]
        if number % 10 == 9:
            await talk.ask(chance.choice(viewers), "replay")
            await talk.ask(chance.choice(viewers), "decide", at=state["at"] - 1, option="")
            for card in chance.choices(list(state["view"]["entities"]), k=4):
                await talk.ask(chance.choice([seat, seat, *viewers]), "why", card=int(card))
        option = chance.choice(state["decision"]["options"])
        await talk.ask(seat, "decide", at=state["at"], option=option["text"])
    # With more seats a bot would take over, and each side seeds its own.
    if players <= 2 or talk.states[0]["table"]["result"]:
        await talk.ask(0, "concede")
    points = (await talk.ask(0, "timeline")).get("points", [])
    for point in (0, len(points) // 2, len(points)):
        await talk.ask(WATCH, "moment", point=point, seat=chance.randrange(players))
    await talk.ask(WATCH, "leave")
    await talk.ask(0, "delete")


def updates_in(messages):
    return [it for it in messages if it.get("push") == "update"]


@pytest.mark.parametrize("game", [it for it in shipped_packs() if it not in CARDLESS])
def test_a_game_of_each_pack(agreed, game):
    heard = agreed(game, lambda talk: whole_game(talk, [], random.Random(1), most=30))
    assert sum(len(it["steps"]) for it in updates_in(heard[WATCH])) > 50


def test_secrets_clocks_and_rules_that_run_away(agreed):
    async def conversation(talk):
        await whole_game(talk, ["2 Ruby\n2 Ouroboros\n2 Opal", "Jade\nOnyx"], random.Random(3), 60)

    heard = agreed(VAULT, conversation)
    refusals = {it["error"]["code"] for each in heard.values() for it in each if "error" in it}
    assert refusals >= {"limit", "stale", "not-now", "forbidden"}
    assert updates_in(heard[0])[0]["clock"]["limit"] == 60


def without_lines(message):
    """The worker's settings come from a form, and so have no line to show."""
    return comparable(message | {"error": message.get("error", {}) | {"diagnostics": []}})


@pytest.mark.parametrize("game", ["hearts", "classic"])
def test_tuning_rewords_the_cards_alike(agreed, game):
    async def conversation(talk):
        settings = (await talk.ask(0, "tuning"))["settings"]
        chance = random.Random(1)
        for _ in range(2):
            values = {}
            for it in chance.sample(settings, min(len(settings), 150)):
                numbers = [n for n in (-1, 0, 1, 2, 8, 11) if (it["lowest"] or 0) <= n]
                fitting = [n for n in numbers if it["highest"] is None or n <= it["highest"]]
                values[it["name"].upper()] = chance.choice(
                    it["choices"] or fitting or [it["value"]]
                )
            assert "settings" in await talk.ask(0, "tune", set=values, reset=[settings[0]["name"]])
            await talk.ask(0, "catalogue", current=True)
        await talk.ask(0, "tune", set={"no such": 1})
        await talk.ask(0, "tune", set={settings[0]["name"]: "soup"})
        await talk.ask(0, "tuning_file")
        await talk.ask(0, "tune", reset=True)

    agreed(game, conversation, without_lines)


def test_decks_are_read_judged_and_written_alike(agreed):
    rules = cardwright.load("classic")
    listed, code, pasted = (rules.write_deck("mage", it) for it in ("list", "code", "clipboard"))
    sound = [
        *("mage", listed, code, code.rstrip("="), pasted),
        "\ufeff" + listed.replace("\n", "\r\n").upper(),
        'My best deck\nclass;Mage\n2;Fireball;\n1.0;"Kor\u2019kron Elite"\n\n3x wisp # why not',
        "### Burn\nFireball x2\nFrostbolt (2)\nFrostbolt\t1\n// the rest\nChillwindYeti",
    ]
    faulty = [
        *("", "2 Wisp", "Class: Mage\n2 Firebal\n1 Zzzzzz", "Class: Mag\n2 Wisp", code[:30]),
        *("-1 Fireball", "9999 Fireball", "Class: Mage\nClass: Rogue\n1 Wisp", "x" * 600),
        f"{code}\n{code}",
    ]

    async def conversation(talk):
        for deck in sound:
            assert "legal" in await talk.ask(0, "check_deck", deck=deck)
        for deck in faulty:
            assert (await talk.ask(0, "check_deck", deck=deck))["code"] == "input"
        await talk.ask(0, "deck_pool", headings={"Class": "JainaProudmoore"})
        await talk.ask(0, "deck_pool", headings={})

    agreed("classic", conversation)


def script_of(*requests):
    return [(0, {"id": number, **it}) for number, it in enumerate(requests)]


def test_bots_finish_a_game_whose_record_python_verifies(tmp_path):
    seats = [BOT, {"kind": "bot", "bot": "greedy"}]
    script = script_of(
        {"do": "tune", "set": {"starting_life": 3}},
        {"do": "create", "seats": seats, "pace": 0},
        *({"do": "sit", "token": WATCH}, {"do": "wait"}, {"do": "timeline"}, {"do": "record"}),
    )
    *_, timeline, record = told_by_worker("snakes", tmp_path, script)[0]
    (path := tmp_path / record["ok"]["name"]).write_bytes(base64.b64decode(record["ok"]["base64"]))
    game = cardwright.open_save(path)
    assert game.over and game.settings == {"starting_life": 3}
    assert list(game.history) == [it["text"] for it in timeline["ok"]["points"][1:]]
    assert cardwright.Replay(path).verify(cardwright.load("snakes")) is None


def test_clocks_run_out_and_a_bot_stands_in_for_one_who_concedes(tmp_path):
    seats = [HERE | {"deck": "Hourglass"}, HERE | {"deck": "Jade"}, HERE | {"deck": "Opal"}]
    script = script_of(
        {"do": "tune", "set": {"rounds": 1, "seconds": 1}},
        {"do": "create", "seats": seats, "clocks": True},
        *({"do": "sit", "token": 1}, {"do": "concede"}, {"do": "wait"}),
    )
    told = [(it["by"], it["why"]) for it in updates_in(told_by_worker(VAULT, tmp_path, script)[0])]
    assert told[:3] == [(1, "concede"), (0, "timeout"), (0, "timeout")]
    assert set(told[3:-2]) == {(1, "decision")}
    assert told[-2:] == [(2, "timeout")] * 2


def test_what_needs_a_server_is_refused(tmp_path):
    script = script_of(
        {"do": "create", "seats": [HERE, {"kind": "invite"}]},
        {"do": "create", "seats": [HERE, HERE], "sandbox": True},
        {"do": "run", "at": 0, "text": "end game"},
        {"do": "constructor"},
    )
    replies = told_by_worker("course", tmp_path, script)[0]
    assert [it["error"]["code"] for it in replies] == ["forbidden"] * 4


def test_two_tabs_cannot_overwrite_each_other(tmp_path):
    seats = [HERE | {"deck": "Ruby"}] * 2
    script = [
        (0, {"id": 1, "do": "create", "seats": seats}),
        *((tab, {"id": 2, "do": "sit", "token": 0}) for tab in (0, 1)),
        (0, {"id": 3, "do": "decide", "at": 0, "option": "peek"}),
        (1, {"id": 3, "do": "decide", "at": 0, "option": "pass"}),
        (1, {"id": 4, "do": "concede"}),
        (1, {"id": 5, "do": "timeline"}),
    ]
    _, followed, refused, *_, timeline = told_by_worker(VAULT, tmp_path, script, has_tabs=True)[1]
    assert (followed["at"], followed["steps"], refused["error"]["code"]) == (1, None, "stale")
    assert [it["text"] for it in timeline["ok"]["points"]] == ["", "peek"]


def test_what_version_1_stored_plays_on_under_other_rules(tmp_path):
    """The file is a device's entries, as the first release left them. Never write it again."""
    stored = json.loads(lzma.decompress(Path(__file__).with_name("version-1.json.xz").read_bytes()))
    script = script_of(
        *({"do": "tuning"}, {"do": "games"}, {"do": "sit", "token": 0}, {"do": "catalogue"}),
        *({"do": "concede"}, {"do": "timeline"}, {"do": "delete"}, {"do": "games"}),
    )
    heard = told_by_worker("course", tmp_path, script, stored)[0]
    tuning, _, state, catalogue, _, timeline, _, games = (it["ok"] for it in heard if "re" in it)
    assert tuning["unused"] == {"Ruby.worth": 8}
    assert catalogue["cards"]["Ruby"]["fields"] == {"Worth": 8}
    assert (state["at"], state["view"]["entities"]["2"]["fields"]["Score"]) == (1, 8)
    assert timeline["points"][1]["text"].startswith("play Ruby")
    assert games == {"games": []}
