"""The routes: the page, pictures, and the socket that carries the protocol."""

import asyncio
import contextlib
import mimetypes
from collections.abc import AsyncIterator, Iterable
from pathlib import Path

from fastapi import FastAPI, HTTPException, WebSocket, WebSocketDisconnect
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

# Importing these registers their requests.
import cardwright.table.lobby_requests
import cardwright.table.table_requests  # noqa: F401
from cardwright.table.guard import Guard
from cardwright.table.hub import Hub
from cardwright.table.messages import VERSION, Json
from cardwright.table.pack_files import PICTURES
from cardwright.table.sessions import Session

STATIC = Path(__file__).parent / "static"
MOST_CONNECTIONS = 2000
_TRY_AGAIN_LATER = 1013
#: An SVG that is opened by itself could otherwise run scripts as the table's own site.
_PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


def new_app(hub: Hub, lan: bool = False, names: Iterable[str] = ()) -> FastAPI:
    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        tending = asyncio.create_task(hub.tend())
        yield
        tending.cancel()
        await asyncio.wait([tending])
        await asyncio.to_thread(hub.threads.dismiss)

    # Windows' registry often has these wrong, and browsers then refuse them.
    for suffix, kind in ((".js", "text/javascript"), (".css", "text/css"), *PICTURES.items()):
        mimetypes.add_type(kind, suffix)
    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_middleware(Guard, lan=lan, names=names)
    app.mount("/static", StaticFiles(directory=STATIC, check_dir=False))
    sessions: set[Session] = set()

    @app.api_route("/", methods=["GET", "HEAD"])
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/protocol")
    async def protocol() -> Json:
        return {"name": "cardwright", "versions": [VERSION]}

    @app.get("/art/{name:path}")
    def art(name: str) -> FileResponse:
        path = hub.files.pictures.get(name)
        if not path or not path.is_file():
            raise HTTPException(404)
        return FileResponse(path, headers={"Content-Security-Policy": _PICTURE_POLICY})

    @app.websocket("/socket")
    async def socket(client: WebSocket) -> None:
        await client.accept()
        if len(sessions) >= MOST_CONNECTIONS:
            return await client.close(_TRY_AGAIN_LATER)
        sessions.add(session := Session(hub))
        try:
            return await _converse(client, session)
        finally:
            sessions.discard(session)

    return app


async def _converse(client: WebSocket, session: Session) -> None:
    """A request that has begun is always finished, since its thread cannot be called back."""

    async def write() -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await client.send_text((await session.next_message()).decode())

    writing = asyncio.create_task(write())
    flooding = asyncio.create_task(session.flooded.wait())
    try:
        while True:
            reading = asyncio.create_task(client.receive())
            await asyncio.wait([reading, flooding], return_when=asyncio.FIRST_COMPLETED)
            if flooding.done():
                reading.cancel()
                return
            if (frame := reading.result())["type"] != "websocket.receive":
                return
            await session.receive(frame.get("bytes") or (frame.get("text") or "").encode())
    finally:
        writing.cancel()
        flooding.cancel()
        await session.close()
