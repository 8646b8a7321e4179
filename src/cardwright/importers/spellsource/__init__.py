"""Spellsource's JSON cards, translated by tables of their classes."""

# Importing these enters their rows in the tables.
from cardwright.importers.spellsource import conditions, spells, values

__all__ = ["conditions", "spells", "values"]
