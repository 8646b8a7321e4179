"""Says which extra to install, before any game is played."""

from importlib.util import find_spec

_PACKAGES = {
    "lab": ("numpy", "polars", "scipy", "matplotlib", "jinja2", "optuna"),
    "cluster": ("distributed", "cloudpickle"),
}


def need(extra: str) -> None:
    for package in _PACKAGES[extra]:
        if not find_spec(package):
            message = f'this needs {package}: run `pip install "cardwright[{extra}]"`'
            raise ModuleNotFoundError(message, name=package)
