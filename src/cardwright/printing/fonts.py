"""Finds a font for each character, among those that the user names and those of the system."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Literal

import reportlab
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

from cardwright.engine.errors import input_error

Style = Literal["regular", "bold", "italic"]

#: By file name. The last comes with ReportLab, and has only Western letters.
_USUAL: dict[Style, tuple[str, ...]] = {
    "regular": ("NotoSans-Regular", "LiberationSans-Regular", "Arial", "DejaVuSans", "Vera"),
    "bold": (
        "NotoSans-Bold",
        "LiberationSans-Bold",
        "arialbd",
        "Arial Bold",
        "DejaVuSans-Bold",
        "VeraBd",
    ),
    "italic": (
        "NotoSans-Italic",
        "LiberationSans-Italic",
        "ariali",
        "Arial Italic",
        "DejaVuSans-Oblique",
        "VeraIt",
    ),
}
_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "$WINDIR/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
)
#: PDF readers supply these themselves. Each goes with an encoding that has the same characters.
_EAST_ASIAN = {"HeiseiKakuGo-W5": "shift_jis", "STSong-Light": "gbk", "HYGothic-Medium": "euc_kr"}
_NOT_EMBEDDED = (
    "no installed TrueType font has this Chinese, Japanese or Korean text, so some PDF readers "
    "and printers will show blanks or boxes: name a `.ttf` or `.ttc` file with `--font`"
)
#: Scripts that run from the right, or whose letters join or change places.
_SHAPED = re.compile("[\u0590-\u0dff\u0f00-\u109f\u1780-\u17ff]")


class Fonts:
    def __init__(self, own: Sequence[str], notes: dict[str, None]) -> None:
        self._own = [_own_font(it) for it in own]
        self._notes = notes
        self._chosen: dict[tuple[str, Style], str | None] = {}

    def runs(self, text: str, style: Style) -> list[tuple[str, str]]:
        """Stretches of the text, each with the name of its font."""
        text = "".join(it if self._font_for(it, style) else "?" for it in text)
        grouped = groupby(text, lambda it: self._font_for(it, style) or "")
        return [(font, "".join(letters)) for font, letters in grouped]

    def width(self, text: str, style: Style) -> float:
        """At a size of 1."""
        return sum(pdfmetrics.stringWidth(run, font, 1) for font, run in self.runs(text, style))

    def _font_for(self, letter: str, style: Style) -> str | None:
        if (letter, style) not in self._chosen:
            fitting = (it for it in self._candidates(style) if it.face.charToGlyph.get(ord(letter)))
            found = next(fitting, None)
            self._chosen[letter, style] = found.fontName if found else self._last_resort(letter)
            if _SHAPED.match(letter):
                self._notes["right-to-left and Indic text is set letter by letter"] = None
        return self._chosen[letter, style]

    def _candidates(self, style: Style) -> Iterator[TTFont]:
        yield from self._own
        installed = _installed()
        names = [it.lower() for it in (*_USUAL[style], *_USUAL["regular"])]
        paths = (installed[it] for it in dict.fromkeys([*names, *installed]) if it in installed)
        yield from filter(None, map(_loaded, paths))

    def _last_resort(self, letter: str) -> str | None:
        for name, encoding in _EAST_ASIAN.items():
            if unicodedata.east_asian_width(letter) in "WF" and letter.encode(encoding, "ignore"):
                pdfmetrics.registerFont(UnicodeCIDFont(name))
                self._notes[_NOT_EMBEDDED] = None
                return name
        note = f"no font has U+{ord(letter):04X}, so it is printed as `?`: name one with `--font`"
        self._notes[note] = None
        return None


@cache
def _installed() -> dict[str, Path]:
    folders = [Path(os.path.expandvars(it)).expanduser() for it in _FOLDERS]
    found = [it for folder in folders for it in sorted(folder.rglob("*.[tT][tT][fFcC]"))]
    found += sorted((Path(reportlab.__file__).parent / "fonts").glob("Vera*.ttf"))
    return {it.stem.lower(): it for it in found}


@cache
def _loaded(path: Path) -> TTFont | None:
    try:
        font = TTFont(str(path), str(path))
    # It has no one error for damaged files, PostScript outlines and fonts that forbid embedding.
    except Exception:
        return None
    pdfmetrics.registerFont(font)
    return font


def _own_font(name: str) -> TTFont:
    if not (font := _loaded(Path(name).absolute())):
        hint = "name a TrueType file, `.ttf` or `.ttc`, that allows embedding"
        raise input_error("unreadable-file", f"cannot read the font `{name}`", name, hint)
    return font
