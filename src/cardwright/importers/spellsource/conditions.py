"""Conditions and filters."""

from dataclasses import replace

from cardwright.importers.spellsource import attributes
from cardwright.importers.spellsource.context import Context, Who
from cardwright.importers.spellsource.expressions import (
    CONDITIONS,
    FILTERS,
    NO_TARGET,
    compared,
    condition,
    fill,
    matches,
    narrowed,
    number,
    pile,
)
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import all_of, any_of, atom, negated
from cardwright.importers.spellsource.references import reference, single
from cardwright.importers.spellsource.values import played

TYPES = {
    "MINION": "Minion",
    "SPELL": "Spell",
    "WEAPON": "Weapon",
    "HERO": "Hero",
    "HERO_POWER": "HeroPower",
}
RARITIES = {it.upper(): it for it in ("Free", "Common", "Rare", "Epic", "Legendary")}
_ENTITY_TYPES = {
    "MINION": "{} is Minion Actor",
    "HERO": "{} is Hero Actor",
    "WEAPON": "{} is Weapon Actor",
    "ACTOR": "{} is Actor",
    "CARD": "{} is not Actor",
    "ANY": "yes",
}
_OF_THE_PLAYER = {
    "CanSummonCondition": "{us}.Board < board_limit",
    "ControlsSecretCondition": "{us}.Secrets > 0",
    "HasWeaponCondition": "{us}.weapon is Weapon living",
    "ManaMaxedCondition": "{us}.Crystals >= mana_limit or {us}.Mana >= mana_limit",
    "HighlanderDeckCondition": "singular {us}.Deck",
    "HighlanderHandCondition": "singular {us}.Hand",
    "RandomCondition": "(random number from 0 to 1) == 1",
    "SurgeCondition": "{me}.ReceivedOnTurn == turn",
    "AdjacentToPermanentCondition": "{me}.left is Permanent or {me}.right is Permanent",
}
CONDITIONS.add(
    {
        **_OF_THE_PLAYER,
        "AnyMatchFilterCondition": "yes",
        "AllMatchFilterCondition": "yes",
        "IsDeadCondition": "{target} is destroyed",
        "IsDamagedCondition": "{target} is damaged",
        "HasAttackedCondition": "{target}.AttacksThisTurn > 0",
        "InvokeCondition": "{me} is invocable",
        "IsAdjacentCondition": "{target} in {host}.flanks",
        "AmalgamRaceCondition": "{target} is EveryRace",
        "AllModuloValueEqualsZeroCondition": "{value1=0} mod {value2=2} == 0",
        "GraveyardContainsCondition": "(copies like {target.kind} among {us}.dead_units) > 0",
    },
    fill,
)
NO_TARGET.update(
    _OF_THE_PLAYER,
    "MinionOnBoardCondition HoldsCardCondition DeckContainsCondition ReservoirCondition".split(),
    "CanPlayPactCondition PlayedLastTurnCondition EventTargetMatchesReferenceCondition".split(),
)
FILTERS.add(
    {
        "DamagedFilter": "{target} is damaged",
        "IsDestroyedFilter": "{target} is destroyed",
        "OddCostFilter": "{target}.base_cost mod 2 == 1",
        "EvenCostFilter": "{target}.base_cost mod 2 == 0",
        "OwnedByPlayerFilter": "{target}.holder == {us}",
        "SummonedByPlayerFilter": "{target}.summoner == {us}",
        "CollectibleFilter": "{target} is not Token",
        "AmalgamRaceFilter": "{target} is EveryRace",
        "HasAttackedFilter": "{target}.Attacks > 0",
        "HasAttackedLastTurnFilter": "{target}.recent_attacks > 0",
        "HasEnchantmentFilter": "(enchantments like {card} upon {target}) > 0",
        "DeckContainsFilter": "(copies like {target.kind} among {us}.Deck) > 0",
        "CopiesHaveBeenPlayedFilter": "(copies like {target.kind} among {us}.history) > 0",
        "RaceEqualsFilter": "racial tie of {target.kind} with {secondary}.kind",
    },
    fill,
)


def of_race(node: Node, who: Who, context: Context) -> str:
    race, library = node.text("race", ""), context.work.library
    if race in ("", "NONE", "ALL"):
        return {"": "yes", "NONE": f"{who} is not tribal", "ALL": f"{who} is tribal"}[race]
    return any_of(f"{who} is {library.tag(library.races, it)}" for it in race.split("&"))


def of_type(node: Node, who: Who) -> str:
    return f"{who} is {node.choice('cardType', TYPES)}" if node.has("cardType") else "yes"


