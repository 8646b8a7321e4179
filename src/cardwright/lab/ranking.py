"""Rules say only who won. This finds the number that a game is scored by, and ranks the rest."""

from dataclasses import dataclass

import numpy as np

from cardwright.compiler.products import Legend
from cardwright.lab.outcomes import Outcomes, Whole

#: A field decides the game if the winners nearly always have the best, and mostly by themselves.
_NEVER_BEATEN = 0.98
_CLEARLY_BEST = 0.7


@dataclass(frozen=True)
class Scoring:
    #: A field's name, or "score" for the pack's hint to bots.
    name: str
    #: Its place in `Outcomes.standings`.
    place: int
    #: -1 if less is better.
    sign: int = 1


def scoring_of(sample: Outcomes, legend: Legend) -> Scoring | None:
    decided = sample[np.asarray(sample.won.any(axis=1) & ~sample.won.all(axis=1))]
    candidates: dict[Scoring, float] = {}
    for place, name in enumerate(legend.fields if len(decided) else (), 1):
        for sign in (1, -1):
            values = sign * decided.standings[:, :, place].astype(float)
            winners = np.where(decided.won, values, np.inf).min(axis=1)
            others = np.where(decided.won, -np.inf, values).max(axis=1)
            if (winners >= others).mean() >= _NEVER_BEATEN:
                candidates[Scoring(name, place, sign)] = (winners > others).mean()
    if max(candidates.values(), default=0) >= _CLEARLY_BEST:
        return max(candidates, key=candidates.__getitem__)
    if legend.has_score:
        return Scoring("score", 0)
    # With no rival to be ahead of, the first number that varies is the best guess.
    if sample.entrants.shape[1] == 1:
        varied = (np.ptp(sample.standings[:, 0], axis=0) > 0).nonzero()[0]
        return next((Scoring(legend.fields[it - 1], int(it)) for it in varied), None)
    return None


def ranks_in(games: Outcomes, scoring: Scoring | None) -> Whole:
    """From 1, by seat. Winners share first place, as do all in a draw; ties share the better."""
    won = games.won
    scores = scoring.sign * games.standings[:, :, scoring.place] if scoring else 0 * won
    merit = np.where(won | ~won.any(axis=1, keepdims=True), 2**40, scores)
    ranks = np.ones(merit.shape, np.int64)
    for seat in range(merit.shape[1]):
        ranks += merit[:, seat, None] > merit
    return ranks
