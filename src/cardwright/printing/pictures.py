"""Art and icons, as images at the printer's resolution."""

import io
import re
from functools import cache
from pathlib import Path

from PIL import Image, ImageOps
from reportlab.lib.utils import ImageReader
from resvg_py import svg_to_bytes

from cardwright import table
from cardwright.printing.setting import Box

_DOTS_PER_POINT = 300 / 72
_ICON_DOTS = 400


class BadPicture(Exception):
    pass


def picture(path: Path, box: Box) -> ImageReader:
    """It covers the box, and is cropped evenly on the sides that stick out."""
    size = (round(box.width * _DOTS_PER_POINT), round(box.height * _DOTS_PER_POINT))
    try:
        with (
            _drawn(path, max(size)) if path.suffix.lower() == ".svg" else Image.open(path) as image
        ):
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise BadPicture(str(error)) from None
    fitted = ImageOps.fit(upright, size, Image.Resampling.LANCZOS)
    packed = io.BytesIO()
    on_paper = Image.alpha_composite(Image.new("RGBA", size, "white"), fitted)
    on_paper.convert("RGB").save(packed, "JPEG", quality=92)
    packed.seek(0)
    return ImageReader(packed)


def _drawn(path: Path, side: int) -> Image.Image:
    """It fits a square, with enough to spare for a crop."""
    room = side * 3 // 2
    png = svg_to_bytes(
        svg_path=str(path), resources_dir=str(path.parent), width=room, height=room, dpi=96
    )
    return Image.open(io.BytesIO(png))


@cache
def outlines() -> dict[str, str]:
    """The table's own icons, so that paper and screen cannot drift apart."""
    script = (Path(table.__file__).parent / "static/ui/icons.js").read_text(encoding="utf-8")
    return dict(re.findall(r'(\w+):\s+"(M[^"]+)"', script.partition("const SOLIDS")[2]))


@cache
def icon(name: str, colour: str) -> ImageReader:
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">'
        f'<path d="{outlines()[name]}" fill="{colour}" fill-rule="evenodd"/></svg>'
    )
    png = svg_to_bytes(drawing, width=_ICON_DOTS, height=_ICON_DOTS, skip_system_fonts=True)
    return ImageReader(io.BytesIO(png))
