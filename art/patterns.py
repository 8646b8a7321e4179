"""The markings that snakes share, as outlines on the skin. Lengths are in hundredths of a body."""

from cmath import rect
from collections.abc import Sequence
from math import pi
from random import Random

from art.body import points, steps
from art.model import Outline

# Each motif is one unit long on either side of its centre, and a repeated point is a corner.
RING = points("-1,-1.8 -1,-.8 -1,0 -1,.8 -1,1.8 1,1.8 1,.8 1,0 1,-.8 1,-1.8")
CHEVRON = points("0,-1.8 0,-.8 -2,0 -2,0 0,.8 0,1.8 2,1.8 2,.8 0,0 0,0 2,-.8 2,-1.8")
DIAMOND = points("-1,0 -1,0 0,-1 0,-1 1,0 1,0 0,1 0,1")
SADDLE = points("-1,-1 0,-1.1 1,-1 1,0 1,1 0,1.1 -1,1 -1,0")
OBLONG = points("-1,-1 -1,-1 1,-1 1,-1 1,1 1,1 -1,1 -1,1")
HOURGLASS = points("-1,-1.8 -1.1,-.75 -.1,0 -1.1,.75 -1,1.8 1,1.8 1.1,.75 .1,0 1.1,-.75 1,-1.8")
BOW = points("-1.2,-1 -.3,0 -1.2,1 0,.9 1.2,1 .3,0 1.2,-1 0,-.9")
TRIANGLE = points("-1,1 -1,1 0,-1 0,-1 1,1 1,1")
SPOT = [rect(1.1, i * pi / 3) for i in range(6)]
FLECK = points("-1.3,0 0,-1.3 1.3,0 0,1.3")


def one(motif: Outline, at: float, length: float, width: float = 1, around: float = 0) -> Outline:
    """The motif at one place. `length` and `width` are measured from its centre."""
    return [complex(at + it.real * length, around + it.imag * width) for it in motif]


def row(
    motif: Outline,
    every: float,
    length: float,
    width: float = 1,
    *,
    first: float = 3,
    last: float = 100,
    around: float = 0,
    rough: float = 0,
) -> list[Outline]:
    """The motif repeated down the back, or down both flanks if `around` is given."""
    chance = Random(1)

    def roughened(point: complex) -> complex:
        return point + rough * complex(chance.random() - 0.5, chance.random() - 0.5)

    return [
        one([roughened(it) for it in motif], first + i * every, length, width * side, around * side)
        for i in range(int((last - first) / every + 1e-6) + 1)
        for side in ((-1, 1) if around else (1,))
    ]


def stripes(*spans: tuple[float, float], first: float = -1, last: float = 100) -> list[Outline]:
    """Lengthwise stripes, each between two places round the body."""
    stations = [first, *steps(first, last, 2), last]
    return [
        [complex(at, near) for at in stations] + [complex(at, far) for at in reversed(stations)]
        for near, far in spans
    ]


def flanks(near: float, far: float, first: float = -1, last: float = 100) -> list[Outline]:
    return stripes((near, far), (-near, -far), first=first, last=last)


def speckles(count: int, length: float, width: float, seed: int = 1) -> Sequence[Outline]:
    chance = Random(seed)
    return [
        one(FLECK, (i + chance.random()) * 96 / count, length, width, chance.random() * 1.8 - 0.9)
        for i in range(count)
    ]
