"""Each sort of expectation can fail, and then says what was there instead."""

import pytest

from cardwright import Sandbox, StepFailed
from cardwright.scenarios.plays import read_play_file
from cardwright.scenarios.runner import run_play
from cardwright.scenarios.workshop import Workshops

POSITION = """
    make smith Armorsmith in player0.Board
    make acolyte AcolyteOfPain in player0.Board
    make spell Whirlwind in player0.Hand
    act player0 cast spell
"""
# One that holds, one that does not, and a part of what the second must report.
CASES = [
    ("smith.Health = 3", "smith.Health = 4", "smith.Health = 3"),
    ("Board > 1", "Board > 2", "Board = 2 (smith, acolyte)"),
    ("spell in Discard", "spell in Hand", "in player0.Discard"),
    ("smith is Minion", "smith is Spell", "with tags: Minion"),
    ("Board = 2 and smith.Health = 3", "Board = 2 and smith.Health = 9", "smith.Health = 3"),
    ("player1 sees smith", "not player1 sees smith", "player1 sees smith: yes"),
    ("no Hand", "no Board", "Board = 2"),
    ("done", "refused", "done"),
    ("no decision", "decision by player0", "no decision"),
    ("0 options", "1 option", "no decision is pending"),
    ("game goes on", "game drawn", "game goes on"),
    ("game goes on", "game won by player0", "game goes on"),
    ("log has 2 Damaged", "log has 1 Damaged", "Damaged of acolyte by spell with amount = 1"),
    ("log has no Drew", "log has no Fatigue", "Fatigue of player0"),
    ("log of Drew is empty", "log is empty", "Acted of player0"),
    ("log contains Damaged of Armorsmith", "log contains Damaged of TestEcho", "Damaged of smith"),
    ("log contains Damaged with amount = 1", "log contains Damaged with amount = 2", "amount = 1"),
    ("log contains Acted with ability = Cast", "log contains Acted with ability = Pass", "Cast"),
    (
        "log contains\n  Damaged\n  Damaged of smith",
        "log contains\n  Damaged of smith\n  Damaged of smith",
        "Damaged of acolyte",
    ),
    ("log in order\n  Damaged\n  Fatigue", "log in order\n  Fatigue\n  Damaged", "Fatigue"),
    (
        "log of Damaged exactly\n  Damaged of smith\n  Damaged of acolyte",
        "log of Damaged exactly\n  Damaged of smith",
        "Damaged of acolyte",
    ),
    (
        "log has every Damaged before every Triggered",
        "log has every Triggered before every ArmorGained",
        "ArmorGained",
    ),
    (
        "log has every Acted before every Fatigue",
        "log has every Drew before every Fatigue",
        "Fatigue",
    ),
]


@pytest.fixture(scope="module")
def position():
    sandbox = Sandbox("course")
    sandbox.run(POSITION)
    return sandbox


@pytest.mark.parametrize(("true", "false", "reported"), CASES)
def test_expectation(position, true, false, reported):
    position.run(f"expect {true}")
    with pytest.raises(StepFailed) as failure:
        position.run(f"expect {false}")
    assert reported in failure.value.actual


@pytest.mark.parametrize(
    ("steps", "reported"),
    [
        (["act player0 cast", "expect no decision"], "refused: NotGranted"),
        (["act player0 cast"], "refused: NotGranted"),
        (["act player0 cast", "expect refused BoardFull"], "refused NotGranted"),
        (["expect done"], "no `act` came before"),
        (["answer 1"], "none is pending"),
        (["choose n from 1 to 2", "answer 3"], "choose 2"),
        (["choose n from 1 to 2", "expect no option 2"], "choose 2"),
        (["choose n from 1 to 2", "act player0 pass"], "needs an `answer`"),
        (["force 3"], "nothing random asked"),
        (["force 9", "let n = random number from 1 to 6"], "not one that this random pick"),
        (["force TestEcho", "let one_of_them = random players"], "not one that this random pick"),
    ],
)
def test_a_play_fails_on_loose_ends(steps, reported, tmp_path):
    path = tmp_path / "loose.play"
    path.write_text('catalog course\nplay "loose"\n' + "".join(f"  {it}\n" for it in steps))
    file = read_play_file(path, Workshops())
    assert reported in run_play(file.workshop, file.plays[0]).failure.actual


def test_unchecked_acts_out_of_turn_without_the_mana():
    sandbox = Sandbox("classic")
    sandbox.run("""
        make JainaProudmoore in player0.Throne
        make GarroshHellscream in player1.Throne
        raise TurnStarted of player0
        make yeti ChillwindYeti in player1.Hand
        act player1 play yeti
        expect refused NotYourTurn
        act player1 play yeti unchecked
        act player1 Attack yeti at player0.hero unchecked
    """)
    assert (sandbox.value("player0.hero.Health"), sandbox.value("player1.Mana")) == (26, 0)


def test_save_plays_on_in_a_machine_that_never_saw_the_game():
    sandbox = Sandbox("course")
    sandbox.run("make smith Armorsmith in Board\nchoose n from 1 to 3")
    stage = sandbox._director.stage
    original = stage.machine
    sandbox.run("save")
    assert stage.machine is not original
    original.words[:5000] = memoryview(bytes(20_000)).cast("i")
    sandbox.run("answer 2\ndeal n to smith")
    assert sandbox.value("smith.Health") == 2
