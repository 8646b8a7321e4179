"""Openers, Aftermaths, triggers and goals, whether they are printed or given."""

from dataclasses import replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.spellsource.casting import cast
from cardwright.importers.spellsource.context import NOBODY, Context, Who
from cardwright.importers.spellsource.expressions import holds, narrowed
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import branch, where
from cardwright.importers.spellsource.references import reference, selection
from cardwright.importers.spellsource.triggers import counted, listener


def part(moment: str, *lines: str) -> Lines:
    return block(f"on {moment}", lines or ["do nothing"])


def trigger(enchantment: Node, context: Context, keeper: str, zones: str = "") -> Lines:
    enchantment.skip("name", "description")
    # No effect here keeps a trigger through a transformation.
    if enchantment.flag("keepAfterTransform"):
        raise enchantment.refusal("a trigger that outlasts a transformation", "keepAfterTransform")

    def body(inner: Context) -> Lines:
        effect = cast(enchantment.child("spell"), inner)
        if repeatable and effect:
            effect = block("repeat self.effect_repeats", effect)
        if repeats_turn_ends and effect and inner.heard and "TurnEnded" in inner.heard.name:
            effect = block(f"repeat {context.player}.turn_end_repeats", effect)
        effect = counted(enchantment, keeper, inner, effect)
        return branch("self is Activated", effect) if starters else effect

    work = context.work
    is_weapon = keeper == "self" and work.library.type_of(work.id) == "WEAPON"
    repeatable = is_weapon and "SpellEffectsCastTwiceAura" in work.library.classes_used
    repeats_turn_ends = "DoubleTurnEndTriggersAura" in work.library.classes_used
    starters = enchantment.children("activationTriggers") if keeper == "self" else []
    lines = listener(enchantment.child("eventTrigger"), context, body, zones)
    for starter in starters:
        lines += listener(starter, context, lambda _: ["mark Activated on self"], zones)
    return lines


def aftermath(spell: Node, context: Context) -> Lines:
    placed = spell.given(boardPositionAbsolute=Who("self.last_slot"))
    return part("death", *cast(placed, context))


def _aims(node: Node, key: str, context: Context) -> Who | None:
    group = selection(node, key, context)
    # While a target is being picked, a filter that speaks of `TARGET` speaks of nobody.
    return group and narrowed(group, node.child("spell"), "filter", replace(context, aimed=NOBODY))


def _aimed(node: Node, aim: Who | None, context: Context) -> Lines:
    spell = node.child("spell")
    if aim and not spell.has("target"):
        spell = spell.given(filter=None)
    return cast(spell, replace(context, target=aim, cast_on=aim, aimed=aim))


def played(node: Node, context: Context) -> Lines:
    """The part of a spell or a hero power."""
    needs = holds(node, "condition", context)
    lines = [] if needs == "yes" else [f"require {needs}"]
    if node.has("targetSelectionOverride"):
        return part("play", *lines, *_by_choice(node, context))
    group = _aims(node, "targetSelection", context)
    if not group and node.text("type") == "HERO_POWER":
        return part("play", *lines, *_aimable(node.child("spell"), context))
    lines = [f"target {group.text}", *lines] if group else lines
    return part(
        "play", *lines, *(_aimed(node, group and group.one("target"), context) or ["do nothing"])
    )


def _aimable(spell: Node, context: Context) -> Lines:
    """An aura may let a hero power be aimed, and its target then takes the place of its own."""
    if spell.has("target") and "TargetSelectionOverrideAura" in context.work.library.classes_used:
        own = reference(spell, "target", context)
        spell = spell.given(target=Who(f"aim or else {own}", own.sort, plural=True))
    return cast(spell, replace(context, aimed=Who("ActionTarget", "actor", unsure=True)))


def opener(node: Node, context: Context) -> Lines:
    if node.has("targetSelectionOverride"):
        return opener_by_choice(node, context)
    node.skip("name", "description")
    group, needs = _aims(node, "targetSelection", context), holds(node, "condition", context)
    if not group:
        return part("battlecry", *branch(needs, _aimed(node, None, context)))
    effect = _aimed(node, group.one("target"), context) or ["do nothing"]
    return part("battlecry", f"target {where(group.text, needs)}", *effect)


def _by_choice(node: Node, context: Context) -> Lines:
    """For a target that is asked for as the effect runs, since a `target` line cannot say it."""

    def aimed_by(key: str) -> Lines:
        group = _aims(node, key, context)
        if not group:
            return _aimed(
                node, Who("none", "actor") if node.has("targetSelectionOverride") else None, context
            )
        name = context.name("aim")
        return [
            f"pick a target from {group} as {name}",
            *branch(name, _aimed(node, group.one(name), context)),
        ]

    if not node.has("targetSelectionOverride"):
        return aimed_by("targetSelection")
    overridden = holds(node, "targetSelectionCondition", context)
    return branch(overridden, aimed_by("targetSelectionOverride"), aimed_by("targetSelection"))


def opener_by_choice(node: Node, context: Context) -> Lines:
    node.skip("name", "description")
    return part("battlecry", *branch(holds(node, "condition", context), _by_choice(node, context)))


def secret(card: Node, context: Context) -> Lines:
    def body(inner: Context) -> Lines:
        return ["set off", *cast(card.child("spell"), inner), "spring"]

    return listener(card.child("secret"), context, body)


def goal(node: Node, event: Node, context: Context) -> Lines:
    """The trigger of a Quest or a Pact. Its reward may speak of the event that completes it."""

    def body(inner: Context) -> Lines:
        by_value = node.flag("countByValue") and inner.heard and inner.heard.amount
        reward = ["set off", *cast(node.child("spell"), inner), "complete"]
        return [
            f"gain self.Progress {by_value or 1}",
            *branch("self.Progress >= self.Goal", reward),
        ]

    return listener(event, context, body)
