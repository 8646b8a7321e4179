"""The table of cards, with a row for each way of using each. docs/lab.md lists its columns."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import polars as pl

from cardwright.engine.errors import LimitError
from cardwright.engine.machine import words_of
from cardwright.kernel.lab import codes
from cardwright.lab.card_estimates import DOMINANT_EFFECT, Pooled
from cardwright.lab.card_sums import NO_EXAMPLE, CardSums
from cardwright.lab.game_figures import frame
from cardwright.lab.game_sums import EXAMPLES
from cardwright.lab.intervals import FALSE_ALARMS, holm
from cardwright.lab.jobs import Job
from cardwright.lab.names import Names

#: Columns that only the flags need.
INNER = ("kind", "is_use", "dead_p", "dominant_p", "won_with", "passed_in")
#: A card that every seat has in so many openings is taken to be in them all.
_OPENINGS = 12


def cards(
    job: Job, names: Names, offers: CardSums, trials: CardSums, by_entrant: bool
) -> pl.DataFrame:
    """First come the moves that the trials show to help, and then the rest by correlation.

    Within each part, starters and targets come last: neither gives its owner an edge.
    """
    seen = _all_of(offers, by_entrant, _offers)
    table = seen.join(_all_of(trials, by_entrant, _trials), ["move", "entrant"], "left")
    subject, verb = pl.col("move") // len(names.verbs), pl.col("move") % len(names.verbs)
    table = table.filter(~subject.is_in(names.legend.not_cards))
    corrected = {it: holm(table[it].to_numpy()) for it in table.columns if it.endswith("_p")}
    is_choice = verb >= len(names.legend.words)
    usable = {*names.legend.usable, *table.filter(~is_choice).select(subject).to_series()}
    is_use, is_starter = ~(is_choice & subject.is_in(usable)), subject.is_in(_starters(job, usable))
    helps = ((pl.col("effect_p") < FALSE_ALARMS) & (pl.col("effect") > 0)).fill_null(False)
    least = pl.when(helps).then("effect_low").otherwise(pl.coalesce("adjusted_low", "effect_low"))
    table = table.with_columns(
        *frame(corrected), pl.col("trials", "barred").fill_null(0), kind=subject, is_use=is_use
    ).sort(
        [helps, is_use & ~is_starter, least, "offered", -pl.col("move"), -pl.col("entrant")],
        descending=True,
        nulls_last=True,
    )
    entrant = _looked_up([it.name for it in job.entrants], pl.col("entrant"))
    return table.select(
        *([entrant.alias("entrant")] if by_entrant else []),
        _looked_up(names.subjects, subject).alias("card"),
        _looked_up(names.verbs, verb).alias("verb"),
        is_choice.alias("is_choice"),
        is_starter.alias("is_starter"),
        pl.exclude("move", "entrant"),
    )


def _starters(job: Job, usable: set[int]) -> set[int]:
    """What the rules give every seat to begin with, in a game where most cards must be come by."""
    if job.entrants[0].deck:
        return set()
    held = []
    for number in range(_OPENINGS):
        with suppress(LimitError):
            game = job.match(number, job.variant.rules).opening(number)
            held += [set(words_of(game._fetch("kinds_held", it))) for it in range(job.players)]
    playable = usable - set(job.variant.legend.not_cards)
    starters = playable.intersection(*held)
    return starters if 2 * len(starters) < len(playable) else set()


def _looked_up(names: list[str], number: pl.Expr) -> pl.Expr:
    return number.replace_strict(range(len(names)), names, return_dtype=pl.String)


def _all_of(
    sums: CardSums, by_entrant: bool, columns: Callable[[Pooled], dict[str, object]]
) -> pl.DataFrame:
    parts = []
    for strata in sums.strata():
        pooled = Pooled(strata, by_entrant)
        keys = {"move": pooled.moves, "entrant": pooled.entrants * by_entrant}
        parts.append(frame(keys | columns(pooled)))
    return pl.concat(parts)


def _offers(pooled: Pooled) -> dict[str, object]:
    (rate, dead_p), (taking, passing, gap) = pooled.rate(), pooled.gap()
    adjusted = pooled.adjusted()
    return {
        "offered": pooled.seats,
        "taken": pooled.count(codes.TALLY_TAKERS),
        "chances": pooled.count(codes.TALLY_CHANCES),
        "takes": pooled.count(codes.TALLY_TAKES),
        **rate.named("rate"),
        "wins_taken": taking,
        "wins_passed": passing,
        **gap.estimate.named("gap"),
        **adjusted.estimate.named("adjusted"),
        "adjusted_p": adjusted.p_of_none,
        "dead_p": dead_p,
        "won_with": _examples(pooled, codes.TALLY_WON_WITH),
        "passed_in": _examples(pooled, codes.TALLY_PASSED_IN),
    }


def _trials(pooled: Pooled) -> dict[str, object]:
    effect = pooled.adjusted()
    counts = {"trials": pooled.seats, "barred": pooled.untreated}
    tests = {"effect_p": effect.p_of_none, "dominant_p": effect.p_of_at_most(DOMINANT_EFFECT)}
    return {**counts, **effect.estimate.named("effect"), **tests}


def _examples(pooled: Pooled, word: int) -> pl.Series:
    games = pooled.examples(word)[:, :EXAMPLES]
    listed = [row[row < NO_EXAMPLE].tolist() for row in np.asarray(games)]
    return pl.Series(listed, dtype=pl.List(pl.Int64))
