"""Spells that change numbers and keywords."""

from dataclasses import replace

from cardwright.importers.rules_text import Lines
from cardwright.importers.spellsource import attributes
from cardwright.importers.spellsource.casting import (
    GROUP_SPELLS,
    SPELLS,
    at_random,
    cast,
    cast_on,
    each,
    kept,
    statements,
)
from cardwright.importers.spellsource.context import Context, Heard, Who
from cardwright.importers.spellsource.expressions import fill, narrowed, number
from cardwright.importers.spellsource.giving import given_to
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import atom, branch, mentions, signed, times
from cardwright.importers.spellsource.references import reference
from cardwright.importers.spellsource.triggers import listener

SPELLS.add(
    {
        "HealSpell": "restore {value=0} to {target}",
        "TemporaryAttackSpell": "rouse {target} by {value=0}",
        "DoubleAttackSpell": "double the Attack of {target}",
        "SwapAttackAndHpSpell": "invert {target}",
        "SwapAttackSpell": "swap the Attack of {me} and {target}",
        "SetHeroHpSpell": "bring the Health of {target} to {value=0}",
        "ConditionalAttackBonusSpell": "steel {target} by {value=0}",
        "EnrageSpell": "enrage {target} by {attackBonus=0}",
        "RefreshAttacksSpell": "set {target}.Attacks to 0",
        "ModifyDurabilitySpell": "buff {us}.weapon health {value=0}",
        "StealHealthSpell": "leech {hpBonus=0} off {target} into {me}",
        "SwapHpAndCostSpell": "swap the Health and cost of {target}",
        "HealAndBuffExcessAsDrainSpell": "feed {secondary} with {target}.LastHit",
        "DamageOppositeMinionsSpell": "have {target} deal {target}.Attack to (facing {target})",
        "YaganLifetakerSpell": "sprinkle {value=0} off {target} among {secondaries}",
        "GainManaSpell": "adjust mana by {value=0}{for}",
        "RefreshManaSpell": "refill {value=unlimited} mana{for}",
        "ModifyMaxManaSpell": "adjust crystals by {value=0}{for}",
        "RefreshHeroPowerSpell": "refresh the power{for}",
        "FatigueSpell": "repeat {value=1}\n  suffer fatigue{for}",
    },
    statements,
)
_DAMAGE_TYPES = {"DamageIgnoringArmorSpell": "Pierce", "SplashDamageSpell": "Splash"}
_DAMAGE_CHANGES = {
    "ADD": "event.amount + {}",
    "SUBTRACT": "larger of 0 and event.amount - {}",
    "SET": "{}",
    # These two name the bound, and not the function.
    "MINIMUM": "larger of event.amount and {}",
    "MAXIMUM": "smaller of event.amount and {}",
}
#: Losing these is an event.
_LOSSES = {"STEALTH": "expose", "DIVINE_SHIELD": "unshield", "DEFLECT": "undeflect"}


def _dealt(amount: str, victim: Who, context: Context, plain: bool = False, type: str = "") -> str:
    line = f"deal {atom(amount)} to {victim}"
    if plain or type:
        amount = atom(amount) if plain else f"(boosted {atom(amount)})"
        line = f"inflict {amount} on {victim}{f' with {type}' if type else ''}"
    return line if context.me.text == "self" else f"have {context.me} {line}"


@SPELLS("DamageSpell", *_DAMAGE_TYPES)
def _damage(node: Node, context: Context) -> Lines:
    heard = context.heard or Heard()
    amount = number(node, "value", context, heard.amount if "Threatened" in heard.name else "0")
    if node.kind == "SplashDamageSpell" and context.heard:
        context = replace(context, me=heard.source)
    plain, type = node.flag("ignoreSpellDamage"), _DAMAGE_TYPES.get(node.kind, "")
    return [_dealt(amount, context.subject(node), context, plain, type)]


@SPELLS("OverkillSpell")
def _overkill(node: Node, context: Context) -> Lines:
    victim = context.target or reference(node.given(target="EVENT_TARGET"), "target", context)
    bonus = cast(node.child("spell"), context.at(victim))
    first = _damage(node, context) if node.has("value") else []
    return [*first, *branch(f"{victim} is Minion and {victim}.Health < 0", bonus)]


@SPELLS("ExcessDamageSpell")
def _excess(node: Node, context: Context) -> Lines:
    victim, whole, excess = context.subject(node), context.name("damage"), context.name("excess")
    lines = [
        f"let {whole} = {fill('{value=6} + {us}.spellpower', node, context)}",
        f"let {excess} = smaller of {whole} and larger of 0 and {whole} - {victim}.Health",
    ]
    if not node.flag("exclusive"):
        lines.append(_dealt(f"{whole} - {excess}", victim, context, plain=True))

    def spill(who: Who | None) -> Lines:
        if who and not node.has("spell"):
            return [_dealt(excess, who, context, plain=True)]
        spell = node.child("spell").given(value=Who(excess), ignoreSpellDamage=True)
        return cast(spell, context.at(who))

    if not node.has("secondaryTarget"):
        return [*lines, *spill(None)]
    return [*lines, *each(reference(node, "secondaryTarget", context), context, spill)]


