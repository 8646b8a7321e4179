"""Decides when a long run of random games is worth a module of its own, and keeps those modules.

A sprint plays the very games that the ordinary module does, so the clock may decide.
"""

import contextlib
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from weakref import WeakKeyDictionary

from cardwright.compiler.products import Course
from cardwright.engine import cache
from cardwright.engine.loading import content_key
from cardwright.engine.machine import Machine, Tuning
from cardwright.engine.rules import Rules

#: A guess at the seconds that compiling takes: for any game, and for each of its cards.
_COMPILING = (0.6, 0.004)
#: After so many seconds of games it is worth looking for a sprint in the cache.
_BEFORE_LOOKING = 0.02
_GAMES_TIMED = 32
#: A sprint is given up if more than this share of its games have to be played again.
_MOST_WASTED = 0.25
_GAMES_BEFORE_JUDGING = 100
_MOST_KEPT = 16


class Sprint:
    def __init__(self, rules: Rules, course: Course) -> None:
        self._bundle, self._manifest, self._course = rules._bundle, rules._manifest, course
        self._cost = _COMPILING[0] + _COMPILING[1] * len(self._manifest.cards)
        self._start: Callable[[], Machine] | None = None
        self._local = threading.local()
        self._loading = threading.Lock()
        self._has_looked = self._is_broken = False
        #: What the ordinary module has taken, and what it is expected to have by the run's end.
        self._seconds_without = self._seconds_foreseen = 0.0
        self._seconds_a_game = 0.0
        self._played = self._wasted = 0

    def machine(self) -> Machine | None:
        """This thread's, if the sprint is to be used. Other threads play on while one compiles."""
        is_failing = self._wasted > _MOST_WASTED * max(self._played, _GAMES_BEFORE_JUDGING)
        if is_failing or self._is_broken:
            return None
        try:
            return self._own_machine()
        except Exception as error:
            # It is only a shortcut, and may need more memory or stack than the rules did.
            self._is_broken = True
            message = f"random games go on at the ordinary speed, after {error!r}"
            warnings.warn(message, RuntimeWarning, stacklevel=1)
            return None

    def _own_machine(self) -> Machine | None:
        if not self._start and self._loading.acquire(blocking=False):
            try:
                self._load_if_due()
            finally:
                self._loading.release()
        if not self._start:
            return None
        if not hasattr(self._local, "machine"):
            self._local.machine = self._start()
        machine: Machine = self._local.machine
        return machine

    def note(self, played: int, wasted: int) -> None:
        self._played += played
        self._wasted += wasted

    @contextlib.contextmanager
    def doing_without(self) -> Iterator[None]:
        started = time.thread_time()
        yield
        self._seconds_without += time.thread_time() - started

    def expect(self, games: int, play: Callable[[int], int]) -> None:
        """Get it now if so many games, with those of earlier runs, would take as long as that.

        `play` plays some in the ordinary module, and says how many came to an end.
        """
        if self._start or self._is_broken or games < 8 * _GAMES_TIMED:
            return
        if not self._seconds_a_game and play(1):
            started = time.thread_time()
            ended = play(_GAMES_TIMED)
            self._seconds_a_game = (time.thread_time() - started) / ended
        seconds = self._seconds_a_game * games
        if seconds > self._cost / 10:
            key = cache.key_for([self._key(), "seconds without"])
            seconds += float(cache.read(key) or 0)
            cache.write(key, str(seconds).encode())
        self._seconds_foreseen = seconds
        self.machine()

    def compile(self) -> None:
        from cardwright.compiler.sprints import build_sprint
        from cardwright.engine.wasm_executor import starter
        from cardwright.language.checker import check

        module = build_sprint(check(self._bundle).catalogue, self._course)
        self._start = starter(self._manifest, self._key(), module)

    def _load_if_due(self) -> None:
        from cardwright.engine.wasm_executor import cached_starter

        seconds = max(self._seconds_without, self._seconds_foreseen)
        if not self._has_looked and seconds >= _BEFORE_LOOKING:
            self._has_looked = True
            self._start = cached_starter(self._manifest, self._key())
        if not self._start and seconds >= self._cost:
            self.compile()

    def _key(self) -> str:
        return f"{content_key(self._bundle)} {self._course}"


_sprints: WeakKeyDictionary[Rules, dict[Course, Sprint]] = WeakKeyDictionary()
_finding = threading.Lock()


def sprint_for(
    rules: Rules,
    players: int,
    decks: Iterable[Iterable[tuple[int, int]]],
    tuning: Tuning,
    gathers: bool = False,
) -> Sprint | None:
    """None for rules that are not to be compiled: those on CPython, and those of a save."""
    if rules._executor != "wasm" or not any(source.text for source in rules._bundle.sources):
        return None
    kinds = tuple(sorted({kind for deck in decks for kind, _ in deck}))
    switches = tuple(it for it in tuning if rules._manifest.settings[it[0]].choices)
    course = Course(players, kinds, switches, gathers)
    with _finding:
        kept = _sprints.setdefault(rules, {})
        kept[course] = kept.pop(course) if course in kept else Sprint(rules, course)
        if len(kept) > _MOST_KEPT:
            del kept[next(iter(kept))]
        return kept[course]
