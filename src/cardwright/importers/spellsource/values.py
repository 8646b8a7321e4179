"""Value providers and card sources."""

from dataclasses import replace

from cardwright.importers.spellsource import attributes
from cardwright.importers.spellsource.context import NOBODY, Context, Sort, Who
from cardwright.importers.spellsource.expressions import (
    COLLECTION,
    SOURCES,
    VALUES,
    condition,
    fill,
    narrowed,
    number,
    pile,
    pool,
)
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import atom, where
from cardwright.importers.spellsource.references import reference, single

VALUES.add(
    {
        "BoardCountValueProvider": "count of {us}.Board",
        "CurrentTurnValueProvider": "turn",
        "LastTurnValueProvider": "{us}.LastTurn",
        "MaxBoardSizeValueProvider": "board_limit",
        "GatekeeperShaValueProvider": "{us}.NumberBonus",
        "SpellDamageValueProvider": "({value=0} + {us}.spellpower) * {us}.SpellFactor",
        "ExcessHealingThisTurnValueProvider": "{us}.OverhealingThisTurn",
        "RandomValueProvider": "random number from {min=0} to {max=0}",
        "DestroyedThisSequenceValueProvider": "count of Doomed Minion",
    },
    fill,
)
_OF_PLAYERS = {
    "HAND_COUNT": "count of {}.Hand",
    "DECK_COUNT": "count of {}.Deck",
    "SECRET_COUNT": "count of {}.Secrets",
    "MANA": "{}.Mana",
    "MAX_MANA": "{}.Crystals",
    "LOCKED_MANA": "{}.Locked",
    "LAST_MANA_COST": "LastPrice",
    "SPELLS_CAST": "count of ({}.history having Spell)",
    "CARDS_DRAWN": "{}.CardsDrawn",
    "INVOKED_CARDS": "{}.Invocations",
    "SUPREMACIES_THIS_GAME": "{}.Supremacies",
    "DAMAGE_THIS_TURN": "{}.DamageThisTurn",
    "HEALING_DONE": "{}.HealingDone",
    "ARMOR_LOST": "{}.ArmorLost",
}
_OPERATIONS = {
    "ADD": "{0} + {1}",
    "SUBTRACT": "{0} - {1}",
    "MULTIPLY": "{0} * {1}",
    "DIVIDE": "quotient of {0} and {1}",
    "MODULO": "remainder of {0} and {1}",
    "MINIMUM": "smaller of {0} and {1}",
    "MAXIMUM": "larger of {0} and {1}",
    "NEGATE": "0 - {0}",
    "SET": "{1}",
}
#: The turn in which the cards that each of these counts were played.
_PLAYED = {
    "CardsPlayedValueProvider": "yes",
    "PlayedThisTurnValueProvider": "PlayedOnTurn == turn",
    "PlayedLastTurnValueProvider": "PlayedOnTurn == turn - (if {us} == active then 2 else 1)",
}


def _subjects(node: Node, context: Context) -> Who:
    who = reference(node, "target", context) if node.has("target") else context.subject(node)
    return narrowed(who, node, "filter", context)


@VALUES("PlayerAttributeValueProvider")
def _of_player(node: Node, context: Context) -> str:
    return node.choice("playerAttribute", _OF_PLAYERS).format(context.player)


@VALUES("GameValueProvider")
def _of_game(node: Node, context: Context) -> str:
    known = {"SPELL_VALUE": context.spell_value, "LAST_MANA_COST": "LastPrice"}
    return node.choice("gameValue", known)


@VALUES("EventValueProvider")
def _of_event(node: Node, context: Context) -> str:
    if not (context.heard and context.heard.amount):
        raise node.refusal("the value of an event that has none")
    return context.heard.amount


@VALUES("AttributeValueProvider")
def _attribute(node: Node, context: Context) -> str:
    who = _subjects(node, context)
    if who.plural:
        return f"total {attributes.number(node, who.one('it'))} of {who}"
    return attributes.number(node, who)


@VALUES("EntityCountValueProvider")
def _count(node: Node, context: Context) -> str:
    return f"count of {_subjects(node, context)}"


