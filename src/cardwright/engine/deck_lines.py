"""One line of a deck list, as people type it, paste it or save it from a spreadsheet."""

import re

from cardwright.engine import deck_codes, wagic_decks
from cardwright.engine.card_index import is_id
from cardwright.engine.card_names import PADDING, CardNames
from cardwright.language.diagnostics import Span, nearest, problem
from cardwright.language.titles import folded

LONGEST_LINE = 500
_GAP = r"""[\s;,|"]"""
_COUNT = r"(?P<count>-?\d{1,9})(?:\.0+)?"
_COUNT_FIRST = re.compile(
    rf"{_GAP}*[x\u00d7]?{_COUNT}(?:\s*[x\u00d7*])?{_GAP}+(?:\(\d+\)\s*)?(?P<name>.+)", re.I
)
_COUNT_LAST = re.compile(rf"(?P<name>.+?){_GAP}+[x\u00d7*(]?\s*{_COUNT}[x\u00d7)]?{_GAP}*", re.I)
_PASTED = re.compile(r"#\s*(?=\d+\s*[x\u00d7]\s*\(\d+\))", re.I)
_HEADING = re.compile(rf"[#\s\"]*(?P<key>[^\W\d][\w ]*?)\s*[:=;,\t]{_GAP}*(?P<value>.*)")
_FORMAT_LINE = re.compile(r"\s*format\s*:", re.I)
_TRAILING_COMMENT = re.compile(r"\s(#|//).*")
#: A count that no title would end in.
_TIMES = re.compile(rf".*{_GAP}(?:[x\u00d7*]\s*\d+|\d+[x\u00d7]){_GAP}*", re.I)

#: A count, a name and the name's place.
Entry = tuple[int, str, Span]


def names_a_format(names: CardNames, text: str) -> bool:
    """Clipboard text has such a line as a comment, and lists typed from it may keep it."""
    is_line = names.manifest.deck_format and _FORMAT_LINE.match(text)
    return bool(is_line) and folded(text) not in names.titles


def code_in(names: CardNames, line: Span) -> Span | None:
    text = re.split(r"\s(?:#|//)", line.text.strip(), maxsplit=1)[0].strip(PADDING)
    if text.startswith("//") or not deck_codes.looks_like_code(text):
        return None
    if len(text) <= LONGEST_LINE and form(names, text):
        return None
    return Span(line.file, line.line, line.text.find(text) + 1, len(text), line.text)


def form(names: CardNames, text: str) -> str | None:
    """How a line that lists a known card is written."""
    text = _TRAILING_COMMENT.sub("", _PASTED.sub("", text.strip()))
    if text.startswith(("#", "//")):
        return None
    for form, pattern in (("count first", _COUNT_FIRST), ("count last", _COUNT_LAST)):
        if (match := pattern.fullmatch(text)) and folded(match["name"]) in names.titles:
            return form
    return "bare" if folded(text) and folded(text) in names.titles else None


def top_heading(names: CardNames, lines: list[str]) -> int:
    """The line of a heading that comes before every card, or 0. No card is expected above."""
    keys = {folded(heading.name) for heading in names.manifest.headings}
    for number, text in enumerate(lines, 1):
        match = _HEADING.fullmatch(text[:LONGEST_LINE].strip())
        if match and folded(match["key"]) in keys:
            return number
        if form(names, text[:LONGEST_LINE]):
            break
    return 0


def is_title(names: CardNames, text: str, name: str, forms: set[str | None]) -> bool:
    """Only a line that is written unlike any card of its list, and is near no card's name."""
    text = _TRAILING_COMMENT.sub("", text.strip())
    if _COUNT_FIRST.match(text) or _PASTED.match(text) or _TIMES.fullmatch(text):
        return False
    if ("count last" if _COUNT_LAST.fullmatch(text) else "bare") in forms:
        return False
    return not nearest(folded(name), names.titles, cutoff=0.8)


def entry(names: CardNames, line: Span) -> Entry | None:
    """None for a line that lists no card."""
    text = line.text
    start = len(text) - len(text.lstrip())
    if pasted := _PASTED.match(text, start):
        start = pasted.end()
    elif text.startswith(("#", "//"), start):
        return None
    rest = text[start:]
    # A card's own name may hold what would otherwise start a comment.
    whole = _COUNT_FIRST.fullmatch(rest)
    if folded(whole["name"] if whole else rest) not in names.titles:
        rest = _TRAILING_COMMENT.sub("", rest)
    forms = (_COUNT_FIRST.fullmatch(rest), _COUNT_LAST.fullmatch(rest))
    matches = [match for match in forms if match and folded(match["name"])]
    known = [match for match in matches if folded(match["name"]) in names.titles]
    if not known and folded(rest) in names.titles:
        return 1, rest, line
    if not matches:
        return 1, rest, Span(line.file, line.line, start + 1, len(rest), text)
    match = (known or matches)[0]
    if int(match["count"]) < 0:
        raise problem("wrong-type", "a count cannot be negative", line, "check the count")
    column = start + match.start("name") + 1
    place = Span(line.file, line.line, column, len(match["name"]), text)
    return int(match["count"]), match["name"], place


def wagic_entry(names: CardNames, line: Span) -> Entry | None:
    """Lines of our own forms may be mixed with Wagic's."""
    theirs = wagic_decks.entry_on(line)
    if theirs and (is_id(theirs[1]) or names.is_known(theirs[1])):
        return theirs
    ours = entry(names, line)
    return ours if not theirs or (ours and names.is_known(ours[1])) else theirs


def heading_on(text: str) -> tuple[str, str] | None:
    """What would be its key and its value."""
    match = _HEADING.fullmatch(_TRAILING_COMMENT.sub("", text.strip()))
    return (match["key"], match["value"]) if match else None
