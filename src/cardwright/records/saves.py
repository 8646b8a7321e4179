"""Opens a file by playing its decisions again, on the module that it carries."""

import os
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from cardwright.engine.errors import IllegalOption, LimitError, input_error
from cardwright.engine.game import Game
from cardwright.engine.history import Setup
from cardwright.engine.machine import GARBLED
from cardwright.engine.record_file import Story, damaged, read_record
from cardwright.engine.recording import sight_of
from cardwright.engine.rules import Rules
from cardwright.engine.settings import tuning_for
from cardwright.language.diagnostics import InputError
from cardwright.language.packs import Bundle
from cardwright.language.sources import Source
from cardwright.records.guarded import GuardedMachine, guarded_executable

#: For all of a file's decisions together.
OPENING_FUEL = 30_000_000_000
MOST_KEPT_BYTES = 500_000_000


class CarriedRules(Rules):
    """The rules in a file. They have no text, so a pickle takes the portable module along."""

    def __init__(self, portable: bytes, where: str) -> None:
        executable = guarded_executable(portable, where)
        super().__init__(Bundle(executable.manifest.name, (Source(where, ""),)), "wasm", executable)
        self._where = where

    def __reduce__(self) -> tuple[Any, ...]:
        return _carried, (self._executable.portable(), self._where)


@lru_cache(maxsize=4)
def _carried(portable: bytes, where: str) -> Rules:
    return CarriedRules(portable, where)


def open_save(path: str | os.PathLike[str]) -> Game:
    """The game that `Game.save` wrote, ready to play on under the rules that it was saved with.

    Raises an `InputError` if the file is damaged, or is from a newer Cardwright.
    """
    walk = positions_in(path)
    game = next(walk)
    for _ in walk:
        pass
    return game


def positions_in(path: str | os.PathLike[str]) -> Iterator[Game]:
    """One game, yielded at its start and again after each decision."""
    where = os.fspath(path)
    story, portable = read_record(where)
    rules = _carried(portable, where)
    machine = rules._machine()
    assert isinstance(machine, GuardedMachine)
    most_fuel, kept, made = machine.spent + OPENING_FUEL, 0, 0
    try:
        game = _started(rules, story, where)
        for made, sight in enumerate(story.sights):
            if made:
                game.apply(story.decisions[made - 1])
                kept += game._newly_kept()
            if machine.spent > most_fuel or kept > MOST_KEPT_BYTES:
                message = f"this game takes too much time or memory to open, by decision {made:,}"
                raise input_error("limit", message, where, "save a game that is shorter")
            if sight_of(game) != sight:
                raise damaged(where, f"after {made:,} decisions, it is not the game that was saved")
            yield game
    except IllegalOption as error:
        raise damaged(where, f"at decision {made:,}, {error}") from None
    except LimitError as error:
        raise damaged(where, f"at decision {made:,}, {error.message}") from None
    except GARBLED as error:
        machine.blame(error)


def started_again(rules: Rules, setup: Setup) -> Game:
    """Its decks were accepted once, so deck-building rules are not asked again."""
    return rules.new_game(
        setup.decks, seed=setup.seed, players=setup.players, settings=setup.settings, any_deck=True
    )


def _started(rules: Rules, story: Story, where: str) -> Game:
    try:
        if setup := story.setup:
            decks = (it.restored() for it in setup.decks)
            return started_again(
                rules, Setup(setup.players, tuple(decks), setup.seed, story.settings)
            )
        tuning, machine = tuning_for(rules._manifest, story.settings), rules._machine()
        machine.load(story.state, tuning)
        return Game(rules, tuning, machine.save(), True)
    except InputError as error:
        if error.diagnostics[0].code == "bad-record":
            raise
        raise damaged(where, f"in its set-up, {error.diagnostics[0].message}") from None
