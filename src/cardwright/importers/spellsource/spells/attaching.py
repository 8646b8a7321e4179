"""Spells that attach rules to their target."""

from dataclasses import replace
from functools import partial

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.spellsource.auras import aura, cost_modifier, plain_cost_change
from cardwright.importers.spellsource.casting import (
    SPELLS,
    SUB_SPELLS,
    cast,
    each,
    passing_card,
)
from cardwright.importers.spellsource.context import Context, Who
from cardwright.importers.spellsource.enchantments import aftermath, goal, opener_by_choice, trigger
from cardwright.importers.spellsource.expressions import fill, number, passes
from cardwright.importers.spellsource.giving import given_to, whereabouts
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import mentions
from cardwright.importers.spellsource.printing import companion_spell
from cardwright.importers.spellsource.references import reference, single
from cardwright.importers.spellsource.spells.flow import meta
from cardwright.importers.spellsource.triggers import is_counted, listener


def _player(context: Context) -> Who:
    return Who(context.player, "player", side=context.player)


def _is_enchantment(card: Who, context: Context) -> bool:
    types = {context.work.library.type_of(id) for id in card.among}
    return bool(types) and types <= {"ENCHANTMENT", None}


def _endings(node: Node, context: Context, *keys: str) -> Lines:
    return [
        line
        for it in node.children(*keys)
        for line in listener(it, context, lambda _: ["expire"], " anywhere")
    ]


@SPELLS("AddEnchantmentSpell")
def _enchant(node: Node, context: Context) -> Lines:
    host = (
        _player(context)
        if not context.target and node.has("targetPlayer")
        else context.subject(node)
    )
    lines: Lines = []
    reverts = ("revertTrigger", "secondRevertTrigger")
    for enchantment in node.children("trigger"):
        keeper = context.name("firings") if is_counted(enchantment) else ""
        lines += [f"make {keeper} Tally in Tallies"] if keeper else []

        def rules(inner: Context, enchantment: Node = enchantment, keeper: str = keeper) -> Lines:
            return trigger(enchantment, inner, keeper, whereabouts(host)) + _endings(
                node, inner, *reverts
            )

        owner = "always" if enchantment.flag("persistentOwner") else "caster"
        lines += given_to(host, context, rules, enchantment.flag("oneTurn"), owner)
    if node.has("aura"):
        owner = "always" if node.child("aura").flag("persistentOwner") else "caster"
        lines += given_to(
            host,
            context,
            lambda it: aura(node.child("aura"), it) + _endings(node, it, *reverts),
            owner=owner,
        )
    for card in context.cards(node):
        if not _is_enchantment(card, context):
            raise node.refusal("an enchantment made of another type of card", "card")
        node.ignore(*reverts)
        lines.append(f"enchant {host} with {card}{context.for_player}")
    return lines


@SPELLS("RemoveEnchantmentSpell")
def _disenchant(node: Node, context: Context) -> Lines:
    host = context.subject(node)
    most = fill(" most {howMany=0}", node, context) if node.has("howMany") else ""
    cards = context.cards(node)
    if context.work.revokes and not most and [it.among for it in cards] == [(context.work.id,)]:
        return [f"raise Revoked of {host} with card = {cards[0]}"]
    if not cards or not all(_is_enchantment(it, context) for it in cards):
        raise node.refusal("the removal of what another type of card gave", "card")
    return [f"lift {card} off {host}{most}" for card in cards]


@SPELLS("AddDeathrattleSpell", "AddDeathrattleSecondaryAsTargetSpell")
def _add_aftermath(node: Node, context: Context) -> Lines:
    host, cards = context.subject(node), context.cards(node)
    # What the spell is told now, it still knows when the host dies.
    facts = {"card": cards[0]} if cards and node.has("card") else {}
    if node.has("value"):
        facts["value"] = Who(number(node, "value", context))
    if node.has("secondaryTarget"):
        facts["target"] = single(node, "secondaryTarget", context)
    names = {key: who.one(context.name("kept")) for key, who in facts.items()}
    lines: Lines = []
    for spell in node.children(*SUB_SPELLS):
        lines += given_to(host, context, partial(aftermath, spell.given(**names)), owner="host")
    used = [key for key, name in names.items() if any(mentions(it, name.text) for it in lines)]
    captures = [f"let {names[key]} = {facts[key].text}" for key in used]
    return [*captures, *lines, *(f"give death of {card} to {host}" for card in cards)]


@SPELLS("AddBattlecrySpell")
def _add_opener(node: Node, context: Context) -> Lines:
    host = replace(context.subject(node), sort="actor")
    return given_to(
        host, context, lambda it: opener_by_choice(node.child("battlecry"), it), owner="host"
    )


