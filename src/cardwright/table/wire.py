"""The engine's values, as the protocol writes them."""

from collections.abc import Iterable
from typing import Any

from cardwright.engine.changes import Change, Place, _rows_in
from cardwright.engine.log import Event
from cardwright.engine.options import Ref
from cardwright.engine.views import Row
from cardwright.language.diagnostics import Diagnostic
from cardwright.table.messages import Json


def value_data(value: Any) -> Any:
    return {"card": value.name, "handle": value.handle} if type(value) is Ref else value


def entity_data(handle: int, row: Row) -> Json:
    return {
        "handle": handle,
        "card": row.name,
        "seat": row.seat,
        "tags": sorted(row.tags),
        "fields": {name: value_data(it) for name, it in row.fields.items() if it},
        "effects": row.effects,
        "piles": row.piles,
    }


def _place_data(place: Place | None) -> Json | None:
    if place is None:
        return None
    return {"owner": place.owner.handle, "pile": place.pile, "position": place.position}


def step_data(step: Event | Change) -> Json:
    subject = value_data(step.subject)
    if isinstance(step, Event):
        return {
            "kind": "event",
            "cause": step.cause,
            "name": step.name,
            "position": step.position,
            "subject": subject,
            "source": value_data(step.source),
            "values": {name: value_data(it) for name, it in step.fields.items()},
            "cancelled": step.cancelled,
        }
    head = {"kind": step.kind, "cause": step.cause, "subject": subject}
    match step.kind:
        case "made" | "revealed":
            entities = [entity_data(*it) for it in _rows_in(step.new)]
            return head | {"place": _place_data(step.place), "entities": entities}
        case "moved" | "removed" | "forgotten":
            return head | {"origin": _place_data(step.origin), "place": _place_data(step.place)}
        case "shuffled":
            return head | {"name": step.name, "new": [it or 0 for it in step.new]}
        case "turn":
            return head | {"turn": step.new[0], "active": step.new[1]}
        case "result":
            return head | {"over": step.new[0], "winners": step.new[1]}
    return head | {"name": step.name, "old": value_data(step.old), "new": value_data(step.new)}


def diagnostics_data(diagnostics: Iterable[Diagnostic]) -> list[Json]:
    return [
        {
            "code": it.code,
            "message": it.message,
            "hint": it.hint,
            "file": it.span.file,
            "line": it.span.line,
            "column": it.span.column,
            "length": it.span.length,
            "text": it.span.text,
        }
        for it in diagnostics
    ]
