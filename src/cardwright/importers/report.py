"""Says what an import left out, with the constructs that block the most cards first."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

from cardwright.importers.outcome import Failure, Outcome
from cardwright.importers.rules_text import one_line

REPORT_FILE = "import-report.txt"


def counts(outcome: Outcome) -> tuple[int, int]:
    """How many cards were imported, and how many there are."""
    imported = sum(card.is_card for card in outcome.cards) + len(outcome.provided)
    return imported, imported + len(outcome.failures)


def ranked(outcome: Outcome) -> list[tuple[str, list[Failure]]]:
    groups: dict[str, list[Failure]] = defaultdict(list)
    for failure in sorted(outcome.failures, key=lambda it: (it.name.casefold(), it.key)):
        groups[failure.construct].append(failure)
    return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))


def summary(outcome: Outcome, most: int | None = None) -> list[str]:
    imported, total = counts(outcome)
    share = f" ({imported * 1000 // total / 10}%)" if total else ""
    lines = [f"imported {imported:,} of {total:,} cards{share}"]
    groups = ranked(outcome)
    if groups:
        lines += ["", "  cards  stopped by"]
    for construct, failures in groups[:most]:
        lines.append(f"{len(failures):7,}  {one_line(construct)}")
    if rest := groups[most:] if most else []:
        lines.append(f"{sum(len(it) for _, it in rest):7,}  {len(rest):,} other constructs")
    return lines


def failure_line(failure: Failure) -> str:
    detail = f": {failure.detail}" if failure.detail else ""
    return one_line(f"{failure.place}: {failure.name}: {failure.construct}{detail}")


def warning_lines(outcome: Outcome) -> list[str]:
    return [one_line(f"{place}: warning: {message}") for place, message in outcome.warnings]


def report_text(outcome: Outcome) -> str:
    lines = summary(outcome)
    for _, failures in ranked(outcome):
        lines += ["", *map(failure_line, failures)]
    if outcome.warnings:
        lines += ["", *warning_lines(outcome)]
    return "\n".join([*lines, ""])


def report_data(outcome: Outcome) -> dict[str, Any]:
    imported, total = counts(outcome)
    groups = ranked(outcome)
    return {
        "cards": total,
        "imported": imported,
        "constructs": [{"construct": name, "cards": len(group)} for name, group in groups],
        "failures": [
            {
                "id": it.key,
                "name": it.name,
                **asdict(it.place),
                "construct": it.construct,
                "detail": it.detail,
                "through": it.through or None,
            }
            for _, group in groups
            for it in group
        ],
        "warnings": [{**asdict(place), "message": text} for place, text in outcome.warnings],
    }