@VALUES("CardCountValueProvider")
def _card_count(node: Node, context: Context) -> str:
    return f"count of {pool(node, context, pile('Hand', context))}"


@VALUES("AlgebraicValueProvider")
def _algebra(node: Node, context: Context) -> str:
    # Spellsource works out the operands with no source, so `SELF` in them is nobody.
    inner = replace(context, me=NOBODY)
    first, second = (atom(number(node, key, inner, "1")) for key in ("value1", "value2"))
    return node.choice("operation", _OPERATIONS).format(first, second)


@VALUES("ConditionalValueProvider")
def _conditional(node: Node, context: Context) -> str:
    yes, no = (atom(number(node, key, context)) for key in ("ifTrue", "ifFalse"))
    return f"if {condition(node.child('condition'), context)} then {yes} else {no}"


@VALUES("ReduceValueProvider")
def _reduce(node: Node, context: Context) -> str:
    who = _subjects(node, context)
    inner = context.inside()
    inner = replace(inner, me=inner.target or NOBODY, target=who.one("it"))
    if node.has("attribute") and not isinstance(node.fields.get("value1"), dict):
        each = attributes.number(node, who.one("it"))
    else:
        each = atom(number(node, "value1", inner))
    summaries = {"MAXIMUM": "highest", "MINIMUM": "lowest", "ADD": "total"}
    result = f"{node.choice('operation', summaries, 'MAXIMUM')} {each} of {who}"
    if node.has("value2"):
        return f"if {who} then ({result}) else {atom(number(node, 'value2', context))}"
    return result


@VALUES("ManaCostProvider")
def _cost(node: Node, context: Context) -> str:
    who = single(node, "target", context) if node.has("target") else context.subject(node)
    return f"{who}.price"


@VALUES("DiedThisTurnValueProvider")
def _died(node: Node, context: Context) -> str:
    when = f"DiedOnTurn == {atom(number(node, 'value', context, 'turn'))}"
    dead = Who(where(f"{context.player}.dead_units", when), "actor", plural=True)
    return f"count of {narrowed(dead, node, 'cardFilter', context)}"


@VALUES("GraveyardMinionCountValueProvider")
def _dead(node: Node, context: Context) -> str:
    dead = Who(f"{context.player}.dead_units", "actor", plural=True)
    return f"count of {narrowed(dead, node, 'filter', context)}"


def played(node: Node, when: str, context: Context, key: str = "filter") -> str:
    cards = Who(where(f"{context.player}.history", when), "card", plural=True)
    return f"count of {narrowed(cards, node, key, context)}"


@VALUES(*_PLAYED)
def _played(node: Node, context: Context) -> str:
    either = node.kind == "PlayedThisTurnValueProvider" and not node.has("filter")
    when = fill(_PLAYED[node.kind], node, context)
    return played(node, when, context, "cardFilter" if either else "filter")


_SOURCES: dict[str, tuple[str, Sort]] = {
    "UnweightedCatalogueSource": (COLLECTION.text, "kind"),
    "CatalogueSource": (COLLECTION.text, "kind"),
    "UncollectibleCatalogueSource": ("each uncollectible in catalogue", "kind"),
    "DeckSource": ("{us}.Deck", "card"),
    "HandSource": ("{us}.Hand", "card"),
    "TopThreeCardsOfDeckSource": ("(top 3 of {us}.Deck) sorted by position descending", "card"),
    "GraveyardCardsSource": ("{us}.Graveyard", "card"),
    "GraveyardActorsSource": ("{us}.dead", "actor"),
    "GraveyardDiedMinionsSource": ("{us}.dead_units", "actor"),
    "GraveyardCardAndActorSourceCardSource": ("{us}.spent_cards", "any"),
    "MinionsSource": ("{us}.Board", "actor"),
}


@SOURCES(*_SOURCES)
def _source(node: Node, context: Context) -> Who:
    template, sort = _SOURCES[node.kind]
    return Who(fill(template, node, context), sort, plural=True, side=context.player)
