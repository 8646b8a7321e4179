"""python -m conformance recorded DIR"""

import argparse
import sys
from pathlib import Path

from conformance import recorded


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance")
    suites = parser.add_subparsers(dest="suite", required=True)
    games = suites.add_parser("recorded", help="replay recorded Classic games, step by step")
    games.add_argument("folder", type=Path, metavar="DIR", help="a folder of JSON games")
    arguments = parser.parse_args()

    files = sorted(arguments.folder.rglob("*.json"))
    if not files:
        print(f"{arguments.folder}: there are no .json games here", file=sys.stderr)
    failed = 0
    for path, difference in recorded.differences(files):
        print(f"FAILED {path}: {difference}")
        failed += 1
    print(f"{len(files) - failed} passed, {failed} failed")
    return 1 if failed or not files else 0


if __name__ == "__main__":
    sys.exit(main())
