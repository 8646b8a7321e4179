"""Spells that only cast other spells."""

from dataclasses import replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.spellsource.casting import (
    GROUP_SPELLS,
    SPELLS,
    SUB_SPELLS,
    at_random,
    cast,
    cast_all,
    cast_on,
    each,
    kept,
    passing_card,
    targets,
)
from cardwright.importers.spellsource.context import Context, Who
from cardwright.importers.spellsource.expressions import (
    condition,
    fill,
    has_pool,
    holds,
    narrowed,
    number,
    pile,
    pool,
)
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import atom, branch, negated, repeated, where
from cardwright.importers.spellsource.references import single

_NEARBY = {
    "AdjacentEffectSpell": "{target}.flanks",
    "AdjacentDeathrattleSpell": "{target}.flanks",
    "OppositeEffectSpell": "facing {target}",
}
_MOST_RECASTS = "60"


@SPELLS("NullSpell")
def _nothing(node: Node, context: Context) -> Lines:
    return []


@SPELLS("MetaSpell", "HeroPowerSpell", "QuickDrawSpell")
def meta(node: Node, context: Context) -> Lines:
    def body(value: str) -> Lines:
        inner = replace(context, spell_value=value)
        spells = cast_all(passing_card(node, *SUB_SPELLS), inner)
        return repeated(number(node, "howMany", inner, "1"), spells)

    if node.has("value"):
        return kept(number(node, "value", context), "amount", context, body)
    return body(context.spell_value)


@SPELLS("SupremacySpell")
def _supremacy(node: Node, context: Context) -> Lines:
    body = [*meta(node, context), f"raise Prevailed of {context.player} by {context.me}"]
    return block(f"repeat {context.player}.supremacy_repeats", body)


@GROUP_SPELLS("BothPlayersSpell")
def _both_players(node: Node, context: Context) -> Lines:
    player = context.name("player")
    body = cast_on(context.target, node, context.by(player), lambda inner: meta(node, inner))
    others = where(context.opponent, f"{context.me} is not Hoards")
    return block(f"for each {player} in {context.player} plus ({others})", body or ["do nothing"])


@SPELLS("ConditionalSpell", "FirstConditionalSpell")
def _conditional(node: Node, context: Context) -> Lines:
    if node.has("condition"):
        return branch(holds(node, "condition", context), cast_all(node.children("spell"), context))
    tests, spells = node.children("conditions"), node.children("spells")
    if len(tests) != len(spells):
        raise node.refusal("a malformed field", "spells", "expected one for each condition")
    pairs = [(condition(a, context), cast(b, context)) for a, b in zip(tests, spells, strict=True)]
    if node.kind == "ConditionalSpell":
        return [line for pair in pairs for line in branch(*pair)]
    lines: Lines = []
    for test, then in reversed(pairs):
        lines = branch(test, then, lines)
    return lines


@SPELLS("EitherOrSpell")
def _either(node: Node, context: Context) -> Lines:
    test = condition(node.child("condition"), context)
    return branch(test, *(cast_all(passing_card(node, it), context) for it in ("spell1", "spell2")))


@SPELLS("ConditionalEffectSpell", "ReservoirSpell")
def _with_bonus(node: Node, context: Context) -> Lines:
    if node.kind == "ReservoirSpell":
        bounds = "(reservoir of {us} from {value=20} to {secondaryValue=unlimited})"
        test = fill(bounds, node, context)
    else:
        test = condition(node.child("condition"), context)
    first, second = (cast_all(node.children(it), context) for it in ("spell1", "spell2"))
    return branch(test, second, first) if node.flag("exclusive") else first + branch(test, second)


@SPELLS("ActorOrCardSpell")
def _actor_or_card(node: Node, context: Context) -> Lines:
    who = context.subject(node)
    actor = cast(node.child("spell1"), context.at(replace(who, sort="actor")))
    card = cast(node.child("spell2"), context.at(replace(who, sort="card")))
    return branch(f"{who} is Actor", actor, card)


@SPELLS("RandomlyCastSpell")
def _randomly(node: Node, context: Context) -> Lines:
    roll, spells = context.name("roll"), [cast(it, context) for it in node.children("spells")]
    lines = [line for n, it in enumerate(spells, 1) for line in branch(f"{roll} == {n}", it)]
    return [f"let {roll} = random number from 1 to {len(spells)}", *lines] if lines else []


