"""Backgrounds, drawn in the page's own units. They are pale, so that the snake stands out."""

from cmath import rect
from collections.abc import Callable
from random import Random

from art.body import points
from art.model import Pose
from art.svg import line, oval, placed, shape, tag

LEAF = (
    '<g id="leaf"><path d="M0 0Q16-15 44 0Q18 14 0 0"/>'
    '<path d="M-4 0H38M10 0l8-5M10 0l8 5M21 0l7-4M21 0l7 4" stroke="#fff" opacity=".25"/></g>'
)


def _between(chance: Random, low: int, high: int) -> int:
    # Only `random()` is promised to give the same values in every version of Python.
    return low + int(chance.random() * (high - low))


def _sky(top: str, bottom: str) -> str:
    stops = tag("stop", stop_color=top) + tag("stop", offset=1, stop_color=bottom)
    return tag("linearGradient", stops, id="sky", x2=0, y2=1) + shape("M0 0h400v300H0", "url(#sky)")


def _ground(chance: Random, level: int, colour: str) -> str:
    left, bulge, right = (level + _between(chance, -16, 16) for _ in range(3))
    return shape(f"M0 {left}Q100 {bulge - 14} 200 {level}T400 {right}V300H0", colour)


def _leaves(chance: Random, count: int, top: int, bottom: int, colour: str, size: float) -> str:
    leaves = ""
    for i in range(count):
        x, y = i * 400 // count + _between(chance, 0, 40), _between(chance, top, bottom)
        move = f"translate({x} {y})rotate({_between(chance, 0, 360)})scale({size})"
        leaves += tag("use", href="#leaf", transform=move)
    return tag("g", leaves, fill=colour)


