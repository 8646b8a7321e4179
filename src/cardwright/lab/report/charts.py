"""The page's charts, each as an SVG element. Draw them within `styled()`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from cardwright.lab.card_estimates import DOMINANT_EFFECT
from cardwright.lab.intervals import FALSE_ALARMS
from cardwright.lab.report.style import BLUE, DIVERGING, GREY, INK, MUTED, ORANGE, label, svg
from cardwright.lab.wording import move

Row = dict[str, Any]

#: In inches, at which the page shows a chart's text at the size of its own.
_WIDE, _NARROW, _PHONE, _ROW = 10.2, 4.9, 4.2, 0.25
#: Beyond so many entrants, a cell has no room for its figure.
_MOST_LABELLED = 20
_MOST_BARS = 60
_POINTS = FuncFormatter(lambda value, _: f"{100 * value:+.3g}" if round(value, 9) else "0")


def _axes(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height))
    return figure, figure.add_subplot()


def _name_rows(axes: Axes, names: Sequence[str], longest: int = 34) -> None:
    axes.set_yticks(range(len(names)), [label(it, longest) for it in names])
    axes.set_ylim(len(names) - 0.4, -0.6)


def _dots(axes: Axes, rows: Sequence[Row], measure: str, colours: Sequence[str]) -> None:
    known = [place for place, row in enumerate(rows) if row[measure] is not None]
    value, low, high = ([rows[it][measure + end] for it in known] for end in ("", "_low", "_high"))
    theirs = [colours[it] for it in known]
    axes.hlines(known, low, high, theirs, linewidth=2.2, alpha=0.5, capstyle="round")
    axes.scatter(value, known, 26, theirs, zorder=3, linewidths=0)
    axes.grid(axis="x")


def win_rates(rows: Sequence[Row], key: str, even: float) -> str:
    """Coloured where the interval leaves out `even`."""
    figure, axes = _axes(_NARROW, 0.75 + 1.15 * _ROW * max(3, len(rows)))
    colours = [
        BLUE if (it["wins_low"] or 0) > even else ORANGE if (it["wins_high"] or 1) < even else GREY
        for it in rows
    ]
    _dots(axes, rows, "wins", colours)
    _name_rows(axes, [it[key] for it in rows], 22)
    axes.axvline(even, color=INK, linewidth=0.8)
    low, high = axes.get_xlim()
    # A wider scale than the data's, so that a small difference does not look large.
    axes.set_xlim(max(-0.01, min(low, even - 0.1)), min(1.01, max(high, even + 0.1)))
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_xlabel("games won (the line is the average)")
    return svg(figure)


def matrix(rows: Sequence[Row], names: Sequence[str]) -> str:
    size, places = len(names), {name: place for place, name in enumerate(names)}
    longest = max(len(label(it, 22)) for it in names)
    cell = min(0.95, (_WIDE - 2) / size)
    shape = (0.4 + 0.085 * longest + cell * size, 0.5 + 0.05 * longest + min(cell, 0.48) * size)
    figure, axes = _axes(*shape)
    grid = np.full((size, size), np.nan)
    for row in rows:
        down, across = places[row["entrant"]], places[row["opponent"]]
        grid[down, across] = row["ahead"]
        if size <= _MOST_LABELLED:
            colour = INK if 0.1 <= row["ahead"] < 0.85 else "white"
            is_clear = not row["ahead_low"] <= 0.5 <= row["ahead_high"]
            terms: Row = {"ha": "center", "va": "center", "color": colour}
            # Halves go to the even number, so that a cell and its opposite make 100.
            share = round(round(100 * row["ahead"], 6))
            weight = "bold" if is_clear else "normal"
            axes.text(across, down - 0.13, f"{share}%", weight=weight, **terms)
            spread = f"{100 * row['ahead_low']:.0f}\u2013{100 * row['ahead_high']:.0f}"
            axes.text(across, down + 0.24, spread, size=7, **terms)
    edges = np.arange(size + 1) - 0.5
    lines = 2 if size <= _MOST_LABELLED else 0
    axes.pcolormesh(edges, edges, grid, cmap=DIVERGING, vmin=0, vmax=1, ec="white", lw=lines)
    _name_rows(axes, names, 22)
    axes.xaxis.tick_top()
    is_roomy = 0.08 * longest < cell
    slant: Row = {} if is_roomy else {"rotation": 35, "ha": "left", "rotation_mode": "anchor"}
    axes.set_xticks(range(size), [label(it, 22) for it in names], color=INK, **slant)
    axes.tick_params(length=0, labelsize=min(9.5, 60 * cell))
    axes.spines[:].set_visible(False)
    return svg(figure)


def places(rows: Sequence[Row], names: Sequence[str], players: int) -> str:
    figure, axes = _axes(_NARROW, 1.0 + 1.4 * _ROW * max(2, len(names)))
    shares = {(it["entrant"], it["rank"]): it["share"] or 0 for it in rows}
    start = np.zeros(len(names))
    for rank, tone in enumerate(np.linspace(0.95, 0.1, players), 1):
        widths = np.array([shares[it, rank] for it in names])
        terms: Row = {"color": DIVERGING(tone - 0.08 * (abs(tone - 0.5) < 0.08)), "ec": "white"}
        axes.barh(range(len(names)), widths, 0.7, start, label=f"rank {rank}", **terms)
        start += widths
    _name_rows(axes, names, 22)
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(loc="outside upper right", ncols=min(players, 4), columnspacing=1, handlelength=1)
    return svg(figure)


def _bars(axes: Axes, values: pl.Series, series: Sequence[tuple[pl.Series, str, str]]) -> int:
    """Draws each series as shares of itself. The far tails go into the end bars."""
    numbers, total = values.to_numpy(), np.sum([it[0].to_numpy() for it in series], axis=0)
    ends = np.searchsorted(total.cumsum(), np.array([0.001, 0.999]) * total.sum())
    low, high = (int(it) for it in numbers[ends])
    step = -(-(high - low + 1) // _MOST_BARS)
    edges = np.arange(low, high + step + 1, step) - 0.5
    for counts, colour, name in series:
        if counts.sum():
            shares = np.histogram(numbers.clip(low, high), edges, weights=counts / counts.sum())[0]
            terms: Row = {"color": colour, "alpha": 0.65, "label": name}
            axes.bar(edges[:-1] + step / 2, shares, 0.86 * step, **terms)
    axes.set_xlim(low - 1.5 * step, high + 1.5 * step)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.tick_params(axis="y", labelcolor=MUTED)
    axes.grid(axis="y")
    return step


def lengths(table: pl.DataFrame, unit: str, median: float) -> str:
    figure, axes = _axes(_NARROW, 2.5)
    _bars(axes, table["length"], [(table["games"], BLUE, "")])
    axes.axvline(median, color=INK, linewidth=0.8)
    axes.set_xlabel(f"{unit} (the line is the median)")
    axes.set_ylabel("of games")
    return svg(figure)


def scores(table: pl.DataFrame, name: str) -> str:
    figure, axes = _axes(_NARROW, 2.6)
    series = [(table["others"], ORANGE, "the others"), (table["winners"], BLUE, "winners")]
    _bars(axes, table["score"], series)
    axes.set_xlabel(f"{label(name)} at the end")
    figure.legend(loc="outside upper right", ncols=2, handlelength=1, reverse=True)
    return svg(figure)


def _colours(rows: Sequence[Row], measure: str) -> list[str]:
    is_clear = [it[measure] is not None and it[f"{measure}_p"] < FALSE_ALARMS for it in rows]
    return [
        (BLUE if row[measure] > 0 else ORANGE) if clear else GREY
        for row, clear in zip(rows, is_clear, strict=True)
    ]


def cards(rows: Sequence[Row], is_narrow: bool = False) -> str:
    """Side by side: how often each move is made, what that goes with, and what it causes.

    A phone has room for only the last of those that is known.
    """
    titles = {"rate": "Rate", "adjusted": "Adjusted gap (correlation)", "effect": "Effect (causal)"}
    measures = [it for it in titles if any(row[it] is not None for row in rows)]
    measures = measures[-1:] if is_narrow else measures
    figure = Figure((_PHONE if is_narrow else _WIDE, 0.9 + 0.9 * _ROW * max(3, len(rows))))
    widths = [2 if it == "rate" else 3 for it in measures]
    panels = figure.subplots(1, len(measures), squeeze=False, width_ratios=widths)[0]
    for axes, measure in zip(panels, measures, strict=True):
        axes.set_title(titles[measure], size=10, weight="bold", loc="left")
        axes.set(yticks=[], ylim=(len(rows) - 0.4, -0.6))
        stripes = [(-10, 20)]
        for place in range(0, len(rows), 2):
            axes.broken_barh(stripes, (place - 0.5, 1), color="#f4f6f8", zorder=0, linewidth=0)
        if measure == "rate":
            _dots(axes, rows, measure, [INK] * len(rows))
            axes.set(xlim=(-0.04, 1.04), xticks=[0, 0.5, 1], xlabel="of its chances")
            axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
            continue
        _dots(axes, rows, measure, _colours(rows, measure))
        ends = [it[measure + end] or 0 for it in rows for end in ("_low", "_high")]
        axes.set_xlim(min(*ends, -0.05) - 0.01, max(*ends, DOMINANT_EFFECT) + 0.02)
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.axvline(DOMINANT_EFFECT, color=MUTED, linewidth=0.8, linestyle=(0, (3, 3)))
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(_POINTS)
        axes.set_xlabel("points of win rate")
    _name_rows(panels[0], [move(it["verb"], it["card"]) for it in rows], 26 if is_narrow else 42)
    return svg(figure)
