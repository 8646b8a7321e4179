"""A sprint plays the ordinary module's very games, and fails wherever that does."""

from dataclasses import replace

import pytest
from every_game import DECKS, GAMES, rules_of
from support import write

import cardwright
from benchmarks.soak import pools, random_pair
from cardwright.bots.random_games import RandomGames
from cardwright.compiler.lowering.reach import Reach
from cardwright.engine import sprints
from cardwright.kernel.lab import codes
from cardwright.lab.jobs import job_for
from cardwright.language.checker import check
from cardwright.language.packs import bundle_of


def loaded(folder, text):
    return cardwright.load(write(folder, "rules.ledger", text))


def both_ways(rules, games, decks=(), players=None, settings=None):
    """Checks that the results agree. Gives them, and the games that the sprint gave back."""
    table = rules._table(decks, players, settings, True)
    batch = RandomGames(rules, table, 3)
    batch.sprint.compile()
    sprinted, expected = batch.play(0, games), batch.play_ordinarily(0, games)
    assert replace(sprinted, failures=()) == replace(expected, failures=())
    assert [(it.seed, str(it.error)) for it in sprinted.failures] == [
        (it.seed, str(it.error)) for it in expected.failures
    ]
    return sprinted, batch.sprint._wasted


@pytest.mark.parametrize("name", GAMES)
def test_a_sprint_plays_the_same_games(name):
    rules = rules_of(name)
    _, wasted = both_ways(rules, 150, DECKS.get(name, ()), rules.players[-1])
    # That game makes more entities than there is room for without a sweep.
    assert bool(wasted) == ("sweep" in name)


@pytest.mark.parametrize(
    ("seed", "settings"),
    [
        (1, {"first": "0", "mulligan": "off", "placement": "right", "Fireball.cost": 1}),
        (2, {"area_damage_at_once": "off", "rules_start_on_placing": "off"}),
    ],
)
def test_random_decks_and_other_options(seed, settings):
    rules = rules_of("classic")
    assert both_ways(rules, 400, random_pair(pools(rules.cards), seed), None, settings)[1] == 0


RUNAWAYS = """\
pile Heap
event Ping
counter Size
archetype Thing
verb spiral (n: number)
  if n > 0
    choose m from 1 to 1
    spiral n - 1
effect Echo
  after Ping
    raise Ping
define row = count of holder.Heap where Size == 0
define square = count of holder.Heap where row > 0
define crowd = count of holder.Heap where square > 0
game
  players 1
  capacity entities 256
  on start
    choose n from 0 to 39
    if n == 1
      give Echo to game
      raise Ping
    if n == 2
      spiral 600
    if n == 3
      repeat forever
        gain Size 1
    if n == 4
      make 9999 Thing
    if n == 5 or n == 6
      make (if n == 5 then 101 else 90) Thing in Heap
      set Size to crowd
    if n == 7
      repeat 900
        make thing Thing
        remove thing
        choose m from 1 to 2
    end game won by players where n > 5
"""


def test_a_game_fails_in_a_sprint_only_as_it_does_otherwise(tmp_path):
    """With 6 and 7 a sprint gives up, and the game is nonetheless within the limits."""
    results, wasted = both_ways(loaded(tmp_path, RUNAWAYS), 400)
    assert 30 < results.failed < wasted < 100
    assert results.wins[0] + results.failed + results.draws == 400


def test_no_version_of_a_function_takes_the_name_of_a_rule(tmp_path):
    """The kernel's `react` gets numbered versions, and the reactions are numbered too."""
    listeners = "".join(f"  after Ping\n    set Size Size * 3 + {n}\n" for n in range(150))
    text = f"""\
event Ping
counter Size per game
game
  players 1
{listeners}  on start
    set Size random number from 0 to 99
    raise Ping
    end game won by players where Size mod 7 < 3
"""
    results, wasted = both_ways(loaded(tmp_path, text), 50)
    assert results.wins[0] and results.draws and not wasted


def test_constants_that_multiply_do_not_hold_up_the_compile(tmp_path):
    """The last verb can be given 2 ** 30 different ones."""
    halves = "  if Size > {0}\n    v{0} n * 2\n  else\n    v{0} n * 2 + 1\n"
    verbs = "".join(f"verb v{n} (n: number)\n{halves.format(n + 1)}" for n in range(30))
    text = f"""\
counter Size per game
{verbs}verb v30 (n: number)
  set Size n
game
  players 1
  on start
    set Size random number from 0 to 30
    v0 0
    end game won by players where Size > 9999
"""
    results, wasted = both_ways(loaded(tmp_path, text), 50)
    assert results.wins[0] and results.draws and not wasted


