"""Helpers for tests in any folder."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).resolve().parent.parent
PACKS = ROOT / "src" / "cardwright" / "packs"


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def command(*arguments, cwd=None, env=None):
    """Run `cardwright` as a user would. A traceback fails the test, whatever else it expects."""
    done = subprocess.run(
        [sys.executable, "-m", "cardwright", *map(str, arguments)],
        capture_output=True,
        text=True,
        encoding="utf-8",
        cwd=cwd,
        env=env,
        timeout=300,
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
