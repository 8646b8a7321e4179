"""The requests of the protocol, and how one is refused."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from cardwright.language.diagnostics import Diagnostic

VERSION = 1
MOST_BYTES = 64_000
MOST_UPLOAD_BYTES = 4_000_000

Json = dict[str, Any]
Short = Annotated[str, Meta(max_length=200)]
Name = Annotated[str, Meta(max_length=40)]
#: Looking for what each unreadable line might have meant takes time.
DeckText = Annotated[str, Meta(max_length=16_000)]
Number = Annotated[int, Meta(ge=-(2**31), lt=2**31)]
Count = Annotated[int, Meta(ge=0, lt=2**31)]
Id = Annotated[int, Meta(ge=-(2**53), le=2**53)] | Short


class Refusal(Exception):
    """A request is not carried out. Its text goes to the client, so it must hold no secret."""

    def __init__(
        self, code: str, message: str, diagnostics: Iterable[Diagnostic] = (), **more: str
    ) -> None:
        super().__init__(message)
        self.code, self.message, self.diagnostics, self.more = code, message, diagnostics, more


def _verb(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Request(Struct, tag_field="do", tag=_verb, forbid_unknown_fields=True):
    id: Id


class Hello(Request):
    protocol: Number
    token: Short | None = None


class Catalogue(Request):
    current: bool = False


class WantedSeat(Struct, forbid_unknown_fields=True):
    kind: Literal["here", "invite", "bot"]
    name: Name | None = None
    bot: Short | None = None
    deck: DeckText | None = None


class Create(Request):
    seats: Annotated[list[WantedSeat], Meta(max_length=8)]
    clocks: bool = False
    sandbox: bool = False
    seed: Annotated[int, Meta(ge=0)] | None = None
    any_deck: bool = False
    pace: Annotated[int, Meta(ge=0, le=10_000)] | None = None


class Games(Request):
    pass


class Delete(Request):
    game: Short


class Invitation(Request):
    token: Short


class Join(Request):
    token: Short
    key: Annotated[str, Meta(min_length=16, max_length=100)]
    name: Name | None = None
    deck: DeckText | None = None


class Qr(Request):
    text: Annotated[str, Meta(min_length=1, max_length=500)]


class CheckDeck(Request):
    deck: DeckText


class DeckPool(Request):
    headings: dict[Short, Short] = {}


class Sit(Request):
    token: Short


class Leave(Request):
    pass


class Decide(Request):
    at: Count
    option: str


class Why(Request):
    card: Count
    target: Count | None = None


class Hint(Request):
    at: Count


class Concede(Request):
    pass


class Replay(Request):
    pass


class Timeline(Request):
    pass


class Moment(Request):
    point: Count
    seat: Count | None = None


class Record(Request):
    pass


class OpenRecord(Request):
    name: Short
    base64: bytes


class Tuning(Request):
    pass


class Tune(Request):
    set: dict[Short, Number | bool | Short] = {}
    reset: list[Short] | bool = False


class TuningFile(Request):
    pass


class Spawn(Request):
    at: Count
    card: Short
    owner: Count
    pile: Short


class Set(Request):
    at: Count
    entity: Count
    field: Short
    value: Number


class Run(Request):
    at: Count
    text: Annotated[str, Meta(max_length=4000)]


class Undo(Request):
    at: Count


class Log(Request):
    start: Count | None = None


class PlayFile(Request):
    pass


class Reload(Request):
    at: Count


class _Addressed(Struct):
    id: Id | None = None


def _any_request() -> Any:
    union: Any = Hello
    for request in Request.__subclasses__():
        union |= request
    return union


_REQUESTS = msgspec.json.Decoder(_any_request())
_UNREADABLE = (msgspec.DecodeError, RecursionError, UnicodeError)


def read_request(message: bytes) -> Request:
    try:
        request: Request = _REQUESTS.decode(message)
    except _UNREADABLE as error:
        raise Refusal("malformed", f"This is not a request: {str(error)[:200]}") from None
    return request


def id_in(message: bytes) -> int | str | None:
    """For the reply to a message that is no request."""
    try:
        return msgspec.json.decode(message, type=_Addressed).id
    except _UNREADABLE:
        return None
