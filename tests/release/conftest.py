import shutil
from pathlib import Path

import pytest

FROZEN = Path(__file__).with_name("version-1")


@pytest.fixture
def frozen(tmp_path, monkeypatch):
    """The current folder is a copy. With the same name everywhere, `forge` is compiled once."""
    folder = shutil.copytree(FROZEN, tmp_path / "frozen")
    monkeypatch.chdir(folder)
    return folder
