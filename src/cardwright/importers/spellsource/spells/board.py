"""Spells that bring actors into play, change them and take them away."""

from dataclasses import replace

from cardwright.importers.rules_text import Lines
from cardwright.importers.spellsource.casting import (
    GROUP_SPELLS,
    SPELLS,
    SUB_SPELLS,
    at_random,
    cast_all,
    cast_on,
    each,
    each_card,
    kept,
    one_of,
    producing,
    statements,
)
from cardwright.importers.spellsource.context import Context, Who
from cardwright.importers.spellsource.expressions import (
    fill,
    has_pool,
    narrowed,
    number,
    pile,
    pool,
)
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import branch, repeated, where
from cardwright.importers.spellsource.printing import companion_minion
from cardwright.importers.spellsource.references import reference, single

SPELLS.add(
    {
        "DestroySpell": "destroy {target}",
        "SilenceSpell": "silence {target}",
        "MindControlSpell": "take control of {target}{for}",
        "ForceDeathPhaseSpell": "clear the dead",
        "RemoveActorPeacefullySpell": "dismiss {target}",
        "CopyMinionSpell": "transform {me} into a copy of {target}",
        "TriggerDeathrattleSpell": "rattle {target}",
        "TriggerOpenerSpell": "reopen {target}",
        "PutMinionOnBoardSpell": "recruit {target}{for}",
        "OverrideTargetSpell": "divert to {target}",
        "SetAttackerSpell": "set Attacker {target}",
        "FumbleSpell": "divert to random (Attacker.holder.next.characters except {target})",
        "CopyHeroPower": "change the power to {them}.power.kind{for}",
        "SwapMinionWithDeckSpell": "trade {target} for a unit of the deck of {us}",
        "SwapWithHandSpell": "trade {target} for a unit of the hand of {us}",
        "RemoveTopUntilMinionAndSummonSpell": "dig for a unit{for}",
        "SowDistrustSpell": "sow distrust among {them}.units",
        "AnobiiSpell": "cocoon {target} in {card} until the death of {secondary}",
        "BrothersInBloodSpell": "twin each later {target.kind}{for}",
        "FightRandomAdjacentMinionSpell": "compel {host} against (random {host}.flanks)",
    },
    statements,
)
_SIDES = {"LEFT": "left_slot", "RIGHT": "right_slot"}


def _slot(node: Node, context: Context) -> str:
    if node.has("boardPositionAbsolute"):
        node.skip("boardPositionRelative")
        return number(node, "boardPositionAbsolute", context)
    if node.has("boardPositionRelative"):
        return f"{context.me}.{node.choice('boardPositionRelative', _SIDES)}"
    return ""


def _place(slot: str, context: Context) -> str:
    return f"{f' at {slot}' if slot else ''}{context.for_player}"


def _units(cards: Who) -> Who:
    sure = "Minion" in cards.text and " or " not in cards.text and "not " not in cards.text
    return cards if sure else replace(cards, text=where(cards.text, "it is Minion"))


@SPELLS("SummonSpell")
def _summon(node: Node, context: Context) -> Lines:
    count = number(node, "value", context, "1")
    unrepeated = node.has("cardSource") and node.child("cardSource").kind.startswith(
        "SummonWithout"
    )
    cards = [] if has_pool(node) and not unrepeated else context.cards(node)

    several = count != "1" or (len(cards) > 1 and not node.flag("randomTarget"))

    def body(slot: str) -> Lines:
        def summon(card: Who) -> Lines:
            line = f"clone {card}" if card.sort == "card" else f"summon {card.kind}"
            line += _place(slot, context)
            return [line] if several else producing(line, "actor", node, context)

        if unrepeated:
            return each(at_random(one_of(cards, node), count), context, summon)
        if has_pool(node):
            return each(at_random(_units(pool(node, context)), count), context, summon)
        if len(cards) > 1 and node.flag("randomTarget"):
            return repeated(count, each(at_random(one_of(cards, node)), context, summon))
        if cards:
            return [line for card in cards for line in repeated(count, summon(card))]
        who = context.subject(node)
        return repeated(count, summon(replace(who, sort="kind" if who.sort == "kind" else "card")))

    slot = _slot(node, context)
    if not several:
        return body(slot)
    lines = kept(slot, "slot", context, body) if slot else body(slot)
    return _once_all_are_in(lines, node, context)


