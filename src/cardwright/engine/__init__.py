"""Compiled rules at work: executors, decks, games and views."""
