"""Writes a case as a play, and runs that as `cardwright test` will."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from cardwright.engine.machine import Trapped
from cardwright.engine.options import Option, normalised, without_handles
from cardwright.language.diagnostics import InputError, Report
from cardwright.language.model import FIRST_PILE_ZONE
from cardwright.language.sources import Source
from cardwright.scenarios.play_files import lines_of
from cardwright.scenarios.runner import StepFailed, run_play
from cardwright.tools.fuzzing import cases
from cardwright.tools.fuzzing.bench import Bench
from cardwright.tools.fuzzing.cases import Answer, Card, Case, Pick, Place, Seat, repetitions
from cardwright.tools.fuzzing.variant import Variant


def quotable(text: str) -> str:
    return re.sub('["\u201c\u201d\u201e]', "'", " ".join(text.split()))


def failure_of(variant: Variant, lines: Sequence[str]) -> tuple[StepFailed | None, int]:
    """How a play of these lines fails, and how many steps it has."""
    from cardwright.scenarios.plays import plays_in

    source, report = Source("fuzz", "\n  ".join(['play "found"', *lines]) + "\n"), Report()
    try:
        (play,) = plays_in(source, lines_of(source, report), variant.workshop, report).plays
    except InputError:
        # The rules' own verbs and names may have taken the words of a step.
        return None, 0
    return run_play(variant.workshop, play).failure, play.step_count


class PlayWriter:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._rules = bench, bench.variant.rules
        self._manifest = bench.variant.manifest

    def lines(self, case: Case) -> list[str]:
        lines = [*self._set_up(case), "start"]
        told = self._told(case)
        start = 0
        for times, block in repetitions([text for text, _ in told]):
            stretch = told[start : start + times * len(block)]
            start += len(stretch)
            lines += [f"repeat {times}"] if times > 1 else []
            for place, text in enumerate(block):
                notes = {note for _, note in stretch[place :: len(block)]}
                note = f"  # {notes.pop()}" if len(notes) == 1 and "" not in notes else ""
                lines.append(f"{'  ' * (times > 1)}{text}{note}")
        return lines

    def _set_up(self, case: Case) -> Iterator[str]:
        table, manifest = case.table, self._manifest
        yield f"players {table.players}"
        yield f'seed "{case.seed}"'
        for name, value in self._rules._named(table.tuning).items():
            yield f"tune {name} = {value}"
        for seat, deck in enumerate(table.decks):
            names = [manifest.cards[kind].name for kind, _ in deck]
            yield from [f"deck player{seat}"] if deck else []
            for heading, name in zip(manifest.headings, names, strict=False):
                yield f"  {heading.name}: {name}"
            for name, run in groupby(names[len(manifest.headings) :]):
                yield f"  {len(list(run))} {name}"

    def _told(self, case: Case) -> list[tuple[str, str]]:
        """Each step's line, and a note of who is asked what."""
        bench, told = self._bench, []
        with suppress(Trapped):
            bench.start(case)
            for step in case.steps:
                if isinstance(step, Answer | Pick):
                    status = bench.status
                    asked = [f"player{status.deciding_seat}"] if status.players > 1 else []
                    asked += filter(None, [self._manifest.sites[status.prompt].prompt])
                    told.append((f"try {self._answer(step)}", ": ".join(asked)))
                else:
                    told.append((self._edit(step), ""))
                bench.perform(step)
        return told

    def _answer(self, step: Answer | Pick) -> str:
        if isinstance(step, Pick):
            texts = (f'"{quotable(it)}"' for it in step.preferred)
            return " or ".join([*texts, "last option" if step.index else "first option"])
        options = self._bench.options()
        return f'"{quotable(_shortest(options, options[self._bench.index_of(step)]))}"'

    def _edit(self, step: cases.Edit) -> str:
        manifest = self._manifest
        match step:
            case cases.Make(kind, place, on_top, count):
                cards = f"{count} " * (count > 1) + manifest.cards[kind].name
                return f"make {cards} in {'top of ' * on_top}{self._pile(place)}"
            case cases.Move(card, place, on_top):
                return self._moving(self._card(card), place, on_top)
            case cases.MoveTop(origin, place, count):
                return self._moving(f"top {count} of " * bool(count) + self._pile(origin), place)
            case cases.SetField(whose, field, value):
                shown = self._entity(value) if isinstance(value, Seat | Card) else value
                name = f"{self._entity(whose)}.{manifest.fields[field].name}"
                return f"set {name} to {'none' if shown is None else shown}"
            case cases.Mark(whose, tag, present):
                verb = "mark" if present else "unmark"
                return f"{verb} {manifest.tags[tag]} on {self._entity(whose)}"
            case cases.Give(whose, effect):
                return f"give {manifest.effects[effect]} to {self._entity(whose)}"
            case cases.Turn(number, active):
                return f"turn {number}" + (f" of {self._entity(active)}" if active else "")
            case cases.Reseed(seed):
                return f'seed "{seed}"'

    def _moving(self, cards: str, place: Place | None, on_top: bool = False) -> str:
        if place is None:
            return f"remove {cards}"
        return f"move {cards} to {'top of ' * on_top}{self._pile(place)}"

    def _entity(self, named: Seat | Card) -> str:
        if isinstance(named, Card):
            return f"({self._card(named)})"
        return f"player{named.number}" if named.number >= 0 else "game"

    def _card(self, card: Card) -> str:
        alike = f"each {self._manifest.cards[card.kind].name} in {self._pile(card.place)}"
        return f"last of top {card.earlier + 1} of {alike}" if card.earlier else f"first of {alike}"

    def _pile(self, place: Place) -> str:
        return f"{self._entity(place.owner)}.{self._manifest.piles[place.zone - FIRST_PILE_ZONE]}"


def _shortest(options: Sequence[Option], taken: Option) -> str:
    """Without handles if that is the same to a play, which then outlasts more changes."""
    plain = without_handles(taken)
    exact = (it for it in options if it.text == plain)
    fitting = (it for it in options if normalised(without_handles(it)) == normalised(plain))
    return plain if (next(exact, None) or next(fitting)) is taken else taken.text
