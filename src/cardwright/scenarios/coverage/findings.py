"""Joins the notes of all the games that were tested, file by file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from cardwright.language.cells import Cell
from cardwright.language.diagnostics import Diagnostic, Report, Span, suggestion
from cardwright.language.packs import Bundle
from cardwright.language.titles import titled
from cardwright.scenarios.coverage.chart import ChartedCard
from cardwright.scenarios.coverage.measuring import MeasuredWorkshop
from cardwright.scenarios.game_files import game_files, real

SORTS = ("lines", "conditions", "cards")
_ARCHETYPE = re.compile(r"(?:override\s+)?archetype\s+(\w+)")
#: A tab, a row and a column, which are empty outside a sheet, and a line.
Place = tuple[str, int, int, int]


@dataclass
class Item:
    span: Span
    #: A card's title, or else the line's text.
    text: str
    reached: bool = False


@dataclass
class FileFindings:
    name: str
    #: Of a rules file.
    source: list[str]
    items: dict[str, dict[Place, Item]] = field(default_factory=lambda: {it: {} for it in SORTS})

    def add(self, sort: str, span: Span, text: str, reached: bool) -> None:
        """A template's line comes once for each card, and a file once for each game that has it."""
        item = self.items[sort].setdefault(place_of(span), Item(span, text))
        item.reached |= reached

    def in_order(self, sort: str) -> list[Item]:
        return [item for _, item in sorted(self.items[sort].items())]

    def missed(self, sort: str) -> list[Item]:
        return [it for it in self.in_order(sort) if not it.reached]

    def heading(self, span: Span) -> str:
        """The card whose row a line is in, or the start of its declaration."""
        if not self.source:
            return self._titles_by_row.get(place_of(span)[:2], "")
        above = (self.source[it] for it in reversed(range(span.line)))
        start = next((it for it in above if it[:1].isalpha()), "")
        card = _ARCHETYPE.match(start)
        return card[0] if card else without_comment(start)

    @cached_property
    def _titles_by_row(self) -> dict[tuple[str, int], str]:
        return {place[:2]: it.text for place, it in self.items["cards"].items()}


@dataclass
class Findings:
    files: list[FileFindings]
    #: Cards of a large catalogue that no test names. They were not read, so have no lines here.
    unread_cards: int
    #: The packs that the tested games use, and that are left out.
    other_packs: list[str]


def place_of(span: Span) -> Place:
    cell = Cell.at(span.file)
    return (cell.tab, cell.row, cell.column, span.line) if cell else ("", 0, 0, span.line)


def without_comment(text: str) -> str:
    kept = re.match(r'(?:[^#"]|"[^"]*"?)*', text)
    return " ".join(kept[0].split()) if kept else ""


def findings_of(
    workshops: Iterable[MeasuredWorkshop], asked: Sequence[str], report: Report
) -> Findings:
    """For the packs, folders and files that are `asked` for, or else each tested game's own."""
    found: dict[Path, FileFindings] = {}
    own: set[Path] = set()
    packs: dict[Path, Path | None] = {}
    read: set[tuple[Path, Place]] = set()
    for workshop in (it for it in workshops if it.has_run):
        whole, files = game_files(workshop.root)
        texts = {it.name: it.lines() for it in whole.sources}
        for name, file in files.items():
            found.setdefault(file.path, FileFindings(name, texts.get(name, [])))
            packs[file.path] = file.pack
        root = real(workshop.root)
        own.update(it.path for it in files.values() if not it.pack or it.pack.is_relative_to(root))
        for sort, span, text, reached in _items(workshop, whole):
            cell = Cell.at(span.file)
            if home := files.get(cell.sheet if cell else span.file):
                found[home.path].add(sort, span, text, bool(reached))
                if sort == "cards" and reached is not None:
                    read.add((home.path, place_of(span)))
    chosen = _chosen(packs, asked, report) if asked and packs else own
    shown = [found[it] for it in chosen if any(found[it].items.values())]
    unread = sum((path, it) not in read for path in chosen for it in found[path].items["cards"])
    others = {pack.name for path, pack in packs.items() if pack and not asked and path not in own}
    return Findings(sorted(shown, key=lambda it: it.name), unread, sorted(others))


def _chosen(packs: dict[Path, Path | None], asked: Sequence[str], report: Report) -> set[Path]:
    """A word that is no path to any of the files may be a pack's name, as the report gives it."""
    chosen: set[Path] = set()
    for name in asked:
        place = real(Path(name))
        files = [it for it, pack in packs.items() if it.is_relative_to(place) or pack == place]
        files = files or [it for it, pack in packs.items() if pack and pack.name == name]
        if not files:
            known = sorted({(pack or it).name for it, pack in packs.items()})
            message = f"`{name}` is no part of the rules that were tested"
            report.add(
                Diagnostic("missing-file", message, Span("--coverage-of"), suggestion(name, known))
            )
        chosen.update(files)
    return chosen


def _items(
    workshop: MeasuredWorkshop, whole: Bundle
) -> Iterator[tuple[str, Span, str, bool | None]]:
    """Each with its sort, and whether it was reached: None, for a card that was not even read."""
    chart, reached = workshop.chart, workshop.cards_reached()
    for number, probe in enumerate(chart.probes):
        sort, hits = (
            ("conditions", workshop.failed) if probe.is_condition else ("lines", workshop.held)
        )
        yield sort, probe.span, without_comment(probe.span.text), number in hits
    # The players' own archetype is in every test, and is no card.
    for card in (it for it in chart.cards if it.name != chart.player):
        yield "cards", card.span, card.title, card.name in reached
    tested = workshop.bundle
    if tested.rows_left_out or tested.sources[: len(whole.sources)] != whole.sources:
        known = {it.name for it in chart.cards}
        yield from (
            ("cards", it.span, it.title, None) for it in _cards_in(whole) if it.name not in known
        )


def _cards_in(bundle: Bundle) -> Iterable[ChartedCard]:
    """By their words alone, as narrowing finds them."""
    from cardwright.language.narrowing import Outline
    from cardwright.language.sheets.outline import rows_in

    spans = {name: cell for name, cell, _, _ in rows_in(bundle, ())}
    for source in bundle.sources:
        for number, text in enumerate(source.lines(), 1):
            card = _ARCHETYPE.match(text)
            if card and (card[1] not in spans or text.startswith("override")):
                spans[card[1]] = Span(source.name, number, card.start(1) + 1, len(card[1]), text)
    titles = Outline(bundle).titles
    for name, span in spans.items():
        title = titles.get(name, name)
        yield ChartedCard(name, titled(name) if title == name else title, span)
