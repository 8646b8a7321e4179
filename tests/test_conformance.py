import json
import subprocess
import sys

import pytest
from support import ROOT


def recorded(folder, *options):
    arguments = [sys.executable, "-m", "conformance", "recorded", folder, *options]
    return subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, check=False)


def test_every_recorded_game_agrees_at_every_step_but_for_the_known_differences(shared):
    folder = shared / "classic" / "games"
    done = recorded(folder, "--known", ROOT / "conformance" / "known_recorded.toml")
    assert done.stdout.endswith(f"\n{len(list(folder.glob('*.json'))) - 2} passed, 2 failed\n")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("key", "value", "reported"),
    [("attacks", 99, "attacks is recorded as 99"), ("weather", "fine", 'but is "absent"')],
)
def test_a_difference_or_an_unreadable_game_is_a_failure(shared, tmp_path, key, value, reported):
    game = json.loads(min((shared / "classic" / "games").glob("*.json")).read_text("utf-8"))
    game["steps"][-1]["then"][key] = value
    (tmp_path / "changed.json").write_text(json.dumps(game))
    (tmp_path / "cut.json").write_text('{"players": [')
    done = recorded(tmp_path)
    assert reported in done.stdout
    assert done.stdout.endswith("0 passed, 2 failed\n")
    assert done.returncode == 1
