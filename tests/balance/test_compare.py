"""`compare`, on games whose answers are known."""

import re

import pytest
from support import write

import cardwright
from cardwright.lab import compare


def covers(shift, truth):
    return abs(shift.change - truth) <= shift.margin


@pytest.mark.parametrize(
    ("after", "truth", "terms"),
    [
        ({"edge": 60}, 10, {"games": 400}),
        ({"edge": 60}, 10, {"precision": 3}),
        ({"edge": 45, "salt": 1}, -5, {"precision": 7}),
        # So few games differ that a plain interval would often stop at 0 ± 0.
        ({"edge": 51}, 1, {"precision": 0.5}),
    ],
    ids=["fixed", "stopping", "unpaired", "rare"],
)
def test_intervals_cover_the_truth_about_95_times_in_100(coin, after, truth, terms):
    runs = [compare(coin, after=after, seed=seed, jobs=1, **terms) for seed in range(300)]
    assert 0.92 <= sum(covers(it["seat 0"], truth) for it in runs) / len(runs) <= 0.99
    if "precision" in terms:
        assert len({it.games for it in runs}) > 10
        assert all(it.precise and it["seat 0"].margin <= terms["precision"] for it in runs)


def test_a_game_compared_with_itself_finds_nothing(coin):
    result = compare(coin, games=1000, also_bot="greedy")
    assert [(it.change, it.found) for it in result.shifts] == [(0, False)] * 4
    assert result.sentence.endswith("by +0.0 ± 0.4 points: no change found")
    assert (result.differing, result.warnings) == (0, ())


def test_other_luck_alone_is_seldom_taken_for_a_change(coin):
    terms = {"after": {"salt": 1}, "precision": 10, "also_bot": "random", "jobs": 1}
    runs = [compare(coin, seed=seed, **terms) for seed in range(150)]
    assert all(it.differing > 20 for it in runs)
    assert sum(any(shift.found for shift in it.shifts) for it in runs) <= 0.08 * len(runs)
    assert sum(bool(it.warnings) for it in runs) <= 0.08 * len(runs)
    assert covers(runs[0]["turns"], 0)
    assert runs[0].sentence.endswith("which may be chance")


def test_the_same_seeds_need_far_fewer_games(coin):
    paired, unpaired = (compare(coin, after={"edge": 52, "salt": it}, precision=1) for it in (0, 1))
    assert 10 * paired.games < unpaired.games < 1.1 * 1.96**2 * 0.5 / 0.01**2


def test_the_sentence_is_about_the_deck_with_the_card(lottery, decks):
    result = compare(lottery, [decks["elves"], decks["wyrms"]], after={"reddragon.power": 6})
    assert re.fullmatch(r"Red Dragon at power 6 moves wyrms by -2\.\d ± 0\.\d points", str(result))
    assert covers(result["wyrms"], 50 * (6 / 8 - 8 / 10))
    assert result["wyrms"].before == pytest.approx(65, abs=1.5)
    assert result["elves"].change == pytest.approx(-result["wyrms"].change)


def test_a_swap_changes_one_copy_in_the_first_deck(lottery, folder):
    result = compare(lottery, [folder / "decks"], swaps=[("elf", "red dragon")])
    assert result.sentence.startswith("Red Dragon in place of Elf moves elves by +1")
    assert result["elves"].change == pytest.approx(15, abs=1.5)
    assert [it.name for it in result.shifts] == ["elves", "seat 0", "seat 1", "decisions"]


def test_a_deck_alone_meets_its_unchanged_self(lottery, decks):
    result = compare(lottery, [decks["imps"]], new_deck=decks["wyrms"])
    assert result.sentence.startswith("wyrms in place of imps moves imps by +1")
    assert result["imps"].after == pytest.approx(65, abs=1.5)


def test_two_versions_of_the_rules_share_the_settings(coin, folder):
    result = compare(coin, new_rules=cardwright.load(folder / "bent.ledger"), before={"edge": 20})
    assert result.sentence.startswith("bent in place of coin moves the first player by +")
    assert result["seat 0"].after == pytest.approx(30, abs=1.5)


