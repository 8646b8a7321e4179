"""The built-in bots, users' own, and batches between them."""

import json
import sys
import threading
from pathlib import Path
from textwrap import dedent

import pytest
from every_game import rules_of
from support import ROOT, command, write

import cardwright

OWN_BOTS = """
    import sys

    class First:
        def choose(self, view):
            return view.options[0].text

    class Seeded(First):
        def __init__(self, seed):
            self.seed = seed

    class Tiring(First):
        games = 0

        def __init__(self):
            Tiring.games += 1

        def choose(self, view):
            return 1 // 0 if Tiring.games > 3 and view.turn > 2 else view.options[0]

    class Cheat:
        def choose(self, view):
            return "win at once"

    class Mute:
        def choose(self, view):
            pass

    class Quitter:
        def choose(self, view):
            sys.exit(3)

    class Chatty(First):
        def __init__(self):
            print("hello")

    class Fragile(First):
        made = 0

        def __init__(self):
            Fragile.made += 1
            assert Fragile.made < 3

    class Idle:
        pass
"""


def share(name, *bots, games=200, decks=(), **more):
    results = cardwright.simulate(rules_of(name), games, decks, bots=bots, seed=1, **more)
    assert not results.failed
    return results.wins[0] / games


@pytest.mark.parametrize(("name", "decks"), [("snakes", ()), ("classic", ["mage", "mage"])])
def test_thinking_beats_chance(name, decks):
    assert share(name, "greedy", "random", games=100, decks=decks) >= 0.95
    assert share(name, "search:40:plain", "random", games=20, decks=decks) >= 0.85


def test_a_search_finds_a_win_that_takes_several_steps():
    decks = [
        ["Class: Mage", "1 Kobold Geomancer", "2 Frostbolt", "9 Wisp"],
        ["Class: Mage", "9 Wisp"],
    ]
    settings = {"first": 0, "shuffling": False, "mulligan": False, "Frostbolt.damage": 14}
    settings |= {"Frostbolt.cost": 0, "KoboldGeomancer.cost": 1}
    game = rules_of("classic").new_game(decks, seed=1, settings=settings, any_deck=True)
    bot = cardwright.SearchBot(seed=1)
    while game.turn == 1 and not game.over:
        game.apply(bot.choose(game.view(0)))
    assert game.winners == (0,)


def test_advice_ranks_the_different_options_and_spends_its_budget():
    game = rules_of("hearts").new_game(seed=1)
    advice = cardwright.SearchBot(600, seed=1).advise(game.view(0))
    assert {it.option for it in advice} == set(game.options())
    assert advice[0].value >= advice[1].value
    assert advice[0].visits > advice[-1].visits > 0
    assert 550 <= sum(it.visits for it in advice) <= 600
    assert all(0 <= it.value <= 1 for it in advice)
    assert advice != cardwright.SearchBot(600, seed=2).advise(game.view(0))


def test_a_timed_search_stops_at_its_iterations_too():
    view = rules_of("hearts").new_game(seed=1).view(0)
    patient = cardwright.SearchBot(300, seconds=3600, seed=1)
    assert patient.advise(view) == cardwright.SearchBot(300, seed=1).advise(view)
    assert cardwright.load_bot("search:1ms").choose(view) in view.options


def test_a_bot_is_asked_only_when_it_has_to_decide():
    view = rules_of("hearts").new_game(seed=1).view(1)
    with pytest.raises(ValueError, match="seat 1 has nothing to decide"):
        cardwright.SearchBot().choose(view)


