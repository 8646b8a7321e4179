PLAYERS: int
#: The most names that any function of the rules makes up.
MOST_LOCALS: int
#: Whether the course of a game can depend on who has seen what.
MINDS_SIGHT: bool
