"""The cells that a sprint never changes, or never reads; and the room that it leaves unused."""

from cardwright.kernel.core import Fixed
from cardwright.kernel.layout import LIST_LIMIT, Game, Run
from cardwright.kernel.linked import ENTITY_LIMIT
from cardwright.kernel.sprints.linked import PLAYERS

# The ordinary module's sweep needs this much of the lists' room.
LIST_LIMIT -= ENTITY_LIMIT

Game.players = Fixed(PLAYERS)
Run.logging = Run.watching = Run.imposed = Run.picks_to_redo = Run.statement = Fixed(0)
Game.forced_top = Game.cause = Game.events = Game.births = Game.last_to_answer = Fixed(0)
Game.live_entities = Game.removed = Game.choice = Game.choice_manner = Fixed(0)
