"""A pack's clocks: how long the deciding seat has, and what a timeout takes."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from cardwright.engine.options import Option
from cardwright.language.layout_hints import ClockHint
from cardwright.table.courses import Course
from cardwright.table.editions import Settings
from cardwright.table.feeds import Feed


class Allowance(NamedTuple):
    hint: ClockHint
    limit: int
    #: Seconds, when the decision began.
    left: float


def _clock_for(clocks: Sequence[ClockHint], prompt: str) -> ClockHint | None:
    named = next((it for it in clocks if prompt in it.prompts), None)
    return named or next((it for it in clocks if not it.prompts), None)


def allowance(course: Course, settings: Settings, feed: Feed) -> Allowance | None:
    """The limit is read anew at each decision, from the decider's feed, so rules can change it."""
    edition, now = course.edition, course.points[-1]
    clocks = edition.manifest.layout.clocks
    if not (hint := _clock_for(clocks, now.prompt)):
        return None
    field = next((it for it in edition.manifest.fields if it.name == hint.name), None)
    limit: object
    if field:
        owner = feed.game if field.per == "game" else feed.players[now.player]
        limit = feed.rows[owner].fields[field.name]
    else:
        limit = (
            settings.get(hint.name) if hint.name in settings else edition.rules.settings[hint.name]
        )
    if not isinstance(limit, int) or limit <= 0:
        return None
    used = 0.0
    for number in reversed(range(len(course.moves))):
        point = course.points[number]
        if hint.each == "decision" or (hint.each == "turn" and point.turn != now.turn):
            break
        if point.player == now.player and _clock_for(clocks, point.prompt) is hint:
            used += course.moves[number].seconds
    return Allowance(hint, limit, max(0.0, limit - used))


def on_timeout(hint: ClockHint, options: Sequence[Option]) -> Option | None:
    """None is to concede. If nothing that the pack names is on offer, it is the first option."""
    for word in hint.then:
        if word == "concede":
            return None
        picks = {"first": options[0], "last": options[-1], "random": secrets.choice(options)}
        fitting = (it for it in options if (it.ability or it.text) == word)
        if found := next(fitting, picks.get(word)):
            return found
    return options[0]
