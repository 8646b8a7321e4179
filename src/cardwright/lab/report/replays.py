"""Saves the games that a page gives as examples."""

from collections.abc import Iterator
from pathlib import Path

from cardwright.engine.errors import LimitError
from cardwright.lab.outputs import writing
from cardwright.lab.studies import Study

#: Each is played again to be saved, and holds a copy of the rules.
_MOST_REPLAYS = 40


def save_replays(study: Study, page: Path) -> dict[tuple[int, int], str]:
    """Gives each file's path, by the number of players and the number of its game."""
    folder, saved = page.with_name(f"{page.stem}-replays"), {}
    for players, number in _wanted(study):
        size = f"{players}-players-" if len(study._jobs) > 1 else ""
        path = folder / f"{size}game-{number}.cwr"
        try:
            game = study.game(number, players)
        except LimitError:
            # It failed while it was being set up, so there is nothing to replay.
            continue
        with writing(str(folder)):
            folder.mkdir(exist_ok=True)
        game.save(path)
        saved[players, number] = str(path)
    return saved


def _wanted(study: Study) -> list[tuple[int, int]]:
    """All the games that failed; and within the limit one for each flag, before any has two."""
    flags = study.flags.to_dicts()
    failed = [(it["players"], n) for it in flags if it["flag"] == "limit" for n in it["examples"]]

    def others() -> Iterator[tuple[int, int]]:
        for place in range(2):
            yield from ((it["players"], n) for it in flags for n in it["examples"][place:][:1])

    rest = [it for it in dict.fromkeys(others()) if it not in failed]
    return failed + rest[:_MOST_REPLAYS]
