"""What all the environments are made from: an encoding, a table, and when to cut a game short."""

import hashlib
import os
from collections.abc import Mapping, Sequence

from cardwright.engine.game import Game
from cardwright.engine.rules import DeckLike, Rules, load
from cardwright.engine.settings import SettingValue
from cardwright.envs.encoding import VERSION, Encoding, whole_number

#: A pack's name or path, rules that are loaded, or an encoding with other slots than the usual.
GameLike = Encoding | Rules | str | os.PathLike[str]

NO_LIMIT = 2**31 - 1


class Plan:
    def __init__(
        self,
        game: GameLike,
        decks: Sequence[DeckLike],
        players: int | None,
        settings: Mapping[str, SettingValue] | None,
        any_deck: bool,
        max_decisions: int | None,
    ) -> None:
        if isinstance(game, Encoding):
            if players not in (None, game.players):
                raise ValueError(f"this encoding is for {game.players} players, not {players}")
            self.rules, players = game.rules, game.players
        else:
            self.rules = game if isinstance(game, Rules) else load(game)
        self.table = self.rules._table(decks, players, settings, any_deck)
        self.players = self.table.players
        self.encoding = (
            game if isinstance(game, Encoding) else Encoding(self.rules, players=self.players)
        )
        self.max_decisions = NO_LIMIT
        if max_decisions is not None:
            self.max_decisions = whole_number("max_decisions", max_decisions, 1, NO_LIMIT)

    @property
    def id(self) -> str:
        """The encoding's, and a digest of the decks and settings."""
        set_up = hashlib.sha256(repr((self.table.decks, self.table.tuning)).encode()).hexdigest()
        return f"cardwright/{self.encoding.id}-{set_up[:6]}-v{VERSION}"

    def new_game(self, seed: int) -> Game:
        return self.rules._start(self.table, seed, log=True)

    def checked_seat(self, seat: int | None) -> int | None:
        return None if seat is None else whole_number("seat", seat, 0, self.players - 1)
