"""The table of cards, with a row for each way of using each. docs/lab.md lists its columns."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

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


def cards(
    job: Job,
    names: Names,
    staples: Sequence[int],
    offers: CardSums,
    trials: CardSums,
    by_entrant: bool,
) -> pl.DataFrame:
    """Each by the low end of an interval: the moves that the trials show to help, then the rest."""
    seen = _all_of(offers, by_entrant, _offers)
    table = seen.join(_all_of(trials, by_entrant, _trials), ["move", "entrant"], "left")
    subject, verb = pl.col("move") // len(names.verbs), pl.col("move") % len(names.verbs)
    table = table.filter(~subject.is_in(names.legend.not_cards))
    corrected = {it: holm(table[it].to_numpy()) for it in table.columns if it.endswith("_p")}
    is_choice = verb >= len(names.legend.words)
    usable = {*names.legend.usable, *table.filter(~is_choice).select(subject).to_series()}
    is_use = ~(is_choice & subject.is_in(usable)) & (subject < names.kinds)
    is_staple = subject.is_in(staples)
    helps = ((pl.col("effect_p") < FALSE_ALARMS) & (pl.col("effect") > 0)).fill_null(False)
    least = (
        pl.when(helps).then("effect_low").otherwise(pl.max_horizontal("adjusted_low", "effect_low"))
    )
    table = table.with_columns(
        *frame(corrected), pl.col("trials", "barred").fill_null(0), kind=subject, is_use=is_use
    ).sort(
        [
            helps,
            helps | (is_use & ~is_staple),
            least,
            "offered",
            -pl.col("move"),
            -pl.col("entrant"),
        ],
        descending=True,
        nulls_last=True,
    )
    entrant = _looked_up([it.name for it in job.entrants], pl.col("entrant"))
    return table.select(
        *([entrant.alias("entrant")] if by_entrant else []),
        _looked_up(names.subjects, subject).alias("card"),
        _looked_up(names.verbs, verb).alias("verb"),
        is_choice.alias("is_choice"),
        is_staple.alias("is_staple"),
        pl.exclude("move", "entrant"),
    )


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
