"""A study as one page, which needs no other file and no network."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import polars as pl
from markupsafe import Markup

from cardwright.engine.phrases import counted
from cardwright.engine.writing import write_all
from cardwright.lab import wording
from cardwright.lab.intervals import FALSE_ALARMS
from cardwright.lab.outputs import check_output
from cardwright.lab.report import charts
from cardwright.lab.report.replays import Saved, examples_of, save_replays
from cardwright.lab.report.style import styled
from cardwright.lab.report.summary import rows_of
from cardwright.lab.studies import Study

_CARDS_CHARTED = 30
#: More rows than this in a table make a browser slow.
_MOST_CARD_ROWS = 2_500
_LAST_MOVES = 8


def write_page(study: Study, path: str | os.PathLike[str]) -> Saved:
    """Gives the replays that it saved. The same study gives the same bytes."""
    job = next(iter(study._jobs.values()))
    check_output(path, job)
    saved = save_replays(study, Path(path))
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    templates = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(say=wording, counted=counted, FALSE_ALARMS=FALSE_ALARMS)
    with styled():
        sizes = [_size(study, players, saved) for players in sorted(study._jobs)]
    page = templates.get_template("page.html").render(
        title=job.rules._manifest.layout.title or job.rules.name,
        job=job,
        bots=list(dict.fromkeys(it.bot.text for it in job.entrants)),
        is_timed=any(it.bot.seconds for it in job.entrants),
        decks=sum(bool(it.deck) for it in job.entrants),
        settings=job.rules._named(job.tuning),
        sizes=sizes,
    )
    write_all({Path(path): page.encode(errors="replace")})
    return saved


def _size(study: Study, players: int, saved: Saved) -> dict[str, Any]:
    """All that the page shows for one number of players."""
    job, (overview,) = study._jobs[players], rows_of(study.overview, players)
    ranked = study.entrants.sort("wins", descending=True, nulls_last=True, maintain_order=True)
    entrants, seats = rows_of(ranked, players), rows_of(study.seats, players)
    flags = rows_of(study.flags, players)
    for flag in flags:
        paths = {it: Path(saved[it]) for it in examples_of(flag) if it in saved}
        flag["replays"] = [
            (example, quote(os.fsencode(f"{it.parent.name}/{it.name}")))
            for example, it in paths.items()
        ]
    cards = study.cards.filter(players=players)
    by_entrant = study.cards_by_entrant.filter(players=players)
    size = {
        "players": players,
        "overview": overview,
        "is_fixed": len(entrants) > 1 and len(job.seatings) == 1,
        "entrants": entrants,
        "matchups": rows_of(study.matchups, players),
        "seats": seats,
        "endings": rows_of(study.endings, players),
        "last_moves": rows_of(study.last_moves, players)[:_LAST_MOVES],
        "flags": flags,
        "moves": len(cards),
        "usual_margin": _usual_margin(cards),
        "cards": _commonest(cards),
        "cards_by_entrant": _commonest(by_entrant) if len(entrants) > 1 else [],
        "is_cut": max(len(cards), len(by_entrant)) > _MOST_CARD_ROWS,
        "verbs": cards.sort("is_choice", "verb")["verb"].unique(maintain_order=True).to_list(),
        "charted": _charted(cards),
    }
    drawn = _charts(study, size) if overview["length"] is not None else {}
    return size | {"charts": {name: Markup(it) for name, it in drawn.items()}}


def _usual_margin(cards: pl.DataFrame) -> float | None:
    """How well the effects are known, which says what a lack of flags is worth."""
    margin: float | None = cards.select(
        ((pl.col("effect_high") - pl.col("effect_low")) / 2).median()
    ).item()
    return margin


def _commonest(cards: pl.DataFrame) -> list[dict[str, Any]]:
    place = pl.col("offered").rank("ordinal", descending=True)
    return cards.filter(place <= _MOST_CARD_ROWS).to_dicts()


def _charted(cards: pl.DataFrame) -> list[dict[str, Any]]:
    """The first rows, and those that most clearly do harm. Choices and untried moves come last."""
    is_clear = (pl.col("effect_p") < FALSE_ALARMS).fill_null(False)
    known = cards.with_row_index("place").filter(pl.coalesce("effect", "adjusted").is_not_null())
    harmful = known.filter(is_clear, pl.col("effect") < 0).sort("effect_high")
    harmful = harmful.head(_CARDS_CHARTED // 4)
    is_minor = ~is_clear & (pl.col("is_choice") | pl.col("effect").is_null())
    rest = known.join(harmful, "place", "anti").sort(is_minor, "place")
    return pl.concat([rest.head(_CARDS_CHARTED - len(harmful)), harmful.reverse()]).to_dicts()


def _charts(study: Study, size: dict[str, Any]) -> dict[str, str]:
    players, overview, entrants = size["players"], size["overview"], size["entrants"]
    names = [it["entrant"] for it in entrants]
    even = sum(it["wins"] for it in size["seats"][:players]) / players
    lengths = study.lengths.filter(players=players)
    drawn = {
        "seats": charts.win_rates(size["seats"], "seat", even),
        "lengths": charts.lengths(lengths, overview["unit"], overview["median_length"]),
    }
    if len(names) > 1:
        drawn["entrants"] = charts.win_rates(entrants, "entrant", even)
    if size["matchups"]:
        drawn["matrix"] = charts.matrix(size["matchups"], names)
    if len(names) > 1 and players > 2:
        drawn["places"] = charts.places(rows_of(study.ranks, players), names, players)
    # With decks, the hint to bots is seldom what a player would call a score.
    has_decks = study._jobs[players].entrants[0].deck
    if overview["scored_by"] and not (has_decks and overview["scored_by"] == "score"):
        drawn["scores"] = charts.scores(study.scores.filter(players=players), overview["scored_by"])
    if size["charted"]:
        drawn["cards"] = charts.cards(size["charted"])
        drawn["cards_narrow"] = charts.cards(size["charted"], is_narrow=True)
    return drawn
