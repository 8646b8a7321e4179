"""Draws the card art of the pack `snakes`. `python -m art` writes the files again."""
