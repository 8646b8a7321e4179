"""What the drawing of one species is made from."""

from collections.abc import Sequence
from dataclasses import dataclass

# A place on the skin: x runs from the neck (0) to the tail's tip (100), and y round the body,
# from the backbone (0) to the flanks' lower edges (-1 and 1) and on to the belly.
Outline = Sequence[complex]


@dataclass(frozen=True)
class Marks:
    """Patches of one colour on the skin."""

    colour: str
    outlines: Sequence[Outline]
    edge: str = ""
    edge_width: float = 1.5


@dataclass(frozen=True)
class Pose:
    spine: str  # points on the page, from the neck to the tail's tip
    branch: str = ""  # the two ends of a branch
    crossings: tuple[float, ...] = ()  # each x at which the branch passes in front
    afloat: bool = False  # in air or water, with nothing to cast a shadow on


@dataclass(frozen=True)
class Head:
    form: str
    colour: str
    chin: str = ""
    iris: str = "#4a2c12"
    slit: bool = False
    eye: float = 4.2
    marks: str = ""  # painted on the skin, in the head's own coordinates
    extras: str = ""  # horns and the like, which stand out from the outline
    size: float = 1.0
    tongue: str = "#2a1c22"


@dataclass(frozen=True)
class Snake:
    file: str
    title: str
    habitat: str
    pose: Pose
    girth: float  # half the width of the thickest part
    colour: str
    belly: str
    head: Head
    marks: Sequence[Marks] = ()
    neck: float = 0.68  # as a share of the girth
    taper: float = 0.4  # the share of the length over which the tail narrows
    tail: str = ""
    hood: float = 0.0  # half its width
    keeled: bool = False
    mirrored: bool = False
