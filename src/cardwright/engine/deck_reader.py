"""Reads a whole deck list, with any code that comes with it."""

import re
from collections import Counter

from cardwright.engine import deck_codes, deck_lines, wagic_decks
from cardwright.engine.card_names import PADDING, CardNames
from cardwright.engine.deck_lines import LONGEST_LINE
from cardwright.engine.decks import Deck
from cardwright.engine.phrases import first_few
from cardwright.engine.shared_names import Judge, Mention
from cardwright.kernel.codes import DECK_LIMIT
from cardwright.language.diagnostics import Problem, Report, Span, problem, suggestion
from cardwright.language.sources import Source
from cardwright.language.titles import folded

#: What a terminal's colours leave in text that is saved from it.
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_TITLE = re.compile(r"\s*###+\s*(?P<title>[^#\s].*)")
#: How many cards one message names.
_MOST_NAMED = 6


def read_deck(source: Source, names: CardNames, judge: Judge) -> Deck:
    reader = _Reader(source, names, judge)
    for stage in (reader.read_lines, reader.read_code, reader.imply_headings, reader.settle_names):
        with reader.report:
            stage()
        reader.report.raise_if_any()
    return reader.deck()


class _Reader:
    def __init__(self, source: Source, names: CardNames, judge: Judge) -> None:
        self.file, self.names, self.judge, self.manifest = source.name, names, judge, names.manifest
        self.report = Report()
        texts = [_COLOUR.sub("", text) for text in source.lines()]
        self.lines = [Span(source.name, n, 1, len(it), it) for n, it in enumerate(texts, 1)]
        self.codes = [code for it in self.lines if (code := deck_lines.code_in(names, it))]
        self.forms = {deck_lines.form(names, it) for it in texts if len(it) <= LONGEST_LINE} - {
            None
        }
        self.top_heading = deck_lines.top_heading(names, texts)
        self.from_wagic = wagic_decks.is_wagic_deck(
            (it[:LONGEST_LINE] for it in texts), names.printings
        )
        self.cards: list[int] = []
        self.picked: dict[str, int | None] = {}
        self.places: dict[int, Span] = {}
        self.mentions: list[Mention] = []
        self.title, self.started = "", False
        self.titles: list[str] = []
        self.skipped: list[str] = []

    def read_lines(self) -> None:
        with_codes = {it.line for it in self.codes}
        for line in self.lines:
            with self.report:
                if line.line not in with_codes:
                    self.read_line(line)

    def read_line(self, line: Span) -> None:
        names, text = self.names, line.text
        if len(text) > LONGEST_LINE:
            message = f"this line is longer than {LONGEST_LINE} characters"
            raise problem("limit", message, line, "put each card on a line of its own")
        if not folded(text) or self.read_heading(line) or deck_lines.names_a_format(names, text):
            return
        named = _TITLE.fullmatch(text) or wagic_decks.NAME.fullmatch(text)
        if named and not (self.started or self.title):
            self.title = named["title"].strip()
        entry = (deck_lines.wagic_entry if self.from_wagic else deck_lines.entry)(names, line)
        if not entry:
            return
        count, name, place = entry
        # Without an import, nothing tells a card that is missing here from one that Wagic lacks.
        if self.from_wagic and names.printings and not names.is_known(name):
            self.skipped.append(name)
        elif self.is_title(line, name):
            self.titles.append(text.strip(PADDING))
        else:
            self.started = True
            if len(self.cards) + count > DECK_LIMIT:
                message = f"a deck has {DECK_LIMIT:,} cards at most"
                raise problem("limit", message, line, "check the count")
            self.add(count, name, place)

    def read_heading(self, line: Span) -> bool:
        key, value = deck_lines.heading_on(line.text) or ("", "")
        heading = next(
            (it for it in self.manifest.headings if folded(it.name) == folded(key)), None
        )
        if not heading:
            return False
        candidates = self.names.candidates(heading)
        choice = {folded(it): n for it, n in candidates.items()}.get(folded(value))
        span = Span(line.file, line.line, line.text.find(value) + 1, len(value), line.text)
        if self.picked.setdefault(heading.name, choice) != choice and choice is not None:
            message = f"this deck has another `{heading.name}` above"
            raise problem("duplicate", message, span, "keep one deck in each file")
        if choice is None:
            message = f"unknown {heading.name.lower()} `{value}`"
            raise problem("unknown-name", message, span, suggestion(value, candidates))
        return True

    def is_title(self, line: Span, name: str) -> bool:
        at_top = not self.started and not 0 < self.top_heading < line.line
        if not at_top or not (self.forms or self.codes) or self.names.is_known(name):
            return False
        rivals = self.forms if line.line > self.top_heading else set()
        return deck_lines.is_title(self.names, line.text, name, rivals)

    def add(self, count: int, name: str, place: Span) -> None:
        card, first = self.names.card(name, place), len(self.cards)
        self.cards += [card] * count
        if count and (namesakes := self.names.shared.get(folded(name))):
            self.mentions.append(Mention(namesakes, place, slice(first, first + count)))
        elif count:
            self.places.setdefault(card, place)

    def read_code(self) -> None:
        # A game with no codes of its own can still read the lines that come with one.
        if self.codes and (self.manifest.deck_format or not self.cards):
            coded = self.decoded()
            if self.cards:
                self.compare(coded)
            self.cards = self.cards or coded
            self.places = dict.fromkeys(coded, self.codes[0]) | self.places

    def decoded(self) -> list[int]:
        """The cards of a deck's code. Those for its headings go into `picked`."""
        manifest, codes, span = self.manifest, self.codes, self.codes[0]
        if not manifest.deck_format:
            hint = "give the list of cards, or add `deck format` and `deck codes` to the rules"
            raise problem("deck-code", f"`{manifest.name}` has no deck codes", span, hint)
        contents = deck_codes.decode(span.text[span.column - 1 :][: span.length], span)
        if len(codes) > 1:
            message = "this deck has another code above"
            raise problem("duplicate", message, codes[1], "keep one deck in each file")
        if unknown := [
            it for it in (*contents.picked, *contents.cards) if it not in self.names.coded
        ]:
            hint = "the code is damaged, or has cards that the rules' `deck codes` lack"
            if contents.format != manifest.deck_format.number:
                own = f"{manifest.deck_format.name} is {manifest.deck_format.number}"
                hint = f"the code is for format {contents.format}, whose cards may differ; {own}"
            numbers = list(map(str, unknown))
            message = f"`{manifest.name}` has no card numbered {first_few(numbers, _MOST_NAMED)}"
            raise problem("unknown-name", message, span, hint)
        headings = list(manifest.headings)
        for card in (self.names.coded[it] for it in contents.picked):
            entry = manifest.cards[card]
            heading = next((it for it in headings if it.tag in entry.tags), None)
            if not heading:
                message = f"this code leads with `{entry.title}`, which no heading can pick"
                raise problem("deck-code", message, span, "copy the whole code again")
            headings.remove(heading)
            written = self.picked.setdefault(heading.name, card)
            if written is not None and written != card:
                other = manifest.cards[written].title
                with self.report:
                    how = f"`{heading.name}` is {other} in the list, and {entry.title} in the code"
                    raise _disagreement(how, span)
        return self.names.in_order(self.names.coded[it] for it in contents.cards.elements())

    def compare(self, coded: list[int]) -> None:
        ours, theirs = Counter(self.cards), Counter(coded)
        if differences := [
            f"{self.manifest.cards[it].title} ({ours[it]} listed, {theirs[it]} in the code)"
            for it in ours | theirs
            if ours[it] != theirs[it]
        ]:
            raise _disagreement(first_few(differences, _MOST_NAMED), self.codes[0])

    def imply_headings(self) -> None:
        if not self.cards:
            hint = "write a card on each line, as in `2 Name`"
            raise problem("empty", "this deck has no cards", Span(self.file), hint)
        for heading in self.manifest.headings:
            if heading.name not in self.picked:
                self.picked[heading.name] = self.names.implied(heading, self.cards, Span(self.file))

    def settle_names(self) -> None:
        """Which of several cards a name means may depend on the headings, so it waits for them."""
        zones = {heading.name: heading.zone for heading in self.manifest.headings}
        headings = [(card, zones[key]) for key, card in self.picked.items() if card is not None]
        for mention in self.mentions:
            with self.report:
                card = mention.meaning(self.manifest, headings, self.judge)
                self.cards[mention.copies] = [card] * len(self.cards[mention.copies])
                self.places.setdefault(card, mention.span)

    def deck(self) -> Deck:
        entries = self.manifest.cards
        return Deck(
            self.file,
            tuple(entries[it].name for it in self.cards),
            tuple((key, entries[it].name) for key, it in self.picked.items() if it is not None),
            titles=tuple(self.titles),
            title=self.title,
            _places=tuple((entries[it].name, span) for it, span in self.places.items()),
            skipped=tuple(self.skipped),
        )


def _disagreement(how: str, span: Span) -> Problem:
    hint = "delete the code to use the list, or the list to use the code"
    return problem("deck-code", f"this list and its code disagree: {how}", span, hint)
