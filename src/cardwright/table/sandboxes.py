"""The designer's tools: undo, the log, a moment as a play, and going on under edited rules."""

import re
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from msgspec import structs

from cardwright.compiler.manifest import Site
from cardwright.engine.errors import IllegalOption, LimitError
from cardwright.engine.game import Game
from cardwright.engine.log import LogReader
from cardwright.language.diagnostics import InputError
from cardwright.table import edits, origins
from cardwright.table.courses import Course, first_position, moved
from cardwright.table.editions import Edition
from cardwright.table.layouts import reason_text
from cardwright.table.matches import Match
from cardwright.table.messages import Json, Refusal
from cardwright.table.plans import Move, Plan
from cardwright.table.tunings import fitting
from cardwright.tools import exporting

_MOST_EVENTS = 2000
_HANDLE = re.compile(r"#\d+")


def make_edit(match: Match, text: str) -> None:
    game = match.pending()
    move = edits.edit(match.edition, game, text)
    match.add(move, *moved(game, move))


def undo(match: Match, at: int) -> None:
    course, plan = match.begun, match.plan
    match.check_at(at)
    point = len(course.moves)
    if not any(it.conceded for it in plan.seats):
        # Anything less would be made again at once.
        people = {n for n, it in enumerate(plan.seats) if it.kind != "bot"}
        own = [
            number
            for number, it in enumerate(course.moves)
            if it.why == "edit" or not people or (it.by in people and it.why == "decision")
        ]
        if not own:
            raise Refusal("not-now", "There is nothing to undo.")
        point = own[-1]
    seats = tuple(structs.replace(it, conceded=False) for it in plan.seats)
    match.leap("undo", structs.replace(plan, seats=seats, result=None), course.until(point), point)


class _Sites(list[Site]):
    """An edit's own lines come after those of the rules, and are not kept."""

    def __getitem__(self, index: Any) -> Any:
        return super().__getitem__(index) if index < len(self) else Site("step", 0, 0, "")


def log_data(match: Match, start: int | None) -> Json:
    """Games keep no log, to stay small, so this one is played again with one."""
    edition = match.edition
    reader, machine = LogReader(None, _Sites(edition.manifest.sites)), edition.rules._machine()
    game = first_position(edition, match.plan, log=True)
    reader.add(machine, game._chunks[0] if game._chunks else b"")
    for move in match.begun.moves:
        game, _ = moved(game, move)
        reader.add(machine, game._chunks[0] if game._chunks else move.log)
    total = len(reader.events)
    start = max(0, total - _MOST_EVENTS) if start is None else start
    texts = {f"{it.file}:{it.line}": it.text.strip() for it in edition.manifest.sites}
    events = []
    for event in reader.events[start : start + _MOST_EVENTS]:
        file, _, line = event.line.rpartition(":") if event.line in texts else ("", "", "")
        events.append(
            {
                "position": event.position,
                "cause": event.cause,
                "text": str(event),
                "cancelled": event.cancelled,
                "file": file or None,
                "line": int(line) if line else None,
                "rule": texts.get(event.line or "", ""),
            }
        )
    return {"events": events, "total": total}


def play_file(match: Match, catalog: str) -> Json:
    course, plan = match.begun, match.plan
    game = course.game
    title = f"{game.rules.name}: turn {game.turn}, after {len(course.moves)} moves"
    lines = [*_opening(course, plan), *_answers(course), *exporting.position_lines(game)]
    body = indent("\n".join(lines), "  ")
    text = f"catalog {catalog}\n\nplay {exporting.quoted(title)}\n{body}\n"
    return {"name": f"{game.rules.name}-turn-{game.turn}.play", "text": text}


def _opening(course: Course, plan: Plan) -> list[str]:
    setup = course.seek(0)._setup
    return [*exporting.set_up_lines(setup), "start"] if setup else [plan.play]


def _answers(course: Course) -> Iterator[str]:
    turn = None
    for point, move in zip(course.points, course.moves, strict=False):
        if point.turn != turn:
            turn = point.turn
            yield from ("", f"# Turn {turn}" if turn else "# Before the first turn")
        answer = f"answer {exporting.quoted(move.text)}  # player{move.by}"
        yield move.text if move.why == "edit" else answer


def reload(match: Match, edition: Edition, even_if_stopped: bool = False) -> None:
    """Play it again under other rules. If that stops, it stays as it is, unless told otherwise."""
    was_stopped, plan, course = match.stopped, match.plan, None
    match.stopped = None
    if edition.key == match.edition.key:
        # The same module, which may have its text again.
        match.edition = edition
    elif plan.stage == "playing":
        plan, course, match.stopped = _played_again(edition, plan, match.begun.moves)
    if even_if_stopped and not course:
        message = match.stopped["message"] if match.stopped else "Its rules are the latest."
        raise Refusal("not-now", message)
    if course and (even_if_stopped or not match.stopped):
        match.leap("reload", plan, course)
        match.stopped = None
    if was_stopped or match.stopped:
        match.push({"push": "reload", "stopped": match.stopped}, hosts_only=True)


def _played_again(
    edition: Edition, plan: Plan, moves: list[Move]
) -> tuple[Plan, Course | None, Json | None]:
    course, number, text = None, 0, "the set-up"
    plan = structs.replace(plan, edition=edition.key, settings=fitting(edition, plan.settings))
    try:
        if plan.play:
            start = origins.end_of_play(edition, plan.play)
            plan = structs.replace(plan, state=start._state, settings=dict(start.settings))
        course = Course(edition, first_position(edition, plan))
        for move in moves:
            number, text = number + 1, move.text
            if move.why == "edit":
                course.play(edits.edit(edition, course.game, move.text))
            else:
                course.play(_same_decision(course.game, move))
    except IllegalOption as refused:
        message = reason_text(edition.manifest, refused.reason)
    except (InputError, LimitError) as error:
        fault = error.diagnostics[0]
        # A fault of the set-up, such as the number of seats, lies on no line.
        message = f"{fault.span}: {fault.message}" if fault.span.text else fault.message
    except Refusal as refusal:
        message = refusal.message
    else:
        return plan, course, None
    return plan, course, {"decision": number, "of": len(moves), "text": text, "message": message}


def _same_decision(game: Game, move: Move) -> Move:
    """Other rules may number the handles otherwise. That is no matter if one option alone fits."""
    if not game.over and game.player != move.by:
        raise IllegalOption(move.text, "NotYourDecision")
    texts = [it.text for it in game.options()]
    alike = [it for it in texts if _HANDLE.sub("", it) == _HANDLE.sub("", move.text)]
    return structs.replace(move, text=alike[0]) if len(alike) == 1 else move
