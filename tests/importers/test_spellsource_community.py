"""The community's own cards, cases and decks. They share one import, so they are one test."""

import json
import subprocess
import sys
import tomllib

from support import ROOT, command

KNOWN = ROOT / "conformance" / "known_spellsource.toml"


def test_the_cards_import_and_the_cases_pass_but_for_the_known_failures(shared, tmp_path):
    source, pack = shared / "spellsource", tmp_path / "pack"
    folders = (source / "cards", source / "test_cards")
    done = command("import", "spellsource", *folders, "--out", pack, "--json")
    failures = json.loads(done.stdout)["failures"]
    assert sum(it["file"].startswith(str(folders[0])) for it in failures) <= 80
    assert not [it for it in failures if it["construct"] == "rules that do not check"]

    # One case is changed, to show that a difference is noticed.
    cases = tmp_path / "cases"
    cases.mkdir()
    files = sorted((source / "cases").glob("*.json"))
    for file in files:
        (cases / file.name).write_bytes(file.read_bytes())
    case = json.loads(files[0].read_text("utf-8"))
    # Before that, it reads attributes that no case does.
    hero = ["hero", 0]
    for value, equals in (
        (["has", ["player", 0], "DISABLE_FATIGUE"], True),
        (["has", hero, "AURA_CANNOT_ATTACK_HEROES"], False),
        (["attribute", hero, "AURA_ATTACK_BONUS"], 0),
        (["attribute", hero, "AURA_HP_BONUS"], 0),
        (["attribute", hero, "BASE_HP"], 30),
        (["hp", hero], 99),
    ):
        case["steps"].append({"do": "expect", "value": value, "equals": equals})
    (cases / "changed.json").write_text(json.dumps(case))

    arguments = ["-m", "conformance", "spellsource", cases, "--pack", pack, "--known", KNOWN]
    done = subprocess.run(
        [sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True, check=False
    )
    *lines, total = done.stdout.splitlines()
    (surprise,) = (it for it in lines if not it.startswith("KNOWN"))
    assert surprise.startswith(f"FAILED {cases / 'changed.json'}: at step {len(case['steps'])} ")
    known = len(tomllib.loads(KNOWN.read_text("utf-8")))
    assert total == f"{len(files) - known} passed, {known + 1} failed"
