"""Plays whole random games in one call into a module: a sprint if there is one."""

from cardwright.bots.results import Results, failed_game, no_games
from cardwright.engine.errors import limit_error
from cardwright.engine.machine import Machine, Trapped, as_signed, words_of
from cardwright.engine.rules import Rules, Table
from cardwright.engine.sprints import sprint_for


class RandomGames:
    def __init__(self, rules: Rules, table: Table, seed: int) -> None:
        self._rules, self._table, self._seed = rules, table, seed
        self.sprint = sprint_for(rules, table.players, table.decks, table.tuning)

    def expect(self, games: int) -> None:
        if self.sprint:
            machine = self._rules._machine()
            self.sprint.expect(games, lambda count: self._batch(machine, 0, count)[0].games)

    def play(self, first: int, games: int) -> Results:
        sprint, total = self.sprint, no_games(self._table.players)
        if not sprint:
            return self.play_ordinarily(first, games)
        while total.games < games and (machine := sprint.machine()):
            played, trap = self._batch(machine, first + total.games, games - total.games)
            sprint.note(played.games, wasted=bool(trap))
            total += played
            if trap:
                total += self.play_ordinarily(first + total.games, 1)
        with sprint.doing_without():
            return total + self.play_ordinarily(first + total.games, games - total.games)

    def play_ordinarily(self, first: int, games: int) -> Results:
        machine, total = self._rules._machine(), no_games(self._table.players)
        while total.games < games:
            played, trap = self._batch(machine, first + total.games, games - total.games)
            total += played
            if trap:
                seed = (self._seed << 32) + first + total.games
                total += failed_game(self._table.players, seed, limit_error(machine, trap))
        return total

    def _batch(self, machine: Machine, first: int, games: int) -> tuple[Results, Trapped | None]:
        """Up to the first game that traps."""
        players, failure = self._table.players, None
        self._table.set_on(machine, logging=False)
        try:
            machine.exports["play_batch"](players, first, as_signed(self._seed), games)
        except Trapped as trap:
            failure = trap
        played, decisions, draws, *wins = words_of(machine.fetch("batch_totals"))
        return Results(played, tuple(wins[:players]), draws, decisions), failure
