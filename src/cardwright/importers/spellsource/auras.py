"""Auras and cost modifiers, as modifiers."""

import re
from dataclasses import replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.spellsource import attributes
from cardwright.importers.spellsource.casting import cast, each
from cardwright.importers.spellsource.conditions import of_race, of_type
from cardwright.importers.spellsource.context import Context, Table, Who
from cardwright.importers.spellsource.expressions import fill, holds, number, passes
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import (
    all_of,
    atom,
    constant,
    mentions,
    negated,
    signed,
    times,
    where,
)
from cardwright.importers.spellsource.references import reference
from cardwright.importers.spellsource.triggers import TRIGGERS

AURAS = Table[Lines]("the aura")

#: What each of these does to the entities that it reaches: by default, all of its player's cards.
_CHANGES = {
    "DoubleBattlecriesAura": "OpensTwice",
    "SpellsCastTwiceAura": "CastsTwice",
    "SpellTargetsAdjacentAura": "Spreads",
    "HoardingWhelpAura": "Hoards",
    "LifedrainGrantsArmorInsteadAura": "StealsArmor",
    "ModifyTemporaryAttackSpellAura": "ExtraTurnAttack +{value=0}",
}
#: These reach their player, whatever else they say.
_OF_THE_PLAYER = {
    "GatekeeperShaAura": "NumberBonus +{value=0}",
    "ReservoirsAlwaysActiveAura": "ReservoirsFull",
    "ReservoirsNeverActiveAura": "ReservoirsDry",
    "SupremaciesTriggerTwiceAura": "SupremacyTwice",
    "DoubleTurnEndTriggersAura": "TurnEndsTwice",
}
_REPLACED = {
    "DrawCardSpell": ("DrawsOtherwise", "DrawReplaced"),
    "RoastSpell": ("RoastsOtherwise", "RoastReplaced"),
}
_COST_PILES = {
    "BOTH_HANDS": "Hand",
    "FRIENDLY_HAND": "Hand",
    "FRIENDLY_DECK": "Deck",
    "FRIENDLY_HERO_POWER": "Power",
}
_COST_SIGNS = {"ADD": "+", "SUBTRACT": "-", "SET": "= ", "MULTIPLY": "*"}
_OTHER_EVENTS = ("GameStateChangedTrigger", "TargetAcquisitionTrigger", "DidEndSequenceTrigger")
_ZONES = {"HAND": "Hand", "DECK": "Deck", "BATTLEFIELD": "Board"}


def aura(node: Node, context: Context) -> Lines:
    # These say when Spellsource looks at an aura again. Here it is never out of date.
    for event in node.children("triggers", "secondaryTrigger"):
        if event.kind not in (*TRIGGERS, *_OTHER_EVENTS):
            raise event.refusal(f"the trigger {event.kind}", "class")
        event.skip(*event.fields)
    node.skip("persistentOwner")
    return AURAS.translate(node, context)


def _group(node: Node, context: Context) -> Who:
    return reference(
        node if node.has("target") else node.given(target="FRIENDLY_CARDS"), "target", context
    )


def _reaches(node: Node, who: Who, context: Context) -> list[str]:
    # An aura's condition is asked with the entity as its source, and the host as its target.
    asked = replace(context, me=who, target=context.host)
    return [passes(node, "filter", who, context), holds(node, "condition", asked)]


def _modifier(change: str, group: Who, tests: list[str], tail: str = "") -> Lines:
    members = where(group.text, all_of(it for it in tests if mentions(it, "it")))
    needs = all_of(it for it in tests if not mentions(it, "it"))
    of = "" if members == "self" else f" of {atom(members)}"
    return [f"modify {change}{of}{'' if needs == 'yes' else f' if {atom(needs)}'}{tail}"]


def _modify(change: str, node: Node, context: Context, layer: str = "") -> Lines:
    group, tail = _group(node, context), ""
    if zones := node.texts("zones"):
        if unknown := set(zones) - set(_ZONES):
            raise node.refusal(f"zones {min(unknown)}", "zones")
        tail = f" while in {' '.join(_ZONES[it] for it in zones)}"
    member = group.one("it") if group.plural or group.unsure else group
    return _modifier(change, group, _reaches(node, member, context), tail + layer)


def _amount(node: Node, key: str, context: Context) -> str:
    return number(node, key, context.at(Who("it")))


@AURAS(*_CHANGES)
def _flag(node: Node, context: Context) -> Lines:
    return _modify(fill(_CHANGES[node.kind], node, context), node, context)


@AURAS(*_OF_THE_PLAYER)
def _of_player(node: Node, context: Context) -> Lines:
    node.skip("target")
    return [f"modify {fill(_OF_THE_PLAYER[node.kind], node, context)} of {context.player}"]


@AURAS("SpellEffectsCastTwiceAura")
def _effects_twice(node: Node, context: Context) -> Lines:
    # Only weapons' triggers are written so that they can repeat.
    tests = passes(node, "filter", Who("it"), context)
    if set(re.findall(r"\w+", tests)) - {"it", "is", "or", "Weapon", "Actor"} or tests == "yes":
        raise node.refusal("an aura that repeats the effects of more than weapons", "filter")
    return _modify("EffectsTwice", node, context)


