"""One client's conversation, whatever carries it."""

import asyncio
import contextlib
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import msgspec

from cardwright.engine.errors import LimitError
from cardwright.language.diagnostics import InputError
from cardwright.table import messages
from cardwright.table.hub import Hub
from cardwright.table.messages import Json, Refusal, Request
from cardwright.table.rooms import Room
from cardwright.table.wire import diagnostics_data

REQUESTS_A_SECOND = 200
BURST = 2000
MOST_UNREAD = 2000
_MOST_UNREAD_BYTES = 64_000_000
_log = logging.getLogger("cardwright.table")

Asked = TypeVar("Asked", bound=Request)
Handler = Callable[["Session", Asked], Awaitable[object]]
_HANDLERS: dict[type[Request], Handler[Any]] = {}


def answers(request: type[Asked]) -> Callable[[Handler[Asked]], Handler[Asked]]:
    def register(handler: Handler[Asked]) -> Handler[Asked]:
        _HANDLERS[request] = handler
        return handler

    return register


class Session:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.greeted = self.is_host = False
        #: Where it sits, and as which seat; None is a watcher.
        self.room: Room | None = None
        self.seat: int | None = None
        #: The game of an invitation that it has shown.
        self.invited_to: str | None = None
        #: Set if the client has left too much unread.
        self.flooded = asyncio.Event()
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._unread_bytes = 0
        self._allowed, self._counted = float(BURST), time.monotonic()
        self._hint: asyncio.Task[None] | None = None

    def send(self, message: bytes) -> None:
        if self._outbox.qsize() >= MOST_UNREAD or self._unread_bytes > _MOST_UNREAD_BYTES:
            self.flooded.set()
        if not self.flooded.is_set():
            self._unread_bytes += len(message)
            self._outbox.put_nowait(message)

    async def next_message(self) -> bytes:
        message = await self._outbox.get()
        self._unread_bytes -= len(message)
        return message

    def need_host(self) -> None:
        if not self.is_host:
            raise Refusal("forbidden", "Only the host can do that.")

    def seated(self) -> Room:
        if not self.room:
            raise Refusal("forbidden", "Sit at a game first.")
        return self.room

    def own_seat(self) -> int:
        if self.seated() and self.seat is None:
            raise Refusal("forbidden", "A watcher cannot do that.")
        assert self.seat is not None
        return self.seat

    @property
    def may_see_secrets(self) -> bool:
        return bool(self.is_host and self.room and self.room.match.plan.sandbox)

    async def leave(self) -> None:
        room, self.room, self.seat = self.room, None, None
        if room:
            with contextlib.suppress(Refusal):
                await room.do(lambda match: match.unseat_viewer(self))

    async def close(self) -> None:
        self.hub.viewers.discard(self)
        await self.leave()

    async def receive(self, message: bytes) -> None:
        try:
            request = self._admitted(message)
        except Refusal as refusal:
            self._refuse(messages.id_in(message), refusal)
            return
        if not isinstance(request, messages.Hint):
            await self._answer(request)
        elif self._hint and not self._hint.done():
            self._refuse(request.id, Refusal("too-fast", "A hint is on its way."))
        else:
            self._hint = asyncio.create_task(self._answer(request))
            # It must note the seat before a later request can change that.
            await asyncio.sleep(0)

    def _admitted(self, message: bytes) -> Request:
        now = time.monotonic()
        self._allowed = min(BURST, self._allowed + (now - self._counted) * REQUESTS_A_SECOND)
        self._counted = now
        if self._allowed < 1:
            raise Refusal("too-fast", f"Send {REQUESTS_A_SECOND} requests a second at most.")
        self._allowed -= 1
        too_large = Refusal("too-large", f"A message has {messages.MOST_BYTES:,} bytes at most.")
        if len(message) > messages.MOST_BYTES and not self.is_host:
            raise too_large
        request = messages.read_request(message)
        if len(message) > messages.MOST_BYTES and not isinstance(request, messages.OpenRecord):
            raise too_large
        if not self.greeted and not isinstance(request, messages.Hello):
            raise Refusal("version", "Say `hello` first.")
        return request

    async def _answer(self, request: Request) -> None:
        try:
            answer = await _HANDLERS[type(request)](self, request)
            self.send(msgspec.json.encode({"re": request.id, "ok": answer or {}}))
        except Refusal as refusal:
            self._refuse(request.id, refusal)
        except InputError as error:
            message = error.diagnostics[0].message
            self._refuse(request.id, Refusal("input", message, error.diagnostics))
        except LimitError as error:
            # The lines may be those of a hidden card.
            _log.warning("%s", error)
            lines = error.diagnostics if self.may_see_secrets else ()
            self._refuse(
                request.id, Refusal("limit", "The rules ran away: nothing changed.", lines)
            )
        except sqlite3.Error as error:
            _log.error("the data folder cannot be used: %s", error)
            self._refuse(request.id, Refusal("server", "The server could not store that."))
        except Exception:
            _log.exception("a request failed")
            self._refuse(request.id, Refusal("server", "The server could not do that."))

    def _refuse(self, asked: int | str | None, refusal: Refusal) -> None:
        error: Json = {"code": refusal.code, "message": refusal.message, **refusal.more}
        error["diagnostics"] = diagnostics_data(refusal.diagnostics)
        self.send(msgspec.json.encode({"re": asked, "error": error}))