def test_bots_think_side_by_side_in_threads():
    view, bot, advice = rules_of("snakes").new_game(seed=1).view(0), cardwright.SearchBot(200), []
    threads = [threading.Thread(target=lambda: advice.append(bot.advise(view))) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert advice == [bot.advise(view)] * 3


@pytest.mark.parametrize("executor", ["wasm", "python"])
def test_a_limit_that_only_a_sample_passes_stops_no_game(executor):
    rules = cardwright.load(Path(__file__).with_name("secrets.ledger"), executor=executor)
    settings = {"secret": "looping"}
    results = cardwright.simulate(rules, 1, bots=["search:8"], settings=settings)
    assert (results.wins, results.failed) == ((0, 1), 0)
    game = rules.new_game(settings=settings)
    game.apply(cardwright.SearchBot(8).choose(game.view(1)))
    assert game.winners == (1,)
    assert game.log()


def test_simple_plays_the_first_card_that_it_can_and_buys_at_random():
    bought = set()
    for seed in range(12):
        game, bot = rules_of("snakes").new_game(seed=1), cardwright.load_bot("simple", seed=seed)
        while game.turn < 4:
            view = game.view(game.player)
            option, words = bot.choose(view), {it.text.split()[0] for it in view.options}
            if "play" in words:
                assert option == view.options[0]
            elif "buy" in words:
                assert option.ability == "Buy"
                bought.add(option.card.name)
            game.apply(option)
    assert len(bought) > 3


def test_a_priority_list_takes_its_first_line_that_fits(tmp_path):
    lines = """
        # Names in any case, with or without quotes.
        buy "king cobra"
        else buy Green Anaconda if holder.Food >= 9
        else buy Snake if Price > 3 with highest Strength
        end turn
        attack
    """
    bot, seen = cardwright.load_bot(str(write(tmp_path, "plan.txt", lines))), set()
    for seed in range(25):
        game = rules_of("snakes").new_game(seed=seed)
        while not game.over:
            view = game.view(game.player)
            option = bot.choose(view)
            offered = [view.entities[it.card.handle] for it in view.options if it.ability == "Buy"]
            names = [it.name for it in offered]
            big = [it["Strength"] for it in offered if "Snake" in it.tags and it["Price"] > 3]
            if wanted := next((it for it in ("King Cobra", "Green Anaconda") if it in names), None):
                assert option.card.name == wanted
            elif big:
                assert view.entities[option.card.handle]["Strength"] == max(big)
            else:
                assert option.text in ("attack", "end turn")
            seen.add(wanted or bool(big))
            game.apply(option)
    assert seen == {"King Cobra", "Green Anaconda", True, False}


@pytest.mark.parametrize(
    ("line", "secret", "text"),
    [
        ('choose "THREE"', "branched", "choose three"),
        ("choose 3", "chosen", "choose 3"),
        ("choose a number if number < 4 with highest number", "chosen", "choose 3"),
        ("choose Odd with lowest Rank", "voted", "choose One#4"),
    ],
)
def test_a_priority_list_answers_choices(tmp_path, line, secret, text):
    rules = cardwright.load(Path(__file__).with_name("secrets.ledger"), executor="python")
    view = rules.new_game(seed=1, settings={"secret": secret}).view(0)
    assert cardwright.load_bot(str(write(tmp_path, "plan.txt", line))).choose(view).text == text


def test_a_priority_list_cannot_peek(tmp_path):
    rules = cardwright.load(Path(__file__).with_name("secrets.ledger"), executor="python")
    plan = write(tmp_path, "plan.txt", "choose a number if number == (first of Deck).Rank")
    results = cardwright.simulate(
        rules, 200, bots=[str(plan)], settings={"secret": "peeked"}, jobs=1
    )
    assert 30 < results.wins[1] < 70


def test_a_mistake_in_a_priority_list_names_its_place(tmp_path):
    write(tmp_path, "plan.txt", "buy KingKobra\nbye Snake\nbuy Snake with most Price\n")
    done = command("simulate", "snakes", "--bot", "plan.txt", cwd=tmp_path)
    assert done.returncode == 1
    for expected in ("plan.txt:1:5", "KingCobra", "plan.txt:2:1", "`buy`", "plan.txt:3:16"):
        assert expected in done.stderr


@pytest.mark.parametrize(
    ("spec", "status", "said"),
    [
        ("serach", 2, "did you mean `search`?"),
        ("serch:10", 2, "did you mean `search`?"),
        ("search:0", 2, "from 1 to 1,000,000"),
        ("search:many", 2, "`many` is not a budget"),
        ("greedy:5ms", 2, "is not a budget"),
        ("nowhere:Bot", 1, "No module named 'nowhere'"),
        ("mine:Frist", 1, "did you mean `First`?"),
        ("mine.py", 1, "mine.py:ClassName"),
        ("missing.txt", 1, "there is no file `missing.txt`"),
    ],
)
def test_a_bot_that_cannot_be_had_is_refused(tmp_path, spec, status, said):
    write(tmp_path, "mine.py", OWN_BOTS)
    done = command("simulate", "snakes", "--bot", spec, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert said in done.stderr


def test_users_bots_load_by_module_file_and_entry_point(tmp_path):
    write(tmp_path, "mine.py", OWN_BOTS)
    write(tmp_path, "mine-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    write(tmp_path, "mine-1.dist-info/entry_points.txt", "[cardwright.bots]\neager = mine:First\n")
    reports = []
    for spec in ("mine:First", "mine.py:Seeded", "eager", "mine:Chatty"):
        arguments = ("--bot", spec, "--bot", "random", "--games", 10, "--json")
        report = json.loads(command("simulate", "snakes", *arguments, cwd=tmp_path).stdout)
        assert report["bots"] == [spec, "random"]
        reports.append((report["wins"], report["decisions"]))
    assert reports == reports[:1] * 4


def test_a_bot_that_raises_is_named_with_a_replay_and_the_finished_games(tmp_path):
    write(tmp_path, "mine.py", OWN_BOTS)
    arguments = ("simulate", "snakes", "--bot", "mine:Tiring", "--bot", "random", "--jobs", 1)
    done = command(*arguments, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout.startswith("3 games of snakes")
    assert "the bot `mine:Tiring` raised ZeroDivisionError" in done.stderr
    assert "mine.py:18" in done.stderr
    game = cardwright.open_save(tmp_path / "bot-error-3.cwr")
    assert (game.player, game.turn) == (1, 4)
    report = json.loads(command(*arguments, "--json", cwd=tmp_path).stdout)
    assert (report["games"], report["bot_error"]["replay"]) == (3, "bot-error-3-2.cwr")


@pytest.mark.parametrize(
    ("name", "said"),
    [("Cheat", "`win at once` is refused"), ("Mute", "returned None"), ("Quitter", "SystemExit")],
)
def test_a_bot_that_gives_no_legal_option_is_an_error(tmp_path, monkeypatch, name, said):
    monkeypatch.setattr(sys, "path", [*sys.path])
    spec = f"{write(tmp_path, 'mine.py', OWN_BOTS)}:{name}"
    with pytest.raises(cardwright.BotError, match=said) as caught:
        cardwright.simulate(rules_of("snakes"), 5, bots=["random", spec])
    assert (caught.value.bot, caught.value.game.player) == (spec, 1)
    assert caught.value.results.games == 0


@pytest.mark.parametrize(
    ("name", "games", "said"), [("Fragile", 2, "AssertionError"), ("Idle", 0, "no `choose`")]
)
def test_a_bot_that_cannot_be_made_loses_no_game(tmp_path, monkeypatch, name, games, said):
    monkeypatch.setattr(sys, "path", [*sys.path])
    spec = f"{write(tmp_path, 'mine.py', OWN_BOTS)}:{name}"
    with pytest.raises(cardwright.BotError, match=said) as caught:
        cardwright.simulate(rules_of("snakes"), 5, bots=["random", spec])
    assert caught.value.results.games == games


def test_several_processes_give_one_result_and_a_dead_one_loses_no_game(tmp_path, monkeypatch):
    from cardwright.bots import batches

    dying = """
        import multiprocessing, os

        class Dying(First):
            def choose(self, view):
                return os._exit(1) if multiprocessing.parent_process() else view.options[0]
    """
    path = write(tmp_path, "mine.py", dedent(OWN_BOTS) + dedent(dying))
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr("cardwright.bots.chunks._SECONDS_FOR_PROCESSES", 0)

    def run(name, jobs):
        terms = ([], [f"{path}:{name}", "random"], None, 1, None, None, False, None)
        return batches.run(batches.arrange(rules_of("snakes"), *terms), 20, jobs, None, True)

    assert run("First", 2) == run("First", 1)
    with pytest.raises(cardwright.BotError, match="Dying` ended its process") as caught:
        run("Dying", 2)
    assert 2 <= caught.value.results.games <= 5


def test_different_bots_take_turns_in_the_seats_with_their_decks():
    class Witness(cardwright.RandomBot):
        def choose(self, view):
            seen.add((view.seat, view.players[view.seat].piles["Throne"][0].name))
            return super().choose(view)

    rules, decks, seen = rules_of("classic"), ["mage", "warrior"], set()
    results = cardwright.simulate(rules, 6, decks, bots=[Witness(1), "greedy"])
    assert seen == {(0, "Jaina Proudmoore"), (1, "Jaina Proudmoore")}
    assert (results.wins, results.seat_wins) == ((0, 6), (3, 3))
    fixed = cardwright.simulate(rules, 6, decks, bots=["random", "greedy"], swap_seats=False)
    assert (fixed.wins, fixed.seat_wins) == ((0, 6), ())


def test_every_seat_is_taken_in_turn_and_cores_change_nothing():
    rules, bots = rules_of("hearts"), ["random", "playout", "random", "random"]
    one, three = (cardwright.simulate(rules, 400, bots=bots, jobs=jobs) for jobs in (1, 3))
    assert one == three
    assert one.wins[1] > 2 * max(one.wins[0], *one.wins[2:])
    assert max(one.seat_wins) < 1.5 * min(one.seat_wins)


def test_intervals_are_wilsons():
    results = cardwright.Results(100, (0, 50, 81), 0, 0)
    rounded = [(round(low, 4), round(high, 4)) for low, high in results.intervals]
    assert rounded == [(0, 0.037), (0.4038, 0.5962), (0.7222, 0.8749)]


def test_the_example_search_beats_chance():
    arguments = ("--bot", "examples/bots/tree_search.py:TreeSearch", "--bot", "random")
    sizes = ("--games", 6, "--jobs", 1, "--json")
    report = json.loads(command("simulate", "snakes", *arguments, *sizes, cwd=ROOT).stdout)
    assert report["wins"][0] >= 5
