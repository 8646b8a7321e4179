"""Lowers the rules for building decks. Their requirements are numbered in the order written."""

from collections.abc import Iterator
from itertools import count

from cardwright.compiler.lowering.expressions import value
from cardwright.compiler.lowering.writer import Output, Writer
from cardwright.language.deck_model import DeckRule


def write_deck_rules(output: Output) -> None:
    every = output.function("apply_deck_rules", "player: Entity", "start", "end")
    numbers = count()
    for rule in output.plan.catalogue.deck_rules:
        out = output.helper("deck_rule", rule.me, rule.deck, *(rule.each or ()))
        with out.block(f"if {value(out, rule.only) if rule.only else True}"):
            _write_requirements(out, rule, numbers)
        if not rule.each:
            every.line(f"{out.name}(player, start, end)")
            continue
        with every.block("for position in range(start, end)"):
            copies = every.local("copies", "copies_from(position, start, end)")
            with every.block(f"if {copies}"):
                every.line(f"{out.name}(player, start, end, listed[position], {copies})")


def _write_requirements(out: Writer, rule: DeckRule, numbers: Iterator[int]) -> None:
    for requirement in rule.requirements:
        out.line(f"enter(1, {out.plan.site(requirement.span)}, 0)")
        with out.block(f"if not {value(out, requirement.condition)}"):
            out.line(f"write_fault_number({next(numbers)})")
            out.line(f"write_fault_card({value(out, rule.each[0]) if rule.each else 0})")
            for shown in requirement.values:
                sort = "card" if shown.type.is_reference else "number"
                out.line(f"write_fault_{sort}({value(out, shown)})")
