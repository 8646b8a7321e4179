"""Saves and replays: games kept in files that outlast their rules."""
