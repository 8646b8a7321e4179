"""The look that the lab's charts share, and how one gets into a page."""

import io
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

INK = "#1d2733"
MUTED = "#66727f"
FAINT = "#e4e8ec"
#: Blue and orange stay apart for every common kind of colour blindness.
BLUE = "#1f66b0"
ORANGE = "#c8571b"
GREY = "#97a3af"
DIVERGING = LinearSegmentedColormap.from_list("diverging", [ORANGE, "#f7f5f2", BLUE])

_STYLE = {
    "font.size": 9.5,
    "text.color": INK,
    # A name with two dollar signs in it is no formula.
    "text.parse_math": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "xtick.color": GREY,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": INK,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    # The browser draws the text, so it can be searched, and has every alphabet.
    "svg.fonttype": "none",
    "svg.hashsalt": "cardwright",
}
_LONGEST_LABEL = 34


@contextmanager
def styled() -> Iterator[None]:
    """A user's own Matplotlib settings do not apply within."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)  # type: ignore[arg-type]
        yield


def label(name: str, longest: int = _LONGEST_LABEL) -> str:
    name = " ".join("".join(it if it.isprintable() else " " for it in name).split())
    # Versions of a deck mostly differ at the end.
    tail = longest // 3
    return name if len(name) <= longest else f"{name[: longest - tail - 1]}\u2026{name[-tail:]}"


def svg(figure: Figure) -> str:
    """An element for a page: without the file's heading, its style sheet or its unused ids."""
    text = io.StringIO()
    nothing = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(text, format="svg", transparent=True, metadata=nothing)
    drawn = text.getvalue()
    drawn = re.sub(r"<style.*?</style>", "", drawn[drawn.index("<svg") :], flags=re.DOTALL)
    drawn = re.sub(r' xmlns(:\w+)?="[^"]*"', "", drawn, count=2)
    return _renamed(re.sub(r'<g id="[^"]*"', "<g", drawn))


def _renamed(drawn: str) -> str:
    """Matplotlib's ids hang on the last bit of its layout, which is not the same in every run."""
    ids = re.findall(r'<[^<>]* id="(\w+)"', drawn)
    pattern = re.compile("|".join(map(re.escape, ids)) or "(?!)")
    chart = f"{zlib.crc32(pattern.sub('', drawn).encode(errors='replace')):x}"
    return pattern.sub(lambda found: f"c{chart}-{ids.index(found[0])}", drawn)
