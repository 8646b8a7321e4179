"""Spellsource's attributes, as the pack's tags, counters and properties."""

from cardwright.importers.spellsource.context import Who
from cardwright.importers.spellsource.nodes import Node

TAGS = {
    "TAUNT": "Taunt",
    "CARD_TAUNT": "Taunt",
    "CHARGE": "Charge",
    "RUSH": "Rush",
    "WINDFURY": "Windfury",
    "MEGA_WINDFURY": "MegaWindfury",
    "STEALTH": "Stealth",
    "FROZEN": "Frozen",
    "FREEZES_PERMANENTLY": "FrozenForGood",
    "DIVINE_SHIELD": "DivineShield",
    "DEFLECT": "Deflect",
    "IMMUNE": "Immune",
    "IMMUNE_WHILE_ATTACKING": "ImmuneWhileAttacking",
    "POISONOUS": "Poisonous",
    "LIFESTEAL": "Lifesteal",
    "UNTARGETABLE_BY_SPELLS": "Elusive",
    "UNTARGETABLE_BY_OPPONENT_SPELLS": "ElusiveToEnemies",
    "CANNOT_ATTACK": "CannotAttack",
    "CANNOT_ATTACK_HEROES": "SparesHeroes",
    "UNLIMITED_ATTACKS": "UnlimitedAttacks",
    "CANNOT_REDUCE_HP_BELOW_1": "Unyielding",
    "TAKE_DOUBLE_DAMAGE": "Vulnerable",
    "MAGNETIC": "Magnetic",
    "PERMANENT": "Permanent",
    "ECHO": "Echo",
    "CASTS_WHEN_DRAWN": "CastsWhenDrawn",
    "REMOVES_SELF_AT_END_OF_TURN": "Fleeting",
    "NEVER_MULLIGANS": "NeverOpens",
    "COSTS_HEALTH_INSTEAD_OF_MANA": "CostsHealth",
    "SPELLS_COST_HEALTH": "SpellsCostHealth",
    "SPELLS_CAST_TWICE": "CastsTwice",
    "SPELLS_CAST_THRICE": "CastsThrice",
    "INVERT_HEALING": "InvertsHealing",
    "DISABLE_FATIGUE": "Tireless",
    "COUNTERED": "Countered",
    "BEING_PLAYED": "BeingPlayed",
    "STARTED_IN_DECK": "StartedInDeck",
    "STARTED_IN_HAND": "StartedInHand",
    "ROASTED": "WasRoasted",
    "DISCARDED": "WasDiscarded",
    "BATTLECRY": "Opener",
    "DEATHRATTLES": "Aftermath",
    "DISCOVER": "Sources",
    "SUPREMACY": "Supremacy",
    "DECAY": "Decay",
    "DRAIN": "Drain",
    "QUICK_DRAW": "QuickDraw",
    "SURGE": "Surge",
    "ARTIFACT": "Artifact",
    "PACT": "MakesPact",
    "SHADOWFORM": "Shadowform",
    **{f"RESERVED_BOOLEAN_{n}": f"Flag{n}" for n in range(1, 6)},
}
#: Those that cards tell from an aura's. Any other `AURA_` attribute is the plain keyword.
_TWINNED = (
    "Taunt Charge Rush Windfury Stealth Immune Poisonous Lifesteal Elusive CannotAttack Decay"
).split()
COUNTERS = {
    "IMBUE": "Imbue",
    "INVOKE": "Invoke",
    "WITHER": "Wither",
    "SCHEME": "Scheme",
    "STEALTH_FOR_TURNS": "StealthTurns",
    "EXTRA_ATTACKS": "ExtraAttacks",
    "EXTRA_TURN": "ExtraTurns",
    "CTHUN_ATTACK_BUFF": "IdolAttack",
    "CTHUN_HEALTH_BUFF": "IdolHealth",
    **{f"RESERVED_INTEGER_{n}": f"Note{n}" for n in range(1, 6)},
}
#: These need `alter` after a change.
PARTS = {"ATTACK_BONUS": "AttackBonus", "TEMPORARY_ATTACK_BONUS": "TurnAttack"}
STATS = {
    "SPELL_DAMAGE": "SpellDamage",
    "AURA_SPELL_DAMAGE": "SpellDamage",
    "HERO_POWER_DAMAGE": "PowerDamage",
    "OVERLOAD": "Overload",
    "AURA_INVOKE": "InvokeLimit",
    "AURA_ATTACK_BONUS": "Attack",
    "AURA_HP_BONUS": "Health",
}
NUMBERS = {
    **COUNTERS,
    **PARTS,
    "SPELL_DAMAGE": "SpellDamage",
    "OVERLOAD": "Overload",
    "ATTACK": "Attack",
    "HP": "Health",
    "MAX_HP": "MaxHealth",
    "HP_BONUS": "HealthBonus",
    "ARMOR": "Armor",
    "BASE_ATTACK": "base_attack",
    "BASE_HP": "base_health",
    "BASE_MANA_COST": "base_cost",
    "INDEX": "index",
    "NUMBER_OF_ATTACKS": "attacks_left",
    "MAX_ATTACKS": "attacks_allowed",
    "ATTACKS_THIS_TURN": "AttacksThisTurn",
    "ATTACKS_THIS_GAME": "AttacksThisGame",
    "PLAYED_FROM_HAND_OR_DECK": "PlayedOnTurn",
    "RECEIVED_ON_TURN": "ReceivedOnTurn",
    "SUMMONED_ON_TURN": "SummonedOnTurn",
    "DIED_ON_TURN": "DiedOnTurn",
    "ROASTED": "RoastedOnTurn",
    "LAST_HIT": "LastHit",
    "DAMAGE_THIS_TURN": "DamageThisTurn",
    "TOTAL_DAMAGE_RECEIVED": "DamageTaken",
    "TOTAL_MINION_DAMAGE_DEALT_THIS_GAME": "MinionDamageDealt",
    "TOTAL_KILLS": "Kills",
    "TOTAL_HP_INCREASES": "HealthGained",
    "TOTAL_MINIONS_SUMMONED_THIS_TURN": "SummonedThisTurn",
    "HEALING_THIS_TURN": "HealingThisTurn",
    "TIMES_HEALED": "TimesHealed",
    "DRAINED_THIS_TURN": "DrainedThisTurn",
    "DRAINED_LAST_TURN": "DrainedLastTurn",
    "MANA_SPENT": "ManaSpentOn",
    "MANA_SPENT_THIS_TURN": "ManaSpentThisTurn",
    "COMBO": "CardsPlayed",
    "FATIGUE": "Fatigue",
    "WITHERED": "Withered",
}
_TESTS = {
    "DEATHRATTLES": "{} is rattled",
    "SECRET": "{} is Secret",
    "QUEST": "{} is Quest",
    "SILENCED": "{} is silenced",
    "EIDOLON_RACE": "{}.EidolonRace != none",
    "DESTROYED": "{} is Doomed",
}
_OF_THE_DEAD = {"ATTACK": "known_attack", "MAX_HP": "known_health"}
#: What an actor's card has, where that is not what the actor has.
_OF_THE_CARD = {"ATTACK": "BASE_ATTACK", "HP": "BASE_HP", "MAX_HP": "BASE_HP"}


