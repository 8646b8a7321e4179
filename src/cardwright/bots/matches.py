"""Plays a run of numbered games: inside the module where it can, and else from Python."""

import hashlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace

from cardwright.bots.built_in import Mindset, persevere, rules_for
from cardwright.bots.protocol import Bot, BotError, take_turn
from cardwright.bots.random_games import RandomGames
from cardwright.bots.results import Results, failed_game, no_games
from cardwright.bots.specs import Spec
from cardwright.engine.errors import LimitError, limit_error
from cardwright.engine.game import Game
from cardwright.engine.history import PlayOutChoices
from cardwright.engine.machine import (
    Machine,
    Status,
    Trapped,
    seed_words,
    status_of,
)
from cardwright.engine.rules import Rules, Table
from cardwright.kernel import codes
from cardwright.language.diagnostics import InputError


def bots_seed(game_seed: int) -> int:
    """Not the game's own seed, which would tell a bot how the cards lie."""
    return int.from_bytes(hashlib.blake2b(b"%d" % game_seed, digest_size=7).digest())


@dataclass(frozen=True)
class Match:
    """In game n, the first player takes seat n if they are swapping, and the others follow."""

    rules: Rules
    #: The set-up, or the position that every game goes on from.
    start: Table | Game
    players: tuple[Spec | Bot, ...]
    seed: int
    swapping: bool

    @property
    def is_in_module(self) -> bool:
        return all(isinstance(it, Spec) and it.mindset and not it.seconds for it in self.players)

    @property
    def has_own_bots(self) -> bool:
        return len(self._mindsets) < len(self.players)

    @property
    def is_native(self) -> bool:
        return not self.has_own_bots and self.rules._executor == "wasm"

    @property
    def pace_key(self) -> Hashable:
        return tuple(it.text if isinstance(it, Spec) else id(it) for it in self.players)

    def replayed(self, number: int) -> Game:
        """A game with its history: whole, or up to the decision that passes a limit.

        Raises the `LimitError` of one that fails before its first decision.
        """
        game = self.opening(number)
        with suppress(LimitError):
            self.step_on(game, number)
        return game

    def step_on(self, game: Game, number: int, wrap: Callable[[Bot], Bot] | None = None) -> None:
        """As `play_on`, but random bots too make the choices that they make in a batch."""
        if not self.is_random:
            self.play_on(game, number, wrap)
        choices = PlayOutChoices(*seed_words(self._terms_of(number)[0]))
        while options := game.options():
            game.apply(options[choices.among(len(options))])

    def lost_process(self, number: int, results: Results | None = None) -> BotError:
        names = {it.text for it in self.players if isinstance(it, Spec) and not it.mindset}
        fault, seed = "ended its process, here or soon after", self._terms_of(number)[0]
        return BotError("` or `".join(sorted(names)), fault, self.opening(number), seed, results)

    def opening(self, number: int) -> Game:
        """A game as it starts."""
        return self._opened(*self._terms_of(number))

    def check(self) -> None:
        """Refuse a bot that the rules lack, before any game is played."""
        mindsets = self._mindsets
        for mindset in mindsets if not self.is_random else ():
            mindset.seat(rules_for(self.rules, mindsets)._machine(), 0)
        for player in self.players:
            if isinstance(player, type):
                raise TypeError(f"`bots` takes a bot, not its class: write `{player.__name__}()`")

    def expect(self, games: int) -> None:
        """Get ready for a run of this length, so that no game waits for a compile."""
        if self.is_random and isinstance(self.start, Table):
            RandomGames(self.rules, self.start, self.seed).expect(games)

    def play(self, first: int, games: int) -> Results:
        """A `BotError` has the results of this run up to it."""
        if self.is_random and isinstance(self.start, Table):
            return RandomGames(self.rules, self.start, self.seed).play(first, games)
        total = no_games(len(self.players))
        for number in range(first, first + games):
            seed, turned = self._terms_of(number)
            try:
                if self.is_in_module:
                    end = self._in_module(seed, turned)
                else:
                    end = self.play_on(self._opened(seed, turned), number)
                total += self._counted(end, turned)
            except LimitError as error:
                total += failed_game(len(self.players), seed, error)
            except BotError as error:
                raise BotError(error.bot, error.fault, error.game, seed, total) from error.__cause__
        return total

    @property
    def is_random(self) -> bool:
        sorts = {
            it.mindset.sort if isinstance(it, Spec) and it.mindset else 0 for it in self.players
        }
        return sorts == {codes.RANDOM_BOT}

    @property
    def _mindsets(self) -> list[Mindset]:
        return [it.mindset for it in self.players if isinstance(it, Spec) and it.mindset]

    def _terms_of(self, number: int) -> tuple[int, int]:
        """A game's seed, and how many seats the players have moved on."""
        return (self.seed << 32) + number, number * self.swapping % len(self.players)

    def _counted(self, end: Status, turned: int) -> Results:
        by_seat = tuple(end.winners >> seat & 1 for seat in range(end.players))
        before = self.start.decisions if isinstance(self.start, Game) else 0
        wins, seat_wins = by_seat[turned:] + by_seat[:turned], by_seat * self.swapping
        return Results(1, wins, int(not end.winners), end.decisions - before, seat_wins=seat_wins)

    def _seated(self, turned: int) -> tuple[Spec | Bot, ...]:
        return self.players[-turned:] + self.players[:-turned]

    def _table(self, table: Table, turned: int) -> Table:
        decks, lists = table.decks, table.lists
        return replace(
            table, decks=decks[-turned:] + decks[:-turned], lists=lists[-turned:] + lists[:-turned]
        )

    def _begin(self, machine: Machine, seed: int, turned: int) -> None:
        if isinstance(self.start, Game):
            machine.load(self.start._state, self.start._tuning)
            machine.resident = None
            machine.exports["reseed"](*seed_words(seed))
            return
        self._table(self.start, turned).set_on(machine, logging=False)
        machine.exports["new_game"](self.start.players, *seed_words(seed))

    def _in_module(self, seed: int, turned: int) -> Status:
        mindsets = self._mindsets
        machine = rules_for(self.rules, mindsets)._machine()
        try:
            self._begin(machine, seed, turned)
            if self.is_random:
                machine.exports["play_out"](*seed_words(seed))
                return status_of(machine.fetch("save_state"))
        except Trapped as trap:
            raise limit_error(machine, trap) from None
        for seat, mindset in enumerate(mindsets[-turned:] + mindsets[:-turned]):
            mindset.seat(machine, seat)
        machine.exports["seed_bots"](*seed_words(bots_seed(seed)))
        persevere(machine, "play_bots")
        return status_of(machine.fetch("save_state"))

    def _opened(self, seed: int, turned: int) -> Game:
        if not isinstance(self.start, Game):
            return self.rules._start(self._table(self.start, turned), seed, log=True)
        machine = self.rules._machine()
        self._begin(machine, seed, turned)
        return Game(self.rules, self.start._tuning, machine.save(), True)

    def play_on(self, game: Game, number: int, wrap: Callable[[Bot], Bot] | None = None) -> Status:
        """Finish a game from Python, asking each bot through what `wrap` makes of it."""
        seed, turned = self._terms_of(number)
        seated, own_seed = self._seated(turned), bots_seed(seed)
        bots: list[Bot] = []
        for seat, it in enumerate(seated):
            if not isinstance(it, Spec):
                bots.append(it)
                continue
            try:
                bots.append(it.make(own_seed + (0 if it.mindset else seat)))
            except InputError as error:
                fault = f"could not start: {error.diagnostics[0].message}"
                raise BotError(it.text, fault, game, seed) from error
        bots = list(map(wrap, bots)) if wrap else bots
        while not game.over:
            player = seated[game.player]
            name = player.text if isinstance(player, Spec) else type(player).__name__
            trusted = isinstance(player, Spec) and player.mindset is not None
            take_turn(game, bots[game.player], name, seed, trusted=trusted)
        return game._status