@SPELLS("CardCostModifierSpell")
def _modify_cost(node: Node, context: Context) -> Lines:
    host, modifier = context.target or _player(context), node.child("cardCostModifier")
    this_turn = modifier.kind == "OneTurnCostModifier"
    if change := plain_cost_change(modifier, host, context):
        return [f"give {change} to {host}{' this turn' if this_turn else ''}"]

    def rules(inner: Context) -> Lines:
        endings = _endings(modifier, inner, "expirationTrigger", "expirationTriggers")
        return [*cost_modifier(modifier, inner), *endings]

    return given_to(host, context, rules, this_turn)


@SPELLS("CastAfterSequenceSpell")
def _after_sequence(node: Node, context: Context) -> Lines:
    node.child("spell")
    (spell,) = passing_card(node, "spell")[:1]

    def later(spell: Node) -> Lines:
        def rules(inner: Context) -> Lines:
            return block("after SequenceEnded", "expire", cast(spell, inner))

        return ["postpone", *given_to(_player(context), context, rules)]

    def fixing(keys: list[str], spell: Node) -> Lines:
        """The spell's targets are those of this moment."""
        if not keys:
            return later(spell)
        who, name = reference(spell, keys[0], context), context.name("kept")

        def body(one: Who) -> Lines:
            fixed = replace(one, text=name, side="", may_be_buried=True)
            return [f"let {name} = {one}", *fixing(keys[1:], spell.given(**{keys[0]: fixed}))]

        return each(who, context, body)

    return fixing([it for it in ("target", "secondaryTarget") if spell.has(it)], spell)


@SPELLS("AddPactSpell", "AddQuestSpell")
def _pledge(node: Node, context: Context) -> Lines:
    template = "Pact" if node.kind == "AddPactSpell" else "Quest"
    enchantment = node.child(template.lower())
    enchantment.skip("maxFires", "persistentOwner", "keepAfterTransform")
    me = Who("self", side="holder")
    inner = Context(context.work, me, me)
    rules = goal(enchantment, enchantment.child("eventTrigger"), inner)
    card = companion_spell(template, enchantment.integer("countUntilCast", 1), rules, context)
    return [f"pledge {card}{context.for_player}"]


@SPELLS("JailMinionSpell")
def _jail(node: Node, context: Context) -> Lines:
    prisoner, kind, side = context.subject(node), context.name("prisoner"), context.name("side")
    jailer = single(node, "secondaryTarget", context) if node.has("secondaryTarget") else context.me
    release = [f"summon {kind} for (if {side} then holder else opponent)"]

    def rules(inner: Context) -> Lines:
        if node.has("revertTrigger"):
            return listener(node.child("revertTrigger"), inner, lambda _: ["expire", *release])
        return block("on death", release)

    facts = [
        f"let {kind} = {prisoner.kind}",
        f"let {side} = {prisoner}.holder == {context.me}.holder",
    ]
    return [*facts, f"destroy {prisoner}", *given_to(jailer, context, rules, owner="host")]


@SPELLS("TransformToAndBackSpell")
def _transform_and_back(node: Node, context: Context) -> Lines:
    return [fill("disguise {target} as a {card}{for}", node, context)]


@SPELLS("WhereverTheyAreSpell")
def _wherever(node: Node, context: Context) -> Lines:
    piles = {"BATTLEFIELD": "Board", "GRAVEYARD": "Graveyard", "HAND": "Hand", "DECK": "Deck"}
    zones = node.texts("zones") or ["BATTLEFIELD", "GRAVEYARD"]
    if unknown := set(zones) - set(piles):
        raise node.refusal(f"zones {min(unknown)}", "zones")
    model = context.name("model")
    lines = [] if node.has("filter") else [f"let {model} = {context.subject(node).kind}"]

    def like(who: Who, inner: Context) -> str:
        return (
            passes(node, "filter", who, inner) if node.has("filter") else f"{who.kind} == {model}"
        )

    def rules(inner: Context) -> Lines:
        minion = Who("event.subject", "actor")
        return block(
            f"after Arrived if {like(minion, inner)}",
            meta(node, inner.at(minion)) or ["do nothing"],
        )

    if "GRAVEYARD" in zones:
        lines += given_to(_player(context), context, rules)
    everywhere = " plus ".join(f"{context.player}.{piles[it]}" for it in zones)
    group = Who(f"({everywhere}) where {like(Who('it'), context.inside())}", plural=True)
    return [*lines, *each(group, context, lambda it: meta(node, context.at(it)))]


@SPELLS("DeactivateEnchantmentSpell", "ActivateEnchantmentSpell")
def _switch(node: Node, context: Context) -> Lines:
    return [f"{'un' * node.kind.startswith('Activate')}mark Muted on {context.subject(node)}"]