@AURAS("BuffAura")
def _buff(node: Node, context: Context) -> Lines:
    amounts = {
        "Attack": _amount(node, "attackBonus", context),
        "Health": _amount(node, "hpBonus", context),
    }
    changes = [f"{stat} {signed(it)}" for stat, it in amounts.items() if it != "0"]
    return _modify(" and ".join(changes) or "Attack +0", node, context)


@AURAS("AttributeAura")
def _attribute(node: Node, context: Context) -> Lines:
    name = node.text("attribute")
    if name == "AURA_ATTACK_EQUALS_HP":
        return _modify("Attack = it.Health", node, context, " as Final")
    if not (tags := attributes.tags_of(name)):
        raise node.refusal(f"the attribute {name}", "attribute")
    return _modify(" and ".join(tags), node, context)


@AURAS("AttributeValueAura", "StatefulAttributeValueAura")
def _attribute_value(node: Node, context: Context) -> Lines:
    amount = _amount(node, "value", context)
    if node.text("attribute") == "AURA_ATTACK_MULTIPLIER":
        return _modify(f"Attack *{atom(amount)}", node, context, " as Final")
    return _modify(f"{node.choice('attribute', attributes.STATS)} {signed(amount)}", node, context)


@AURAS("MenagerieMogulAura")
def _races(node: Node, context: Context) -> Lines:
    library = context.work.library
    tags = [library.tag(library.races, it) for it in node.texts("races")]
    return _modify(" and ".join(tags), node, context) if tags else []


@AURAS("ModifyBuffSpellAura")
def _more_buffs(node: Node, context: Context) -> Lines:
    own = replace(context, spell_value="the buff")
    attack, health = number(node, "attackBonus", own), number(node, "hpBonus", own)
    changes = [f"ExtraBuffAttack {signed(attack)}"] if attack != "0" else []
    if health != "0":
        changes.append(
            "DoublesHealthBuffs" if health == "the buff" else f"ExtraBuffHealth {signed(health)}"
        )
    return _modify(" and ".join(changes), node, context) if changes else []


@AURAS("TheliaSilentdreamerAura")
def _twice_on_host(node: Node, context: Context) -> Lines:
    spell = Who("event.subject", "card")
    tests = [
        f"event.target == {context.host}",
        f"{spell} in {_group(node, context)}",
        *_reaches(node, spell, context),
    ]
    return block(f"before Cast if {all_of(tests)}", f"mark CastsTwice on {spell}")


@AURAS("SupremacyBonusEffectAura")
def _supremacy_bonus(node: Node, context: Context) -> Lines:
    inner = replace(context, me=Who("event.source"))
    head = f"after Prevailed if event.subject == {context.player}"
    return block(head, cast(node.child("applyEffect"), inner) or ["do nothing"])


@AURAS("LifedrainHealsAdditionalAura")
def _shared_lifedrain(node: Node, context: Context) -> Lines:
    others = reference(node, "secondaryTarget", context)
    head = f"after Lifedrained if event.subject in {_group(node, context)}"
    return block(head, f"restore event.amount to ({others} except event.subject)")


@AURAS("SpellOverrideAura")
def _override(node: Node, context: Context) -> Lines:
    replaced = node.child("removeEffect")
    if replaced.kind not in _REPLACED:
        raise replaced.refusal(f"an aura that rewrites each {replaced.kind}", "class")
    (tag, event), player = _REPLACED[replaced.kind], _group(node, context)
    effect = node.child("applyEffect")
    effect = effect if effect.has("value") else effect.given(value=Who("event.amount"))
    needs = all_of([f"event.subject == {player}", *_reaches(node, player, context)])
    # The first aura to answer is the one that counts.
    body = [*cast(effect, context.by("event.subject")), "cancel"]
    return [*_modify(tag, node, context), *block(f"before {event} if {needs}", body)]


@AURAS("CardAura")
def _overlay(node: Node, context: Context) -> Lines:
    node.choice("target", dict.fromkeys(("FRIENDLY_HERO_POWER", "FRIENDLY_HAND", "FRIENDLY_CARDS")))
    card = Who("event.subject.true_form", "kind")
    needs = all_of([f"event.subject in {_group(node, context)}", *_reaches(node, card, context)])
    change = block(
        f"before FormChecked if {needs}", fill("set event.form to {card}", node, context)
    )
    return [f"modify Overlaid of {context.player}", *change]


@AURAS("CardCostInsteadAura")
def _other_currency(node: Node, context: Context) -> Lines:
    # It is only shown to the player.
    node.skip("amountOfCurrency")
    group, card, due = _group(node, context), Who("it", "card"), Who("event.subject", "card")
    affordable = holds(node, "canAffordCondition", replace(context, me=card, target=card))
    reached = _reaches(node, card, context)
    head = f"before PaymentDue if {all_of([f'{due} in {group}', *_reaches(node, due, context)])}"
    return [
        *_modifier("PaidOtherwise", group, reached),
        *_modifier("Unaffordable", group, [*reached, negated(affordable)]),
        *block(head, cast(node.child("payEffect"), replace(context, me=due, target=due)), "cancel"),
    ]


