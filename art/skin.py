"""Paints a body: colour, pattern, scales and shading."""

from itertools import groupby
from math import cos, log, sin

from art.body import Body, steps
from art.model import Marks, Outline
from art.svg import GRID, INK, curve, line, number, polyline, shape, tag

LIGHT = -0.2 - 0.42j
SCALE_LENGTH = 0.4  # as a share of the body's radius


def scale_marker(keeled: bool) -> str:
    """Two staggered rows of scales across a body of radius 1, repeated along the spine."""
    rims = faces = ""
    for row in range(-6, 7):
        angle, x = row * 0.22, row % 2 * 20
        y, half = round(100 * sin(angle)), round(21 * cos(angle))
        rims += f"M{x} {y - half}q40 {half} 0 {2 * half}"
        faces += f"M{x - 8} {y}h{20 if keeled else 10}"
    light = line(faces, "#fff", 4, 0.24) if keeled else line(faces, "#fff", 13, 0.11)
    scales = tag("g", line(rims, "#000", 4, 0.26) + light, transform="scale(.01)", fill="none")
    return tag("marker", scales, id="scales", orient="auto", overflow="visible")


def _scales(body: Body, start: float, end: float) -> str:
    stations = [0.0]
    while stations[-1] < body.length:
        stations.append(stations[-1] + max(3, SCALE_LENGTH * body.radius(stations[-1])))
    shown = [
        i
        for i, at in enumerate(stations[:-1])
        if i and start - 8 < at < end + 8 and body.radius(at) > 4.5
    ]
    # A marker takes its size from the stroke's width, so each size needs a path of its own.
    rows = ""
    for size, group in groupby(shown, lambda i: round(6 * log(body.radius(stations[i])))):
        run = list(group)
        path = polyline([body.centre(at) for at in stations[run[0] - 1 : run[-1] + 2]])
        rows += tag("path", d=path, stroke_width=round(GRID * 1.1814**size))
    return tag("g", rows, marker_mid="url(#scales)")


def _patch(body: Body, outline: Outline, start: float, end: float) -> str:
    places = [(it.real * body.length / 100, it.imag) for it in outline]
    if max(places)[0] < start - 3 or min(places)[0] > end + 3:
        return ""
    sides = [(at, body.side(at, around)) for at, around in places if start - 60 < at < end + 60]
    if all(side > 0.97 for _, side in sides) or all(side < -0.97 for _, side in sides):
        return ""
    # What has turned out of sight is pushed past the edge, so that its border is clipped too.
    return curve([body.across(at, side * (1.2 if abs(side) > 0.995 else 1)) for at, side in sides])


def _marks(body: Body, marks: Marks, start: float, end: float) -> str:
    path = "".join(_patch(body, outline, start, end) for outline in marks.outlines)
    width = number(marks.edge_width * GRID) if marks.edge else ""
    return path and tag("path", d=path, fill=marks.colour, stroke=marks.edge, stroke_width=width)


def _stations(body: Body, start: float, end: float) -> list[float]:
    """Closer together where a hood or a paddle bends the outline sharply."""
    start, end = max(0.0, start), min(body.length, end)
    fine = body.snake.tail == "paddle" or (body.snake.hood and not start)
    stations = steps(start, end, 7 if fine else 12)
    if body.snake.tail == "paddle" and end >= body.length:
        stations[-1:-1] = [body.length - 3, body.length - 1]
    return stations


def _ribbon(body: Body, start: float, end: float) -> str:
    stations = _stations(body, start, end)
    stations = [stations[0], *stations, stations[-1]]
    left = [body.across(at, -1) for at in stations]
    return curve(left + [body.across(at, 1) for at in reversed(stations)])


def _shading(body: Body, start: float, end: float) -> str:
    """Darkens all but a ribbon on the lit side, and lays a gleam along that."""

    def ribbon(width: float, shift: float, step: float) -> str:
        stations = steps(start, end, step)
        return curve(
            [
                body.across(at, side) + LIGHT * shift * body.radius(at)
                for side, run in ((-width, stations), (width, stations[::-1]))
                for at in run
            ]
        )

    page = f"M0 0h{400 * GRID}v{300 * GRID}H0z"
    shade = tag(
        "path", d=page + ribbon(0.76, 0.36, 17), fill=INK, fill_rule="evenodd", opacity=0.46
    )
    gleam = shape(ribbon(0.16, 1, 26), "#fff", 0.22 if body.snake.keeled else 0.36)
    return tag("g", shade + gleam, filter="url(#soft)")


def _stretch(body: Body, index: int, start: float, end: float) -> str:
    snake = body.snake
    stations = _stations(body, start - 24, end + 24)
    edges = "".join(
        curve([body.across(at, side) for at in stations], closed=False) for side in (-1, 1)
    )
    edge, form = f"#edge{index}", f"#form{index}"
    painted = (
        tag("use", href=form, fill=snake.colour)
        + "".join(_marks(body, marks, start, end) for marks in snake.marks)
        + _scales(body, start, end)
        + _shading(body, start - 24, min(end + 24, body.length))
        + tag("use", href=edge, stroke=INK, stroke_width=7, opacity=0.85)
    )
    ribbon = tag("path", id=form[1:], d=_ribbon(body, start - 2, end + 2))
    shapes = tag("path", id=edge[1:], d=edges) + tag(
        "mask", tag("g", ribbon, fill="#fff"), id=f"m{index}"
    )
    return (
        tag("defs", shapes) + _shadow(body, start, end) + tag("g", painted, mask=f"url(#m{index})")
    )


def _shadow(body: Body, start: float, end: float) -> str:
    """It stops short of the joint, or it would fall on the stretch that this one carries on."""
    if body.snake.hood and not start:
        start = 110
    stop = min(end - 22, body.length * (1 - body.snake.taper / 2))
    if stop < start + 10 or body.snake.pose.afloat:
        return ""
    stations = steps(start, stop, 24)
    left = [body.across(at, -1.1) + 4j for at in stations]
    path = curve(left + [body.across(at, 1.1) + 4j for at in reversed(stations)])
    return tag("g", shape(path, "#0c0806", 0.42), filter="url(#soft)")


def _wake(body: Body) -> str:
    stations = steps(30, body.length, 26)
    ripples = "".join(
        curve(
            [body.across(at, side * (1.15 + 5 / body.radius(at))) for at in stations], closed=False
        )
        for side in (-1, 1)
    )
    return tag("path", d=ripples, stroke="#effaf3", stroke_width=6, stroke_dasharray="170 50 60 70")


def paint(body: Body) -> str:
    wake = _wake(body) if body.snake.habitat == "marsh" else ""
    return wake + "".join(_stretch(body, i, *it) for i, it in enumerate(body.stretches()))
