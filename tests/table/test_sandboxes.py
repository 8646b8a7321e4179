"""The designer's tools, and rules that are edited while a game is under way."""

from random import Random

import pytest
from serving import Server, play, replace_in
from support import write
from typer.testing import CliRunner

import cardwright
from cardwright.cli import app

DECKS = ["Ruby\nOpal\nJade", "3 Opal"]


def cards(client, seat, pile):
    return [it and it["card"] for it in client.pile(seat, pile)]


def passes_as_a_test(client, folder):
    file = client.ask("play_file")
    done = CliRunner().invoke(app, ["test", str(write(folder, file["name"], file["text"]))])
    assert done.stdout.endswith("1 passed, 0 failed\n"), done.stdout + done.stderr + file["text"]
    return file["text"]


def test_spawn_set_and_undo_in_classic_and_the_moment_as_a_play(classic, tmp_path):
    _, *seats = classic.table(decks=["mage", "warrior"], sandbox=True, seed=2)
    host = seats[0]
    while host.view["turn"] == 0 or host.view["player"] != 0:
        play(seats, Random(1), 1)
    me, them = host.view["players"]
    host.change("spawn", card="ChillwindYeti", owner=them, pile="Board")
    host.change("spawn", card="Pyroblast", owner=me, pile="Hand")
    host.change("set", entity=me, field="Mana", value=10)
    yeti = host.pile(1, "Board")[-1]["handle"]
    host.change("set", entity=yeti, field="Attack", value=9)
    assert host.pile(1, "Board")[-1]["fields"]["Attack"] == 9
    assert seats[1].catch_up(host)["why"] == "edit" and "Pyroblast" not in str(seats[1].traffic)

    before = host.view
    host.decide(next(it for it in host.options if "Pyroblast" in it and it.endswith(f"#{yeti}")))
    assert "ChillwindYeti" in cards(host, 1, "Graveyard")
    assert "make Pyroblast in player0.Hand" in passes_as_a_test(host, tmp_path)
    host.change("undo")
    assert host.view == before and host.state["steps"] is None


def test_the_log_has_causes_and_rule_lines_for_decisions_and_edits(vault):
    _, host, _ = vault.table(decks=DECKS, sandbox=True)
    host.take("play Ruby")
    host.change("run", text="raise Scored of player1 with amount = 4")
    *_, acted, scored, edited = events = host.ask("log")["events"]
    assert scored["cause"] == acted["position"] and scored["file"].endswith("vault.ledger")
    assert scored["rule"] == "raise Scored of holder by self with amount = self.Worth"
    assert "amount = 4" in edited["text"] and edited["line"] is None
    assert host.ask("log", start=len(events) - 1) == {"events": [edited], "total": len(events)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("make Rubi in Hand", "Ruby"),
        ("gain Score 1\nchoose n from 1 to 2", "ask for a decision"),
        ("gain Score 1\nexpect turn = 1", "only a play"),
        ("gain Score 1\nrepeat 600\n  make Jade in Hand", "room for more"),
        ("# nothing", "nothing to run"),
    ],
)
def test_an_edit_that_fails_changes_nothing(vault, text, message):
    listing, host, _ = vault.table(decks=DECKS, sandbox=True)
    before = host.view
    assert message in str(host.refusal("run", at=0, text=text))
    assert host.sit(listing["seats"][0]["token"])["view"] == before
    assert host.refusal("undo", at=0)["code"] == "not-now"


def test_undo_goes_back_past_the_bot_s_replies_and_past_the_end(vault):
    _, host = vault.table(["here", {"kind": "bot", "bot": "random"}], DECKS, sandbox=True)
    host.decide("pass")
    before = host.view
    host.decide("pass")
    host.until(lambda it: it["decision"])
    host.ask("concede")
    host.change("undo")
    assert host.result is None and host.view["turn"] == 3
    host.change("undo")
    assert host.view == before


def test_saving_the_rules_keeps_a_sandbox_s_position(own_vault, rules_file):
    _, ordinary, _ = own_vault.table(decks=DECKS)
    listing, host, _ = own_vault.table(decks=DECKS, sandbox=True)
    host.change("spawn", card="Onyx", owner=host.view["players"][0], pile="Hand")
    host.take("play Ruby")
    replace_in(rules_file, "worth 3", "worth 30")
    # A card that is seen earlier now changes every later handle.
    replace_in(rules_file, "  on start\n", "  on start\n    make Hourglass in game.Table\n")
    host.until(lambda it: it["why"] == "reload")
    assert host.player(0)["fields"]["Score"] == 30 and cards(host, 0, "Hand") == ["Onyx"]
    assert host.ask("catalogue")["cards"]["Ruby"]["fields"] == {"Worth": 30}
    ordinary.take("play Ruby")
    assert ordinary.player(0)["fields"]["Score"] == 3
    passes_as_a_test(host, rules_file.parent)
    own_vault.restart()
    assert own_vault.sit(listing["seats"][0]["token"]).view == host.view


