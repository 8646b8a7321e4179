"""Fields that have no bearing on play."""

#: For Spellsource's client and its editor.
PRESENTATION = ("id", "art", "wiki", "legacy", "tooltips", "dynamicDescription")

#: Fields that cards give to a class, or to a type of card, which never reads them.
INERT = {
    "MINION": ("targetSelection", "damage", "durability"),
    "WEAPON": ("targetSelection", "baseAttack", "baseHp"),
    "HERO": ("targetSelection", "baseAttack", "baseHp"),
    "AddEnchantmentSpell": ("exclusive", "triggers"),
    "ChooseAndReshuffleSpell": ("cardFilter",),
    "DamageSpell": ("IgnoreSpellDamage", "cardFilter", "condition", "hpBonus"),
    "DiscoverSpell": ("attribute", "value"),
    "FatigueSpell": ("targetSelection",),
    "FirstConditionalSpell": ("exclusive", "spell"),
    "HealSpell": ("spell",),
    "NullSpell": ("operation", "value"),
    "RoastSpell": ("spell",),
    "DeckContainsCondition": ("target",),
    "MinionOnBoardCondition": ("operation",),
    "RaceFilter": ("operation",),
    "AlgebraicValueProvider": ("value",),
    "CardCountValueProvider": ("filter",),
    "CardsPlayedValueProvider": ("cardFilter",),
    "PlayerAttributeValueProvider": ("cardFilter", "target"),
}
