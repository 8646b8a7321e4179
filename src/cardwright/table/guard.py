"""Keeps other sites' pages from using the server, and the table's page from using other hosts."""

import ipaddress
import re
from collections.abc import Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+?)\.?)(?::\d{1,5})?")
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
# Older Safari does not count a WebSocket as 'self'.
_POLICY = (
    "default-src 'self'; connect-src 'self' ws://{host}; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Guard:
    """A hostile site can point its own name at this machine, but cannot use a bare address."""

    def __init__(self, app: ASGIApp, lan: bool, names: Iterable[str]) -> None:
        self._app, self._lan = app, lan
        self._names = {"localhost", *(it.lower() for it in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        host = ",".join(headers.getlist("host")).lower()
        own = (f"http://{host}", f"https://{host}")
        if not self._is_own(host) or any(it.lower() not in own for it in headers.getlist("origin")):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close"})
            refusal = PlainTextResponse("Use the address that `cardwright serve` printed.", 403)
            return await refusal(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                sent.update(_HEADERS)
                sent.setdefault("Content-Security-Policy", _POLICY.format(host=host))
            await send(message)

        return await self._app(scope, receive, send_guarded)

    def _is_own(self, host: str) -> bool:
        if not (match := _HOST.fullmatch(host)):
            return False
        try:
            return ipaddress.ip_address(match["six"] or match["name"]).is_loopback or self._lan
        except ValueError:
            return match["name"] in self._names
