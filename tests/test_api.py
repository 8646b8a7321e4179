import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import write

import cardwright
from cardwright.engine import quick_call

DECKS = ["mage", "warrior"]
PLAIN = {"first": 0, "mulligan": False, "placement": "right"}


@pytest.fixture(scope="module")
def classic():
    return cardwright.load("classic")


def stacked(classic, mage, warrior="Chillwind Yeti", **settings):
    decks = [["Class: Mage", f"30 {mage}"], ["Class: Warrior", f"30 {warrior}"]]
    return classic.new_game(decks, seed=1, settings=PLAIN | settings, any_deck=True)


def test_every_public_name_can_be_imported():
    assert all(getattr(cardwright, name).__name__ == name for name in cardwright.__all__)
    with pytest.raises(AttributeError):
        _ = cardwright.Machine


def test_a_bot_plays_a_game_to_its_end(classic):
    game, bot = classic.new_game(DECKS, seed=1), cardwright.RandomBot(1)
    while not game.over:
        game.apply(bot.choose(game.view(game.player)))
    (winner,) = game.winners
    (loser,) = game.view(winner).players[1 - winner].piles["Throne"]
    assert loser["Health"] <= 0
    assert (game.player, game.options()) == (-1, ())
    with pytest.raises(cardwright.IllegalOption, match="GameOver"):
        game.apply("end turn")


def test_the_seed_fixes_the_game(classic):
    games = [classic.new_game(DECKS, seed=seed) for seed in (7, 7, 8, 7 + 2**32)]
    assert games[0] == games[1]
    assert len(set(games)) == 3


def test_the_benchmark_workload_has_the_known_figures(classic):
    results = cardwright.simulate(classic, 20_000, DECKS, seed=1, settings=PLAIN)
    assert results.decisions / results.games == pytest.approx(96.5, abs=1)
    assert results.wins[0] / results.games == pytest.approx(0.112, abs=0.015)
    assert sum(results.wins) + results.draws == 20_000


def test_refusals_have_names(classic):
    game = stacked(classic, "Fireball")
    view = game.view(0)
    fireball, (garrosh,) = view.players[0].piles["Hand"][0], view.players[1].piles["Throne"]
    reasons = {
        f"play {fireball} at {garrosh}": "CannotAfford",
        f"play {garrosh}": "NotGranted",
        f"attack with {view.players[0].piles['Throne'][0]} at {garrosh}": "NoAttack",
        "play Fireball#999": "NotGranted",
        "end trun": "NotAnOption",
    }
    for text, reason in reasons.items():
        with pytest.raises(cardwright.IllegalOption) as refusal:
            game.apply(text)
        assert refusal.value.reason == reason
    assert "did you mean `end turn`?" in str(refusal.value)

    game = stacked(classic, "Fireball", **{"Fireball.cost": 0})
    for text, reason in {
        f"play {fireball}": "NoTarget",
        f"play {fireball} at {fireball}": "BadTarget",
    }.items():
        with pytest.raises(cardwright.IllegalOption, match=reason):
            game.apply(text)
    game.apply(f"PLAY  {fireball} at {garrosh}".lower())
    assert game.view(1).players[1].piles["Throne"][0]["Health"] == 24


def test_numbers_are_tuned_for_one_game_only(classic):
    tuned = stacked(classic, "Mana Wyrm", **{"manawyrm.health": 9, "ManaWyrm.attack": "4"})
    plain = stacked(classic, "Mana Wyrm")
    for game, expected in (
        (tuned, (4, 9)),
        (plain, (1, 3)),
        (classic.restore(tuned.to_bytes()), (4, 9)),
    ):
        wyrm = game.view(0).players[0].piles["Hand"][0]
        assert (wyrm["Attack"], wyrm["Health"]) == expected
    assert classic.settings["Fireball.damage"] == 6
    assert classic.settings["mulligan"] == "on"


def test_wrong_settings_and_decks_are_all_reported(classic):
    with pytest.raises(cardwright.InputError) as raised:
        settings = {"Fireball.damag": 1, "first": 2, "hand_limit": 0, "Fireball.cost": "1.5"}
        classic.new_game(["mage", "nowhere.txt"], settings=settings)
    codes = sorted(diagnostic.code for diagnostic in raised.value.diagnostics)
    assert codes == ["limit", "missing-file", "unknown-name", "wrong-type", "wrong-type"]
    assert "did you mean `Fireball.damage`?" in str(raised.value)
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == raised.value.diagnostics


def test_a_view_shows_only_what_its_player_may_see(classic):
    view = stacked(classic, "Fireball").view(0)
    own, other = view.players
    assert [card.name for card in own.piles["Hand"]] == ["Fireball"] * 4
    assert [card and card.name for card in other.piles["Hand"]] == [None] * 4 + ["The Coin"]
    assert own.piles["Deck"] == other.piles["Deck"] == (None,) * 26
    assert (own["Mana"], other["Mana"], view.active, view.turn) == (1, 0, 0, 1)


