"""Draws one card, with its bottom left corner at the origin."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from reportlab.lib.colors import HexColor, Whiter
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from cardwright.printing.faces import Badge, Face
from cardwright.printing.fonts import Fonts
from cardwright.printing.pictures import BadPicture, icon, picture
from cardwright.printing.setting import Box, Passage, set_text

WIDTH, HEIGHT = 63 * mm, 88 * mm
CARD = Box(0, 0, WIDTH, HEIGHT)
#: Left white, so that a cut that is a little off spoils nothing.
_EDGE = 2.5 * mm
_INNER = WIDTH - 2 * _EDGE
_BADGE = 10 * mm
_SMALLEST_LEGIBLE = 5
_LONG_TEXT = 220


@dataclass
class Artist:
    canvas: Canvas
    fonts: Fonts
    #: The file for each `art` that has one.
    files: Mapping[str, Path]
    notes: dict[str, None]

    def front(self, face: Face) -> None:
        if face.is_pips:
            self._playing_card(face)
            return
        canvas, top = self.canvas, HEIGHT - _EDGE
        corners = {it.corner for it in face.badges}
        self._fill(Box(_EDGE, _EDGE, _INNER, HEIGHT - 2 * _EDGE), face.tint, 2.5 * mm)
        left, right = (
            _BADGE + mm if f"top {it}" in corners else 2 * mm for it in ("left", "right")
        )
        title = Box(_EDGE + left, top - 10.5 * mm, _INNER - left - right, 10 * mm)
        self._text(title, 12, Passage(face.name, "bold", _ink_on(face.tint)))

        art_height = (24 if len(face.text + face.flavour) > _LONG_TEXT else 36) * mm
        art = Box(_EDGE + mm, title.y - 0.5 * mm - art_height, _INNER - 2 * mm, art_height)
        if image := self._art(face, art):
            canvas.drawImage(image, art.x, art.y, art.width, art.height)
        else:
            canvas.setFillColor(Whiter(HexColor(face.tint), 0.2))
            canvas.rect(art.x, art.y, art.width, art.height, stroke=0, fill=1)
            self._emblem(face, WIDTH / 2, art.y + art.height / 2, art.height * 0.6)
        types = Box(art.x + mm, art.y - 5 * mm, art.width - 2 * mm, 5 * mm)
        self._text(types, 7.5, Passage(face.types, "bold", _ink_on(face.tint)))

        panel = Box(art.x, _EDGE + mm, art.width, types.y - _EDGE - mm)
        self._fill(panel, "#ffffff", 1.5 * mm)
        foot = _BADGE - 0.5 * mm if any(it.startswith("bottom") for it in corners) else mm
        words = Box(
            panel.x + 2 * mm, panel.y + foot, panel.width - 4 * mm, panel.height - foot - mm
        )
        self._words(face, words)
        for badge in face.badges:
            self._badge(badge)

    def back(self, title: str, colour: str, image: ImageReader | None) -> None:
        if image:
            self.canvas.drawImage(image, 0, 0, WIDTH, HEIGHT)
            return
        ink, inset = _ink_on(colour), 6 * mm
        self._fill(CARD, colour, 0)
        self.canvas.setStrokeColor(ink)
        self.canvas.setLineWidth(1)
        self.canvas.roundRect(inset, inset, WIDTH - 2 * inset, HEIGHT - 2 * inset, 3 * mm)
        self._text(Box(9 * mm, 24 * mm, 45 * mm, 40 * mm), 22, Passage(title, "bold", ink))

    def _playing_card(self, face: Face) -> None:
        rank = face.badges[0].shown if face.badges else face.name
        middle = Box(14 * mm, 20 * mm, 35 * mm, 48 * mm)
        if face.text:
            middle = Box(middle.x, 42 * mm, middle.width, 32 * mm)
            self._words(face, Box(middle.x, 6 * mm, middle.width, 34 * mm))
        if image := self._art(face, middle):
            self.canvas.drawImage(image, middle.x, middle.y, middle.width, middle.height)
        else:
            self._emblem(face, WIDTH / 2, middle.y + middle.height / 2, 26 * mm)
        for _ in ("upright", "upside down"):
            index = Box(3 * mm, HEIGHT - 14 * mm, 11 * mm, 11 * mm)
            self._text(index, 24, Passage(rank, "bold", face.tint))
            self._emblem(face, 8.5 * mm, HEIGHT - 18 * mm, 7 * mm)
            self.canvas.translate(WIDTH, HEIGHT)
            self.canvas.rotate(180)

    def _words(self, face: Face, box: Box) -> None:
        flavour = Passage(face.flavour, "italic", "#555555", 0.8)
        if self._text(box, 10, Passage(face.text), flavour) < _SMALLEST_LEGIBLE:
            self.notes[f"the text of {face.name} is too small to read: shorten it"] = None

    def _art(self, face: Face, box: Box) -> ImageReader | None:
        why = "there is no such picture in the game's folder"
        try:
            if face.art in self.files:
                return picture(self.files[face.art], box)
        except BadPicture as error:
            why = str(error)
        if face.art:
            self.notes[f"{face.name} is printed without `{face.art}`: {why}"] = None
        return None

    def _emblem(self, face: Face, x: float, y: float, side: float) -> None:
        box = Box(x - side / 2, y - side / 2, side, side)
        if face.icon:
            self.canvas.drawImage(icon(face.icon, face.tint), box.x, box.y, side, side, mask="auto")
        else:
            self._text(box, side * 0.8, Passage(face.symbol or face.name[:1], "bold", face.tint))

    def _badge(self, badge: Badge) -> None:
        x = _EDGE + 0.5 * mm if "left" in badge.corner else WIDTH - _EDGE - _BADGE - 0.5 * mm
        y = _EDGE + 0.5 * mm if "bottom" in badge.corner else HEIGHT - _EDGE - _BADGE - 0.5 * mm
        ink = _ink_on(badge.colour)
        self.canvas.setFillColor(badge.colour)
        self.canvas.setStrokeColor("#ffffff")
        self.canvas.setLineWidth(0.8)
        self.canvas.roundRect(x, y, _BADGE, _BADGE, 2 * mm, stroke=1, fill=1)
        number = Box(x + mm / 2, y + 3 * mm, _BADGE - mm, 6.6 * mm)
        self._text(number, 15, Passage(badge.shown, "bold", ink))
        label = Box(x + mm / 2, y + 0.9 * mm, _BADGE - mm, 2.4 * mm)
        self._text(label, 5.5, Passage(badge.label, "regular", ink))

    def _fill(self, box: Box, colour: str, radius: float) -> None:
        self.canvas.setFillColor(colour)
        self.canvas.roundRect(box.x, box.y, box.width, box.height, radius, stroke=0, fill=1)

    def _text(self, box: Box, largest: float, *passages: Passage) -> float:
        return set_text(self.canvas, self.fonts, box, passages, largest)


def _ink_on(colour: str) -> str:
    red, green, blue = HexColor(colour).rgb()
    return "#1b1b1b" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.65 else "#ffffff"
