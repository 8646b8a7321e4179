"""A real `cardwright serve` on loopback, and a client that knows only docs/protocol.md."""

import contextlib
import copy
import http.client
import itertools
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from typer.testing import CliRunner
from websockets.sync.client import connect

from cardwright.cli import app

PATIENCE = 120


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error)
        self.error, self.code = error, error["code"]


class Server:
    def __init__(self, game, data, *arguments, cwd=None, program=("-m", "cardwright")):
        if isinstance(game, Path):
            # With the same name wherever it lies, it is compiled once.
            cwd, game = game.parent, game.name
        self._command = [sys.executable, *program, "serve", game, "--data", data]
        self._command += arguments
        self._cwd, self._clients = cwd, []
        self.start()

    def start(self, port=0):
        self._errors = tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        self.process = subprocess.Popen(
            list(map(str, [*self._command, "--port", port])),
            stdout=subprocess.PIPE,
            stderr=self._errors,
            encoding="utf-8",
            cwd=self._cwd,
        )
        self.printed = ""
        for line in self.process.stdout:
            self.printed += line
            if "Ctrl+C" in line:
                break
        found = re.search(r"http://127\.0\.0\.1:(\d+)/#host=([\w-]+)(&game=(\w+))?", self.printed)
        assert found, self.errors()
        self.port, self.token, self.opened = int(found[1]), found[2], found[4]

    def errors(self):
        self._errors.seek(0)
        return self._errors.read()

    def kill(self):
        """As `kill -9` does."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        while self._clients:
            self._clients.pop().close()
        errors = self.errors()
        self._errors.close()
        return errors

    def restart(self):
        assert "Traceback" not in (errors := self.kill()), errors
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if not self._errors.closed:
            assert "Traceback" not in (errors := self.kill()), errors

    def socket(self, **options):
        address = f"ws://127.0.0.1:{self.port}/socket"
        return connect(address, proxy=None, max_size=None, max_queue=None, **options)

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        with contextlib.closing(connection):
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            return response.status, response.headers, response.read()

    def client(self, token=None):
        self._clients.append(client := Client(self.socket().__enter__()))
        client.greeting = client.ask("hello", protocol=1, token=token)
        return client

    def host(self):
        return self.client(self.token)

    def sit(self, token):
        client = self.client()
        client.sit(token)
        return client

    def table(self, seats=("here", "here"), decks=(), **options):
        """The listing, and a client for each seat that is `here`. The first is the host."""
        wanted = [it if isinstance(it, dict) else {"kind": it} for it in seats]
        wanted = [it | {"deck": deck} for it, deck in itertools.zip_longest(wanted, decks)]
        host = self.host()
        listing = host.ask("create", seats=wanted, **options)
        tokens = [
            it["token"]
            for it, seat in zip(listing["seats"], wanted, strict=True)
            if seat["kind"] == "here"
        ]
        host.sit(tokens[0] if tokens else listing["watch"]["token"])
        return listing, host, *map(self.sit, tokens[1:])


def refused_start(rules_file, data, *arguments):
    """What the command says when it cannot start. It runs in this process, which is quicker."""
    path = Path(rules_file)
    arguments = ["serve", path.name, "--data", data, "--port", 0, *arguments]
    started = AssertionError("it started")
    with contextlib.chdir(path.parent), mock.patch("uvicorn.Server.run", side_effect=started):
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 1
    return done.stderr


class Client:
    """It follows each update's steps, and checks that they lead to that update's view."""

    def __init__(self, socket):
        self.socket, self.ids = socket, itertools.count(1)
        self.traffic, self.pushes, self.state = [], [], None

    def close(self):
        self.socket.close()

    def read(self):
        self.traffic.append(text := self.socket.recv(PATIENCE))
        message = json.loads(text)
        if "push" in message:
            self.pushes.append(message)
        if message.get("push") == "update":
            assert message["at"] == self.state["at"] + 1
            if message["steps"] is not None:
                assert_leads_to(self.state["view"], message["steps"], message["view"])
            self.state = message
        return message

    def send(self, verb, **values):
        self.socket.send(json.dumps({"id": (number := next(self.ids)), "do": verb, **values}))
        return number

    def reply(self, number):
        while (message := self.read()).get("re", "a push") != number:
            pass
        if "error" in message:
            raise Refused(message["error"])
        return message["ok"]

    def ask(self, verb, **values):
        return self.reply(self.send(verb, **values))

    def refusal(self, verb, **values):
        try:
            answer = self.ask(verb, **values)
        except Refused as refused:
            return refused.error
        raise AssertionError(f"`{verb}` was not refused: {answer}")

    def sit(self, token):
        self.state = self.ask("sit", token=token)
        return self.state

    def change(self, verb, **values):
        return self.ask(verb, at=self.at, **values)

    def decide(self, option):
        return self.change("decide", option=option)

    def take(self, start):
        """The first option whose text starts like this."""
        return self.decide(next(it for it in self.options if it.startswith(start)))

    def until(self, holds):
        while not holds(self.state):
            self.read()
        return self.state

    def catch_up(self, other):
        return self.until(lambda state: state["at"] >= other.at)

    def push(self, name):
        """The oldest of this name that has not been asked for."""
        while not (found := [it for it in self.pushes if it["push"] == name]):
            self.read()
        self.pushes.remove(found[0])
        return found[0]

    @property
    def at(self):
        return self.state["at"]

    @property
    def view(self):
        return self.state["view"]

    @property
    def result(self):
        return self.state["table"]["result"]

    @property
    def options(self):
        return [it["text"] for it in self.state["decision"]["options"]]

    def player(self, seat):
        return self.view["entities"][str(self.view["players"][seat])]

    def pile(self, seat, name):
        handles = self.player(seat)["piles"].get(name, [])
        return [self.view["entities"].get(str(it)) for it in handles]


def play(clients, chance, decisions=10_000, between=None):
    """Random decisions by whichever of these seats is asked; bots make the others."""
    first, seats = clients[0], {it.state["seat"]: it for it in clients}
    for _ in range(decisions):
        first.until(lambda it: it["table"]["result"] or it["view"]["player"] in seats)
        for client in clients:
            client.catch_up(first)
        if first.result:
            return
        if between:
            between()
        asked = seats[first.view["player"]]
        asked.decide(chance.choice(asked.options))
        for client in clients:
            client.catch_up(asked)


def assert_leads_to(before, steps, after):
    view = json.loads(json.dumps(before))
    for step in steps:
        follow(view, step)
    assert view | {"player": None} == after | {"player": None}


def follow(view, step):
    entities, kind = view["entities"], step["kind"]
    handle = (step["subject"] or {}).get("handle") or 0
    entity = entities.get(str(handle))

    def take(place, expected):
        if place:
            piles = entities[str(place["owner"])]["piles"]
            assert piles[place["pile"]].pop(place["position"]) == expected
            if not piles[place["pile"]]:
                del piles[place["pile"]]

    def put(place, card):
        if place:
            pile = entities[str(place["owner"])]["piles"].setdefault(place["pile"], [])
            pile.insert(place["position"], card)

    def drop(card):
        for pile in entities.pop(str(card))["piles"].values() if card else ():
            for inside in pile:
                drop(inside)

    match kind:
        case "made" | "revealed":
            take(step["place"] if kind == "revealed" else None, 0)
            put(step["place"], handle)
            entities.update({str(it["handle"]): copy.deepcopy(it) for it in step["entities"]})
        case "moved":
            take(step["origin"], handle)
            put(step["place"], handle)
        case "removed":
            take(step["origin"], handle)
            drop(handle)
        case "forgotten":
            take(step["place"], handle)
            put(step["place"], 0)
            drop(handle)
        case "shuffled":
            entity["piles"][step["name"]] = list(step["new"])
        case "became" | "seat" | "effects":
            entity["card" if kind == "became" else kind] = step["new"]
        case "field" | "field_hidden":
            entity["fields"][step["name"]] = step["new"]
            entity["fields"] = {name: it for name, it in entity["fields"].items() if it}
        case "tag":
            tags = set(entity["tags"]) - {step["name"]}
            entity["tags"] = sorted(tags | {step["name"]} if step["new"] else tags)
        case "turn":
            view.update(turn=step["turn"], active=step["active"])
        case "result":
            view.update(over=step["over"], winners=step["winners"])
        case _:
            assert kind == "event"


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
