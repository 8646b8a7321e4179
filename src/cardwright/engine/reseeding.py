"""Gives a saved state new random streams. docs/module.md says how a stream is seeded."""

import struct

from cardwright.engine.errors import input_error
from cardwright.engine.history import _GOLDEN_RATIO, _mixed
from cardwright.engine.machine import Machine, seed_words

_STREAM = struct.Struct("<4I")


def streams_of(machine: Machine) -> list[tuple[int, int]]:
    """The offset in a state, and the salt, of each stream. The machine loses its game.

    The module does not say where they are. But checking a deck leaves every stream seeded with 0
    and unused, and each word of such a stream follows from the first.
    """
    machine.resident = None
    machine.exports["check_deck"](0, 0)
    state = machine.fetch("save_state")
    streams = []
    for offset in range(0, len(state) - _STREAM.size + 1, 4):
        words = _STREAM.unpack_from(state, offset)
        salt = _unmixed(words[0])
        if words == _seeded(salt, 0):
            streams.append((offset, salt))
    if not streams:
        message = "this game's random streams cannot be seeded anew"
        raise input_error("bad-state", message, "position", "open it with `open_position`")
    return streams


def reseeded(state: bytes, streams: list[tuple[int, int]], seed: int) -> bytes:
    changed = bytearray(state)
    for offset, salt in streams:
        _STREAM.pack_into(changed, offset, *_seeded(salt, seed))
    return bytes(changed)


def _seeded(salt: int, seed: int) -> tuple[int, int, int, int]:
    low, high = seed_words(seed)
    a = _mixed(low ^ salt)
    b = _mixed(a + high + _GOLDEN_RATIO)
    c = _mixed(b + _GOLDEN_RATIO)
    return a, b, c, _mixed(c + a + _GOLDEN_RATIO)


def _unmixed(word: int) -> int:
    word = (word ^ word >> 16) * pow(0xC2B2AE35, -1, 2**32) % 2**32
    word = (word ^ word >> 13 ^ word >> 26) * pow(0x85EBCA6B, -1, 2**32) % 2**32
    return word ^ word >> 16
