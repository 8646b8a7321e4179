"""python -m conformance (recorded DIR | spellsource DIR --cards DIR...) [--known FILE]"""

import argparse
import gc
import sys
import tomllib
from pathlib import Path

from conformance import recorded
from conformance.spellsource import suite as spellsource


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m conformance")
    suites = parser.add_subparsers(dest="suite", required=True)
    games = suites.add_parser("recorded", help="replay recorded Classic games, step by step")
    games.add_argument("folder", type=Path, metavar="DIR", help="a folder of JSON games")
    cases = suites.add_parser("spellsource", help="run Spellsource's cases on its imported cards")
    cases.add_argument("folder", type=Path, metavar="DIR", help="a folder of JSON cases")
    rules = cases.add_mutually_exclusive_group(required=True)
    rules.add_argument(
        "--cards", type=Path, nargs="+", action="extend", metavar="DIR", help="folders to import"
    )
    rules.add_argument("--pack", type=Path, metavar="DIR", help="what an import has written")
    for suite in (games, cases):
        suite.add_argument(
            "--known",
            type=Path,
            metavar="FILE",
            help="succeed only if the failures are exactly those in this TOML file",
        )
    return parser


def main() -> int:
    parser = _parser()
    arguments = parser.parse_args()
    try:
        known = tomllib.loads(arguments.known.read_text("utf-8")) if arguments.known else {}
    except (OSError, ValueError) as error:
        parser.error(f"{arguments.known}: {error}")

    # As the command does: compiling makes many objects that all stay alive.
    gc.set_threshold(200_000, 20, 20)
    files = sorted(arguments.folder.rglob("*.json"))
    if not files:
        print(f"{arguments.folder}: there are no .json files here", file=sys.stderr)
        return 1
    if arguments.suite == "recorded":
        differences, when = recorded.differences(files), "after"
    else:
        differences, when = spellsource.differences(files, arguments.cards, arguments.pack), "at"
    failed = surprises = 0
    for path, difference in differences:
        step = known.pop(path.name, {}).get("step")
        expected = difference.startswith(f"{when} step {step} ")
        print(f"{'KNOWN' if expected else 'FAILED'} {path}: {difference}")
        failed += 1
        surprises += not expected
    for name in known:
        print(f"{name} is listed as a known difference, but shows none")
    print(f"{len(files) - failed} passed, {failed} failed")
    return 1 if surprises or known else 0


if __name__ == "__main__":
    sys.exit(main())