@AURAS("PhysicalAttackTargetOverrideAura")
def _choosy(node: Node, context: Context) -> Lines:
    node.choice("target", {"PHYSICAL_ATTACK_TARGETS": True})
    test = passes(node, "filter", Who("it", "actor"), context)
    return [f"modify Sparing from ({where('each Character', negated(test))})"]


@AURAS("TargetSelectionOverrideAura")
def _aimable(node: Node, context: Context) -> Lines:
    node.choice("target", {"FRIENDLY_HERO_POWER": True})
    node.choice("targetSelection", {"ANY": True})
    only = node.child("filter")
    only.choice("class", {"TargetSelectionFilter": True})
    only.choice("targetSelection", {"NONE": True})
    return [f"modify AimsAnywhere of ({context.player}.Power having Aimless)"]


@AURAS("Aura")
def _general(node: Node, context: Context) -> Lines:
    apply, undo = node.child("applyEffect"), node.child("removeEffect")
    always = node.flag("alwaysApply")
    if apply.kind == "SetAttributeSpell" and undo.text("attribute", "") == apply.text("attribute"):
        undo.skip("class", "value", "target")
        apply.skip(*(["target"] if apply.text("target", "") == node.text("target") else []))
        value = atom(_amount(apply, "value", context))
        forms = {"AURA_INVOKE": (f"InvokeLimit = {value}", ""), "ATTACK": (f"Attack = {value}", "")}
        forms["AURA_MIN_ATTACK"] = (
            f"Attack = (larger of it.Attack and smaller of it.bare_attack and {value})",
            " as Final",
        )
        change, layer = apply.choice("attribute", forms)
        return _modify(change, node, context, layer)
    if apply.kind == undo.kind == "ModifyAttributeSpell" and not always:
        amount, stat = apply.integer("value"), apply.choice("attribute", attributes.STATS)
        if (undo.integer("value"), undo.text("attribute")) == (-amount, apply.text("attribute")):
            return _modify(f"{stat} {amount:+}", node, context)
    if undo.kind != "NullSpell" or always:
        raise node.refusal("an aura with effects of its own")
    tag = context.work.library.companion(context.work.id, "Applied")
    context.work.extras += [f"tags {tag}"]
    group = _group(node, context)
    fresh = all_of([f"it is not {tag}", *_reaches(node, group.one("it"), context)])
    group = replace(group, text=where(group.text, fresh), plural=True)
    body = each(group, context, lambda it: [f"mark {tag} on {it}", *cast(apply, context.at(it))])
    return block("after BoardChanged", body)


def _cost_change(node: Node, amount: str) -> str:
    sign = node.choice("operation", _COST_SIGNS, "ADD")
    if sign in "+-" and constant(amount) is not None:
        return f"Cost {signed(times(amount, '-1') if sign == '-' else amount)}"
    return f"Cost {sign}{atom(amount)}"


def plain_cost_change(node: Node, host: Who, context: Context) -> str:
    """The change, if a modifier only alters its host's cost by a fixed number."""
    plain = set(node.fields) <= {"class", "target", "value", "operation"}
    if plain and node.text("target", "") == "SELF" and host.side == context.player:
        amount = number(node, "value", context)
        return _cost_change(node, amount) if constant(amount) is not None else ""
    return ""


def cost_modifier(node: Node, context: Context) -> Lines:
    """Its words are those of the player whose card it is, so each side has a modifier."""
    if node.kind not in ("CardCostModifier", "OneTurnCostModifier"):
        raise node.refusal(f"the cost modifier {node.kind}", "class")
    both = node.text("targetPlayer", "") in ("BOTH", "OWNER")
    players = [context.player, context.opponent] if both else [context.side(node)]
    return [line for player in players for line in _cost_modifier(node, context.by(player))]


def _cost_modifier(node: Node, context: Context) -> Lines:
    card, target = Who("it", "card"), node.text("target", "FRIENDLY_HAND")
    tests = [of_type(node, card), of_race(node, card, context)]
    if target in _COST_PILES:
        group = Who(f"{context.player}.{_COST_PILES[target]}", "card", plural=True)
    else:
        group = reference(node, "target", context)
        if group.plural or target.startswith("ENEMY"):
            raise node.refusal(f"a cost modifier of {target}", "target")
        tests.append("yes" if group.side == context.player else f"it.holder == {context.player}")
    if node.has("requiredAttribute"):
        tests.append(attributes.has(node, card, "requiredAttribute"))
    tests += [passes(node, "filter", card, context), holds(node, "condition", context.at(card))]
    change = _cost_change(node, number(node, "value", context.at(card)))
    anywhere = " anywhere" if context.host.sort in ("card", "any") and group.text == "self" else ""
    return _modifier(change, group, tests, f"{anywhere} as Given")
