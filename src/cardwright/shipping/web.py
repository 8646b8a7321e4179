"""`export --web`: the table's page, with a worker in place of the server.

Every file but the three at the top has its content's hash in its address, so that no cache,
a browser's or a host's, can mix two exports.
"""

import html
import json
from collections.abc import Mapping
from pathlib import Path

import msgspec

from cardwright import table
from cardwright.shipping import icons
from cardwright.shipping.contents import HERE, Contents, Files, copied, digest
from cardwright.table import opponents
from cardwright.table.messages import Json

_STATIC = Path(table.__file__).parent / "static"
#: The page's own `--felt`, and the colour of its top bar.
_FELT, _NIGHT = "#1d4136", "#0b1412"
_POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'"
)
_LEFT_OUT = ("static/index.html", "static/main.js", "static/link/socket.js", "js/check.js")


def web_files(contents: Contents) -> Files:
    layout = contents.catalogue["layout"]
    colour = layout["colour"] or _FELT
    own = icons.own_icon(contents.bundle.folder)
    drawn = dict([own]) if own else {it: icons.drawn_icon(it, colour) for it in icons.SIZES}
    addresses = {size: f"art/{digest(it)[:16]}.png" for size, it in drawn.items()}
    app = app_files(contents)
    folder = f"app-{_version_of(app)}"
    files = {f"{folder}/{name}": it for name, it in app.items()} | contents.pictures
    files |= {addresses[size]: it for size, it in drawn.items()}
    files["manifest.webmanifest"] = _web_manifest(layout, colour, addresses, maskable=not own)
    files["index.html"] = _page(layout, folder, addresses[min(addresses)]).encode()
    site = {"version": _version_of(files), "app": folder, "files": list(files)}
    # It is written last, since it tells devices that all the rest is there.
    service = (HERE / "service" / "service_worker.js").read_bytes()
    return files | {"service_worker.js": f"const SITE = {json.dumps(site)};\n\n".encode() + service}


def app_files(contents: Contents) -> Files:
    app = copied(_STATIC, "static") | copied(HERE / "js", "js") | copied(HERE / "device", "device")
    app = {name: it for name, it in app.items() if name not in _LEFT_OUT}
    app["game.wasm"] = contents.edition.module
    app["game.json"] = msgspec.json.encode(_description(contents))
    app["art.json"] = msgspec.json.encode(contents.addresses)
    return app


def _version_of(files: Mapping[str, bytes]) -> str:
    return digest(json.dumps({name: digest(it) for name, it in files.items()}).encode())[:12]


def _description(contents: Contents) -> Json:
    """What the worker needs beside the module. Saves keep it, so a new key needs a default."""
    catalogue = contents.catalogue
    bots = {name: it.mind for name, it in contents.edition.bots.items()}
    description = {
        # The worker words the cards itself, as they are tuned.
        "catalogue": {key: it for key, it in catalogue.items() if key != "cards"},
        "decks": {
            name: {"cards": it.cards, "headings": it.headings, "title": it.title}
            for name, it in contents.decks.items()
        },
        "bots": bots,
        "stand_in": opponents.STAND_IN,
        "hint": opponents.HINT,
    }
    key = digest(contents.edition.key.encode() + msgspec.json.encode(description))
    return {"key": key} | description


def _web_manifest(layout: Json, colour: str, addresses: Mapping[int, str], maskable: bool) -> bytes:
    purposes = ("any", "maskable") if maskable else ("any",)
    manifest = {
        "name": layout["title"],
        "short_name": layout["title"],
        "description": layout["about"],
        "start_url": "./",
        "scope": "./",
        "display": "standalone",
        "background_color": colour,
        "theme_color": _NIGHT,
        "icons": [
            {"src": it, "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
            for size, it in addresses.items()
            for purpose in purposes
        ],
    }
    return json.dumps(manifest, indent=2).encode()


def _page(layout: Json, folder: str, icon: str) -> str:
    """The server's own, so that the two cannot drift apart."""
    page = (_STATIC / "index.html").read_text(encoding="utf-8")
    page = page.replace('"static/main.js"', f'"{folder}/device/main.js"')
    page = page.replace('"static/icon.svg"', f'"{icon}"').replace('"static/', f'"{folder}/static/')
    waiting = (HERE / "waiting.html").read_text(encoding="utf-8")
    page = page.replace("</noscript>\n", f"</noscript>\n{waiting}")
    head = [
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}" />',
        f"<title>{html.escape(layout['title'])}</title>",
        f'<meta name="description" content="{html.escape(layout["about"])}" />',
        '<link rel="manifest" href="manifest.webmanifest" />',
        f'<link rel="apple-touch-icon" href="{icon}" />',
        f'<link rel="stylesheet" href="{folder}/device/device.css" />',
    ]
    # A user's text goes in last, where no replacing can reach it.
    return page.replace("<title>Cardwright</title>", "\n    ".join(head))
