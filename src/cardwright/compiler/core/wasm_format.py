"""The binary container of a WebAssembly module. It knows nothing of instructions."""

import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

I32 = 0x7F
END = 0x0B
I32_CONST = 0x41
PAGE_BYTES = 65536
# A run of zero words shorter than this is cheaper to spell out than to start a new segment for.
_SEGMENT_GAP = 4
# Engines refuse a module that has more.
_MOST_SEGMENTS = 100_000


@dataclass
class Body:
    name: str
    parameters: int
    extra_locals: int
    code: bytes


@cache
def unsigned(value: int) -> bytes:
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


@cache
def signed(value: int) -> bytes:
    encoded = bytearray()
    while not -0x40 <= value < 0x40:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value & 0x7F)
    return bytes(encoded)


def assemble(
    bodies: Sequence[Body],
    table: Sequence[int],
    exports: Mapping[str, int],
    memory_words: int,
    initial: Mapping[int, int],
    growable: bool = False,
) -> bytes:
    """A module with no imports. Type number n takes n integers and returns one."""
    most = max(body.parameters for body in bodies)
    types = [b"\x60" + _sized(bytes([I32] * count)) + bytes([1, I32]) for count in range(most + 1)]
    pages = -(-4 * memory_words // PAGE_BYTES)
    exported = [_name(name) + b"\x00" + unsigned(index) for name, index in exports.items()]
    codes = [
        _sized(b"\x01" + unsigned(body.extra_locals) + bytes([I32]) + body.code + bytes([END]))
        for body in bodies
    ]
    names = _vector(unsigned(index) + _name(body.name) for index, body in enumerate(bodies))
    sections = {
        1: types,
        3: [unsigned(body.parameters) for body in bodies],
        4: [b"\x70" + _fixed_size(len(table))],
        5: [b"\x00" + unsigned(pages) if growable else _fixed_size(pages)],
        7: [*exported, _name("memory") + b"\x02\x00"],
        9: [_placed_at(0) + _vector(map(unsigned, table))],
        10: codes,
        11: _segments(initial),
    }
    encoded = (bytes([number]) + _sized(_vector(items)) for number, items in sections.items())
    return b"\0asm\x01\0\0\0" + b"".join(encoded) + custom_section("name", b"\x01" + _sized(names))


def custom_section(name: str, content: bytes) -> bytes:
    return b"\x00" + _sized(_name(name) + content)


def _segments(initial: Mapping[int, int], gap: int = _SEGMENT_GAP) -> list[bytes]:
    runs: list[tuple[int, list[int]]] = []
    for address in sorted(address for address, value in initial.items() if value):
        if not runs or address - runs[-1][0] - len(runs[-1][1]) > gap:
            runs.append((address, []))
        start, words = runs[-1]
        words += [0] * (address - start - len(words)) + [initial[address] & 0xFFFFFFFF]
    if len(runs) > _MOST_SEGMENTS:
        return _segments(initial, 2 * gap)
    return [
        _placed_at(4 * start) + _sized(struct.pack(f"<{len(words)}I", *words))
        for start, words in runs
    ]


def _placed_at(offset: int) -> bytes:
    return bytes([0, I32_CONST]) + signed(offset) + bytes([END])


def _fixed_size(size: int) -> bytes:
    return b"\x01" + unsigned(size) * 2


def _name(text: str) -> bytes:
    return _sized(text.encode())


def _sized(content: bytes) -> bytes:
    return unsigned(len(content)) + content


def _vector(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return unsigned(len(listed)) + b"".join(listed)
