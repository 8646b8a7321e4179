"""Deck lists, read as people type them, paste them or save them from a spreadsheet."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import category

from cardwright.compiler.manifest import HeadingEntry, Manifest
from cardwright.engine import deck_codes, wagic_decks
from cardwright.engine.card_index import Printings, is_id, split_set
from cardwright.engine.phrases import first_few
from cardwright.engine.shared_names import Judge, Mention, namesakes
from cardwright.kernel.codes import DECK_LIMIT
from cardwright.language.diagnostics import Problem, Report, Span, nearest, problem, suggestion
from cardwright.language.sources import Source, is_file, read_source
from cardwright.language.titles import folded

_LONGEST_LINE = 500
_GAP = r"""[\s;,|"]"""
_PADDING = ' \t;,|"'
_COUNT = r"(?P<count>-?\d{1,9})(?:\.0+)?"
_COUNT_FIRST = re.compile(
    rf"{_GAP}*[x\u00d7]?{_COUNT}(?:\s*[x\u00d7*])?{_GAP}+(?:\(\d+\)\s*)?(?P<name>.+)", re.I
)
_COUNT_LAST = re.compile(rf"(?P<name>.+?){_GAP}+[x\u00d7*(]?\s*{_COUNT}[x\u00d7)]?{_GAP}*", re.I)
_PASTED = re.compile(r"#\s*(?=\d+\s*[x\u00d7]\s*\(\d+\))", re.I)
_HEADING = re.compile(rf"[#\s\"]*(?P<key>[^\W\d][\w ]*?)\s*[:=;,\t]{_GAP}*(?P<value>.*)")
_FORMAT_LINE = re.compile(r"\s*format\s*:", re.I)
_TRAILING_COMMENT = re.compile(r"\s(#|//).*")
#: What a terminal's colours leave in text that is saved from it.
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_TITLE = re.compile(r"\s*###+\s*(?P<title>[^#\s].*)")
#: How many cards one message names.
_MOST_NAMED = 6
#: A count that no title would end in.
_TIMES = re.compile(rf".*{_GAP}(?:[x\u00d7*]\s*\d+|\d+[x\u00d7]){_GAP}*", re.I)


@dataclass(frozen=True)
class Deck:
    """A deck list that has been read. Get one from `Rules.read_deck`."""

    name: str
    #: The cards' identifiers, top first.
    cards: tuple[str, ...]
    #: The card that each heading picked, such as `("Class", "JainaProudmoore")`.
    headings: tuple[tuple[str, str], ...] = ()
    #: The lines above the first card that were taken for titles, and so were left out.
    titles: tuple[str, ...] = field(default=(), compare=False)
    #: What a `###` line above the first card calls it.
    title: str = field(default="", compare=False)
    #: Where each different card is first listed.
    places: tuple[tuple[str, Span], ...] = field(default=(), compare=False, repr=False)
    #: Whether games take it even if it breaks the deck-building rules.
    exempt: bool = field(default=False, compare=False)
    #: The lines of a Wagic deck that were left out, as Wagic leaves them: it has no such card.
    skipped: tuple[str, ...] = field(default=(), compare=False)

    @property
    def label(self) -> str:
        """A short name, for reports. A file's name may have bytes that no report can hold."""
        name = self.title or Path(self.name).stem
        return "".join(" " if category(it) in ("Cc", "Cs") else it for it in name).strip() or "deck"

    @property
    def _notes(self) -> list[str]:
        """What a command says of the lines that it left out."""
        return [
            *(f"took `{it}` for a title" for it in self.titles),
            *(f"skipped `{it}`, which Wagic does not define" for it in self.skipped),
        ]


def source_of(deck: str | os.PathLike[str] | Sequence[str], pack: Path | None) -> Source:
    """A file comes first, then one of the pack's decks; only then is a string the deck itself."""
    if not isinstance(deck, str | os.PathLike):
        return Source("deck", "\n".join(deck))
    path = Path(deck)
    if pack and not is_file(path) and path.name == os.fspath(deck):
        samples = {it.name: it for it in (pack / "decks").glob("*.txt")}
        path = samples.get(path.name) or samples.get(f"{path.name}.txt") or path
    if isinstance(deck, str) and not is_file(path):
        if deck_codes.looks_like_code(deck.strip()) and len(deck.strip().splitlines()) == 1:
            return Source("deck code", deck)
        if "\n" in deck or "\r" in deck:
            return Source("deck", deck)
    return read_source(path)


@dataclass
class DeckReader:
    manifest: Manifest
    printings: Printings | None = None
    judge: Judge | None = None
    shared: dict[str, list[int]] = field(init=False)
    titles: dict[str, int] = field(init=False)
    numbers: dict[str, int] = field(init=False)
    coded: dict[int, int] = field(init=False)

    def __post_init__(self) -> None:
        declared = [(n, card) for n, card in enumerate(self.manifest.cards) if card.declared]
        self.numbers = {card.name: number for number, card in declared}
        self.coded = {code: number for number, card in declared for code in card.codes}
        self.titles = {}
        self.shared = namesakes(self.manifest)
        # Of two cards with one name, a list means the one that codes can hold.
        for number, card in sorted(declared, key=lambda it: not it[1].codes):
            self.titles.setdefault(folded(card.title), number)
        for number, card in declared:
            self.titles.setdefault(folded(card.name), number)

    def read(self, source: Source) -> Deck:
        report = Report()
        cards: list[int] = []
        picked: dict[str, int | None] = {}
        lines = [_COLOUR.sub("", text) for text in source.lines()]
        forms = {self.form(text) for text in lines if len(text) <= _LONGEST_LINE} - {None}
        top_heading = self.top_heading(lines)
        has_code = any(self.code_in(Span(source.name, text=text)) for text in lines)
        from_wagic = wagic_decks.is_wagic_deck((it[:_LONGEST_LINE] for it in lines), self.printings)
        titles: list[str] = []
        skipped: list[str] = []
        title = ""
        places: dict[int, Span] = {}
        codes: list[Span] = []
        mentions: list[Mention] = []
        started = False
        for number, text in enumerate(lines, 1):
            with report:
                span = Span(source.name, number, 1, len(text), text)
                if code := self.code_in(span):
                    codes.append(code)
                    continue
                if len(text) > _LONGEST_LINE:
                    message = f"this line is longer than {_LONGEST_LINE} characters"
                    raise problem("limit", message, span, "put each card on a line of its own")
                if not folded(text) or self.heading(span, picked) or self.names_a_format(text):
                    continue
                named = _TITLE.fullmatch(text) or wagic_decks.NAME.fullmatch(text)
                if named and not (started or title):
                    title = named["title"].strip()
                entry = self.wagic_entry(span) if from_wagic else self.entry(span)
                if not entry:
                    continue
                if from_wagic and self.is_unknown_to_wagic(entry[1]):
                    skipped.append(entry[1])
                    continue
                rivals = forms if number > top_heading else set()
                at_top = not started and not 0 < top_heading < number
                may_be_title = (forms or has_code) and at_top and not self.is_known(entry[1])
                if may_be_title and self.is_title(text, entry[1], rivals):
                    titles.append(text.strip(_PADDING))
                    continue
                started = True
                if len(cards) + entry[0] > DECK_LIMIT:
                    message = f"a deck has {DECK_LIMIT:,} cards at most"
                    raise problem("limit", message, span, "check the count")
                card = self.card(*entry[1:])
                cards += [card] * entry[0]
                if entry[0] and (rivals_for_name := self.shared.get(folded(entry[1]))):
                    copies = slice(len(cards) - entry[0], len(cards))
                    mentions.append(Mention(rivals_for_name, entry[2], copies))
                elif entry[0]:
                    places.setdefault(card, entry[2])
        report.raise_if_any()
        # A game with no codes of its own can still read the lines that come with one.
        if codes and (self.manifest.deck_format or not cards):
            with report:
                coded = self.decoded(codes, picked, report)
                if cards:
                    self.compare(cards, coded, codes[0])
                cards, places = cards or coded, dict.fromkeys(coded, codes[0]) | places
            report.raise_if_any()
        with report:
            if not cards:
                hint = "write a card on each line, as in `2 Name`"
                raise problem("empty", "this deck has no cards", Span(source.name), hint)
            for heading in self.manifest.headings:
                if heading.name not in picked:
                    picked[heading.name] = self.implied(heading, cards, Span(source.name))
        report.raise_if_any()
        for mention in mentions if self.judge else ():
            with report:
                card = self.meaning(mention, picked)
                cards[mention.copies] = [card] * len(cards[mention.copies])
                places.setdefault(card, mention.span)
        report.raise_if_any()
        names = self.manifest.cards
        headings = tuple(
            (key, names[card].name) for key, card in picked.items() if card is not None
        )
        listed = tuple(names[card].name for card in cards)
        spans = tuple((names[card].name, span) for card, span in places.items())
        return Deck(
            source.name, listed, headings, tuple(titles), title, spans, False, tuple(skipped)
        )

    def meaning(self, mention: Mention, picked: dict[str, int | None]) -> int:
        assert self.judge
        zones = {heading.name: heading.zone for heading in self.manifest.headings}
        headings = [(card, zones[key]) for key, card in picked.items() if card is not None]
        return mention.meaning(self.manifest, headings, self.judge)

    def names_a_format(self, text: str) -> bool:
        """Clipboard text has such a line as a comment, and lists typed from it may keep it."""
        is_line = self.manifest.deck_format and _FORMAT_LINE.match(text)
        return bool(is_line) and folded(text) not in self.titles

    def code_in(self, line: Span) -> Span | None:
        text = re.split(r"\s(?:#|//)", line.text.strip(), maxsplit=1)[0].strip(_PADDING)
        if text.startswith("//") or not deck_codes.looks_like_code(text):
            return None
        if len(text) <= _LONGEST_LINE and self.form(text):
            return None
        return Span(line.file, line.line, line.text.find(text) + 1, len(text), line.text)

    def decoded(
        self, codes: list[Span], picked: dict[str, int | None], report: Report
    ) -> list[int]:
        """The cards of a deck's code. Those for its headings go into `picked`."""
        manifest, span = self.manifest, codes[0]
        if not manifest.deck_format:
            hint = "give the list of cards, or add `deck format` and `deck codes` to the rules"
            raise problem("deck-code", f"`{manifest.name}` has no deck codes", span, hint)
        contents = deck_codes.decode(span.text[span.column - 1 :][: span.length], span)
        if len(codes) > 1:
            message = "this deck has another code above"
            raise problem("duplicate", message, codes[1], "keep one deck in each file")
        if unknown := [it for it in (*contents.picked, *contents.cards) if it not in self.coded]:
            hint = "the code is damaged, or has cards that the rules' `deck codes` lack"
            if contents.format != manifest.deck_format.number:
                own = f"{manifest.deck_format.name} is {manifest.deck_format.number}"
                hint = f"the code is for format {contents.format}, whose cards may differ; {own}"
            numbers = list(map(str, unknown))
            message = f"`{manifest.name}` has no card numbered {first_few(numbers, _MOST_NAMED)}"
            raise problem("unknown-name", message, span, hint)
        headings = list(manifest.headings)
        for card in (self.coded[it] for it in contents.picked):
            entry = manifest.cards[card]
            heading = next((it for it in headings if it.tag in entry.tags), None)
            if not heading:
                message = f"this code leads with `{entry.title}`, which no heading can pick"
                raise problem("deck-code", message, span, "copy the whole code again")
            headings.remove(heading)
            written = picked.setdefault(heading.name, card)
            if written is not None and written != card:
                other = manifest.cards[written].title
                with report:
                    how = f"`{heading.name}` is {other} in the list, and {entry.title} in the code"
                    raise _disagreement(how, span)
        return self.in_order(self.coded[it] for it in contents.cards.elements())

    def in_order(self, cards: Iterable[int]) -> list[int]:
        """A code keeps no order, so its cards get that of the clipboard's lines."""
        entries = self.manifest.cards
        return sorted(cards, key=lambda it: (entries[it].rank, entries[it].title.casefold(), it))

    def compare(self, cards: list[int], coded: list[int], span: Span) -> None:
        ours, theirs = Counter(cards), Counter(coded)
        if differences := [
            f"{self.manifest.cards[it].title} ({ours[it]} listed, {theirs[it]} in the code)"
            for it in ours | theirs
            if ours[it] != theirs[it]
        ]:
            raise _disagreement(first_few(differences, _MOST_NAMED), span)

    def form(self, text: str) -> str | None:
        """How a line that lists a known card is written."""
        text = _TRAILING_COMMENT.sub("", _PASTED.sub("", text.strip()))
        if text.startswith(("#", "//")):
            return None
        for form, pattern in (("count first", _COUNT_FIRST), ("count last", _COUNT_LAST)):
            if (match := pattern.fullmatch(text)) and folded(match["name"]) in self.titles:
                return form
        return "bare" if folded(text) and folded(text) in self.titles else None

    def top_heading(self, lines: list[str]) -> int:
        """The line of a heading that comes before every card, or 0. No card is expected above."""
        keys = {folded(heading.name) for heading in self.manifest.headings}
        for number, text in enumerate(lines, 1):
            match = _HEADING.fullmatch(text[:_LONGEST_LINE].strip())
            if match and folded(match["key"]) in keys:
                return number
            if self.form(text[:_LONGEST_LINE]):
                break
        return 0

    def is_title(self, text: str, name: str, forms: set[str | None]) -> bool:
        """Only a line that is written unlike any card of its list, and is near no card's name."""
        text = _TRAILING_COMMENT.sub("", text.strip())
        if _COUNT_FIRST.match(text) or _PASTED.match(text) or _TIMES.fullmatch(text):
            return False
        if ("count last" if _COUNT_LAST.fullmatch(text) else "bare") in forms:
            return False
        return not nearest(folded(name), self.titles, cutoff=0.8)

    def entry(self, line: Span) -> tuple[int, str, Span] | None:
        """A count, a name and the name's place; or None for a line that lists no card."""
        text = line.text
        start = len(text) - len(text.lstrip())
        if pasted := _PASTED.match(text, start):
            start = pasted.end()
        elif text.startswith(("#", "//"), start):
            return None
        rest = text[start:]
        # A card's own name may hold what would otherwise start a comment.
        whole = _COUNT_FIRST.fullmatch(rest)
        if folded(whole["name"] if whole else rest) not in self.titles:
            rest = _TRAILING_COMMENT.sub("", rest)
        forms = (_COUNT_FIRST.fullmatch(rest), _COUNT_LAST.fullmatch(rest))
        matches = [match for match in forms if match and folded(match["name"])]
        known = [match for match in matches if folded(match["name"]) in self.titles]
        if not known and folded(rest) in self.titles:
            return 1, rest, line
        if not matches:
            return 1, rest, Span(line.file, line.line, start + 1, len(rest), text)
        match = (known or matches)[0]
        if int(match["count"]) < 0:
            raise problem("wrong-type", "a count cannot be negative", line, "check the count")
        column = start + match.start("name") + 1
        place = Span(line.file, line.line, column, len(match["name"]), text)
        return int(match["count"]), match["name"], place

    def wagic_entry(self, line: Span) -> tuple[int, str, Span] | None:
        """Lines of our own forms may be mixed with Wagic's."""
        theirs = wagic_decks.entry_on(line)
        if theirs and (is_id(theirs[1]) or self.is_known(theirs[1])):
            return theirs
        ours = self.entry(line)
        return ours if not theirs or (ours and self.is_known(ours[1])) else theirs

    def is_known(self, name: str) -> bool:
        if folded(name) in self.titles or folded(split_set(name)[0]) in self.titles:
            return True
        return bool(self.printings and self.printings.find(name))

    def is_unknown_to_wagic(self, name: str) -> bool:
        """Without an import, nothing tells a card that is missing here from one that it lacks."""
        return self.printings is not None and not self.is_known(name)

    def card(self, name: str, span: Span) -> int:
        name = name.strip(_PADDING)
        number = self.numbers.get(name, self.titles.get(folded(name)))
        if number is None and self.printings and (found := self.printings.find(name)):
            name, number = found[0].name, self.numbers.get(found[0].archetype or "")
            # One that the import could not translate may have been written by hand since.
            if not found[0].archetype and folded(name) not in self.titles:
                raise wagic_decks.not_imported(name, found[0].stopped_by, span)
        if number is None:
            name = split_set(name)[0]
            number = self.titles.get(folded(name))
        if number is None and is_id(name):
            raise problem("unknown-name", f"unknown card `{name}`", span, wagic_decks.IMPORT_HINT)
        if number is None:
            titles = [card.title for card in self.manifest.cards if card.declared]
            otherwise = f"`{self.manifest.name}` has none like it; a title or note starts with `#`"
            hint = suggestion(name, titles, otherwise)
            raise problem("unknown-name", f"unknown card `{name}`", span, hint)
        return number

    def candidates(self, heading: HeadingEntry) -> dict[str, int]:
        """Each card with the heading's tag, by its name and by any tag that it alone has."""
        cards = {n: it for n, it in enumerate(self.manifest.cards) if heading.tag in it.tags}
        tags = [tag for card in cards.values() for tag in set(card.tags)]
        by_tag = {t: n for n, it in cards.items() for t in it.tags if tags.count(t) == 1}
        by_tag.pop(heading.tag, None)
        return by_tag | {card.title: number for number, card in cards.items()}

    def heading(self, line: Span, picked: dict[str, int | None]) -> bool:
        match = _HEADING.fullmatch(_TRAILING_COMMENT.sub("", line.text.strip()))
        for heading in self.manifest.headings:
            if match and folded(match["key"]) == folded(heading.name):
                candidates = self.candidates(heading)
                choice = {folded(it): n for it, n in candidates.items()}.get(folded(match["value"]))
                column = line.text.find(match["value"]) + 1
                span = Span(line.file, line.line, column, len(match["value"]), line.text)
                if picked.setdefault(heading.name, choice) != choice and choice is not None:
                    message = f"this deck has another `{heading.name}` above"
                    raise problem("duplicate", message, span, "keep one deck in each file")
                if choice is None:
                    message = f"unknown {heading.name.lower()} `{match['value']}`"
                    hint = suggestion(match["value"], candidates)
                    raise problem("unknown-name", message, span, hint)
                return True
        return False

    def implied(self, heading: HeadingEntry, cards: Iterable[int], span: Span) -> int:
        """A missing heading is no fault if the cards' tags leave only one choice."""
        candidates = self.candidates(heading)
        tags = {tag for card in cards for tag in self.manifest.cards[card].tags}
        everyone = set(candidates.values())
        fitting = {candidates[tag] for tag in tags & candidates.keys()} or everyone
        if len(fitting) != 1:
            example = next(iter(candidates), "...")
            hint = f"add a line such as `{heading.name}: {example}`"
            raise problem("missing-heading", f"this deck has no `{heading.name}`", span, hint)
        return fitting.pop()

    def placed(self, deck: Deck) -> list[tuple[int, int]]:
        """The kind and the zone of each card, as the module takes them."""
        zones = {heading.name: heading.zone for heading in self.manifest.headings}
        assert self.manifest.deck_zone is not None
        report, span = Report(), Span(deck.name)
        placed = []
        for heading, name in (*deck.headings, *(("", card) for card in deck.cards)):
            with report:
                placed.append((self.card(name, span), zones.get(heading, self.manifest.deck_zone)))
        if len(placed) > DECK_LIMIT:
            with report:
                raise problem(
                    "limit", f"a deck has {DECK_LIMIT:,} cards at most", span, "take some out"
                )
        report.raise_if_any()
        return placed


def _disagreement(how: str, span: Span) -> Problem:
    hint = "delete the code to use the list, or the list to use the code"
    return problem("deck-code", f"this list and its code disagree: {how}", span, hint)
