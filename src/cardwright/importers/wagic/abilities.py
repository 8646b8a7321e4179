"""Activated abilities: `{2}{T}:damage:1 target(creature)`."""

from dataclasses import replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.wagic import choices
from cardwright.importers.wagic import statements as flow
from cardwright.importers.wagic.conditions import restriction
from cardwright.importers.wagic.context import THIS_TURN, Context, refuse
from cardwright.importers.wagic.costs import cost_of
from cardwright.importers.wagic.nature import below, heads, source_of
from cardwright.importers.wagic.script import Activated, Aimed, Effect, parse
from cardwright.importers.wagic.selectors import select


def ability(node: Activated, context: Context, conditions: tuple[str, ...], where: str) -> Lines:
    inner = replace(context.body(THIS_TURN), x="X" if "{x" in node.cost else "", event={})
    cost = cost_of(node.cost, inner, keeps_card="stored" in source_of(node.body))
    if cost.paid_with:
        inner = replace(inner, stored=cost.paid_with)
    if any(line.split()[1] == context.me.text for line in cost.others):
        # It has been given up by the time the ability resolves.
        gone = replace(context.me, pile="")
        inner = replace(
            inner, me=gone, subject=gone if inner.subject is inner.me else inner.subject
        )
    requirements = list(conditions)
    limits: Lines = []
    side_effect: Lines = []
    for limit in node.limits:
        if limit.name == "limit:" and limit.inner.isdecimal():
            limits.append(f"cost use it at most {int(limit.inner[:6])} times a turn")
            context.draft.limited += "add" not in heads(node.body)
            if context.draft.limited > 1:
                refuse("`limit` on several abilities")
        elif limit.name == "limit^":
            effects = flow.statements(parse(limit.inner), inner.late())
            side_effect = ["give Uses +1 to self this turn"]
            side_effect += block(f"if self.Uses == {int(limit.tail[:6])}", effects)
        elif limit.name == "limit:":
            refuse("`limit` with a value", limit.text)
        else:
            requirements += restriction(limit.inner or limit.name, context)
    heading = [*cost.lines(), *(f"require {it}" for it in requirements), *limits]
    if heads(node.body) in (["equip"], ["attach"]):
        return _equip(node, inner, heading)
    lines = flow.statements(node.body, inner) + side_effect or [choices.NOTHING]
    sort = "Activated"
    if cost.loyalty or (context.draft.is_a("planeswalker") and node.cost == "{0}"):
        heading += [] if cost.loyalty else ["cost shift loyalty by 0"]
        sort = "LoyaltyAbility"
    elif "add" in heads(node.body) and not any(isinstance(it, Aimed) for it in below(node.body)):
        sort = "ManaAbility"
        lines += ["note that self was tapped for mana"] * ("{T}" in cost.symbols)
    if any("Step ==" in it for it in requirements):
        context.draft.is_watchful = True
    return block(f"grants {sort}{where}", heading, inner.heading or [], lines)


def _equip(node: Activated, context: Context, heading: Lines) -> Lines:
    body = node.body
    group = select(body.selector, context).group() if isinstance(body, Aimed) else ""
    effect = body.body if isinstance(body, Aimed) else body
    if not isinstance(effect, Effect) or len(effect.words) > 1:
        refuse("`equip` with other words")
    is_equip = effect.words[0].name == "equip"
    if is_equip and not group:
        return block("grants Equip", heading)
    timing = ["require sorcery_timing"] * is_equip
    aim = f"target one {group or 'friendly Creature'}"
    return block("grants Activated", heading, timing, aim, "attach self to target")
