"""Laws of saves, undo and replays, which hold for every game."""

from every_game import decisions, every_game, seeds, start
from hypothesis import given, settings
from test_laws import everything

from cardwright import Display, Replay, open_save


def remembered(game):
    return everything(game), game.history, game.log()


@every_game
@settings(max_examples=2)
@given(seed=seeds)
def test_saving_and_opening_at_any_decision_changes_nothing(name, seed, tmp_path):
    game, opened, path = start(name, seed), start(name, seed), tmp_path / "game.cwr"
    for option in decisions(game, seed, most=40):
        opened.save(path)
        opened = open_save(path)
        assert remembered(opened) == remembered(game)
        opened.apply(option)
    game.play_out(seed)
    opened.play_out(seed)
    opened.save(path)
    assert opened == game == open_save(path)


@every_game
@settings(max_examples=3)
@given(seed=seeds)
def test_undo_restores_exactly(name, seed):
    game = start(name, seed)
    earlier = [game.copy() for _ in decisions(game, seed, most=70)]
    for expected in reversed(earlier):
        game.undo()
        assert remembered(game) == remembered(expected)


@every_game
@settings(max_examples=3)
@given(seed=seeds)
def test_a_replay_passes_through_every_position_of_its_game(name, seed):
    game = start(name, seed)
    earlier = [game.copy() for _ in decisions(game, seed, most=40)]
    game.play_out(seed)
    replay = Replay(game)
    assert [replay.seek(it) for it in range(len(earlier))] == earlier
    assert (replay.seek(), len(replay.history)) == (game, game.decisions)
    for turn in {it.turn for it in earlier}:
        assert replay.seek(turn=turn) == next(it for it in earlier if it.turn == turn)


@every_game
@settings(max_examples=2)
@given(seed=seeds)
def test_a_turns_steps_lead_from_the_view_before_to_the_view_after(name, seed):
    game = start(name, seed)
    for _ in decisions(game, seed, most=60):
        pass
    replay = Replay(game)
    assert replay.verify(game.rules) is None
    for number in replay.turns[:8]:
        turn = replay.turn(number, seed % game.players)
        display = Display(turn.before)
        for step in turn.steps:
            display.follow(step)
        assert display == turn.after
