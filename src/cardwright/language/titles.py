"""Names as people read and type them."""

import re
import unicodedata

_MINOR_WORD = re.compile(r"(?<= )(A|An|And|At|For|From|In|Of|On|The|To|With)(?= )")


def spaced(name: str) -> str:
    """`DireWolfAlpha` as `Dire Wolf Alpha`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_+", " ", name).strip()


def titled(name: str) -> str:
    """The printed name of a card that gives none: `MarkOfTheWild` as `Mark of the Wild`."""
    return _MINOR_WORD.sub(lambda it: it[0].lower(), spaced(name))


def folded(title: str) -> str:
    """A card's name without what people type differently: case, accents, spaces, punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", title).casefold()))
