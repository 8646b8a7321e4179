"""A game as it is stored. A field that is added here needs a default."""

import secrets
import time
from typing import Literal

from msgspec import Struct, structs

from cardwright.engine.record_file import StoredDeck
from cardwright.table.messages import Json

Stage = Literal["waiting", "playing", "over"]


def new_token() -> str:
    return secrets.token_urlsafe(24)


def same_token(given: str, known: str | None) -> bool:
    return known is not None and secrets.compare_digest(given.encode(), known.encode())


class Seat(Struct, frozen=True, omit_defaults=True):
    kind: Literal["here", "invite", "bot"]
    name: str
    bot: str | None = None
    deck: StoredDeck | None = None
    token: str | None = None
    invitation: str | None = None
    #: What the guest sent with `join`, by which a repeat is known.
    key: str | None = None
    conceded: bool = False
    #: Its answers to a simultaneous question, which the rules have yet to ask for.
    early: tuple[str, ...] = ()

    @property
    def taken(self) -> bool:
        return self.kind == "bot" or self.token is not None


class Result(Struct, frozen=True):
    winners: tuple[int, ...]
    why: Literal["rules", "conceded", "timeout", "fault", "unfinished"]


class Plan(Struct, frozen=True, omit_defaults=True):
    """All but its moves. It has secrets, so only `table_data` and the host's listing show it."""

    id: str
    created: int
    #: The key of the stored module that it is played under.
    edition: str
    seats: tuple[Seat, ...]
    watch: str
    seed: int = 0
    settings: dict[str, int | str] = {}
    sandbox: bool = False
    any_deck: bool = False
    clocks: bool = False
    pace: int = 0
    #: A state of that module to start from, in place of the seed and decks.
    state: bytes = b""
    #: The play that gave that state, if one did.
    play: str = ""
    result: Result | None = None

    @property
    def stage(self) -> Stage:
        if self.result:
            return "over"
        return "playing" if all(it.taken for it in self.seats) else "waiting"

    def with_early(self, seat: int, answers: tuple[str, ...]) -> "Plan":
        seats = list(self.seats)
        seats[seat] = structs.replace(seats[seat], early=answers)
        return structs.replace(self, seats=tuple(seats))

    def without_early(self) -> "Plan":
        if not any(it.early for it in self.seats):
            return self
        return structs.replace(
            self, seats=tuple(structs.replace(it, early=()) for it in self.seats)
        )

    def tokens(self) -> list[str]:
        own = [token for it in self.seats for token in (it.token, it.invitation) if token]
        return [self.watch, *own]

    def table_data(self, online: set[int] | None = None, watchers: int = 0) -> Json:
        seats = [
            {
                "name": it.name,
                "kind": it.kind,
                "bot": it.bot,
                "taken": it.taken,
                "online": it.kind == "bot" or number in (online or ()),
                "conceded": it.conceded,
            }
            for number, it in enumerate(self.seats)
        ]
        return {
            "game": self.id,
            "stage": self.stage,
            "sandbox": self.sandbox,
            "clocks": self.clocks,
            "watchers": watchers,
            "result": self.result,
            "seats": seats,
        }

    def listing(self, address: str, turn: int, table: Json | None = None) -> Json:
        def link(word: str, token: str) -> Json:
            return {"token": token, "link": f"{address}/#{word}={token}"}

        def way_in(seat: Seat) -> Json:
            if seat.kind == "here" and seat.token:
                return link("seat", seat.token)
            return link("join", seat.invitation) if seat.invitation and not seat.taken else {}

        return {
            "table": table or self.table_data(),
            "created": self.created,
            "turn": turn,
            "seats": [way_in(it) for it in self.seats],
            "watch": link("watch", self.watch),
        }


def new_plan(
    edition: str, seats: tuple[Seat, ...], seed: int, settings: dict[str, int | str]
) -> Plan:
    return Plan(secrets.token_hex(5), int(time.time()), edition, seats, new_token(), seed, settings)


class Move(Struct, frozen=True, omit_defaults=True):
    """A decision, or an edit in a sandbox."""

    why: Literal["decision", "timeout", "automatic", "edit"]
    #: The option's text, or the edit's statements.
    text: str
    by: int | None = None
    #: How long it took, by the clock.
    seconds: float = 0.0
    #: What an edit left and logged, since making it again would need the rules' text.
    state: bytes = b""
    log: bytes = b""
