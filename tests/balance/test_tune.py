"""`tune`, on games whose answers are known."""

from itertools import product

import pytest

import cardwright
from cardwright.lab import tune
from cardwright.lab.knobs import Knob, size_of, smallest_first
from cardwright.lab.ranges import entries


def test_it_repairs_a_planted_card_and_leaves_the_others(lottery, folder, tmp_path):
    """At power 3 the dragon's deck wins 55%, and at 4, 58%."""
    vary = {"Imp.power": (1, 6), "Elf.power": (1, 6), "RedDragon.power": (1, 12)}
    result = tune(lottery, [folder / "decks"], vary=vary, targets={"matchups": (43, 57)})
    assert result.met
    assert size_of_changes(result) <= 5
    result.save(tmp_path / "tuned.toml")
    tuned = {**lottery.settings, **cardwright.read_tuning(tmp_path / "tuned.toml")}
    imp, elf, dragon = (tuned[name] for name in vary)
    truths = [elf / (elf + imp), (elf / (elf + imp) + elf / (elf + dragon)) / 2]
    truths.append((0.5 + imp / (imp + dragon)) / 2)
    assert all(0.43 <= it <= 0.57 for it in truths)
    assert [it.value for it in result.after] == pytest.approx([100 * it for it in truths], abs=2)
    assert result.before[1].value < 40


def size_of_changes(result):
    return sum(abs(new - old) for old, new in result.changes.values())


@pytest.mark.parametrize("seed", range(2))
def test_it_finds_the_smallest_change_among_settings_that_do_nothing(coin, seed):
    vary = ["edge", "salt", "unused=-1000..1000", "rounds", "drawing"]
    targets = ["seats=45..55", "turns=6..9"]
    terms = {"settings": {"edge": 80}, "seed": seed, "trials": 30, "jobs": 1}
    result = tune(coin, vary=vary, targets=targets, **terms)
    assert result.met
    assert set(result.changes) - {"salt"} == {"edge", "rounds"}
    assert result.changes["rounds"] == (3, 6)
    assert 52 <= result.settings["edge"] <= 55


def test_a_game_that_meets_the_targets_is_left_alone(coin):
    result = tune(coin, vary=["edge"], targets=["seats"], settings={"rounds": 4})
    assert (result.met, result.changes, result.trials) == (True, {}, 1)
    assert result.settings == {"rounds": 4}
    assert result.sentence.startswith("no change is needed")


def test_it_says_so_when_no_tuning_will_do(coin):
    result = tune(coin, vary={"edge": range(70, 76)}, targets=["seats"], settings={"edge": 75})
    assert (result.met, result.exhaustive, result.trials) == (False, True, 6)
    assert result.sentence.startswith("no tuning in these ranges met the targets")
    assert result.changes == {"edge": (75, 70)}


def test_it_does_not_claim_to_have_tried_everything(coin):
    result = tune(coin, vary=["edge=70..100", "salt"], targets=["seats"], trials=12)
    assert (result.met, result.exhaustive, result.trials) == (False, False, 12)
    assert "allow more trials" in result.sentence


def test_too_few_games_confirm_nothing(coin):
    result = tune(coin, vary=["edge=50..50"], targets=["first=49..51"], games=100)
    assert not result.met
    assert "cannot tell" in result.sentence


def test_the_luckiest_trial_is_not_believed(coin):
    """Every tuning wins 57%, and with so few games some seem to win under 55%."""
    terms = {"vary": ["salt"], "targets": ["first=45..55"], "settings": {"edge": 57}, "games": 150}
    runs = [tune(coin, seed=seed, jobs=1, **terms) for seed in range(30)]
    assert sum(it.confirmations > 1 for it in runs) > 15
    assert not any(it.met for it in runs)
    assert sum(abs(it.after[0].value - 57) <= it.after[0].margin for it in runs) >= 27


def test_a_draw_is_shared_between_the_seats(coin):
    result = tune(coin, vary=["edge"], targets=["seats"], settings={"drawing": "on"}, trials=10)
    assert result.met
    assert result.settings["edge"] <= 6


