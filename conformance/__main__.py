"""python -m conformance recorded DIR [--known FILE]"""

import argparse
import sys
import tomllib
from pathlib import Path

from conformance import recorded


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance")
    suites = parser.add_subparsers(dest="suite", required=True)
    games = suites.add_parser("recorded", help="replay recorded Classic games, step by step")
    games.add_argument("folder", type=Path, metavar="DIR", help="a folder of JSON games")
    games.add_argument(
        "--known",
        type=Path,
        metavar="FILE",
        help="succeed only if the failures are exactly those in this TOML file",
    )
    arguments = parser.parse_args()
    try:
        known = tomllib.loads(arguments.known.read_text("utf-8")) if arguments.known else {}
    except (OSError, ValueError) as error:
        parser.error(f"{arguments.known}: {error}")

    files = sorted(arguments.folder.rglob("*.json"))
    if not files:
        print(f"{arguments.folder}: there are no .json games here", file=sys.stderr)
    failed = surprises = 0
    for path, difference in recorded.differences(files):
        step = known.pop(path.name, {}).get("step")
        expected = difference.startswith(f"after step {step} ")
        print(f"{'KNOWN' if expected else 'FAILED'} {path}: {difference}")
        failed += 1
        surprises += not expected
    for name in known:
        print(f"{name} is listed as a known difference, but shows none")
    print(f"{len(files) - failed} passed, {failed} failed")
    return 1 if surprises or known or not files else 0


if __name__ == "__main__":
    sys.exit(main())
