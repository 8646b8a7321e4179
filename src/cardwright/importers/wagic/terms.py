"""Wagic's words, and what the `magic` pack calls the same things."""

#: In the order of Wagic's menus.
COLORS = {"green": "Green", "blue": "Blue", "red": "Red", "black": "Black", "white": "White"}
SYMBOLS = {"g": "Green", "u": "Blue", "r": "Red", "b": "Black", "w": "White"}
BASIC_LANDS = ("Plains", "Island", "Swamp", "Mountain", "Forest")
CARD_TYPES = "artifact creature enchantment instant land planeswalker sorcery tribal".split()
SUPERTYPES = "basic legendary snow world".split()

#: Flags that are tags.
FLAGS = {
    **{
        flag: flag.title().replace(" ", "")
        for flag in (
            "flying,reach,first strike,double strike,trample,deathtouch,lifelink,vigilance,haste,"
            "defender,flash,shroud,fear,intimidate,indestructible,unblockable,plainswalk,"
            "islandwalk,swampwalk,mountainwalk,forestwalk,shadow,horsemanship,infect,wither,"
            "wilting,split second"
        ).split(",")
    },
    "doublestrike": "DoubleStrike",
    "opponentshroud": "Hexproof",
    "cantattack": "CannotAttack",
    "cantblock": "CannotBlock",
    "mustattack": "MustAttack",
    "doesnotuntap": "DoesNotUntap",
    "nofizzle": "Uncounterable",
    "cantregen": "CannotRegenerate",
    "reachshadow": "ReachesShadow",
    "combattoughness": "FightsWithToughness",
    "leyline": "Leyline",
    "unblightable": "CannotBeBlighted",
    "auraward": "Warded",
    "canattack": "AttacksDespiteDefender",
    "noactivatedability": "CannotActivate",
}

#: Flags that are other changes.
FLAG_CHANGES = {
    **{f"protection from {word}": f"Protection from each {tag}" for word, tag in COLORS.items()},
    "changeling": "every CreatureType",
    "cloud": "Restraint from (each Creature without Flying)",
    "strong": "Evasion from (each Creature where it.Power < self.Power)",
    "weak": "Restraint from (each Creature where it.Power > self.Power)",
    "evadebigger": "Evasion from (each Creature where it.Power > self.Power)",
}

#: Flags and words that are effects of the pack.
FLAG_EFFECTS = {
    "exalted": "Exalted",
    "flanking": "Flanking",
    "swap": "Switched",
    "phasing": "Phasing",
    "absorb": "Absorbing",
    "madness": "Madness",
    "canplayfromgraveyard": "PlayableFromGraveyard",
    "lure": "Lure",
    "oneblocker": "OneBlockerAtMost",
    "soulbond": "Soulbond",
    "storm": "Storm",
    "cascade": "Cascade",
    "rebound": "Rebound",
    "persist": "Persist",
    "undying": "Undying",
    "evolve": "Evolve",
    "treason": "Fleeting",
    "unearth": "Unearthed",
    "exiledeath": "ExiledInsteadOfDying",
    "librarydeath": "ToLibraryInsteadOfDying",
    "shufflelibrarydeath": "ShuffledBackInsteadOfDying",
    "spiritlink": "SpiritLink",
    "combatspiritlink": "CombatSpiritLink",
    "phantom": "Phantom",
    "vigor": "Vigorous",
    "poisontoxic": "Poisonous",
    "mygraveexiler": "ExilesYourGraveyard",
    "oppgraveexiler": "ExilesOpposingGraveyard",
}

#: Flags of a card that change its controller, or the opponent.
PLAYER_FLAGS = {
    "nomaxhand": "HandSize +1000 of {you}",
    "playershroud": "Shroud of {you}",
    "controllershroud": "Hexproof of {you}",
    "cantlose": "CannotLose of {you}",
    "cantwin": "CannotWin of {you}",
    "nolifegain": "CannotGainLife of {you}",
    "nolifegainopponent": "CannotGainLife of {opponent}",
    "poisonshroud": "CannotBePoisoned of {you}",
    "tokenizer": "TokenDoublings +1 of {you}",
}

#: The event that starts each step, and the value of `Step` during it.
STEPS = {
    "untap": ("UntapStep", "untap_step"),
    "beginofturn": ("UntapStep", "untap_step"),
    "upkeep": ("Upkeep", "upkeep"),
    "draw": ("DrawStep", "draw_step"),
    "firstmain": ("FirstMain", "first_main"),
    "combatbegins": ("CombatBegins", "combat_begins"),
    "attackers": ("AttackersStep", "attackers_step"),
    "blockers": ("BlockersStep", "blockers_step"),
    "combatdamage": ("DamageStep", "damage_step"),
    "combatends": ("CombatEnds", "combat_ends"),
    "secondmain": ("SecondMain", "second_main"),
    "end": ("EndStep", "end_step"),
    "endofturn": ("EndStep", "end_step"),
    "cleanup": ("Cleanup", "cleanup"),
}

PILES = {
    "battlefield": "Battlefield",
    "inplay": "Battlefield",
    "hand": "Hand",
    "library": "Library",
    "graveyard": "Graveyard",
    "exile": "Exile",
    "removedfromgame": "Exile",
    "stack": "Stack",
}

COUNTERS = {
    (1, 1, ""): "PlusCounters",
    (-1, -1, ""): "MinusCounters",
    (0, 0, "loyalty"): "Loyalty",
}
