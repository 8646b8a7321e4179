"""One seat's log as the module gives it, with no secrets left, so that a view can carry it."""

from collections.abc import Iterator
from typing import Any

from cardwright.engine.machine import Machine

#: The log so far, newest first: one call's entries, then those before. Copies share it.
Chunks = tuple[bytes, "Chunks"] | None

#: Entries are passed in one piece up to this size, which any module's buffer holds.
JOINED_BYTES = 500_000


class Heard:
    """Some entries, and those before them."""

    __slots__ = ("earlier", "entries")

    def __init__(self, entries: bytes, earlier: "Heard | None") -> None:
        self.entries, self.earlier = entries, earlier

    def newest_first(self) -> Iterator[bytes]:
        heard: Heard | None = self
        while heard:
            yield heard.entries
            heard = heard.earlier

    def __reduce__(self) -> tuple[Any, ...]:
        # A long game would nest too deeply for pickle.
        return _unpickled, (list(self.newest_first()),)


def _unpickled(newest_first: list[bytes]) -> Heard | None:
    heard = None
    for entries in reversed(newest_first):
        heard = Heard(entries, heard)
    return heard


def joined(newest_first: list[bytes]) -> list[bytes]:
    """Oldest first, in as few pieces as is safe."""
    whole = b"".join(reversed(newest_first))
    return [whole] if len(whole) <= JOINED_BYTES else newest_first[::-1]


def catch_up(
    machine: Machine, seat: int, chunks: Chunks, read: Chunks, heard: Heard | None
) -> Heard | None:
    """What the seat has heard of `chunks`, given what it had `heard` of the log that was `read`."""
    unread = []
    while chunks and chunks is not read:
        unread.append(chunks[0])
        chunks = chunks[1]
    heard = heard if chunks else None
    for entries in joined(unread):
        if entries:
            heard = Heard(machine.told("read_log", seat, entries), heard)
    return heard
