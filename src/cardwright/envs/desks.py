"""The memory in which a variant keeps games, and writes their observations."""

import contextlib
import ctypes
import mmap
import sys
from itertools import islice
from typing import NamedTuple

import numpy as np

from cardwright.engine.errors import limit_error
from cardwright.engine.game import Game
from cardwright.engine.hearing import Heard, joined
from cardwright.engine.machine import Trapped, Tuning
from cardwright.envs.shape import Shape
from cardwright.envs.variant import Halves, Variant, Words
from cardwright.kernel.codes import OPTION_WORDS

#: WebAssembly's addresses reach 4 GiB.
_MOST_WORDS = 2**30 - 2**14
#: Room for an ordinary state, besides its entities' rows.
_SPARE_WORDS = 2048
_ORDINARY_ROWS = 128
_LINE_WORDS = 16
_HUGE_BYTES = 2**22


class Sight(NamedTuple):
    """A game to observe, and the seat that looks at it."""

    seat: int
    state: bytes
    tuning: Tuning
    #: The seat's, as the module lists them.
    options: bytes
    heard: Heard | None

    @classmethod
    def of(cls, game: Game, seat: int) -> "Sight":
        options = game._option_rows if seat == game.player and game.options() else b""
        return cls(seat, game._state, game._tuning, options or b"", game._heard_by(seat))


class Desks:
    """With `with_states`, each desk keeps a game. Without, the host loads one to observe it."""

    def __init__(self, variant: Variant, shape: Shape, count: int, with_states: bool) -> None:
        names = variant.anatomy.names
        near = min(_ORDINARY_ROWS * names["ROW"] + _SPARE_WORDS, names["STATE_WORDS"])
        observation = len(shape.features) // 2
        rooms = {
            "rings": 2 * (names["RING_HEAD"] + shape.history * names["RING_ENTRY"]),
            "outcomes": (len(shape.actions) + 1) // 2,
            "observation": observation,
        }
        if with_states:
            kept = names["KEPT_PHRASES"]
            rooms |= {"phrases": kept * names["PHRASE"], "option_rows": kept * names["OPTION"]}
            rooms |= {"near_state": near}
            # Pages that are never touched cost nothing.
            rooms |= {"final_observation": observation, "far_state": names["STATE_WORDS"]}
        first, padding = names["MEMORY_WORDS"], _LINE_WORDS * len(rooms)
        each = names["DESK"] + sum(rooms.values())
        if count > (most := (_MOST_WORDS - first - padding) // each):
            raise ValueError(f"a batch of this game holds {most:,} at most: make several batches")
        self.instance = instance = variant.start(count * each + padding)
        shape.install(instance)
        instance.set("Desks", count=count, near_words=near)
        self._rows = instance.words[first:][: count * names["DESK"]].reshape(count, -1)
        self._history = shape.history
        self._recalled: tuple[int, Heard | None] | None = None
        self.rooms: dict[str, Halves] = {}
        top = first + self._rows.size
        for name, room in rooms.items():
            top += -top % _LINE_WORDS
            if name == "final_observation":
                _ask_for_huge_pages(instance.words[first:top])
            in_halves = name in ("outcomes", "observation", "final_observation")
            self.column(name)[:] = (top + room * np.arange(count)) * (2 if in_halves else 1)
            if in_halves:
                halves = instance.words[top:][: count * room].view(np.int16).reshape(count, -1)
                self.rooms[name] = halves[:, : len(shape.actions)] if name == "outcomes" else halves
            top += count * room

    def column(self, name: str) -> Words:
        """One word of each desk."""
        return self._rows[:, self._offset(name)]

    def look(self, sight: Sight, taken: list[int]) -> tuple[Halves, Halves]:
        """Observe a game from outside, at the first desk."""
        machine = self.instance.machine
        machine.load(sight.state, sight.tuning)
        if (sight.seat, sight.heard) != self._recalled:
            self._recalled = None
            self._recall(sight.seat, sight.heard)
            self._recalled = sight.seat, sight.heard
        self._rows[0, self._offset("steps")] = len(taken)
        self._rows[0, self._offset("taken") :][: len(taken)] = taken
        machine.write(sight.options)
        try:
            machine.exports["observe_game"](sight.seat, len(sight.options) // 4 // OPTION_WORDS)
        except Trapped as trap:
            raise limit_error(machine, trap) from None
        return self.rooms["observation"][0].copy(), self.rooms["outcomes"][0].copy()

    def _recall(self, seat: int, heard: Heard | None) -> None:
        """Read ever more of the log's end, until that holds all the history that is shown."""
        machine, wanted = self.instance.machine, 2 * self._history
        while True:
            machine.exports["forget_history"]()
            pieces, noted = list(islice(heard.newest_first(), wanted)) if heard else [], 0
            for entries in joined(pieces):
                machine.write(entries)
                noted = machine.exports["note_history"](seat, len(entries) // 4)
            # The first entry may be the end of an event from before, so it must not show.
            if noted > self._history or len(pieces) < wanted or not wanted:
                return
            wanted *= 8

    def _offset(self, name: str) -> int:
        return self.instance.names[f"desk_{name}"] - self.instance.names["MEMORY_WORDS"]


def _ask_for_huge_pages(words: Words) -> None:
    """As NumPy does for its own large arrays. A step of many games jumps between many pages."""
    if sys.platform == "linux" and words.nbytes >= _HUGE_BYTES:
        start = words.ctypes.data - words.ctypes.data % mmap.PAGESIZE
        with contextlib.suppress(OSError, AttributeError):
            advise = ctypes.CDLL(None).madvise
            advise(ctypes.c_void_p(start), ctypes.c_size_t(words.nbytes), mmap.MADV_HUGEPAGE)