def entity_type(node: Node, key: str, who: Who) -> str:
    test = node.choice(key, _ENTITY_TYPES).format(who)
    if who.sort == "any" or test == "yes":
        return test
    if test.endswith("not Actor"):
        return "yes" if who.sort in ("card", "kind") else "no"
    if who.sort != "actor":
        return "no"
    return "yes" if test.endswith("is Actor") else test.removesuffix(" Actor")


def _printed(node: Node, who: Who, context: Context) -> list[str]:
    """The tests that card filters and card conditions share."""
    tests = [of_type(node, who), of_race(node, who, context)]
    if name := node.text("heroClass", ""):
        library = context.work.library
        if player := {"SELF": context.player, "OPPONENT": context.opponent}.get(name):
            tests.append(f"(kinship of {who.kind} with {player}.class_bearer)")
        else:
            tests.append(f"{who} is {library.tag(library.classes, name)}")
    if node.has("rarity"):
        rarity = node.choice("rarity", RARITIES)
        tests.append(
            any_of([f"{who} is {rarity}", f"{who} is Free" if rarity == "Common" else "no"])
        )
    return tests


def _bound(node: Node, context: Context) -> str:
    """A filter's own `value`, which is not about the entity being tested."""
    return number(
        node, "value", context.at(single(node, "target", context) if node.has("target") else None)
    )


@FILTERS("CardFilter")
def _card(node: Node, context: Context) -> str:
    who = context.subject(node)
    tests = _printed(node, who, context)
    if node.has("manaCost"):
        tests.append(f"{who}.base_cost == {atom(number(node, 'manaCost', context.at(None)))}")
    if node.text("cardSet", "ANY") != "ANY":
        raise node.refusal("a filter on a card's set", "cardSet")
    if not node.has("attribute"):
        # Only an attribute is compared by these.
        node.ignore("operation", "value")
    elif node.text("operation", "EQUAL" if node.has("value") else "HAS") == "HAS":
        node.ignore("value")
        tests.append(attributes.has(node, who, of_card=True))
    else:
        actual = attributes.number(node, who, of_card=True)
        tests.append(compared(node, actual, _bound(node, context), "EQUAL"))
    return all_of(tests)


@FILTERS("AttributeFilter")
def _attribute_filter(node: Node, context: Context) -> str:
    who = context.subject(node)
    if node.text("operation", "HAS") == "HAS":
        node.ignore("value")
        return attributes.has(node, who)
    actual = attributes.number(node, who)
    if node.text("attribute") == "INDEX":
        # Spellsource counts places from -1 here.
        actual = f"{actual} - 1"
    if node.text("attribute") == "ATTACK" and who.sort != "kind":
        actual = f"{who}.own_attack"
    return compared(node, actual, _bound(node, context))


@FILTERS("SpecificCardFilter")
def _specific(node: Node, context: Context) -> str:
    who = context.subject(node)
    if node.has("secondaryTarget"):
        return f"{who.kind} == {single(node, 'secondaryTarget', context).kind}"
    return any_of(f"{who.kind} == {card}" for card in context.cards(node))


@FILTERS("RaceFilter")
@CONDITIONS("RaceCondition")
def _race(node: Node, context: Context) -> str:
    return of_race(node, context.subject(node), context)


@FILTERS("AndFilter", "OrFilter")
def _filters(node: Node, context: Context) -> str:
    join = all_of if node.kind == "AndFilter" else any_of
    return join([matches(it, context.subject(node), context) for it in node.children("filters")])


@FILTERS("ManaCostFilter")
def _cost_filter(node: Node, context: Context) -> str:
    return compared(node, f"{context.subject(node)}.price", number(node, "value", context.at(None)))


@FILTERS("EntityEqualsFilter")
def _same(node: Node, context: Context) -> str:
    others = reference(node, "secondaryTarget", context)
    return f"{context.subject(node)} {'in' if others.plural else '=='} {others}"


@FILTERS("EntityTypeFilter")
def _entity_type(node: Node, context: Context) -> str:
    return entity_type(node, "entityType", context.subject(node))


@FILTERS("HighestAttributeFilter")
def _highest(node: Node, context: Context) -> str:
    who = context.subject(node)
    rivals = reference(node, "target", replace(context, me=who))
    best = f"highest {attributes.number(node, rivals.one('it'))} of {rivals}"
    return f"{attributes.number(node, who)} >= ({best})"


@FILTERS("TargetSelectionFilter")
def _aims_at(node: Node, context: Context) -> str:
    who = context.subject(node)
    if node.has("secondaryTarget"):
        node.skip("targetSelection")
        aim = single(node, "secondaryTarget", context)
        if who.sort != "kind":
            return f"{who} is Spell and {aim} in targets for play of {who}"
    raise node.refusal("a filter on what a card is aimed at")


