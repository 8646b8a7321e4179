"""Turns a game into the story that its file tells."""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING

from cardwright.engine.record_file import StoredDeck, StoredSetup, Story

if TYPE_CHECKING:
    from cardwright.engine.game import Game


def story_of(game: Game) -> Story:
    decisions, again = game.history, game._beginning()
    state, sights = again._state, [sight_of(again)]
    for text in decisions:
        again.apply(text)
        sights.append(sight_of(again))
    told = (dict(game.settings), decisions, tuple(sights))
    if not (setup := game._setup):
        return Story(*told, state=state)
    decks = tuple(StoredDeck.of(it) for it in setup.decks)
    return Story(*told, StoredSetup(setup.players, decks, setup.seed))


def sight_of(game: Game) -> int:
    """The CRC-32 of every seat's view, as the module gives it."""
    checksum = 0
    for seat in range(game.players):
        checksum = zlib.crc32(game._fetch("view_for", seat), checksum)
    return checksum
