"""Plays on at random from a play's position, to see what can come of it. The position is kept."""

import random
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from cardwright.engine.errors import LimitError
from cardwright.engine.machine import seed_words
from cardwright.scenarios.stage import Stage

#: How many random decisions an expectation makes, in all of its games together.
PATIENCE = 10_000
#: After so many, a search for a card gives its game up and starts another.
_ONE_GAME, _MOST_GAMES = 1_000, 300
_MOST_LIMITS = 10


@contextmanager
def _aside(stage: Stage) -> Iterator[bytes]:
    state, paused = stage.machine.save(), set(stage.paused_steps)
    stage.machine.set_logging(False)
    try:
        yield state
    finally:
        stage.machine.set_logging(True)
        stage.machine.resident = None
        stage.machine.load(state, stage.tuning)
        stage.paused_steps = paused


def _decisions(stage: Stage, state: bytes, seed: int) -> Iterator[None]:
    """A game from the state. Yields at each decision, with its options listed."""
    stage.machine.resident = None
    stage.machine.load(state, stage.tuning)
    stage.call("seed_streams", *seed_words(seed))
    generator = random.Random(seed)
    stage.call("list_options")
    while options := stage.status.option_count:
        yield
        stage.call("apply_option", generator.randrange(options))


def can_end(stage: Stage) -> bool:
    """A game that passes a limit settles nothing, unless every one does."""

    def ends(state: bytes, seed: int) -> bool:
        deque(islice(_decisions(stage, state, seed), PATIENCE), maxlen=0)
        return bool(stage.status.over)

    with _aside(stage) as state:
        for seed in range(1, _MOST_LIMITS):
            with suppress(LimitError):
                return ends(state, seed)
        return ends(state, 0)


def can_be_played(stage: Stage, kind: int, pile: str | None) -> bool:
    def games(state: bytes) -> Iterator[None]:
        for seed in range(_MOST_GAMES):
            # A game that passes a limit says nothing of the card.
            with suppress(LimitError):
                yield from islice(_decisions(stage, state, seed), _ONE_GAME)

    with _aside(stage) as state:
        return any(
            stage.word("kind", card) == kind and pile in (None, stage.place_of(card)[1])
            for _ in islice(games(state), PATIENCE)
            for card in stage.cards_on_offer()
        )
