"""One game at the table. Each change is worked out aside, stored, and only then made and told.

A match serves one thread at a time, which its room sees to.
"""

import logging
import time
from collections.abc import Mapping, Sequence
from typing import Literal, Protocol

import msgspec
from msgspec import structs

from cardwright.engine.errors import IllegalOption, LimitError
from cardwright.engine.game import Game
from cardwright.engine.options import normalised
from cardwright.table import clocks, simultaneous
from cardwright.table.courses import Course, first_position, moved
from cardwright.table.editions import Edition
from cardwright.table.feeds import Feed, feed_for
from cardwright.table.layouts import reason_text
from cardwright.table.messages import Json, Refusal
from cardwright.table.plans import Move, Plan, Result
from cardwright.table.store import Store

_log = logging.getLogger("cardwright.table")
#: How many options are tried for a bot or a timeout, when the rules run away on each.
_MOST_TRIES = 50


class Viewer(Protocol):
    is_host: bool

    def send(self, message: bytes) -> None: ...


class Match:
    def __init__(
        self, store: Store, edition: Edition, plan: Plan, at: int = 0, moves: Sequence[Move] = ()
    ) -> None:
        self.store, self.edition, self.plan, self.at = store, edition, plan, at
        #: Each with its seat, or None for a watcher.
        self.viewers: dict[Viewer, int | None] = {}
        #: Its room sends these, once the thread is done.
        self.outgoing: list[tuple[Viewer, bytes]] = []
        #: Where playing it again under newer rules stopped.
        self.stopped: Json | None = None
        self.allowance: clocks.Allowance | None = None
        self.course: Course | None = None
        self._feeds: dict[int | None, Feed] = {}
        #: For a seat that has been shown a simultaneous question: since which `at`, and what.
        self._shown: dict[int, tuple[int, Json]] = {}
        if plan.stage != "waiting":
            self.course = Course(edition, first_position(edition, plan))
            for move in moves:
                self.course.play(move)
        self._start_clock()

    @property
    def begun(self) -> Course:
        if not self.course:
            raise Refusal("not-now", "The game has not begun.")
        return self.course

    @property
    def turn(self) -> int:
        return self.course.game.turn if self.course else 0

    @property
    def seconds_left(self) -> float | None:
        if not self.allowance:
            return None
        return max(0.0, self.allowance.left - (time.monotonic() - self._asked))

    def pending(self, at: int | None = None) -> Game:
        """The game, if it is going on, and is still `at` that change."""
        game = self.begun.game
        if at is not None:
            self.check_at(at)
        if self.plan.result:
            raise Refusal("not-now", "The game is over.")
        return game

    def asked_of(self, seat: int) -> Game | None:
        """The game in which a seat has to decide, which for an early answer is a made-up one."""
        game, own = self.begun.game, self.plan.seats[seat]
        if self.plan.result or own.conceded:
            return None
        if seat == game.player and not own.early:
            return game
        if not simultaneous.may_answer_early(self.plan, seat):
            return None
        return simultaneous.asked_ahead(self.edition, game, seat, own.early)

    def awaiting(self, at: int, seat: int) -> Game:
        """Others' answers to a simultaneous question do not make a seat's own stale."""
        since = self._shown.get(seat, (self.at,))[0]
        self.pending(None if since <= at <= self.at else at)
        if not (game := self.asked_of(seat)):
            raise Refusal("not-your-turn", "Another player has to decide.")
        return game

    def check_at(self, at: int) -> None:
        if at != self.at:
            raise Refusal("stale", "The game has moved on.")

    def seat_viewer(self, viewer: Viewer, seat: int | None) -> Json:
        state = self._state_data(seat)
        self.viewers[viewer] = seat
        self._drop_idle_feeds()
        self.tell_table(but=viewer)
        return state | {"table": self.table_data()}

    def unseat_viewer(self, viewer: Viewer) -> None:
        if viewer in self.viewers:
            del self.viewers[viewer]
            self._drop_idle_feeds()
            self.tell_table()

    def table_data(self) -> Json:
        # The event loop asks too, so this takes a copy in one step.
        seats = list(self.viewers.values())
        return self.plan.table_data({it for it in seats if it is not None}, seats.count(None))

    def tell_table(self, but: Viewer | None = None) -> None:
        self.push({"push": "table", "table": self.table_data()}, but=but)

    def push(self, data: Json, but: Viewer | None = None, hosts_only: bool = False) -> None:
        message = msgspec.json.encode(data | {"game": self.plan.id})
        for viewer in self.viewers:
            if viewer is not but and (viewer.is_host or not hosts_only):
                self.outgoing.append((viewer, message))

    def decide(self, at: int, seat: int, text: str) -> None:
        """Raises a `LimitError`, whose lines may tell of hidden cards, if the rules run away."""
        game = self.awaiting(at, seat)
        if game is self.begun.game:
            return self._take("decision", text)
        fitting = [it.text for it in game.options() if normalised(it.text) == normalised(text)]
        if not fitting:
            message = reason_text(self.edition.manifest, "NotAnOption")
            raise Refusal("refused", message, reason="NotAnOption")
        plan = self.plan.with_early(seat, (*self.plan.seats[seat].early, fitting[0]))
        return self.change_plan(plan, "early", seat)

    def take_early_answer(self, at: int) -> None:
        """If it no longer fits, the seat is asked again."""
        seat = self.pending(at).player
        try:
            self._take("decision", self.plan.seats[seat].early[0])
        except (Refusal, LimitError):
            self.change_plan(self.plan.with_early(seat, ()), "early", seat)

    def decide_for(self, why: Literal["decision", "timeout", "automatic"], text: str) -> None:
        """For a seat that cannot be asked to pick again."""
        others = [it.text for it in self.pending().options() if it.text != text]
        for attempt in [text, *others][:_MOST_TRIES]:
            try:
                return self._take(why, attempt)
            except LimitError as error:
                failure = error
        _log.warning("game %s ends, since the rules ran away:\n%s", self.plan.id, failure)
        return self.change_plan(structs.replace(self.plan, result=Result((), "fault")), "fault")

    def time_out(self, at: int) -> None:
        game = self.pending(at)
        assert self.allowance
        if option := clocks.on_timeout(self.allowance.hint, game.options()):
            self.decide_for("timeout", option.text)
        else:
            self.concede(game.player, "timeout")

    def concede(self, seat: int, why: Literal["conceded", "timeout"] = "conceded") -> None:
        self.pending()
        seats = list(self.plan.seats)
        if seats[seat].conceded:
            raise Refusal("not-now", "You have conceded already.")
        seats[seat] = structs.replace(seats[seat], conceded=True)
        left = tuple(number for number, it in enumerate(seats) if not it.conceded)
        goes_on = len(left) > 1 and any(seats[it].kind != "bot" for it in left)
        result = None if goes_on else Result(left, why)
        plan = structs.replace(self.plan, seats=tuple(seats), result=result)
        self.change_plan(plan, "concede" if why == "conceded" else why, seat)

    def change_plan(self, plan: Plan, why: str, by: int | None = None) -> None:
        """For a change that leaves the position as it is."""
        self.store.keep(plan.id, self.at + 1, self.turn, plan=plan)
        self.plan, self.at = plan, self.at + 1
        if plan.result or not self.course or self.course.game.player == by:
            self._start_clock()
        self._tell(by, why, dict.fromkeys(self._feeds, ()))

    def add(self, move: Move, after: Game, log: bytes | None) -> None:
        course, plan = self.begun, self.concluded(self.plan, after)
        plan = simultaneous.after_move(plan, self.edition, course.game, after, move.text)
        changed = None if plan is self.plan else plan
        first = len(course.moves)
        self.store.keep(plan.id, self.at + 1, after.turn, plan=changed, first=first, moves=[move])
        course.add(move, after)
        self.plan, self.at = plan, self.at + 1
        steps = {seat: feed.steps_data(after, log) for seat, feed in self._feeds.items()}
        self._start_clock()
        self._tell(move.by, move.why, steps)

    def leap(self, why: str, plan: Plan, course: Course, kept: int = 0) -> None:
        """Go on along another course, whose first `kept` moves are stored already."""
        plan, edition = self.concluded(plan.without_early(), course.game), course.edition
        module = None if edition is self.edition else edition.zipped_module
        self.store.keep(
            plan.id,
            self.at + 1,
            course.game.turn,
            plan=plan,
            zipped_module=module,
            first=kept,
            moves=course.moves[kept:],
        )
        self.edition, self.plan, self.course, self.at = edition, plan, course, self.at + 1
        self._feeds.clear()
        self._shown.clear()
        self._start_clock()
        self._tell(None, why, {})

    @staticmethod
    def concluded(plan: Plan, game: Game) -> Plan:
        if not game.over:
            return plan
        winners = tuple(it for it in game.winners if not plan.seats[it].conceded)
        return structs.replace(plan, result=Result(winners, "rules"))

    def _take(self, why: Literal["decision", "timeout", "automatic"], text: str) -> None:
        game = self.begun.game
        seconds = round(time.monotonic() - self._asked, 3) if self.allowance else 0.0
        try:
            after, log = moved(game, Move(why, text), watched=bool(self._feeds))
        except IllegalOption as refused:
            message = reason_text(self.edition.manifest, refused.reason)
            raise Refusal("refused", message, reason=refused.reason) from None
        # A client may spell it loosely. What is stored is the option's own text.
        assert after._past
        self.add(Move(why, after._past[0][2] or text, game.player, seconds), after, log)

    def feed(self, seat: int | None) -> Feed:
        if seat not in self._feeds:
            self._feeds[seat] = feed_for(self.edition, self.begun.game, seat)
        return self._feeds[seat]

    def _drop_idle_feeds(self) -> None:
        self._feeds = {key: it for key, it in self._feeds.items() if key in self.viewers.values()}

    def _start_clock(self) -> None:
        self._asked, self.allowance = time.monotonic(), None
        if self.course and self.plan.clocks and not self.plan.result:
            seat = self.course.game.player
            if self.plan.seats[seat].kind != "bot" and not self.plan.seats[seat].conceded:
                self.allowance = clocks.allowance(self.course, self.plan.settings, self.feed(seat))
                self._drop_idle_feeds()

    def _state_data(self, seat: int | None) -> Json:
        view = decision = clock = None
        if self.course:
            game = self.course.game
            view = self.feed(seat).view_data(game)
            decision = None if seat is None else self._decision_data(seat)
            if self.allowance:
                left = round(self.seconds_left or 0.0, 2)
                clock = {"seat": game.player, "left": left, "limit": self.allowance.limit}
        return {
            "game": self.plan.id,
            "seat": seat,
            "at": self.at,
            "view": view,
            "decision": decision,
            "clock": clock,
        }

    def _decision_data(self, seat: int) -> Json | None:
        since, shown = self._shown.pop(seat, (self.at, None))
        if not (game := self.asked_of(seat)):
            return None
        decision = self.edition.decision_data(game)
        if decision["prompt"] in self.edition.simultaneous:
            self._shown[seat] = (since if decision == shown else self.at), decision
        return decision

    def _tell(self, by: int | None, why: str, steps: Mapping[int | None, Sequence[Json]]) -> None:
        # A seat's own answer closes its question, even if the next one is just like it.
        present = set(self.viewers.values()) - {by}
        self._shown = {seat: it for seat, it in self._shown.items() if seat in present}
        head, messages = {"push": "update", "by": by, "table": self.table_data()}, {}
        for seat in set(self.viewers.values()):
            # That a seat had no other option is its own secret.
            told = "decision" if why == "automatic" and seat != by else why
            own = self._state_data(seat) | {"why": told, "steps": steps.get(seat)}
            messages[seat] = msgspec.json.encode(head | own)
        self.outgoing += [(viewer, messages[seat]) for viewer, seat in self.viewers.items()]
