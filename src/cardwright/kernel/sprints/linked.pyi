PLAYERS: int
#: Whether the course of a game can depend on who has seen what.
MINDS_SIGHT: bool
