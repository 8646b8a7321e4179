"""What a tail may end in, drawn pointing right from its tip at the origin."""

from art.svg import INK, line, oval, tag

_BEADS = "".join(oval(30 - 4.5 * i, 0, 3.4, min(7, 3.6 + i * 0.8), "#dcc592") for i in range(8))
_LEGS = "".join(
    f"M{x} 0q{x // 2 + 3} {side * 12} {x + 4} {side * 17}"
    for x in range(-12, 5, 4)
    for side in (-1, 1)
)

TAILS = {
    "rattle": tag("g", _BEADS, stroke=INK, stroke_width=0.8)
    + line("M14-13q9-1 17 4M14 13q9 1 17-4M18-18q7 0 12 3M18 18q7 0 12-3", "#fff", 1.2, 0.8),
    "spider": line(_LEGS, "#43291a", 1.5)
    + tag("g", oval(8, 0, 9, 5.5, "#b9703c"), stroke=INK, stroke_width=0.9),
}
