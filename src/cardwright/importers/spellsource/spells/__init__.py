"""The spell classes. Importing a module enters its rows in the tables."""

from cardwright.importers.spellsource.spells import attaching, board, cards, choices, flow, stats

__all__ = ["attaching", "board", "cards", "choices", "flow", "stats"]
