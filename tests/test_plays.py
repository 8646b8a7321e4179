"""Every play in the project passes."""

import pytest
from support import PACKS, ROOT

from cardwright.scenarios.plays import read_play_file
from cardwright.scenarios.runner import run_play
from cardwright.scenarios.workshop import Workshops

FOLDERS = (PACKS, ROOT / "examples", ROOT / "tests" / "language")
FILES = sorted(path for folder in FOLDERS for path in folder.rglob("*.play"))


@pytest.fixture(scope="module")
def workshops():
    return Workshops()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_file(path, workshops):
    file = read_play_file(path, workshops)
    failures = [run_play(file.workshop, play).failure for play in file.plays]
    assert not any(failures), "\n\n".join(str(failure) for failure in failures if failure)
