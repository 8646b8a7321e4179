"""How strong the bots are, and how quick the calls that a researcher's own would make."""

import random
import statistics
import time
import timeit
from collections.abc import Iterator, Sequence

import cardwright
from benchmarks.measures import Figure

MIRRORS = "druid hunter mage paladin priest rogue shaman warlock warrior".split()
#: Each is a bot, and the bot in every other seat.
DUELS = [
    ("greedy", "random"),
    ("search", "greedy"),
    ("search:500", "search:50"),
    ("search:100:plain", "random"),
]
_COPIER = """(module
  (import "game" "copy" (func $copy (result i32)))
  (func (export "repeat") (param $times i32)
    (loop $again
      (drop (call $copy))
      (br_if $again (local.tee $times (i32.sub (local.get $times) (i32.const 1)))))))"""


def _match(name: str, bots: Sequence[str], games: int) -> cardwright.Results:
    """Classic's games are shared out among its sample decks, each against itself."""
    rules = cardwright.load(name)
    if name != "classic":
        return cardwright.simulate(rules, games, bots=bots, seed=2026)
    each = 2 * -(-games // (2 * len(MIRRORS)))
    first, *rest = (
        cardwright.simulate(rules, each, [deck, deck], bots=bots, seed=2026 + number)
        for number, deck in enumerate(MIRRORS)
    )
    return sum(rest, first)


def _share(results: cardwright.Results) -> str:
    low, high = results.intervals[0]
    share = results.wins[0] / (results.games - results.failed)
    return f"{share:.1%} ({low:.1%} to {high:.1%}) of {results.games:,}, {results.failed} failed"


def strength(games: int) -> Iterator[Figure]:
    for bots in DUELS:
        for name in ("classic", "snakes"):
            yield f"{name}, {' against '.join(bots)}", _share(_match(name, bots, games))
    results = _match("hearts", ["search", *["greedy"] * 3], games)
    rivals = statistics.mean(results.wins[1:]) / results.games
    yield "hearts, search against three greedy", f"{_share(results)}; each greedy {rivals:.1%}"


def thinking(games: int = 9) -> Iterator[Figure]:
    """Decisions with one option take no thought, and are left out."""
    for name in ("classic", "snakes", "hearts"):
        rules, spent = cardwright.load(name), []
        for seed in range(games):
            decks = [MIRRORS[seed % len(MIRRORS)]] * 2 if name == "classic" else []
            game, bot = rules.new_game(decks, seed=seed), cardwright.SearchBot(seed=seed)
            while not game.over:
                started = time.thread_time()
                option = bot.choose(game.view(game.player))
                if len(game.options()) > 1:
                    spent.append(1000 * (time.thread_time() - started))
                game.apply(option)
        mean, slow = statistics.mean(spent), statistics.quantiles(spent, n=100)[-1]
        yield f"{name}, a search", f"{mean:.0f} ms, {slow:.0f} at the 99th percentile"


def copies() -> Iterator[Figure]:
    rules, generator = cardwright.load("classic"), random.Random(1)
    game = rules.new_game(["mage", "warrior"], seed=1)
    while game.turn < 12:
        game.apply(generator.choice(game.options()))
    view = game.view(game.player)
    yield "a state in turn 12", f"{len(game.to_bytes()):,} bytes"
    yield "copied in the module", f"{_copy_in_module(game):.2f} µs"
    calls = {
        "game.copy()": game.copy,
        "game.view(seat)": lambda: game.view(game.player),
        "view.sample(seed)": lambda: view.sample(1),
    }
    for label, call in calls.items():
        runs = timeit.repeat(call, number=2000, repeat=9, timer=time.thread_time)
        yield label, f"{statistics.median(runs) / 2000 * 1e6:.2f} µs"


def _copy_in_module(game: cardwright.Game, times: int = 200_000) -> float:
    """A second module calls `save_state` in a loop, so that no call from Python is timed."""
    import wasmtime

    store = wasmtime.Store()
    module = wasmtime.Module(store.engine, game.rules._executable.portable())
    exports = wasmtime.Instance(store, module, []).exports(store)
    memory, address, load = (exports[it] for it in ("memory", "buffer_address", "load_state"))
    assert isinstance(memory, wasmtime.Memory)
    assert isinstance(address, wasmtime.Func) and isinstance(load, wasmtime.Func)
    memory.write(store, game._state, address(store))
    load(store)
    copier = wasmtime.Module(store.engine, _COPIER)
    repeat = wasmtime.Instance(store, copier, [exports["save_state"]]).exports(store)["repeat"]
    assert isinstance(repeat, wasmtime.Func)
    runs = timeit.repeat(lambda: repeat(store, times), number=1, timer=time.thread_time)
    return statistics.median(runs) / times * 1e6


def hearts(games: int, runs: int) -> Iterator[Figure]:
    """Whole random games, the deal included. OpenSpiel's runs alternate with ours."""
    import pyspiel  # type: ignore[import-not-found]

    rules, theirs = cardwright.load("hearts"), pyspiel.load_game("hearts")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    cardwright.simulate(rules, games)
    rates = []
    for run in range(runs):
        started = time.process_time()
        cardwright.simulate(rules, games, seed=run, jobs=1)
        between = time.process_time()
        for seed in range(games // 2):
            pyspiel.evaluate_bots(theirs.new_initial_state(), bots, seed)
        rates.append((games / (between - started), games // 2 / (time.process_time() - between)))
    for label, column in zip(("Cardwright", "OpenSpiel"), zip(*rates, strict=True), strict=True):
        yield f"random Hearts, {label}", f"{statistics.median(column):,.0f} games per CPU-second"
    ratios = [ours / peers for ours, peers in rates]
    yield "ratio", f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
