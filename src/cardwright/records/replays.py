"""A game that can be looked at again, at any turn or decision."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from cardwright.engine.errors import input_error
from cardwright.engine.game import Game
from cardwright.engine.history import CHECKPOINT_GAP
from cardwright.engine.log import Event
from cardwright.engine.machine import GARBLED, words_of
from cardwright.engine.rules import Rules
from cardwright.engine.views import View
from cardwright.records.differences import first_difference
from cardwright.records.saves import positions_in, started_again

if TYPE_CHECKING:
    from cardwright.engine.listening import Change


@dataclass(frozen=True)
class Turn:
    """One turn as one seat saw it. It holds nothing that the seat may not know.

    Turns begin and end between decisions, so it runs from the last decision before the turn to
    the first one after. A `Display` that starts from `before` and takes `steps` shows `after`.
    """

    number: int
    #: Whose turn it was. None if it was nobody's, or if it passed without a decision.
    player: int | None
    before: View
    #: What a listener would have been told, in order.
    steps: tuple[Event | Change, ...]
    after: View


class Point(NamedTuple):
    """Where a game stands, at its start or after a decision."""

    turn: int
    active: int | None
    deciding_seat: int


class Replay:
    """The story of a game so far, or of a file that `Game.save` wrote. It never changes."""

    def __init__(self, source: Game | str | os.PathLike[str]) -> None:
        self._where = "replay" if isinstance(source, Game) else os.fspath(source)
        self._points: list[Point] = []
        self._checkpoints: list[Game] = []
        for game in _positions_of(source) if isinstance(source, Game) else positions_in(source):
            if not len(self._points) % CHECKPOINT_GAP:
                self._checkpoints.append(game.copy())
            active = next(iter(words_of(game._fetch("view_for", 0)[:4])), -1)
            self._points.append(Point(game.turn, active if active >= 0 else None, game.player))
        self._end = game
        self._history = game.history

    @property
    def rules(self) -> Rules:
        """Those that it was played under."""
        return self._end.rules

    @property
    def settings(self) -> Mapping[str, int | str]:
        """The tuning that it was played under."""
        return self._end.settings

    @property
    def history(self) -> tuple[str, ...]:
        """The text of each decision, secrets and all."""
        return self._history

    @property
    def turns(self) -> range:
        """The numbers of its turns."""
        return range(self._points[0].turn, self._points[-1].turn + 1)

    def seek(self, decision: int | None = None, *, turn: int | None = None) -> Game:
        """The game after so many decisions, at a turn's first decision, or else at the end.

        It is the caller's own: playing on from it does not change the replay.
        """
        if turn is not None:
            if decision is not None:
                raise TypeError("seek to a decision or to a turn, not to both")
            self._check("turn", turn, self.turns)
            decision = self._first_in(turn)
        decision = len(self._history) if decision is None else decision
        self._check("decision", decision, range(len(self._points)))
        game = self._checkpoints[decision // CHECKPOINT_GAP].copy()
        for text in self._history[decision - decision % CHECKPOINT_GAP : decision]:
            game.apply(text)
        return game

    def turn(self, number: int, seat: int) -> Turn:
        """One turn, as a seat saw it."""
        self._check_seat(seat)
        span = self._span(number)
        game = self.seek(span.start)
        before = game.view(seat)
        steps: list[Event | Change] = []
        try:
            game.listen(seat, steps.append)
            for decision in span:
                game.apply(self._history[decision])
        except GARBLED as error:
            game._machine().blame(error)
        first = self._points[self._first_in(number)]
        player = first.active if first.turn == number else None
        return Turn(number, player, before, tuple(steps), game.view(seat))

    def last_turn(self, seat: int) -> Turn | None:
        """The latest turn that was not this seat's, even if it is still going on; or None."""
        number = self._last_turn_number(seat)
        return None if number is None else self.turn(number, seat)

    def verify(self, rules: Rules) -> str | None:
        """Play it again under other rules, and describe the first difference that a seat can see.

        None if there is none. Raises an `InputError` if the rules refuse the set-up.
        """
        if not (setup := self._end._setup):
            message = "this game began from a bare state, which only its own rules can read"
            hint = "record a game that `Rules.new_game` started"
            raise input_error("set-up", message, self._where, hint)
        return first_difference(self.seek(0), lambda: started_again(rules, setup), self._history)

    def __repr__(self) -> str:
        return f"<Replay of {self.rules.name}, {len(self._history)} decisions>"

    def _first_in(self, turn: int) -> int:
        """The first point in a turn or after it. Past the last turn, that is the end."""
        later = (place for place, point in enumerate(self._points) if point.turn >= turn)
        return next(later, len(self._history))

    def _span(self, turn: int) -> range:
        """The decisions during which some part of a turn happened."""
        self._check("turn", turn, self.turns)
        return range(max(0, self._first_in(turn) - 1), self._first_in(turn + 1))

    def _last_turn_number(self, seat: int) -> int | None:
        self._check_seat(seat)
        if self._end.players == 1:
            return None
        later = self._points[-1].turn
        for point in reversed(self._points):
            if later > point.turn + 1:
                # A turn went by with no decision in it.
                return later - 1
            if point.active not in (seat, None):
                return point.turn
            later = point.turn
        return None

    def _check_seat(self, seat: int) -> None:
        self._check("seat", seat, range(self._end.players))

    def _check(self, what: str, number: int, allowed: range) -> None:
        if number not in allowed:
            hint = f"give one from {allowed.start:,} to {allowed.stop - 1:,}"
            raise input_error("limit", f"this game has no {what} {number}", self._where, hint)


def _positions_of(source: Game) -> Iterator[Game]:
    game = started_again(source.rules, source._setup) if source._setup else source._beginning()
    game._logging = True
    yield game
    for text in source.history:
        game.apply(text)
        yield game