def _once_all_are_in(summons: Lines, node: Node, context: Context) -> Lines:
    """Of several minions, none gets the spells for its `OUTPUT` until the last is summoned."""
    if not (spells := node.children(*SUB_SPELLS)):
        return summons
    earlier = context.name("earlier")
    fresh = f"(each Minion except {earlier}) where SummonedBy == self"
    minions = Who(fresh, "actor", plural=True, side=context.player)
    then = each(minions, context, lambda it: cast_all(spells, replace(context, output=it)))
    return [f"let {earlier} = each Minion", *summons, *then] if then else summons


@SPELLS("CreateSummonSpell")
def _create(node: Node, context: Context) -> Lines:
    numbers = fill("attack {attackBonus=0} health {hpBonus=0} cost {mana=0}", node, context)
    line = (
        f"create {companion_minion(node, context)} {numbers}{_place(_slot(node, context), context)}"
    )
    return repeated(
        number(node, "value", context, "1"), producing(line, "actor", node, context, "spell")
    )


@SPELLS("AbholosSpell")
def _absorb(node: Node, context: Context) -> Lines:
    place = _place(_slot(node, context), context)
    return statements(f"merge the board into {{card}}{place}", node, context)


@SPELLS("RecruitSpell")
def _recruit(node: Node, context: Context) -> Lines:
    where_from = pile(
        node.choice("cardLocation", {"DECK": "Deck", "HAND": "Hand"}, "DECK"), context
    )
    card = at_random(_units(pool(node, context, where_from)))
    recruit = producing(f"recruit {card}{context.for_player}", "actor", node, context)
    return repeated(number(node, "value", context, "1"), recruit)


@SPELLS("PutMinionOnBoardFromDeckSpell")
def _from_deck(node: Node, context: Context) -> Lines:
    recruit = producing(fill("recruit {target}{for}", node, context), "actor", node, context)
    return branch(fill("{target} in {us}.Deck", node, context), recruit)


@SPELLS("ReviveMinionSpell")
def _revive(node: Node, context: Context) -> Lines:
    body, place = context.subject(node), _place(_slot(node, context), context)
    first = cast_all(node.children("spell1"), replace(context, output=body))
    health = f" with {fill('{hpBonus=0}', node, context)}" if node.has("hpBonus") else ""
    return [*first, *producing(f"revive {body}{health}{place}", "actor", node, context, "spell")]


@SPELLS("ResurrectSpell", "ResurrectFromBothSpell")
def _resurrect(node: Node, context: Context) -> Lines:
    both = " plus {them}.dead_units" if node.kind == "ResurrectFromBothSpell" else ""
    dead = Who(fill("{us}.dead_units" + both, node, context), "actor", plural=True)

    def summon(body: Who) -> Lines:
        name = context.name("summoned")
        minion = Who(name, "actor", side=context.player)
        then = cast_all(node.children("spell"), replace(context, target=minion, output=minion))
        line = f"summon {body.kind}{context.for_player}"
        return [f"{line} as {name}", *branch(name, then)] if then else [line]

    chosen = at_random(
        narrowed(dead, node, "cardFilter", context), number(node, "value", context, "1")
    )
    return each(chosen, context, summon)


@SPELLS("SummonFriendlyMinionsThatDiedSpell")
def _died_this_turn(node: Node, context: Context) -> Lines:
    dead = Who(where(f"{context.player}.dead_units", "DiedOnTurn == turn"), "actor", plural=True)

    def summon(body: Who) -> Lines:
        return producing(f"summon {body.kind}{context.for_player}", "actor", node, context)

    return each(narrowed(dead, node, "filter", context), context, summon)


@GROUP_SPELLS("DestroyAndSummonInPlaceSpell")
def _in_place(node: Node, context: Context) -> Lines:
    group = narrowed(context.subject(node), node, "filter", context)
    if node.has("howMany"):
        group = at_random(group, number(node, "howMany", context.at(None)))
    name = context.name("doomed")

    def summon(who: Who) -> Lines:
        placed = node.given(boardPositionAbsolute=Who(f"{who}.Rank"), filter=None)
        return cast_on(who, placed, context, lambda inner: _summon(placed, inner))

    summons = each(replace(group, text=name), context, summon)
    return [f"let {name} = {group.text}", f"destroy {name}", "clear the dead", *summons]


