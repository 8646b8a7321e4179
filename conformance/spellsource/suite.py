"""Imports the cards with the command, and runs each case against the pack that it writes."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cardwright
from conformance.spellsource.expressions import Attributes, Difference
from conformance.spellsource.steps import Run

_PROBE = Path(__file__).with_name("probe.ledger")


def import_cards(folders: Sequence[Path], out: Path) -> None:
    command = [sys.executable, "-m", "cardwright", "import", "spellsource", "--out", str(out), "--"]
    done = subprocess.run(
        [*command, *map(str, folders)], capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise SystemExit(done.stderr.strip() or done.stdout.strip())


def differences(
    files: Sequence[Path], folders: Sequence[Path], pack: Path | None = None
) -> Iterator[tuple[Path, str]]:
    """Each case that fails, with the step (0 is the set-up) and how."""
    with TemporaryDirectory() as scratch:
        if not pack:
            pack = Path(scratch, "cards")
            import_cards(folders, pack)
        try:
            names = json.loads((pack / "card-ids.json").read_text("utf-8"))
            ids, attributes = names["ids"], names["attributes"]
        except (OSError, ValueError, LookupError) as error:
            raise SystemExit(f"{pack}: this is not an imported pack: {error}") from None
        probe = Path(scratch, "probe.ledger")
        probe.write_text(f'use "{pack.resolve().as_posix()}"\n{_PROBE.read_text("utf-8")}', "utf-8")
        try:
            table = cardwright.Sandbox(probe)
        except cardwright.InputError as error:
            raise SystemExit(str(error)) from None
        for path in files:
            if difference := _difference(path, table, ids, attributes):
                yield path, difference


def _difference(
    path: Path, table: cardwright.Sandbox, ids: dict[str, str], attributes: Attributes
) -> str:
    place = "at step 0"
    try:
        case: Any = json.loads(path.read_text("utf-8-sig"))
        run = Run(table, {name: id for name, id in ids.items() if id in case["cards"]}, attributes)
        for id in case["cards"]:
            run.card(id)
        run.start(case["heroes"])
        for number, step in enumerate(case["steps"], 1):
            place = f"at step {number}"
            run.take(step)
    except (Difference, cardwright.CardwrightError) as error:
        return f"{place} {' '.join(str(error).split())[:300]}"
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        return f"{place} it is not a case: {error!r}"
    return ""
