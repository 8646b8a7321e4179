"""Replays recorded Classic games, and compares all that they record after every step.

A game is JSON: `players` (each a class and a deck, top first), the `start` state, and `steps`,
each an action (`do`) and the state after it (`then`). There is no shuffle and no mulligan.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import cardwright
from cardwright import Entity, Game, Option, View

SETTINGS: dict[str, int | str] = {
    "first": 0,
    "mulligan": False,
    "shuffling": False,
    "placement": "choose",
}
FLAGS = {
    "Charge": "charge",
    "DivineShield": "divine_shield",
    "Frozen": "frozen",
    "Stealth": "stealth",
    "Taunt": "taunt",
    "Windfury": "windfury",
}
Record = dict[str, Any]


class Difference(Exception):
    pass


def differences(files: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    """The first difference in each game that has one. A game that cannot be run has failed."""
    rules = cardwright.load("classic")
    for path in files:
        try:
            replay(rules, json.loads(path.read_text(encoding="utf-8-sig")))
        except (Difference, cardwright.CardwrightError) as difference:
            yield path, str(difference)
        except (OSError, ValueError, LookupError, TypeError) as error:
            yield path, f"it cannot be read as a game: {error!r}"


def replay(rules: cardwright.Rules, record: Record) -> None:
    decks = [[f"Class: {it['class']}", *it["deck"]] for it in record["players"]]
    game = rules.new_game(decks, seed=0, settings=SETTINGS, log=False)
    views = compare(game, record["start"], "at the start")
    for number, step in enumerate(record["steps"]):
        where = f"step {number} {json.dumps(step['do'])}"
        if game.over:
            raise Difference(f"{where}: the game is over")
        perform(game, views[game.player], step["do"], where)
        views = compare(game, step["then"], f"after {where}")


def cards_in(player: Entity, pile: str) -> list[Entity]:
    return [card for card in player.piles[pile] if card]


def character(view: View, place: list[Any] | None) -> int | None:
    if place is None:
        return None
    pile, index = ("Throne", 0) if place[1] == "hero" else ("Board", place[2])
    return cards_in(view.players[place[0]], pile)[index].handle


def handles(option: Option) -> tuple[int | None, ...]:
    return tuple(it.handle if it else None for it in (option.card, option.target))


def perform(game: Game, view: View, action: Record, where: str) -> None:
    player = view.players[view.seat]
    ability, card = "EndTurn", None
    if action["kind"] == "play":
        played = cards_in(player, "Hand")[action["hand"]]
        if played.name != action["card"]:
            raise Difference(f"{where}: that card is {played.name}")
        ability, card = {None: "", 0: "First", 1: "Second"}[action["option"]], played.handle
    elif action["kind"] == "attack":
        ability, card = "Attack", character(view, action["attacker"])
    elif action["kind"] == "power":
        ability, card = "UsePower", cards_in(player, "Power")[0].handle
    elif action["kind"] != "end":
        raise Difference(f"{where}: there is no such kind of action")
    wanted = (card, character(view, action.get("target")))
    fitting = [
        it for it in view.options if (it.ability or "").endswith(ability) and handles(it) == wanted
    ]
    if len(fitting) != 1:
        offered = [option.text for option in view.options if handles(option)[0] == card]
        raise Difference(f"{where}: it is not exactly one of the options {offered}")
    game.apply(fitting[0])
    if not game.over and not game.options()[0].ability:
        game.apply(f"choose {action.get('position')}")
    elif action.get("position"):
        raise Difference(f"{where}: no position was asked for")


def state_of(game: Game, views: list[View]) -> Record:
    active = views[0].active
    assert active is not None
    options = views[active].options
    hand = cards_in(views[active].players[active], "Hand")
    usable = {option.card.handle for option in options if option.card}
    return {
        "active": active,
        "winner": (game.winners[0] if game.winners else "draw") if game.over else None,
        "attacks": sum(option.ability == "Attack" for option in options),
        "playable": [index for index, card in enumerate(hand) if card.handle in usable],
        "players": [side_of(it.players[it.seat], it.seat == active) for it in views],
    }


def side_of(player: Entity, is_active: bool) -> Record:
    (hero,) = cards_in(player, "Throne")
    weapons = [[it.name, it["Attack"], it["Health"]] for it in cards_in(player, "Armory")]
    return {
        "hero": [hero["Health"], hero["Armor"], hero["Attack"], "Frozen" in hero.tags],
        "mana": player["Mana"] if is_active else None,
        "crystals": player["Crystals"],
        "weapon": weapons[0] if len(weapons) == 1 else weapons or None,
        "hand": [[it.name, it["Cost"] if is_active else None] for it in cards_in(player, "Hand")],
        "deck": len(player.piles["Deck"]),
        "secrets": sorted(it.name for it in cards_in(player, "Secrets")),
        "board": [
            [it.name, it["Attack"], it["Health"], sorted(FLAGS[t] for t in it.tags & FLAGS.keys())]
            for it in cards_in(player, "Board")
        ],
    }


def unequal(recorded: Any, ours: Any, path: str) -> Iterator[str]:
    if isinstance(recorded, dict) and isinstance(ours, dict):
        for key in {**recorded, **ours}:
            yield from unequal(
                recorded.get(key, "absent"), ours.get(key, "absent"), f"{path}.{key}"
            )
    elif isinstance(recorded, list) and isinstance(ours, list) and len(recorded) == len(ours):
        for index, pair in enumerate(zip(recorded, ours, strict=True)):
            yield from unequal(*pair, f"{path}[{index}]")
    elif recorded != ours:
        yield f"{path.lstrip('.')} is recorded as {json.dumps(recorded)}, but is {json.dumps(ours)}"


def compare(game: Game, recorded: Record, where: str) -> list[View]:
    """Gives each seat's view, which the next step is chosen from."""
    views = [game.view(seat) for seat in range(game.players)]
    if recorded != (ours := state_of(game, views)):
        raise Difference(f"{where}:" + "".join(f"\n  {it}" for it in unequal(recorded, ours, "")))
    return views
