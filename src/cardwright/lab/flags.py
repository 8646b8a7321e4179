"""What a designer should look at, each with games that show it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from cardwright.bots.results import Failure
from cardwright.engine.phrases import counted
from cardwright.lab.card_estimates import DEAD_RATE, DOMINANT_EFFECT
from cardwright.lab.failures import Failures
from cardwright.lab.game_figures import histogram
from cardwright.lab.game_sums import EXAMPLES, RESULTS, GameSums
from cardwright.lab.intervals import FALSE_ALARMS, quantile
from cardwright.lab.jobs import Job
from cardwright.lab.names import Names
from cardwright.lab.wording import percent, points

#: A game has stalled if it lasts this many times as long as the median, and is far out besides.
_STALL_FACTOR = 3
#: Its examples are the numbers of trials, and not of games.
TRIAL_LIMIT = "limit in trials"
#: In order of urgency.
SORTS = ("limit", TRIAL_LIMIT, "stall", "dominant", "suspect", "never played", "dead")

Row = dict[str, Any]


class Flag(NamedTuple):
    flag: str
    card: str | None
    verb: str | None
    detail: str
    examples: list[int]


def flags(
    sums: GameSums, names: Names, cards: pl.DataFrame | None, trials: Failures
) -> pl.DataFrame:
    found = [
        *_limits("limit", "game", sums.count("failed"), sums.failures),
        *_limits(TRIAL_LIMIT, "trial", trials.count, [it for _, it in trials.kept]),
        *_stalls(sums, names),
    ]
    if cards is not None:
        rows = cards.to_dicts()
        found += [*_strong(rows), *_unused(sums.job, names, rows, sums.games)]
    found.sort(key=lambda it: SORTS.index(it.flag))
    schema = dict.fromkeys(Flag._fields, pl.String()) | {"examples": pl.List(pl.Int64)}
    return pl.DataFrame([tuple(it) for it in found], schema, orient="row")


def _limits(sort: str, noun: str, failed: int, first: Sequence[Failure]) -> Iterator[Flag]:
    if failed:
        error = first[0].error
        # A page is passed around, so it does not tell of its author's folders.
        where = "".join(f" ({Path(it.file).name}:{it.line})" for it in error.lines[:1])
        detail = f"{counted(failed, noun)} passed a limit. In the first, {error.message}{where}"
        yield Flag(sort, None, None, detail, [it.seed % 2**32 for it in first])


def _stalls(sums: GameSums, names: Names) -> Iterator[Flag]:
    if not sums.lengths:
        return
    lengths, games = histogram(sums.lengths)
    low, middle, high = (float(quantile(lengths, games, it).value) for it in (0.25, 0.5, 0.75))
    bound, unit = (
        max(_STALL_FACTOR * middle, high + _STALL_FACTOR * (high - low)),
        names.length_unit,
    )
    if stalled := int(games[lengths > bound].sum()):
        detail = (
            f"{counted(stalled, 'game')} ({percent(stalled / games.sum())}) lasted over "
            f"{bound:,.0f} {unit}, and one {lengths[-1]:,}. The median is {middle:,.0f}"
        )
        yield Flag("stall", None, None, detail, [n for it, n in sums.longest if it > bound])
    # A lone player who does not win has lost, which is no stall.
    for (line, result), ending in sums.endings.items() if sums.job.players > 1 else ():
        is_cut_off = RESULTS[result] == "drawn" and ending.shortest >= middle
        # If most games of that length have a winner, a draw is only a tie.
        is_tie = games[lengths >= ending.shortest].sum() > 2 * ending.games
        if is_cut_off and not is_tie and ending.games >= EXAMPLES:
            span = f"{ending.shortest:,} {unit}" + " or more" * (ending.longest > ending.shortest)
            detail = (
                f"{counted(ending.games, 'game')} ({percent(ending.games / games.sum())}) ran out "
                f"of time, drawn after {span} ({names.place(line)})"
            )
            yield Flag("stall", None, None, detail, ending.examples)


def _is_over(row: Row, measure: str) -> bool:
    value, p_value = row[measure], row[f"{measure}_p"]
    return value is not None and value > DOMINANT_EFFECT and p_value < FALSE_ALARMS


def _strong(rows: list[Row]) -> Iterator[Flag]:
    # Of a card's abilities only the first is tried, so a suspicion of another could never end.
    actions = sorted((it for it in rows if not it["is_choice"]), key=lambda it: it["offered"])
    first_verbs = {it["kind"]: it["verb"] for it in actions}
    for row in rows:
        is_first = row["is_choice"] or first_verbs[row["kind"]] == row["verb"]
        is_tried = is_first and row["is_use"] and not row["is_staple"]
        is_open = is_tried and (row["effect_high"] or 1) > DOMINANT_EFFECT
        if _is_over(row, "effect"):
            sort = "dominant" if row["dominant_p"] < FALSE_ALARMS else "suspect"
            detail = f"moves its owner's chance by {points(row, 'effect')}"
        elif is_open and _is_over(row, "adjusted"):
            sort = "suspect"
            detail = f"goes with {points(row, 'adjusted')}, which is only a correlation"
        else:
            continue
        yield Flag(sort, row["card"], row["verb"], detail, row["won_with"])


def _unused(job: Job, names: Names, rows: list[Row], games: int) -> Iterator[Flag]:
    """A card is used by its abilities. Only where it has none on offer does a choice count."""
    usable = set(names.legend.usable) | {it["kind"] for it in rows if not it["is_choice"]}
    uses: dict[int, list[Row]] = {it: [] for it in _expected(job, names, usable)}
    for row in rows:
        if row["is_use"]:
            uses.setdefault(row["kind"], []).append(row)
    for kind, theirs in uses.items():
        if not theirs:
            examples = _games_with(job, kind, games)
            yield Flag("never played", names.subjects[kind], None, "never on offer", examples)
        for row in theirs:
            chances = counted(row["chances"], "chance")
            if not any(it["takes"] for it in theirs):
                sort, detail = "never played", f"never taken, in {chances}"
            elif row["rate"] < DEAD_RATE and row["dead_p"] < FALSE_ALARMS:
                sort, detail = "dead", f"taken in {percent(row['rate'])} of {chances}"
            else:
                continue
            yield Flag(sort, row["card"], row["verb"], detail, row["passed_in"] or row["won_with"])


def _expected(job: Job, names: Names, usable: set[int]) -> list[int]:
    """The cards that ought to come up: those of the decks, or with no decks the catalogue's."""
    cards, pile = job.rules._manifest.cards, job.rules._manifest.deck_zone
    if pile is None:
        kinds = {it for it in usable if cards[it].listed and cards[it].declared}
    else:
        kinds = {kind for it in job.entrants for kind, zone in it.placed if zone == pile}
        # If no card is used by an ability, the rules may well play them unasked.
        kinds = kinds if kinds & usable else set()
    return sorted(kinds - set(names.legend.not_cards))


def _games_with(job: Job, kind: int, games: int) -> list[int]:
    holders = {
        number
        for number, entrant in enumerate(job.entrants)
        if not entrant.deck or any(it == kind for it, _ in entrant.placed)
    }
    numbers = range(min(games, len(job.seatings)))
    return [it for it in numbers if holders.intersection(job.seatings[it])][:1]
