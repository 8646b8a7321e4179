"""A study in a screenful of text."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl
from rich.cells import cell_len, set_cell_size

from cardwright.engine.phrases import counted
from cardwright.lab.flags import SORTS
from cardwright.lab.intervals import FALSE_ALARMS
from cardwright.lab.studies import Study
from cardwright.lab.wording import interval, move, points, share

_ENTRANTS_SHOWN = 12
_CARDS_SHOWN = 3
_FLAGS_SHOWN = 4


def rows_of(table: pl.DataFrame, players: int) -> list[dict[str, Any]]:
    return table.filter(players=players).to_dicts()


def summary(study: Study) -> Iterator[str]:
    for overview in study.overview.to_dicts():
        players = overview["players"]
        job = study._jobs[players]
        size = f" with {counted(players, 'player')}" if len(job.rules.players) > 1 else ""
        trials = f", and {counted(overview['trials'], 'trial')}" if overview["trials"] else ""
        if players != min(study._jobs):
            yield ""
        yield f"{counted(overview['games'], 'game')} of {job.rules.name}{size}{trials}"
        ties = [("shared wins", share(overview, "shared"))] if overview["shared"] else []
        ties.append(("losses" if players == 1 else "draws", share(overview, "drawn")))
        yield from _aligned([*_standings(study, players), *ties])
        if overview["length"] is not None:
            spread = interval(overview, "length", ",.1f")
            length = f"{overview['length']:,.1f} {overview['unit']} a game"
            yield f"{length} ({spread})" if spread else length
        yield from _cards(study.cards.filter(players=players))
        yield from _flags(rows_of(study.flags, players))


def _standings(study: Study, players: int) -> Iterator[tuple[str, str]]:
    entrants = study.entrants.filter(players=players)
    ranked = entrants.sort("wins", descending=True, nulls_last=True, maintain_order=True).to_dicts()
    if len(ranked) > 1:
        yield from ((it["entrant"], share(it, "wins")) for it in ranked[:_ENTRANTS_SHOWN])
    if len(ranked) > _ENTRANTS_SHOWN:
        yield f"and {len(ranked) - _ENTRANTS_SHOWN} more", ""
    # Entrants that never change seats have the figures of their seats.
    is_fixed = len(ranked) > 1 and len(study._jobs[players].seatings) == 1
    for seat in rows_of(study.seats, players)[players * is_fixed :]:
        yield seat["seat"], share(seat, "wins")


def _cards(cards: pl.DataFrame) -> Iterator[str]:
    proven = cards.filter(pl.col("effect_p") < FALSE_ALARMS, pl.col("effect") > 0)
    if len(proven):
        measure, best = "effect", proven
        yield "strongest cards, by their effect on winning in the trials:"
    else:
        is_clear = (pl.col("adjusted_p") < FALSE_ALARMS) & (pl.col("adjusted") > 0)
        measure, best = "adjusted", cards.filter(is_clear, ~pl.col("is_staple"))
        if len(best):
            yield "no card is shown to help yet; these go most with winning (a correlation):"
        elif len(cards):
            yield "no card stands out, after allowing for how many were tested"
    rows = best.head(_CARDS_SHOWN).to_dicts()
    yield from _aligned([(move(it["verb"], it["card"]), points(it, measure)) for it in rows])


def _flags(flags: list[dict[str, Any]]) -> Iterator[str]:
    for sort in SORTS:
        theirs = [it for it in flags if it["flag"] == sort]
        yield from (f"{sort}: {it['detail']}" for it in theirs if not it["card"])
        named = [move(it["verb"], it["card"]) for it in theirs if it["card"]]
        if named:
            more = f", and {len(named) - _FLAGS_SHOWN} more" * (len(named) > _FLAGS_SHOWN)
            yield f"{sort}: {', '.join(named[:_FLAGS_SHOWN])}{more}"


def _aligned(pairs: Sequence[tuple[str, str]]) -> Iterator[str]:
    width = max((cell_len(label) for label, _ in pairs), default=0)
    return (f"  {set_cell_size(label, width)}  {figure}".rstrip() for label, figure in pairs)
