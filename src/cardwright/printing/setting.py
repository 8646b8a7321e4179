"""Sets text in a box, as large as will fit."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from cardwright.printing.fonts import Fonts, Style

_LEADING = 1.2
#: Chinese and Japanese may break after any character, but not before their punctuation.
_WORD = re.compile(
    "[\u3040-\u9fff][\u3001\u3002\uff01\uff0c\uff1f]* ?|[^ \u3040-\u9fff]+ ?|(?<![^ ]) "
)


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Passage:
    text: str
    style: Style = "regular"
    colour: str = "#1b1b1b"
    #: Its size, as a share of the box's.
    scale: float = 1


def set_text(
    canvas: Canvas, fonts: Fonts, box: Box, passages: Sequence[Passage], largest: float
) -> float:
    """Centres the passages in the box, and gives the size that they took. Nothing is cut off."""
    passages = [it for it in passages if it.text.strip()]
    size = largest
    while True:
        lines = [
            (passage, line)
            for passage in passages
            for line in _wrapped(
                fonts, passage, box.width / size / passage.scale, size < largest / 2
            )
        ]
        gaps = (len(passages) - 1) * size / 2
        height = gaps + sum(it.scale for it, _ in lines) * size * _LEADING
        widths = [fonts.width(line, it.style) * size * it.scale for it, line in lines]
        if height <= box.height and max(widths, default=0) <= box.width:
            break
        size *= max(0.5, min(0.96, (box.height / height) ** 0.5 * 1.1))
    top = box.y + (box.height + height) / 2
    for number, ((passage, line), width) in enumerate(zip(lines, widths, strict=True)):
        points = size * passage.scale
        top -= size / 2 if number and lines[number - 1][0] is not passage else 0
        x = box.x + (box.width - width) / 2
        canvas.setFillColor(passage.colour)
        for font, run in fonts.runs(line, passage.style):
            canvas.setFont(font, points)
            canvas.drawString(x, top - 0.95 * points, run)
            x += stringWidth(run, font, points)
        top -= points * _LEADING
    return size


def _wrapped(fonts: Fonts, passage: Passage, room: float, break_words: bool) -> Iterator[str]:
    for written in unicodedata.normalize("NFC", passage.text).splitlines():
        spaced = " ".join(written.split())
        # Selectors of a symbol's variant, and joiners, have no shape of their own.
        visible = re.sub("[\ufe0e\ufe0f\u200c\u200d]", "", spaced)
        line, used = "", 0.0
        for word in _WORD.findall(visible):
            too_long = break_words and fonts.width(word, passage.style) > room
            for piece in word if too_long else [word]:
                if line and used + fonts.width(piece.rstrip(), passage.style) > room:
                    yield line.rstrip()
                    line, used = "", 0
                line, used = line + piece, used + fonts.width(piece, passage.style)
        yield line.rstrip()
