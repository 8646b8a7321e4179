"""Shows a play's events under the steps that led to them, nested by cause."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cardwright.engine.log import Event, Value
from cardwright.engine.options import Ref
from cardwright.language.diagnostics import Span

_LINE_COLUMN = 72
_DEEPEST_INDENT = 20


def event_text(event: Event, names: Mapping[Ref, str]) -> str:
    """In the words of a log pattern, with the play's own names for entities."""
    by_handle = {reference.handle: name for reference, name in names.items()}

    def named(reference: Ref | None) -> Ref | None:
        known = reference and reference.handle and by_handle.get(reference.handle)
        return Ref(known) if known else reference

    def shown(value: Value) -> Value:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return named(value) if isinstance(value, Ref) else value

    fields = {name: shown(value) for name, value in event.fields.items()}
    return str(
        replace(event, subject=named(event.subject), source=named(event.source), fields=fields)
    )


def trace(
    events: Sequence[Event], history: Sequence[tuple[Span, int]], names: Mapping[Ref, str]
) -> Iterator[str]:
    """Events are numbered in the order that they happened, which held reactions depart from."""
    ends = [*(start for _, start in history[1:]), len(events)]
    for (line, start), end in zip(history, ends, strict=False):
        if start == end:
            continue
        yield f"line {line.line}: {line.text.strip()}"
        caused: dict[int | None, list[int]] = defaultdict(list)
        for position in range(start, end):
            cause = events[position].cause
            caused[cause if cause is not None and cause >= start else None].append(position)
        pending = [(position, 1) for position in reversed(caused[None])]
        while pending:
            position, depth = pending.pop()
            event = events[position]
            text = f"{'  ' * min(depth, _DEEPEST_INDENT)}{position + 1}. {event_text(event, names)}"
            yield f"{text:{_LINE_COLUMN}}  {event.line or ''}".rstrip()
            pending += ((later, depth + 1) for later in reversed(caused[position]))
