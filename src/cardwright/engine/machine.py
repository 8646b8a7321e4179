"""A running copy of a compiled game, on either executor, driven through the module's interface."""

import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from cardwright.compiler.manifest import Manifest

#: Changed numbers, as pairs of index and value in order of index.
Tuning = tuple[tuple[int, int], ...]

#: What reading a module's answers raises if they do not fit its manifest.
GARBLED = (LookupError, ValueError, StopIteration, RuntimeError, AssertionError, struct.error)


class Trapped(Exception):
    """The module abandoned a call. `last_failure` says why."""


class Status(NamedTuple):
    """The front of a saved state."""

    deciding_seat: int
    over: int
    winners: int
    turn: int
    decisions: int
    option_count: int
    players: int
    prompt: int


_STATUS = struct.Struct("<8i")
_SIZES = struct.Struct("<2i")


def status_of(state: bytes) -> Status:
    return tuple.__new__(Status, _STATUS.unpack_from(state))


def as_signed(word: int) -> int:
    return (word + 2**31) % 2**32 - 2**31


def seed_words(seed: int) -> tuple[int, int]:
    return as_signed(seed), as_signed(seed >> 32)


class Machine:
    """It serves any number of games in turn, and remembers which one it holds."""

    #: False for a module that came from a file.
    trusted = True

    def __init__(
        self, manifest: Manifest, exports: Mapping[str, Callable[..., int]], memory: memoryview
    ) -> None:
        self.manifest = manifest
        self.exports = exports
        self.memory = memory
        self.resident: bytes | None = None
        self._tuning: Tuning = ()
        self._logging = 0
        # A module from a file is asked step by step, so that each answer can be checked.
        self._take_option = exports.get("take_option") if self.trusted else None
        self._buffer = memory[exports["buffer_address"]() :]

    def read(self, words: int) -> bytes:
        return self._buffer[: 4 * words].tobytes()

    def write(self, content: bytes) -> None:
        self._buffer[: len(content)] = content

    def tune(self, tuning: Tuning) -> None:
        if tuning != self._tuning:
            before = dict(self._tuning)
            defaults = {index: self.manifest.settings[index].value for index in before}
            for index, value in (defaults | dict(tuning)).items():
                if before.get(index) != value:
                    self.exports["set_number"](index, value)
            self._tuning = tuning

    def set_logging(self, wanted: int) -> None:
        """0 is off, 1 logs events, and 2 adds what listeners need."""
        if wanted != self._logging:
            self.exports["set_logging"](wanted)
            self._logging = wanted

    def forget(self) -> None:
        """After an abandoned call, the module holds no game's state."""
        self.resident = None
        self.exports["set_logging"](self._logging)

    def set_decks(self, decks: list[list[tuple[int, int]]]) -> None:
        for seat in range(max(1, self.manifest.players[1])):
            words = [word for card in (decks[seat] if seat < len(decks) else []) for word in card]
            self.write(struct.pack(f"<{len(words)}i", *words))
            self.exports["set_deck"](seat, len(words) // 2)

    def load(self, state: bytes, tuning: Tuning) -> None:
        if tuning is not self._tuning:
            self.tune(tuning)
        if state is not self.resident:
            self.write(state)
            self.exports["load_state"]()
            self.resident = state

    def save(self) -> bytes:
        self.resident = self.read(self.exports["save_state"]())
        return self.resident

    def advance(self, export: str, arguments: tuple[int, ...]) -> tuple[bytes, bytes, bytes | None]:
        """Play on. Gives the state, what was logged, and perhaps the next options."""
        if export != "apply_option" or not self._take_option:
            self.exports[export](*arguments)
            chunk = self.fetch("take_log") if self._logging else b""
            return self.save(), chunk, None
        buffer, end = self._buffer, 4 * self._take_option(*arguments) - _SIZES.size
        state_words, log_words = _SIZES.unpack_from(buffer, end)
        log_start, log_end = 4 * state_words, 4 * (state_words + log_words)
        state = self.resident = buffer[:log_start].tobytes()
        return state, buffer[log_start:log_end].tobytes(), buffer[log_end:end].tobytes()

    def blame(self, error: Exception) -> NoReturn:
        """For a `GARBLED` error. With a module of our own making, the fault is Cardwright's."""
        raise error

    def fetch(self, export: str, *arguments: int) -> bytes:
        """Call something that fills the buffer, and return what it put there."""
        return self.read(self.exports[export](*arguments))

    def told(self, export: str, seat: int, log: bytes) -> bytes:
        """What `read_log` or `read_changes` lets a seat know of some entries."""
        self.write(log)
        return self.fetch(export, seat, len(log) // 4)


def words_of(content: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(content) // 4}i", content)


@dataclass(frozen=True)
class Executable:
    manifest: Manifest
    start: Callable[[], Machine]
    #: Gives the WebAssembly that saves carry.
    portable: Callable[[], bytes]
