"""Plays some of a job's games in the lab's variant of the module."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np

from cardwright.bots.built_in import persevere
from cardwright.bots.matches import bots_seed
from cardwright.bots.protocol import Bot, BotError
from cardwright.bots.results import FAILURES_KEPT, Failure
from cardwright.engine.errors import LimitError
from cardwright.engine.game import Game
from cardwright.engine.machine import Machine, Trapped, as_signed, seed_words
from cardwright.engine.options import Option
from cardwright.engine.sprints import Sprint, sprint_for
from cardwright.engine.views import View
from cardwright.kernel.codes import RANDOM_BOT
from cardwright.kernel.lab import codes
from cardwright.lab.jobs import Job
from cardwright.lab.outcomes import WORD, Played


def play(job: Job, first: int, games: int) -> Played:
    sprint = sprint_of(job)
    if sprint and (machine := sprint.machine()):
        try:
            played = _play_on(machine, job, first, games, is_sprint=True)
        except Trapped:
            # The tallies hold a part of the game that trapped.
            sprint.note(0, wasted=games)
        else:
            sprint.note(games, wasted=0)
            return played
    machine = job.variant.rules._machine()
    with sprint.doing_without() if sprint else nullcontext():
        return _play_on(machine, job, first, games, is_sprint=False)


def expect(job: Job, games: int) -> None:
    def played(count: int) -> int:
        machine = job.variant.rules._machine()
        return count - len(_play_on(machine, job, 0, count, is_sprint=False).failures)

    if sprint := sprint_of(job):
        sprint.expect(games, played)


def sprint_of(job: Job) -> Sprint | None:
    if not _is_random(job):
        return None
    decks = (it.placed for it in job.entrants)
    return sprint_for(job.rules, job.players, decks, job.tuning, gathers=True)


def _is_random(job: Job) -> bool:
    return all(it.bot.mindset and it.bot.mindset.sort == RANDOM_BOT for it in job.entrants)


def _play_on(machine: Machine, job: Job, first: int, games: int, is_sprint: bool) -> Played:
    is_in_module = all(it.bot.mindset and not it.bot.seconds for it in job.entrants)
    _enter(job, machine)
    rows, tallies, failures = [], [], list[Failure]()
    number, stop = first, first + games
    while number < stop:
        end = min(stop, number + codes.SERIES_LIMIT, (number // job.block + 1) * job.block)
        _begin_series(job, machine, range(number, end))
        done = 0
        while machine.exports["has_game_to_play"]():
            try:
                if is_sprint:
                    machine.exports["play_series"]()
                elif is_in_module:
                    persevere(machine, "play_series")
                else:
                    done = _from_python(job, machine, number + done)
            except LimitError as error:
                done = machine.exports["close_game"](True)
                if len(failures) < FAILURES_KEPT:
                    failures.append(Failure((job.seed << 32) + number + done - 1, error))
        width = codes.STANDINGS_AT + job.players * (1 + len(job.variant.legend.fields))
        rows.append(np.frombuffer(machine.fetch("take_outcomes"), np.int32).reshape(-1, width))
        if job.gathering:
            tallies.append((number, _tallies(machine)))
        number += len(rows[-1])
    words = np.concatenate(rows).T.astype(WORD).tobytes()
    return Played(first, games, words, tuple(tallies), tuple(failures))


def _enter(job: Job, machine: Machine) -> None:
    machine.resident = None
    machine.tune(job.tuning)
    machine.set_logging(False)
    for number, entrant in enumerate(job.entrants):
        mind = entrant.bot.mindset
        terms = (mind.sort_in(machine), mind.budget, mind.hints) if mind else (0, 0, 0)
        machine.write(np.fromiter(chain.from_iterable(entrant.placed), np.int32).tobytes())
        machine.exports["set_entrant"](number, len(entrant.placed), *terms)


def _begin_series(job: Job, machine: Machine, numbers: range) -> None:
    fixtures = np.zeros((len(numbers), 2 + job.players), np.int32)
    cycle = [job.seatings[it % len(job.seatings)] for it in numbers[: len(job.seatings)]]
    fixtures[:, 2:] = np.resize(np.array(cycle), (len(numbers), job.players))
    if not _is_random(job):
        fixtures[:, :2] = [seed_words(bots_seed((job.seed << 32) + it)) for it in numbers]
    machine.write(fixtures.tobytes())
    terms = (as_signed(job.seed), job.players, len(numbers), job.gathering)
    machine.exports["begin_series"](numbers.start, *terms)
    for kind in job.spared:
        machine.exports["spare_kind"](kind)


def _tallies(machine: Machine) -> bytes:
    content = b""
    while more := machine.fetch("take_tallies", len(content) // (4 * codes.TALLY_WORDS)):
        content += more
    return np.frombuffer(content, np.int32).astype(WORD).tobytes()


@dataclass(frozen=True)
class _Unwatched:
    """A bot may play samples on the machine that is watching its game."""

    bot: Bot
    machine: Machine

    def choose(self, view: View) -> Option | str:
        self.machine.exports["set_watching"](False)
        try:
            return self.bot.choose(view)
        finally:
            self.machine.exports["set_watching"](True)


def _from_python(job: Job, machine: Machine, number: int) -> int:
    """Gives how many games of the series are done."""
    match = job.match(number, job.variant.rules)
    machine.exports["open_game"]()
    game = match.opening(number)
    try:
        if match.is_random:
            game.play_out((job.seed << 32) + number)
        else:
            match.play_on(game, number, lambda bot: _Unwatched(bot, machine))
    except BotError:
        # Whoever saves the game must not find it watched, or its seats barred.
        machine.exports["close_game"](True)
        raise
    game._machine()
    return machine.exports["close_game"](False)


def replayed_trial(job: Job, number: int) -> Game:
    """A bar only takes options away, so the moves that were allowed make an ordinary game."""
    game, match = job.match(number).opening(number), job.match(number, job.variant.rules)
    machine = job.variant.rules._machine()
    _enter(job, machine)
    _begin_series(job, machine, range(number, number + 1))
    machine.exports["open_game"]()

    def follow(trial: Game, _log: bytes | None) -> None:
        if trial.decisions > game.decisions and trial._past:
            game.apply(str(trial._past[0][2]))

    try:
        trial = match.opening(number)
        trial._listeners.append(follow)
        with suppress(LimitError):
            match.step_on(trial, number, lambda bot: _Unwatched(bot, machine))
    finally:
        machine.exports["close_game"](True)
    return game