def test_seats_are_judged_in_the_order_of_play(coin):
    """After a toss, seat 0 wins half of the games however great the edge."""
    settings = {"toss": "on", "edge": 90}
    result = tune(coin, vary=["edge"], targets=["seats"], settings=settings, trials=8)
    assert result.met
    assert 47 <= result.settings["edge"] <= 53


def test_each_of_three_seats_has_a_target(coin):
    result = tune(coin, vary=["edge=40..50"], targets=["seats"], players=3)
    assert not result.met
    assert [it.name for it in result.after] == ["first player", "second player", "third player"]
    assert result.after[1].value == 0


def test_an_option_of_words_can_be_varied(coin):
    result = tune(coin, vary=["DRAWING"], targets=["draws=40.."])
    assert (result.met, result.changes) == (True, {"drawing": ("off", "on")})


def test_a_tuning_that_breaks_games_is_not_taken(coin):
    result = tune(coin, vary=["stalls=30..30"], targets=["turns=1..9"], games=50)
    assert not result.met
    assert result.failed > 5
    assert "pass a limit" in result.sentence


def test_a_tuning_that_makes_a_deck_illegal_is_not_taken(lottery, decks):
    terms = {"vary": ["Elf.power=2..9"], "targets": ["elves=70.."], "settings": {"most_power": 4}}
    result = tune(lottery, [decks["elves"], decks["imps"]], **terms)
    assert (result.met, result.changes) == (False, {"Elf.power": (2, 4)})


def test_an_interrupted_search_resumes_and_gives_the_same_on_more_workers(coin, tmp_path):
    terms = {"vary": ["edge", "rounds"], "targets": ["first=20..30", "turns=8..10"], "trials": 20}
    whole = tune(coin, jobs=1, **terms)

    def interrupt(games):
        if games > whole.games / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tune(coin, jobs=1, checkpoint=tmp_path, on_progress=interrupt, **terms)
    assert any(tmp_path.iterdir())
    assert tune(coin, jobs=3, checkpoint=tmp_path, **terms) == whole


@pytest.mark.parametrize(
    ("vary", "target", "message"),
    [
        ("edg=1..2", "seats", "did you mean `edge`"),
        ("edge=1..200", "seats", "200 is out of range for `edge`"),
        ("edge=9..3", "seats", "runs backwards"),
        ("edge=1.5..3", "seats", "two whole numbers"),
        ("edge=1..", "seats", "two whole numbers"),
        ("edge=4", "seats", "`4` is not a range"),
        ("unused", "seats", "`unused` needs a range"),
        ("drawing=0..1", "seats", "takes words"),
        ("rounds", "seats", "varied twice"),
        ("edge", "seets", "did you mean `seats`"),
        ("edge", "turns", "`turns` needs a range"),
        ("edge", "first=50..50", "exact value"),
        ("edge", "first=0.47..0.53", "first=47..53"),
        ("edge", "first=120..130", "percentages"),
        ("edge", "seats=60..70", "cannot all be in this range"),
        ("edge", "matchups", "needs two decks or bots"),
    ],
)
def test_bad_ranges_are_refused(coin, vary, target, message):
    with pytest.raises(cardwright.InputError, match=message):
        tune(coin, vary=[vary, "rounds"], targets=[target])


@pytest.mark.parametrize(
    "text", ["47..53", "47-53", "47\u201353%", "47% to 53%", " 50 ± 3", "50+-3", "50+/-3", "47:53"]
)
def test_a_range_is_read_as_people_write_it(text):
    [entry] = entries([f"first = {text}"], "target")
    assert (entry.name, entry.ends()) == ("first", (47, 53))


def test_every_tuning_is_listed_once_and_smallest_first():
    knobs = [
        Knob("a", 2, range(5)),
        Knob("b", 9, range(3, 6)),
        Knob("c", 1, range(3), tuple("xyz")),
    ]
    points = list(smallest_first(knobs))
    assert sorted(points) == list(product(*(it.values for it in knobs)))
    steps = [size_of(knobs, it)[0] for it in points]
    assert steps == sorted(steps)
