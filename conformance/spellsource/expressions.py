"""A case's expressions, put to the sandbox in the rules language."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import cardwright

ZONES = {
    "hand": "{}.Hand",
    "deck": "({}.Deck sorted by position descending)",
    "battlefield": "{}.Board",
    "graveyard": "{}.remains",
    "weapon": "{}.Armory",
    "hero_power": "{}.Power",
    "secret": "{}.Secrets",
    "quest": "{}.Quests",
}
_PROPERTIES = {
    "hp": "{}.Health",
    "max_hp": "{}.known_health",
    "attack": "{}.recorded_attack",
    "base_attack": "{}.base_attack",
    "base_hp": "{}.base_health",
    "armor": "{}.Armor",
    "mana": "{}.Mana",
    "base_cost": "{}.base_cost",
    "owner": "{}.seat",
    "destroyed": "{} is destroyed",
    "can_attack": "{} is ready",
}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "==": operator.eq}
#: The pack's names for the attributes that only cases read.
_ATTRIBUTES = {
    "SUMMONING_SICKNESS": "Asleep",
    "DESTROYED": "Doomed",
    "DEATHRATTLES": "rattled",
    "SILENCED": "silenced",
    "ENRAGED": "damaged",
    "CONDITIONAL_ATTACK_BONUS": "ConditionalAttack",
    "OVERLOAD": "Owed",
    "INVOKED": "Invocations",
    "SUPREMACIES_THIS_GAME": "Supremacies",
}
_AURA_BONUSES = {
    "AURA_ATTACK_BONUS": "{0}.own_attack - {0}.bare_attack",
    "AURA_HP_BONUS": "{0}.MaxHealth - {0}.kind.MaxHealth - {0}.HealthChange",
}


#: The pack's name for each attribute that cards use, under `tags` or `numbers`.
Attributes = Mapping[str, Mapping[str, str]]


class Difference(Exception):
    """What stops a case."""


@dataclass(frozen=True)
class Entity:
    #: The sandbox's name for it.
    name: str
    #: How many transformations the game had seen when it was found.
    since: int
    #: A card that is played as an actor goes on as the actor's stub.
    is_card: bool

    @property
    def live(self) -> str:
        return f"{self.name}.card" if self.is_card else self.name

    def __str__(self) -> str:
        return f"(reading of {self.live} after {self.since})"


@dataclass
class Reader:
    table: cardwright.Sandbox
    #: The id of each archetype that the case can meet.
    ids: Mapping[str, str]
    attributes: Attributes
    bound: dict[str, Any] = field(default_factory=dict)
    names: int = 0

    def fresh(self) -> str:
        self.names += 1
        return f"entity{self.names}"

    def found(self, expression: str, what: object) -> Entity:
        name = self.fresh()
        self.table.run(f"let {name} = {expression}")
        entity = self.named(name)
        if entity.is_card and not self.table.value(name):
            raise Difference(f"there is no {what}")
        return entity

    def named(self, name: str) -> Entity:
        # One question, since each is compiled.
        both = self.table.value(f"2 * SnapshotsTaken + (if {name} is Actor then 0 else 1)")
        assert isinstance(both, int)
        return Entity(name, both // 2, bool(both % 2))

    def entity(self, expression: Any) -> Entity:
        result = self.value(expression)
        if not isinstance(result, Entity):
            raise Difference(f"{expression} is not an entity")
        return result

    def comparable(self, expression: Any) -> Any:
        result = self.value(expression)
        return self.table.value(str(result)) if isinstance(result, Entity) else result

    def value(self, expression: Any) -> Any:
        if not isinstance(expression, list):
            return expression
        ask = self.table.value
        match expression:
            case ["var", str(name)] if name in self.bound:
                return self.bound[name]
            case ["player", 0 | 1 as seat]:
                return Entity(f"player{seat}", 0, False)
            case ["hero", 0 | 1 as seat]:
                return self.found(f"player{seat}.hero", expression)
            case ["at", 0 | 1 as seat, str(zone), position] if zone in ZONES:
                cards, skipped = ZONES[zone].format(f"player{seat}"), self.value(position)
                if skipped < 0:
                    raise Difference(f"there is no {expression}")
                return self.found(f"first of (beyond {skipped:d} of {cards})", expression)
            case ["newest_minion", 0 | 1 as seat]:
                return self.found(f"last of (player{seat}.Board sorted by age)", expression)
            case ["transformed", subject]:
                return self.found(f"{self.entity(subject)}.latest", expression)
            case [str(sign), left, right] if sign in _ARITHMETIC:
                return _ARITHMETIC[sign](self.comparable(left), self.comparable(right))
            case [str(name), subject] if name in _PROPERTIES:
                return ask(_PROPERTIES[name].format(self.entity(subject)))
            case ["cost", 0 | 1, subject]:
                return ask(f"{self.entity(subject)}.price")
            case ["card_id", subject]:
                return self.id_of(self.entity(subject))
            case ["zone", subject]:
                return self.zone(self.entity(subject))
            case ["count", 0 | 1 as seat, str(zone), *only] if zone in ZONES and len(only) < 2:
                kinds = [f"kind == {name}" for name, id in self.ids.items() if id in only]
                test = " or ".join(kinds) or ("no" if only else "yes")
                return ask(f"count of ({ZONES[zone].format(f'player{seat}')} where {test})")
            case ["attribute", subject, str(name)]:
                return int(self.attribute(self.entity(subject), name))
            case ["has", subject, str(name)]:
                return bool(self.attribute(self.entity(subject), name))
            case ["can_play", 0 | 1 as seat, subject]:
                return self.can_play(f"player{seat}", self.entity(subject).live)
        raise Difference(f"{expression} is not an expression")

    def id_of(self, entity: Entity) -> str:
        for name, id in self.ids.items():
            if self.table.value(f"{entity}.kind == {name}"):
                return id
        return f"the id of {self.table.value(str(entity))}"

    def zone(self, entity: Entity) -> str:
        def lies_in(group: str) -> bool:
            return bool(self.table.value(f"{entity} in {group.format(f'{entity}.holder')}"))

        others = {"hero": "({}.Throne without Defeated)", "set_aside_zone": "{}.SetAside"}
        for name, group in (ZONES | others).items():
            if lies_in(group):
                return name
        # A minion that leaves without dying is not kept, but Spellsource buries it.
        buried = self.table.value(f"{entity} is Defeated or {entity} is Doomed Actor")
        return "graveyard" if buried else "removed_from_play"

    def attribute(self, entity: Entity, attribute: str) -> Any:
        if attribute in _AURA_BONUSES:
            return self.table.value(_AURA_BONUSES[attribute].format(entity))
        tags, numbers = self.attributes["tags"], self.attributes["numbers"]
        if attribute.startswith("AURA_") and (granted := tags.get(attribute)):
            return self.table.value(f"{entity} is {granted} and not ({entity} is marked {granted})")
        name = _ATTRIBUTES.get(attribute) or tags.get(attribute) or numbers.get(attribute)
        name = name or attribute.title().replace("_", "")
        if not name.replace("_", "").isalnum():
            raise Difference(f"{attribute} is not an attribute")
        for question in (f"{entity} is marked {name}", f"{entity} is {name}", f"{entity}.{name}"):
            try:
                return self.table.value(question)
            except cardwright.InputError:
                continue
        raise Difference(f"the pack has no attribute {attribute}")

    def can_play(self, player: str, card: str) -> bool:
        if not self.table.value(f"{card}.holder == {player}"):
            return False
        self.table.run(f"give Trying to {card}")
        try:
            self.table.run(f"act {player} Try {card}")
        except cardwright.IllegalOption as refusal:
            wants_target = refusal.reason == "NoTarget"
            return wants_target and bool(self.table.value(f"count of targets for play of {card}"))
        finally:
            self.table.run(f"strip Trying from {card}")
        return True
