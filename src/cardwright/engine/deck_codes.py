"""Deck codes: a deck as one line of Base64, in which cards go by the numbers that a pack gives.

The bytes are varints: 0, the version, the format, the headings' cards, the cards with one copy,
those with two, and the rest with their counts. Each list starts with its length. A last byte, which
older codes lack, says whether side decks follow.
"""

import base64
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from cardwright.kernel.codes import DECK_LIMIT
from cardwright.language.diagnostics import Problem, Span, problem

_VERSION = 1
_NUMBER_BYTES = 5
#: Room for the largest deck, with the largest numbers.
_LONGEST = 8 * DECK_LIMIT
#: What the first two bytes become. It tells a code from a name even when the rest is damaged.
_START = ("AAE", "AAF", "AAG", "AAH")
_CODE_LIKE = re.compile(r"(?=.*[0-9+/=])(?=.*[A-Z]{2})[A-Za-z0-9+/]{20,}=*")
_COPY_AGAIN = "copy the whole code again, as one line"


@dataclass(frozen=True)
class Contents:
    format: int
    picked: list[int]
    #: The copies of each card.
    cards: Counter[int]


def looks_like_code(text: str) -> bool:
    if text.startswith(_START):
        return len(text) > _LONGEST or not re.search(r"[\s.]", text[:12])
    return len(text) <= _LONGEST and bool(_CODE_LIKE.fullmatch(text))


def encode(contents: Contents) -> str:
    """Equal decks get equal codes, since each list is in order."""
    cards = sorted(contents.cards.items())
    numbers = [0, _VERSION, contents.format, len(contents.picked), *sorted(contents.picked)]
    for copies in (1, 2):
        these = [card for card, count in cards if count == copies]
        numbers += [len(these), *these]
    rest = [entry for entry in cards if entry[1] > 2]
    numbers += [len(rest), *(number for entry in rest for number in entry), 0]
    return base64.b64encode(b"".join(map(_varint, numbers))).decode("ascii")


def decode(code: str, span: Span) -> Contents:
    content = iter(_bytes_of(code, span))

    def number() -> int:
        return _next_number(content, span)

    if next(content, None) != 0:
        raise _damaged("it does not start as one does", span)
    if (version := number()) != _VERSION:
        message = f"this deck code is of version {version}, and only {_VERSION} can be read"
        raise problem("deck-code", message, span, f"{_COPY_AGAIN}, or give the list of cards")
    contents = Contents(number(), [number() for _ in range(number())], Counter())
    for copies in (1, 2, None):
        for _ in range(number()):
            card, count = number(), copies or number()
            if not count:
                raise _damaged("it has a card with no copies", span)
            contents.cards[card] += count
    rest = bytes(content)
    if rest[:1] == b"\1" and any(rest[1:]):
        hint = "take the side deck out, and copy the code again"
        raise problem(
            "deck-code", "this deck code has a side deck, which no game takes", span, hint
        )
    if rest not in (b"", b"\0", b"\1\0\0\0"):
        raise _damaged("it goes on after its last card", span)
    if contents.cards.total() > DECK_LIMIT:
        message = (
            f"this code has {contents.cards.total():,} cards; a deck has {DECK_LIMIT:,} at most"
        )
        raise problem("limit", message, span, _COPY_AGAIN)
    return contents


def _bytes_of(code: str, span: Span) -> bytes:
    if len(code) > _LONGEST:
        message = f"this deck code is longer than {_LONGEST:,} characters"
        raise problem("limit", message, span, "give one code, on a line of its own")
    # Chat programs and links drop the padding.
    digits = code.rstrip("=")
    if stray := re.search(r"[^A-Za-z0-9+/]", digits):
        raise _damaged(f"character {stray.start() + 1} is {stray[0]!r}", span)
    if len(digits) % 4 == 1:
        raise _damaged("a character is missing, or is one too many", span)
    return base64.b64decode(digits + "=" * (-len(digits) % 4))


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _next_number(content: Iterator[int], span: Span) -> int:
    number = 0
    for place, byte in enumerate(content):
        if place == _NUMBER_BYTES:
            raise _damaged("it has a number that is too large", span)
        number |= (byte & 127) << 7 * place
        if byte < 128:
            return number
    raise problem("deck-code", "this deck code is cut short", span, _COPY_AGAIN)


def _damaged(how: str, span: Span) -> Problem:
    return problem("deck-code", f"this deck code is damaged: {how}", span, _COPY_AGAIN)
