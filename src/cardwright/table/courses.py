"""The course of a game: its moves under one edition, and a way back to any point of it."""

import copy
from collections.abc import Iterator
from typing import NamedTuple

from cardwright.engine.game import Game
from cardwright.engine.history import CHECKPOINT_GAP
from cardwright.engine.machine import words_of
from cardwright.engine.settings import tuning_for
from cardwright.table.editions import Edition
from cardwright.table.feeds import Feed, feed_for
from cardwright.table.messages import Json
from cardwright.table.plans import Move, Plan

#: Past this, a decision's steps would take too long to write out, or to watch.
_MOST_LOG_BYTES = 400_000
_MOST_FRAMES = 200


class Point(NamedTuple):
    """Where a game stands, at its start or after a move."""

    turn: int
    active: int | None
    player: int
    prompt: str


def first_position(edition: Edition, plan: Plan, log: bool = False) -> Game:
    """Its decks were accepted when they were brought."""
    rules = edition.rules
    if plan.state:
        return Game(rules, tuning_for(edition.manifest, plan.settings), plan.state, log)
    stored = [it.deck for it in plan.seats if it.deck]
    decks = [it.restored() for it in stored]
    return rules.new_game(
        decks,
        seed=plan.seed,
        players=len(plan.seats),
        settings=plan.settings,
        log=log,
        any_deck=True,
    )


def moved(game: Game, move: Move, watched: bool = False) -> tuple[Game, bytes | None]:
    """The game after a move, and what a feed needs to follow it. `game` is left as it is."""
    if move.why == "edit":
        return Game(game.rules, game._tuning, move.state, game._logging), None
    if not watched:
        after = game.copy()
        after.apply(move.text)
        return after, None
    after, log = logged_by(game, move.text)
    return after, log if len(log) <= _MOST_LOG_BYTES else None


def logged_by(game: Game, text: str) -> tuple[Game, bytes]:
    """A copy after that decision, and what it logged, changes included."""
    after, logs = game.copy(), []
    after._listeners.append(lambda _, log: logs.append(log))
    after.apply(text)
    after._listeners.clear()
    return after, logs[0] or b""


class Course:
    def __init__(self, edition: Edition, start: Game) -> None:
        self.edition, self.game = edition, start
        self.moves: list[Move] = []
        self.points = [self._point(start)]
        self._checkpoints = [start]

    def add(self, move: Move, after: Game) -> None:
        self.points.append(self._point(after))
        self.moves.append(move)
        self.game = after
        if not len(self.moves) % CHECKPOINT_GAP:
            self._checkpoints.append(after)

    def play(self, move: Move) -> None:
        self.add(move, moved(self.game, move)[0])

    def seek(self, point: int) -> Game:
        game = self._checkpoints[point // CHECKPOINT_GAP]
        for move in self.moves[point - point % CHECKPOINT_GAP : point]:
            game, _ = moved(game, move)
        return game

    def until(self, point: int) -> "Course":
        """Another, without the moves after that point."""
        shorter = copy.copy(self)
        shorter.game = self.seek(point)
        shorter.moves, shorter.points = self.moves[:point], self.points[: point + 1]
        shorter._checkpoints = self._checkpoints[: point // CHECKPOINT_GAP + 1]
        return shorter

    def replay_data(self, seat: int | None) -> Json:
        start, end = self._latest_by_others(self.points[-1].player if seat is None else seat)
        start = max(start, end - _MOST_FRAMES)
        game = self.seek(start)
        feed = feed_for(self.edition, game, seat)
        before = feed.view_data(game)
        return {"before": before, "frames": list(self._frames(feed, game, start, end))}

    def moment_data(self, point: int, seat: int) -> Json:
        game = self.seek(max(0, point - 1))
        feed = feed_for(self.edition, game, seat)
        if not point:
            return {"by": None, "steps": [], "view": feed.view_data(game)}
        return next(self._frames(feed, game, point - 1, point))

    def timeline_data(self) -> Json:
        made = [(None, ""), *((it.by, it.text) for it in self.moves)]
        points = [
            {"turn": it.turn, "active": it.active, "by": by, "text": text}
            for it, (by, text) in zip(self.points, made, strict=True)
        ]
        return {"points": points}

    def _frames(self, feed: Feed, game: Game, start: int, end: int) -> Iterator[Json]:
        for move in self.moves[start:end]:
            game, log = moved(game, move, watched=True)
            yield {"by": move.by, "steps": feed.steps_data(game, log), "view": feed.view_data(game)}

    def _latest_by_others(self, seat: int) -> tuple[int, int]:
        """The points that it runs between. A turn begins during the last move before it."""
        points = self.points

        def is_others(move: int) -> bool:
            went_by_unasked = points[move + 1].turn > points[move].turn + 1
            return points[move].player != seat or (went_by_unasked and self.game.players > 1)

        end = len(self.moves)
        while end and not is_others(end - 1):
            end -= 1
        start, last = end, points[end - 1]
        while start and points[start - 1].player != seat:
            start -= 1
        while start and last.active not in (seat, None) and points[start - 1].turn == last.turn:
            start -= 1
        return max(0, start - 1), end

    def _point(self, game: Game) -> Point:
        active = words_of(game._fetch("view_for", 0)[:4])[0]
        return Point(
            game.turn, active if active >= 0 else None, game.player, self.edition.prompt(game)
        )
