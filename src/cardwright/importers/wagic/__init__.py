"""Wagic's cards, decks and test files."""