@SPELLS("ExcessHealSpell")
def _overheal(node: Node, context: Context) -> Lines:
    excess = context.name("excess")
    heard = replace(context.heard or Heard(), amount=excess)
    bonus = cast(node.child("spell"), replace(context, heard=heard))
    heal = fill("heal {target} by {value=0}", node, context)
    return [f"{heal} as {excess}", *branch(f"{excess} > 0", bonus)]


@GROUP_SPELLS("MissilesSpell", "HealingMissilesSpell")
def _missiles(node: Node, context: Context) -> Lines:
    node.skip("randomTarget")
    group = narrowed(context.subject(node), node, "filter", context)
    shots = (
        "fire {howMany=2} missiles" if node.kind == "MissilesSpell" else "scatter {howMany=2} heals"
    )
    return [f"{fill(shots + ' of {value=1}', node, context.at(None))} at {group}"]


@GROUP_SPELLS("DrainSpell")
def _drain(node: Node, context: Context) -> Lines:
    group = context.subject(node)
    group = at_random(group) if node.flag("randomTarget") else group
    group = narrowed(group, node, "filter", context)
    amount = number(node, "value", context.at(group.one("victim") if group.plural else group))
    if mentions(amount, "victim"):
        if amount != "victim.Health":
            raise node.refusal("a Drain that differs from victim to victim", "value")
        amount = "all_health"
    gainers = f"{context.me}.drainer"
    if node.has("secondaryTarget"):
        gainers = str(reference(node, "secondaryTarget", context))
    line = f"drain {atom(amount)} off {group}"
    if context.me.text != "self":
        return [f"have {context.me} {line} into {gainers}"]
    return [f"{line} into {gainers}" if node.has("secondaryTarget") else line]


@GROUP_SPELLS("FinalFeastSpell")
def _each_drains(node: Node, context: Context) -> Lines:
    def drain(unit: Who) -> Lines:
        victims = reference(node, "secondaryTarget", replace(context, me=unit))
        amount = fill("{value=0}", node, context)
        return [f"have {unit} drain {amount} off {victims} into {unit}.drainer"]

    return each(context.subject(node), context, drain)


@SPELLS("DecaySpell")
def _decay(node: Node, context: Context) -> Lines:
    return [f"decay {context.target or context.me}"]


@SPELLS("ModifyDamageSpell")
def _modify_damage(node: Node, context: Context) -> Lines:
    if not (context.heard and "Threatened" in context.heard.name):
        raise node.refusal("a change of damage outside a trigger on it")
    value = atom(number(node, "value", context))
    if node.text("operation") in ("MULTIPLY", "DIVIDE"):
        sign = "*" if node.text("operation") == "MULTIPLY" else "/"
        return [f"set event.amount to event.amount {sign} {value}"]
    doubled = value if value == "0" else f"{value} * event.subject.frailty"
    return [f"set event.amount to {node.choice('operation', _DAMAGE_CHANGES).format(doubled)}"]


def _reverted(node: Node, context: Context, undo: str) -> Lines:
    """A trigger on the target that takes a change back. `undo` speaks of it as `self`."""
    triggers = node.children("revertTrigger", "secondRevertTrigger")

    def rules(inner: Context) -> Lines:
        return [
            line
            for it in triggers
            for line in listener(it, inner, lambda _: ["expire", *undo.splitlines()])
        ]

    return given_to(context.subject(node), context, rules) if triggers else []


def _buffs(node: Node, who: Who, context: Context, sign: str = "1") -> Lines:
    keys = ("attackBonus", "hpBonus", "armorBonus", "value")
    attack, health, armor, both = (atom(times(number(node, it, context), sign)) for it in keys)
    if both != "0":
        return [f"boost {who} by {both}"]
    parts = [f" {word} {it}" for word, it in (("attack", attack), ("health", health)) if it != "0"]
    lines = [f"buff {who}{''.join(parts)}"] if parts else []
    if armor != "0":
        lines.append(f"gain {armor} Armor" if who.text == "hero" else f"fortify {who} by {armor}")
    return lines


@SPELLS("BuffSpell")
def _buff(node: Node, context: Context) -> Lines:
    undo = "\n".join(_buffs(node, Who("self"), context, "-1")) if node.has("revertTrigger") else ""
    return [*_buffs(node, context.subject(node), context), *_reverted(node, context, undo)]


