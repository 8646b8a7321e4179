"""Helpers for the tests of exports."""

import os
import shutil
import subprocess
from functools import cache

import pytest
from support import ROOT
from typer.testing import CliRunner

from cardwright.cli import app
from cardwright.shipping.contents import Contents

VAULT = ROOT / "tests" / "table" / "vault.ledger"


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            if os.environ.get("CI"):
                pytest.fail(f"CI needs {program}")
            pytest.skip(f"{program} is not on PATH")


def run(*command, **options):
    words = list(map(str, command))
    return subprocess.run(words, capture_output=True, text=True, timeout=600, **options)


def export(*arguments):
    """The command, in this process, which is quicker."""
    return CliRunner().invoke(app, ["export", *map(str, arguments)], catch_exceptions=False)


@cache
def contents_of(game):
    return Contents(str(game))


def unpack(files, folder):
    """Without the care, or the syncing, of the command."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
