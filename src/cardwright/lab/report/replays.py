"""Saves the games that a page gives as examples."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cardwright.engine.errors import LimitError
from cardwright.lab.flags import TRIAL_LIMIT
from cardwright.lab.outputs import writing
from cardwright.lab.studies import Study

#: Each is played again to be saved, and holds a copy of the rules.
_MOST_REPLAYS = 40


class Example(NamedTuple):
    players: int
    number: int
    #: "game" or "trial".
    sort: str = "game"


Saved = Mapping[Example, str]


def examples_of(flag: Mapping[str, Any]) -> list[Example]:
    sort = "trial" if flag["flag"] == TRIAL_LIMIT else "game"
    return [Example(flag["players"], it, sort) for it in flag["examples"]]


def save_replays(study: Study, page: Path) -> Saved:
    """Gives each file's path."""
    folder, saved = page.with_name(f"{page.stem}-replays"), {}
    for example in _wanted(study):
        players, number, sort = example
        size = f"{players}-players-" if len(study._jobs) > 1 else ""
        path = folder / f"{size}{sort}-{number}.cwr"
        job = study._failed_trials[players].kept[0][0] if sort == "trial" else study._jobs[players]
        try:
            game = job.game(number)
        except LimitError:
            # It failed while it was being set up, so there is nothing to replay.
            continue
        with writing(str(folder)):
            folder.mkdir(exist_ok=True)
        game.save(path)
        saved[example] = str(path)
    return saved


def _wanted(study: Study) -> list[Example]:
    """All the games that failed; and within the limit one for each flag, before any has two."""
    flags = study.flags.to_dicts()
    limits = (it for it in flags if it["flag"] in ("limit", TRIAL_LIMIT))
    failed = [example for it in limits for example in examples_of(it)]
    others = (one for place in range(2) for it in flags for one in examples_of(it)[place:][:1])
    return failed + [it for it in dict.fromkeys(others) if it not in failed][:_MOST_REPLAYS]