@GROUP_SPELLS("BuffLeftmostMinionInHandSpell")
def _buff_leftmost(node: Node, context: Context) -> Lines:
    who = Who(f"first of ({context.player}.Hand having Minion)", "card", unsure=True)
    return cast_on(who, node, context, lambda inner: _buff(node, inner))


@SPELLS("SetAttackSpell", "SetHpSpell")
def _set_stat(node: Node, context: Context) -> Lines:
    verb = "change" if node.flag("exclusive", True) else "rebase"
    stat = "Attack" if node.kind == "SetAttackSpell" else "Health"
    return statements(f"{verb} the {stat} of {{target}} to {{value=0}}", node, context)


@SPELLS("SwapHpSpell")
def _swap_health(node: Node, context: Context) -> Lines:
    other = "{secondary}" if node.has("secondaryTarget") else "{me}"
    return statements(f"swap the Health of {other} and {{target}}", node, context)


def _lost(node: Node, who: Who) -> str:
    name = node.text("attribute")
    if name in _LOSSES:
        return f"{_LOSSES[name]} {who}"
    if name in attributes.COUNTERS:
        return f"set {who}.{attributes.COUNTERS[name]} to 0"
    if not (tags := attributes.tags_of(name)):
        raise node.refusal(f"the attribute {name}", "attribute")
    return f"unmark {' '.join(tags)} on {who}"


@SPELLS("AddAttributeSpell")
def _add_attribute(node: Node, context: Context) -> Lines:
    if node.text("attribute") == "AURA_ATTACK_EQUALS_HP":
        undo = _reverted(node, context, "strip Hardened from self")
        return [f"give Hardened to {context.subject(node)}", *undo]
    undo = _reverted(node, context, _lost(node, Who("self")))
    if not (tags := attributes.tags_of(node.text("attribute"))):
        raise node.refusal(f"the attribute {node.text('attribute')}", "attribute")
    return [f"mark {' '.join(tags)} on {context.subject(node)}", *undo]


@SPELLS("RemoveAttributeSpell")
def _remove_attribute(node: Node, context: Context) -> Lines:
    # The pack keeps no note of what a copy was made from, so there is none to remove.
    return [] if node.text("attribute") == "COPIED_FROM" else [_lost(node, context.subject(node))]


def _raised(node: Node, who: Who, amount: str) -> Lines:
    name = node.text("attribute")
    if name in attributes.STATS:
        return [f"give {attributes.STATS[name]} {signed(amount)} to {who}"]
    if name == "NUMBER_OF_ATTACKS":
        return [f"lose {who}.Attacks {atom(amount)}"]
    if name == "HP":
        return [f"bring the Health of {who} to {who}.Health + {atom(amount)}"]
    if not (field := (attributes.COUNTERS | attributes.PARTS).get(name)):
        raise node.refusal(f"the attribute {name}", "attribute")
    lines = [f"gain {who}.{field} {atom(amount)}"]
    return [*lines, f"alter {who}"] if name in attributes.PARTS else lines


@SPELLS("ModifyAttributeSpell")
def _modify_attribute(node: Node, context: Context) -> Lines:
    def body(amount: str) -> Lines:
        undo = "\n".join(_raised(node, Who("self"), times(amount, "-1")))
        return [*_raised(node, context.subject(node), amount), *_reverted(node, context, undo)]

    amount = number(node, "value", context)
    return kept(amount, "amount", context, body) if node.has("revertTrigger") else body(amount)


@SPELLS("SetAttributeSpell")
def _set_attribute(node: Node, context: Context) -> Lines:
    forms = {
        name: f"set {{target}}.{it} to {{value=0}}" for name, it in attributes.COUNTERS.items()
    }
    forms["HP"] = "bring the Health of {target} to {value=0}"
    forms["MAX_HP"] = "limit the Health of {target} to {value=0}"
    forms["ATTACK"] = "set {target}.AttackShift to {value=0} - {target.kind}.Attack\nalter {target}"
    return statements(node.choice("attribute", forms), node, context)


@SPELLS("StoreRaceToAttributeSpell", "SetRaceFromAttributeSpell")
def _eidolon_race(node: Node, context: Context) -> Lines:
    node.choice("attribute", {"EIDOLON_RACE": True})
    if node.kind.startswith("Store"):
        return statements("remember the race of {target.kind} for {secondary}", node, context)
    return statements("breed {target} like {secondary}.EidolonRace", node, context)


@SPELLS("WitherSpell")
def _wither(node: Node, context: Context) -> Lines:
    amount = number(node, "value", context, f"{context.me}.Wither")
    return [f"wither {context.subject(node)} by {atom(amount)}"]