def test_a_sprint_fails_where_there_is_no_room_to_pause(tmp_path):
    names = [f"n{it}" for it in range(80)]
    lets = "".join(f"  let {it} = n + 1\n" for it in names)
    uses = "".join(f"  gain Size {it}\n" for it in names)
    text = f"""\
counter Size per game
verb sink (n: number)
{lets}  if n == 0
    end game won by players
  sink n - 1
{uses}game
  players 1
  on start
    sink 450 * random number from 0 to 1
"""
    results, _ = both_ways(loaded(tmp_path, text), 20)
    assert results.wins[0] and results.failed


@pytest.mark.parametrize("step", ["compiler.sprints.build_sprint", "engine.wasm_executor.Machine"])
def test_games_go_on_without_a_sprint_that_cannot_be_had(step, tmp_path, monkeypatch):
    def fail(*_):
        raise MemoryError

    rules = loaded(tmp_path, "game\n  players 1\n  on start\n    end game won by players\n")
    batch = RandomGames(rules, rules._table((), None, None), 0)
    expected = batch.play_ordinarily(0, 5)
    monkeypatch.setattr(f"cardwright.{step}", fail)
    monkeypatch.setenv("CARDWRIGHT_CACHE_DIR", str(tmp_path))
    batch.sprint._cost = 0
    with pytest.warns(RuntimeWarning, match="MemoryError") as warned:
        assert batch.play(0, 5) == batch.play(0, 5) == expected
    assert len(warned) == 1


@pytest.mark.parametrize("gathering", [codes.OFFERS, codes.TRIALS])
def test_the_labs_rows_and_tallies_are_the_same(gathering, monkeypatch):
    job = replace(job_for(rules_of("snakes")), gathering=gathering)
    with monkeypatch.context() as patch:
        patch.setattr("cardwright.lab.playing.sprint_for", lambda *_, **__: None)
        expected = job.play(0, 200)
    sprint = sprints.sprint_for(job.rules, 2, [], (), gathers=True)
    if not sprint.machine():
        sprint.compile()
    before = sprint._played
    assert job.play(0, 200) == expected
    assert sprint._played == before + 200


def test_it_is_compiled_once_the_games_have_cost_as_much(tmp_path, monkeypatch):
    """By a clock on which a game takes 0.1 ms, and each run is a new process."""
    clock, compiled = [0.0], []
    monkeypatch.setattr(sprints.time, "thread_time", lambda: clock[0])
    monkeypatch.setattr(sprints.Sprint, "compile", lambda it: compiled.append(it))

    def play(games):
        clock[0] += games / 10_000
        return games

    rules = rules_of("course")
    monkeypatch.setenv("CARDWRIGHT_CACHE_DIR", str(tmp_path))
    for expected in (0, 0, 1):
        sprint = sprints.Sprint(rules, sprints.Course(2, (), (), False))
        sprint.expect(int(4000 * sprint._cost), play)
        assert len(compiled) == expected


REACH = """\
pile Hand
tags Wet Dry Marked Beast
option hard = off
moment play
archetype Plain
archetype Rain
  modify Wet of players
archetype Sponge
  on play
    if self is Wet
      make Puddle
    else
      mark Dry on self
archetype Puddle
archetype Hunter
  on play
    let prey = random Beast in catalogue
    make prey in Hand
archetype Wolf
  tags Beast
archetype Ogre
game
  players 1
  on start
    refresh
    resolve play of first of Hand
    if hard
      make Ogre
"""


@pytest.mark.parametrize(
    ("cards", "hard", "expected"),
    [
        ("Plain", 0, "Plain"),
        ("Plain", 1, "Plain Ogre"),
        ("Sponge", 0, "Sponge Dry"),
        ("Sponge Rain", 0, "Sponge Rain Puddle Wet Dry"),
        ("Hunter", 0, "Hunter Wolf Beast"),
    ],
)
def test_what_is_within_reach(cards, hard, expected, tmp_path):
    catalogue = check(bundle_of(write(tmp_path, "reach.ledger", REACH))).catalogue
    switches = {it: hard for it in catalogue.settings if it.name == "hard"}
    reach = Reach(catalogue, map(catalogue.archetypes.get, cards.split()), switches)
    named = catalogue.archetypes | catalogue.tags
    assert {name for name, it in named.items() if it in reach} == set(expected.split())
