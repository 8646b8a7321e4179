"""Clocks, conceding, and what the server decides by itself."""

import textwrap
from random import Random

from serving import Server, play, replace_in

DECKS = ["3 Jade", "3 Opal"]
BOT = {"kind": "bot", "bot": "random"}


def updates(client):
    return [(it["by"], it["why"]) for it in client.pushes if it["push"] == "update"]


def test_a_duel_has_65_seconds_for_a_mulligan_and_75_for_a_turn(classic):
    _, *seats = classic.table(decks=["mage", "warrior"], clocks=True)
    for _ in range(2):
        asked = seats[seats[0].view["player"]]
        assert asked.state["clock"]["limit"] == 65
        asked.decide("done")
        seats[0].catch_up(asked), seats[1].catch_up(asked)
    clock = seats[0].state["clock"]
    assert (clock["seat"], clock["limit"]) == (seats[0].view["player"], 75)
    assert classic.table(decks=["mage", "warrior"])[1].state["clock"] is None


def test_a_card_shortens_the_clock_and_a_timeout_does_what_the_pack_says(vault):
    _, host, other = vault.table(decks=["Hourglass", "Jade"], clocks=True)
    assert host.state["clock"]["limit"] == 60
    host.take("play Hourglass")
    assert host.state["clock"]["limit"] == 1
    other.until(lambda it: it["at"] == 4)
    assert updates(other) == [(0, "decision"), (0, "timeout"), (1, "timeout"), (1, "timeout")]
    # A turn's time is for all of its decisions.
    clocks = [it["clock"] for it in other.pushes if it["push"] == "update"]
    assert (clocks[2]["left"], clocks[2]["seat"]) == (0, 1)
    other.ask("concede")
    assert [it["text"] for it in other.ask("timeline")["points"][2:5]] == ["pass"] * 3
    assert other.state["clock"] is None


def test_a_question_has_its_own_clock(vault):
    vault.host().ask("tune", set={"bid_seconds": 1, "seconds": 0})
    _, host, _ = vault.table(decks=DECKS, clocks=True)
    assert host.state["clock"] is None
    host.decide("wager")
    host.until(lambda it: it["why"] == "timeout")
    assert host.player(0)["fields"]["Bid"] == 3


def test_a_timeout_can_lose_the_game(rules_file, tmp_path):
    replace_in(rules_file, "Seconds each turn then Pass", "Seconds each game then concede")
    replace_in(rules_file, "option seconds = 60", "option seconds = 1")
    with Server(rules_file, tmp_path / "data") as server:
        _, host, _ = server.table(decks=DECKS, clocks=True)
        host.until(lambda it: it["table"]["result"])
        assert host.result == {"winners": [1], "why": "timeout"}


def test_an_automatic_ability_is_taken_when_it_is_the_only_option(rules_file, tmp_path):
    replace_in(rules_file, "Peek Wager Pass", "Pass")
    replace_in(rules_file, "layout\n", "layout\n  ability Pass as automatic\n")
    with Server(rules_file, tmp_path / "data") as server:
        _, host, other = server.table(decks=DECKS)
        host.take("play")
        other.until(lambda it: it["decision"])
        host.catch_up(other)
        assert updates(host) == [(0, "decision"), (0, "automatic")]
        assert updates(other) == [(0, "decision"), (0, "decision")]


def test_with_three_seats_a_bot_stands_in_for_one_who_concedes_and_cannot_win(vault):
    _, first, second, third = vault.table(["here"] * 3, ["3 Ruby", "Jade", "Onyx"])
    first.take("play")
    first.ask("concede")
    assert first.result is None and first.state["decision"] is None
    assert first.refusal("concede")["code"] == "not-now"
    play([second, third], Random(1))
    assert second.view["winners"] == [0] and second.result == {"winners": [], "why": "rules"}


def test_the_game_ends_when_its_last_person_concedes(vault):
    _, host = vault.table(["here", BOT, BOT], ["Jade"] * 3)
    host.ask("concede")
    assert host.result == {"winners": [1, 2], "why": "conceded"}


def test_a_game_in_which_every_option_runs_away_ends_and_others_go_on(vault):
    _, sound, _ = vault.table(decks=DECKS)
    sound.ask("tune", set={"cursed": "on"})
    _, watcher = vault.table([BOT, BOT], DECKS, pace=0)
    assert sound.decide("pass")
    watcher.until(lambda it: it["table"]["result"])
    assert watcher.result == {"winners": [], "why": "fault"}
    assert "raise Echo" in vault.errors() and "raise Echo" not in "".join(watcher.traffic)


#: Bots, and a decision spelt `WAGER`, take until a file of that name is there.
DAWDLING = """
    import pathlib, time
    from cardwright.cli import main
    from cardwright.engine.game import Game
    from cardwright.table import opponents

    def wait():
        print("waiting", flush=True)
        while not pathlib.Path("go").exists():
            time.sleep(0.02)

    choice, apply, offered = opponents.choice, Game.apply, opponents.offered
    slow = {"slow": opponents.Opponent("Slow", opponents.Mind("random", budget=1))}
    opponents.offered = lambda rules: offered(rules) | slow
    opponents.choice = lambda bot, view: (bot.thinks and wait(), choice(bot, view))[1]
    Game.apply = lambda game, option: (option == "WAGER" and wait(), apply(game, option))[1]
    main()
"""


def test_thinking_bots_and_a_rule_that_takes_long_stall_no_other_game(rules_file, tmp_path):
    program = ("-c", textwrap.dedent(DAWDLING))
    with Server(rules_file, "data", cwd=tmp_path, program=program) as server:
        slow = {"kind": "bot", "bot": "slow"}
        facing_bots = [server.table([slow, "here"], DECKS)[1] for _ in range(12)]
        _, stuck, _ = server.table(decks=DECKS)
        asked = stuck.send("decide", at=0, option="WAGER")
        for _ in range(9):
            assert server.process.stdout.readline().startswith("waiting")

        _, host = server.table(["here", BOT], DECKS)
        while not host.result:
            if host.until(lambda it: it["decision"] or it["table"]["result"])["decision"]:
                host.decide("pass")
        facing_bots[0].ask("concede")

        (tmp_path / "go").touch()
        assert stuck.reply(asked) == {"at": 1}
        assert facing_bots[-1].until(lambda it: it["decision"])
