"""Starts the server: its data folder, its socket, and the addresses that it prints."""

import contextlib
import errno
import gc
import hashlib
import io
import ipaddress
import logging
import socket
import sys
from pathlib import Path

import ifaddr
import platformdirs
import segno
import uvicorn
from msgspec import structs

from cardwright.engine.errors import input_error
from cardwright.language.packs import SHIPPED, Bundle
from cardwright.table import origins
from cardwright.table.app import MOST_CONNECTIONS, new_app
from cardwright.table.hub import Hub
from cardwright.table.messages import MOST_UPLOAD_BYTES, Refusal

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"
USUAL_PORT = 8765
_PORTS_TRIED = 20
#: A call into the module lets go of the interpreter, and must soon get it back from a busy thread.
_SWITCH_SECONDS = 0.0005
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "vethernet")


def usual_folder(bundle: Bundle) -> Path:
    """Two games of one name, in different places, are kept apart."""
    place = (bundle.folder or Path()).resolve()
    mark = "" if place.parent == SHIPPED else "-" + hashlib.sha256(bytes(place)).hexdigest()[:8]
    return platformdirs.user_data_path("cardwright") / "tables" / f"{bundle.name}{mark}"


def lan_addresses() -> list[str]:
    """Read from the interfaces, with nothing sent. The likeliest to reach a phone comes first."""
    found = []
    for adapter in ifaddr.get_adapters():
        for ip in (ipaddress.ip_address(it.ip) for it in adapter.ips if isinstance(it.ip, str)):
            if not (ip.is_loopback or ip.is_link_local):
                is_virtual = adapter.nice_name.lower().startswith(_VIRTUAL)
                at_home = str(ip).startswith("192.168.")
                found.append((is_virtual, not ip.is_private, not at_home, str(ip)))
    return [it[-1] for it in sorted(found)]


def listen(interface: str, port: int | None) -> socket.socket:
    """With no port, the usual one or the next that is free."""
    for number in range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            return socket.create_server((interface, number), backlog=1024)
        except OSError as error:
            reason = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
    message = f"cannot listen on port {number}: {reason}"
    raise input_error("port", message, "--port", "name another, or 0 for any that is free")


def serve(
    game: str, port: int | None, data: Path | None, lan: bool, start: Path | None, match: str
) -> None:
    """Until it is interrupted. Raises an `InputError` if it cannot start."""
    hub = Hub(game, lambda bundle: data or usual_folder(bundle))
    try:
        with listen(EVERY_INTERFACE if lan else LOOPBACK, port) as listener:
            fragment = f"#host={hub.store.host_token}"
            fragment += f"&game={_sandbox_from(hub, start, match)}" if start else ""
            _announce(hub, listener.getsockname()[1], lan, fragment)
            _run(hub, listener, lan)
    finally:
        hub.close()


def _sandbox_from(hub: Hub, path: Path, match: str) -> str:
    plan, moves = origins.from_file(hub.edition, path, match)
    try:
        return hub.add(hub.edition, structs.replace(plan, sandbox=True), moves).plan.id
    except Refusal as refusal:
        raise input_error("limit", refusal.message, str(hub.folder)) from None


def _announce(hub: Hub, port: int, lan: bool, fragment: str) -> None:
    near = [f"http://{it}:{port}" for it in lan_addresses()] if lan else []
    hub.address = near[0] if near else f"http://{LOOPBACK}:{port}"
    lines = [f"Serving {hub.edition.manifest.name}. Open this link, which makes you the host:", ""]
    lines += [f"  http://{LOOPBACK}:{port}/{fragment}", ""]
    if near:
        lines += ["Or from a phone on the same network:", ""]
        lines += [*(f"  {it}/{fragment}" for it in near), "", _qr_text(f"{near[0]}/{fragment}")]
        lines.append("Traffic is not encrypted, so use a network that you trust.")
    elif lan:
        lines.append("This machine is on no network, so only it can connect for now.")
    print(*lines, f"Games and tuning are kept in {hub.folder}. Ctrl+C stops.", sep="\n", flush=True)


def _qr_text(link: str) -> str:
    text = io.StringIO()
    # The large form needs only spaces and colours.
    has_blocks = "utf" in (sys.stdout.encoding or "").lower()
    segno.make_qr(link).terminal(text, border=2, compact=has_blocks)
    return text.getvalue()


def _allow_many_sockets() -> None:
    """Some systems start a process with room for only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * MOST_CONNECTIONS
        if 0 <= soft < wanted:
            with contextlib.suppress(OSError, ValueError):
                most = wanted if hard < 0 else min(wanted, hard)
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def _run(hub: Hub, listener: socket.socket, lan: bool) -> None:
    machine = socket.gethostname()
    config = uvicorn.Config(
        new_app(hub, lan, [machine, f"{machine.partition('.')[0]}.local"] if lan else []),
        ws="websockets-sansio",
        ws_max_size=MOST_UPLOAD_BYTES,
        ws_per_message_deflate=False,
        proxy_headers=False,
        server_header=False,
        log_level="error",
        access_log=False,
        timeout_graceful_shutdown=3,
    )
    log = logging.getLogger("cardwright.table")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    _allow_many_sockets()
    sys.setswitchinterval(_SWITCH_SECONDS)
    # What has been loaded stays, and need not be looked through in every collection.
    gc.collect()
    gc.freeze()
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
