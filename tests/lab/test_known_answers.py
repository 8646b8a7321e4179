"""The statistics, on games whose answers follow from their rules: see games/wares.ledger."""

import numpy as np
import polars as pl
import pytest
from lotteries import DECK_LOTTERY, LOTTERY, rules_of

from cardwright.lab import game_figures, study
from cardwright.lab.game_sums import GameSums
from cardwright.lab.intervals import holm
from cardwright.lab.jobs import job_for
from cardwright.lab.names import Names
from cardwright.lab.runner import Runner

#: Those who play Bait are lucky 15 times in 23, and the rest 1 time in 9. Luck is worth 20 points.
BAIT_GAP = 0.2 * (15 / 23 - 1 / 9)


def lottery(games, **terms):
    return study(rules_of(LOTTERY), games, **{"players": 2, "jobs": 1} | terms)


def covered(table, name, truth):
    return table.select(truth.is_between(f"{name}_low", f"{name}_high")).to_series()


def assert_about_95(hits):
    """Within three standard errors, and half a point for the approximations."""
    assert hits.null_count() == 0
    assert abs(hits.mean() - 0.95) < 0.005 + 3 * np.sqrt(0.95 * 0.05 / len(hits))


@pytest.fixture(scope="module")
def many_studies():
    studies = [lottery(300, trials=300, seed=seed) for seed in range(80)]
    return pl.concat(it.cards.with_columns(seed=seed) for seed, it in enumerate(studies))


@pytest.mark.parametrize("measure", ["rate", "gap", "adjusted", "effect"])
def test_the_cards_intervals_cover_the_truth(many_studies, measure):
    truths = {"Gem": 0.1, "Bait": BAIT_GAP if measure == "gap" else 0.0}
    truth = pl.lit(0.5) if measure == "rate" else pl.col("card").replace_strict(truths, default=0.0)
    assert len(many_studies) == 80 * 9
    assert_about_95(covered(many_studies, measure, truth))


@pytest.mark.parametrize("measure", ["adjusted", "effect"])
def test_testing_many_cards_finds_few_that_do_nothing(many_studies, measure):
    blanks = many_studies.filter(pl.col("card") != "Gem")
    uncorrected = blanks.filter(~covered(blanks, measure, pl.lit(0)))["seed"].n_unique()
    corrected = blanks.filter(pl.col(f"{measure}_p") < 0.05)["seed"].n_unique()
    # Of 80 studies, about 27 and at most 4 are to be expected.
    assert uncorrected > 15
    assert corrected <= 8


def test_the_games_intervals_cover_the_truth():
    decks = [["Gem", "Gem", "Dud1"], ["Gem"], ["Dud1", "Bait"]]
    job = job_for(rules_of(DECK_LOTTERY), decks, settings={"edge": 8, "cut_off": 10})
    with Runner(1) as runner:
        games = runner.outcomes(job, range(300 * 240))
    seats, matchups, overviews = [], [], []
    for first in range(0, len(games), 240):
        sums = GameSums(job)
        sums.add(games[first : first + 240])
        sums.finish()
        seats.append(game_figures.seats(sums).head(1))
        matchups.append(game_figures.matchups(sums).head(2))
        overviews.append(game_figures.overview(sums, Names(job)))
    seats, matchups, overviews = map(pl.concat, (seats, matchups, overviews))
    assert_about_95(covered(seats, "wins", pl.lit(0.9 * 0.58)))
    assert_about_95(covered(seats, "edge", pl.lit(0.9 * 0.16)))
    lead = pl.col("opponent").replace_strict({"deck (2)": 0.05, "deck (3)": 0.10})
    assert_about_95(covered(matchups, "ahead", 0.5 + 0.9 * lead))
    assert_about_95(covered(overviews, "drawn", pl.lit(0.1)))
    assert_about_95(covered(overviews, "length", pl.lit(0.9 * 2 * (3 + 1 + 3.5) / 3 + 0.1 * 60)))


def test_a_card_that_only_goes_with_winning_is_told_from_one_that_causes_it():
    found = lottery(40_000, trials=40_000)
    cards = {it["card"]: it for it in found.cards.to_dicts()}
    for measure, gem, bait in (("gap", 0.1, BAIT_GAP), ("adjusted", 0.1, 0), ("effect", 0.1, 0)):
        assert cards["Gem"][measure] == pytest.approx(gem, abs=0.015)
        assert cards["Bait"][measure] == pytest.approx(bait, abs=0.015)
    assert cards["Bait"]["chances"] == pytest.approx(2 * 2.5 * 40_000, rel=0.01)
    assert cards["Gem"]["barred"] == pytest.approx(cards["Gem"]["trials"] / 4, rel=0.03)
    assert "Bait" not in found.flags["card"]


