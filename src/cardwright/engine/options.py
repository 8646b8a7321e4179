"""Options, and their text form."""

import re
import struct
from collections import Counter

from msgspec import Struct, structs

from cardwright.compiler.manifest import Manifest
from cardwright.kernel import codes

_ROW = struct.Struct("<6i")
_BYTES_OF_ROW = struct.Struct(f"{_ROW.size}s")
_MOST_REMEMBERED = 50_000
_HANDLE = re.compile(r"#(\d{1,9})\b")
_QUOTES = str.maketrans(dict.fromkeys('"\u2019\u201c\u201d\u201e', "'"))


class Ref(Struct, frozen=True):
    """An entity as one player knows it. A printed card, or an unseen one, has no handle."""

    #: None if the player has not seen what it is.
    name: str | None
    handle: int | None = None

    def __str__(self) -> str:
        return (self.name or "unseen card") + (f"#{self.handle}" if self.handle else "")


class Option(Struct, frozen=True):
    """One thing that the deciding player may do. Its text is unique within the decision."""

    text: str
    #: The ability's name, if this is an action. Otherwise it answers a `choose`.
    ability: str | None = None
    #: The card that grants the ability, or the card that is chosen.
    card: Ref | None = None
    target: Ref | None = None
    #: The number or the text that is chosen.
    value: int | str | None = None

    def __str__(self) -> str:
        return self.text


def reference(manifest: Manifest, kind: int, handle: int) -> Ref | None:
    if kind == codes.NOBODY:
        return None
    return Ref(None if kind == codes.UNSEEN else manifest.cards[kind].title, handle or None)


def normalised(text: str) -> str:
    return " ".join(text.translate(_QUOTES).casefold().split())


def without_handles(option: Option) -> str:
    """Its text with only the cards' names, which several options may share."""
    return _HANDLE.sub("", option.text) if option.card or option.target else option.text


class OptionReader:
    def __init__(self, manifest: Manifest, labels: list[str] | None = None) -> None:
        self.manifest = manifest
        self.labels = manifest.labels if labels is None else labels
        # The same few thousand options come up game after game.
        self.known: dict[bytes, Option] = {}

    def read(self, content: bytes) -> tuple[Option, ...]:
        known = self.known
        rows = _BYTES_OF_ROW.iter_unpack(content)
        options = [known.get(row) or self.option(row) for (row,) in rows]
        if len({option.text for option in options}) < len(options):
            seen: Counter[str] = Counter()
            for position, option in enumerate(options):
                seen[option.text] += 1
                if seen[option.text] > 1:
                    text = f"{option.text} ({seen[option.text]})"
                    options[position] = structs.replace(option, text=text)
        return tuple(options)

    def option(self, row: bytes) -> Option:
        what, value, source_kind, source_handle, target_kind, target_handle = _ROW.unpack(row)
        card = reference(self.manifest, source_kind, source_handle)
        target = reference(self.manifest, target_kind, target_handle)
        if what >= 0:
            ability = self.manifest.abilities[what]
            text = ability.word + (f" {card}" if card else "") + (f" at {target}" if target else "")
            option = Option(text, ability.name, card, target)
        elif what == codes.PICK_NUMBER:
            option = Option(f"choose {value}", value=value)
        elif what == codes.PICK_LABEL:
            option = Option(f"choose {self.labels[value]}", value=self.labels[value])
        elif what == codes.PICK_NOTHING:
            option = Option("done")
        else:
            option = Option(f"choose {card}", card=card)
        if len(self.known) >= _MOST_REMEMBERED:
            self.known.clear()
        self.known[row] = option
        return option

    def actions_meant_by(self, text: str) -> list[tuple[int, int, int]]:
        """The ability, source handle and target handle of each action that a text could be."""
        text = normalised(text)
        meant: list[tuple[int, int, int]] = []
        for number, ability in enumerate(self.manifest.abilities):
            word = normalised(ability.word)
            if not f"{text} ".startswith(f"{word} "):
                continue
            rest = text[len(word) :]
            handles = [int(handle) for handle in _HANDLE.findall(rest)]
            if rest.startswith(" at ") or not rest:
                handles.insert(0, 0)
            if handles:
                meant.append((number, handles[0], handles[1] if len(handles) > 1 else 0))
        return meant