@SPELLS("TransformMinionSpell", "TransformToRandomMinionSpell")
def _transform(node: Node, context: Context) -> Lines:
    who = context.subject(node)
    if node.has("secondaryTarget"):
        return [f"transform {who} into {single(node, 'secondaryTarget', context).kind}"]
    return each_card(node, context, lambda it: [f"transform {who} into {it.kind}"], "1")


@SPELLS("ReturnTargetToHandSpell")
def _return(node: Node, context: Context) -> Lines:
    who = context.subject(node)
    line = f"bounce {who}" + (f" for {context.player}" if node.has("targetPlayer") else "")
    side = context.player if node.has("targetPlayer") else who.side
    return producing(line, "card", node, context, "spell", side=side)


@GROUP_SPELLS("FightSpell")
def _fight(node: Node, context: Context) -> Lines:
    attackers = (
        reference(node, "secondaryTarget", context) if node.has("secondaryTarget") else context.me
    )
    victims = context.subject(node)
    if node.flag("randomTarget") and node.has("secondaryTarget") and victims.plural:
        victims = replace(victims, text=f"{victims} except {attackers}")
    verb = "compel" if node.raw("exclusive") is None else "goad"

    def fight(inner: Context) -> Lines:
        def attack(who: Who) -> Lines:
            return producing(
                f"{verb} {who} against {inner.target}", "actor", node, inner, side=who.side
            )

        return each(attackers, inner, attack)

    return cast_on(victims, node, context, fight)


@GROUP_SPELLS("DuelSpell", "DuelRandomSecondarySpell")
def _duel(node: Node, context: Context) -> Lines:
    node.skip("randomTarget")
    attackers, defenders = reference(node, "secondaryTarget", context), context.subject(node)
    if node.kind == "DuelRandomSecondarySpell":
        node.ignore("filter")
        return [f"duel (random ({attackers} except {defenders})) against {defenders}"]
    attackers, defenders = (narrowed(it, node, "filter", context) for it in (attackers, defenders))
    return [f"duel {attackers} against {defenders}"]


@SPELLS("MisdirectSpell")
def _misdirect(node: Node, context: Context) -> Lines:
    others = (
        reference(node, "secondaryTarget", context) if node.has("secondaryTarget") else "everyone"
    )
    spared = f"Attacker plus {context.target}" if context.target else "Attacker"
    return [f"divert to random ({others} except ({spared}))"]


@SPELLS("EquipWeaponSpell")
def _equip(node: Node, context: Context) -> Lines:
    def equip(card: Who) -> Lines:
        weapon = Who(f"{context.player}.weapon", "actor", side=context.player)
        then = cast_all(node.children(*SUB_SPELLS), replace(context, output=weapon))
        return [f"equip {card.kind}{context.for_player}", *then]

    return each_card(node, context, equip, "1")


@SPELLS("ChangeHeroPowerSpell", "ChangeHeroSpell")
def _change_hero(node: Node, context: Context) -> Lines:
    def change(card: Who) -> Lines:
        if node.kind == "ChangeHeroPowerSpell":
            return [f"change the power to {card.kind}{context.for_player}"]
        hero = Who(f"{context.player}.hero", "actor", side=context.player)
        then = cast_all(node.children(*SUB_SPELLS), replace(context, output=hero))
        return [f"crown {card.kind}{context.for_player}", *then]

    return each_card(node, context, change, "1")


@SPELLS("AddActorEffectsToTargetActorSpell")
def _teach(node: Node, context: Context) -> Lines:
    def teach(card: Who) -> Lines:
        then = cast_all(node.children(*SUB_SPELLS), replace(context, output=Who(card.kind, "kind")))
        return [f"teach {context.subject(node)} the text of {card.kind}", *then]

    if node.has("secondaryTarget"):
        return each(single(node, "secondaryTarget", context), context, teach)
    return each_card(node, context, teach, "1")


@SPELLS("CopyDeathrattleSpell")
def _copy_aftermaths(node: Node, context: Context) -> Lines:
    heir = single(node, "secondaryTarget", context) if node.has("secondaryTarget") else context.me
    if context.target and context.target.sort == "actor":
        return [f"give death of {context.target} to {heir}"]
    return each_card(node, context, lambda it: [f"give death of {it.kind} to {heir}"], "16")
