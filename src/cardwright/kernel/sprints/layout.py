"""The cells that a sprint never changes, or never reads."""

from cardwright.kernel.core import Fixed
from cardwright.kernel.layout import Game, Run
from cardwright.kernel.sprints.linked import PLAYERS

Game.players = Fixed(PLAYERS)
Run.logging = Run.watching = Run.imposed = Run.picks_to_redo = Run.statement = Fixed(0)
Game.forced_top = Game.cause = Game.events = Game.births = Game.last_to_answer = Fixed(0)
Game.live_entities = Game.removed = Game.choice = Game.choice_manner = Fixed(0)
