"""Skipping a refresh or a search must never show: games match those of a build that skips none."""

import random
from pathlib import Path

import pytest

import cardwright
from cardwright.compiler.lowering import game as lowering
from cardwright.compiler.lowering import searches

LANGUAGE = Path(__file__).parent / "language"


def never_skipping(game, monkeypatch, cache):
    sources = dict(lowering.kernel_sources())
    sources["stats"] = sources["stats"].replace(
        "if Game.changed & Game.watched & ~SEARCHES:", "if True:"
    )
    with monkeypatch.context() as patch:
        patch.setattr(lowering, "kernel_sources", lambda: sources)
        patch.setattr(searches, "MOST_SEARCHES", 0)
        patch.setenv("CARDWRIGHT_CACHE_DIR", str(cache))
        assert "if True:" in sources["stats"]
        return cardwright.load(game)


@pytest.mark.parametrize(
    ("game", "decks", "seeds"),
    [
        pytest.param("classic", ["mage.txt", "warrior.txt"], 8, id="classic"),
        pytest.param(LANGUAGE / "modifiers.ledger", [], 150, id="modifiers"),
        pytest.param(Path(__file__).with_name("searches.ledger"), [], 30, id="searches"),
    ],
)
def test_skipping_refreshes_changes_no_game(game, decks, seeds, monkeypatch, tmp_path):
    both = cardwright.load(game), never_skipping(game, monkeypatch, tmp_path)
    for seed in range(seeds):
        skipping, thorough = (rules.new_game(decks, seed=seed) for rules in both)
        chooser = random.Random(seed)
        while not skipping.over:
            assert skipping.view(skipping.player) == thorough.view(skipping.player), seed
            option = chooser.choice(skipping.options())
            skipping.apply(option)
            thorough.apply(option)
        assert skipping.view(0) == thorough.view(0), seed
        assert skipping.log() == thorough.log(), seed