@pytest.mark.parametrize(("game", "players"), [("solo", 1), ("coin", 3)])
def test_any_number_of_players(folder, game, players):
    rules = cardwright.load(folder / f"{game}.ledger")
    result = compare(rules, after={"edge": 70, "rounds": 5}, players=players)
    assert result["seat 0"].change == pytest.approx(20, abs=1.5)
    assert players == 1 or result["seat 2"].change == pytest.approx(-20, abs=1.5)
    assert (result["turns"].change, result["turns"].found) == (pytest.approx(2), True)


def test_the_first_player_is_whoever_starts(coin):
    result = compare(coin, before={"toss": "on"}, after={"toss": "on", "edge": 70})
    assert re.match(r"edge at 70 moves the first player by \+(19|20)", result.sentence)
    assert not result["seat 0"].found


def test_it_warns_where_two_strengths_disagree(coin):
    terms = {"also_bot": "greedy:20", "games": 1000}
    result = compare(coin, after={"bonus": 30}, **terms)
    assert not result["seat 0"].found
    assert result.also["seat 0"].change == pytest.approx(30, abs=4)
    assert re.match(r"the bots disagree about seat 0: .* random, but \+\d\d", result.warnings[0])
    assert compare(coin, after={"edge": 80}, **terms).warnings == ()


def test_it_says_when_the_games_run_out_before_the_precision(coin):
    result = compare(coin, after={"salt": 1}, precision=0.1, games=300)
    assert (result.games, result.precise) == (300, False)
    assert re.fullmatch(r"with random, 300 games gave only ± [78][.\d]* points", *result.warnings)


def test_one_game_claims_no_more_doubt_than_there_can_be(coin):
    assert compare(coin, games=1)["seat 0"].margin == 100


def test_a_pair_with_a_failed_game_is_counted_and_left_out(coin):
    result = compare(coin, after={"stalls": 10}, games=200)
    assert 8 <= result.failed <= 35
    assert result["seat 0"].change == 0
    assert f"a limit in {result.failed} of the pairs" in result.warnings[0]


def test_with_no_pair_finished_it_stops_and_claims_nothing(coin):
    result = compare(coin, after={"stalls": 100}, precision=1)
    assert result.failed == result.games == 100
    assert result.sentence == "stalls at 100 cannot be judged: a game failed in every pair"


def test_the_result_is_the_same_for_any_number_of_workers(lottery, folder):
    terms = {"after": {"Imp.power": 3}, "precision": 0.5}
    one, three = (compare(lottery, [folder / "decks"], jobs=it, **terms) for it in (1, 3))
    assert one == three


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"swaps": [("Elf", "Imp")]}, "`imps` has no Elf left to take out"),
        ({"swaps": [("Imp", "Elf")] * 3}, "`imps` has no Imp left"),
        ({"swaps": [("Imp", "Red Dragn")]}, "did you mean `Red Dragon`"),
        ({"swaps": [("Imp", "Titan")]}, "Titan is too strong"),
        ({"after": {"most_power": 5}}, "Red Dragon is too strong"),
        ({"after": {"Imp.powr": 5}}, "did you mean `Imp.power`"),
        ({"also_bot": "serch"}, "did you mean `search`"),
    ],
)
def test_both_sides_are_checked_before_the_first_game(lottery, decks, terms, message):
    played = []
    with pytest.raises(cardwright.InputError, match=message):
        compare(lottery, [decks["imps"], decks["wyrms"]], on_progress=played.append, **terms)
    assert played == []


def test_a_game_with_no_decks_has_none_to_change(coin):
    with pytest.raises(cardwright.InputError, match="no deck to change"):
        compare(coin, swaps=[("Imp", "Elf")])


def test_a_setting_that_only_the_first_side_has_goes_back_to_the_rules(coin, tmp_path):
    before = cardwright.read_tuning(write(tmp_path, "old.toml", "edge = 30\ndrawing = on"))
    result = compare(coin, before=before, after={}, games=10)
    assert result.sentence.startswith("edge at 50, with drawing at off, moves")
