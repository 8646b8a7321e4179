"""An encoding as Gymnasium's spaces, and what the two standard environments share."""

from typing import Any

import numpy as np
from gymnasium import spaces

from cardwright.envs.encoding import Encoding

RENDER_MODES = ["ansi", "human"]


def observation_box(encoding: Encoding) -> spaces.Space[Any]:
    """Tags and cards have bounds. A game's own numbers may be anything."""
    limits = np.iinfo(np.int16)
    low = np.full(len(encoding.features), limits.min, np.int16)
    high = np.full(len(encoding.features), limits.max, np.int16)
    lows, highs = encoding.split(low), encoding.split(high)
    tags = slice(len(encoding.rules._manifest.tags))
    lows["details"][:, tags], highs["details"][:, tags] = 0, 1
    lows["cards"][:], highs["cards"][:] = 0, len(encoding.vocabulary["card"]) - 1
    lows["sizes"][:] = 0
    return spaces.Box(low, high, dtype=np.int16)


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f'`render_mode` is "ansi", "human" or None, not {mode!r}')
    return mode


def rendered(picture: str, mode: str | None) -> str | None:
    if mode == "human":
        print(picture)
    return picture if mode == "ansi" else None
