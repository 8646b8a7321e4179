"""Cobras, mambas and their kin."""

from art import poses
from art.body import points
from art.model import Head, Marks, Snake
from art.patterns import (
    CHEVRON,
    OBLONG,
    RING,
    SADDLE,
    SPOT,
    one,
    row,
    speckles,
    stripes,
)
from art.svg import shape, tag

BLACK = "#1b191b"
THROAT = points("0,-.3 .1,-.4 .3,-.32 .6,-.5 1,-.62 1,.62 .6,.5 .3,.32 .1,.4 0,.3")
SPECTACLES = points("-1,-.3 .2,-.32 1.2,0 .2,.32 -1,.3 -1,.2 0,.22 .7,0 0,-.22 -1,-.2")


def _throat(colour: str, length: float) -> list[Marks]:
    """The broad plates that a reared snake shows from the front."""
    plates = row(OBLONG, 0.7, 0.035, 0.33, first=1.5, last=length - 2)
    return [Marks(colour, [one(THROAT, 0, length)]), Marks("#8a6f4a", plates)]


SPECIES = (
    Snake(
        "king_cobra",
        "King cobra",
        "forest",
        poses.REARED_TALL,
        14,
        "#56522b",
        "#b9ab6c",
        Head("hooded", "#7b6c33", "#ecc460", "#9a6a22", size=1.08),
        [
            Marks("#e2d594", row(CHEVRON, 3.6, 0.28, first=17)),
            *_throat("#ecc460", 16),
            Marks("#3a3520", row(SADDLE, 1.5, 0.3, 0.42, first=6.5, last=8)),
        ],
        hood=29,
        neck=0.8,
    ),
    Snake(
        "indian_cobra",
        "Indian cobra",
        "meadow",
        poses.REARED,
        15,
        "#9a7443",
        "#e2cf9f",
        Head("hooded", "#8d683a", "#e8d6a8", size=1.08),
        [
            Marks("#d9c08a", speckles(50, 0.16, 0.07)),
            Marks("#ecdcb0", [one(SPECTACLES, 6.3, 2.1, 0.95)], "#2b1d12", 1.6),
            Marks("#ecdcb0", row(SPOT, 9, 1.15, 0.15, first=4.5, last=4.5, around=0.28), "#2b1d12"),
            Marks("#2b1d12", row(SPOT, 9, 0.6, 0.08, first=4.5, last=4.5, around=0.28)),
        ],
        hood=47,
        neck=0.75,
        mirrored=True,
    ),
    Snake(
        "mozambique_spitting_cobra",
        "Mozambique spitting cobra",
        "savanna",
        poses.REARED,
        14,
        "#7a6f5c",
        "#e8a98a",
        Head(
            "hooded",
            "#857458",
            "#ecbb9c",
            size=1.1,
            tongue="",
            extras=tag(
                "path",
                d="M42 3Q80-12 135-8M42 3Q85-2 140 12M42 3Q85-8 142 1",
                stroke="#c98f1c",
                stroke_width=1.6,
                stroke_dasharray="14 4 5 5 1 5 1 6",
            ),
        ),
        [
            Marks("#3c352d", speckles(46, 0.18, 0.07)),
            *_throat("#eda988", 17),
            Marks(
                BLACK,
                [
                    one(SADDLE, 5.4, 0.75, 0.42),
                    one(SADDLE, 7.7, 0.45, 0.44),
                    one(SADDLE, 9.6, 0.25, 0.44),
                ],
            ),
        ],
        hood=37,
        neck=0.78,
    ),
    Snake(
        "black_mamba",
        "Black mamba",
        "savanna",
        poses.RAISED,
        12,
        "#6d6e66",
        "#d6d6c4",
        Head(
            "gaping",
            "#6d6e66",
            eye=3.4,
            marks=shape("M-12 6L14 3L50 20V30H-12", "#d6d6c4"),
            size=1.1,
        ),
        [Marks("#55564f", row(CHEVRON, 2.6, 0.3, 0.5, first=50))],
        neck=0.85,
    ),
    Snake(
        "eastern_green_mamba",
        "Eastern green mamba",
        "canopy",
        poses.DRAPED,
        11.5,
        "#3fae2f",
        "#cde65a",
        Head("coffin", "#45b233", "#cde65a", "#8a8a2a", eye=3.8),
        [Marks("#a6d93c", speckles(36, 0.18, 0.08))],
        neck=0.85,
        mirrored=True,
    ),
    Snake(
        "inland_taipan",
        "Inland taipan",
        "rocks",
        poses.COILED,
        14,
        "#a87c38",
        "#edcf6c",
        Head("coffin", "#2c231d", "#8f7444", "#2a1a10"),
        [
            Marks("#2c231d", [one(RING, 0, 2.2)]),
            Marks("#6b4a22", row(CHEVRON, 1.7, 0.14, 0.3)),
            Marks("#4a331b", speckles(30, 0.2, 0.07)),
        ],
        neck=0.75,
    ),
    Snake(
        "eastern_coral_snake",
        "Eastern coral snake",
        "litter",
        poses.WINDING,
        11.5,
        "#cf2a1e",
        "",
        Head("blunt", BLACK, eye=2.8, iris="#222", marks=shape("M3-20H19V20H3", "#f7cf2a")),
        [
            Marks(BLACK, speckles(50, 0.14, 0.09)),
            Marks(
                "#f7cf2a",
                [*row(RING, 10.5, 3, first=10.5, last=75), *stripes((-1.8, 1.8), first=81)],
            ),
            Marks(BLACK, [*row(RING, 10.5, 2.1, first=0, last=85), *row(RING, 5, 1.6, first=89.5)]),
        ],
        neck=0.92,
        taper=0.25,
    ),
    Snake(
        "banded_sea_krait",
        "Banded sea krait",
        "reef",
        poses.SWIMMING,
        13,
        "#a9c6de",
        "#efeccb",
        Head(
            "blunt",
            BLACK,
            eye=3,
            tongue="",
            marks=shape("M33-16Q30-4 33 0L10 1L8 6H50V-16M14-9H34V-16H12", "#f0dc78"),
        ),
        [Marks("#15171f", row(RING, 4.4, 1.05, first=2.6))],
        neck=0.82,
        tail="paddle",
    ),
)
