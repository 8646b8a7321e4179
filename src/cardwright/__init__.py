"""Write a card game's rules once, as text: check them, test them and play them very fast.

The names in `__all__` are the public interface. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardwright.bots.batches import simulate
    from cardwright.bots.built_in import Advice, RandomBot, SearchBot
    from cardwright.bots.protocol import Bot, BotError
    from cardwright.bots.results import Failure, Results
    from cardwright.bots.specs import load_bot
    from cardwright.engine.cards import Card
    from cardwright.engine.deck_faults import DeckFault
    from cardwright.engine.decks import Deck
    from cardwright.engine.errors import IllegalOption, LimitError
    from cardwright.engine.game import Game
    from cardwright.engine.listening import Change, Display
    from cardwright.engine.log import Event
    from cardwright.engine.options import Option, Ref
    from cardwright.engine.rules import Rules, load
    from cardwright.engine.tuning import read_tuning
    from cardwright.engine.views import Entity, View
    from cardwright.language.diagnostics import CardwrightError, Diagnostic, InputError, Span
    from cardwright.records.replays import Replay, Turn
    from cardwright.records.saves import open_save
    from cardwright.scenarios.positions import open_position
    from cardwright.scenarios.runner import StepFailed
    from cardwright.scenarios.sandbox import Sandbox
    from cardwright.tools.exporting import export_play

__all__ = [
    "Advice",
    "Bot",
    "BotError",
    "Card",
    "CardwrightError",
    "Change",
    "Deck",
    "DeckFault",
    "Diagnostic",
    "Display",
    "Entity",
    "Event",
    "Failure",
    "Game",
    "IllegalOption",
    "InputError",
    "LimitError",
    "Option",
    "RandomBot",
    "Ref",
    "Replay",
    "Results",
    "Rules",
    "Sandbox",
    "SearchBot",
    "Span",
    "StepFailed",
    "Turn",
    "View",
    "export_play",
    "load",
    "load_bot",
    "open_position",
    "open_save",
    "read_tuning",
    "simulate",
]

# Imported on first use, so that a command pays only for the layers that it needs.
_HOMES = {
    "bots.batches": ("simulate",),
    "bots.built_in": ("Advice", "RandomBot", "SearchBot"),
    "bots.protocol": ("Bot", "BotError"),
    "bots.results": ("Failure", "Results"),
    "bots.specs": ("load_bot",),
    "engine.cards": ("Card",),
    "engine.deck_faults": ("DeckFault",),
    "engine.decks": ("Deck",),
    "engine.errors": ("IllegalOption", "LimitError"),
    "engine.game": ("Game",),
    "engine.listening": ("Change", "Display"),
    "engine.log": ("Event",),
    "engine.options": ("Option", "Ref"),
    "engine.rules": ("Rules", "load"),
    "engine.views": ("Entity", "View"),
    "engine.tuning": ("read_tuning",),
    "language.diagnostics": ("CardwrightError", "Diagnostic", "InputError", "Span"),
    "records.replays": ("Replay", "Turn"),
    "records.saves": ("open_save",),
    "scenarios.positions": ("open_position",),
    "scenarios.runner": ("StepFailed",),
    "scenarios.sandbox": ("Sandbox",),
    "tools.exporting": ("export_play",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
