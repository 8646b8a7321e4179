"""Reinforcement-learning environments for any game. See docs/environments.md.

The names in `__all__` are public. They need the `envs` extra.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardwright.envs.aec import AecEnv
    from cardwright.envs.batch import BatchEnv
    from cardwright.envs.encoding import Encoding
    from cardwright.envs.gym import GymEnv
    from cardwright.envs.reports import FailedGame, IllegalAction, Step

__all__ = ["AecEnv", "BatchEnv", "Encoding", "FailedGame", "GymEnv", "IllegalAction", "Step"]

# Imported on first use: a trained bot, or a batch, needs NumPy alone.
_HOMES = {
    "AecEnv": "aec",
    "BatchEnv": "batch",
    "Encoding": "encoding",
    "FailedGame": "reports",
    "GymEnv": "gym",
    "IllegalAction": "reports",
    "Step": "reports",
}
_LIBRARIES = {"AecEnv": ("gymnasium", "pettingzoo"), "GymEnv": ("gymnasium",)}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from cardwright.extras import need_to_import

        need_to_import("envs", name, "numpy", *_LIBRARIES.get(name, ()))
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__
