"""The lines of Wagic's deck files, which name a card by its id or its set, and count it after."""

import re
from collections.abc import Iterable

from cardwright.engine.card_index import Printings, is_id, split_set
from cardwright.language.diagnostics import Problem, Span, problem

NAME = re.compile(r"\s*#NAME:\s*(?P<title>\S.*)", re.I)
_ABOUT_THE_DECK = re.compile(r"\s*(?:#(?:NAME|DESC|HINT|UNLOCK)|toggledifficulty):", re.I)
_ENTRY = re.compile(
    r"\s*(?:toggledifficulty:\s*(?P<easy>[^|]*[^|\s])\s*\|.*"
    r"|(?P<card>[^#]*?[^#\s(])(?:\s*\*\s*(?P<count>\d{1,9}).*|\s*(?:#.*)?))",
    re.I,
)
IMPORT_HINT = (
    "ids need Wagic's cards: run `cardwright import wagic`, and name its folder as the game"
)


def entry_on(line: Span) -> tuple[int, str, Span] | None:
    """A count, a card as it is written, and its place. Of two difficulties, the easier counts."""
    match = _ENTRY.fullmatch(line.text)
    if not match or line.text.lstrip().startswith("//"):
        return None
    part = "easy" if match["easy"] else "card"
    place = Span(line.file, line.line, match.start(part) + 1, len(match[part]), line.text)
    return int(match["count"] or 1), match[part], place


def is_wagic_deck(lines: Iterable[str], printings: Printings | None) -> bool:
    """Whether any line is one that only Wagic would write."""
    for text in lines:
        if _ABOUT_THE_DECK.match(text):
            return True
        if entry := entry_on(Span("", text=text)):
            code = split_set(entry[1])[1]
            if code and not code.strip("X").isdigit():
                return True
            if printings and (is_id(entry[1]) or "*" in text.partition("#")[0]):
                return True
    return False


def not_imported(name: str, stopped_by: str, span: Span) -> Problem:
    hint = f"the import stopped at {stopped_by}; write the card by hand, or take it out"
    return problem("unknown-name", f"`{name}` could not be imported", span, hint)
