"""Heads. Each is drawn facing right from a neck at the origin, whose radius is 10."""

from dataclasses import dataclass

from art.model import Head
from art.svg import INK, line, oval, placed, shape, tag


@dataclass(frozen=True)
class Form:
    outline: str
    eye: complex
    snout: complex
    mouth: str = ""  # a head without one is seen from above


FORMS = {
    "oval": Form(
        "M-12-10C0-10 6-15 20-14.5S40-10 47-5Q52-1 48 4C42 10 26 13 14 13S0 10-12 10",
        30 - 5.5j, 49 + 2j, "M49 2C40 5 28 5 20 5Q13 5 9 2",
    ),
    "blunt": Form(
        "M-12-10C0-10 6-13 18-13S34-11 39-6Q44 0 39 6C33 11 22 12 14 12S0 10-12 10",
        27 - 4.5j, 41 + 2j, "M41 2C34 5 26 5 20 5Q13 5 9 3",
    ),
    "hooded": Form(
        "M-4 2C-4-8 6-14 18-13S35-11 41-6Q46 0 41 6C35 11 22 13 14 13S-4 10-4 2",
        29 - 4.5j, 43 + 2j, "M43 2C36 5 28 5 21 5Q14 5 10 3",
    ),
    "coffin": Form(
        "M-12-10C0-10 6-14 18-14L38-12Q50-9 54-5Q57 0 53 4C44 9 26 13 14 13S0 10-12 10",
        37 - 5j, 55 + 1j, "M54 2C44 5 30 6 20 5Q12 4 8 0",
    ),
    "upturned": Form(
        "M-12-10C0-11 6-16 20-15S36-9 42-9L50-13Q51-3 44 4C38 11 26 14 14 14S0 10-12 10",
        28 - 6j, 45 + 3j, "M45 2C38 6 28 6 20 6Q13 6 9 3",
    ),
    "python": Form(
        "M-12-10C-2-10 2-18 16-17S34-14 40-12L52-8Q58-5 56 2"
        "Q55 7 48 9C36 12 26 16 14 16S-2 10-12 10",
        35 - 7j, 56 + 3j, "M56 3C46 4 36 7 24 6Q14 6 8 3",
    ),
    "viper": Form(
        "M-12-10C-3-10-2-20 12-20S30-17 37-16L50-11Q55-9 53-1"
        "Q52 7 44 10C34 14 24 19 12 19S-3 10-12 10",
        35 - 8j, 53 + 2j, "M52 2C44 5 34 8 24 8Q14 8 8 5",
    ),
    "arrow": Form(
        "M-12-10C-2-10-4-25 10-25C22-25 38-17 48-10Q54-7 54 0"
        "T48 10C38 17 22 25 10 25C-4 25-2 10-12 10",
        37 - 12.5j, 54,
    ),
}  # fmt: skip

GAPE = (
    "M-12-10C0-10 6-16 18-18L38-21Q50-21 53-17Q55-13 50-11Q30-7 14 2Q28 14 46 19"
    "Q48 23 42 23C28 22 20 14 10 13S0 10-12 10"
)
FORMS["gaping"] = Form(GAPE, 35 - 14j, 54, "M14 2Q10 2 8 0")

FADE = (
    '<linearGradient id="nape" x2=".14"><stop/>'
    '<stop offset="1" stop-color="#fff"/></linearGradient>'
    '<mask id="neck"><path d="M-12-50h100v100h-100z" fill="url(#nape)"/></mask>'
    '<filter id="round" y="-1" height="3"><feGaussianBlur stdDeviation="2"/></filter>'
    '<pattern id="grain" width="5" height="4" patternUnits="userSpaceOnUse">'
    '<path d="M2.5 0q-3 2 0 4M5-2q-3 2 0 4q-3 2 0 4" fill="none" stroke="#000" stroke-width=".4"/>'
    "</pattern>"
)


def _eye(head: Head, at: complex) -> str:
    size = head.eye
    pupil = (size * 0.24, size * 0.88) if head.slit else (size * 0.62, size * 0.62)
    eye = (
        oval(0, 0, size + 0.8, size + 0.8, INK)
        + oval(0, 0, size, size, head.iris)
        + oval(0, 0, *pupil, "#050403")
        + oval(-size * 0.38, -size * 0.4, size * 0.24, size * 0.22, "#fff")
    )
    return placed(eye, at, 1)


def _face(form: Form) -> str:
    """The mouth, the nostrils, and the seams between the lips' and the crown's plates."""
    tip = int(form.snout.real)
    if not form.mouth:
        return line("M49-4v-1M49 4v1", INK, 1.8)
    if form.outline == GAPE:
        return line(form.mouth + "M48-17h1", INK, 1.4)
    seams = "".join(f"M{x} 0q-1 4 0 10" for x in range(15, tip - 4, 6))
    seams += f"M{tip - 10}-11l-1 9M12-15q3 7 10 7M22-16v14l-12-2"
    return (
        line(seams, "#000", 0.4, 0.2) + line(form.mouth, INK, 1) + line(f"M{tip - 6}-4h1", INK, 1.8)
    )


def draw_head(head: Head) -> str:
    form = FORMS[head.form]
    skin = shape(form.outline, head.colour)
    if head.chin:
        skin += shape("M-12 7Q10 1 24 1T60-2V30H-12", head.chin)
    shading = line(form.outline, "#0c0806", 6, 0.42) + line("M2-7Q16-13 38-8", "#fff", 4, 0.3)
    skin += head.marks + shape(form.outline, "url(#grain)", 0.28)
    skin += tag("g", shading, filter="url(#round)") + _face(form)
    face = tag("g", skin, clip_path="url(#head)") + line(form.outline, INK, 0.9)
    behind = ""
    if form.outline == GAPE:
        behind = shape("M10 2L20-10L49-13Q28 0 45 20L24 15", "#1c1d2b") + shape(
            "M42-10l1 7 3-8", "#fff"
        )
    elif head.tongue:
        fork = line("M-2 0q7 3 12 0q4-2 7-6M10 0q4-1 9 1", head.tongue, 1.3)
        behind = placed(fork, form.snout, 1)
    eyes = _eye(head, form.eye) + ("" if form.mouth else _eye(head, form.eye.conjugate()))
    clip = tag("clipPath", tag("path", d=form.outline), id="head")
    return FADE + clip + behind + tag("g", face, mask="url(#neck)") + eyes + head.extras
