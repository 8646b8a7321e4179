"""Leaves out of a game's text the cards that are not wanted, before any of it is parsed.

It goes by words alone, and so keeps too much rather than too little. What is left out becomes
blank lines, so that errors and logs still name the right ones.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from cardwright.language.packs import Bundle
from cardwright.language.sheets.outline import rows_in
from cardwright.language.sources import Source
from cardwright.language.titles import folded

_STRING = r'["\u201c\u201d\u201e](?P<string>[^"\u201c\u201d\n]*)["\u201c\u201d]'
#: A line at the margin, and all up to the next one.
_BLOCK = re.compile(r".*(?:\n(?![^\s#]).*)*\n?")
_OPTIONAL = re.compile(
    r"(?:override\s+)?(?:(?P<sort>archetype|template\s+archetype|effect|ability)\s+(?P<name>\w+)"
    r'|wording\s+(?:archetype|template|effect|ability)\s+(?P<worded>\w+)\s+(?:"|silent\b))'
)
_TITLE = re.compile(rf"^\s+name\s+{_STRING}", re.M)
#: Prose names no card.
_MENTION = re.compile(rf"#.*|^\s+(?:name|named|text|flavour|art)\b.*|{_STRING}|(?P<word>\w+)", re.M)
_HEADING = re.compile(r"^\s+heading\s+\w+\s+picks\s+(\w+)", re.M)
#: What gives an archetype tags: its template, with the arguments, and its own lines.
_PRINTED = re.compile(r"(?:\A[^#\n]*?\bfrom|^\s+tags)\b([^#\n]*)", re.M)
_CODES = re.compile(r"deck\s+codes\b")
_CODE_ENTRY = re.compile(rf"#.*|(?:{_STRING}|(?P<word>\w+))(?P<numbers>\s+\d+(?:\s+or\s+\d+)*),?")
_SELECTS_NO_CARD = re.compile(r"(?:override\s+)?(?:guess|wording)\b")


@dataclass(slots=True, eq=False)
class _Block:
    text: str


class Outline:
    """The declarations of a game, with the names of those that it can do without."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._files = [_blocks(source) for source in bundle.sources]
        self._needed = [_Block(source.text) for source in bundle.strategies]
        self._codes: list[_Block] = []
        self._optional: dict[str, list[_Block]] = defaultdict(list)
        #: The printed name of each archetype, or else its identifier.
        self.titles: dict[str, str] = {}
        for block in (block for file in self._files for block in file):
            if match := _OPTIONAL.match(block.text):
                self._optional[match["name"] or match["worded"]].append(block)
                if match["sort"] == "archetype":
                    title = _TITLE.search(block.text)
                    self.titles[match["name"]] = title["string"] if title else match["name"]
            else:
                (self._codes if _CODES.match(block.text) else self._needed).append(block)
        self._rows: set[str] = set()
        if bundle.sheets:
            marks = [tag for block in self._needed for tag in _HEADING.findall(block.text)]
            for name, _, printed, text in rows_in(bundle, [*self._optional, *marks]):
                self._rows.add(name)
                self._optional[name].append(_Block(text))
                self.titles.setdefault(name, printed)

    def cards_called(self, text: str) -> list[str]:
        return self._by_title.get(folded(text), [])

    def cards_numbered(self, code: int) -> list[str]:
        return self.cards_called(self._by_code.get(code, ""))

    def narrowed(self, names: Iterable[str]) -> Bundle:
        """The game with these cards, and all that they or its other rules mention."""
        kept = self._reached(names)
        if kept is None:
            return self._bundle
        left_out = {
            block for name, blocks in self._optional.items() if name not in kept for block in blocks
        }

        def text_of(block: _Block) -> str:
            if block in left_out:
                return "\n" * block.text.count("\n")
            return self._codes_of(block, kept) if block in self._codes else block.text

        sources = (
            Source(source.name, "".join(map(text_of, blocks)))
            for source, blocks in zip(self._bundle.sources, self._files, strict=True)
        )
        rows = tuple(sorted(self._rows - kept))
        return replace(self._bundle, sources=tuple(sources), rows_left_out=rows)

    @cached_property
    def _by_title(self) -> dict[str, list[str]]:
        cards = defaultdict(list)
        for name, title in self.titles.items():
            for key in {folded(name), folded(title)} - {""}:
                cards[key].append(name)
        return cards

    @cached_property
    def _by_code(self) -> dict[int, str]:
        return {
            int(number): entry["word"] or entry["string"]
            for block in self._codes
            for entry in _CODE_ENTRY.finditer(block.text)
            for number in re.findall(r"\d{1,12}", entry["numbers"] or "")
        }

    def _reached(self, names: Iterable[str]) -> set[str] | None:
        """None if a rule picks from the whole catalogue."""
        # A word is a card's name in another letter case only if it means nothing else.
        declared = {word for block in self._needed for word in _declared_by(block)}
        kept: set[str] = set()
        pending = [*self._needed]

        def keep(names: Iterable[str]) -> None:
            for name in names:
                if name in self._optional and name not in kept:
                    kept.add(name)
                    pending.extend(self._optional[name])

        keep(self._picked_by_headings())
        for name in names:
            keep([name, *self.cards_called(name)])
        while pending:
            text = pending.pop().text
            selects = not _SELECTS_NO_CARD.match(text)
            for string, word in set(_MENTION.findall(text)):
                if word == "catalogue" and selects:
                    return None
                keep([word])
                if selects and word not in declared and word not in self._optional:
                    keep(self.cards_called(word or string))
        return kept

    def _picked_by_headings(self) -> set[str]:
        """A list need not name these, so all with a heading's tag are kept."""
        marks = {tag for block in self._needed for tag in _HEADING.findall(block.text)}
        if not marks:
            return set()
        printed = {
            name: {
                word
                for block in blocks
                for line in _PRINTED.findall(block.text)
                for word in re.findall(r"\w+", line)
            }
            for name, blocks in self._optional.items()
        }
        while more := {name for name in printed.keys() - marks if printed[name] & marks}:
            marks |= more
        return marks

    def _codes_of(self, block: _Block, kept: set[str]) -> str:
        def if_kept(entry: re.Match[str]) -> str:
            cards = self.cards_called(entry["word"] or entry["string"] or "")
            return re.sub(r"[^\n]", " ", entry[0]) if cards and kept.isdisjoint(cards) else entry[0]

        head, _, body = block.text.partition("\n")
        lines = _CODE_ENTRY.sub(if_kept, body).split("\n")
        # Entries may have gone from the start of a line, or after its last comma.
        entries = ["  " + line.strip().rstrip(",") if line.strip() else "" for line in lines]
        has_any = any(line and not line.startswith("  #") for line in entries)
        return "\n".join([head if has_any else "", *entries])


def _blocks(source: Source) -> list[_Block]:
    return [_Block(text) for text in _BLOCK.findall("\n".join(source.lines())) if text]


def _declared_by(block: _Block) -> Iterator[str]:
    head = block.text if block.text.startswith("tags") else block.text.partition("\n")[0]
    for match in _MENTION.finditer(head.partition("=")[0]):
        if match["word"]:
            yield match["word"]
