"""Runs one case's steps."""

from collections.abc import Mapping
from typing import Any

import cardwright
from conformance.spellsource.expressions import Attributes, Difference, Entity, Reader

_ADDING = {
    "hand": "receive {card} for {player}",
    "deck_top": "insert {card} at 0 for {player}",
    "deck_shuffled": (
        "move {card} to {player}.Deck\nraise Shuffled of {card} by {player}\n"
        "raise AddedToDeck of ({card} where it in {player}.Deck) by {player}"
    ),
}
_SETTING = {
    "mana": "set {0}.Mana to {1}",
    "max_mana": "set {0}.Crystals to {1}",
    "HP": "bring the Health of {0} to {1}",
    "ATTACK": "set {0}.AttackShift to {1} - {0}.kind.Attack\nalter {0}",
    "BASE_ATTACK": "set {0}.BaseAttackShift to {1} - {0}.kind.Attack",
    "BASE_HP": "set {0}.BaseHealthShift to {1} - {0}.kind.MaxHealth",
    "SPELL_DAMAGE": "set {0}.SpellDamage to {1}",
    "WITHER": "set {0}.Wither to {1}",
    "SIGNATURE": "sign with {1} for {0}",
}
_MOST_ANSWERS = 200


class Run:
    def __init__(
        self, table: cardwright.Sandbox, ids: Mapping[str, str], attributes: Attributes
    ) -> None:
        self.table = table
        # Of the archetypes with one id, the first is the card itself.
        self.cards = {id: name for name, id in reversed(list(ids.items()))}
        self.reader = Reader(table, ids, attributes)

    def card(self, id: str) -> str:
        if id not in self.cards:
            raise Difference(f"{id} was not imported")
        return self.cards[id]

    def start(self, heroes: list[str]) -> None:
        self.table.reset()
        first, second = map(self.card, heroes)
        self.do(
            f"tune placement = right\ngive Watchful to game\nseat {first} for player0\n"
            f"seat {second} for player1\nraise TurnStarted of player0\nsettle"
        )

    def do(self, steps: str, aim: Entity | None = None) -> None:
        """An opener that asks is given `aim`, and any other question its first option."""
        for step in steps.splitlines():
            self.table.run(step)
            for _ in range(_MOST_ANSWERS):
                if not (options := self.table.options()):
                    break
                if aim and self.offers_characters(options):
                    self.table.run(f"answer {aim.live}")
                else:
                    self.table.run(f'answer "{options[0].text}"')
            else:
                raise Difference("its questions never end")

    def offers_characters(self, options: tuple[cardwright.Option, ...]) -> bool:
        characters = self.table.value("each Character")
        return isinstance(characters, list) and options[0].card in characters

    def made(self, id: str, player: str) -> Entity:
        name = self.reader.fresh()
        self.table.run(f"make {name} {self.card(id)} in {player}.SetAside")
        return self.reader.named(name)

    def take(self, step: dict[str, Any]) -> None:
        reader = self.reader
        player = f"player{step.get('player', 0):d}"
        aim = reader.entity(step["target"]) if "target" in step else None
        at = f" at {aim.live}" if aim else ""
        match step:
            case {"do": "add", "card": str(id), "to": str(place)} if place in _ADDING:
                card = self.made(id, player)
                self.do(_ADDING[place].format(card=card.name, player=player))
                if "name" in step:
                    reader.bound[step["name"]] = card
            case {"do": "play", "card": what}:
                card = self.made(what, player) if isinstance(what, str) else reader.entity(what)
                name = reader.found(card.live, what).name
                self.do(f"hand {name} to {player}")
                aimed = at if self.table.value(f"{name} is Spell") else ""
                self.do(f"act {player} play {name}{aimed} unchecked", aim)
            case {"do": "attack", "attacker": what} if aim:
                attacker = reader.entity(what).name
                seat = self.table.value(f"{attacker}.seat")
                self.do(f"act player{seat} Attack {attacker}{at} unchecked")
            case {"do": "hero_power"}:
                self.do(f"act {player} UsePower{at} unchecked", aim)
            case {"do": "end_turn"}:
                self.do(f"act player{self.table.value('active.seat')} EndTurn unchecked")
            case {"do": "draw"}:
                self.do(f"draw out first of {player}.Deck")
            case {"do": "discard", "card": what}:
                self.do(f"discard {reader.entity(what).live}")
            case {"do": "destroy"} if aim:
                self.do(f"destroy {aim.live}\nsettle")
            case {"do": "settle"}:
                self.do("settle")
            case {"do": "set", "field": str(name), "value": what} if aim and name in _SETTING:
                value = reader.value(what)
                value = self.card(value) if name == "SIGNATURE" else f"({value:d})"
                self.do(_SETTING[name].format(aim.live, value))
            case {"do": "set_health", "value": what} if aim:
                self.do(f"overwrite the Health of {aim.live} with ({reader.value(what):d})")
            case {"do": "let", "name": str(name), "value": what}:
                reader.bound[name] = reader.value(what)
            case {"do": "expect", "value": what, "equals": other}:
                found, wanted = reader.comparable(what), reader.comparable(other)
                if found != wanted or isinstance(found, bool) != isinstance(wanted, bool):
                    raise Difference(f"{what} is {found!r}, but {other} is {wanted!r}")
            case _:
                raise Difference("this is not a step")
