"""Wagic's own tests, on an import of its cards."""

import json
import tomllib
from collections import Counter
from pathlib import Path

from support import ROOT, command

import cardwright

KNOWN = tomllib.loads((ROOT / "tests" / "wagic_known_failures.toml").read_text(encoding="utf-8"))


def test_all_pass_but_the_known_failures(shared, wagic_cards):
    folder = shared / "wagic" / "tests"
    report = json.loads(command("test", folder, "--catalog", wagic_cards, "--json").stdout)
    assert report["errors"] == []
    results = {Path(it["file"]).relative_to(folder).as_posix(): it for it in report["results"]}
    assert len(results) == len(list(folder.rglob("*.txt")))

    failed = {name: it for name, it in results.items() if not it["passed"]}
    assert {name: symptoms(it) for name, it in failed.items() if name not in KNOWN} == {}
    assert [name for name in KNOWN if name not in failed] == [], (
        "these pass: take them off the list"
    )
    for name, known in KNOWN.items():
        assert known["cause"]
        assert known["shows"] in symptoms(failed[name]), f"{name} fails in another way now"

    tiers = Counter(name.partition("/")[0] for name in results)
    assert sum(name.startswith("tier1/") for name in failed) <= 0.03 * tiers["tier1"]
    assert len(failed) <= 0.15 * len(results)


def symptoms(result):
    faults = [it["message"] for it in result["faults"]]
    rows = [f"{it['key']} is {it['actual']}" for it in result["state"] if not it["agrees"]]
    return "; ".join(faults + rows)


def test_wagics_decks_load_and_play(shared, wagic_cards):
    paths = sorted((shared / "wagic" / "decks").glob("*.txt"))
    rules = cardwright.load(wagic_cards, executor="python", decks=paths)
    decks = [rules.read_deck(path, any_deck=True) for path in paths]
    assert [(len(it.cards), it.skipped) for it in decks] == [(60, ())] * 10
    assert cardwright.simulate(rules, 1, decks[:2], seed=1).games == 1
