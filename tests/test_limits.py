"""Rules that run away are stopped, with their lines named, and the game is left as it was."""

import pytest
from support import command, write

import cardwright

START = """\
pile Heap
event Ping Pong
stat Size
archetype Thing
verb spiral
  spiral
verb twice (n: number)
  if n > 0
    twice n - 1
    twice n - 1
effect Echo
  after Ping
    raise Pong
  after Pong
    raise Ping
game
  players 1
  on start
    choose n from 1 to 2
    if n == 2
"""
RUNAWAYS = {
    "triggers": (["give Echo to game", "raise Ping"], "nested more than 500", {12, 13, 14, 15}),
    "verbs": (["spiral"], "nested more than 500", {6}),
    "doubling": (["twice 60"], "1,000,000 steps", {9}),
    "loop": (["repeat forever", "  refresh"], "1,000,000 steps", {21}),
    "entities": (["make 9999 Thing"], "512 entities", {21}),
    "effects": (["repeat 9999", "  give Size = 1 to game"], "512 effects", {22}),
    "holders": (["repeat 99", "  make box Thing", "  make Thing in box.Heap"], "64 holders", {23}),
    "options": (["choose m from 0 to 2000000000"], "20,000 options", {21}),
    "inside": (["make box Thing", "move box to box.Heap"], "inside that entity", {22}),
}


def runaway(folder, name):
    body = "".join(f"      {line}\n" for line in RUNAWAYS[name][0])
    return write(folder, "runaway.ledger", START + body)


@pytest.mark.parametrize("executor", ["wasm", "python"])
@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_is_refused_and_changes_nothing(name, executor, tmp_path):
    _, message, lines = RUNAWAYS[name]
    game = cardwright.load(runaway(tmp_path, name), executor=executor).new_game(seed=0)
    before, log = game.to_bytes(), game.log()
    with pytest.raises(cardwright.LimitError, match=message) as raised:
        game.apply("choose 2")
    assert lines <= {span.line for span in raised.value.lines}
    assert (game.to_bytes(), game.log()) == (before, log)
    game.apply("choose 1")
    assert game.over


def test_a_game_that_never_ends_is_stopped(tmp_path):
    rules = "game\n  players 1\n  on start\n    repeat forever\n      choose n from 1 to 2\n"
    game = cardwright.load(write(tmp_path, "endless.ledger", rules)).new_game()
    with pytest.raises(cardwright.LimitError, match=r"endless\.ledger:5:7.*100,000 decisions"):
        game.play_out(0)


def test_a_batch_counts_failed_games_and_each_comes_back_from_its_seed(tmp_path):
    rules = cardwright.load(runaway(tmp_path, "triggers"))
    results = cardwright.simulate(rules, 200, seed=2)
    assert results.games == results.draws + results.failed == 200
    assert 70 < results.failed < 130
    for failure in results.failures:
        with pytest.raises(cardwright.LimitError) as raised:
            rules.new_game(seed=failure.seed).play_out(failure.seed)
        assert str(raised.value) == str(failure.error)


def test_the_commands_name_the_lines_of_a_loop(tmp_path):
    path = runaway(tmp_path, "triggers")
    path.write_text(path.read_text().replace("n == 2", "n > 0"))
    write(tmp_path, "loop.play", 'catalog runaway.ledger\nplay "loop"\n  start\n  answer 1\n')
    for arguments in (("simulate", "runaway.ledger", "--games", 10**6), ("test", "loop.play")):
        done = command(*arguments, cwd=tmp_path)
        assert "runaway.ledger:13:5: raise Pong" in done.stdout + done.stderr
        assert len((done.stdout + done.stderr).splitlines()) < 100
        assert done.returncode == 1
