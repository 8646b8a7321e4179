"""Plays on at random from a play's position, to see what can come of it. The position is kept."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice

from cardwright.engine.machine import seed_words
from cardwright.scenarios.stage import Stage

#: How many random decisions an expectation makes, in all of its games together.
PATIENCE = 10_000
#: After so many, a search for a card gives its game up and starts another.
_ONE_GAME = 1_000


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


def _decisions(stage: Stage, seed: int) -> Iterator[None]:
    """Yields at each decision, with its options listed."""
    generator = random.Random(seed)
    stage.call("list_options")
    while options := stage.status.option_count:
        yield
        stage.call("apply_option", generator.randrange(options))


def can_end(stage: Stage) -> bool:
    with _aside(stage):
        for _ in islice(_decisions(stage, 0), PATIENCE):
            pass
        return bool(stage.status.over)


def can_be_played(stage: Stage, kind: int, pile: str | None) -> bool:
    def games(state: bytes) -> Iterator[None]:
        for seed in count():
            stage.machine.resident = None
            stage.machine.load(state, stage.tuning)
            stage.call("seed_streams", *seed_words(seed))
            if not stage.status.option_count:
                return
            yield from islice(_decisions(stage, seed), _ONE_GAME)

    with _aside(stage) as state:
        return any(
            stage.word("kind", card) == kind and pile in (None, stage.place_of(card)[1])
            for _ in islice(games(state), PATIENCE)
            for card in stage.cards_on_offer()
        )
