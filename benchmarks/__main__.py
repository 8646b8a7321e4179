"""python -m benchmarks [--peer COMMAND] [PART...]"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import (
    bots,
    environments,
    lab,
    magic,
    measures,
    records,
    sheets,
    soak,
    spellsource,
    sprints,
    table,
    wagic_cards,
    wagic_tests,
)

parser = argparse.ArgumentParser(description="Measure Cardwright's speed and memory.")
parser.add_argument(
    "parts",
    nargs="*",
    metavar="PART",
    help="a heading of docs/performance.md, such as speed",
)
parser.add_argument("--games", type=int, default=100_000)
parser.add_argument("--runs", type=int, default=5)
parser.add_argument("--seconds", type=int, default=90, help="of each load on the table")
parser.add_argument(
    "--peer",
    metavar="COMMAND",
    help="it is given a number of games to play, and prints JSON with games, cpu_seconds, "
    "decisions and wins",
)
parser.add_argument(
    "--wagic",
    type=Path,
    default=Path(__file__).parents[2] / "shared" / "wagic",
    metavar="DIR",
    help="a folder with Wagic's `sets`, `tests` and `decks`",
)
arguments = parser.parse_args()
parts: dict[str, Callable[[], Iterator[measures.Figure]]] = {
    "speed": lambda: measures.speed(arguments.games, arguments.runs, arguments.peer),
    "sprints": lambda: sprints.sprints(arguments.runs),
    "magic": lambda: magic.magic(arguments.games),
    "import": lambda: wagic_cards.wagic_cards(arguments.games),
    "memory": measures.memory,
    "states": measures.states,
    "soak": lambda: soak.random_decks(10 * arguments.games),
    "latency": lambda: measures.latency(arguments.runs),
    "strength": lambda: bots.strength(arguments.games // 100),
    "thinking": bots.thinking,
    "copies": bots.copies,
    "hearts": lambda: bots.hearts(arguments.games, arguments.runs),
    "sheets": sheets.sheets,
    "replays": records.replays,
    "environments": lambda: environments.environments(arguments.games, arguments.runs),
    "gathering": lambda: lab.gathering(arguments.games, arguments.runs),
    "cores": lambda: lab.cores(arguments.games, arguments.runs),
    "long-run": lambda: lab.long_run(100 * arguments.games),
    "spellsource-compile": spellsource.compiling,
    "wagic-tests": lambda: wagic_tests.suite(arguments.wagic),
    "spellsource-speed": lambda: spellsource.playing(spellsource.speed, arguments.games),
    "spellsource-soak": lambda: spellsource.playing(soak.fuzzed, 2 * arguments.games),
    "table": lambda: table.table(arguments.seconds),
}
if unknown := set(arguments.parts) - parts.keys():
    parser.error(f"no such part: {', '.join(sorted(unknown))}")
for part in arguments.parts or parts:
    for label, figure in parts[part]():
        print(f"{label:36} {figure}", flush=True)