def tags_of(name: str) -> list[str]:
    """The tags that giving an attribute gives. None, if it is no keyword."""
    tag = TAGS.get(name.removeprefix("AURA_"))
    if not tag:
        return []
    return [tag, f"Aura{tag}"] if name.startswith("AURA_") and tag in _TWINNED else [tag]


def names_in_the_pack() -> dict[str, dict[str, str]]:
    auras = {f"AURA_{it}": tags_of(f"AURA_{it}")[-1] for it in TAGS}
    return {"tags": TAGS | auras, "numbers": STATS | NUMBERS}


def has(node: Node, who: Who, key: str = "attribute", of_card: bool = False) -> str:
    name = node.text(key)
    tags = tags_of(name)
    # What has happened to a card is kept on the actor that it became.
    if of_card and who.sort not in ("card", "kind") and name not in NUMBERS:
        who = Who(who.kind, "kind") if name != "STARTED_IN_DECK" else who
    if name in _TESTS:
        return _TESTS[name].format(who)
    if tags:
        own = tags[-1] in _TWINNED and who.sort != "kind"
        return f"{who} is {'marked ' if own else ''}{tags[-1]}"
    return f"{number(node, who, key, of_card)} != 0"


def number(node: Node, who: Who, key: str = "attribute", of_card: bool = False) -> str:
    name = node.text(key)
    name = _OF_THE_CARD.get(name, name) if of_card else name
    if name in _OF_THE_DEAD and who.may_be_buried:
        return f"{who}.{_OF_THE_DEAD[name]}"
    if name in NUMBERS:
        return f"{who}.{NUMBERS[name]}"
    if tags_of(name) or name in _TESTS:
        return f"(if {has(node, who, key, of_card)} then 1 else 0)"
    raise node.refusal(f"the attribute {name}", key)
