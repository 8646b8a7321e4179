"""Kingsnakes, keelbacks, tree snakes and the other colubrids."""

from art import poses
from art.model import Head, Marks, Snake
from art.patterns import (
    CHEVRON,
    DIAMOND,
    FLECK,
    RING,
    SADDLE,
    SPOT,
    flanks,
    one,
    row,
    stripes,
)
from art.svg import INK, line, oval, shape, tag

BLACK = "#1b191b"
RED_TONGUE = "#c3302c"
LIP_BARS = line("M19-1l-2 5M27 0l-2 4M35-1l-1 4", BLACK, 0.9, 0.6)

SPECIES = (
    Snake(
        "red_necked_keelback",
        "Red-necked keelback",
        "marsh",
        poses.LOOPED,
        12.5,
        "#6c7040",
        "#ddd9b0",
        Head(
            "oval", "#5f7a45", "#efead0", "#8a6a2a", eye=5, marks=shape("M28-1L22 7H27L32-1", BLACK)
        ),
        [
            Marks("#d8391f", stripes((-1.8, 1.8), first=2, last=14)),
            Marks("#e8b73a", [one(RING, 1.8, 0.7)]),
            Marks("#b54c26", [one(CHEVRON, 13.6, 0.9)]),
            Marks("#8f5f33", [one(CHEVRON, 15.2, 0.8)]),
            Marks("#33361f", row(FLECK, 2.4, 0.4, 0.16, first=9, around=0.38)),
        ],
        neck=0.8,
        keeled=True,
    ),
    Snake(
        "scarlet_kingsnake",
        "Scarlet kingsnake",
        "forest",
        poses.MEANDER,
        11.5,
        "#d92c1c",
        "",
        Head(
            "oval",
            "#d92c1c",
            eye=3.6,
            marks=shape("M-14-20H22Q26 0 18 20H-14", BLACK) + shape("M0-20H9V20H0", "#f7d648"),
            tongue=RED_TONGUE,
        ),
        [
            Marks(BLACK, row(RING, 8, 1.75, first=7.5)),
            Marks("#f7d648", row(RING, 8, 0.65, first=7.5)),
        ],
        neck=0.85,
        taper=0.3,
        mirrored=True,
    ),
    Snake(
        "california_kingsnake",
        "California kingsnake",
        "rocks",
        poses.LOOPED,
        14,
        "#261c18",
        "",
        Head(
            "oval",
            "#261c18",
            "#f5edd0",
            eye=3.8,
            marks=shape("M38-14Q36-4 42 2H54V-14", "#f5edd0")
            + oval(10, -10, 4, 2.4, "#f5edd0")
            + LIP_BARS,
        ),
        [
            Marks(
                "#f5edd0",
                row(
                    [complex(it.real * (0.75 + abs(it.imag) * 0.5), it.imag) for it in RING],
                    4.5,
                    0.7,
                    rough=0.25,
                ),
            )
        ],
        neck=0.78,
        taper=0.3,
        mirrored=True,
    ),
    Snake(
        "corn_snake",
        "Corn snake",
        "meadow",
        poses.WINDING,
        13.5,
        "#e58a3c",
        "#f6ecd8",
        Head(
            "oval",
            "#e58a3c",
            "#f6e3c4",
            "#c8561e",
            tongue=RED_TONGUE,
            marks=tag(
                "path",
                d="M36-14L39-10L10 6L6 2zM-4-10L24-15L20-10L0-4z",
                fill="#bd2f1a",
                stroke=BLACK,
                stroke_width=0.8,
            )
            + LIP_BARS,
        ),
        [
            Marks("#bd2f1a", row(SADDLE, 4.4, 1.3, 0.48, rough=0.35), BLACK, 1.2),
            Marks("#bd2f1a", row(FLECK, 4.4, 0.55, 0.16, first=5.2, around=0.74), BLACK, 0.7),
            Marks(BLACK, row(FLECK, 2.6, 0.5, 0.14, around=1.15)),
        ],
        neck=0.75,
    ),
    Snake(
        "common_garter_snake",
        "Common garter snake",
        "meadow",
        poses.MEANDER,
        11.5,
        "#282a1d",
        "#b9c594",
        Head("oval", "#454a2a", "#e3e0a0", "#8a5a20", eye=4.8, marks=LIP_BARS, tongue=RED_TONGUE),
        [
            Marks("#c8492a", row(FLECK, 2, 0.36, 0.15, around=0.46, last=85)),
            Marks("#f0df6c", [*stripes((-0.1, 0.1)), *flanks(0.66, 0.86)]),
        ],
        neck=0.82,
        keeled=True,
    ),
    Snake(
        "eastern_hognose",
        "Eastern hognose snake",
        "litter",
        poses.COILED,
        17,
        "#d3a34f",
        "#e6d9ae",
        Head(
            "upturned",
            "#bf8f45",
            "#ecdcae",
            "#8a5a20",
            marks=line("M32-15L27-4L12 6", "#3a2817", 4.5) + oval(4, -8, 11, 5, "#2a1d12"),
        ),
        [
            Marks("#3f2b18", row(SADDLE, 4.4, 1.25, 0.38, rough=0.5), "#f0d893", 1),
            Marks("#3f2b18", row(SPOT, 4.4, 0.75, 0.18, first=5.2, around=0.68, rough=0.5)),
        ],
        neck=0.82,
        taper=0.3,
        keeled=True,
        mirrored=True,
    ),
    Snake(
        "grass_snake",
        "Grass snake",
        "marsh",
        poses.SWIMMING,
        12.5,
        "#6d7a4b",
        "#dfe0bb",
        Head(
            "oval",
            "#5b6840",
            "#f0eccb",
            "#b9822f",
            eye=4.6,
            marks=LIP_BARS + shape("M-1-18H12Q7-2 13 12H0Q-4 0-1-18", "#f8dc45"),
        ),
        [
            Marks(
                BLACK,
                [
                    one(RING, 1.2, 1.1),
                    *row(FLECK, 3, 0.3, 0.24, first=6, around=0.68),
                    *row(FLECK, 3, 0.2, 0.07, first=7.5, around=0.2),
                ],
            )
        ],
        neck=0.8,
        keeled=True,
        mirrored=True,
    ),
    Snake(
        "ring_necked_snake",
        "Ring-necked snake",
        "litter",
        poses.CORKSCREW,
        10.5,
        "#454d58",
        "",
        Head("blunt", "#292d35", "#f5b23a", eye=3.6),
        [
            Marks("#f7a722", flanks(0.66, 1.8)),
            Marks("#e2421f", stripes((-1.8, 1.8), first=77)),
            Marks(BLACK, [*row(FLECK, 2.4, 0.2, 0.07, around=1, last=75), one(RING, 1.9, 1.2)]),
            Marks("#f9a825", [one(RING, 1.9, 0.75)]),
        ],
        neck=0.92,
        taper=0.35,
    ),
    Snake(
        "rough_green_snake",
        "Rough green snake",
        "canopy",
        poses.HANGING,
        9,
        "#6cc236",
        "",
        Head("oval", "#6cc236", "#f4f4b8", "#d9c25a", eye=5.6, size=1.1, tongue="#d9766a"),
        [Marks("#f1f2ab", flanks(0.74, 1.8))],
        neck=0.88,
        taper=0.55,
        keeled=True,
    ),
    Snake(
        "paradise_tree_snake",
        "Paradise tree snake",
        "canopy",
        poses.GLIDING,
        11,
        "#18201a",
        "#cfe07a",
        Head(
            "coffin",
            "#18201a",
            "#e4ec9c",
            "#a89a3a",
            eye=5.2,
            marks=line("M8-15v9M17-15v8M26-15v6M46-12v5", "#d9e457", 2.6),
        ),
        [
            Marks(
                "#9fdc48",
                [
                    *row(FLECK, 2.2, 0.55, 0.14, first=1, around=0.36, last=90),
                    *row(FLECK, 2.2, 0.6, 0.15, first=2.1, around=0.68, last=90),
                ],
            ),
            Marks("#ee4a22", row(FLECK, 4.4, 0.85, 0.2, first=2, last=85)),
        ],
        neck=0.8,
    ),
    Snake(
        "boomslang",
        "Boomslang",
        "savanna",
        poses.DRAPED,
        11.5,
        "#62b545",
        "#dbe56a",
        Head(
            "blunt",
            "#62b545",
            "#dbe56a",
            "#9cba4a",
            eye=7,
            size=1.2,
            marks=line("M4-12l6 7-5 6M12-13l4 8-3 6", BLACK, 0.9),
        ),
        [
            Marks(
                "#16241a",
                [
                    *row(FLECK, 1.9, 0.14, 0.2, first=1),
                    *row(FLECK, 1.9, 0.14, 0.2, first=1.95, around=0.45),
                ],
            )
        ],
        neck=0.8,
        keeled=True,
    ),
    Snake(
        "common_egg_eater",
        "Common egg-eater",
        "savanna",
        poses.AT_AN_EGG,
        11.5,
        "#a99a80",
        "#e9e0c8",
        Head(
            "blunt",
            "#a99a80",
            "#e9e0c8",
            "#c9b078",
            slit=True,
            eye=4.8,
            tongue="",
            marks=line("M2-2L14-13M-6-2L5-13", "#3f3128", 3) + LIP_BARS,
            extras=tag("g", oval(68, 10, 24, 18, "#dccfb4"), stroke=INK, stroke_width=0.8)
            + oval(66, 7, 20.5, 14, "#f9f2df")
            + line("M60 6h0M72 2h0M77 12h0M66 16h0M81 5h0M55 13h0", "#a8815a", 2),
        ),
        [
            Marks(
                "#3f3128",
                [
                    *row(DIAMOND, 3.3, 1.25, 0.42, first=4),
                    *row(FLECK, 3.3, 0.35, 0.24, first=5.6, around=0.68),
                ],
            )
        ],
        neck=0.88,
        keeled=True,
    ),
)
