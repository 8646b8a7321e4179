"""A site's icons: two cards on the game's own colour, unless the game has an `icon.png`."""

import math
import struct
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from cardwright.engine.errors import input_error
from cardwright.language.sources import is_file

Point = tuple[float, float]

SIZES = (192, 512)
_PNG = b"\x89PNG\r\n\x1a\n"
#: Lines that are sampled in each row of pixels.
_SAMPLES = 4


def own_icon(folder: Path | None) -> tuple[int, bytes] | None:
    """Its side in pixels, and its content."""
    if not folder or not is_file(path := folder / "icon.png"):
        return None
    hint = f"save a square PNG of {SIZES[-1]} pixels there, or remove the file"
    try:
        content = path.read_bytes()
    except OSError as error:
        message = f"cannot read `{path}`: {error.strerror}"
        raise input_error("unreadable-file", message, str(path), hint) from None
    if not content.startswith(_PNG) or b"IEND" not in content[24:]:
        raise input_error("unreadable-file", "this is not a whole PNG picture", str(path), hint)
    width, height = struct.unpack_from(">II", content, 16)
    if width != height or width < SIZES[0]:
        message = f"this icon is {width} by {height}; phones need a square of {SIZES[0]} or more"
        raise input_error("unreadable-file", message, str(path), hint)
    return width, content


@lru_cache(maxsize=4)
def drawn_icon(size: int, background: str) -> bytes:
    """All but the background keeps within the circle that a phone's mask spares."""
    pixels = [bytearray(bytes.fromhex(background[1:]) * size) for _ in range(size)]
    shapes = [
        ("7c2f2a", _placed(_card(0.17, 0.245), 0.425, 0.51, -14)),
        ("261f16", _placed(_card(0.18, 0.255), 0.565, 0.49, 8)),
        ("f7f0dd", _placed(_card(0.172, 0.247), 0.565, 0.49, 8)),
        ("b9852a", _placed(_spark(0.13, 0.165), 0.565, 0.49, 8)),
    ]
    for colour, outline in shapes:
        _fill(pixels, [(x * size, y * size) for x, y in outline], bytes.fromhex(colour))
    header = struct.pack(">IIBBBBB", size, size, 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row for row in pixels), 9)
    return _PNG + _chunk(b"IHDR", header) + _chunk(b"IDAT", rows) + _chunk(b"IEND", b"")


def _around() -> Iterator[Point]:
    angles = ((step + 0.5) * math.tau / 64 for step in range(64))
    return ((math.cos(it), math.sin(it)) for it in angles)


def _card(wide: float, high: float, corner: float = 0.04) -> list[Point]:
    return [
        (math.copysign(wide - corner, x) + corner * x, math.copysign(high - corner, y) + corner * y)
        for x, y in _around()
    ]


def _spark(wide: float, high: float) -> list[Point]:
    return [(wide * x**3 * abs(x), high * y**3 * abs(y)) for x, y in _around()]


def _placed(outline: list[Point], left: float, top: float, degrees: float) -> list[Point]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [(left + x * cos - y * sin, top + x * sin + y * cos) for x, y in outline]


def _fill(pixels: list[bytearray], outline: list[Point], colour: bytes) -> None:
    edges = list(zip(outline, [*outline[1:], outline[0]], strict=True))
    heights = [y for _, y in outline]
    for top in range(int(min(heights)), int(max(heights)) + 1):
        row = pixels[top]
        # How much more of each pixel is covered than of the one to its left.
        rises = [0.0] * (len(pixels) + 2)
        for line in (top + (it + 0.5) / _SAMPLES for it in range(_SAMPLES)):
            crossings = sorted(
                x + (line - y) * (to_x - x) / (to_y - y)
                for (x, y), (to_x, to_y) in edges
                if (y <= line) != (to_y <= line)
            )
            for number, x in enumerate(crossings):
                share = (-1) ** number / _SAMPLES
                rises[int(x)] += share * (1 - x % 1)
                rises[int(x) + 1] += share * (x % 1)
        cover = 0.0
        for left in range(len(pixels)):
            cover += rises[left]
            if cover > 0.999:
                row[3 * left : 3 * left + 3] = colour
            elif cover > 0.001:
                for place, level in enumerate(colour, 3 * left):
                    row[place] += round((level - row[place]) * cover)


def _chunk(name: bytes, content: bytes) -> bytes:
    checksum = zlib.crc32(name + content)
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", checksum)