def test_a_planted_card_ranks_first_and_is_flagged_with_games_that_show_it():
    found = lottery(2_000, settings={"Dud3.worth": 25, "luck": 10})
    assert found.cards["card"].head(2).to_list() == ["Dud3", "Gem"]
    (flag,) = found.flags.filter(flag="dominant").to_dicts()
    assert (flag["card"], flag["verb"]) == ("Dud3", "play")
    for number in flag["examples"]:
        game = found.game(number)
        again = game.rules.new_game(seed=number, players=2, settings=game.settings)
        players = set()
        for text in game.history:
            players |= {again.player} if text.startswith("play Dud3") else set()
            again.apply(text)
        assert set(game.winners) <= players


def test_a_planted_card_ranks_first_in_a_shipped_game_and_buying_is_told_from_playing():
    settings = {"KingCobra.price": 1, "KingCobra.cost": 0, "KingCobra.strength": 30}
    found = study(rules_of("snakes"), 1_000, trials=3_000, settings=settings, jobs=1)
    assert found.cards.select("verb", "card").row(0) == ("buy", "King Cobra")
    assert found.flags.filter(flag="dominant")["card"].to_list() == ["King Cobra"]
    assert {"buy", "play"} <= set(found.cards.filter(card="King Cobra")["verb"])
    assert found.cards.filter(card="Field Mouse", verb="play").select("is_staple", "trials").row(
        0
    ) == (True, 0)


def test_a_card_that_a_deck_may_hold_any_number_of_is_never_barred():
    decks = [["6 Bait", "Gem", "Dud1", "Dud2"], ["6 Dud3", "Gem", "Dud1", "Dud2"]]
    terms = {"settings": {"copy_limit": 2}, "any_deck": True, "jobs": 1}
    cards = study(rules_of(DECK_LOTTERY), 50, decks, **terms).cards
    assert cards.filter("is_staple")["card"].to_list() == ["Bait"]
    assert cards.filter(trials=0)["card"].to_list() == ["Bait"]


def test_cards_that_are_dead_or_never_played_are_flagged():
    decks = [["Brick", "Dud1", "Gem"], ["Dud2"] * 30]
    found = study(rules_of(DECK_LOTTERY), 60, decks, bots=["picky"], trials=0, jobs=1)
    assert found.flags.select("flag", "card", "detail").rows() == [
        ("never played", "Brick", "never on offer"),
        ("never played", "Dud1", "never taken, in 60 chances"),
        ("dead", "Dud2", "taken in 3.3% of 1,800 chances"),
    ]
    assert all(found.flags["examples"].list.len())


def test_stalls_are_flagged_with_their_games():
    assert lottery(500, trials=0).flags.filter(flag="stall").is_empty()
    for setting, turns, said in (("dawdle", 520, "lasted over 69"), ("cut_off", 60, "out of time")):
        found = lottery(500, trials=0, settings={setting: 2})
        (flag,) = found.flags.filter(flag="stall").to_dicts()
        assert said in flag["detail"]
        assert flag["detail"].startswith(f"{(found.games['turns'] >= turns).sum()} games")
        assert all(found.game(it).turn >= turns for it in flag["examples"])


def test_each_number_of_players_has_its_ranks_scores_and_ties():
    found = study(rules_of(LOTTERY), 3_000, trials=0, jobs=1)
    assert found.overview.select("players", "games").rows() == [(2, 3_000), (3, 3_000)]
    # With three, the most Points win: 0, 10, 20 or 30, each as likely.
    (three,) = found.overview.filter(players=3).to_dicts()
    assert three["scored_by"] == "Points"
    assert three["shared"] == pytest.approx(1 - 3 * (0 + 1 + 4 + 9) / 64, abs=0.025)
    seats = found.seats.filter(players=3)
    assert seats["score"].to_list() == pytest.approx([15] * 3, abs=0.7)
    assert seats["rank"].to_list() == pytest.approx([1 + 2 * 3 / 8] * 3, abs=0.05)
    assert found.games.filter(players=2)["won_2"].null_count() == 3_000


def test_holms_correction_agrees_with_a_worked_case():
    adjusted = holm([0.04, np.nan, 0.01, 0.03, 0.005])
    assert adjusted == pytest.approx([0.06, np.nan, 0.03, 0.06, 0.02], nan_ok=True)
