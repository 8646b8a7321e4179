"""Spellsource's JSON cards, translated by tables of their classes."""
