"""Lays cards out on pages, nine to a side, and writes the PDF."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from cardwright.engine.errors import input_error
from cardwright.engine.rules import DeckLike, Rules
from cardwright.engine.settings import SettingValue
from cardwright.engine.writing import write_all
from cardwright.printing.drawing import CARD, HEIGHT, WIDTH, Artist
from cardwright.printing.faces import PrintRun, print_run
from cardwright.printing.fonts import Fonts
from cardwright.printing.pictures import BadPicture, picture
from cardwright.table.pack_files import PackFiles

PAPERS = {"a4": A4, "letter": LETTER}
MOST_CARDS = 10_000
_ACROSS = _DOWN = 3
#: Backs reach this far past the outer cuts, since no printer lines its two sides up exactly.
_BLEED = 2 * mm


@dataclass(frozen=True)
class Printed:
    cards: int
    designs: int
    pages: int
    notes: list[str]


def print_cards(
    rules: Rules,
    file: Path,
    *,
    decks: Sequence[DeckLike],
    settings: Mapping[str, SettingValue],
    paper: str,
    backs: bool,
    back: Path | None,
    fonts: Sequence[str],
) -> Printed:
    run = print_run(rules, decks, settings)
    _check_size(run, rules.name)
    content, notes = io.BytesIO(), dict[str, None]()
    canvas = Canvas(content, pagesize=PAPERS[paper], invariant=True)
    canvas.setTitle(run.title)
    canvas.setCreator("Cardwright")
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge" if backs else "Simplex")
    artist = Artist(canvas, Fonts(fonts, notes), _art_files(rules, run), notes)
    # Each design is drawn once, however many copies there are.
    if backs:
        with _form(canvas, "back"):
            try:
                artist.back(run.title, run.colour, picture(back, CARD) if back else None)
            except BadPicture as error:
                message, hint = f"cannot read `{back}`: {error}", "name an SVG, PNG or JPEG file"
                raise input_error("unreadable-file", message, str(back), hint) from None
    for number, (face, _) in enumerate(run.cards):
        with _form(canvas, f"card{number}"):
            artist.front(face)
    forms = [f"card{number}" for number, (_, count) in enumerate(run.cards) for _ in range(count)]
    sheet = _Sheet(canvas, *PAPERS[paper])
    for start in range(0, len(forms), _ACROSS * _DOWN):
        on_sheet = forms[start : start + _ACROSS * _DOWN]
        sheet.fronts(on_sheet)
        if backs:
            sheet.backs(len(on_sheet), None if back else run.colour)
    pages = canvas.getPageNumber() - 1
    canvas.save()
    write_all({file: content.getvalue()})
    return Printed(len(forms), len(run.cards), pages, list(notes))


def _check_size(run: PrintRun, name: str) -> None:
    count = sum(copies for _, copies in run.cards)
    if not count:
        hint = "add archetypes or a sheet, with quantities above 0"
        raise input_error("empty", f"`{name}` has no cards to print", name, hint)
    if count > MOST_CARDS:
        message = f"that is {count:,} cards, and {MOST_CARDS:,} is the limit"
        raise input_error("limit", message, name, "lower the quantities, or give a `--deck`")


def _art_files(rules: Rules, run: PrintRun) -> dict[str, Path]:
    files, names = PackFiles(), [face.art for face, _ in run.cards]
    files.follow(rules._bundle)
    files.read(names)
    return {name: path for name in names if (path := files.picture(name))}


@contextmanager
def _form(canvas: Canvas, name: str) -> Iterator[None]:
    canvas.beginForm(name, 0, 0, WIDTH, HEIGHT)
    yield
    canvas.endForm()


class _Sheet:
    """The grid is centred, so a sheet that is turned on its long edge has it in the same place."""

    def __init__(self, canvas: Canvas, width: float, height: float) -> None:
        self.canvas, self.width, self.height = canvas, width, height
        self.left, self.top = (width - _ACROSS * WIDTH) / 2, (height + _DOWN * HEIGHT) / 2

    def fronts(self, forms: Sequence[str]) -> None:
        for slot, form in enumerate(forms):
            self._place(form, *self._corner(slot, mirrored=False))
        self.canvas.setStrokeColor("#999999")
        self.canvas.setLineWidth(0.25)
        for x in (self.left + it * WIDTH for it in range(_ACROSS + 1)):
            self.canvas.line(x, 0, x, self.height)
        for y in (self.top - it * HEIGHT for it in range(_DOWN + 1)):
            self.canvas.line(0, y, self.width, y)
        self.canvas.showPage()

    def backs(self, count: int, bleed_colour: str | None) -> None:
        corners = [self._corner(slot, mirrored=True) for slot in range(count)]
        if bleed_colour:
            self.canvas.setFillColor(bleed_colour)
            for x, y in corners:
                size = (WIDTH + 2 * _BLEED, HEIGHT + 2 * _BLEED)
                self.canvas.rect(x - _BLEED, y - _BLEED, *size, stroke=0, fill=1)
        for x, y in corners:
            self._place("back", x, y)
        self.canvas.showPage()

    def _corner(self, slot: int, mirrored: bool) -> tuple[float, float]:
        row, column = divmod(slot, _ACROSS)
        column = _ACROSS - 1 - column if mirrored else column
        return self.left + column * WIDTH, self.top - (row + 1) * HEIGHT

    def _place(self, form: str, x: float, y: float) -> None:
        self.canvas.saveState()
        self.canvas.translate(x, y)
        self.canvas.doForm(form)
        self.canvas.restoreState()
