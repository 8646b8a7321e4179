"""What each printed card shows: the same as at the table, by the same layout."""

import re
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cardwright.compiler.manifest import CardEntry
from cardwright.engine.rules import DeckLike, Rules
from cardwright.engine.settings import SettingValue, values_under
from cardwright.language.model import QUANTITY
from cardwright.language.titles import spaced
from cardwright.language.wording.marks import filled, value_of
from cardwright.table.layouts import layout_data
from cardwright.table.messages import Json

CORNERS = {
    "top left": "#2f6fc4",
    "top right": "#a9781c",
    "bottom left": "#b9761a",
    "bottom right": "#b5302a",
}
_ICON_COLOURS = {
    "heart": "#cf3a33",
    "sword": "#c9811a",
    "shield": "#66788a",
    "gem": "#3585e0",
    "coin": "#c79418",
    "food": "#4f9a3c",
    "drop": "#8b46c2",
}
_TINTS = ("#4f7a52", "#3f6c96", "#94503c", "#76569a", "#8d7434", "#357c7c", "#96486a")


@dataclass(frozen=True)
class Badge:
    corner: str
    label: str
    shown: str
    colour: str


@dataclass(frozen=True)
class Face:
    name: str
    tags: tuple[str, ...]
    types: str
    text: str
    flavour: str
    art: str
    tint: str
    icon: str
    symbol: str
    is_pips: bool
    badges: tuple[Badge, ...]


@dataclass(frozen=True)
class PrintRun:
    title: str
    colour: str
    #: In order, each with its number of copies.
    cards: list[tuple[Face, int]]


def print_run(
    rules: Rules, decks: Sequence[DeckLike], settings: Mapping[str, SettingValue]
) -> PrintRun:
    """The decks' cards; or with no decks, `Quantity` of each card, or else one."""
    manifest = rules._manifest
    values = values_under(manifest.settings, settings)
    layout = layout_data(manifest, dict(zip(rules.settings, values, strict=True)))
    entries = {it.name: it for it in manifest.cards if it.declared}
    counts: Counter[str] = Counter()
    for deck in map(rules.read_deck, decks):
        counts.update([*(card for _, card in deck.headings), *deck.cards])
    for entry in () if decks else (it for it in entries.values() if it.listed):
        quantity = entry.fields.get(QUANTITY)
        counts[entry.name] = value_of(quantity, values) if quantity else 1
    faces = _without_common_text({it: _face(entries[it], layout, values) for it in entries})
    cards = [(faces[name], n) for name, n in counts.items() if n > 0]
    return PrintRun(layout["title"], layout["colour"] or "#27405c", cards)


def _without_common_text(faces: dict[str, Face]) -> dict[str, Face]:
    """A playing card leaves out its tags, and what most of them say: how any card is played."""
    sentences = {name: re.split(r"(?<=\.) ", it.text) for name, it in faces.items() if it.is_pips}
    counts = Counter(it for said in sentences.values() for it in set(said))
    most = max(1, len(sentences) / 2)

    def own(name: str) -> str:
        tags = {f"{spaced(it)}." for it in faces[name].tags}
        return " ".join(it for it in sentences[name] if it not in tags and counts[it] <= most)

    return faces | {name: replace(faces[name], text=own(name)) for name in sentences}


def _face(entry: CardEntry, layout: Json, values: list[int]) -> Face:
    looks = [it for it in layout["faces"] if it["name"] in (entry.name, *entry.tags)]

    def look(key: str) -> str:
        return next((str(it[key]) for it in looks if it[key]), "")

    fields = {name: value_of(it, values) for name, it in entry.fields.items()}
    text = filled(entry.text, values)
    badges = _badges(layout, entry.tags, fields)
    tags = [it for it in layout["tags"] if it["name"] in entry.tags]
    # Paper has no tooltips, so what the table shows as a mark has to be in words.
    marks = [it["label"] for it in tags if it["style"] != "type"]
    marks += [f"{it.label} {it.shown}" for it in badges if it.corner not in CORNERS]
    types = [it["label"] for it in tags if it["style"] == "type"]
    types += [it for it in marks if it.casefold() not in text.casefold()]
    usual = _TINTS[zlib.crc32([*entry.tags, entry.name][0].encode()) % len(_TINTS)]
    return Face(
        name=entry.title,
        tags=tuple(entry.tags),
        types=" \u00b7 ".join(types),
        text=text,
        flavour=entry.flavour,
        art=entry.art,
        tint=look("colour") or usual,
        icon=look("icon"),
        symbol=look("symbol"),
        is_pips=look("style") == "pips",
        badges=tuple(it for it in badges if it.corner in CORNERS),
    )


def _badges(layout: Json, tags: list[str], fields: dict[str, int]) -> list[Badge]:
    badges: dict[str, Badge] = {}
    for hint in layout["fields"]:
        name, corner = hint["name"], hint["place"]
        value = fields.get(name, fields.get(hint["out_of"]))
        fits = not hint["tags"] or any(it in tags for it in hint["tags"])
        if (
            value is None
            or not fits
            or corner in ("player", "table")
            or name in (QUANTITY, *badges)
        ):
            continue
        if value or hint["always"]:
            colour = hint["colour"] or _ICON_COLOURS.get(hint["icon"]) or CORNERS.get(corner, "")
            # Two fields share a corner if they show in different piles.
            taken = any(it.corner == corner for it in badges.values())
            shown = hint["names"].get(value, str(value))
            badges[name] = Badge("" if taken else corner, hint["label"], shown, colour)
    return list(badges.values())