def test_a_moment_is_a_play_though_a_card_s_name_has_quotes(rules_file):
    write(rules_file.parent, "gems.csv", 'Name\n"The ""Star"" of Kos"\n')
    sheet = 'sheet "gems.csv" from Ruby\n  column "Name" is name\n'
    replace_in(rules_file, "archetype Keeper\n", f"{sheet}\narchetype Keeper\n")
    with Server(rules_file, rules_file.with_name("data")) as server:
        _, host, _ = server.table(decks=["The Star of Kos", "Opal"], sandbox=True)
        host.take('play The "Star" of Kos')
        assert "play The 'Star' of Kos" in passes_as_a_test(host, rules_file.parent)


def test_errors_reach_the_host_while_the_old_rules_play_on(own_vault, rules_file):
    _, host, guest = own_vault.table(decks=DECKS, sandbox=True)
    replace_in(rules_file, "move self to Table", "move self to Tabel")
    (problem,) = host.push("problems")["problems"]
    assert (problem["text"], problem["hint"]) == ("  move self to Tabel", "did you mean `Table`?")
    assert own_vault.host().greeting["problems"] == [problem]
    host.take("play Ruby")
    guest.catch_up(host)
    assert "Tabel" not in str(guest.traffic + own_vault.client().traffic)

    text = rules_file.read_text(encoding="utf-8")
    rules_file.unlink()
    assert host.push("problems")["problems"][0]["code"] == "missing-file"
    rules_file.write_text(text.replace("Tabel", "Table"), encoding="utf-8")
    assert host.push("problems")["problems"] == []


def test_a_replay_that_stops_says_where_and_loses_nothing_unasked(own_vault, rules_file):
    listing, host, _ = own_vault.table(decks=DECKS, sandbox=True)
    host.change("spawn", card="Onyx", owner=host.view["players"][0], pile="Hand")
    host.take("play Ruby")
    host.decide("peek")
    replace_in(rules_file, "Peek Wager", "Wager")
    stopped = host.push("reload")["stopped"]
    assert (stopped["decision"], stopped["of"], stopped["text"]) == (3, 3, "peek")
    assert host.at == 3

    own_vault.restart()
    host = own_vault.host()
    assert host.sit(listing["seats"][0]["token"])["at"] == 3
    assert host.push("reload")["stopped"] == stopped
    host.change("reload")
    assert host.push("reload")["stopped"] is None
    assert "peek" not in host.options and cards(host, 0, "Hand") == ["Onyx"]
    assert host.refusal("reload", at=host.at)["code"] == "not-now"


def test_new_rules_for_other_seats_stop_the_replay_at_the_set_up(own_vault, rules_file):
    _, host, _ = own_vault.table(decks=DECKS, sandbox=True)
    replace_in(rules_file, "players 2", "players 3")
    stopped = host.push("reload")["stopped"]
    assert stopped["decision"] == 0 and stopped["message"].startswith("`vault` is for 3")
    assert host.refusal("reload", at=host.at)["code"] == "not-now"


def test_a_new_file_and_a_new_deck_in_a_pack_are_noticed(rules_file, tmp_path):
    pack = write(tmp_path, "gems/pack.ledger", 'use "../vault.ledger"').parent
    with Server(pack, tmp_path / "data") as server:
        host = server.host()
        write(pack, "more/pearl.ledger", "archetype Pearl from Gem(worth 5)")
        write(pack, "decks/pearls.txt", "3 Pearl")
        while "Pearl" not in (known := host.ask("catalogue"))["cards"] or not known["decks"]:
            host.push("catalogue")
        _, host, _ = server.table(decks=["pearls"] * 2, sandbox=True)
        passes_as_a_test(host, pack)


def test_from_a_save(rules_file, tmp_path):
    game = cardwright.load(rules_file).new_game([["Ruby"], ["Opal"]], settings={"rounds": 9})
    game.apply("play Ruby#4")
    game.save(tmp_path / "game.cwr")
    with Server(rules_file, tmp_path / "data", "--from", tmp_path / "game.cwr") as server:
        host = server.host()
        (listing,) = host.ask("games")["games"]
        assert listing["table"]["game"] == server.opened and listing["table"]["sandbox"]
        host.sit(listing["seats"][0]["token"])
        assert cards(host, 0, "Table") == ["Ruby"]
        assert "tune rounds = 9" in passes_as_a_test(host, tmp_path)
        host.change("undo")
        assert cards(host, 0, "Hand") == ["Ruby"]


def test_from_a_play_which_is_played_again_when_the_rules_change(rules_file, tmp_path):
    text = """
        catalog vault.ledger
        play "another"
          start
        play "the one"
            start
        # A note.
            act player0 play ruby
            expect player0.Score = 3
        setup
          make ruby Ruby in player0.Hand
    """
    arguments = ("--from", write(tmp_path, "two.play", text), "--match", "the one")
    with Server(rules_file, tmp_path / "data", *arguments) as server:
        host = server.host()
        host.sit(host.ask("games")["games"][0]["seats"][0]["token"])
        host.decide("peek")
        passes_as_a_test(host, tmp_path)
        replace_in(rules_file, "worth 3", "worth 30")
        host.until(lambda it: it["why"] == "reload")
        assert (host.player(0)["fields"]["Score"], host.view["turn"]) == (30, 2)
        passes_as_a_test(host, tmp_path)