@CONDITIONS("ComparisonCondition")
def _comparison(node: Node, context: Context) -> str:
    return compared(node, number(node, "value1", context), number(node, "value2", context))


@CONDITIONS("AttributeCondition")
def _attribute(node: Node, context: Context) -> str:
    who = context.subject(node)
    if node.text("operation", "HAS") == "HAS":
        node.ignore("value")
        return attributes.has(node, who)
    return compared(node, attributes.number(node, who), number(node, "value", context))


@CONDITIONS("AndCondition", "OrCondition")
def _conditions(node: Node, context: Context) -> str:
    join = all_of if node.kind == "AndCondition" else any_of
    return join([condition(it, context) for it in node.children("conditions")])


@CONDITIONS("CardPropertyCondition")
def _property(node: Node, context: Context) -> str:
    who, library = context.subject(node), context.work.library
    tests = _printed(node, who, context)
    if node.has("cards"):
        tests.append(any_of(f"{who.kind} == {it}" for it in context.cards(node)))
    elif part := node.text("card", ""):
        # Spellsource looks for this text anywhere in an id.
        ids = [it for it in library.identifiers if part in it] or [part]
        tests.append(any_of(f"{who.kind} == {context.card(node, 'card', it)}" for it in ids))
    return all_of(tests)


@CONDITIONS("ManaCostCondition")
def _cost(node: Node, context: Context) -> str:
    return compared(node, f"{context.subject(node)}.price", number(node, "value", context), "EQUAL")


@CONDITIONS("MinionOnBoardCondition")
def _on_board(node: Node, context: Context) -> str:
    settled = Who(f"{context.player}.Board without Arriving", "actor", plural=True)
    return (
        f"count of {narrowed(settled, node, 'cardFilter', context)} >= {node.integer('value', 1)}"
    )


@CONDITIONS("HoldsCardCondition", "DeckContainsCondition")
def _holds(node: Node, context: Context) -> str:
    cards = pile("Hand" if node.kind == "HoldsCardCondition" else "Deck", context)
    return f"count of {narrowed(cards, node, 'cardFilter', context)} > 0"


@CONDITIONS("MinionCountCondition", "CardCountCondition")
def _count(node: Node, context: Context) -> str:
    what = "units" if node.kind == "MinionCountCondition" else "Hand"
    wanted, whose = number(node, "value", context), node.text("targetPlayer", "")
    ours, theirs = (f"count of {it}.{what}" for it in (context.player, context.opponent))
    if whose == "EITHER":
        return any_of(compared(node, it, wanted, "EQUAL") for it in (ours, theirs))
    count = f"({ours}) + ({theirs})" if whose == "BOTH" else f"count of {context.side(node)}.{what}"
    return compared(node, count, wanted, "EQUAL")


@CONDITIONS("OwnedByPlayerCondition")
def _owned(node: Node, context: Context) -> str:
    ours = f"{context.target}.holder == {context.player}" if context.target else "no"
    theirs = f"{context.target}.holder == {context.opponent}" if context.target else "no"
    active = f"{context.player} == active"
    tests = {"SELF": ours, "OPPONENT": theirs, "ACTIVE": active, "INACTIVE": negated(active)}
    return node.choice("targetPlayer", tests | {"BOTH": "no", "EITHER": "yes"}, "SELF")


@CONDITIONS("ReservoirCondition")
def _reservoir(node: Node, context: Context) -> str:
    if node.has("value1") and node.has("value2"):
        node.ignore("value")
        return fill("(reservoir of {us} from {value1=0} to {value2=0})", node, context)
    return fill("(reservoir of {us} from {value=20} to unlimited)", node, context)


@CONDITIONS("PlayedLastTurnCondition")
def _played_last_turn(node: Node, context: Context) -> str:
    return f"{played(node, f'PlayedOnTurn == {context.player}.LastTurn', context)} > 0"


@CONDITIONS("CanPlayPactCondition")
def _room_for_pact(node: Node, context: Context) -> str:
    return f"(room for the quest {context.work.library.companion(context.work.id, 'Pact')})"


@CONDITIONS("EventTargetMatchesReferenceCondition")
def _event_target_in(node: Node, context: Context) -> str:
    if not context.heard:
        raise node.refusal("the reference EVENT_TARGET")
    node.ignore("filter")
    return (
        f"{context.heard.target} in {reference(node, 'target', replace(context, me=context.host))}"
    )