@SPELLS(*_NEARBY)
def _nearby(node: Node, context: Context) -> Lines:
    group = fill(_NEARBY[node.kind], node, context)
    if node.kind == "AdjacentDeathrattleSpell" and node.raw("boardPositionAbsolute"):
        group = fill("mourners of {target}", node, context)
    primary = node.children("spell1" if node.has("spell1") or node.has("spell2") else "spell")
    node.ignore("spell")
    name = context.name("neighbours") if primary else ""
    first = cast_all(primary, context)
    others = Who(name or group, "actor", plural=True)
    rest = each(
        others, context, lambda it: cast_all(node.children("spell2") or primary, context.at(it))
    )
    return [*([f"let {name} = {group}"] if name and rest else []), *first, *rest]


@GROUP_SPELLS("MultiTargetSpell")
def _several(node: Node, context: Context) -> Lines:
    group = narrowed(context.subject(node), node, "filter", context)
    if group.sort != "card":
        group = replace(group, text=where(group.text, "it is standing"))
    chosen = at_random(group, number(node, "value", context.at(None), "1"))
    return each(chosen, context, lambda it: cast(node.child("spell"), context.at(it)))


@GROUP_SPELLS("QueryTargetSpell")
def _query(node: Node, context: Context) -> Lines:
    outer = context.at(context.aimed or (context.heard.target if context.heard else None))
    if has_pool(node) and not node.has("target"):
        group = pool(node, context, pile("Deck", context))
    else:
        group = context.subject(node)
    group = narrowed(group, node, "filter", context)
    text = f"random unlimited of {group}" if node.flag("randomTarget") else group.text
    if node.has("value"):
        key = number(node, "value", context.inside().at(group.one("it")))
        text = f"{atom(text)} sorted by {atom(key)}"
    if node.has("secondaryValue"):
        text = f"beyond {atom(number(node, 'secondaryValue', outer))} of {atom(text)}"
    if node.has("howMany"):
        text = f"top {atom(number(node, 'howMany', outer))} of {atom(text)}"
    group = replace(group, text=text, plural=True)
    return each(group, context, lambda it: cast(node.child("spell"), context.at(it)))


@SPELLS("CastRepeatedlySpell")
def _repeatedly(node: Node, context: Context) -> Lines:
    def once(who: Who | None) -> Lines:
        lines = cast(node.child("spell"), context.at(who))
        done = holds(node, "condition", context.at(who)) if node.has("condition") else "no"
        return [*lines, *branch(done, ["stop repeating"])]

    count = number(node, "howMany", context, "1")
    group = targets(node, context) if context.target else None
    if not group or not group.plural:
        node.skip("exclusive")
        return repeated(count, once(context.target))
    if node.flag("exclusive"):
        return each(at_random(group, count), context, once)
    return repeated(count, each(at_random(group), context, once))


@SPELLS("RecastWhileSpell", "RecastIfMinionsDestroyedSpell", "RecastUntilMinionsDestroyedSpell")
def _recast(node: Node, context: Context) -> Lines:
    lines = cast(node.child("spell"), context)
    if node.kind == "RecastWhileSpell":
        lines.append("clear the dead")
        done = negated(holds(node, "condition", context))
    else:
        bodies = context.name("bodies")
        lines.append(f"count the dying as {bodies}")
        done = f"{bodies} {'>' if 'Until' in node.kind else '=='} 0"
    count = number(node, "howMany", context, _MOST_RECASTS)
    return block(f"repeat {count}", lines, branch(done, ["stop repeating"]))


@SPELLS("TargetToSourceSecondaryToTargetSpell")
def _from_target(node: Node, context: Context) -> Lines:
    inner = replace(context, me=context.subject(node))
    if not node.has("secondaryTarget"):
        return cast_all(node.children(*SUB_SPELLS), inner.at(None))
    second = single(node, "secondaryTarget", context)
    return each(second, context, lambda it: cast_all(node.children(*SUB_SPELLS), inner.at(it)))


@SPELLS("ValueToHowManySpell")
def _value_to_count(node: Node, context: Context) -> Lines:
    return cast(node.child("spell").given(howMany=Who(number(node, "value", context))), context)