def test_what_is_hidden_leaves_no_mark_on_views_options_or_logs(classic):
    one, other = stacked(classic, "Fireball", "Execute"), stacked(classic, "Fireball", "Whirlwind")
    for _ in range(9):
        assert one.view(0) == other.view(0)
        assert one.log(0) == other.log(0)
        one.apply("end turn")
        other.apply("end turn")
    assert one.view(1) != other.view(1)
    assert "Execute" not in str(one.log(0))
    assert "Execute" in str(one.log(1))


def test_a_shuffle_retires_handles(classic):
    game = classic.new_game(DECKS, seed=3, settings={"first": 0})
    assert game.view(0).prompt == "Which cards go back?"
    assert game.view(1).prompt == ""
    rejected = game.options()[0].card
    for option in (game.options()[0], "done", "done"):
        game.apply(option)
    assert rejected.handle not in game.view(0).entities
    assert game.view(0).players[0].piles["Deck"] == (None,) * 26


def test_the_log_gives_causes_and_rule_lines(classic):
    game = stacked(classic, "Arcane Missiles")
    game.apply(game.options()[0])
    log = game.log()
    hit = next(event for event in log if event.name == "Damaged")
    chain = [hit]
    while chain[-1].cause is not None:
        chain.append(log[chain[-1].cause])
    assert [event.name for event in chain] == ["Damaged", "Resolved", "Cast", "Acted", "Resolved"]
    assert re.fullmatch(r"classic/cards/mage.*\.ledger:\d+", chain[1].line)
    assert {event.line for event in game.log(1)} == {None}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda saved: saved[:-1], "damaged"),
        (lambda saved: saved[:200] + bytes([saved[200] ^ 1]) + saved[201:], "damaged"),
        (lambda saved: saved.replace(b"state 1", b"state 2", 1), "newer"),
        (lambda saved: b"", "not a game state"),
        (lambda saved: cardwright.load("course").new_game().to_bytes(), "other rules"),
    ],
)
def test_a_wrong_state_is_refused(classic, spoil, message):
    with pytest.raises(cardwright.InputError, match=message):
        classic.restore(spoil(classic.new_game(DECKS).to_bytes()))


def test_threads_share_rules(classic):
    def play(seed):
        game, bot = classic.new_game(DECKS, seed=seed), cardwright.RandomBot(seed)
        while not game.over:
            game.apply(bot.choose(game.view(game.player)))
        return game

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(play, range(12))) == [play(seed) for seed in range(12)]


def test_pickled_rules_need_no_files(tmp_path):
    path = write(
        tmp_path, "tiny.ledger", "game\n  players 1\n  on start\n    choose n from 1 to 3\n"
    )
    saved = pickle.dumps(cardwright.load(path).new_game())
    path.unlink()
    assert [option.value for option in pickle.loads(saved).options()] == [1, 2, 3]


def test_an_unknown_wasmtime_is_called_the_plain_way(classic, monkeypatch, tmp_path):
    monkeypatch.setattr(quick_call, "KNOWN_VERSIONS", range(0))
    monkeypatch.delattr(quick_call, "quick_caller")
    plain = cardwright.load("classic")
    game, expected = plain.new_game(DECKS, seed=2**63), None
    game.play_out(5)
    loop = write(
        tmp_path,
        "loop.ledger",
        "game\n  players 1\n  on start\n    repeat forever\n      refresh\n",
    )
    with pytest.raises(cardwright.LimitError):
        cardwright.load(loop).new_game()
    monkeypatch.undo()
    expected = classic.new_game(DECKS, seed=2**63)
    expected.play_out(5)
    assert game == expected


def test_a_sandbox_reports_each_sort_of_fault():
    sandbox = cardwright.Sandbox("course")
    with pytest.raises(cardwright.InputError, match="did you mean `Armorsmith`"):
        sandbox.run("make smith Armorsmith in Board\nmake Armorsmit in Board")
    assert sandbox.value("Board") == []
    with pytest.raises(cardwright.InputError, match="unknown name `smith`"):
        sandbox.value("smith")
    sandbox.run("make card Whirlwind in player1.Hand")
    with pytest.raises(cardwright.IllegalOption, match="NotGranted"):
        sandbox.run("act player0 cast card")
    with pytest.raises(cardwright.StepFailed, match=r"player0\.Health = 30"):
        sandbox.run("expect player0.Health = 1")
    sandbox.run("choose n from 1 to 2")
    assert [option.text for option in sandbox.options()] == ["choose 1", "choose 2"]
    sandbox.run("answer 2")
    assert sandbox.value("n * 10") == 20
    assert sandbox.value("n > 1") is True
