"""The balance lab: what a game's cards, decks and seats do to its results. See docs/lab.md.

The names in `__all__` are public. They need the `lab` extra.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardwright.lab.comparing import Comparison, Shift, compare
    from cardwright.lab.studies import Study, study
    from cardwright.lab.targets import Reading
    from cardwright.lab.tuner import Tuned, tune

__all__ = ["Comparison", "Reading", "Shift", "Study", "Tuned", "compare", "study", "tune"]

# Imported on first use: a plain batch runs through this package with no extra.
_HOMES = {
    "Comparison": "comparing",
    "Reading": "targets",
    "Shift": "comparing",
    "Study": "studies",
    "Tuned": "tuner",
    "compare": "comparing",
    "study": "studies",
    "tune": "tuner",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from cardwright.extras import need_to_import

        need_to_import("lab", name)
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__
