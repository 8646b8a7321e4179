"""Says which extra to install, before any work is done without it."""

from importlib.util import find_spec

from cardwright.language.diagnostics import Diagnostic, InputError, Span

#: What each extra of pyproject.toml lets us import.
PACKAGES = {
    "cluster": ("distributed", "cloudpickle"),
    "envs": ("numpy", "gymnasium", "pettingzoo"),
    "lab": ("numpy", "polars", "scipy", "matplotlib", "jinja2", "optuna"),
    "lsp": ("pygls",),
    "print": ("reportlab", "resvg_py", "PIL"),
    "sheets": ("python_calamine",),
    "table": ("fastapi", "ifaddr", "segno", "uvicorn", "websockets"),
}


def remedy(extra: str) -> str:
    """pip adds it to the Cardwright that is installed, wherever that came from."""
    return f'run `pip install "cardwright[{extra}]"`'


def _first_missing(packages: tuple[str, ...]) -> str | None:
    return next((it for it in packages if not find_spec(it)), None)


def need_extra(extra: str, what: str) -> None:
    """For a verb or a flag."""
    if missing := _first_missing(PACKAGES[extra]):
        message = f"{what} needs the `{extra}` extra, and {missing} is not installed"
        raise InputError([Diagnostic("missing-extra", message, Span("cardwright"), remedy(extra))])


def need_to_import(extra: str, name: str, *packages: str) -> None:
    """For a name of the Python API, which may need only some of the extra's packages."""
    if missing := _first_missing(packages or PACKAGES[extra]):
        raise ModuleNotFoundError(f"{name} needs {missing}: {remedy(extra)}", name=missing)
