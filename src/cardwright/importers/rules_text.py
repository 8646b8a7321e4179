"""Pieces of rules text. Whatever comes from a user's files goes through one of these functions,
so that it stays a name, a text or a comment, and never becomes code or a path."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable

from cardwright.language.titles import folded

Lines = list[str]

_LONGEST_NAME = 60
_COMMENT_WIDTH = 100
_LIGATURES = str.maketrans({"Æ": "Ae", "æ": "ae", "Œ": "Oe", "œ": "oe", "ß": "ss", "ø": "o"})
# A text cannot hold a double quote of any shape, and braces would be placeholders.
_IN_TEXT = str.maketrans({**dict.fromkeys('"\u201c\u201d\u201e', "'"), "{": "[", "}": "]"})
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def _words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", text.translate(_LIGATURES))
    plain = re.sub("['\u2019\u0300-\u036f]", "", plain)
    return re.findall("[A-Za-z0-9]+", plain)


def identifier(name: str, otherwise: str = "Card") -> str:
    """`Ancestor's Chosen` gives `AncestorsChosen`. Its capital keeps it from being a keyword."""
    joined = "".join(word[0].upper() + word[1:] for word in _words(name))[:_LONGEST_NAME]
    return joined if joined[:1].isalpha() else otherwise + joined


def file_name(name: str) -> str:
    """One part of a path, without its suffix, that is safe on every system."""
    stem = "_".join(_words(name)).lower()[:_LONGEST_NAME] or "other"
    return f"{stem}_" if _DEVICE.fullmatch(stem) else stem


def one_line(text: str) -> str:
    """Without line ends, nor anything that a terminal would obey."""
    return " ".join("".join(mark if mark.isprintable() else " " for mark in text).split())


def quoted(text: str) -> str:
    return f'"{one_line(text).translate(_IN_TEXT)}"'


def printed_text(text: str) -> str:
    """For a `text` line, where doubled braces keep a symbol such as `{T}` from being filled in."""
    pieces = re.split(r"(\{[A-Za-z0-9/]+\})", one_line(text))
    safe = (f"{{{it}}}" if odd % 2 else it.translate(_IN_TEXT) for odd, it in enumerate(pieces))
    return f'"{"".join(safe)}"'


def comment(text: str) -> Lines:
    return [f"# {line}" for line in textwrap.wrap(one_line(text), _COMMENT_WIDTH)]


def block(head: str, *body: str | Iterable[str]) -> Lines:
    """A line, and others indented under it."""
    parts = ([part] if isinstance(part, str) else part for part in body)
    return [head, *(f"  {line}" if line else "" for part in parts for line in part)]


class Names:
    """Hands out identifiers that differ from one another, and from those taken, in any case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {folded(name) for name in taken}

    def __contains__(self, name: str) -> bool:
        return folded(name) in self._taken

    def new(self, name: str) -> str:
        wanted = result = identifier(name)
        number = 1
        while result in self:
            number += 1
            result = f"{wanted}_{number}"
        self._taken.add(folded(result))
        return result
