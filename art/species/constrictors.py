"""Pythons and boas."""

from art import poses
from art.model import Head, Marks, Snake
from art.patterns import (
    BOW,
    DIAMOND,
    FLECK,
    SADDLE,
    SPOT,
    TRIANGLE,
    flanks,
    one,
    row,
    speckles,
    stripes,
)
from art.svg import INK, line, shape

PITS = line("M51-1h0M47 0h0M43 1h0", "#6b3a30", 2)
PINK = "#b5616a"

SPECIES = (
    Snake(
        "ball_python",
        "Ball python",
        "savanna",
        poses.BALLED,
        24,
        "#2e1f16",
        "#ece3cd",
        Head(
            "python",
            "#33231a",
            "#e6d6b0",
            "#2a1c12",
            slit=True,
            eye=3.6,
            tongue=PINK,
            marks=line("M52-8L36-12Q20-11 2-3", "#d9ad5c", 3.2) + PITS,
        ),
        [
            Marks(
                "#d19c42",
                row(SADDLE, 6, 2.1, 0.36, first=4, around=0.6, rough=0.9),
                "#ecd08c",
                1.1,
            ),
            Marks("#d19c42", row(SPOT, 12, 2, 0.1, first=7, rough=0.6)),
            Marks(
                "#2e1f16",
                [
                    *row(FLECK, 6, 0.36, 0.09, first=3.3, around=0.52),
                    *row(FLECK, 6, 0.36, 0.09, first=4.7, around=0.52),
                ],
            ),
        ],
        neck=0.5,
        taper=0.2,
    ),
    Snake(
        "reticulated_python",
        "Reticulated python",
        "forest",
        poses.COILED,
        20,
        "#8f8163",
        "#e6dcba",
        Head(
            "python",
            "#b9a05a",
            "#e6dcba",
            "#e07b22",
            slit=True,
            eye=3.6,
            marks=line("M31-6L6 4M46-11Q20-18-6-9", INK, 1.6) + PITS,
        ),
        [
            Marks("#d9ac3c", row(DIAMOND, 5.2, 3.3, 0.8)),
            Marks("#a89a7c", row(DIAMOND, 5.2, 2.5, 0.52, rough=0.35), "#1d1814", 3),
            Marks("#f4efe0", row(TRIANGLE, 5.2, 0.9, 0.17, first=5.6, around=0.66), "#1d1814", 2.4),
        ],
        neck=0.58,
        taper=0.3,
        mirrored=True,
    ),
    Snake(
        "green_tree_python",
        "Green tree python",
        "canopy",
        poses.SADDLED,
        21,
        "#35a53d",
        "#e9e565",
        Head(
            "arrow",
            "#3fb044",
            iris="#e6d565",
            slit=True,
            eye=3.8,
            tongue="",
            size=0.95,
            marks=line("M44-14Q60 0 44 14", "#d9e165", 4) + line("M4 0H26", "#24803a", 1.2),
        ),
        [
            Marks("#4b9fc4", speckles(14, 0.3, 0.08, seed=2)),
            Marks("#f7f9e8", [*row(FLECK, 2, 0.4, 0.08, rough=1.4), *speckles(14, 0.14, 0.05)]),
        ],
        neck=0.56,
        taper=0.26,
    ),
    Snake(
        "boa_constrictor",
        "Boa constrictor",
        "forest",
        poses.WINDING,
        22,
        "#bda581",
        "#e6dabb",
        Head(
            "python",
            "#b7a282",
            "#ddd0b3",
            "#a8946a",
            slit=True,
            eye=3.2,
            marks=shape("M46-7L34-9L4 0L6 7L34-4", "#4d3322")
            + line("M48-10Q22-18-4-9", "#4d3322", 1.6),
        ),
        [
            Marks("#ecd9b0", stripes((-1.8, 1.8), first=72)),
            Marks("#553823", row(BOW, 7.4, 2.1, 0.52, first=5, last=68), "#2c1d14", 1),
            Marks("#6f5138", row(DIAMOND, 7.4, 1.7, 0.24, first=8.7, last=70, around=0.74)),
            Marks("#efe3c4", row(FLECK, 7.4, 0.55, 0.08, first=8.7, last=70, around=0.74)),
            Marks("#a3371f", row(SADDLE, 6, 2, 0.7, first=73), "#2c1d14", 1.8),
        ],
        neck=0.54,
        taper=0.3,
        mirrored=True,
    ),
    Snake(
        "green_anaconda",
        "Green anaconda",
        "marsh",
        poses.BASKING,
        27,
        "#5f6b30",
        "",
        Head(
            "python",
            "#525c2c",
            "#b9b060",
            "#7a6428",
            slit=True,
            eye=2.8,
            marks=line("M30-8L4-3", "#cf8a30", 4.5) + line("M31-4L5 3", "#17180f", 3.4),
        ),
        [
            Marks("#b5a63e", flanks(0.85, 1.8)),
            Marks(
                "#17180f",
                [one(SPOT, 4 + i * 3, 1.25, 0.2, 0.22 if i % 2 else -0.22) for i in range(32)],
            ),
            Marks("#e0b53c", row(SPOT, 4.4, 0.7, 0.1, around=0.78, rough=0.5), "#17180f", 2.4),
        ],
        neck=0.52,
        taper=0.28,
    ),
)
