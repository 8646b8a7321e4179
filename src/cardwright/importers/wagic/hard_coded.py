"""The cards that Wagic writes in C++ and picks by `alias`, written again from Magic's rules."""

from dataclasses import replace
from textwrap import dedent

from cardwright.importers.outcome import Untranslatable
from cardwright.importers.rules_text import Lines
from cardwright.importers.wagic.sets import Card, Field

_LACES = {1282: "red", 1152: "black", 1257: "green", 1358: "white", 1227: "blue"}
_CIRCLES = {1335: "Black", 1336: "Blue", 1337: "Green", 1338: "Red", 1339: "White"}
_BLASTS = {1191: "red", 1312: "blue"}

#: These only mark a card for Wagic's AI or for other cards, whose scripts say all the rest.
_MARKS = (1000, 1111, 4192, 4193, 4194)

#: Lines that come before the card's own.
_SCRIPTS: dict[int, list[str]] = {
    129767: ["auto=steal"],
    129750: ["auto=damage:type:*:targetedpersonshand"],
    89114: ["auto=deplete:x", "auto=life:x controller"],
    1480: [
        "target=creature[-tapped]|mybattlefield",
        "auto=tap",
        "auto=thisforeach(variable{manacost}) add{1}",
    ],
    3410: [
        "auto=all(artifact) dynamicability<!mytgt manacostlifegain targetcontroller!>",
        "auto=bury all(artifact)",
    ],
    1124: ["auto=@each my draw sourcetap:damage:1 controller"],
    1243: ["auto=maxplay(land)+1000"],
    1143: ["target=creature"],
    **{
        alias: ["target=*|battlefield,stack", f"auto=transforms((,{color})) forever"]
        for alias, color in _LACES.items()
    },
    **{
        alias: [
            f"auto=choice name(counter a spell) fizzle target(*[{color}]|stack)",
            f"auto=choice name(destroy a permanent) destroy target(*[{color}])",
        ]
        for alias, color in _BLASTS.items()
    },
}

_RULES = {
    1194: "has ControlsBearer",
    135262: "has ShuffledBackOnResolving",
    130553: """
        has ShuffledBackOnResolving
        on effect
          target one players
          gain target.Life life for target""",
    1143: """
        has Reanimating
        on enchant
          target one (Creature plus (Creature in players.Graveyard)) where (
            it == bearer or (self is not present and it is not present))""",
    1291: """
        on effect
          target any number of Creature plus players
          cost pay {0}
          cost pay (larger of 0 and (count of chosen targets of self) - 1) of {1}
          deal (X / (count of target)) to target""",
    130369: """
        on effect
          cost sacrifice (each friendly Creature) for their power
          target one Creature plus players
          deal X to target""",
    1243: """
        after LandPlayed of any friendly Land if LandsPlayed > 1
          deal 1 to holder""",
    1156: """
        on effect
          target one Creature plus players
          let most = if target in players then target.Life else target.Toughness
          deal X to target
          gain (smaller of X and most) life""",
    1202: """
        on effect
          target one players
          return (each Artifact where it.owner == target) to hand""",
    1159: """
        after Attacked of self at once
          give HasAttacked to self this turn
        after EndStep of holder if self is not HasAttacked and self is not Sick
          deal 2 to holder""",
    1288: """
        after Entered of self if bearer is Flying
          deal 2 to bearer
          give to self
            modify no Flying of bearer""",
    2732: """
        after CombatEnds
          destroy (blockers of self) plus (each Attacking Creature where it == self.Foe)""",
    1215: """
        after Upkeep of bearer.holder
          may by it asking "Pay to prevent 1 damage?"
            cost pay {1}
          else
            deal 1 to it
          may by it asking "Pay to prevent 1 damage?"
            cost pay {1}
          else
            deal 1 to it""",
    89092: """
        before Damaged by self if it in players and combat_damage
          gain self.PlusCounters event.amount
          mill event.amount cards for it
          cancel""",
    **{
        alias: f"""
        grants Activated
          cost pay {{1}}
          choose chosen from (each {color} Permanent) plus (each {color} Spell)
          give to holder this turn
            before Damaged of holder by chosen
              expire
              cancel"""
        for alias, color in _CIRCLES.items()
    },
}


def written_here(card: Card) -> tuple[Card, Lines]:
    """The card with any lines that stand for its code, and the rules that those cannot express."""
    alias = next((it for it in card.fields if it.key == "alias"), None)
    if not alias:
        return replace(card, fields=list(card.fields)), []
    number = int(alias.value) if alias.value.isdecimal() and len(alias.value) < 10 else 0
    if number not in (*_MARKS, *_SCRIPTS, *_RULES):
        raise Untranslatable("a card that Wagic hard-codes", f"alias={alias.value}", alias.place)
    rules = dedent(_RULES.get(number, "")).strip().splitlines()
    lines = (line.partition("=") for line in _SCRIPTS.get(number, []))
    added = [Field(key, value, alias.place) for key, _, value in lines]
    replaced = "on effect" in rules or any(it.key == "target" for it in added)
    if number == 1143 and not card.get("auto"):
        added.append(Field("auto", "-1/0", alias.place))
    own = [it for it in card.fields if not (replaced and it.key == "target")]
    return replace(card, fields=added + own), rules
