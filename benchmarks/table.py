"""The table's server under load, on loopback: many games at once, each deciding once a second."""

import asyncio
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
import psutil
from websockets.asyncio.client import ClientConnection, connect

import cardwright
from benchmarks.measures import CARDWRIGHT, DECKS, Figure

GAMES = 200
#: Games between two search bots, which think without a pause beside the others.
THINKING_GAMES = 4


class _Option(msgspec.Struct):
    text: str


class _Decision(msgspec.Struct):
    options: list[_Option]


class _Message(msgspec.Struct):
    """Only what the load needs is parsed, since it shares the machine with the server."""

    re: int | None = None
    push: str = ""
    at: int = 0
    decision: _Decision | None = None
    ok: Any = None
    error: Any = None


class _Client:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.state = socket, _Message()

    async def read(self) -> _Message:
        message = msgspec.json.decode(await self.socket.recv(decode=False), type=_Message)
        if message.error:
            raise RuntimeError(f"the server refused a request: {message.error}")
        if message.push == "update":
            self.state = message
        return message

    async def ask(self, verb: str, **values: object) -> Any:
        await self.socket.send(msgspec.json.encode({"id": 1, "do": verb, **values}), text=True)
        while not (message := await self.read()).re:
            pass
        return message.ok

    async def sit(self, token: str) -> None:
        self.state = msgspec.convert(await self.ask("sit", token=token), _Message)


@dataclass
class _Load:
    port: int
    token: str
    decks: list[str]
    seconds: int
    waits: list[float] = field(default_factory=list)
    finished: int = 0
    thought: int = 0

    async def client(self) -> _Client:
        client = _Client(await connect(f"ws://127.0.0.1:{self.port}/socket", proxy=None))
        await client.ask("hello", protocol=1, token=self.token)
        return client

    async def create(self, client: _Client, **seat: str) -> Any:
        seats = [seat | {"deck": deck} for deck in self.decks] or [seat] * 2
        return await client.ask("create", seats=seats, clocks=True, pace=0)

    async def deal(self, clients: list[_Client]) -> None:
        listing = await self.create(clients[0], kind="here")
        for client, seat in zip(clients, listing["seats"], strict=True):
            await client.sit(seat["token"])

    async def play(self, clients: list[_Client], start: float, chance: random.Random) -> None:
        """A wait counts from when the decision was due, so a late reply cannot hide the next."""
        for second in range(self.seconds):
            await asyncio.sleep(start + second - time.perf_counter())
            asked, other = clients if clients[0].state.decision else clients[::-1]
            assert asked.state.decision
            option = chance.choice(asked.state.decision.options).text
            at = (await asked.ask("decide", at=asked.state.at, option=option))["at"]
            while other.state.at < at:
                await other.read()
            self.waits.append(1000 * (time.perf_counter() - start - second))
            if not any(it.state.decision for it in clients):
                self.finished += 1
                await self.deal(clients)

    async def think(self) -> None:
        client = await self.client()
        while True:
            await client.sit(
                (await self.create(client, kind="bot", bot="search"))["watch"]["token"]
            )
            while b'"stage":"over"' not in await client.socket.recv(decode=False):
                self.thought += 1

    async def run(self, server: psutil.Process, thinking: int) -> tuple[int, float]:
        """The server's peak memory in bytes, and its share of one core."""
        tables = [[await self.client(), await self.client()] for _ in range(GAMES)]
        for clients in tables:
            await self.deal(clients)
        thinkers = [asyncio.create_task(self.think()) for _ in range(thinking)]
        chance, start, peak = random.Random(1), time.perf_counter() + 1, 0
        playing = asyncio.gather(*(self.play(it, start + chance.random(), chance) for it in tables))
        server.cpu_percent()
        while not playing.done():
            peak = max(peak, server.memory_info().rss)
            await asyncio.wait([playing], timeout=0.25)
        await playing
        for thinker in thinkers:
            if thinker.done():
                thinker.result()
            thinker.cancel()
        return peak, server.cpu_percent()


def _served(pack: str, decks: list[str], seconds: int, thinking: int = 0) -> Iterator[Figure]:
    # Compiling takes memory of its own, so the server starts from the cache.
    cardwright.load(pack).new_game(decks)
    with tempfile.TemporaryDirectory() as folder:
        command = [*CARDWRIGHT, "serve", pack, "--port", "0", "--data", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                links = (re.search(r"127\.0\.0\.1:(\d+)/#host=(\S+)", it) for it in server.stdout)
                port, token = next(filter(None, links)).groups()
                load = _Load(int(port), token, decks, seconds)
                peak, busy = asyncio.run(load.run(psutil.Process(server.pid), thinking))
            finally:
                server.kill()
    label = f"{pack}, {GAMES} games" + (f", {thinking} searching" if thinking else "")
    marks = statistics.quantiles(load.waits, n=100)
    yield (
        label,
        f"median {marks[49]:.1f} ms, 95th percentile {marks[94]:.1f}, 99th {marks[98]:.1f},"
        f" longest {max(load.waits):.0f}; {peak / 1e6:.0f} MB, {busy:.0f}% of a core;"
        f" {len(load.waits):,} decisions, {load.finished} games finished"
        + (f", {load.thought:,} decisions searched" if thinking else ""),
    )


def table(seconds: int) -> Iterator[Figure]:
    yield from _served("classic", DECKS, seconds)
    yield from _served("snakes", [], seconds)
    yield from _served("classic", DECKS, seconds, THINKING_GAMES)
