"""Lets pytest collect `.play` files. Every run of pytest loads this, so it imports little."""

from pathlib import Path

import pytest

_HELP = "the rules that .play files are run on, in place of each file's own"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("cardwright").addoption("--cardwright-catalog", metavar="GAME", help=_HELP)
    parser.addini("cardwright_catalog", _HELP)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # Editors and archives keep hidden copies.
    if file_path.suffix.lower() != ".play" or file_path.name.startswith("."):
        return None
    from cardwright.tools.pytest_items import PlayCollector

    return PlayCollector.from_parent(parent, path=file_path)
