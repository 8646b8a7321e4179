"""Runs a batch of test files on one game, which is compiled once, with only the cards they name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardwright.engine.card_index import printings_for
from cardwright.engine.errors import LimitError
from cardwright.engine.rules import LARGE_CATALOGUE
from cardwright.importers.wagic.testing.adapter import Adapter
from cardwright.importers.wagic.testing.bench import Bench
from cardwright.importers.wagic.testing.cases import Case, Words
from cardwright.importers.wagic.testing.comparing import Row, compare
from cardwright.importers.wagic.testing.glossary import (
    Glossary,
    Number,
    Zone,
    read_glossary,
)
from cardwright.importers.wagic.testing.magic.adapter import MagicAdapter
from cardwright.importers.wagic.testing.names import CardNames, Named
from cardwright.importers.wagic.testing.positions import PositionReader, spellings
from cardwright.language.diagnostics import Diagnostic, Problem, Span
from cardwright.language.narrowing import Outline
from cardwright.language.packs import gather
from cardwright.language.titles import folded
from cardwright.scenarios.trace import trace
from cardwright.scenarios.workshop import Workshop, Workshops


@dataclass
class Verdict:
    case: Case
    #: What kept it from running to its end, such as a card that was not imported.
    faults: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    #: The commands that had no effect.
    idle: list[Words] = field(default_factory=list)
    trace: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not self.faults and all(row.agrees for row in self.rows)


def run_cases(
    game: Path, cases: list[Case], traced: bool = False, workshops: Workshops | None = None
) -> Iterator[Verdict]:
    """Raises an `InputError` if the game's rules or its glossary are at fault."""
    bundle = gather(game)
    sort = MagicAdapter if MagicAdapter.suits(bundle) else Adapter
    path = sort.glossary_path(bundle)
    glossary = read_glossary(path) if path else Glossary()
    outline = Outline(bundle)
    names = CardNames(outline, printings_for(bundle), bundle.name)

    def named() -> Iterator[str]:
        found = map(names.find, _mentions(cases, glossary))
        yield from (it.archetype for it in found if isinstance(it, Named))

    if len(outline.titles) > LARGE_CATALOGUE:
        bundle = outline.narrowed(named())
    bundle = replace(bundle, sources=bundle.sources + sort.own_rules())
    workshop = (workshops or Workshops()).open(game, bundle)
    workshop.note_cards(named())
    _add_own_names(glossary, workshop, cases, is_empty=not path)
    bench = Bench(workshop, sort.phrases(glossary))
    for case in cases:
        bench.clear(case.switches.get("seed", 0))
        yield _run(sort(bench, glossary, names, case), traced)


def _mentions(cases: list[Case], glossary: Glossary) -> set[str]:
    texts = {card for zone in glossary.zones.values() for cards in zone.unlisted for card in cards}
    for case in cases:
        texts.update(entry.text for it in case.settings for entry in it.value.entries())
        texts.update(part for it in case.commands for part in re.split(r" -\w+- ", it.text))
    return texts


def _add_own_names(
    glossary: Glossary, workshop: Workshop, cases: list[Case], is_empty: bool
) -> None:
    """Any pile of a player's, and any of their numbers, can be given by its name in the rules."""
    manifest, taken = workshop.program.manifest, spellings(glossary)
    for pile in manifest.piles:
        if zone := next((it for it in glossary.zones.values() if it.pile == pile), None):
            zone.also = [*zone.also, pile]
        elif pile not in manifest.shared_piles and folded(pile) not in taken:
            glossary.zones[pile.lower()] = Zone(pile, unlisted=[] if is_empty else [[]])
    keys = {folded(it.key.text) for case in cases for it in case.settings} - taken.keys()
    for it in manifest.fields:
        if it.role in ("pool", "counter") and folded(it.name) in keys:
            glossary.numbers[it.name.lower()] = Number(f"player.{it.name}")


def _run(adapter: Adapter, traced: bool) -> Verdict:
    case, bench = adapter.case, adapter.bench
    reader = PositionReader(adapter.glossary, adapter.names, adapter.OTHER_KEYS)
    start, end = reader.read(case.start, is_start=True), reader.read(case.end, is_start=False)
    for line in case.strays:
        reader.warn("syntax", "this line has no `:` or `=`, and is ignored", line)
    verdict = Verdict(case, list(reader.report.diagnostics), reader.warnings)
    if verdict.faults:
        return verdict
    history: list[tuple[Span, int]] = [(start.marker, 0)]
    try:
        adapter.set_up(start)
        for command in case.commands:
            history.append((command.span, len(bench.log.events)))
            if not adapter.carry_out(command):
                verdict.idle.append(command)
        history.append((end.marker, len(bench.log.events)))
        adapter.finish()
        if adapter.ends_unchecked(end):
            message = "a player has lost, as expected, so nothing else is compared"
            verdict.warnings.append(Diagnostic("game-over", message, end.marker))
        else:
            verdict.rows = list(compare(adapter, end))
    except LimitError as error:
        verdict.faults.append(Diagnostic("limit", str(error), history[-1][0]))
    except Problem as problem:
        assert problem.diagnostic
        verdict.faults.append(problem.diagnostic)
    verdict.warnings += adapter.warnings
    if traced:
        lines, untraced = trace(bench.log.events, history, {}), adapter.UNTRACED
        verdict.trace = [it for it in lines if not (untraced and untraced.search(it))]
    return verdict