def _tufts(chance: Random, count: int, top: int, height: int, colour: str) -> str:
    blades = ""
    for i in range(count):
        x, y = i * 400 // count + _between(chance, 0, 40), _between(chance, top, 305)
        for lean in (-14, -4, 5, 15):
            rise = _between(chance, height // 2, height)
            blades += f"M{x + lean // 3} {y}q0-{rise // 2} {lean}-{rise}"
    return line(blades, colour, 1.5)


def _pebbles(chance: Random, top: int, colour: str) -> str:
    dots = (f"M{_between(chance, 0, 400)} {_between(chance, top, 300)}h3" for _ in range(26))
    return line("".join(dots), colour, 3)


def _trunks(chance: Random, colour: str) -> str:
    trunks = (
        f"M{x + _between(chance, 0, 50)} 0h{_between(chance, 8, 22)}l6 300h-26"
        for x in range(0, 400, 75)
    )
    return shape("".join(trunks), colour, 0.3)


def _forest(chance: Random) -> str:
    return (
        _sky("#dfe8bd", "#9fb57f")
        + _trunks(chance, "#6d8557")
        + _ground(chance, 105, "#b6b581")
        + _ground(chance, 160, "#c3b081")
        + _leaves(chance, 8, -5, 25, "#7d9f5c", 1.2)
        + _leaves(chance, 11, 140, 300, "#a58c57", 0.8)
    )


def _litter(chance: Random) -> str:
    return (
        _sky("#e9e4c4", "#b9b48a")
        + _trunks(chance, "#8d8560")
        + _ground(chance, 70, "#cdc39a")
        + _leaves(chance, 11, 70, 300, "#c3a468", 1.1)
        + _leaves(chance, 9, 90, 300, "#a5a26d", 0.9)
    )


def _canopy(chance: Random) -> str:
    return (
        _sky("#eef3d3", "#8fbba4")
        + _trunks(chance, "#7ea58c")
        + _leaves(chance, 9, 0, 300, "#a5c79f", 1.9)
        + _leaves(chance, 6, -10, 15, "#5d9170", 1.4)
        + _leaves(chance, 6, 285, 310, "#4c8066", 1.5)
    )


def _meadow(chance: Random) -> str:
    return (
        _sky("#cfe5e6", "#fbf6cf")
        + _ground(chance, 70, "#b5cda0")
        + _ground(chance, 110, "#c3d18d")
        + _tufts(chance, 11, 110, 50, "#8aa75b")
        + _pebbles(chance, 110, "#f6f0c4")
    )


def _savanna(chance: Random) -> str:
    acacia = line("M52 120V92L36 72M52 96L70 70", "#a79a68", 3) + shape(
        "M10 76Q22 56 54 56T98 74Q54 80 10 76", "#aaae75"
    )
    return (
        _sky("#f7dfae", "#fdf6dd")
        + oval(_between(chance, 345, 375), _between(chance, 28, 45), 22, 22, "#fff8e2")
        + placed(acacia, complex(_between(chance, -15, 20), -30), 1.3)
        + _ground(chance, 118, "#e2cd90")
        + _ground(chance, 170, "#d9bb7c")
        + _tufts(chance, 10, 140, 40, "#b3984f")
    )


def _dunes(chance: Random) -> str:
    tracks = line("M20 150l36 90q6 14-8 14M-8 190l26 70q6 14-8 14", "#cfa468", 7, 0.7)
    return (
        _sky("#a9d2e0", "#fff6dc")
        + oval(60, 36, 18, 18, "#fffbea")
        + _ground(chance, 66, "#dfb075")
        + _ground(chance, 100, "#f3c98a")
        + tracks
        + _pebbles(chance, 120, "#dcb97f")
    )


def _rocks(chance: Random) -> str:
    mesas = shape("M0 70L24 44H78L98 84L180 96L250 76L300 82L322 52H372L400 80V200H0", "#d3a588")
    mesas = placed(mesas, complex(_between(chance, -115, 0), _between(chance, -45, -32)), 1.3)
    return (
        _sky("#b6d6e2", "#fff0d0")
        + mesas
        + _ground(chance, 96, "#edd2a6")
        + _pebbles(chance, 125, "#c39f74")
        + _tufts(chance, 5, 130, 26, "#9ba06b")
    )


def _reef(chance: Random) -> str:
    rays = shape("M90 0h40L60 300H-20M190 0h24L190 300h-60M290 0h44l30 300h-80", "#fff", 0.12)
    bubbles = "".join(oval(372 - i % 2 * 9, 62 - i * 13, 2 + i, 2 + i, "#d9f4f4") for i in range(4))
    coral = "M345 296V250l-14-20v-14M345 262l20-22v-22M331 230l-14-6M365 240l16-8M345 250l3-26"
    return (
        _sky("#8fdad9", "#24789f")
        + rays
        + _ground(chance, 280, "#8db9ae")
        + bubbles
        + _tufts(chance, 6, 290, 70, "#2f8a80")
        + line(coral, "#e58f83", 7)
    )


def _marsh(chance: Random) -> str:
    ripples = (
        f"M{_between(chance, -20, 380)} {y}q20 4 {_between(chance, 30, 70)} 0"
        for y in range(62, 300, 12)
    )
    return (
        _sky("#e3edcb", "#b7d2a9")
        + _trunks(chance, "#7fa077")
        + _ground(chance, 30, "#8fb17c")
        + shape("M0 50H400V300H0", "#9cc5b9")
        + line("".join(ripples), "#dcefe2", 1.5)
        + _tufts(chance, 6, 90, 75, "#5f8f58")
    )


HABITATS: dict[str, Callable[[Random], str]] = {
    "forest": _forest,
    "litter": _litter,
    "canopy": _canopy,
    "meadow": _meadow,
    "savanna": _savanna,
    "dunes": _dunes,
    "rocks": _rocks,
    "reef": _reef,
    "marsh": _marsh,
}


def branch(pose: Pose) -> tuple[str, str]:
    """What lies behind the snake, and what lies in front of it."""
    if not pose.branch:
        return "", ""
    start, end = points(pose.branch)
    sprig = "".join(
        placed('<use href="#leaf"/>', 385 - 30j, rect(0.8, it)) for it in (-2.3, -1, 0.3)
    )
    wood = (
        line("M350 0q22-8 35-30", "#5b4129", 4)
        + tag("g", sprig, fill="#3f7a45")
        + line("M0 0H430", "#38271a", 20)
        + line("M0-1H430", "#6f5034", 16)
        + line("M0-5H430", "#97744c", 4)
        + tag("path", d="M0 3H430M430-2H0", stroke="#46311f", stroke_dasharray="26 14 9 21")
    )
    whole = tag("g", placed(wood, start, (end - start) / abs(end - start)), id="branch")
    windows = "".join(f"M{x - 27} 0h54v300h-54z" for x in pose.crossings)
    clip = tag("clipPath", tag("path", d=windows), id="front")
    return whole, clip + tag("use", href="#branch", clip_path="url(#front)")
