"""Players that are programs. A bot is handed a view, never the game."""
