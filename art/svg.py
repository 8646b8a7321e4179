"""Short SVG text. A point is a complex number on a page of 400 by 300, with y downwards."""

from collections.abc import Sequence
from itertools import pairwise

# Files are written on a finer grid than the page, so that whole numbers are precise enough.
GRID = 4
INK = "#1a140e"


def tag(name: str, inner: str = "", **attributes: str | float) -> str:
    """An element. `stroke_width` is written `stroke-width`, and empty attributes are left out."""
    written = "".join(
        f' {key.replace("_", "-")}="{value if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
        if value != ""
    )
    return f"<{name}{written}>{inner}</{name}>" if inner else f"<{name}{written}/>"


def number(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"


def shape(path: str, colour: str, opacity: float | str = "") -> str:
    return tag("path", d=path, fill=colour, opacity=opacity)


def line(path: str, colour: str, width: float, opacity: float | str = "") -> str:
    return tag("path", d=path, stroke=colour, stroke_width=width, opacity=opacity)


def oval(x: float, y: float, across: float, down: float, colour: str) -> str:
    return tag("ellipse", cx=x, cy=y, rx=across, ry=down, fill=colour)


def placed(inner: str, at: complex, along: complex, flipped: bool = False) -> str:
    """A drawing moved to `at`, its x axis turned and scaled to `along`."""
    down = along * (-1j if flipped else 1j)
    matrix = " ".join(number(it) for axis in (along, down, at) for it in (axis.real, axis.imag))
    return tag("g", inner, transform=f"matrix({matrix})")


def _whole(point: complex) -> complex:
    return complex(round(point.real), round(point.imag))


def _pairs(*points: complex) -> str:
    return " ".join(f"{int(it.real)} {int(it.imag)}" for it in points).replace(" -", "-")


def polyline(points: Sequence[complex]) -> str:
    whole = [_whole(it * GRID) for it in points]
    return f"M{_pairs(whole[0])}l{_pairs(*(b - a for a, b in pairwise(whole)))}"


def curve(points: Sequence[complex], closed: bool = True) -> str:
    """A quadratic B-spline. A repeated point makes a corner."""
    # Even control points have whole midpoints, so the short `t` command never drifts.
    knots = [2 * _whole(it * GRID / 2) for it in points]
    knots = [knots[-1], *knots, knots[0]] if closed else [knots[0], *knots, knots[-1]]
    start, *middles = [(a + b) / 2 for a, b in pairwise(knots)]
    first = _pairs(knots[1] - start, middles[0] - start)
    return f"M{_pairs(start)}q{first}t{_pairs(*(b - a for a, b in pairwise(middles)))}"
